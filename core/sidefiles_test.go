package core

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// messageOf returns that of a result's first warning with the code.
func messageOf(t *testing.T, result Result, code string) string {
	t.Helper()
	if result.Error != nil {
		t.Fatal(result.Error)
	}
	if at := slices.IndexFunc(result.Report.Warnings, func(w Warning) bool { return w.Code == code }); at >= 0 {
		return result.Report.Warnings[at].Message
	}
	return ""
}

func TestAFileFromOutsideIsNamed(t *testing.T) {
	files := filesOf("m/a.obj", "mtllib ../lib/a.mtl\nusemtl red\n"+triangleOBJ, "lib/a.mtl", "newmtl red\nKd 1 0 0\n")
	if got := messageOf(t, Convert(files, Options{}, "m")[0], "outside-file"); !strings.Contains(got, `"lib/a.mtl"`) {
		t.Errorf("the warning is %q", got)
	}
	if got := messageOf(t, Convert(files, Options{}, "m", "lib")[0], "outside-file"); got != "" {
		t.Errorf("a folder that was given gets the warning %q", got)
	}
}

func solidNamed(name string) string {
	return "solid " + name + "\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n"
}

func TestNamesInACodePage(t *testing.T) {
	for _, c := range []struct{ file, content, encoding, want string }{
		{"a.stl", solidNamed("\xce\xdd\xb6\xa5"), "gbk", "屋顶"},
		{"a.stl", solidNamed("\xc4\xbe"), "gbk", "木"},
		{"房.stl", solidNamed(""), "gbk", "房"},
		{"a.stl", solidNamed("T\xfcr"), "", "T%FCr"},
		{"a.obj", "o \x95\x5c\n" + triangleOBJ, "shift_jis", "表"},
		{"a.obj", "o 屋顶\n" + triangleOBJ, "utf-8", "屋顶"},
	} {
		results := Convert(filesOf(c.file, c.content), Options{Encoding: c.encoding})
		if got := readBack(t, results).Roots[0].Name; got != c.want {
			t.Errorf("%q in %q is named %q, want %q", c.content[:12], c.encoding, got, c.want)
		}
		if got := messageOf(t, results[0], "name-encoding"); strings.Contains(got, "--encoding") != (c.encoding == "") {
			t.Errorf("%s in %q gets the warning %q", c.want, c.encoding, got)
		}
	}
	if err := (Options{ZipEncoding: "chinese simplified"}).Validate(); err == nil || !strings.Contains(err.Error(), "--zip-encoding") {
		t.Errorf("an unknown label gives %v", err)
	}
}

func TestAZipsNamesInACodePage(t *testing.T) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	file, _ := writer.CreateHeader(&zip.FileHeader{Name: "\xce\xdd.obj", NonUTF8: true})
	if _, err := file.Write([]byte(triangleOBJ)); err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	files := filesOf("p.zip", archive.String())
	for encoding, want := range map[string]string{"": "%CE%DD", "gbk": "屋"} {
		result := Convert(files, Options{ZipEncoding: encoding}, "p.zip")[0]
		if got := messageOf(t, result, "zip-name-encoding"); result.Name != want || strings.Contains(got, "--zip-encoding") != (encoding == "") {
			t.Errorf("in %q the model is %s, with the warning %q", encoding, result.Name, got)
		}
	}
}

func TestModelsThatCannotBeReadAreNotPassedOverInSilence(t *testing.T) {
	files := filesOf("a.obj", triangleOBJ, "a.step", "ISO", "part.STEP", "ISO", "only/b.skp", "x")
	files["gone.obj"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("nowhere.obj")}
	files["gone.txt"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("nowhere.txt")}
	results := Convert(files, Options{})
	slices.SortFunc(results, func(a, b Result) int { return strings.Compare(a.Name, b.Name) })
	if len(results) != 2 || results[1].Error == nil || !strings.Contains(results[1].Error.Message, "gone.obj: it is a link") {
		t.Fatalf("the results are %+v", results)
	}
	if got := messageOf(t, results[0], "model-passed-over"); !strings.Contains(got, ` "part.STEP", "only/b.skp" `) {
		t.Errorf("the warning is %q", got)
	}
	if err := Convert(files, Options{}, "only")[0].Error; err == nil || !strings.Contains(err.Message, "b.skp") {
		t.Errorf("a folder of nothing else gives %v", err)
	}
}

func TestAScaleThatFloatsCannotHoldIsRefused(t *testing.T) {
	for _, scale := range []float64{1e39, 1e-50} {
		if err := Convert(filesOf("a.obj", triangleOBJ), Options{Scale: scale})[0].Error; err == nil || err.Code != "bad-option" {
			t.Errorf("%g gives %v", scale, err)
		}
	}
}
