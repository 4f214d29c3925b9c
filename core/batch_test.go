package core

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestFilesGroupIntoModelsWithDistinctNames(t *testing.T) {
	batch := Open(filesOf(
		"a.obj", triangleOBJ, "a.csv", triangleCSV, "a.blend", "BLENDER", "a.mtl", "", "a.png", "", "notes.txt", "Hello.",
		"sub/b.OBJ", triangleOBJ, "sub/B.obj", triangleOBJ, "sub/dump.txt", triangleCSV, "sub/raw.max", "x",
	))
	var got []string
	for _, model := range batch.Models(Options{}) {
		got = append(got, fmt.Sprint(model.Name, model.Sources))
	}
	want := []string{"a_csv[a.csv]", "a_obj[a.obj]", "sub/B_obj[sub/B.obj]", "sub/b_obj_2[sub/b.OBJ]", "sub/dump[sub/dump.txt]", "sub/raw[sub/raw.max]"}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if combined := batch.Models(Options{Combine: true}); len(combined) != 1 || len(combined[0].Sources) != len(want) {
		t.Errorf("combined %v", combined)
	}
}

// watched notes which captures are opened.
type watched struct {
	fs.FS
	opened map[string]bool
}

func (w watched) Open(name string) (fs.File, error) {
	if strings.HasSuffix(name, ".csv") {
		w.opened[name] = true
	}
	return w.FS.Open(name)
}

// Each of the page's workers opens the batch for itself, and must not read all of it for one model.
func TestConvertingOneCaptureReadsNoOther(t *testing.T) {
	files := watched{filesOf("a.csv", triangleCSV, "b.csv", triangleCSV, "c.csv", triangleCSV), map[string]bool{}}
	batch := Open(files)
	if result := batch.Convert(Model{Name: "b", Sources: []string{"b.csv"}}, Options{}); result.Error != nil {
		t.Fatal(result.Error)
	}
	if len(files.opened) != 1 {
		t.Errorf("opened %v", files.opened)
	}
}

func TestContentOutranksTheExtension(t *testing.T) {
	files := filesOf("1.fbx", triangleOBJ, "2.OBJ", triangleCSV, "3.stl", testkit.Fixture(t, "suzanne/suzanne.fbx"), "4.bin", testkit.Fixture(t, "suzanne/suzanne.glb"))
	var got []string
	for _, result := range Convert(files, Options{}) {
		if result.Error != nil {
			t.Fatal(result.Error)
		}
		got = append(got, result.Report.Sources[0].Format)
	}
	if !slices.Equal(got, []string{"obj", "csv", "fbx", "gltf"}) {
		t.Errorf("got %v", got)
	}
}

func TestRefusalsNameTheFileAndTheCause(t *testing.T) {
	files := filesOf("a.blend", "x", "a.abc", "x", "a.max", "x", "a.rdc", "x", "a.USDZ", "PK\x03\x04", "renamed.fbx", "BLENDER-v300",
		"empty.fbx", "", "a.txt", "Hello.", "a.zip", "no zip", "a.png", "x", "lfs.glb", "version https://git-lfs.github.com/spec/v1\n")
	for input, want := range map[string]string{
		"a.blend": "malformed not a Blender file", "a.abc": "unsupported File > Export", "a.max": "unsupported File > Export",
		"a.rdc": "unsupported Mesh Viewer", "a.USDZ": "unsupported glTF 2.0", "renamed.fbx": "malformed cut short",
		"empty.fbx": "empty is empty", "a.txt": "unsupported not known", "a.zip": "malformed not a zip", "a.png": "empty no model",
		"lfs.glb": "unsupported git lfs pull", "gone.obj": "missing-file no such file",
	} {
		code, cause, _ := strings.Cut(want, " ")
		result := Convert(files, Options{}, input)[0]
		if e := result.Error; e == nil || e.Code != code || !strings.Contains(e.Message, cause) || !strings.Contains(e.Message, input) || len(result.Outputs) > 0 {
			t.Errorf("%s: got %#v", input, e)
		}
	}
}

func TestBadOptionsAreRefusedByTheirFlag(t *testing.T) {
	for flag, options := range map[string]Options{
		"--scale": {Scale: -1}, "--fov": {FOV: 180}, "--format": {Format: "step"}, "--max-influences": {MaxInfluences: -2},
		"--texture": {Texture: map[string]string{"diffuse": "a.png"}}, "--column": {Column: map[string]string{"M:normal": "N"}},
	} {
		if e := Convert(filesOf("a.obj", triangleOBJ), options)[0].Error; e == nil || e.Code != "bad-option" || !strings.HasPrefix(e.Message, flag) {
			t.Errorf("%s: got %v", flag, e)
		}
	}
}
