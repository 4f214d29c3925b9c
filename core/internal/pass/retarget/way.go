package retarget

import (
	"maps"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// How far two humanoids may differ and still be one skeleton.
const (
	sameLength = 0.01 // legs
	sameRoll   = 25   // degrees
)

// A way carries the clips of one file to the character.
type way interface {
	carry(clip *scene.Clip, log *diag.Log)
	// pairs has the character's bone by the clip file's that drives it.
	pairs() map[*scene.Node]*scene.Node
	report(log *diag.Log)
}

// chooseWay returns nil when the skeletons cannot be paired.
func (m *merger) chooseWay(names *match) way {
	copying := newCopier(names)
	if m.Retarget == "no" {
		if names.fits() {
			return copying
		}
		return nil
	}
	copying.keepsLengths = !copying.sameProportions
	if t := humanoidTransfer(copying); t != nil {
		if m.Retarget != "yes" && names.fits() && copying.isExactFor(t) {
			return copying
		}
		return t
	}
	switch {
	case !names.fits() && len(names.chosen) == 0:
		return nil
	case m.Retarget != "yes" && names.fits() && copying.hasEachBonesAxes():
		return copying
	}
	return newTransfer(names, &stance{pose: names.from.worlds}, &stance{pose: names.to.worlds}, copying.sizeRatio)
}

// humanoidTransfer returns nil unless both are humanoids, with legs to measure by.
func humanoidTransfer(c *copier) *transfer {
	own, their := c.bodies()
	if own == nil {
		return nil
	}
	target := c.to.findStance(their, nil)
	var like map[*scene.Node]vmath.Quat
	if c.sameAxes && c.fits() && !target.isMade {
		like = c.standingRotations(target)
	}
	source := c.from.findStance(own, like)
	if !isRatio(source.leg() / target.leg()) {
		return nil
	}
	if source.up != worldUp && movesUpright(c.from, own, source.up) {
		source = source.upright()
	}
	return newTransfer(c.match, source, target, 1)
}

// standingRotations has the clip file's bones stand as the character's do.
func (c *copier) standingRotations(target *stance) map[*scene.Node]vmath.Quat {
	rotations := map[*scene.Node]vmath.Quat{}
	_, turn, _ := c.turn.Decompose()
	standing := func(node *scene.Node) vmath.Quat {
		if partner := c.partners[node]; partner != nil && c.to.holds(target.hips, partner) {
			return target.rotation(partner).Mul(turn.Inverse())
		}
		return c.from.worlds.rotation(node)
	}
	for node, partner := range c.partners {
		if c.to.holds(target.hips, partner) {
			rotations[node] = standing(c.from.parents[node]).Inverse().Mul(standing(node))
		}
	}
	return rotations
}

// movesUpright tells a body that only rests lying from one whose whole file has another axis up.
func movesUpright(r *rig, b *body, restingUp vmath.Vec3) bool {
	p := newPlayer(r, func(node *scene.Node) bool { return node == b.top() || node == b.legs[left].end })
	var up vmath.Vec3
	for _, clip := range r.scene.Clips {
		p.load(clip)
		start, end := clip.Span()
		for _, time := range []float32{start, (start + end) / 2, end} {
			p.seek(time)
			up = up.Add(p.at(b.top()).Sub(p.at(b.legs[left].end)))
		}
	}
	return up.Dot(worldUp) > up.Dot(restingUp)
}

// isExactFor tells whether copying poses the character as retargeting would, which is so for the same skeleton.
func (c *copier) isExactFor(t *transfer) bool {
	if !c.sameAxes || !c.sameProportions {
		return false
	}
	_, turn, _ := c.turn.Decompose()
	aims, areKnown := t.aims(), !t.own.isMade && !t.their.isMade
	for i, l := range t.their.limbs() {
		own := t.own.limbs()[i]
		for _, pair := range [][2]*scene.Node{{own.upper, l.upper}, {own.lower, l.lower}, {own.end, l.end}} {
			source, bone := pair[0], pair[1]
			if _, isChosen := c.chosen[source]; !isChosen && c.partners[source] != bone {
				return false
			}
			length := t.own.line(own.upper, own.lower).Length()*c.sizeRatio - t.their.line(l.upper, l.lower).Length()
			if bone == l.end {
				length = t.own.line(own.lower, own.end).Length()*c.sizeRatio - t.their.line(l.lower, l.end).Length()
			}
			if math.Abs(length) > sameLength*t.their.leg() ||
				areKnown && !isWithin(t.own.rotation(source).Mul(turn), aims[bone].Mul(t.their.rotation(bone)), sameRoll) {
				return false
			}
		}
	}
	return true
}

func (c *copier) pairs() map[*scene.Node]*scene.Node {
	pairs := maps.Clone(c.partners)
	maps.DeleteFunc(pairs, func(node, _ *scene.Node) bool { return !c.named[node] })
	return pairs
}

func (c *copier) report(log *diag.Log) {
	if !c.sameAxes {
		log.Warn("bone-axes-differ", 1, "Its bones have other axes than the character's, so the clip may pose it wrongly. Leave out %v to have it fitted.",
			diag.Flag("retarget", "no"))
	}
	if c.sizeRatio < 0.99 || c.sizeRatio > 1.01 {
		log.Warn("clip-rescaled", 1, "Its skeleton has another size than the character's, so its movement is scaled by %.4g.", c.sizeRatio)
	}
}

// pairs gives a bone that several of the character's share to the last of them.
func (t *transfer) pairs() map[*scene.Node]*scene.Node {
	pairs := map[*scene.Node]*scene.Node{}
	for _, l := range slices.Backward(t.links) {
		if l.source != nil && pairs[l.source.node] == nil {
			pairs[l.source.node] = l.node
		}
	}
	return pairs
}

func (t *transfer) report(log *diag.Log) {
	log.Guess("clip-retargeted", "retarget", "yes",
		"Its clips are fitted to the character's skeleton: bones turn as they did, the character keeps its proportions, and travel is scaled by %.4g.", t.size)
	t.guessPairs(t.pairs(), log)
	if t.own.isMade {
		log.Warn("no-standing-pose", 1, "The file does not show its skeleton standing, so such a pose was worked out, and hands, feet and head may be turned. "+
			"Export the clip with its skin, or saved in a T-pose.")
	}
	if t.their.isMade {
		log.Warn("no-standing-pose", 1, "The character does not stand at rest or in its bind pose, so such a pose was worked out, and hands, feet and head may be turned. "+
			"Export it in a T-pose or an A-pose.")
	}
}
