package tree

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// ZUp turns a space with Z up into glTF's.
var ZUp = vmath.FromColumns(vmath.Vec3{1, 0, 0}, vmath.Vec3{0, 0, -1}, vmath.Vec3{0, 1, 0}, vmath.Vec3{})

// Files round their matrices to a few digits, which leaves axes this far from a right angle.
const roundingSkew = 5e-4

// IsSheared tells whether a transform is more than a scale, a rotation and a translation.
func IsSheared(m vmath.Mat4) bool {
	x, y, z := m.Column(0).Normalize(), m.Column(1).Normalize(), m.Column(2).Normalize()
	return max(math.Abs(x.Dot(y)), math.Abs(y.Dot(z)), math.Abs(z.Dot(x))) > roundingSkew
}

// Place gives a node a transform, and returns the node that has all of it, for the contents and the children.
// That is the node itself unless the transform shears, which in glTF takes a turned child below a scaled parent.
func Place(node *scene.Node, m vmath.Mat4) *scene.Node {
	if !IsSheared(m) {
		node.Translation, node.Rotation, node.Scale = m.Decompose()
		return node
	}
	upright, turn := Unshear(m)
	node.Translation, node.Rotation, node.Scale = upright.Decompose()
	inner := scene.NewNode(node.Name + "_shear")
	inner.Rotation, node.Children = turn, append(node.Children, inner)
	return inner
}

// Unshear splits a transform into a rotation, which comes first, and a transform without shear. It turns pairs of
// axes until all are at right angles, which is Jacobi's way to singular values.
func Unshear(m vmath.Mat4) (upright vmath.Mat4, turn vmath.Quat) {
	const sweeps = 8
	axes := [3]vmath.Vec3{m.Column(0), m.Column(1), m.Column(2)}
	turned := [3]vmath.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	for step := range 3 * sweeps {
		i, j := step%3, (step+1)%3
		skew := axes[i].Dot(axes[j])
		if math.Abs(skew) <= 1e-14*axes[i].Length()*axes[j].Length() {
			continue
		}
		ratio := (axes[j].Dot(axes[j]) - axes[i].Dot(axes[i])) / (2 * skew)
		tangent := math.Copysign(1, ratio) / (math.Abs(ratio) + math.Sqrt(1+ratio*ratio))
		cos := 1 / math.Sqrt(1+tangent*tangent)
		for _, v := range []*[3]vmath.Vec3{&axes, &turned} {
			v[i], v[j] = v[i].Sub(v[j].Scale(tangent)).Scale(cos), v[j].Add(v[i].Scale(tangent)).Scale(cos)
		}
	}
	_, turn, _ = vmath.FromColumns(turned[0], turned[1], turned[2], vmath.Vec3{}).Decompose()
	return vmath.FromColumns(axes[0], axes[1], axes[2], m.Column(3)), turn.Inverse()
}

// LookAt returns the transform of something at `eye` whose -Z points at a target, with its +Y towards `up`.
func LookAt(eye, target, up vmath.Vec3) vmath.Mat4 {
	back := eye.Sub(target).Normalize()
	if back == (vmath.Vec3{}) {
		back = vmath.Vec3{0, 0, 1}
	}
	right := up.Cross(back).Normalize()
	if right == (vmath.Vec3{}) {
		right = back.Perpendicular()
	}
	return vmath.FromColumns(right, back.Cross(right), back, eye)
}
