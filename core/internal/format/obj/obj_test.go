package obj

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var format = testkit.Format{File: "model.obj", Reader: Read}

const (
	square        = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
	firstTriangle = "0 0 0, 1 0 0, 1 1 0"
)

func TestBlenderExport(t *testing.T) {
	s, log := format.Read(t, testkit.Fixture(t, "obj/blender_roof.obj"), "blender_roof.mtl", testkit.Fixture(t, "obj/blender_roof.mtl"))
	testkit.Warns(t, log)
	testkit.Equal(t, log.Used(), "[blender_roof.mtl]")
	testkit.Equal(t, []string{log.Guesses[0].Option, log.Guesses[1].Option}, "[scale up]")
	testkit.Equal(t, s.Roots[0].Name, "Roof")
	gold, glass := s.Primitives()[0], s.Primitives()[1]
	testkit.Equal(t, gold.VertexCount(), "4")
	testkit.Equal(t, testkit.Corners(glass.Geometry, scene.Position), "1 0 0, 2 0 1, 1 1 0")
	testkit.Equal(t, testkit.Corners(glass.Geometry, scene.TexCoord), "0.25 1, 0.5 1, 0.25 0.75")
	testkit.Equal(t, testkit.Corners(glass.Geometry, scene.Normal), "-0.707 0 0.707, -0.707 0 0.707, -0.707 0 0.707")
	testkit.Equal(t, testkit.Corners(glass.Geometry, scene.Color), "0.5 0.2 0, 0.5 0.2 0, 0.5 0.2 0")
	testkit.Equal(t, look(gold.Material), "Gold [1 0.75 0.25 1] metallic 0.8 roughness 0.3 emissive [0 0 0]")
	testkit.Equal(t, look(glass.Material), "Glass [0 0.5 1 0.25] metallic 0 roughness 0.1 emissive [0.5 0 0]")
}

func TestSpellingsOfOneTriangle(t *testing.T) {
	for _, text := range []string{
		square + "f -4 -3 -2\nv 9 9 9\n",
		"f 1 2 3\n" + square,
		square + "f 1/ 2// 3/0/0 # a comment\n",
		square + "f 1 2 3\x00\x00",
		square + "F +1 0000000002 3#\nf\n",
		square + "f 1 \\\n2\\  \r\n 3\\",
		"# saved in C:\\models\\\n" + square + "fo 1 2 3\n",
		"v 0 \\\n0 0 1\nV 1,0 0,0 0,0\nv 1.0, 1e0, 0.0\nf 1 2 3\n",
	} {
		s, log := format.Read(t, text)
		testkit.Equal(t, fmt.Sprint(testkit.Corners(s.Geometries()[0], scene.Position), len(s.Geometries()[0].Streams)), firstTriangle+"1")
		testkit.Warns(t, log)
	}
}

func TestVariantsGiveTheSameModel(t *testing.T) {
	model, library := testkit.Fixture(t, "obj/blender_roof.obj"), testkit.Fixture(t, "obj/blender_roof.mtl")
	want, _ := format.Read(t, model, "blender_roof.mtl", library)
	for name, text := range testkit.Variants(model) {
		t.Run(name, func(t *testing.T) {
			s, log := format.Read(t, text, "blender_roof.mtl", testkit.Variants(library)[name])
			testkit.Equal(t, testkit.Describe(s), testkit.Describe(want))
			testkit.Warns(t, log)
			if !Sniff([]byte(text), int64(len(text))) {
				t.Error("it is not recognised")
			}
		})
	}
}

func TestSniffRejectsOtherText(t *testing.T) {
	for _, text := range []string{"", "# notes\n", "v is for victory\n", "solid x\nv 1 2 3\n", "\x00\x01\nv 1 2 3\n"} {
		if Sniff([]byte(text), int64(len(text))) {
			t.Errorf("%q is taken for OBJ", text)
		}
	}
}

func TestObjectsAndGroups(t *testing.T) {
	const face = "f 1 2 3\n"
	s, _ := format.Read(t, square+face+"g default\ng left arm\n"+face+"g 頭\n"+face+"g left arm\n"+face+
		"o Car\ng wheel\n"+face+"g door\n"+face+"o Empty\no Tree\ng Tree_Mesh\n"+face+"o Tree\n"+face)
	var nodes []string
	for _, node := range s.Nodes() {
		if node.Mesh == nil {
			nodes = append(nodes, fmt.Sprint(node.Name, " with ", len(node.Children)))
		} else {
			nodes = append(nodes, fmt.Sprint(node.Name, ":", node.Mesh.Primitives[0].IndexCount()/3))
		}
	}
	testkit.Equal(t, strings.Join(nodes, ", "), "model:1, left arm:2, 頭:1, Car with 2, wheel:1, door:1, Tree:1, Tree:1")
}

