package collada

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// The corners of a square of 4 by 4, then those of a square of 1 by 1 inside it.
const squares = "0 0 0 4 0 0 4 4 0 0 4 0  1 1 0 2 1 0 2 2 0 1 2 0"

// measure prints the area of the triangles that face +Z, and counts the lines and points.
func measure(s *scene.Scene) string {
	area, counts := 0.0, [3]int{}
	for _, g := range s.Geometries() {
		counts[g.Mode] += g.IndexCount() / g.Mode.Corners()
		for v := range slices.Chunk(g.Indices, 3) {
			if at := func(i int) vmath.Vec3 { return vmath.At(g.Values(scene.Position, 0), int(v[i])) }; g.Mode == scene.Triangles {
				area += max(at(1).Sub(at(0)).Cross(at(2).Sub(at(0)))[2]/2, 0)
			}
		}
	}
	return fmt.Sprintf("area %v in %d, %d lines, %d points", area, counts[scene.Triangles], counts[scene.Lines], counts[scene.Points])
}

func TestPrimitives(t *testing.T) {
	for _, test := range []struct{ kind, lists, want, warning string }{
		{"triangles", "<p>0 1 2</p><p>0 2 3</p>", "area 16 in 2, 0 lines, 0 points", ""},
		{"polylist", "<vcount>3 4 0 2</vcount><p>4 5 6 0 1 6 3 0 1</p>", "area 8.5 in 3, 1 lines, 0 points", ""},
		{"polygons", "<p>0 1 4 3</p><p/>", "area 4 in 2, 0 lines, 0 points", ""},
		{"polygons", "<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph>", "area 15 in 8, 0 lines, 0 points", ""},
		{"tristrips", "<p>0 1 3 2 2 4 4 5 7 6</p>", "area 17 in 4, 0 lines, 0 points", ""},
		{"trifans", "<p>0 1 2 3</p><p>4 5 6</p>", "area 16.5 in 3, 0 lines, 0 points", ""},
		{"lines", "<p>0 1 2 3</p>", "area 0 in 0, 2 lines, 0 points", ""},
		{"linestrips", "<p>0 1 2 3</p>", "area 0 in 0, 3 lines, 0 points", ""},
		{"triangles", "", "area 0 in 0, 0 lines, 8 points", ""},
		{"polylist", "<vcount>3 3</vcount><p>0 1 2 0 2</p>", "area 8 in 1, 0 lines, 0 points", "collada-short-list"},
		{"triangles", "<p>0 1 2 0 2 99</p>", "area 8 in 1, 0 lines, 0 points", "bad-polygon"},
		{"triangles", in("THICKNESS", "p", 0) + "<p>0 1 2</p>", "area 8 in 1, 0 lines, 0 points", "collada-input-dropped"},
	} {
		s, log := format.Read(t, document(geometry("g", squares, "<"+test.kind+">"+byVertex+test.lists+"</"+test.kind+">"), nodeOf("n", shown)))
		testkit.Equal(t, measure(s), test.want)
		testkit.Warns(t, log, strings.Fields(test.warning)...)
	}
}

func TestPolygonsAreKeptForTheWritersAndSortedByMaterial(t *testing.T) {
	primitive := func(kind, symbol, lists string) string {
		return `<` + kind + ` material="` + symbol + `">` + byVertex + lists + `</` + kind + `>`
	}
	s, _ := format.Read(t, document(geometry("g", squares, primitive("triangles", "a", "<p>0 1 2</p>")+primitive("triangles", "b", "<p>4 5 6</p>")+
		primitive("polygons", "a", "<p>0 1 2 3</p>")), nodeOf("n", shown)))
	testkit.Equal(t, len(s.Geometries()), "2")
	testkit.Equal(t, s.Geometries()[0].Faces, "[{1 1} {1 2}]")
}

