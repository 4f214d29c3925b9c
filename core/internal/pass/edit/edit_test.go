package edit

import (
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func allAxes() (all []vmath.Mat4) {
	for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		for signs := range 8 {
			axes := vmath.Mat4{15: 1}
			for from, to := range order {
				axes[from*4+to] = float64(1 - 2*(signs>>from&1))
			}
			all = append(all, axes)
		}
	}
	return all
}

func TestRebaseMovesEveryPoseAndKeepsFacesOutward(t *testing.T) {
	for _, axes := range allAxes() {
		s := testkit.Arm("")
		want := testkit.Posed(s)
		for i := range want {
			want[i] = axes.Point(want[i]).Scale(2.5)
		}
		Rebase(s, axes, 2.5)
		testkit.SamePoints(t, "pose", testkit.Posed(s), want)

		g := s.Geometries()[0]
		corner := func(i int) vmath.Vec3 { return vmath.At(g.Values(scene.Position, 0), int(g.EnsureIndices()[i])) }
		normal, tangent := vmath.At(g.Values(scene.Normal, 0), 0), g.Values(scene.Tangent, 0)
		face, bitangent := corner(1).Sub(corner(0)).Cross(corner(2).Sub(corner(0))), normal.Cross(vmath.At(tangent, 0)).Scale(float64(tangent[3]))
		testkit.SamePoints(t, "frame", []vmath.Vec3{face.Normalize(), normal, bitangent}, []vmath.Vec3{axes.Column(2), axes.Column(2), axes.Column(1)})
	}
}

func TestRebaseKeepsCamerasLookingAtTheSameThings(t *testing.T) {
	for _, axes := range allAxes() {
		for _, children := range [][]*scene.Node{nil, {scene.NewNode("prop")}} {
			node := scene.NewNode("camera")
			node.Camera, node.Rotation, node.Children = &scene.Camera{Near: 1}, testkit.Turn(1, 2, 3, 1), children
			s := &scene.Scene{Roots: []*scene.Node{node}, Clips: []*scene.Clip{{Channels: []*scene.Channel{testkit.Turning(node, testkit.Turn(0, 1, 0, 2))}}}}
			before := axes.Mul(testkit.At(s, s.Clips[0], 0.5).World(node))
			Rebase(s, axes, 3)
			if node.Camera == nil {
				node = node.Children[1]
			}
			after := testkit.At(s, s.Clips[0], 0.5).World(node)
			testkit.SamePoints(t, "view", []vmath.Vec3{after.Column(1), after.Column(2), {node.Camera.Near}}, []vmath.Vec3{before.Column(1), before.Column(2), {3}})
		}
	}
}
