package flatten

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A BindPose has the world transform of each joint at the moment of binding. glTF keeps only the way from the mesh
// to each joint, where FBX and USD want to know where both were.
type BindPose map[*scene.Node]vmath.Mat4

// Place returns where a skinned node's mesh was at binding: where it agrees with the joints that the pose has
// already, or else where it leaves the skeleton most as it is at rest.
func (p BindPose) Place(node *scene.Node, worlds map[*scene.Node]vmath.Mat4) vmath.Mat4 {
	skin, own := node.Skin, worlds[node]
	place := worlds[skin.Joints[0]].Mul(skin.InverseBinds[0])
	if known := slices.IndexFunc(skin.Joints, p.has); known >= 0 {
		place = p[skin.Joints[known]].Mul(skin.InverseBinds[known])
	} else if restsElsewhere(skin, place, worlds) && math.Abs(own.Determinant()/place.Determinant()-1) < 0.05 {
		return own
	}
	if _, invertible := place.Inverse(); !invertible {
		return vmath.Identity
	}
	if Alike(place, own) {
		return own
	}
	return place
}

func (p BindPose) has(joint *scene.Node) bool {
	_, known := p[joint]
	return known
}

func restsElsewhere(skin *scene.Skin, place vmath.Mat4, worlds map[*scene.Node]vmath.Mat4) bool {
	for i, joint := range skin.Joints {
		if !Alike(worlds[joint].Mul(skin.InverseBinds[i]), place) {
			return true
		}
	}
	return false
}

// Bound returns where one of a skin's joints was, given where its mesh was.
func Bound(skin *scene.Skin, joint int, place vmath.Mat4) vmath.Mat4 {
	toMesh, _ := skin.InverseBinds[joint].Inverse()
	return place.Mul(toMesh)
}

// Fits tells whether a skin was bound in this pose, as far as they have the same joints.
func (p BindPose) Fits(skin *scene.Skin, place vmath.Mat4) bool {
	for i, joint := range skin.Joints {
		if p.has(joint) && !Alike(p[joint], Bound(skin, i, place)) {
			return false
		}
	}
	return true
}

// Add takes the joints of a skin that are new to the pose.
func (p BindPose) Add(skin *scene.Skin, place vmath.Mat4) {
	for i, joint := range skin.Joints {
		if !p.has(joint) {
			p[joint] = Bound(skin, i, place)
		}
	}
}

// Alike tells whether two transforms differ only by the rounding of float32.
func Alike(a, b vmath.Mat4) bool {
	scale := max(a.Column(0).Length(), a.Column(1).Length(), a.Column(2).Length())
	return a.Near(b, 1e-4*max(scale, 0.1*a.Column(3).Length()))
}

// Span returns some joints and the nodes on the ways between them, without the one above them all unless it is a joint.
func Span(joints []*scene.Node, parents map[*scene.Node]*scene.Node) []*scene.Node {
	// The line runs from the first joint up to the scene. Every other way ends where it meets what is known.
	var line []*scene.Node
	heights := map[*scene.Node]int{}
	for node := joints[0]; node != nil; node = parents[node] {
		heights[node], line = len(line), append(line, node)
	}
	heights[nil] = len(line)
	span, top := slices.Clone(joints), 0
	for _, node := range joints {
		height, known := heights[node]
		for ; !known; height, known = heights[node] {
			heights[node], span = 0, append(span, node)
			node = parents[node]
		}
		top = max(top, height)
	}
	return append(span, line[:top]...)
}
