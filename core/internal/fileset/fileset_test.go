package fileset

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/diag"
)

func tree(paths ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for _, name := range paths {
		files[name] = &fstest.MapFile{Data: []byte(name)}
	}
	return files
}

// zipOf takes names and contents in turn.
func zipOf(t testing.TB, entries ...string) []byte {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for entry := range slices.Chunk(entries, 2) {
		file, err := writer.Create(entry[0])
		if err == nil {
			_, err = file.Write([]byte(entry[1]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

func givenPaths(s *Set) (paths []string) {
	for _, file := range s.Given() {
		paths = append(paths, file.Path)
	}
	return paths
}

func TestFind(t *testing.T) {
	files := tree("m/hero.fbx", "m/skin.png", "m/hero.fbm/eye.png", "m/other.fbm/eye.png", "m/tex/Wood.PNG", "m/tex/oak/bark.png",
		"m/tex/elm/bark.png", "m/hair.png", "m/hair.psd", "m/cafe\u0301.png", "shared/floor.tga", "secret/key.png", "m/data.png")
	for name, want := range map[string]string{
		`skin.png`:                     "m/skin.png",
		`C:\Users\art\skin.png`:        "m/skin.png",
		`/home/art/TEX/wood.png`:       "m/tex/Wood.PNG",
		`D:\project\tex\oak\bark.png`:  "m/tex/oak/bark.png",
		`D:\project\elm\bark.png`:      "m/tex/elm/bark.png",
		`maps\hair.psd`:                "m/hair.png",
		`hair.psd`:                     "m/hair.png",
		`eye.png`:                      "m/hero.fbm/eye.png",
		"caf\u00e9.png":                "m/cafe\u0301.png",
		`..\shared\floor.tga`:          "shared/floor.tga",
		`../shared/Floor.png`:          "shared/floor.tga",
		`/secret/key.png`:              "",
		`https://example.com/none.png`: "",
		`data.bin`:                     "",
		`tex`:                          "",
	} {
		if got, _ := New(files, "m/hero.fbx").Find("m/hero.fbx", name); got != want {
			t.Errorf("%s: found %q, want %q", name, got, want)
		}
	}
	if got, _ := New(files, "m/hero.fbx", "secret").Find("m/hero.fbx", "key.png"); got != "secret/key.png" {
		t.Errorf("a file that was given: found %q", got)
	}
}

func TestFoldersLeaveOutClutterAndKeepTheirTree(t *testing.T) {
	s := New(tree("in/a/x.obj", "in/a/._x.obj", "in/.git/y.obj", "in/b/c/z.obj"), "in/a/x.obj", "in/b", "in/a")
	if got := givenPaths(s); !slices.Equal(got, []string{"in/a/x.obj", "in/b/c/z.obj"}) {
		t.Errorf("given %v", got)
	}
	if got := s.OutputFolder("in/b/c/z.obj"); got != "b/c" {
		t.Errorf("output folder %q", got)
	}
}

func TestZipsAreFoldersThatNothingEscapes(t *testing.T) {
	inner := string(zipOf(t, "deep.obj", "deep"))
	s := New(fstest.MapFS{"d/p.zip": {Data: zipOf(t,
		"../../up.obj", "up", "/root.obj", "", `C:\w\win.obj`, "", "__MACOSX/._a", "", "dir/", "", "src/in.zip", inner, "src/textures/t.png", "",
	)}}, "d")
	want := []string{"d/p.zip/C:/w/win.obj", "d/p.zip/root.obj", "d/p.zip/src/in.zip/deep.obj", "d/p.zip/src/textures/t.png", "d/p.zip/up.obj"}
	if got := givenPaths(s); !slices.Equal(got, want) {
		t.Fatalf("given %v", got)
	}
	if got := s.OutputFolder(want[0]) + " " + s.OutputFolder(want[2]); got != "p/C_/w p/src/in" {
		t.Errorf("output folders %q", got)
	}
	if data, err := s.ReadFile(want[2]); string(data) != "deep" {
		t.Errorf("read %q, %v", data, err)
	}
	if got := s.ImagesWith("d/p.zip/src/draw.csv"); !slices.Equal(got, want[3:4]) {
		t.Errorf("images %v", got)
	}
}

func TestZipEntriesStayDistinct(t *testing.T) {
	s := New(fstest.MapFS{"p.zip": {Data: zipOf(t, "\xd2\xce.png", "", "\xd7\xc0.png", "", "a.obj", "", "a.obj", "")}})
	if got := strings.Join(givenPaths(s), " "); got != "p.zip/%D2%CE.png p.zip/%D7%C0.png p.zip/a.obj p.zip/a~3.obj" {
		t.Errorf("given %s", got)
	}
	if got, _ := s.Find("p.zip/a.obj", "\xd7\xc0.png"); got != "p.zip/%D7%C0.png" {
		t.Errorf("found %q", got)
	}
}

func claimingZip(t *testing.T, sizes ...uint64) *Set {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for i, size := range sizes {
		header := &zip.FileHeader{Name: string(rune('a'+i)) + ".obj", Method: zip.Deflate, UncompressedSize64: size}
		if _, err := writer.CreateRaw(header); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return New(fstest.MapFS{"z.zip": {Data: archive.Bytes()}})
}

func TestZipsThatClaimTooMuchAreRefused(t *testing.T) {
	if err := claimingZip(t, 1<<30, 1<<30, 1).Given()[0].Err; err == nil || !strings.Contains(err.Error(), "2 GiB") {
		t.Errorf("past 2 GiB: %v", err)
	}
	if _, err := claimingZip(t, 1<<30+1).ReadFile("z.zip/a.obj"); err == nil || !strings.Contains(err.Error(), "1 GiB") {
		t.Errorf("past 1 GiB: %v", err)
	}
	if _, err := claimingZip(t, 1<<29).ReadFile("z.zip/a.obj"); err == nil || diag.InFile("", err).Code != diag.CodeMalformed {
		t.Errorf("a size without the data: %v", err)
	}
}

func TestOnlyRegularFilesAreRead(t *testing.T) {
	s := New(fstest.MapFS{"pipe.obj": {Mode: fs.ModeNamedPipe}}, "pipe.obj")
	if _, err := s.ReadFile("pipe.obj"); err == nil {
		t.Error("read a pipe")
	}
}

func FuzzZip(f *testing.F) {
	whole := zipOf(f, "a/b.obj", strings.Repeat("v 1 2 3\n", 20), "c.zip", string(zipOf(f, "d.png", "x")))
	for cut := 0; cut <= len(whole); cut += 7 {
		f.Add(whole[:len(whole)-cut])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s := New(fstest.MapFS{"z.zip": {Data: data}})
		for _, file := range s.Given() {
			if folder := s.OutputFolder(file.Path); folder != "" && !fs.ValidPath(folder) {
				t.Fatalf("%q leads to %q", file.Path, folder)
			}
			_, _ = s.ReadFile(file.Path)
		}
	})
}

func TestImagesGoToTheirOwnDraw(t *testing.T) {
	s := New(tree("f/draw1.csv", "f/draw12_vsin.csv", "f/fbx_rock.csv", "f/bare.csv", "f/sub.csv", "f/draw1_d.png", "f/draw12_d.png",
		"f/Textures/RockNormal.png", "f/atlas.png", "f/sub/any.png", "g/only.csv", "g/only_n.png", "g/textures_exr/c.exr"))
	for model, want := range map[string]string{
		"f/draw1.csv": "f/draw1_d.png", "f/draw12_vsin.csv": "f/draw12_d.png", "f/fbx_rock.csv": "f/Textures/RockNormal.png",
		"f/bare.csv": "f/atlas.png", "f/sub.csv": "f/sub/any.png", "g/only.csv": "g/only_n.png g/textures_exr/c.exr",
	} {
		if got := strings.Join(s.ImagesWith(model), " "); got != want {
			t.Errorf("%s: got %q, want %q", model, got, want)
		}
	}
}

func TestNamesAreSafeAndDistinct(t *testing.T) {
	for name, want := range map[string]string{
		"../a/b": "_a_b", "..": "_", "CON.old": "_CON.old", "猫 1": "猫 1", "a\x00\xff?": "a___",
		"a\u202egpj\u009b": "a_gpj_", "COM¹": "_COM¹", "conin$.x": "_conin$.x", "nul .a": "_nul .a", "com10": "com10",
	} {
		if got := SafeName(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
	var names Names
	got := []string{names.Claim("a_2", ".png"), names.Claim("a", ".png"), names.Claim("A", ".png"), names.Claim("a", ".png")}
	if !slices.Equal(got, []string{"a_2.png", "a.png", "A_3.png", "a_4.png"}) {
		t.Errorf("got %v", got)
	}
}
