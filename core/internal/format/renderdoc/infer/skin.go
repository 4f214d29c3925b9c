package infer

import (
	"fmt"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// maxJoint bounds the nodes that one number in a file can ask for.
const maxJoint = 4095

// fullWeight is what the weights of a vertex add up to: 1, or the largest integer of their size.
func fullWeight(a *attribute) float64 {
	switch {
	case !a.whole || a.within(0, 1):
		return 1
	case a.within(0, 255):
		return 255
	}
	return 65535
}

// sumsToOne reports whether the components of the attributes together are a vertex's weights.
func sumsToOne(a *attribute, more ...*attribute) bool {
	full := fullWeight(a)
	isFull := func(sum float64) bool { return math.Abs(sum/full-1) < 0.02 }
	if len(more) > 0 {
		return a.within(0, full) && more[0].within(0, full) &&
			agreeing(a, more[0], func(p, q value) bool { return isFull(p.sum() + q.sum()) }) > 0.95
	}
	// Some vertices may be bound to nothing.
	bound := a.share(func(v value) bool { return isFull(v.sum()) })
	return a.within(0, full*1.001) && bound > 0.5 && bound+a.share(func(v value) bool { return v.sum() == 0 }) > 0.95
}

// findSkin looks for weights and the joint numbers that go with them. One is of no use without the other, except
// that joints with a telling name and no weights bind each vertex to its first.
func (m *mapping) findSkin() {
	w, weightsChosen := m.chosen["weights"]
	j, jointsChosen := m.chosen["joints"]
	var extra *attribute
	if !weightsChosen {
		w = m.best(m.weightsScore)
	}
	if w != nil {
		extra = m.extraWeights(w)
	}
	if !jointsChosen {
		j = m.best(func(a *attribute) float64 { return bonus(a != extra, m.jointsScore(a, w)) })
	}
	if j == nil || weightsChosen && w == nil && !jointsChosen {
		if w != nil && (weightsChosen || w.says == weights) {
			w.role = ""
			w.explain("It holds weights, but no attribute holds their joints.")
			m.log.Warn("weights-without-joints", 1, "The weights in %s were left out, as no attribute holds their joints. If one does, add %v.",
				w.name, diag.Flag("column", "joints=NAME"))
		}
		return
	}
	if w != nil && w.constant() && j.constant() && !jointsChosen && !weightsChosen && j.says != joints {
		return
	}
	m.joints = []*attribute{j}
	m.assignSkin(j, "joints", joints, "Its values are small whole numbers that go with the weights.")
	if w == nil {
		return
	}
	m.weights = []*attribute{w}
	m.assignSkin(w, "weights", weights, "Its values add up to 1, and come with whole numbers.")
	if extra == nil {
		return
	}
	if more := m.best(func(a *attribute) float64 { return bonus(a != extra, m.jointsScore(a, extra)) }); more != nil {
		m.joints, m.weights = append(m.joints, more), append(m.weights, extra)
		m.assign(more, "joints", true, diag.Say("It holds each vertex's further joints."))
		m.assign(extra, "weights", true, diag.Say("It holds the rest of each vertex's weights."))
	}
}

func (m *mapping) assignSkin(a *attribute, role string, says meaning, why diag.Template) {
	if a.says == says {
		why = "Its name says so."
	}
	if a.role == "" {
		m.assign(a, role, a.says == says, diag.Say(why))
	}
}

func (m *mapping) weightsScore(a *attribute) float64 {
	if a.isOutput || a.constant() && a.high[0] == 0 {
		return 0
	}
	if a.says == weights && a.within(0, fullWeight(a)*1.001) {
		return 3
	}
	if a.width() < 2 || a.says == color && a.width() < 4 || a.says == texCoord && a.width() < 3 {
		return 0
	}
	// The first of two sets holds the greater weights.
	leads := a.width() == 4 && a.share(func(v value) bool { return v.sum() >= fullWeight(a)/2 }) > 0.9
	return bonus(sumsToOne(a) || leads && m.extraWeights(a) != nil, 1+bonus(!a.constant(), 0.5)+bonus(a.width() == 4, 0.25))
}

// extraWeights returns the attribute that makes up what the weights lack, or nil.
func (m *mapping) extraWeights(w *attribute) *attribute {
	if w.width() < 4 || !w.within(0, fullWeight(w)) {
		return nil
	}
	return m.best(func(a *attribute) float64 {
		return bonus(a != w && !a.constant() && (a.says == weights || !sumsToOne(w)) && sumsToOne(w, a), 1)
	})
}

func (m *mapping) jointsScore(a, w *attribute) float64 {
	named := a.says == joints
	numbers := a.whole && a.within(-1, math.MaxUint16) || named && a.inByteSteps()
	if a == w || a.isOutput || !numbers {
		return 0
	}
	if named {
		return bonus(w != nil || !a.constant(), 10)
	}
	if w == nil || a.width() < w.width() || a.says == color && w.says != weights || a.within(0, 1) && (a.constant() || w.whole && a.varies[1]) {
		return 0
	}
	// Where there is a weight, there is a joint that the vertex has not named yet.
	distinct := agreeing(a, w, func(numbers, shares value) bool {
		for c, share := range shares {
			if share > 0 && (numbers[c] > maxJoint || shares[0] > 0 && c > 0 && numbers[c] == numbers[0]) {
				return false
			}
		}
		return true
	})
	apart := math.Abs(float64(slices.Index(m.attributes, a) - slices.Index(m.attributes, w)))
	return bonus(distinct > 0.5, 1+2*distinct+0.5/apart-bonus(isByteColor(a), 1.5))
}

// bind puts the influences on the geometry, and returns the number of joints.
func (m *mapping) bind(g *scene.Geometry) (count int) {
	var influences []mesh.Influence
	var lost int
	steps, full := 1.0, 1.0
	if m.joints[0].inByteSteps() {
		steps = 255
	}
	if len(m.weights) > 0 {
		full = fullWeight(m.weights[0])
	}
	mesh.SetInfluences(g, func(vertex int) []mesh.Influence {
		influences = influences[:0]
		for set, j := range m.joints {
			numbers, shares := j.at(uint32(vertex)), m.shares(set, uint32(vertex), full)
			for c, share := range shares[:j.width()] {
				switch number := math.Round(numbers[c] * steps); {
				case share > 0 && number >= 0 && number <= maxJoint:
					influences = append(influences, mesh.Influence{Joint: int32(number), Weight: float32(share)})
					count = max(count, int(number)+1)
				case share > 0:
					lost++
				}
			}
		}
		return influences
	})
	m.log.Warn("joint-range", lost, "Weights on joints outside 0 to %d in %s were left out. If it holds no joints, set %v.",
		maxJoint, m.joints[0].name, diag.Flag("column", "joints=NAME"))
	return max(count, 1)
}

// shares returns a vertex's weights. Where there are fewer than joints, the next joint takes what is left.
func (m *mapping) shares(set int, vertex uint32, full float64) value {
	if len(m.weights) == 0 {
		return value{1}
	}
	w := m.weights[set]
	shares := w.at(vertex)
	if rest := full - shares.sum(); w.width() < m.joints[set].width() && rest > full/200 {
		shares[w.width()] = rest
	}
	return shares
}

// identitySkin returns joints that leave the mesh as it is, under one root. The capture has no skeleton, but an
// editor shows their weights as vertex groups.
func identitySkin(name string, count int) (*scene.Skin, *scene.Node) {
	skin, root := &scene.Skin{Name: name}, scene.NewNode(name+"_joints")
	for number := range count {
		skin.Joints = append(skin.Joints, scene.NewNode(fmt.Sprint("joint_", number)))
		skin.InverseBinds = append(skin.InverseBinds, vmath.Identity)
	}
	root.Children = slices.Clone(skin.Joints)
	return skin, root
}
