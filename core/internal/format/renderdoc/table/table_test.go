package table

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const oneTriangle = "VTX, IDX, POSITION.x, POSITION.y, POSITION.z\n0, 0, 0.5, 0, 0\n1, 1, 1, 0, 0\n2, 2, 0, 1, 0\n"

func TestSavedCopiesGiveTheSameModel(t *testing.T) {
	clean := grid(hills, 5, 4).stripped(5, true).csv(true, named("POSITION NORMAL TEXCOORD0", positions, normals, uvs)...)
	head, body, _ := strings.Cut(clean, "\n")
	replaced := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	quoted := func(text string) string {
		return `"` + strings.TrimSuffix(replaced(text, ", ", `","`, "\n", "\"\n\""), `"`)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replaced(clean, ", ", "\t"))
	want := read(t, Options{}, clean).geometry()
	for name, text := range map[string]string{
		"CRLF":                  replaced(clean, "\n", "\r\n"),
		"CR":                    replaced(clean, "\n", "\r"),
		"no last line end":      strings.TrimSpace(clean),
		"BOM":                   "\ufeff" + clean,
		"UTF-16 with tabs":      utf16,
		"semicolons":            replaced(clean, ", ", ";"),
		"decimal commas":        replaced(head, ", ", ";") + "\n" + replaced(body, ", ", ";", ".", ","),
		"quotes":                quoted(clean),
		"quoted decimal commas": quoted(head+"\n") + replaced(quoted(body), ".", ","),
		"padding":               replaced(clean, ", ", " ,\t", "\n", " \n"),
		"title and blank rows":  "sep=,\nDraw 12, frame 3\n\n" + replaced(clean, "\n", "\n\n,,,\n"),
		"trailing separators":   replaced(clean, "\n", ",,\n"),
		"empty first column":    "," + replaced(clean, "\n", "\n,"),
		"remarks":               head + ", Remarks\n" + replaced(body, "\n", ", seen\n"),
		"units and comments":    head + "\n-, -, m\n# saved today\n" + body,
		"restart out of range":  replaced(clean, "--", "65535", "Restart", "---"),
		"lower case":            strings.ToLower(clean),
		"upper case":            strings.ToUpper(clean),
		"PIX":                   replaced(head, ".x", "[0]", ".y", "[1]", ".z", "[2]") + "\n" + body,
		"version 0.x":           replaced(head, "VTX", "Vertex", "IDX", "Index", ".x", " 0", ".y", " 1", ".z", " 2") + "\n" + replaced(body, "--", "-1", "Restart", "-"),
		"mesh shader":           head + replaced("\n"+strings.TrimSpace(body), "\n", "\n3[", ", --", "], --"),
	} {
		t.Run(name, func(t *testing.T) {
			o := read(t, Options{}, text)
			if !reflect.DeepEqual(o.geometry(), want) {
				t.Error("the geometry differs")
			}
			if name != "remarks" {
				o.wantWarnings(t)
			}
			if !Sniff([]byte(text), int64(len(text))) {
				t.Error("Sniff does not know it")
			}
		})
	}
}

func TestSniffLeavesOtherTextAlone(t *testing.T) {
	for _, text := range []string{"", "v 0 0 0\nv 1 0 0\n", "name,age\nAda,36\n", "ply\nelement vertex 3\n", "\x00VTX, IDX\n"} {
		if Sniff([]byte(text), int64(len(text))) {
			t.Errorf("%q is taken for a capture", text)
		}
	}
}

