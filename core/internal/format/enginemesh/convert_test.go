package enginemesh_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core"
	"github.com/meshferry/meshferry/core/internal/format/enginemesh"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func only(t *testing.T, results []core.Result) core.Result {
	t.Helper()
	if len(results) != 1 || results[0].Error != nil {
		t.Fatalf("got %d results, the first with the error %v", len(results), results[0].Error)
	}
	return results[0]
}

// A triangle has the position and UV of each corner.
type triangle [3][5]float32

func trianglesOf(t *testing.T, data string) []triangle {
	s, _ := testkit.Format{File: "a.mesh", Reader: enginemesh.Read}.Read(t, data)
	g := s.Geometries()[0]
	triangles := make([]triangle, len(g.Indices)/3)
	for i, vertex := range g.Indices {
		corner := &triangles[i/3][i%3]
		copy(corner[:3], g.Values(scene.Position, 0)[3*vertex:])
		copy(corner[3:], g.Values(scene.TexCoord, 0)[2*vertex:])
	}
	return triangles
}

// matches allows another first corner, but not another winding.
func (a triangle) matches(b triangle) bool {
	near := func(x, y float32) bool { return math.Abs(float64(x-y)) < 1e-4 }
	for turn := range 3 {
		if slices.EqualFunc(a[turn][:], b[0][:], near) && slices.EqualFunc(a[(turn+1)%3][:], b[1][:], near) &&
			slices.EqualFunc(a[(turn+2)%3][:], b[2][:], near) {
			return true
		}
	}
	return false
}

func TestMirroredSuzanneIsWhatTheEnginesScriptWrites(t *testing.T) {
	for _, source := range []string{"suzanne.glb", "suzanne.obj"} {
		t.Run(source, func(t *testing.T) {
			result := only(t, core.Convert(os.DirFS(testkit.Root(t)+"/testdata/suzanne"), core.Options{Format: "mesh", Mirror: "z"}, source))
			got, want := trianglesOf(t, string(result.Outputs[0].Data)), trianglesOf(t, testkit.Fixture(t, "suzanne/suzanne.mesh"))
			testkit.Equal(t, len(got), fmt.Sprint(len(want)))
			for _, triangle := range want {
				at := slices.IndexFunc(got, triangle.matches)
				if at < 0 {
					t.Fatalf("there is no triangle %v", triangle)
				}
				got = slices.Delete(got, at, at+1)
			}
			if !bytes.Equal(result.Outputs[1].Data, []byte(testkit.Fixture(t, "suzanne/quadrants.png"))) {
				t.Errorf("%s is not the base colour image", result.Outputs[1].Name)
			}
		})
	}
}

// The page previews .mesh output by converting it back in this way.
func TestReadingBackTexturesOnlyWhatWasTextured(t *testing.T) {
	const faces = "f 1/1 2/2 3/1\n"
	files := fstest.MapFS{
		"a.obj": {Data: []byte("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 1\n" +
			"usemtl wood\no one\n" + faces + "o two\n" + faces + "usemtl paint\no three\n" + faces)},
		"a.mtl":   {Data: []byte("newmtl wood\nmap_Kd oak.png\nnewmtl paint\nKd 1 0 0\n")},
		"oak.png": {Data: []byte(testkit.Fixture(t, "suzanne/quadrants.png"))},
	}
	written := fstest.MapFS{}
	for _, output := range only(t, core.Convert(files, core.Options{Format: "mesh"}, "a.obj")).Outputs {
		written[output.Name] = &fstest.MapFile{Data: output.Data}
	}
	var used []string
	for _, result := range core.Convert(written, core.Options{}) {
		used = append(used, fmt.Sprint(result.Name, result.Report.UsedFiles))
	}
	testkit.Equal(t, used, "[a[a.png] a.two[a.png] a_plain.three[]]")
}
