package retarget

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// carry makes a clip of the clip file drive the character, so that each bone goes where it went there.
func (m *copier) carry(clip *scene.Clip, log *diag.Log) {
	type property struct {
		node *scene.Node
		path scene.Path
	}
	driven, end := map[property]bool{}, float32(0)
	var channels []*scene.Channel
	for _, c := range clip.Channels {
		driven[property{c.Node, c.Path}] = true
		if len(c.Times) > 0 {
			end = max(end, c.Times[len(c.Times)-1])
		}
		switch {
		case m.partners[c.Node] == nil:
			m.warnUnmatched(c.Node, log)
		case m.keepsLengths && c.Path == scene.TranslationPath && !m.holdsPose(c.Node, c.Path) && !departs(c):
		case c.Path != scene.WeightsPath:
			channels = append(channels, m.moved(c))
		case reorderWeights(c, m.partners[c.Node], log):
			channels = append(channels, c)
		}
	}

	// A clip has no channel for what stays as its own file was saved, which need not be the character's rest.
	times := slices.Compact([]float32{0, end})
	for _, node := range m.from.nodes {
		for _, path := range []scene.Path{scene.TranslationPath, scene.RotationPath, scene.ScalePath} {
			if driven[property{node, path}] || !m.holdsPose(node, path) {
				continue
			}
			held := m.moved(&scene.Channel{Node: node, Path: path, Times: times, Values: slices.Repeat(restValue(node, path), len(times))})
			if !isRest(held) {
				channels = append(channels, held)
			}
		}
	}
	clip.Channels = channels
}

// holdsPose tells whether a value that the clip never changes is part of its pose. The offsets between
// the bones of a skeleton with other proportions are not, nor is where a mesh or a camera was left.
func (m *copier) holdsPose(node *scene.Node, path scene.Path) bool {
	partner := m.partners[node]
	if partner == nil || partner.Skin != nil || isLens(partner) {
		return false
	}
	isInner := m.from.parents[m.from.parents[node]] != nil
	return path != scene.TranslationPath || m.sameProportions || !isInner
}

func restValue(node *scene.Node, path scene.Path) []float32 {
	value := make([]float32, 4)
	switch path {
	case scene.RotationPath:
		node.Rotation.Put(value)
		return value
	case scene.ScalePath:
		node.Scale.Put(value)
	default:
		node.Translation.Put(value)
	}
	return value[:3]
}

func isRest(held *scene.Channel) bool {
	rest, same, opposite := restValue(held.Node, held.Path), true, held.Path == scene.RotationPath
	for i, value := range rest {
		tolerance := 1e-5 * max(1, math.Abs(float64(value)))
		same = same && math.Abs(float64(value-held.Values[i])) <= tolerance
		opposite = opposite && math.Abs(float64(value+held.Values[i])) <= tolerance
	}
	return same || opposite
}

// boneSpace takes a character's bone's own space to that of its partner.
func (m *copier) boneSpace() vmath.Mat4 { return m.turn.Mul(vmath.Scaling(1 / m.offsetRatio)) }

// parentSpace takes the space of a node's parent to that of its partner's parent.
func (m *copier) parentSpace(node *scene.Node) vmath.Mat4 {
	parent := m.from.parents[node]
	anchor := parent
	for anchor != nil && m.partners[anchor] == nil {
		anchor = m.from.parents[anchor]
	}
	across, _ := m.boneSpace().Inverse()
	if anchor == nil {
		across = vmath.Scaling(m.sizeRatio)
	}
	between := func(r *rig, from, to *scene.Node) vmath.Mat4 {
		if from == to {
			return vmath.Identity
		}
		back, _ := r.worlds[to].Inverse()
		return back.Mul(r.worlds[from])
	}
	return between(m.to, m.partners[anchor], m.to.parents[m.partners[node]]).Mul(across).Mul(between(m.from, parent, anchor))
}

// moved turns a channel of a clip file's node into one of its partner.
func (m *copier) moved(c *scene.Channel) *scene.Channel {
	before, after := m.parentSpace(c.Node), m.boneSpace()
	_, turnBefore, scaleBefore := before.Decompose()
	_, turnAfter, scaleAfter := after.Decompose()
	c.Node = m.partners[c.Node]
	switch c.Path {
	case scene.TranslationPath:
		for i := range len(c.Values) / 3 {
			transform := before.Point
			if isTangent := c.Interpolation == scene.CubicSpline && i%3 != 1; isTangent {
				transform = before.Direction
			}
			transform(vmath.At(c.Values, i)).Put(c.Values[i*3:])
		}
	case scene.RotationPath:
		for i := range len(c.Values) / 4 {
			turnBefore.Mul(vmath.QuatAt(c.Values, i)).Mul(turnAfter).Put(c.Values[i*4:])
		}
	case scene.ScalePath:
		back, _ := m.turn.Inverse()
		for i := range back {
			back[i] = math.Abs(back[i]) * scaleBefore[1] * scaleAfter[1]
		}
		for i := range len(c.Values) / 3 {
			back.Direction(vmath.At(c.Values, i)).Put(c.Values[i*3:])
		}
	}
	return c
}