func TestRefusals(t *testing.T) {
	head, _, _ := strings.Cut(oneTriangle, "\n")
	for _, c := range []struct{ text, code, words string }{
		{" \n", diag.CodeEmpty, "file is empty"},
		{head + "\n", diag.CodeEmpty, "no rows"},
		{"VTX, IDX, \n---, ---, No current draw action\n", diag.CodeEmpty, "No current draw action"},
		{"Name,Value,Byte Offset,Type\nWorld,,0,float4x4\n", diag.CodeUnsupported, "constant buffer"},
		{"\x00\x00\x80\x3f\x00\x00", diag.CodeUnsupported, "raw bytes"},
		{"city,people\nOslo,700000\n", diag.CodeUnsupported, "no line names columns"},
		{head + strings.Repeat(", a", maxColumns), diag.CodeLimit, "512 columns"},
		{"Title\r\n\r\n" + strings.Replace(oneTriangle, "1, 1, 1, 0", "1, 1, 1, 0x", 1), diag.CodeMalformed, `line 5, column 4 (POSITION.y): "0x"`},
		{strings.Replace(oneTriangle, "0.5", "0,5", 1), diag.CodeMalformed, "line 2 has 6 cells"},
		{strings.Replace(oneTriangle, "0.5, ", "", 1), diag.CodeMalformed, "line 2 has only 4"},
		{"VTX;IDX;p.x;p.y\n0;0;0,5;0,25\n1;1;1.234;0\n", diag.CodeMalformed, "decimal mark"},
		{oneTriangle + oneTriangle, diag.CodeMalformed, "header comes twice"},
		{strings.Replace(oneTriangle, "0.5", "NaN", 1), diag.CodeEmpty, "nothing to show"},
	} {
		attempt(Options{}, c.text).wantRefusal(t, c.code, c.words)
	}
}

func TestOddRowsCostAWarning(t *testing.T) {
	for end, codes := range map[string][]string{
		"3, 0, 0.": {"cut-off"},
		"..., ..., ..., ..., ...\n9999, 9999, ..., ..., ...\n":        {"clipped-table"},
		"3, 0, 0.5, 0, 0\n4, 2, 0, 1, 0\n5, 9, ---, ---, ---\n":       {"out-of-range", "non-finite-position"},
		"3, 0, 0.5, 0, 0\n4, 2, 0, 1, 0\n5, 3, -INF, 0, 0\n":          {"non-finite-position"},
		"30, 0, 0.5, 0, 0\n31, 2, 0, 1, 0\n32, 3, 0, 1, \n33, 0, 0.5": {"cut-off", "row-order", "non-finite-position"},
	} {
		o := read(t, Options{}, oneTriangle+end)
		o.wantWarnings(t, codes...)
		if got := o.geometry().Indices; !slices.Equal(got, []uint32{0, 1, 2}) {
			t.Errorf("with %q the indices are %v", end, got)
		}
	}
}

func TestBufferViewerTableIsNamed(t *testing.T) {
	read(t, Options{}, "Element, position.x, position.y\n0, 0, 0\n1, 1, 0\n2, 0, 1\n").wantWarnings(t, "no-indices")
}

func TestEqualIndexWithOtherValuesIsAnotherVertex(t *testing.T) {
	o := read(t, Options{}, oneTriangle+"3, 0, 0.5, 0, 0.25\n4, 1, 1, 0, 0\n5, 2, 0, 1, 0\n")
	if got := o.geometry().Indices; !slices.Equal(got, []uint32{0, 1, 2, 3, 1, 2}) {
		t.Errorf("the indices are %v", got)
	}
}

func TestTableOfManyChunksWithMoreVerticesThanAreRemembered(t *testing.T) {
	m := grid(hills, 150, 150).shuffled(seeded(1))
	g := read(t, Options{}, m.csv(true, named("POSITION NORMAL TANGENT TEXCOORD", positions, normals, tangents, uvs)...)).geometry()
	if g.VertexCount() != len(m.vertices) || len(g.Indices) != len(m.rows) {
		t.Fatalf("%d vertices and %d indices", g.VertexCount(), len(g.Indices))
	}
	for row, index := range g.Indices {
		if !near(g.Values(scene.TexCoord, 0)[2*index:][:2], m.vertices[m.rows[row]].uv[:], 1e-5) {
			t.Fatalf("row %d has another vertex", row)
		}
	}
}

