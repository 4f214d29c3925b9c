package testkit

import (
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Turn returns the rotation about an axis of any length.
func Turn(x, y, z, angle float64) vmath.Quat {
	return vmath.AxisAngle(vmath.Vec3{x, y, z}.Normalize(), angle)
}

// Turning returns a channel that turns a node from its rest in one second.
func Turning(node *scene.Node, to vmath.Quat) *scene.Channel {
	values := make([]float32, 8)
	node.Rotation.Put(values)
	to.Put(values[4:])
	return &scene.Channel{Node: node, Path: scene.RotationPath, Times: []float32{0, 1}, Values: values}
}

// Arm is a triangle with two blend shapes, skinned to a chain of bones that one clip moves in every way.
func Arm(namespace string) *scene.Scene {
	root, body := scene.NewNode("Armature"), scene.NewNode("Body")
	skin, parent := &scene.Skin{}, root
	for i, name := range []string{"Hips", "Spine", "Head"} {
		bone := scene.NewNode(namespace + name)
		bone.Translation, bone.Rotation = vmath.Vec3{0.1, 1 + float64(i), 0.3}, Turn(1, 2, float64(i), 0.4)
		parent.Children, parent = append(parent.Children, bone), bone
		skin.Joints, skin.InverseBinds = append(skin.Joints, bone), append(skin.InverseBinds, vmath.Compose(vmath.Vec3{0, -1, 2}, Turn(3, 1, 1, 1), vmath.One))
	}
	g := &scene.Geometry{
		Streams: []scene.Stream{
			{Semantic: scene.Position, Width: 3, Values: []float32{0, 0, 1, 1, 0, 1, 0, 2, 1}},
			{Semantic: scene.Normal, Width: 3, Values: slices.Repeat([]float32{0, 0, 1}, 3)},
			{Semantic: scene.Tangent, Width: 4, Values: slices.Repeat([]float32{1, 0, 0, 1}, 3)},
			{Semantic: scene.Joints, Width: 4, Values: []float32{0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0}},
			{Semantic: scene.Weights, Width: 4, Values: slices.Repeat([]float32{1, 0, 0, 0}, 3)},
		},
		Targets: []scene.Target{{Vertices: []uint32{1}, Positions: []float32{1, 2, 3}}, {Vertices: []uint32{2}, Positions: []float32{3, 0, 1}}},
	}
	body.Skin = skin
	body.Mesh = &scene.Mesh{Primitives: []*scene.Primitive{{Geometry: g}}, TargetNames: []string{"smile", "blink"}, Weights: []float32{0, 0}}
	times := []float32{0, 1}
	return &scene.Scene{Name: "arm", Roots: []*scene.Node{root, body}, Clips: []*scene.Clip{{Name: "mixamo.com", Channels: []*scene.Channel{
		Turning(skin.Joints[1], Turn(0, 1, 1, 2)),
		{Node: skin.Joints[0], Path: scene.TranslationPath, Times: times, Values: []float32{0, 1, 0, 3, 1, 2}},
		{Node: skin.Joints[2], Path: scene.ScalePath, Times: times, Values: []float32{1, 1, 1, 1, 2, 3}},
		{Node: body, Path: scene.WeightsPath, Times: times, Values: []float32{0, 0, 1, 0.25}},
	}}}}
}

// SamePoints fails the test where points differ by more than rounding.
func SamePoints(t *testing.T, name string, got, want []vmath.Vec3) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b vmath.Vec3) bool { return a.Sub(b).Length() < 1e-4 }) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

// Posed returns the vertices well into the first clip.
func Posed(s *scene.Scene) []vmath.Vec3 {
	return At(s, s.Clips[0], 0.7).Points()
}