func TestInputs(t *testing.T) {
	// The normals skip a value that has no name, and the second UV set has three values to an item.
	sources := `<source id="n"><float_array>9 0 9 0 1</float_array><technique_common><accessor offset="1" stride="4">
		<param name="X"/><param/><param name="Y"/><param name="Z"/></accessor></technique_common></source>` +
		floats("uv", 2, "0 0 1 0 0 0.25") + floats("uvw", 3, "5 1 9") + floats("c", 4, "1 0.5 0 0.5 1 1 1 1") + floats("t", 3, "1 0 0") + floats("b", 3, "0 -1 0")
	s, log := format.Read(t, document(geometry("g", squares, sources+`<triangles>`+in("NORMAL", "n", 0)+in("VERTEX", "v", 1)+
		`<input semantic="TEXCOORD" source="#uvw" offset="0" set="7"/><input semantic="TEXCOORD" source="#uv" offset="1" set="3"/>`+
		in("COLOR", "c", 2)+in("TEXTANGENT", "t", 0)+in("TEXBINORMAL", "b", 0)+`<p>0 0 0  0 1 1  0 2 1</p></triangles>`), nodeOf("n", shown)))
	g := s.Geometries()[0]
	testkit.Equal(t, testkit.Corners(g, scene.Normal), "0 0 1, 0 0 1, 0 0 1")
	testkit.Equal(t, testkit.Corners(g, scene.TexCoord), "0 1, 1 1, 0 0.75")
	testkit.Equal(t, g.Values(scene.TexCoord, 1), "[5 0 5 0 5 0]")
	testkit.Equal(t, testkit.Corners(g, scene.Color), "1 0.214 0 0.5, 1 1 1 1, 1 1 1 1")
	testkit.Equal(t, testkit.Corners(g, scene.Tangent), "1 0 0 -1, 1 0 0 -1, 1 0 0 -1")
	testkit.Equal(t, g.Sets(scene.Custom), "0")
	testkit.Warns(t, log)
}

func TestMapCoordinatesKeepTheirDigits(t *testing.T) {
	s, _ := format.Read(t, document(geometry("g", "4500000.001 0 0 4500000.011 0 0 4500000.001 0.01 0", `<triangles>`+byVertex+`<p>0 1 2</p></triangles>`), nodeOf("n", shown)))
	testkit.Spans(t, testkit.Rest(s), vmath.Vec3{4500000.001, 0, 0}, vmath.Vec3{4500000.011, 0.01, 0})
}

func TestASplineBecomesLines(t *testing.T) {
	s, _ := format.Read(t, document(`<library_geometries><geometry id="g"><spline>`+floats("p", 3, "0 0 0 4 0 0")+floats("h", 3, "0 4 0 4 4 0")+
		`<control_vertices>`+in("POSITION", "p", 0)+in("IN_TANGENT", "h", 0)+in("OUT_TANGENT", "h", 0)+`</control_vertices></spline></geometry></library_geometries>`, nodeOf("n", shown)))
	testkit.Equal(t, measure(s), "area 0 in 0, 8 lines, 0 points")
	testkit.Spans(t, testkit.Rest(s), vmath.Vec3{}, vmath.Vec3{4, 3, 0})
}

// A Blender export: an index for each input, and a UV for each corner.
func gridGeometry(id string, side int) string {
	var positions, uvs, indices strings.Builder
	corners := 0
	for i := range side * side {
		fmt.Fprintf(&positions, "%.7g %.7g %.7g ", float64(i%side)/7, float64(i/side)/-7, float64(i%97)/991)
		for _, step := range []int{0, 1, side, 1, side + 1, side} {
			point := (i + step) % (side * side)
			fmt.Fprintf(&uvs, "%.7g %.7g ", float64(point%side)/float64(side), float64(point/side)/float64(side))
			fmt.Fprintf(&indices, "%d %d %d ", point, point, corners)
			corners++
		}
	}
	return geometry(id, positions.String(), floats("n", 3, positions.String())+floats("uv", 2, uvs.String())+
		fmt.Sprintf(`<triangles count="%d">`, corners/3)+byVertex+in("NORMAL", "n", 1)+in("TEXCOORD", "uv", 2)+`<p>`+indices.String()+`</p></triangles>`)
}

func BenchmarkReadOneMesh(b *testing.B) {
	format.Benchmark(b, []byte(document(gridGeometry("g", 256), nodeOf("n", shown))))
}

func BenchmarkReadManyMeshes(b *testing.B) {
	var geometries, nodes strings.Builder
	for i := range 1000 {
		geometries.WriteString(gridGeometry(fmt.Sprint("g", i), 8))
		fmt.Fprintf(&nodes, `<node name="n%d"><matrix>%s</matrix><instance_geometry url="#g%[1]d"/></node>`, i, identity)
	}
	format.Benchmark(b, []byte(document(geometries.String(), nodes.String())))
}
