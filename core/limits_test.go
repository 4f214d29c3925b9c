package core

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

// underCap fails the test if a conversion allocates more than the cap in all, freed or not.
func underCap(t *testing.T, capBytes uint64, files fs.FS, options Options, inputs ...string) Result {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	result := Convert(files, options, inputs...)[0]
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > capBytes {
		t.Errorf("allocated %d MiB, past the cap of %d", used>>20, capBytes>>20)
	}
	if result.Error != nil && (result.Error.Code == "internal" || len(result.Outputs) > 0) {
		t.Errorf("%d outputs and the error %v", len(result.Outputs), result.Error)
	}
	return result
}

// oversized says that every file has just over 1 GiB.
type oversized struct{ fs.FS }

type oversizedInfo struct{ fs.FileInfo }

func (oversizedInfo) Size() int64 { return 1<<30 + 1 }

func (o oversized) Stat(name string) (fs.FileInfo, error) {
	info, err := fs.Stat(o.FS, name)
	return oversizedInfo{info}, err
}

func zipBomb(t *testing.T) string {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for i := range 3 {
		if _, err := writer.CreateRaw(&zip.FileHeader{Name: fmt.Sprint(i, ".obj"), Method: zip.Deflate, UncompressedSize64: 1 << 30}); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.String()
}

// deflateBomb is an FBX whose vertices claim the given number of doubles. The data is enough for them by
// deflate's best ratio.
func deflateBomb(count uint32) string {
	file := binary.LittleEndian.AppendUint32([]byte("Kaydara FBX Binary  \x00\x1a\x00"), 7400)
	u32 := func(value int) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(value))) }
	text := func(s string) string { return "S" + u32(len(s)) + s }
	id := func(n int) string { return "L" + u32(n) + u32(0) }

	record := func(name string, properties []string, children func()) {
		start, all := len(file), strings.Join(properties, "")
		file = append(file, u32(0)+u32(len(properties))+u32(len(all))+string(rune(len(name)))+name+all...)
		if children != nil {
			children()
			file = append(file, make([]byte, 13)...)
		}
		binary.LittleEndian.PutUint32(file[start:], uint32(len(file)))
	}
	packed := strings.Repeat("x", int(count/125))
	record("Objects", nil, func() {
		record("Model", []string{id(1), text("m\x00\x01Model"), text("Mesh")}, nil)
		record("Geometry", []string{id(2), text("g\x00\x01Geometry"), text("Mesh")}, func() {
			record("Vertices", []string{"d" + u32(int(count)) + u32(1) + u32(len(packed)) + packed}, nil)
			record("PolygonVertexIndex", []string{"i" + u32(3) + u32(0) + u32(12) + u32(0) + u32(1) + u32(-3)}, nil)
		})
	})
	record("Connections", nil, func() {
		record("C", []string{text("OO"), id(1), id(0)}, nil)
		record("C", []string{text("OO"), id(2), id(1)}, nil)
	})
	return string(file) + strings.Repeat("\x00", 13)
}

const fbxHeader = "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"

// fbxChain has models 1 to depth, each the child of the one before, and the first a child of `top`.
func fbxChain(depth, top int) string {
	var objects, connections strings.Builder
	for i := 1; i <= depth; i++ {
		fmt.Fprintf(&objects, "Model: %d, \"Model::n\", \"Null\" {\n}\n", i)
		fmt.Fprintf(&connections, "C: \"OO\",%d,%d\n", i, top)
		top = i
	}
	return fbxHeader + "Objects: {\n" + objects.String() + "}\nConnections: {\n" + connections.String() + "}\n"
}

func gltfChain(depth int, last string) string {
	var nodes strings.Builder
	for i := 1; i < depth; i++ {
		fmt.Fprintf(&nodes, `{"children":[%d]},`, i)
	}
	return `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[` + nodes.String() + last + `]}`
}

func TestLimitsAndCyclesUnderAMemoryCap(t *testing.T) {
	wideTGA := string([]byte{2: 10, 12: 0x01, 13: 0x40, 14: 0xff, 15: 0x3f, 16: 32, 30: 0})
	for name, c := range map[string]struct {
		files fstest.MapFS
		says  string // in the error or a warning; empty when the file just converts
	}{
		"zip bomb":          {filesOf("a.zip", zipBomb(t)), "2 GiB"},
		"deflate bomb":      {filesOf("a.fbx", deflateBomb(300_000_000)), "2 GiB"},
		"image side":        {filesOf("a.obj", triangleOBJ, "a.tga", wideTGA), "16,384"},
		"nested records":    {filesOf("a.fbx", fbxHeader+strings.Repeat("A: {\n", 100_000)), "256"},
		"deep FBX":          {filesOf("a.fbx", fbxChain(10_001, 0)), "000 levels"},
		"deepest FBX":       {filesOf("a.fbx", fbxChain(10_000, 0)), ""},
		"deep glTF":         {filesOf("a.gltf", gltfChain(10_001, "{}")), "000 levels"},
		"deepest glTF":      {filesOf("a.gltf", gltfChain(10_000, "{}")), ""},
		"nested glTF":       {filesOf("a.gltf", gltfChain(1, `{"extras":`+strings.Repeat("[", 9000)+strings.Repeat("]", 9000)+"}")), "256"},
		"cyclic glTF nodes": {filesOf("a.gltf", gltfChain(3, `{"children":[0]}`)), "node"},
		"cyclic FBX models": {filesOf("a.fbx", fbxChain(3, 3)), "cycl"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, options := range []Options{{}, {Scale: 2}} {
				result := underCap(t, 100<<20, c.files, options)
				said := fmt.Sprint(result.Report.Warnings, result.Error)
				if !strings.Contains(said, c.says) || c.says == "" && result.Error != nil {
					t.Errorf("got %s, want %q", said, c.says)
				}
			}
		})
	}
	if e := underCap(t, 1<<20, oversized{filesOf("a.obj", triangleOBJ)}, Options{}, "a.obj").Error; e == nil || e.Code != "limit" || !strings.Contains(e.Message, "1 GiB") {
		t.Errorf("a large file gave %v", e)
	}
}
