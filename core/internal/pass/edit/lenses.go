package edit

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// scaleLenses scales the distances in cameras and lights.
func scaleLenses(nodes []*scene.Node, scale float64) {
	done := map[any]bool{}
	for _, node := range nodes {
		if c := node.Camera; c != nil && !done[c] {
			done[c] = true
			c.Near, c.Far, c.XMag, c.YMag = c.Near*scale, c.Far*scale, c.XMag*scale, c.YMag*scale
		}
		if light := node.Light; light != nil && !done[light] {
			done[light] = true
			light.Range *= scale
		}
	}
}

// aimLenses turns cameras and lights to where their -Z and +Y went, since glTF fixes those axes.
func aimLenses(s *scene.Scene, nodes []*scene.Node, axes vmath.Mat4) {
	up, back := axes.Column(1), axes.Column(2)
	aim := vmath.FromColumns(up.Cross(back), up, back, vmath.Vec3{})
	if aim == vmath.Identity {
		return
	}
	_, turn, _ := aim.Decompose()
	unturn, _ := aim.Inverse()
	scales := newShuffle(unturn, math.Abs)

	joints, turned := s.Joints(), map[*scene.Node]bool{}
	for _, node := range nodes {
		switch {
		case node.Camera == nil && node.Light == nil:
		case node.Mesh == nil && len(node.Children) == 0 && !joints[node]:
			node.Rotation, node.Scale = node.Rotation.Mul(turn), scales.vector(node.Scale)
			turned[node] = true
		default:
			// Other things hang on this node, and must not turn with the lens.
			lens := scene.NewNode(node.Name + "_lens")
			lens.Rotation, lens.Camera, lens.Light = turn, node.Camera, node.Light
			node.Camera, node.Light, node.Children = nil, nil, append(node.Children, lens)
		}
	}
	for _, clip := range s.Clips {
		for _, c := range clip.Channels {
			if turned[c.Node] && c.Path == scene.ScalePath {
				scales.apply(c.Values, 3)
			} else if turned[c.Node] && c.Path == scene.RotationPath {
				for key := range len(c.Values) / 4 {
					vmath.QuatAt(c.Values, key).Mul(turn).Put(c.Values[key*4:])
				}
			}
		}
	}
}
