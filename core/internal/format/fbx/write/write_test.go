package write

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/fbx/read"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var (
	fbxWriter = testkit.Writer(Write)
	fbxReader = testkit.Format{File: "model.fbx", Reader: func(files *fileset.Set, path string, log *diag.Log) (*scene.Scene, error) {
		return read.Read(files, path, read.Options{}, log)
	}}
)

// roundTrip checks the warnings of writing, and that reading has none.
func roundTrip(t *testing.T, s *scene.Scene, warnings ...string) *scene.Scene {
	t.Helper()
	files, log := fbxWriter.Write(t, s)
	testkit.Warns(t, log, warnings...)
	back, log := fbxReader.ReadWritten(t, files)
	testkit.Warns(t, log)
	return back
}

func TestTheFileEndsAsTheSDKDemands(t *testing.T) {
	for length := range 16 {
		files, _ := fbxWriter.Write(t, testkit.SceneOf(testkit.Showing("0123456789abcdef"[:length+1], testkit.Grid(1, nil))))
		data := files[0].Data
		padding := len(data) - 140 - bytes.LastIndex(data, []byte(footerID)) - len(footerID) - 4
		if (len(data)-140)%16 != 0 || padding < 1 || padding > 16 || le.Uint32(data[len(data)-140:]) != version {
			t.Errorf("a file of %d bytes has %d of padding, and ends in %x", len(data), padding, data[len(data)-140:])
		}
		if !IsOwn(data) || IsOwn(bytes.Replace(data, []byte("Written by meshferry"), []byte("FBX SDK/FBX Plugins "), 1)) {
			t.Error("the creator does not tell our own file from one that was saved again")
		}
	}
}

func TestACharacterMovesAsItDid(t *testing.T) {
	s := testkit.Character()
	back := roundTrip(t, s)
	testkit.SameCloud(t, testkit.Rest(back).Points(), testkit.Rest(s).Points(), 1e-5)
	for i, clip := range s.Clips {
		testkit.Equal(t, back.Clips[i].Name, clip.Name)
		for _, time := range []float64{0, 0.31, 0.9, 1, 1.45, 2} {
			testkit.SameCloud(t, testkit.At(back, back.Clips[i], time).Points(), testkit.At(s, clip, time).Points(), 5e-3)
		}
	}
	testkit.Equal(t, back.Meshes()[0].TargetNames, "[smile still]")
	// Under a node that moves, Maya would move the skin twice.
	testkit.Equal(t, back.Roots[1].Name, "body_mesh")
}

func TestNodesBetweenJointsAreBones(t *testing.T) {
	s := testkit.Character()
	w := &writer{scene: s, worlds: s.Worlds(), modelOf: map[*scene.Node]*model{}, bindPose: flatten.BindPose{}, names: map[string]*flatten.Names{}}
	w.planModels()
	var kinds []string
	for _, m := range w.models {
		kinds = append(kinds, m.name+":"+kindOfRole[m.role])
	}
	testkit.Equal(t, kinds, "[rig:Null body:Null body_mesh:Mesh hips:LimbNode link:LimbNode arm:LimbNode]")
}

func TestInstancesQuadsAndAttributesSurvive(t *testing.T) {
	p := testkit.Grid(1, nil)
	p.Streams = append(p.Streams,
		scene.Stream{Semantic: scene.TexCoord, Width: 2, Values: []float32{5, 6, 7, 8, 9, 10, 11, 12}},
		scene.Stream{Semantic: scene.Tangent, Width: 4, Values: slices.Repeat([]float32{1, 0, 0, -1}, 4)},
		scene.Stream{Semantic: scene.Color, Width: 4, Values: slices.Repeat([]float32{0.2, 0.002, 1, 0.5}, 4)})
	first, second := testkit.Showing("a", p), scene.NewNode("b")
	second.Mesh, second.Scale, second.Rotation = first.Mesh, vmath.Vec3{-1, 2, 3}, vmath.AxisAngle(vmath.Vec3{0, 1, 0}, math.Pi/2)
	first.Children, first.Scale = []*scene.Node{second}, vmath.Vec3{1, 1, 4}
	s := testkit.SceneOf(first)
	back := roundTrip(t, s)
	testkit.SameCloud(t, testkit.Rest(back).Points(), testkit.Rest(s).Points(), 1e-5)
	testkit.Equal(t, len(back.Meshes()), "1")
	g := back.Geometries()[0]
	testkit.Equal(t, g.Faces, "[{1 2}]")
	for _, semantic := range []scene.Semantic{scene.Position, scene.Normal, scene.TexCoord, scene.Tangent, scene.Color} {
		testkit.Equal(t, testkit.Corners(g, semantic), testkit.Corners(p.Geometry, semantic))
	}
	testkit.Equal(t, g.Values(scene.TexCoord, 1), "[5 6 7 8 11 12 9 10]")
}

