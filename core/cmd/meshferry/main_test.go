package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

// inFolderWith takes paths and contents in turn.
func inFolderWith(t *testing.T, entries ...string) {
	t.Chdir(t.TempDir())
	for entry := range slices.Chunk(entries, 2) {
		must(t, os.MkdirAll(filepath.Dir(entry[0]), 0o777))
		must(t, os.WriteFile(entry[0], []byte(entry[1]), 0o666))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func meshferry(t *testing.T, wantStatus int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	if status := run(args, &out, &errs); status != wantStatus {
		t.Fatalf("%v: exit %d, want %d\n%s", args, status, wantStatus, &errs)
	}
	return out.String(), errs.String()
}

func checkFiles(t *testing.T, want string) {
	t.Helper()
	var got []string
	must(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got = append(got, name)
		}
		return err
	}))
	if strings.Join(got, " ") != want {
		t.Errorf("files %v, want %s", got, want)
	}
}

func content(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

func TestAFolderConvertsBesideItsSourcesAndAgainWithoutGrowing(t *testing.T) {
	inFolderWith(t, "a.obj", triangle, "sub/b.gltf", `{"asset":{"version":"2.0","generator":"Other"},"nodes":[{}]}`)
	for range 2 {
		meshferry(t, 0)
		checkFiles(t, "a.glb a.obj sub/b.glb sub/b.gltf")
	}
}

func TestAnOutputFolderKeepsTheTreeAndOneFailureStopsNothing(t *testing.T) {
	inFolderWith(t, "in/a.obj", triangle, "in/bad.fbx", "Kaydara FBX Binary  \x00", "in/sub/b.obj", triangle)
	stdout, stderr := meshferry(t, 1, "in", "-o", "out", "--json")
	checkFiles(t, "in/a.obj in/bad.fbx in/sub/b.obj out/a.glb out/sub/b.glb")
	var outcomes []outcome
	must(t, json.Unmarshal([]byte(stdout), &outcomes))
	if len(outcomes) != 3 || outcomes[1].Error == nil || outcomes[2].Report.Counts.Triangles != 1 || !strings.Contains(stderr, "error: in/bad.fbx: ") {
		t.Errorf("got %s\n%s", stdout, stderr)
	}
}

func TestAnOutputFileMakesOneModelAndNamesItsSideFiles(t *testing.T) {
	inFolderWith(t, "a.obj", triangle, "b.obj", triangle)
	stdout, _ := meshferry(t, 0, "a.obj", "b.obj", "-o", "out/both.gltf", "--format", "gltf-separate")
	checkFiles(t, "a.obj b.obj out/both.bin out/both.gltf")
	if !strings.Contains(stdout, "2 triangles") {
		t.Errorf("got %s", stdout)
	}
}

func TestInputsAreNeverOverwritten(t *testing.T) {
	inFolderWith(t, "a.obj", triangle, "a.glb", "somebody's original")
	meshferry(t, 0, ".")
	converted := content(t, "a_converted.glb")
	meshferry(t, 0, "a_converted.glb", "--scale", "2")
	must(t, os.Symlink("a_converted.glb", "link.glb"))
	for _, output := range []string{"./a_converted.glb", "link.glb"} {
		if _, stderr := meshferry(t, 1, "a_converted.glb", "--scale", "2", "-o", output); !strings.Contains(stderr, "overwrite") {
			t.Errorf("got %s", stderr)
		}
	}
	checkFiles(t, "a.glb a.obj a_converted.glb a_converted_converted.glb link.glb")
	if content(t, "a.glb") != "somebody's original" || content(t, "a_converted.glb") != converted {
		t.Error("an input changed")
	}
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	inFolderWith(t, "a.obj", triangle, "out/a.bin/occupied", "")
	meshferry(t, 1, "a.obj", "-o", "out", "--format", "gltf-separate")
	checkFiles(t, "a.obj out/a.bin/occupied")
}

func TestPathsInAZipStayInTheOutputFolder(t *testing.T) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range []string{"../../up.obj", "/abs/a.obj"} {
		file, err := writer.Create(name)
		must(t, err)
		_, err = file.Write([]byte(triangle))
		must(t, err)
	}
	must(t, writer.Close())
	inFolderWith(t, "d/e/p.zip", archive.String())
	meshferry(t, 0, "d/e/p.zip", "-o", "d/e/out")
	meshferry(t, 0, "d/e/p.zip")
	checkFiles(t, "d/e/out/abs/a.glb d/e/out/up.glb d/e/p/abs/a.glb d/e/p/up.glb d/e/p.zip")
}

func TestWrongUsage(t *testing.T) {
	inFolderWith(t, "a.obj", triangle)
	for _, args := range []string{"--nope", "--scale 0", "--scale x", "--scale NaN", "--up x", "--texture a.png", "-o a.step", "-o b.glb --format mesh"} {
		if _, stderr := meshferry(t, 2, append(strings.Fields(args), "a.obj")...); !strings.Contains(stderr, strings.Fields(args)[0]) {
			t.Errorf("%s: got %s", args, stderr)
		}
	}
	if stdout, _ := meshferry(t, 0, "--help"); !strings.Contains(stdout, "--max-texture-size") {
		t.Errorf("help is %s", stdout)
	}
	checkFiles(t, "a.obj")
}

func TestNamesCannotSteerTheTerminal(t *testing.T) {
	inFolderWith(t, "a.obj", "mtllib \x1b[2Jgone.mtl\n"+triangle)
	if _, stderr := meshferry(t, 0); !strings.Contains(stderr, "gone.mtl") || strings.Contains(stderr, "\x1b") {
		t.Errorf("got %q", stderr)
	}
}

func TestOtherPeoplesFilesAmongTheInputsAreKept(t *testing.T) {
	inFolderWith(t, "in/a.obj", triangle, "in/a.glb", "original", "in/sub/a.glb", "original", "in/b.bin", "original")
	meshferry(t, 0, "in", "-o", "in/sub")
	meshferry(t, 0, "in/a.obj", "-o", "in")
	if _, stderr := meshferry(t, 1, "in", "-o", "in/a.glb"); !strings.Contains(stderr, "skipped 4 .glb files") {
		t.Errorf("got %s", stderr)
	}
	meshferry(t, 0, "in/a.obj", "-o", "in/b.gltf")
	meshferry(t, 1, "in/a.obj", "-o", "in/b.gltf", "--format", "gltf-separate")
	for _, name := range []string{"in/a.glb", "in/sub/a.glb", "in/b.bin"} {
		if content(t, name) != "original" {
			t.Errorf("%s changed", name)
		}
	}
}

func TestASecondRunReplacesItsOwnSideFiles(t *testing.T) {
	inFolderWith(t, "a b.obj", triangle)
	for _, scale := range []string{"1", "2"} {
		meshferry(t, 0, "--format", "gltf-separate", "--scale", scale)
	}
	checkFiles(t, "a b.bin a b.gltf a b.obj")
}

func TestAResultBesideItsSourceDoesNotTakeItsName(t *testing.T) {
	inFolderWith(t, "in/a.obj", triangle)
	meshferry(t, 0, "in")
	meshferry(t, 0, "in", "-o", "out", "--scale", "2")
	checkFiles(t, "in/a.glb in/a.obj out/a.glb")
}
