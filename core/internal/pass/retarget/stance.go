package retarget

import (
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Cosines, and lengths in legs, by which a pose counts as standing.
const (
	leastUpright  = 0.85
	mostAsymmetry = 0.12
	// A body that faces within 10° of an axis is taken to face along it.
	nearlyAxial = 0.985
)

// A stance is a humanoid standing, which is what its motion is measured from.
type stance struct {
	*body
	pose
	up, forward vmath.Vec3
	// isMade says that the file has no such pose, so that one was made from the pose it was saved in.
	isMade bool
}

func (s *stance) frame() vmath.Quat { return frame(s.up, s.forward) }

func (s *stance) pelvis() vmath.Vec3 {
	return s.at(s.legs[left].upper).Add(s.at(s.legs[right].upper)).Scale(0.5)
}

// leg returns the length of thigh and shin.
func (s *stance) leg() (length float64) {
	for _, leg := range s.legs {
		length += (s.line(leg.upper, leg.lower).Length() + s.line(leg.lower, leg.end).Length()) / 2
	}
	return length
}

// trunk points from the pelvis to between the shoulders.
func (s *stance) trunk() vmath.Vec3 {
	return s.at(s.arms[left].upper).Add(s.at(s.arms[right].upper)).Scale(0.5).Sub(s.pelvis()).Normalize()
}

func (s *stance) toTheLeft() vmath.Vec3 {
	return s.line(s.legs[right].upper, s.legs[left].upper).Add(s.line(s.arms[right].upper, s.arms[left].upper))
}

func stanceOf(b *body, p pose) *stance {
	s := &stance{body: b, pose: p}
	s.up = nearestAxis(s.pelvis().Sub(s.at(b.legs[left].end).Add(s.at(b.legs[right].end)).Scale(0.5)))
	s.forward = across(s.toTheLeft().Cross(s.up), s.up)
	if axis := nearestAxis(s.forward); axis.Dot(s.forward) > nearlyAxial {
		s.forward = axis
	}
	return s
}

// stands allows any pose of the arms that is the same on both sides, and the bent knees of a cartoon.
func (s *stance) stands() bool {
	lateral := s.up.Cross(s.forward)
	for _, pair := range [][2]limb{s.legs, s.arms} {
		for _, bones := range [][2]*scene.Node{{pair[left].lower, pair[right].lower}, {pair[left].end, pair[right].end}} {
			if gap := s.line(bones[0], bones[1]); !(gap.Cross(lateral).Length() < mostAsymmetry*s.leg()) {
				return false
			}
		}
	}
	leg := s.legs[left]
	return s.trunk().Dot(s.up) > leastUpright && s.line(leg.end, leg.upper).Dot(s.up) > leastUpright*s.leg()
}

// turnedBy returns the stance after a rotation about the origin.
func (s *stance) turnedBy(q vmath.Quat) *stance {
	p := pose{nil: vmath.Identity}
	for node, world := range s.pose {
		if node != nil {
			p[node] = turned(q, world)
		}
	}
	return &stance{s.body, p, q.Rotate(s.up), q.Rotate(s.forward), s.isMade}
}

func (s *stance) upright() *stance { return s.turnedBy(swing(s.up, worldUp)) }

// findStance takes the pose at rest if that stands, or else the one that the skin was bound in. Failing both it makes
// one: from the rotations of a like skeleton, if one is given, or by straightening the body.
func (r *rig) findStance(b *body, like map[*scene.Node]vmath.Quat) *stance {
	rest := stanceOf(b, r.worlds)
	if rest.stands() {
		return rest
	}
	if bound := r.boundStance(rest); bound != nil {
		return bound
	}
	made := stanceOf(b, r.posedWith(like))
	if like == nil || !made.stands() {
		made = r.straightened(rest)
	}
	made = made.upright()
	made.isMade = true
	return made
}

func (r *rig) boundStance(rest *stance) *stance {
	bound := pose{}
	for _, node := range r.nodes {
		if node.Skin == nil {
			continue
		}
		// Skins of one file may be bound in different spaces, which a joint that they share relates.
		joints, space := node.Skin.Joints[:min(len(node.Skin.Joints), len(node.Skin.InverseBinds))], r.worlds[node]
		if at := slices.IndexFunc(joints, func(joint *scene.Node) bool { return bound[joint] != vmath.Mat4{} }); at >= 0 {
			space = bound[joints[at]].Mul(node.Skin.InverseBinds[at])
		}
		for i, joint := range joints {
			if world, ok := node.Skin.InverseBinds[i].Inverse(); ok && bound[joint] == (vmath.Mat4{}) {
				bound[joint] = space.Mul(world)
			}
		}
	}
	if len(bound) == 0 {
		return nil
	}
	s := stanceOf(rest.body, r.fillIn(bound))
	if !s.stands() {
		return nil
	}
	s = s.upright()
	size := vmath.Scaling(rest.leg() / s.leg())
	return stanceOf(s.body, r.reposed(func(node *scene.Node) (vmath.Mat4, bool) {
		return size.Mul(s.pose[node]), bound[node] != vmath.Mat4{} || node == s.hips
	}))
}

// fillIn places the nodes that a skin does not have: as they hang from their parent, or above a joint, as it hangs from them.
func (r *rig) fillIn(bound pose) pose {
	p := maps.Clone(bound)
	for _, node := range slices.Backward(r.nodes) {
		if parent := r.parents[node]; parent != nil && p[node] != (vmath.Mat4{}) && p[parent] == (vmath.Mat4{}) {
			back, _ := node.Local().Inverse()
			p[parent] = p[node].Mul(back)
		}
	}
	p[nil] = vmath.Identity
	for _, node := range r.nodes {
		if p[node] == (vmath.Mat4{}) {
			p[node] = p[r.parents[node]].Mul(node.Local())
		}
	}
	return p
}

// reposed gives some nodes the place and axes of a world transform, and keeps every node's own scale.
func (r *rig) reposed(wanted func(*scene.Node) (vmath.Mat4, bool)) pose {
	p := pose{nil: vmath.Identity}
	for _, node := range r.nodes {
		local, parent := node.Local(), p[r.parents[node]]
		if world, ok := wanted(node); ok {
			back, _ := parent.Inverse()
			local = vmath.Compose(back.Point(world.Column(3)), localRotation(node, back, world), node.Scale)
		}
		p[node] = parent.Mul(local)
	}
	return p
}

// posedWith gives some nodes other rotations of their own.
func (r *rig) posedWith(rotations map[*scene.Node]vmath.Quat) pose {
	p := pose{nil: vmath.Identity}
	for _, node := range r.nodes {
		rotation, isGiven := rotations[node]
		if !isGiven {
			rotation = node.Rotation
		}
		p[node] = p[r.parents[node]].Mul(vmath.Compose(node.Translation, rotation, node.Scale))
	}
	return p
}
