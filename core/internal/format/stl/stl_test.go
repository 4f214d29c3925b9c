package stl

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var format = testkit.Format{File: "model.stl", Reader: Read}

const (
	roof      = "0 0 0, 1 0 0, 1 1 0, 0 0 0, 1 1 0, 0 1 0, 1 0 0, 2 0 1, 1 1 0"
	textFacet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"
)

type facet struct {
	Normal    [3]float32
	Corners   [9]float32
	Attribute uint16
}

func binaryFile(title string, count uint32, facets ...facet) string {
	data := binary.LittleEndian.AppendUint32((fmt.Appendf(nil, "%s%80s", title, ""))[:titleSize], count)
	data, _ = binary.Append(data, binary.LittleEndian, facets)
	return string(data)
}

func asciiFile(facets []facet) string {
	text := []byte("solid\n")
	for _, f := range facets {
		text = append(text, " facet normal 0 0 0\n  outer loop\n"...)
		for i := 0; i < 9; i += 3 {
			text = fmt.Appendf(text, "   vertex %e %e %e\n", f.Corners[i], f.Corners[i+1], f.Corners[i+2])
		}
		text = append(text, "  endloop\n endfacet\n"...)
	}
	return string(text) + "endsolid\n"
}

func flat(attribute uint16) facet {
	return facet{Corners: [9]float32{3: 1, 7: 1}, Attribute: attribute}
}

func randomFacets(count int) []facet {
	random := rand.New(rand.NewPCG(7, 8))
	facets := make([]facet, count)
	for i := range facets {
		for j := range facets[i].Corners {
			facets[i].Corners[j] = float32(random.IntN(32)-16) / 4
		}
	}
	return facets
}

func TestBlenderExports(t *testing.T) {
	text, data := testkit.Fixture(t, "stl/blender_roof_ascii.stl"), testkit.Fixture(t, "stl/blender_roof_binary.stl")
	files := testkit.Variants(text)
	files["ASCII"], files["binary"] = text, data
	files["binary that starts with solid"] = "solid facet " + data[12:]
	files["upper case"] = strings.ToUpper(text)
	files["decimal commas"] = strings.ReplaceAll(text, ".", ",")
	files["one line"] = strings.ReplaceAll(text, "\n", " ")
	files["padded with NUL"] = text + "\x00\x00\x00"
	files["no loops"] = strings.NewReplacer("outer loop\n", "", "endloop\n", "").Replace(text)
	for name, file := range files {
		t.Run(name, func(t *testing.T) {
			s, log := format.Read(t, file)
			testkit.Equal(t, testkit.Corners(s.Geometries()[0], scene.Position), roof)
			testkit.Equal(t, s.Geometries()[0].VertexCount(), "5")
			testkit.Equal(t, len(log.Guesses), "2")
			if !Sniff([]byte(file), int64(len(file))) {
				t.Error("it is not recognised")
			}
			testkit.Warns(t, log)
		})
	}
}

func TestSolidsAndPolygons(t *testing.T) {
	quad := strings.Replace(textFacet, "vertex 0 1 0", "vertex 1 1 0\nvertex 0 1 0", 1)
	s, log := format.Read(t, "solid left arm\n"+textFacet+"endsolid x\nsolid empty\nendsolid\nsolid\n"+quad+"endsolid\n")
	testkit.Equal(t, []any{len(s.Roots), s.Roots[0].Name, s.Roots[1].Name, s.Geometries()[1].IndexCount()}, "[2 left arm model 6]")
	testkit.Warns(t, log)
}

