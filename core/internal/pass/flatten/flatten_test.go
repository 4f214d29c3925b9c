package flatten

import (
	"math"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func triangle(material *scene.Material) *scene.Primitive {
	return &scene.Primitive{Material: material, Geometry: &scene.Geometry{Streams: []scene.Stream{
		{Semantic: scene.Position, Width: 3, Values: []float32{0, 0, 0, 1, 0, 0, 0, 1, 0}},
		{Semantic: scene.TexCoord, Width: 2, Values: []float32{0, 0, 1, 0, 0, 1}},
	}}}
}

func TestPiecesAreByNodeMaterialAndMode(t *testing.T) {
	wood, points := scene.NewMaterial("wood"), triangle(nil)
	points.Mode = scene.Points
	first := plain.Node("a", triangle(wood), triangle(nil), triangle(wood), points)
	second := scene.NewNode("")
	second.Mesh = first.Mesh
	var sizes []int
	for _, p := range Pieces(testkit.SceneOf(first, second), scene.Triangles) {
		testkit.Equal(t, p.Name(), "a")
		sizes = append(sizes, len(p.Geometries))
	}
	testkit.Equal(t, sizes, "[2 1 2 1]")
	testkit.Equal(t, len(Pieces(testkit.SceneOf(first), scene.Points, scene.Lines)), "1")
}

func TestJoinedIsPosedWithItsMaterialBakedIn(t *testing.T) {
	m := scene.NewMaterial("")
	m.BaseColor = [4]float64{0.5, 1, 1, 0.25}
	m.Textures[scene.BaseColorSlot] = &scene.Texture{Transform: &scene.UVTransform{Offset: [2]float64{1, 5}, Rotation: math.Pi / 2, Scale: [2]float64{2, 3}}}
	node := plain.Node("a", triangle(m))
	node.Scale = vmath.Vec3{-2, 1, 1}
	s := testkit.SceneOf(node)
	fields := []scene.Stream{{Semantic: scene.Position, Width: 3}, {Semantic: scene.Color, Width: 4}, {Semantic: scene.TexCoord, Width: 2}}
	g := Pieces(s, scene.Triangles)[0].Joined(fields, s.Worlds())
	testkit.Equal(t, testkit.Corners(g, scene.Position), "0 0 0, 0 1 0, -2 0 0")
	testkit.Equal(t, testkit.Corners(g, scene.TexCoord), "1 -4, 4 -4, 1 -2")
	testkit.Equal(t, g.Values(scene.Color, 0)[:4], "[0.5 1 1 0.25]")
	testkit.Equal(t, testkit.Corners(node.Mesh.Primitives[0].Geometry, scene.TexCoord), "0 0, 1 0, 0 1")
}

func pixelsOf(t *testing.T, texture *scene.Texture) []byte {
	t.Helper()
	picture, err := raster.Decode(texture.Image.Data, raster.AsData)
	if err != nil {
		t.Fatal(err)
	}
	return picture.Pix
}

func TestSeparateMapsHaveTheirFactorsBakedIn(t *testing.T) {
	m := scene.NewMaterial("")
	m.Roughness, m.Metallic, m.Alpha = 0.5, 0.5, scene.AlphaBlend
	m.Textures[scene.MetallicRoughnessSlot] = testkit.Texture("hull_metallicRoughness", 0, 200, 51, 255, 0, 100, 51, 255)
	m.Textures[scene.BaseColorSlot] = testkit.Texture("hull", 9, 9, 9, 255, 9, 9, 9, 30)
	if _, err := LayOutTextures(testkit.SceneOf(plain.Node("a", triangle(m))), TextureLayout{Separate: true}); err != nil {
		t.Fatal(err)
	}
	testkit.Equal(t, m.Textures[scene.RoughnessSlot].Image.Name, "hull_roughness")
	testkit.Equal(t, pixelsOf(t, m.Textures[scene.RoughnessSlot]), "[100 100 100 255 50 50 50 255]")
	testkit.Equal(t, pixelsOf(t, m.Textures[scene.OpacitySlot]), "[255 255 255 255 30 30 30 30]")
	testkit.Equal(t, m.Roughness, "1")
	testkit.Equal(t, m.Metallic, "0.1")
	testkit.Equal(t, len(m.AllTextures()), "3")
}

func TestACutOutHasItsThresholdBakedInUntilThatIsUndone(t *testing.T) {
	m := scene.NewMaterial("")
	m.Alpha, m.AlphaCutoff, m.Textures[scene.BaseColorSlot] = scene.AlphaMask, 0.25, testkit.Texture("leaf", 9, 9, 9, 63, 9, 9, 9, 64)
	undo, err := LayOutTextures(testkit.SceneOf(plain.Node("a", triangle(m))), TextureLayout{Separate: true})
	if err != nil {
		t.Fatal(err)
	}
	testkit.Equal(t, pixelsOf(t, m.Textures[scene.OpacitySlot]), "[0 0 0 0 255 255 255 255]")
	undo()
	testkit.Equal(t, len(m.AllTextures()), "1")
}
