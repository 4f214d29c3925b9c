package read

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// These compare with what Blender evaluates, as testdata/blend/make.py has recorded it.

func recorded[T any](t *testing.T, name string) (entries map[string]T) {
	t.Helper()
	if err := json.Unmarshal([]byte(testkit.Fixture(t, "blend/"+name)), &entries); err != nil || len(entries) == 0 {
		t.Fatal(name, err)
	}
	return entries
}

func TestModifiersAndNormalsAreBlenders(t *testing.T) {
	type measures struct {
		Triangles      int
		Means, Squares []float64
		Outward        float64
	}
	s, log := blend.Read(t, testkit.Fixture(t, "blend/modifiers.blend"))
	testkit.Warns(t, log)
	for name, want := range recorded[measures](t, "modifiers.json") {
		g := testkit.Find(s, name).Mesh.Primitives[0].Geometry
		corners := []uint32{}
		for outline := range mesh.Outlines(g) {
			corners = append(corners, outline...)
		}
		got, share := measures{len(g.Indices) / 3, make([]float64, 8), make([]float64, 8), 0}, 1/float64(len(corners))
		for _, vertex := range corners {
			position, normal := vmath.At(g.Values(scene.Position, 0), int(vertex)), vmath.At(g.Values(scene.Normal, 0), int(vertex))
			uv := g.Values(scene.TexCoord, 0)[2*vertex:]
			for i, value := range slices.Concat(position[:], normal[:], []float64{float64(uv[0]), float64(uv[1])}) {
				got.Means[i], got.Squares[i] = got.Means[i]+value*share, got.Squares[i]+value*value*share
			}
			got.Outward += position.Dot(normal) * share
		}
		if got.Triangles != want.Triangles {
			t.Errorf("%s has %d triangles, want %d", name, got.Triangles, want.Triangles)
		}
		// The faces that a bevel adds may take their UVs from another side of a seam.
		tolerance, uvTolerance := 1e-3, 5e-4
		if name[:3] == "Bev" {
			tolerance, uvTolerance = 4e-3, 0.025
		}
		near(t, name+", positions and normals", slices.Concat(got.Means[:6], got.Squares[:6], []float64{got.Outward}),
			slices.Concat(want.Means[:6], want.Squares[:6], []float64{want.Outward}), tolerance)
		near(t, name+", UVs", slices.Concat(got.Means[6:], got.Squares[6:]), slices.Concat(want.Means[6:], want.Squares[6:]), uvTolerance)
	}
}

func TestEverythingMovesAsInBlender(t *testing.T) {
	s, log := blend.Read(t, testkit.Fixture(t, "blend/motion.blend"))
	testkit.Warns(t, log)
	together := &scene.Clip{}
	for _, clip := range s.Clips {
		together.Channels = append(together.Channels, clip.Channels...)
	}
	for name, frames := range recorded[map[int][]float64](t, "motion.json") {
		for frame, want := range frames {
			pose := testkit.Rest(s)
			if frame > 0 {
				pose = testkit.At(s, together, float64(frame-1)/24)
			}
			var box scene.Box
			for _, point := range pose.PointsOf(testkit.Find(s, name)) {
				box.Add(point)
			}
			near(t, fmt.Sprint(name, " at frame ", frame), append(box.Min[:], box.Max[:]...), want, 2e-3)
		}
	}
	testkit.Equal(t, testkit.Find(s, "Face").Mesh.TargetNames, "[Wide Lean]")
	if body := testkit.Find(s, "Body"); body.Local() != vmath.Identity {
		t.Errorf("the skinned node has the transform %v", body.Local())
	}
	if joint := testkit.Find(s, `Spine "1"`).Translation; joint.Normalize()[1] < 0.9999 {
		t.Errorf("a connected joint is at %v, not along its parent's Y", joint)
	}
}

func describeTexture(t *scene.Texture) string {
	if t == nil {
		return "none"
	}
	return fmt.Sprintf("%s set=%d channel=%d invert=%t flipGreen=%t %v %v", t.Image.Name, t.UVSet, t.Channel, t.Invert, t.FlipGreen, t.Sampler, t.Transform)
}

