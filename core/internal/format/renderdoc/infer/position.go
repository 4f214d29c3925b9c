package infer

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// maxTraced bounds the attributes whose rows are traced in search of the position.
const maxTraced = 16

// A placement is where the positions come from.
type placement struct {
	*attribute
	// unprojected is set when they are a clip position, and so end up in the camera's space.
	unprojected bool
}

// findPosition settles the position, or refuses the draw.
func (m *mapping) findPosition() error {
	a, isChosen := m.chosen["position"]
	if !isChosen {
		a = m.storedPosition()
	}
	if !isChosen && a == nil && m.clip() != nil {
		a = m.outputPosition()
	}
	if a == nil {
		return diag.Malformed("no attribute holds positions (the file has %v); name one with %v, or export the draw's VS Output",
			m.listNames(), diag.Flag("column", "position=NAME"))
	}
	m.place = placement{a, a == m.clip()}
	return nil
}

// storedPosition looks among the attributes of a VS Input.
func (m *mapping) storedPosition() *attribute {
	a := m.first(func(a *attribute) bool {
		return a.free() && !a.isOutput && a.says == position && a.width() >= 3 && !a.constant() && a.encoding == nil
	})
	if a == nil {
		traced := 0
		a = m.best(func(a *attribute) float64 {
			if !couldBePosition(a) || traced == maxTraced {
				return 0
			}
			traced++
			return m.positionScore(a)
		})
	}
	switch {
	case a == nil:
	case m.isSprite(a):
		a = a.part("xy")
		m.assign(a, "position", false, diag.Say("It is a position on a plane, and the other two numbers are its UV."))
	case a.says == position:
		m.assign(a, "position", true, diag.Say("Its name says so."))
	default:
		m.assign(a, "position", false, diag.Say("Of all attributes, its values join into the most likely shape."))
	}
	return a
}

// isSprite reports whether four numbers are a 2D position and a UV, as text and sprites are often drawn.
func (m *mapping) isSprite(a *attribute) bool {
	hasOwn := func(other *attribute) bool {
		return other != a && !other.isOutput && !other.constant() && (other.width() == 2 || other.encoding != nil && !other.whole)
	}
	return a.varies[2] && a.varies[3] && !a.within(0, 1) && a.part("zw").within(0, 1) && m.first(hasOwn) == nil
}

// couldBePosition rules out what both name and values show to be something else.
func couldBePosition(a *attribute) bool {
	if a.isOutput || a.width() < 2 || a.constant() && a.says != position && a.vertices() > 1 {
		return false
	}
	switch a.says {
	case normal, tangent, bitangent:
		return a.width() > 2 && a.encoding == nil
	case texCoord:
		return a.width() == 3 || a.width() == 4 && !a.varies[3]
	case color:
		return !a.within(0, 1) && !isByteColor(a)
	case joints:
		return !a.whole
	case weights:
		return !a.within(0, 1)
	}
	return true
}

// positionScore adds up the evidence. The strongest is that another attribute is the normal of the faces.
func (m *mapping) positionScore(a *attribute) float64 {
	t := newTrace(m.sample, a, m.attributes)
	v := m.layout.judge(t)
	score := 20 + 2*v.strength + t.compactness()
	// Under a flat-shaded mesh's normals or colours, each triangle shrinks to a point.
	score -= 3 * ratio(float64(3*t.surface(triangleList.join).collapsed), t.rows)
	if v.mode == scene.Triangles {
		s := t.surface(v.join)
		shared, clashing := s.sharing()
		score += 4*above(t.support(&s), 0.5, 0.9) + shared - 2*clashing
	}
	// Few of a mesh's corners coincide, whereas many share a colour or a joint.
	score += 2 * min(ratio(float64(6*len(t.points)), t.rows), 1)
	score += bonus(a.says == position, 4) + bonus(a == m.attributes[0], 0.75) - bonus(a.says != position && a.says != unknown, 1)
	if clip := m.clip(); clip != nil {
		score += bonus(unexplained(a, clip) < rigidMisfit, 3)
	}
	return score - m.likenessToOthers(a)
}

// likenessToOthers weighs the signs that an attribute has another role than the position.
func (m *mapping) likenessToOthers(a *attribute) float64 {
	isWeights := func(a *attribute) bool { return a.width() > 2 && sumsToOne(a) && !a.constant() }
	isJoints := a.whole && a.within(0, maxJoint) && m.first(func(w *attribute) bool { return w != a && isWeights(w) }) != nil
	inUnitRange := a.within(0, 1)
	return bonus(inUnitRange, 0.75) + bonus(a.varies[3], 1) + bonus(a.encoding != nil, 2.5) + bonus(a.encoding != nil && a.encoding != plain, 1.5) +
		bonus(a.width() == 2, 1.5) + bonus(a.width() == 2 && inUnitRange, 2) + bonus(a.width() == 4 && inUnitRange, 1) +
		bonus(a.inByteSteps() || isByteColor(a), 2) + bonus(isWeights(a), 3) + bonus(isJoints, 3)
}

// compactness is near 1 when rows mostly lie close to the one before, and 0 when they lie anywhere.
func (t *trace) compactness() float64 {
	var steps, spans []float64
	for _, run := range t.runs {
		for _, step := range t.steps(run) {
			if length := step.Length(); length > 0 && vmath.Finite(length) {
				steps = append(steps, length)
			}
		}
	}
	for i, point := range t.points {
		if length := point.Sub(t.points[(i*7+len(t.points)/2)%len(t.points)]).Length(); length > 0 && vmath.Finite(length) {
			spans = append(spans, length)
		}
	}
	if len(steps) < 12 || len(spans) == 0 {
		return 0
	}
	slices.Sort(steps)
	slices.Sort(spans)
	return max(1-steps[len(steps)/2]/spans[len(spans)/2], 0)
}

// positions returns three values for each vertex.
func (m *mapping) positions() []float32 {
	if m.place.unprojected {
		return m.unproject()
	}
	return m.place.gather(3)
}