func TestPrimitivesOfOneMeshMayDiffer(t *testing.T) {
	full, bare, lines, points := testkit.Grid(1, scene.NewMaterial("red")), testkit.Grid(1, nil), testkit.Grid(1, nil), testkit.Grid(1, nil)
	full.Streams = append(full.Streams, scene.Stream{Semantic: scene.Tangent, Width: 4, Values: slices.Repeat([]float32{1, 0, 0, 1}, 4)})
	bare.Streams, bare.Faces, bare.Indices = bare.Streams[:1], nil, []uint32{0, 2, 1}
	lines.Mode, lines.Indices, points.Mode, points.Indices = scene.Lines, []uint32{0, 3}, scene.Points, nil
	back := roundTrip(t, testkit.SceneOf(testkit.Showing("a", full, bare, lines, points)), "fbx-drops-tangents", "fbx-plain-lines")
	parts := back.Primitives()
	testkit.Equal(t, []string{parts[0].Material.Name, parts[1].Material.Name}, "[red Material]")
	testkit.Equal(t, testkit.Corners(parts[1].Geometry, scene.Normal), "0 0 -1, 0 0 -1, 0 0 -1")
	testkit.Equal(t, testkit.Corners(parts[2].Geometry, scene.Position), "0 0 0, 1 1 0.25")
	testkit.Equal(t, []any{parts[2].Mode, parts[3].Mode, parts[3].VertexCount()}, fmt.Sprint([]any{scene.Lines, scene.Points, 4}))
}

func TestMaterialsSurviveWithTheirImages(t *testing.T) {
	m := scene.NewMaterial("paint")
	m.BaseColor, m.Roughness, m.Metallic, m.Emissive, m.NormalScale = [4]float64{0.5, 0.25, 1, 0.75}, 0.25, 0.5, [3]float64{4, 2, 0}, 2
	m.Alpha, m.Textures[scene.NormalSlot] = scene.AlphaBlend, testkit.Texture("same", 128, 128, 255, 255)
	base := testkit.Texture("same", 1, 2, 3, 255)
	base.Sampler.WrapV, base.Transform = scene.WrapClamp, &scene.UVTransform{Offset: [2]float64{0.25, 0.5}, Rotation: 0.5, Scale: [2]float64{2, 3}}
	m.Textures[scene.BaseColorSlot] = base
	got := roundTrip(t, testkit.SceneOf(testkit.Showing("a", testkit.Grid(1, m))), "fbx-tint").Materials()[0]
	testkit.Equal(t, []any{got.BaseColor, got.Roughness, got.Metallic, got.Emissive, got.NormalScale}, "[[0.5 0.25 1 0.75] 0.25 0.5 [4 2 0] 2]")
	texture := got.Textures[scene.BaseColorSlot]
	testkit.Equal(t, fmt.Sprintf("%.3f %d", *texture.Transform, texture.Sampler.WrapV), "{[0.250 0.500] 0.500 [2.000 3.000]} 33071")
	testkit.Equal(t, string(texture.Image.Data), string(base.Image.Data))
	testkit.Equal(t, got.Textures[scene.NormalSlot].Image.Paths, "[my_model_same_2.png]")
}

func TestCamerasAndLightsKeepTheirAim(t *testing.T) {
	eye, lamp := scene.NewNode("eye"), testkit.Showing("lamp", testkit.Grid(1, nil))
	eye.Rotation, lamp.Rotation = vmath.AxisAngle(vmath.Vec3{1, 0, 0}, 1), vmath.AxisAngle(vmath.Vec3{0, 1, 0}, 2)
	eye.Camera = &scene.Camera{YFov: 0.5, Aspect: 2, Near: 0.25, Far: 50}
	lamp.Light = &scene.Light{Kind: scene.SpotLight, Color: [3]float64{1, 0.5, 0}, Intensity: 3, Range: 8, InnerCone: 0.25, OuterCone: 0.5}
	back := roundTrip(t, testkit.SceneOf(eye, lamp))
	for name, source := range map[string]*scene.Node{"eye": eye, "lamp_light": lamp} {
		if world := testkit.Rest(back).World(testkit.Find(back, name)); !world.Near(source.Local(), 1e-6) {
			t.Errorf("%s is at %.3f, want %.3f", name, world, source.Local())
		}
	}
	c, l := testkit.Find(back, "eye").Camera, testkit.Find(back, "lamp_light").Light
	testkit.Equal(t, fmt.Sprintf("%.4g", []float64{c.YFov, c.Aspect, c.Near, c.Far}), "[0.5 2 0.25 50]")
	testkit.Equal(t, fmt.Sprintf("%.4g", []float64{l.Color[1], l.Intensity, l.Range, l.InnerCone, l.OuterCone}), "[0.5 3 8 0.25 0.5]")
}

func TestNamesAndPropertiesStayText(t *testing.T) {
	first, second := testkit.Showing("a\x00\x01Model::b", testkit.Grid(1, nil)), scene.NewNode("a__Model::b")
	first.Extras = map[string]any{"hp": 3, "speed": 1.5, "boss": true, "名": "x\ny", "at": []float64{1, 2, 3}, "more": map[string]any{"a": nil}, "Lcl Scaling": 0}
	back := roundTrip(t, testkit.SceneOf(first, second), "name-changed")
	testkit.Equal(t, []string{back.Roots[0].Name, back.Roots[1].Name}, "[a__Model::b a__Model::b_2]")
	testkit.Equal(t, back.Roots[0].Extras, "map[Lcl Scaling_:0 at:[1 2 3] boss:true hp:3 more:{\"a\":null} speed:1.5 名:x\ny]")
}

func TestAnglesGiveTheRotationAndStayNear(t *testing.T) {
	angles := []float64{0, 90, -90, 180, 270, 33.3, -171, 89.9, 700}
	for i := range 9 * 9 * 9 {
		given := vmath.Vec3{angles[i%9], angles[i/9%9], angles[i/81]}
		q := vmath.XYZ.Rotation(given)
		if got := nearestAngles(q, given); apart(vmath.XYZ.Rotation(got), q) > 1e-5 || got.Sub(given).Length() > 0.01 {
			t.Fatalf("%v became %v", given, got)
		}
	}
}

func BenchmarkWrite(b *testing.B) { fbxWriter.Benchmark(b) }