func TestLinesAndPoints(t *testing.T) {
	s, _ := format.Read(t, square+"vn 0 0 1\nl 1 2 3\np 4 1\nf 1//1 2//1 3//1\n")
	lines, points := s.Geometries()[1], s.Geometries()[2]
	if lines.Mode != scene.Lines || lines.Sets(scene.Normal) != 0 || points.Mode != scene.Points {
		t.Errorf("got the modes %d and %d and %d sets of normals, want lines without normals and points", lines.Mode, points.Mode, lines.Sets(scene.Normal))
	}
	testkit.Equal(t, testkit.Corners(lines, scene.Position), "0 0 0, 1 0 0, 1 0 0, 1 1 0")
	testkit.Equal(t, testkit.Corners(points, scene.Position), "0 1 0, 0 0 0")

	s, log := format.Read(t, "v 1 2 3 255 0 0\nvn 0 1 0\n")
	testkit.Warns(t, log, "obj-no-faces")
	cloud := s.Geometries()[0]
	testkit.Equal(t, cloud.Mode, fmt.Sprint(scene.Points))
	testkit.Equal(t, cloud.Values(scene.Normal, 0), "[0 1 0]")
	testkit.Equal(t, cloud.Values(scene.Color, 0), "[1 0 0]")
}

func TestNormalsFromSmoothingGroups(t *testing.T) {
	const fold = "v 0 0 0\nv 0 1 0\nv -1 0 0\nv 0 0 -1\nvn 0 1 0\n" // faces +Z and +X across the edge 1-2
	for faces, want := range map[string]string{
		"f 1 2 3\nf 2 1 4\n":                  "",
		"s 1\ns off\nf 1 2 3\nf 2 1 4\n":      "",
		"s 1\nf 1 2 3\nf 2 1 4\n":             "0.707 0 0.707, 0.707 0 0.707, 0 0 1, 0.707 0 0.707, 0.707 0 0.707, 1 0 0",
		"s on\nf 1 2 3\ns 2\nf 2 1 4\n":       "0 0 1, 0 0 1, 0 0 1, 1 0 0, 1 0 0, 1 0 0",
		"f 1 2 3\nf 2//1 1//1 4//1\n":         "0 0 1, 0 0 1, 0 0 1, 0 1 0, 0 1 0, 0 1 0",
		"f 1 2//1 3\n":                        "0 0 1, 0 1 0, 0 0 1",
		"f 1 2 3\ng next\nf 2//1 1//1 4//1\n": "",
	} {
		s, _ := format.Read(t, fold+faces)
		testkit.Equal(t, testkit.Corners(s.Geometries()[0], scene.Normal), want)
	}
}

func TestVertexColors(t *testing.T) {
	for text, want := range map[string]string{
		"v 0 0 0\nv 1 0 0 0 128 255\nv 1 1 0\n":                     "1 1 1, 0 0.216 1, 1 1 1",
		"v 0 0 0 1 0 0 0.5\nv 1 0 0 0 1 0\nv 1 1 0 0 0 1 1\n":       "1 0 0 0.5, 0 1 0 1, 0 0 1 1",
		square + "#MRGB ffff0000ff00ff00\n#MRGB 00000080ffffffff\n": "1 0 0, 0 1 0, 0 0 0.216",
		square + "v 5 5 5 1 0 0\n":                                  "",
	} {
		s, _ := format.Read(t, text+"f 1 2 3\n")
		testkit.Equal(t, testkit.Corners(s.Geometries()[0], scene.Color), want)
	}
}

func TestMapCoordinatesKeepTheirPrecision(t *testing.T) {
	s, _ := format.Read(t, "v 500000.01 4649776.02 3\nv 500000.02 4649776.02 3\nv 500000.01 4649776.03 3\nf 1 2 3\n")
	testkit.Equal(t, fmt.Sprintf("%.0f", s.Roots[0].Translation), "[500000 4649776 0]")
	testkit.Equal(t, testkit.Corners(s.Geometries()[0], scene.Position), "0.01 0.02 3, 0.02 0.02 3, 0.01 0.03 3")
}

func TestWhatIsSkippedIsReported(t *testing.T) {
	for text, code := range map[string]string{
		"f 1 2 5\nf 1 2 -5\nf 1 2 4294967299\n": "bad-polygon",
		"f 1/7 2/7 3/-7\n":                      "obj-bad-index",
		"f 1//7 2//7 3//7\n":                    "obj-bad-index",
		"cstype bspline\ncurv 0 1 1 2\n":        "obj-free-form",
		"v 1 1 1\nv 2 2 2\nv 3 3 3\n":           "unused-vertices",
		"Exported by me\n":                      "obj-unknown-statement",
	} {
		s, log := format.Read(t, square+text+"f 1 2 3\n")
		testkit.Warns(t, log, code)
		testkit.Equal(t, len(s.Geometries()[0].Streams), "1")
	}
}

