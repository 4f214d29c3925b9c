package fileset

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/diag"
)

func TestWhatABufferMayBe(t *testing.T) {
	files := tree("m/a.gltf", "m/data.raw", "m/.git/config", "private/notes.txt", "private/photo.png", "shared/a.bin", "shared/b.GLBUF")
	files["m/link.bin"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../private/notes.txt")}
	files["m/door"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../private")}
	files["p.zip"] = &fstest.MapFile{Data: zipOf(t, "in/a.gltf", "", "own.raw", "")}
	for _, c := range []struct{ inputs, name, want string }{
		{"m/a.gltf", "data.raw", "m/data.raw"},
		{"m/a.gltf", "../m/data.raw", "m/data.raw"},
		{"m/a.gltf", "../shared/a.bin", "shared/a.bin, outside"},
		{"m/a.gltf", "../shared/b.GLBUF", "shared/b.GLBUF, outside"},
		{"m/a.gltf", "../private/notes.txt", "refused"},
		{"m/a.gltf", "../private/NOTES.TXT", "refused"},
		{"m/a.gltf", "../private/photo.png", "refused"},
		{"m/a.gltf", ".git/config", "refused"},
		{"m/a.gltf", "link.bin", "refused"},
		{"m/a.gltf", "door/notes.txt", "refused"},
		{"m/a.gltf", "/private/notes.txt", "missing"},
		{"m/a.gltf private", "../private/notes.txt", "private/notes.txt"},
		{"m/a.gltf private/notes.txt", "../private/notes.txt", "private/notes.txt"},
		{"p.zip/in/a.gltf", "../own.raw", "p.zip/own.raw"},
		{"p.zip/in/a.gltf", "../../shared/a.bin", "refused"},
		{"p.zip/in/a.gltf p.zip shared", "../../shared/a.bin", "refused"},
		{"p.zip/in/a.gltf p.zip shared/a.bin", "a.bin", "shared/a.bin"},
	} {
		inputs := strings.Fields(c.inputs)
		s := New(files, inputs...).For(inputs[:1], "", &diag.Log{})
		got, err := s.FindBuffer(inputs[0], c.name)
		if _, isOutside := s.Outside(got); err != nil {
			got = "refused"
		} else if got == "" {
			got = "missing"
		} else if isOutside {
			got += ", outside"
		}
		if got != c.want {
			t.Errorf("%s, given %s: %s, want %s", c.name, c.inputs, got, c.want)
		}
	}
}

func TestOnlyImagesAndLibrariesComeFromOutside(t *testing.T) {
	files := tree("m/a.obj", "private/notes.txt", "tex/a.png")
	files["m/p.zip"] = &fstest.MapFile{Data: zipOf(t, "a.obj", "")}
	log := &diag.Log{}
	s := New(files, "m/a.obj", "m/p.zip").For([]string{"m/a.obj"}, "", log)
	for _, c := range [][3]string{{"m/a.obj", "../tex/a.png", "tex/a.png"}, {"m/a.obj", "../private/notes.txt", ""}, {"m/p.zip/a.obj", "../../tex/a.png", ""}} {
		if got, _ := s.Find(c[0], c[1]); got != c[2] {
			t.Errorf("%s finds %q for %s, want %q", c[0], got, c[1], c[2])
		}
	}
	if warnings := log.Warnings(); len(warnings) != 2 || warnings[0].Code != "outside-refused" {
		t.Errorf("the warnings are %v", warnings)
	}
}

func TestTheShortlistHasTheBestNamesake(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words string) string { list := strings.Fields(words); return list[random.IntN(len(list))] }
	somePath := func(names string) string {
		var parts []string
		for range random.IntN(5) {
			parts = append(parts, pick("a b B c m.fbm"))
		}
		return path.Join(append(parts, pick(names))...)
	}
	for range 30 {
		var files []string
		for range 200 {
			files = append(files, somePath("t.png T.png t.tga t.psd t.bin"))
		}
		x := newIndex(files...)
		for range 20 {
			name, referrer := somePath("t.png T.tga t.psd t.bin"), somePath("m.fbx n.fbx")
			var got, want match
			for _, file := range x.shortlist(name, referrer) {
				got.consider(file, name, referrer)
			}
			for _, file := range files {
				if fits(file, name) {
					want.consider(file, name, referrer)
				}
			}
			if got.file != want.file {
				t.Fatalf("%s from %s gives %s, want %s", name, referrer, got.file, want.file)
			}
		}
	}
}

func BenchmarkNamesakes(b *testing.B) {
	for _, count := range []int{300, 3000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var entries []string
			for i := range count {
				entries = append(entries, fmt.Sprint(i, "/albedo.png"), "")
			}
			files := fstest.MapFS{"p.zip": {Data: zipOf(b, entries...)}}
			for b.Loop() {
				s := New(files)
				for i := range count {
					s.Find(fmt.Sprint("p.zip/", i, "/a.mtl"), "C:/art/albedo.png")
				}
			}
		})
	}
}