func TestColors(t *testing.T) {
	const magics = "COLOR=\x00\xff\x80\xff"
	for _, c := range []struct {
		title           string
		a, b            uint16
		vertices, whole string
	}{
		{"", 0, 0, "", ""},
		{"", 0x2020, 0x2020, "", ""},
		{"", 0xfc00, 0x001f, "[1 0 0] [1 1 1]", ""},
		{"", 0x801f, 0x801f, "", "[0 0 1 1]"},
		{magics, 0x001f, 0x8000, "[1 0 0] [0 1 0.216]", ""},
		{magics, 0, 0, "", "[0 1 0.216 1]"},
	} {
		s, _ := format.Read(t, binaryFile(c.title, 2, flat(c.a), flat(c.b)))
		var vertices, whole string
		if colors := s.Geometries()[0].Values(scene.Color, 0); colors != nil {
			vertices = fmt.Sprintf("%.3g %.3g", colors[:3], colors[9:12])
		}
		for _, material := range s.Materials() {
			whole = fmt.Sprintf("%.3g", material.BaseColor)
		}
		testkit.Equal(t, vertices+whole, c.vertices+c.whole)
	}
}

func TestFlawsAreReported(t *testing.T) {
	backward := flat(0)
	backward.Normal[2] = -1
	for file, code := range map[string]string{
		binaryFile("", 0, flat(0)):                                                   "stl-wrong-count",
		binaryFile("solid", 1, flat(0)) + "more":                                     "trailing-data",
		binaryFile("", 1, backward):                                                  "stl-normal-opposed",
		"solid\n" + strings.Replace(textFacet, "0 0 1", "0 0 -1", 1) + "endsolid":    "stl-normal-opposed",
		"solid\n" + textFacet + "facet normal 0 0 1\nouter loop\nvertex 5 5 5\n":     "stl-no-end",
		"solid\nfacet\nouter loop\nvertex 5 5 5\nendloop\n" + textFacet + "endsolid": "stl-short-facet",
		"solid\ncolor 1 0 0\n" + textFacet + "endsolid":                              "stl-unknown-statement",
	} {
		s, log := format.Read(t, file)
		testkit.Equal(t, testkit.Corners(s.Geometries()[0], scene.Position), "0 0 0, 1 0 0, 0 1 0")
		testkit.Warns(t, log, code)
	}
}

func TestRefusals(t *testing.T) {
	format.Refuses(t, "", diag.CodeEmpty, "no facets")
	format.Refuses(t, "solid a\nendsolid a\n", diag.CodeEmpty, "no facets")
	format.Refuses(t, binaryFile("", 0), diag.CodeEmpty, "no facets")
	format.Refuses(t, "\x00\x01", diag.CodeMalformed, "cut short")
	format.Refuses(t, binaryFile("solid", 0xffffff00, flat(0)), diag.CodeMalformed, "room for 1")
	format.Refuses(t, "solid\r\nfacet\r\nvertex 1 x 3\r\n", diag.CodeMalformed, `line 3 ("vertex 1 x 3")`)
}

func TestBothEncodingsGiveTheSameTriangles(t *testing.T) {
	facets := randomFacets(2*facetsPerBlock + 1)
	var want []string
	for _, f := range facets {
		for i := 0; i < 9; i += 3 {
			want = append(want, fmt.Sprint(f.Corners[i], f.Corners[i+1], f.Corners[i+2]))
		}
	}
	for _, file := range []string{binaryFile("", uint32(len(facets)), facets...), asciiFile(facets)} {
		if s, _ := format.Read(t, file); testkit.Corners(s.Geometries()[0], scene.Position) != strings.Join(want, ", ") {
			t.Errorf("the file that starts with %q gives other triangles", file[:5])
		}
	}
}

var smallFiles = []string{"solid a\n" + textFacet + textFacet + "endsolid a\n", binaryFile("COLOR=abcd", 2, flat(1), flat(2))}

func TestDamagedFiles(t *testing.T) {
	for _, file := range smallFiles {
		format.SurvivesDamage(t, file)
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range smallFiles {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		Sniff([]byte(file), int64(len(file)))
		format.Survives(t, file)
	})
}

func BenchmarkRead(b *testing.B) {
	facets := randomFacets(100000)
	b.Run("binary", func(b *testing.B) { format.Benchmark(b, []byte(binaryFile("", uint32(len(facets)), facets...))) })
	b.Run("ASCII", func(b *testing.B) { format.Benchmark(b, []byte(asciiFile(facets))) })
}