func TestRefusals(t *testing.T) {
	format.Refuses(t, "# nothing\n", diag.CodeEmpty, "no vertices")
	format.Refuses(t, "v 0 0 0\r\nv 1 x 0\n", diag.CodeMalformed, `line 2 ("v 1 x 0")`)
	format.Refuses(t, square+"vn 0 1", diag.CodeMalformed, "line 5")
	format.Refuses(t, square+"f 0 1 2\n", diag.CodeMalformed, "counted from 1")
	format.Refuses(t, square+"f 1/1/1/1 2 3\n", diag.CodeMalformed, "line 5")
	format.Refuses(t, square+"f 7 8 9\n", diag.CodeMalformed, "none of its 1 faces")
}

// The files are larger than a chunk, so statements and continued lines meet its edge.
func TestRandomTrianglesComeBack(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 1))
		var text strings.Builder
		var positions, want []string
		blank := func() string { return []string{" ", " ", "  ", "\t", " \\\n", "\\\r\n"}[random.IntN(6)] }
		for range 12000 {
			x, y, z := random.IntN(999), random.IntN(999), random.IntN(999)
			positions = append(positions, fmt.Sprint(x, y, z))
			fmt.Fprint(&text, "v", blank(), x, blank(), y, blank(), z, "\nf")
			for range 3 {
				index := random.IntN(len(positions))
				want = append(want, positions[index])
				fmt.Fprint(&text, blank(), []int{index + 1, index - len(positions)}[random.IntN(2)])
			}
			text.WriteString("\n")
		}
		if s, _ := format.Read(t, text.String()); testkit.Corners(s.Geometries()[0], scene.Position) != strings.Join(want, ", ") {
			t.Errorf("seed %d gives other triangles", seed)
		}
	}
}

// crowd returns a model of many one-triangle objects, and its library.
func crowd(objects, materials int) (model, library string) {
	var m, l strings.Builder
	m.WriteString("mtllib model.mtl\ns 1\n")
	for i := range objects {
		fmt.Fprintf(&m, "o part%d\nusemtl m%d\nv %d 0 0\nv 0 1 0\nv 0 0 1\nf -3 -2 -1\n", i, i%materials, i)
	}
	for i := range materials {
		fmt.Fprintf(&l, "newmtl m%d\nKd 1 0 0\nmap_Kd t%d.png\n", i, i/2)
	}
	return m.String(), l.String()
}

func TestManyObjectsAndMaterials(t *testing.T) {
	model, library := crowd(50000, 5000)
	s, _ := format.Read(t, model, "model.mtl", library)
	testkit.Equal(t, []any{len(s.Roots), len(s.Materials()), len(s.Images()), s.Primitives()[49999].Material.Name}, "[50000 5000 2500 m4999]")
}

const everything = "mtllib model.mtl\no a\n" + square + "v 1 2 3 1 0 0\nvt 0 1\nvn 0 0 1\ng b\nusemtl m\ns 1\n" +
	"f 1/1/1 2/1/1 \\\n3/1/1 -2/-1/-1 5\nl 1 2\np 1\n#MRGB ff102030\n"

const everyStatement = "# Blender 4\nnewmtl m\nKd 1 0,5 0\nd -halo 0.5\nPc 1\nmap_Kd -s 2 2 -clamp on \"a b.png\"\nbump b.png -bm 2\n"

func TestDamagedFiles(t *testing.T) {
	format.SurvivesDamage(t, everything, "model.mtl", everyStatement)
	for cut := range everyStatement {
		format.Survives(t, everything, "model.mtl", everyStatement[:cut])
	}
}

func FuzzRead(f *testing.F) {
	f.Add(everything, everyStatement)
	f.Fuzz(func(t *testing.T, model, library string) {
		Sniff([]byte(model), int64(len(model)))
		format.Survives(t, model, "model.mtl", library)
	})
}

func BenchmarkScan(b *testing.B) {
	const side = 256
	var text []byte
	for _, line := range []string{"v %.6f %.6f %.6f\n", "vn %.4f %.4f %.4f\n", "vt %.6[1]f %.6[2]f\n"} {
		for i := range side * side {
			u, v := float64(i%side)/side, float64(i/side)/side
			text = fmt.Appendf(text, line, u, v, math.Sin(99*u*v)/9)
		}
	}
	for i := 1; i < side*(side-1); i++ {
		text = fmt.Appendf(text, "f %[1]d/%[1]d/%[1]d %[2]d/%[2]d/%[2]d %[3]d/%[3]d/%[3]d %[4]d/%[4]d/%[4]d\n", i, i+1, i+side+1, i+side)
	}
	format.Benchmark(b, text)
}

func BenchmarkManyObjects(b *testing.B) {
	for _, objects := range []int{12500, 50000} {
		model, _ := crowd(objects, objects/10)
		b.Run(fmt.Sprint(objects), func(b *testing.B) { format.Benchmark(b, []byte(model)) })
	}
}
