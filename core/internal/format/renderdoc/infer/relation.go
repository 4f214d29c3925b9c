package infer

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// What an affine map of the positions may leave of the clip position's size.
const (
	rigidMisfit = 0.01
	bentMisfit  = 0.3
)

// IsOneDraw reports whether the VS Output that was joined can have come from the input. A shader may move
// vertices in any way, so what is no plain transform takes other signs, and fewer if the files are named alike.
func (d *Draw) IsOneDraw(namedAlike bool) bool {
	switch misfit := d.misfit(); {
	case misfit < rigidMisfit:
		return true
	case namedAlike:
		return misfit < bentMisfit || d.hasWeights() || d.passesValuesOn()
	}
	return d.hasWeights() && d.passesValuesOn()
}

// misfit is how far the clip position is from a transform of the input's positions; 0 if there are none to try.
func (d *Draw) misfit() float64 {
	places := slices.DeleteFunc(slices.Clone(d.attributes), func(a *attribute) bool { return !couldBePosition(a) })
	if named := slices.IndexFunc(places, func(a *attribute) bool { return a.says == position && !a.constant() }); named >= 0 {
		places = places[named : named+1]
	}
	least := bonus(len(places) > 0, 1)
	for _, a := range places {
		least = min(least, unexplained(a, d.clip()))
	}
	return least
}

// unexplained returns the share of the clip position's spread that no affine map of an attribute accounts for.
// Unlike a fit, it also works for values that lie in a plane or a line.
func unexplained(a, clip *attribute) float64 {
	from, to := finitePairs(a, clip)
	centre(from)
	centre(to)
	dot := func(p []value, i int, q []value, j int) (sum float64) {
		for row := range p {
			sum += p[row][i] * q[row][j]
		}
		return sum
	}
	spreadOf := func(v []value) float64 { return dot(v, 0, v, 0) + dot(v, 1, v, 1) + dot(v, 2, v, 2) + dot(v, 3, v, 3) }
	noise, before := float64(len(from))*printError*printError, spreadOf(to)
	for axis := range 3 {
		square := dot(from, axis, from, axis)
		if square <= noise {
			continue
		}
		takeOut := func(v []value, c int) {
			along := dot(v, c, from, axis) / square
			for row := range v {
				v[row][c] -= along * from[row][axis]
			}
		}
		for c := range 4 {
			if takeOut(to, c); c > axis {
				takeOut(from, c)
			}
		}
	}
	return math.Sqrt(max(spreadOf(to)-16*noise, 0) / max(before, math.SmallestNonzeroFloat32))
}

func (d *Draw) hasWeights() bool {
	return d.first(func(a *attribute) bool {
		return !a.isOutput && !a.constant() && (a.says == weights || a.says == joints || a.width() > 2 && sumsToOne(a))
	}) != nil
}

// passesValuesOn reports whether an output starts with the first two numbers of an input, as UVs mostly do.
func (d *Draw) passesValuesOn() bool {
	return d.first(func(in *attribute) bool {
		return !in.isOutput && in.varies[0] && d.first(func(out *attribute) bool {
			return out.isOutput && nearly(out.high[0], in.high[0]) &&
				agreeing(in, out, func(p, q value) bool { return nearly(p[0], q[0]) && nearly(p[1], q[1]) }) == 1
		}) != nil
	}) != nil
}

// warnOfBending says when the VS Output shows another shape than the model, which has the input's.
func (m *mapping) warnOfBending() {
	if clip := m.clip(); clip != nil && !m.place.isOutput && len(m.joints) == 0 && unexplained(m.place.attribute, clip) >= rigidMisfit {
		m.log.Warn("output-differs", 1, "%s is no plain transform of it: the shader bends the mesh, or they are different draws. The model has the VS Input's shape; %v converts both.",
			diag.File(clip.path), diag.Flag("pair", "no"))
	}
}
