package retarget

import (
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Past about 20°, the bend of an elbow or knee shows how its limb is rolled.
const leastBend = 0.35

// straightened makes a T-pose that faces +Z from any pose. Hands, feet and the head keep their angles to their limbs.
func (r *rig) straightened(saved *stance) *stance {
	s := &stance{body: saved.body, pose: maps.Clone(saved.pose), up: worldUp, forward: vmath.Vec3{0, 0, 1}}
	anchors := s.anchors()
	// turn takes along what hangs from a bone, in the file or in the body.
	turn := func(bone *scene.Node, by vmath.Quat) {
		pivot := s.at(bone)
		about := vmath.Compose(pivot.Sub(by.Rotate(pivot)), by, vmath.One)
		hangs := map[*scene.Node]bool{}
		for _, node := range r.nodes {
			if _, hasRole := anchors[node]; hasRole {
				for above := node; above != nil && !hangs[node]; above = anchors[above] {
					hangs[node] = above == bone
				}
			} else {
				hangs[node] = hangs[r.parents[node]]
			}
			if hangs[node] {
				s.pose[node] = about.Mul(s.pose[node])
			}
		}
	}
	squared := func(along, toTheLeft vmath.Vec3) vmath.Quat { return frame(along, toTheLeft.Cross(along)).Inverse() }

	turn(s.hips, squared(s.trunk(), s.line(s.legs[right].upper, s.legs[left].upper)))
	trunk := slices.Concat(s.spine, s.neck, []*scene.Node{s.top()})
	for i, bone := range trunk[:len(trunk)-1] {
		if turn(bone, swing(s.line(bone, trunk[i+1]), s.up)); bone == s.chest() {
			turn(bone, squared(s.up, s.line(s.arms[right].upper, s.arms[left].upper)))
		}
	}
	straighten := func(l limb, along, bendsTo vmath.Vec3) {
		upper, lower := s.line(l.upper, l.lower).Normalize(), s.line(l.lower, l.end).Normalize()
		if upper.Cross(lower).Length() > leastBend {
			turn(l.upper, frame(along, bendsTo).Mul(frame(upper, lower).Inverse()))
		} else {
			turn(l.upper, swing(upper, along))
		}
		turn(l.lower, swing(s.line(l.lower, l.end), along))
	}
	for side, outward := range []vmath.Vec3{left: {1, 0, 0}, right: {-1, 0, 0}} {
		straighten(s.arms[side], outward, s.forward)
		straighten(s.legs[side], s.up.Scale(-1), s.forward.Scale(-1))
	}
	return s
}
