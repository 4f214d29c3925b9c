package core

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/gltf"
	"github.com/meshferry/meshferry/core/internal/scene"
)

var testdata = os.DirFS("../testdata")

const (
	triangleOBJ = "v 0 0 0\nv 1 0 0\nv 0 2 3\nvt 0 0.25\nf 1/1 2/1 3/1\n"
	triangleCSV = "VTX, IDX, POSITION.x, POSITION.y, POSITION.z, TEXCOORD.x, TEXCOORD.y\n0, 0, 0.0, 0.0, 0.0, 0.0, 0.0\n1, 1, 1.0, 0.0, 0.0, 1.0, 0.0\n2, 2, 0.0, 1.0, 0.0, 0.0, 1.0\n"
)

// filesOf takes paths and contents in turn.
func filesOf(entries ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i := 0; i < len(entries); i += 2 {
		files[entries[i]] = &fstest.MapFile{Data: []byte(entries[i+1])}
	}
	return files
}

// readBack returns the scene in the GLB of the only result.
func readBack(t *testing.T, results []Result) *scene.Scene {
	t.Helper()
	if len(results) != 1 || results[0].Error != nil {
		t.Fatalf("%d results, the first with error %v", len(results), results[0].Error)
	}
	s, err := gltf.Read(fileset.New(filesOf("out.glb", string(results[0].Outputs[0].Data))), "out.glb", &diag.Log{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}
