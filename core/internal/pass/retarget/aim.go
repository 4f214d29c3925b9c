package retarget

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A hand follows the line of its knuckles only so far, in degrees: past that, the two rigs mean other things by them.
const mostHandAim = 25

// aims returns the rotations that make the standing character's bones point as the standing source's do.
func (t *transfer) aims() map[*scene.Node]vmath.Quat {
	aims := map[*scene.Node]vmath.Quat{}
	if t.own.body == nil {
		return aims
	}
	own, their := t.own.turnedBy(t.facing), t.their
	aim := func(from, to, theirFrom, theirTo *scene.Node) vmath.Quat {
		return frame(own.line(from, to), their.forward).Mul(frame(their.line(theirFrom, theirTo), their.forward).Inverse())
	}
	for i, l := range their.limbs() {
		o := own.limbs()[i]
		aims[l.upper], aims[l.lower] = aim(o.upper, o.lower, l.upper, l.lower), aim(o.lower, o.end, l.lower, l.end)
	}
	for side, arm := range their.arms {
		aims[their.legs[side].end] = vmath.NoRotation // Both feet lie flat already.
		hand := aims[arm.lower]
		if along := swing(hand.Rotate(their.knuckles(side)), own.knuckles(side)); isWithin(along, vmath.NoRotation, mostHandAim) {
			hand = along.Mul(hand)
		}
		aims[arm.end] = hand
		for finger, joints := range their.fingers[side] {
			above, sources := hand, own.fingers[side][finger]
			for i := range min(len(joints), len(sources)) {
				if next, theirNext := t.from.tipOf(sources[i]), t.to.tipOf(joints[i]); next != nil && theirNext != nil {
					above = swing(above.Rotate(their.line(joints[i], theirNext)), own.line(sources[i], next)).Mul(above)
				}
				aims[joints[i]] = above
			}
		}
	}
	return aims
}

// knuckles points from the wrist to the middle of the knuckles, and is zero for a hand without fingers.
func (s *stance) knuckles(side int) (sum vmath.Vec3) {
	for _, finger := range s.fingers[side][1:] {
		if len(finger) > 0 {
			sum = sum.Add(s.line(s.arms[side].end, finger[0]))
		}
	}
	return sum
}

func (r *rig) tipOf(joint *scene.Node) *scene.Node {
	if len(joint.Children) != 1 || joint.Children[0].Mesh != nil {
		return nil
	}
	return joint.Children[0]
}

// A twist bone takes a share of the roll of the hand or foot, so that the skin between does not wring.
type twist struct {
	lower, end *scene.Node
	axis       vmath.Vec3 // of the lower bone, when matched
	share      float64
}

func (t *transfer) twists(aims map[*scene.Node]vmath.Quat) map[*scene.Node]*twist {
	twists := map[*scene.Node]*twist{}
	if t.their.body == nil {
		return twists
	}
	for _, l := range t.their.limbs() {
		if t.sources[l.lower].node == nil || t.sources[l.end].node == nil {
			continue
		}
		along := t.their.line(l.lower, l.end)
		for _, node := range t.to.subtree(l.lower) {
			if _, isDriven := t.sources[node]; !isDriven && t.to.names[node].isTwist && !t.to.holds(l.end, node) {
				share := t.their.line(l.lower, node).Dot(along) / along.Dot(along)
				twists[node] = &twist{l.lower, l.end, aims[l.lower].Rotate(along).Normalize(), min(max(share, 0.25), 0.75)}
			}
		}
	}
	return twists
}
