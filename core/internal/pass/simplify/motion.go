package simplify

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Skin weights and morphs matter by where they move a vertex. So the model is put in a few trial poses, with
// every joint bent and every morph applied in some arbitrary direction, and a vertex's travel in each is
// weighed like its UVs. That costs the same for any number of joints and morphs, and needs no clip.
const (
	trialPoses = 2
	trialBend  = 0.25 // radians about each axis, at most
	trialMorph = 0.6
)

// A twist is a small rigid motion: it takes p to p + spin × p + shift.
type twist struct{ spin, shift vec }

// A joint has its twist in each pose, in the scene's space, and its place at rest.
type joint struct {
	twists [trialPoses]twist
	rest   place
}

type rig struct {
	worlds map[*scene.Node]vmath.Mat4
	twists map[*scene.Node][trialPoses]twist
	joints map[*scene.Skin][]joint
}

// scatter returns a number from -1 to 1 that looks random.
func scatter(seed int) float64 {
	hash := uint32(seed+1) * 0x9E3779B1
	hash = (hash ^ hash>>15) * 0x85EBCA6B
	return float64(int32(hash^hash>>13)) / (1 << 31)
}

func newRig(s *scene.Scene, worlds map[*scene.Node]vmath.Mat4) *rig {
	r := &rig{worlds, map[*scene.Node][trialPoses]twist{}, map[*scene.Skin][]joint{}}
	joints := s.Joints()
	if len(joints) == 0 {
		return r
	}
	for i, node := range s.Nodes() {
		twists := r.twists[node]
		_, pivot := split(worlds[node])
		for pose := 0; pose < trialPoses && joints[node]; pose++ {
			seed := 3 * (i*trialPoses + pose)
			spin := vec{scatter(seed), scatter(seed + 1), scatter(seed + 2)}.times(trialBend)
			twists[pose] = twist{twists[pose].spin.add(spin), twists[pose].shift.sub(spin.cross(pivot))}
		}
		r.twists[node] = twists
		for _, child := range node.Children {
			r.twists[child] = twists
		}
	}
	return r
}

func (r *rig) jointsOf(skin *scene.Skin) []joint {
	if skin != nil && r.joints[skin] == nil {
		joints := make([]joint, len(skin.Joints))
		for i, node := range skin.Joints {
			joints[i].twists = r.twists[node]
			joints[i].rest.linear, joints[i].rest.origin = split(r.worlds[node].Mul(skin.InverseBinds[i]))
		}
		r.joints[skin] = joints
	}
	return r.joints[skin]
}

func (sh *sheet) moves() bool {
	return len(sh.Targets) > 0 || sh.part.joints != nil && sh.Stream(scene.Weights, 0) != nil
}

// travels returns how far each vertex goes in each trial pose, in metres.
func (sh *sheet) travels() [][trialPoses]vec {
	travels := make([][trialPoses]vec, sh.VertexCount())
	for t, target := range sh.Targets {
		for i := range len(target.Positions) / 3 {
			offset := sh.part.space.apply(vecAt(target.Positions, i)).times(trialMorph)
			for pose := range trialPoses {
				// Each morph is turned its own way, so that opposite ones do not cancel.
				seed := 3 * (t*trialPoses + pose)
				axis := vec{scatter(seed), scatter(seed + 1), scatter(seed + 2)}.unit()
				travel := &travels[target.Vertices[i]][pose]
				*travel = travel.add(offset.sub(axis.times(2 * axis.dot(offset))))
			}
		}
	}
	positions, joints := sh.Values(scene.Position, 0), sh.part.joints
	for set := range min(sh.Sets(scene.Joints), sh.Sets(scene.Weights)) {
		numbers := sh.Values(scene.Joints, set)
		for slot, weight := range sh.Values(scene.Weights, set) {
			if weight == 0 || int(numbers[slot]) >= len(joints) {
				continue
			}
			j := &joints[int(numbers[slot])]
			at := j.rest.linear.apply(vecAt(positions, slot/4)).add(j.rest.origin)
			for pose, t := range j.twists {
				travel := &travels[slot/4][pose]
				*travel = travel.add(t.spin.cross(at).add(t.shift).times(float64(weight)))
			}
		}
	}
	return travels
}