func TestNodeTreesBecomeMaterials(t *testing.T) {
	s, log := blend.Read(t, testkit.Fixture(t, "blend/looks.blend"))
	primitive := func(name string) *scene.Primitive { return testkit.Find(s, name).Mesh.Primitives[0] }

	leaf := primitive("Leaf").Material
	testkit.Equal(t, leaf.BaseColor, "[0.5 0.25 1 1]")
	testkit.Equal(t, describeTexture(leaf.Textures[scene.BaseColorSlot]), "Paint set=1 channel=5 invert=false flipGreen=false {33071 33071 9984 9728} &{[0.5 -3.25] 0 [2 4]}")
	if leaf.Alpha != scene.AlphaMask || leaf.AlphaCutoff != 0.25 || leaf.DoubleSided || leaf.Textures[scene.OpacitySlot].Channel != scene.AlphaChannel {
		t.Errorf("the leaf is %+v", leaf)
	}
	testkit.Equal(t, string(leaf.Textures[scene.BaseColorSlot].Image.Data[1:4]), "PNG")

	metal := primitive("Metal").Material
	testkit.Equal(t, describeTexture(metal.Textures[scene.RoughnessSlot]), "Paint set=1 channel=2 invert=false flipGreen=false {0 0 0 0} <nil>")
	testkit.Equal(t, describeTexture(metal.Textures[scene.MetallicSlot]), "Paint set=1 channel=1 invert=true flipGreen=false {0 0 0 0} <nil>")
	testkit.Equal(t, describeTexture(metal.Textures[scene.NormalSlot]), "Paint set=1 channel=5 invert=false flipGreen=true {0 0 0 0} <nil>")
	near(t, "roughness, normal scale and emission", append([]float64{metal.Roughness, metal.NormalScale}, metal.Emissive[:]...), []float64{0.75, 0.5, 4, 0, 0}, 0)
	testkit.Equal(t, metal.Extensions["KHR_materials_clearcoat"]["clearcoatFactor"], "0.5")
	testkit.Equal(t, metal.Extensions["KHR_materials_transmission"], "map[transmissionFactor:0.25]")
	if metal.Alpha != scene.AlphaOpaque {
		t.Errorf("the Blend Mode Opaque gives the mode %d", metal.Alpha)
	}

	testkit.Equal(t, primitive("Grouped").Material.BaseColor, "[0 0 1 0.75]")
	testkit.Equal(t, primitive("Unlit").Material.Extensions, "map[KHR_materials_unlit:map[]]")
	testkit.Equal(t, primitive("Checked").Material.BaseColor, "[0.5 0 0.5 1]")
	warnsOf(t, log, "shader-approximated", "Checked > Checker Texture")

	testkit.Equal(t, primitive("Painted").Values(scene.Color, 0)[:4], "[0.25 0.5 0.75 1]")
	testkit.Equal(t, primitive("Painted").Values(scene.Color, 1)[:3], "[1 0 0]")
	if g := primitive("Unpainted"); g.Sets(scene.Color) != 0 || g.Sets(scene.Custom) != 2 {
		t.Errorf("colours that the material does not read are in %d colour and %d custom sets", g.Sets(scene.Color), g.Sets(scene.Custom))
	}
	warnsOf(t, log, "colors-unused", "Unpainted")
	testkit.Warns(t, log, "shader-approximated", "colors-unused")
}

func TestLensesAndPropertiesAreThoseOfBlendersExport(t *testing.T) {
	s, _ := blend.Read(t, testkit.Fixture(t, "blend/looks.blend"))
	node, light := testkit.Find(s, "Camera"), testkit.Find(s, "Spot").Light
	near(t, "the camera", []float64{node.Camera.YFov, node.Camera.Aspect, node.Camera.Near}, []float64{0.3996, 1.7778, 0.1}, 1e-4)
	near(t, "its rotation, when it looks along Y", node.Rotation[:], vmath.NoRotation[:], 1e-6)
	near(t, "the spot", []float64{light.Intensity, light.InnerCone, light.OuterCone}, []float64{543.514, 0.334, 0.393}, 1e-3)
	testkit.Equal(t, node.Extras, "map[count:3 name:灯 nested:map[tags:[a b] wholes:[1 2]] share:0.25 sizes:[1.5 2]]")
}
