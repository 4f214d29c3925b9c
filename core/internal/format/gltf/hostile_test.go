package gltf

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/pass/repair"
	"github.com/meshferry/meshferry/core/internal/pass/texture"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// Repacking stands in for a reader here, so that both paths get the same checks.
var repacking = testkit.Format{File: format.File, Reader: func(files *fileset.Set, path string, log *diag.Log) (*scene.Scene, error) {
	_, _, err := loadAndRepack(files, path, Binary, log)
	return nil, err
}}

func TestBrokenStructureIsRefused(t *testing.T) {
	const sparse = `"count": 4, "sparse": {"count": 2, "values": {"bufferView": 0}, "indices": {"bufferView": 1, "componentType": 5123, "byteOffset": 4}}`
	for _, c := range [][3]string{
		{`"byteLength": 68`, `"byteLength": 69`, "buffer 0 is cut short"},
		{`base64,`, `base64,*`, "data URI of buffer 0"},
		{`"uri"`, `"name"`, "has no URI"},
		{`"byteOffset": 60`, `"byteOffset": 64`, "buffer view 2 ends at byte 72"},
		{`"byteOffset": 60`, `"byteOffset": -4`, `"bufferViews.byteOffset" must be a whole number`},
		{`"byteLength": 48`, `"byteLength": 48, "byteStride": 8`, "stride is 8"},
		{`"byteLength": 48`, `"byteLength": 48, "byteStride": 256`, "stride of 256"},
		{`"count": 4`, `"count": 4000000000`, "accessor 0 ends at byte 48000000000"},
		{`"count": 4`, `"count": 3`, "has the index 3, but only 3 vertices"},
		{`"count": 4`, sparse, "sparse index 2"},
		{`"VEC3"`, `"VEC5"`, "unknown type"},
		{`"VEC3"`, `"VEC2"`, "positions of type VEC2"},
		{`"POSITION": 0`, `"POSITION": 0, "_X": 2`, "2 values of \"_X\""},
		{`"POSITION": 0`, `"POSITION": 3`, "refers to accessor 3"},
		{`"indices": 1`, `"indices": 2`, "indices of type"},
		{`"indices": 1`, `"mode": 7`, "unknown mode"},
		{`"indices": 1`, `"material": 0`, "refers to material 0"},
		{`"mesh": 0`, `"mesh": "a"`, "whole number"},
		{`"mesh": 0`, `"scale": [1]`, "scale of 1 numbers"},
		{`"mesh": 0`, `"children": [0]`, "cycle"},
		{`"mesh": 0}`, `"children": [1, 1]}, {}`, "already a child"},
		{`"mesh": 0}`, `"mesh": 0}, {"children": [0]}`, "as a root"},
		{`"scenes"`, `"scene": 1, "scenes"`, "default scene"},
		{`"scenes"`, `"skins": [{"joints": [0], "inverseBindMatrices": 0}], "scenes"`, "bind matrices"},
		{`"scenes"`, `"textures": [{"source": 0}], "scenes"`, "refers to image 0"},
		{`"scenes"`, `"animations": [{"channels": [{"sampler": 0}]}], "scenes"`, "refers to sampler 0"},
		{`"count": 6`, `"count": NaN`, "line 6 is not valid JSON"},
		{`"asset"`, `"other"`, "not glTF"},
		{"[0]}]}", "", "cut short"},
	} {
		format.Refuses(t, edited(t, c[0], c[1]), diag.CodeMalformed, c[2])
		repacking.Refuses(t, edited(t, c[0], c[1]), diag.CodeMalformed, c[2])
	}
}

func TestRepackingRefusesWhatWouldBreakAViewer(t *testing.T) {
	repacking.Refuses(t, edited(t, `"byteOffset": 60`, `"byteOffset": 59`), diag.CodeMalformed, "misaligned")
	repacking.Refuses(t, edited(t, `"scenes"`, `"animations": [{"samplers": [{"input": 2, "output": 0}],
		"channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}], "scenes"`), diag.CodeMalformed, "12 numbers for 2 keys")
	repacking.Refuses(t, edited(t, `"buffers"`, `"Buffers"`), diag.CodeMalformed, "letter case")
}

func TestOtherRefusals(t *testing.T) {
	repacking.Refuses(t, edited(t, dataURI(quadBuffer), "my%20data.bin"), diag.CodeMissingFile, `"my data.bin"`)
	repacking.Refuses(t, `{"buffers": {"a": {}}, "scene": "main", "asset": {"version": "1.0"}}`, diag.CodeUnsupported, "glTF 1.0")
	repacking.Refuses(t, "glTF\x01\x00\x00\x00"+strings.Repeat("\x00", 12), diag.CodeUnsupported, "glTF 1.0")
	format.Refuses(t, `{"asset": {"version": "2.0"}, "materials": [{}]}`, diag.CodeEmpty, "no nodes")
	repacking.Refuses(t, " \n", diag.CodeEmpty, "empty")
}

func chain(depth int) string {
	var nodes strings.Builder
	for i := 1; i < depth; i++ {
		fmt.Fprintf(&nodes, `{"children":[%d]},`, i)
	}
	return `{"asset":{"version":"2.0"},"nodes":[` + nodes.String() + `{}]}`
}

func TestLimits(t *testing.T) {
	if survive(t, chain(diag.MaxHierarchyDepth)) == nil {
		t.Error("a hierarchy at the limit is refused")
	}
	format.Refuses(t, chain(diag.MaxHierarchyDepth+1), diag.CodeLimit, "10000 levels")
	format.Refuses(t, `{"extras":`+strings.Repeat("[", 300), diag.CodeLimit, "256 levels")
	format.Refuses(t, `{"nodes":[`+strings.Repeat("0,", 1_000_001), diag.CodeLimit, "limit of 1000000")
	format.Refuses(t, `{"meshes":[{"Primitives":[`+strings.Repeat("0,", 2_000_001), diag.CodeLimit, "limit of 2000000")
}

