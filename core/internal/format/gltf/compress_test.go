package gltf

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/codec/draco"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func compressed(t testing.TB, s *scene.Scene) []scene.File {
	t.Helper()
	files, err := WriteOptions{Share: true, Compress: true}.Write(s, "m", Binary, &diag.Log{})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func decompress(t testing.TB, files []scene.File) []scene.File {
	t.Helper()
	file, err := Load(setOf(files), files[0].Name, LoadOptions{Decompress: true}, &diag.Log{})
	if err == nil {
		files, _, err = Repack(file, "plain", Binary)
	}
	if err != nil {
		t.Fatal(err)
	}
	if text := mustLoad(t, files).Text; bytes.Contains(text, []byte("_compression")) {
		t.Errorf("compression is left in %s", text)
	}
	return files
}

func TestCompressionChangesNoValue(t *testing.T) {
	build := func() *scene.Scene {
		s, lines := fullScene(), grid(400)
		lines.Mode = scene.Lines
		lines.Targets = []scene.Target{{Vertices: []uint32{5}, Positions: []float32{0.25, -1, 0}}}
		s.Roots = append(s.Roots, showing(lines).Roots...)
		return s
	}
	files := compressed(t, build())
	plain := decompress(t, files)
	testkit.Equal(t, member(t, files, "extensionsRequired"), `["EXT_meshopt_compression"]`)
	for _, each := range [][]scene.File{files, plain} {
		got, log, err := format.Try(string(each[0].Data))
		if err != nil {
			t.Fatal(err)
		}
		testkit.Warns(t, log)
		got.Required = nil
		sameScenes(t, got, build())
	}
	testkit.Validate(t, append(files, plain...)...)
}

func TestEqualArraysAreWrittenOnce(t *testing.T) {
	other := grid(30)
	other.Streams[0].Values[0] = 9
	testkit.Equal(t, len(mustLoad(t, compressed(t, showing(grid(30), other))).Accessors), "5")
}

func TestDamagedMeshoptIsRefused(t *testing.T) {
	glb := string(compressed(t, showing(grid(200)))[0].Data)
	format.Refuses(t, strings.Replace(glb, "BIN\x00\xa0", "BIN\x00\xa7", 1), diag.CodeMalformed, "buffer view 0 cannot be decompressed: it starts with the byte 0xa7")
	format.Refuses(t, strings.Replace(glb, `"count":200,"mode"`, `"count":900,"mode"`, 1), diag.CodeMalformed, "its meshopt data is 900 elements of 12")
	format.Refuses(t, strings.Replace(glb, "TRIANGLES", "QUADRICS_", 1), diag.CodeMalformed, "QUADRICS_")
}

// withDraco returns two primitives that draw one stream. Its counts and bounds are wrong, as those of some exporters are.
func withDraco(t testing.TB, fixture, moreIDs string) string {
	stream := testkit.Fixture(t, "draco/"+fixture)
	primitive := `{"attributes": {"POSITION": 0, "NORMAL": 1, "_BYTES": 3, "WEIGHTS_0": 4}, "indices": 2, "extensions": {"ACME_x": {},
		"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0, "NORMAL": 1` + moreIDs + `}}}}`
	if moreIDs == "" {
		primitive = strings.Replace(primitive, `, "_BYTES": 3, "WEIGHTS_0": 4`, "", 1)
	}
	return documentWith([]byte(stream), fmt.Sprintf(`"extensionsUsed": ["KHR_draco_mesh_compression", "ACME_x"],
		"extensionsRequired": ["KHR_draco_mesh_compression"], "bufferViews": [{"buffer": 0, "byteLength": %d}], "accessors": [
		{"componentType": 5126, "type": "VEC3", "count": 3, "min": [0, 0, 0], "max": [0, 0, 0]}, {"componentType": 5126, "type": "VEC3", "count": 3},
		{"componentType": 5125, "type": "SCALAR", "count": 3}, {"componentType": 5121, "type": "VEC4", "count": 3}, {"componentType": 5126, "type": "VEC4", "count": 3}],
		"meshes": [{"primitives": [%s, %s]}], "nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}]`, len(stream), primitive, primitive))
}

func TestDracoBecomesPlainData(t *testing.T) {
	text := withDraco(t, "closed.drc", "")
	want, _ := draco.Decode([]byte(testkit.Fixture(t, "draco/closed.drc")))
	plain := decompress(t, filesOf(text))
	testkit.Equal(t, member(t, plain, "extensionsUsed"), `["ACME_x"]`)
	testkit.Equal(t, len(mustLoad(t, plain).BufferViews), "3")
	for _, each := range []string{text, string(plain[0].Data)} {
		s, _ := format.Read(t, each)
		testkit.Equal(t, len(s.Geometries()), "1")
		testkit.Equal(t, s.Geometries()[0].Indices, fmt.Sprint(want.Indices))
		testkit.Equal(t, s.Geometries()[0].Values(scene.Position, 0), fmt.Sprint(want.Attribute(0).Floats))
	}
	testkit.Validate(t, plain...)
}

func TestDracoWholeNumbersStayAndWeightsAddUp(t *testing.T) {
	want, _ := draco.Decode([]byte(testkit.Fixture(t, "draco/speed5.drc")))
	s, _ := format.Read(t, withDraco(t, "speed5.drc", `, "_BYTES": 3, "WEIGHTS_0": 5`))
	testkit.Equal(t, s.Geometries()[0].Values(scene.Custom, 0), fmt.Sprint(want.Attribute(3).Ints))
	for w := range slices.Chunk(s.Geometries()[0].Values(scene.Weights, 0), 4) {
		if sum := w[0] + w[1] + w[2] + w[3]; math.Abs(float64(sum-1)) > 4e-7 {
			t.Fatalf("the weights %v add up to %v", w, sum)
		}
	}
}

func TestDamagedDracoIsRefused(t *testing.T) {
	text := withDraco(t, "closed.drc", "")
	format.Refuses(t, strings.Replace(text, `"buffer": 0, "byteLength": 787`, `"buffer": 0, "byteLength": 300`, 1), diag.CodeMalformed, "mesh 0 cannot be decompressed")
	format.Refuses(t, strings.Replace(text, `"NORMAL": 1}}`, `"NORMAL": 9}}`, 1), diag.CodeMalformed, `takes "NORMAL" from attribute 9`)
}
