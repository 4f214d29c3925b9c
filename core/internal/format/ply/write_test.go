package ply

import (
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var plyWriter = testkit.Writer(Write)

// writtenAndRead checks the warnings of writing, and that reading has none.
func writtenAndRead(t *testing.T, s *scene.Scene, warnings ...string) *scene.Scene {
	t.Helper()
	s.Copyright = "end_header\n" + testkit.OddName
	files, log := plyWriter.Write(t, s)
	testkit.Warns(t, log, warnings...)
	testkit.Notes(t, log, "ply-space")
	testkit.Equal(t, len(files)-len(OwnFiles(files[0].Data, []string{"main"})), "0")
	back, log := format.ReadWritten(t, files)
	testkit.Warns(t, log)
	return back
}

func TestAWrittenMeshReadsBack(t *testing.T) {
	p := testkit.Grid(2, nil)
	p.Streams = append(p.Streams, scene.Stream{Semantic: scene.Color, Width: 4, Values: slices.Repeat([]float32{0.2158605, 0, 1, 0.2}, 9)})
	g := writtenAndRead(t, testkit.SceneOf(testkit.Showing("a", p))).Geometries()[0]
	testkit.Equal(t, g.Faces, "[{4 2}]")
	for _, semantic := range []scene.Semantic{scene.Position, scene.Normal, scene.TexCoord, scene.Color} {
		testkit.Equal(t, testkit.Corners(g, semantic), testkit.Corners(p.Geometry, semantic))
	}
}

func TestAFarPointCloudKeepsItsPrecision(t *testing.T) {
	p := testkit.Grid(2, nil)
	p.Mode, p.Indices = scene.Points, nil
	node := testkit.Showing("a", p)
	node.Translation, node.Scale = vmath.Vec3{4500000, 0, 0}, vmath.One.Scale(0.01)
	s := testkit.SceneOf(node)
	back := writtenAndRead(t, s)
	testkit.Equal(t, back.Geometries()[0].Mode, "2")
	testkit.SameCloud(t, testkit.Rest(back).Points(), testkit.Rest(s).Points(), 1e-6)
}

func TestAMaterialsColorPaintsItsVerticesAndMissingNormalsAreFlat(t *testing.T) {
	red := scene.NewMaterial("red")
	red.BaseColor = [4]float64{1, 0, 0, 1}
	smooth, flat, lines := testkit.Grid(1, nil), testkit.Grid(1, red), testkit.Grid(1, nil)
	flat.Streams, flat.Faces, flat.Indices, lines.Mode, lines.Indices = flat.Streams[:1], nil, []uint32{0, 2, 1}, scene.Lines, []uint32{0, 3}
	back := writtenAndRead(t, testkit.SceneOf(testkit.Showing("a", flat, smooth, lines))).Geometries()
	testkit.Equal(t, back[0].Values(scene.Color, 0)[6:12], "[1 0 0 1 1 1]")
	testkit.Equal(t, back[0].Values(scene.Normal, 0)[2], "-1")
	testkit.Equal(t, testkit.Corners(back[1], scene.Position), "0 0 0, 1 1 0.25")
}

func TestEachFaceKeepsItsImage(t *testing.T) {
	wood, cloth := scene.NewMaterial("wood"), scene.NewMaterial("cloth")
	wood.Textures[scene.BaseColorSlot], cloth.Textures[scene.BaseColorSlot] = testkit.Texture("oak", 1, 2, 3, 255), testkit.Texture("red silk", 3, 2, 1, 255)
	cloth.BaseColor[0] = 0.5
	parts := writtenAndRead(t, testkit.SceneOf(testkit.Showing("a", testkit.Grid(1, wood), testkit.Grid(2, cloth))), "ply-drops-tint").Primitives()
	testkit.Equal(t, parts[1].Material.Textures[scene.BaseColorSlot].Image.Paths, "[my_model_red_silk.png]")
	testkit.Equal(t, testkit.Corners(parts[1].Geometry, scene.TexCoord), testkit.Corners(testkit.Grid(2, nil).Geometry, scene.TexCoord))
}

func BenchmarkWrite(b *testing.B) { plyWriter.Benchmark(b) }