func TestADeepZipIsRefused(t *testing.T) {
	s := New(fstest.MapFS{"p.zip": {Data: zipOf(t, strings.Repeat("a/", 30000)+"m.obj", "")}})
	if err := s.Given()[0].Err; err == nil || !strings.Contains(err.Error(), "100 folders deep") {
		t.Errorf("the error is %v", err)
	}
}

func TestZipNames(t *testing.T) {
	field := func(of, name string) []byte {
		head := binary.LittleEndian.AppendUint16([]byte("up"), uint16(5+len(name)))
		return append(binary.LittleEndian.AppendUint32(append(head, 1), crc32.ChecksumIEEE([]byte(of))), name...)
	}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, header := range []*zip.FileHeader{
		{Name: "\x95\x5c.png", NonUTF8: true}, {Name: "flagged 猫.png"},
		{Name: "a?.png", Extra: field("a?.png", "a砖.png")}, {Name: "renamed.png", Extra: field("old.png", "stale.png")},
	} {
		if _, err := writer.CreateHeader(header); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	got := givenPaths(NewWithZipEncoding(fstest.MapFS{"p.zip": {Data: archive.Bytes()}}, "shift_jis"))
	if want := []string{"p.zip/a砖.png", "p.zip/flagged 猫.png", "p.zip/renamed.png", "p.zip/表.png"}; !slices.Equal(got, want) {
		t.Errorf("the names are %q, want %q", got, want)
	}
}

func TestAByteOrderMarkOverridesTheEncoding(t *testing.T) {
	s := New(fstest.MapFS{"gbk": {Data: []byte("\xc4\xbe")}, "marked": {Data: []byte("\ufeff木")}}).For(nil, "gbk", nil)
	for name, want := range map[string]string{"gbk": "木", "marked": "\ufeff木"} {
		content, _, err := s.OpenText(name)
		if text, _ := io.ReadAll(content); err != nil || string(text) != want {
			t.Errorf("%s is %q (%v), want %q", name, text, err, want)
		}
	}
}

func TestAPrivateArchiveHasItsHiddenFilesAndNothingElse(t *testing.T) {
	files := tree("t.png")
	files["a.3mf"] = &fstest.MapFile{Data: zipOf(t, "_rels/.rels", "root", "3D/m.model", "")}
	private, err := New(files).OpenArchive("a.3mf")
	if err != nil {
		t.Fatal(err)
	}
	if data, err := private.ReadFile("a.3mf/_rels/.rels"); string(data) != "root" {
		t.Errorf("read %q, %v", data, err)
	}
	if file, found := private.Find("a.3mf/3D/m.model", "../../t.png"); found {
		t.Errorf("found %s", file)
	}
}

func TestAHeapOfImagesIsNotTriedOnEveryCapture(t *testing.T) {
	names := []string{"draw7_albedo.png"}
	for i := range 50 {
		names = append(names, fmt.Sprint("draw", i, ".csv"), fmt.Sprint("tex", i, ".png"))
	}
	log := &diag.Log{}
	s := New(tree(names...)).For(nil, "", log)
	if own, other := s.ImagesWith("draw7.csv"), s.ImagesWith("draw8.csv"); !slices.Equal(own, names[:1]) || len(other) > 0 {
		t.Errorf("they get %v and %v", own, other)
	}
	if warnings := log.Warnings(); len(warnings) != 1 || warnings[0].Code != "images-unclaimed" || warnings[0].Count != 1 {
		t.Errorf("the warnings are %v", warnings)
	}
}
