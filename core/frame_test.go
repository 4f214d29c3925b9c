package core

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// Users keep their exports, so this one is never made again.
const versionOneFrame = "renderdoc/frames/yard_v1.zip"

func TestFrameOfVersionOneOpens(t *testing.T) {
	results := Convert(testdata, Options{}, versionOneFrame)
	s, r := readBack(t, results), results[0]
	testkit.Equal(t, r.Outputs[0].Name, "yard_v1.glb")
	testkit.Equal(t, r.Report.Warnings, "[]")
	testkit.Equal(t, fmt.Sprintf("%+v", r.Report.Counts), "{Nodes:13 Meshes:6 Vertices:742 Triangles:1232 Materials:6 Textures:7 Joints:0 Morphs:0 Clips:0}")
	if draws := r.Report.Sources[0].Draws; len(draws) != 26 || draws[16] != (Draw{145, draws[16].Name, draws[16].Triangles, "scene", true}) || draws[0].Kind != "shadow" {
		t.Errorf("the draws are %v", draws)
	}
	camera := s.Roots[len(s.Roots)-1]
	if fov, height := camera.Camera.YFov*180/math.Pi, camera.Translation[1]; math.Abs(fov-50) > 0.01 || math.Abs(height-5) > 0.01 {
		t.Errorf("the camera has %g degrees and is %g high, want 50 and 5", fov, height)
	}
	testkit.Validate(t, scene.File(r.Outputs[0]))
}

func TestFrameIsOneModelNamedAfterItsZipOrFolder(t *testing.T) {
	packed := testkit.Fixture(t, versionOneFrame)
	files := filesOf("shots/a.zip", packed, "shots/b.obj", triangleOBJ)
	archive, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.File {
		data, _ := fs.ReadFile(archive, file.Name)
		files["shots/v1.2/"+file.Name] = &fstest.MapFile{Data: data}
	}
	// A buffer can start like any format.
	files["shots/v1.2/buffers/1.bin"] = &fstest.MapFile{Data: []byte(triangleOBJ)}
	testkit.Equal(t, Open(files, "shots").Models(Options{}), "[{a [shots/a.zip/frame.json]} {b [shots/b.obj]} {v1.2 [shots/v1.2/frame.json]}]")
	testkit.Equal(t, len(readBack(t, Convert(files, Options{Draws: "145,179-187"}, "shots/v1.2")).Roots), "5")
}

const triangleOutputCSV = "VTX, IDX, SV_POSITION.x, SV_POSITION.y, SV_POSITION.z, SV_POSITION.w\n0, 0, 0.0, 0.0, 1.9, 2.0\n1, 1, 1.0, 0.0, 2.9, 3.0\n2, 2, 0.0, 1.0, 1.9, 2.0\n"

func TestPairCanBeKeptApart(t *testing.T) {
	files := filesOf("a_in.csv", triangleCSV, "a_out.csv", triangleOutputCSV)
	testkit.Equal(t, Open(files).Models(Options{}), "[{a_in [a_in.csv a_out.csv]}]")
	testkit.Equal(t, Open(files).Models(Options{Pair: "no"}), "[{a_in [a_in.csv]} {a_out [a_out.csv]}]")
	testkit.Equal(t, Convert(files, Options{})[0].Report.Notes[0].Code, "paired")
	testkit.Equal(t, len(readBack(t, Convert(files, Options{Pair: "no", Combine: true})).Meshes()), "2")
}

// A countingFS counts the files that are opened.
type countingFS struct {
	fstest.MapFS
	opened int
}

func (c *countingFS) Open(name string) (fs.File, error) {
	c.opened++
	return c.MapFS.Open(name)
}

func TestLargeBatchIsPairedWithoutReading(t *testing.T) {
	files := &countingFS{MapFS: filesOf("odd_in.csv", triangleCSV, "odd_out.csv", triangleOutputCSV+"3, 0, 0.0, 0.0, 1.9, 2.0\n")}
	for i := range maxCompared {
		files.MapFS[fmt.Sprint("x", i, "_in.csv")] = &fstest.MapFile{Data: []byte(triangleCSV)}
		files.MapFS[fmt.Sprint("x", i, "_out.csv")] = &fstest.MapFile{Data: []byte(triangleOutputCSV)}
	}
	batch := Open(files)
	models := batch.Models(Options{})
	if len(models) != maxCompared+1 || files.opened > 0 {
		t.Fatalf("%d models after opening %d files", len(models), files.opened)
	}
	// The names were wrong about the first, and neither of its files is lost.
	odd := batch.Convert(models[0], Options{})
	testkit.Equal(t, odd.Report.Counts.Meshes, "2")
	testkit.Equal(t, odd.Report.Warnings[0].Code, "not-paired")
	testkit.Equal(t, batch.Convert(models[1], Options{}).Report.Counts.Meshes, "1")
}