// wantSound fails unless the outcome is a refusal with a cause, or geometry that a writer can take.
func (o outcome) wantSound(t *testing.T) {
	t.Helper()
	if o.err != nil {
		if refusal, ok := errors.AsType[*diag.Error](o.err); !ok || refusal.Cause.String() == "" {
			t.Fatalf("the error %q names no cause", o.err)
		}
		return
	}
	g := o.geometry()
	if len(g.Indices) == 0 || len(g.Indices)%g.Mode.Corners() != 0 || int(slices.Max(g.Indices)) >= g.VertexCount() {
		t.Fatalf("indices %v for %d vertices", g.Indices, g.VertexCount())
	}
	for _, stream := range g.Streams {
		if len(stream.Values) != stream.Width*g.VertexCount() || slices.ContainsFunc(stream.Values, func(x float32) bool { return !vmath.Finite(x) }) {
			t.Fatalf("semantic %d has the values %v", stream.Semantic, stream.Values)
		}
	}
}

func TestTruncation(t *testing.T) {
	for _, name := range []string{"gl_strip_restart_vsin.csv", "gl_list_vsout.csv"} {
		text := fixture(t, name)
		for end := 0; end < len(text); end += 1 + end/100 {
			attempt(Options{}, text[:end]).wantSound(t)
		}
	}
}

var someRoles = []string{"position", "normal", "tangent", "uv0", "uv3", "color0", "joints", "weights"}

func FuzzRead(f *testing.F) {
	m := grid(hills, 2, 2)
	input := m.csv(true, anonymous(positions, asUnorm(normals), jointsOf, weightsOf, joined(uvs, uvs))...)
	output := m.csv(true, named("SV_POSITION a b COLOR", clipped, inView, viewNormals, colors)...)
	f.Add(oneTriangle, "", "", uint8(0))
	f.Add(output, "", "a.zyx", uint8(7))
	f.Add(input, output, "_input4.zw", uint8(3))
	f.Add(m.stripped(2, true).csv(true, named("POSITION NORMAL TANGENT", positions, normals, tangents)...), "", "none", uint8(40))
	f.Fuzz(func(t *testing.T, first, second, name string, choice uint8) {
		options := Options{Topology: []string{"auto", "auto", "strip", "fan", "line-strip", "points"}[int(choice/8)%6]}
		if name != "" {
			options.Column = map[string]string{someRoles[choice%8]: name}
		}
		attempt(options, []string{first, second}[:1+min(len(second), 1)]...).wantSound(t)
	})
}

func BenchmarkRead(b *testing.B) {
	m := grid(ring, 256, 256)
	columns := named("in_POSITION0 in_NORMAL0 in_TANGENT0 in_TEXCOORD0 in_TEXCOORD1", positions, joined(normals, always(0)), tangents, uvs, scaled(uvs, 0.5))
	for _, c := range []struct{ name, text string }{
		{"indexed", m.csv(true, columns...)},
		{"not indexed", m.csv(false, columns...)},
		{"anonymous and skinned", m.csv(true, anonymous(asUnorm(tangents), positions, asUnorm(normals), jointsOf, weightsOf, uvs)...)},
		{"small", grid(ring, 9, 9).csv(true, columns...)},
	} {
		files := filesOf(c.text)
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Read(files, testPaths[:1], Options{}, &diag.Log{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestStartsWithSeesEveryByte(t *testing.T) {
	for length := 1; length < 100; length++ {
		text := []byte(strings.Repeat("1", length) + "\n")
		prefix := slices.Clone(text[:length])
		if !startsWith(text, prefix) || startsWith(prefix, prefix) {
			t.Fatalf("wrong for %d equal bytes", length)
		}
		for at := range prefix {
			if prefix[at]++; startsWith(text, prefix) {
				t.Fatalf("missed byte %d of %d", at, length)
			}
			prefix[at]--
		}
	}
}