func TestFilesShareOneBudget(t *testing.T) {
	files, options := setOf(filesOf(`{"nodes":[`+strings.Repeat("0,", 600_000))), LoadOptions{Budget: &Budget{}}
	for _, want := range []string{diag.CodeMalformed, diag.CodeLimit} {
		_, err := Load(files, format.File, options, &diag.Log{})
		testkit.Equal(t, diag.InFile("", err).Code, want)
	}
}

func TestSmallFilesCannotAskForMuchMemory(t *testing.T) {
	zeros := edited(t, `{"bufferView": 0, `, "{", `"count": 4`, `"count": 2000000000`)
	var primitives []string
	for i := range 3000 {
		primitives = append(primitives, fmt.Sprintf(`{"attributes": {"POSITION": 0, "_%d": 0}}`, i))
	}
	reused := documentWith(make([]byte, 120000), `"bufferViews": [{"buffer": 0, "byteLength": 120000}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 10000}],
		"meshes": [{"primitives": [`+strings.Join(primitives, ",")+`]}]`)
	instances := edited(t, `"max": [1]}`, `"max": [1]}, {"componentType": 5126, "type": "VEC3", "count": 900000}`,
		`"mesh": 0`, `"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 3}}}`)
	for _, text := range []string{zeros, reused, instances} {
		format.Refuses(t, text, diag.CodeLimit, "unpack past the limit")
		survive(t, text)
	}
}

// survive takes a file down both paths. It returns what the path through a scene made, or nil if that refused.
func survive(t testing.TB, text string) []scene.File {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	files, log := setOf(filesOf(text)), &diag.Log{}
	for _, container := range []Container{Binary, Separate} {
		if repacked, _, err := loadAndRepack(files, format.File, container, log); accepted(t, err) {
			mustLoad(t, repacked)
		}
	}
	var written []scene.File
	if s, err := Read(files, format.File, log); accepted(t, err) && accepted(t, texture.Bake(s, files, 0, log)) {
		repair.Scene(s, log)
		mesh.Summarize(s)
		written = mustWrite(t, s, "out", Binary)
	}
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 256<<20+1000*uint64(len(text)) {
		t.Fatalf("%d bytes took %d of memory", len(text), used)
	}
	return written
}

func accepted(t testing.TB, err error) bool {
	t.Helper()
	if _, refusal := errors.AsType[*diag.Error](err); err != nil && !refusal {
		t.Fatalf("a bare error: %v", err)
	}
	return err == nil
}

func TestTruncation(t *testing.T) {
	glb := mustWrite(t, fullScene(), "m", Binary)[0].Data
	for cut := 0; cut < len(glb); cut += 1 + cut/64 {
		if survive(t, string(glb[:cut])) != nil {
			t.Fatalf("a GLB cut at %d is accepted", cut)
		}
		if cut >= document.GLBHeaderSize { // with a header that agrees
			mended := slices.Clone(glb[:cut])
			binary.LittleEndian.PutUint32(mended[8:], uint32(cut))
			survive(t, string(mended))
		}
	}
	for cut := range len(quad) - 1 {
		if _, _, err := format.Try(quad[:cut]); accepted(t, err) {
			t.Fatalf("JSON cut at %d is accepted", cut)
		}
	}
}

func TestBytesAfterAGLBAreNamed(t *testing.T) {
	_, log := format.Read(t, string(mustWrite(t, showing(grid(3)), "m", Binary)[0].Data)+"trailer")
	testkit.Warns(t, log, "glb-data-dropped")
}

var jsonValues = regexp.MustCompile(`[:,\[](-?[0-9][0-9.e+-]*|"[A-Za-z0-9_]*"|\{[^{}]*\})`)

// damage swaps a few of the values in JSON for others, which gets further into a reader than changed bytes do.
func damage(text string, seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 2))
	odd := []string{"0", "1", "2", "3", "4", "7", "-1", "0.5", "1e30", "1e300", "65536", "5121", "5122", "null", "{}", "[]", `"VEC4"`, `"MAT2"`}
	for range 1 + random.IntN(3) {
		values := jsonValues.FindAllStringSubmatchIndex(text, -1)
		at, other := values[random.IntN(len(values))], values[random.IntN(len(values))]
		text = text[:at[2]] + append(odd, text[other[2]:other[3]])[random.IntN(len(odd)+1)] + text[at[3]:]
	}
	return text
}

var damagedFiles = flag.Int("files", 250, "how many damaged files to read")

func TestDamagedValuesGiveAValidResultOrARefusal(t *testing.T) {
	text := string(mustWrite(t, fullScene(), "m", Embedded)[0].Data)
	var outputs []scene.File
	for seed := range *damagedFiles {
		if files := survive(t, damage(text, uint64(seed))); files != nil {
			outputs = append(outputs, scene.File{Name: fmt.Sprint(seed, ".glb"), Data: files[0].Data})
		}
	}
	if len(outputs) < *damagedFiles/20 {
		t.Errorf("only %d files were accepted, so little was tested", len(outputs))
	}
	testkit.Validate(t, outputs...)
}

func FuzzRead(f *testing.F) {
	f.Add(quad)
	f.Add(string(compressed(f, showing(grid(200)))[0].Data))
	f.Add(withDraco(f, "closed.drc", ""))
	f.Add(string(mustWrite(f, fullScene(), "m", Binary)[0].Data))
	f.Fuzz(func(t *testing.T, text string) { survive(t, text) })
}
