package curve

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// Interpolation is how a curve gets from a key to the next.
type Interpolation uint8

// The interpolations.
const (
	Linear   Interpolation = iota
	Cubic                  // a Bézier curve in time and value
	Hold                   // keeps the first key's value
	HoldNext               // takes the second key's value at once
)

// Tangent is one end of a cubic segment. Its slope is per second, and its weight a share of the segment's duration.
type Tangent struct{ Slope, Weight float64 }

// DefaultWeight is the weight of a tangent that has none: with it, time passes evenly along the segment.
const DefaultWeight = 1.0 / 3

// Style is how a curve leaves a key and arrives at the next.
type Style struct {
	Interpolation     Interpolation
	Leaving, Arriving Tangent
	// Rule, if set for a cubic key, works out the slopes on both of its sides.
	Rule Rule
}

// A Rule derives the slopes at a key from its neighbours.
type Rule interface {
	Slopes(k Knot) (in, out float64)
}

// Knot is a key with what lies on each side. A key at an end has the same on both.
type Knot struct {
	In, Out       Tangent // as the styles state them
	Before, After float64 // the slopes of the straight lines to the neighbours
	Lead, Trail   float64 // the durations, in seconds
	IsEnd         bool
}

// TCB is the rule of Kochanek and Bartels. Its zero value gives a Catmull-Rom spline.
type TCB struct{ Tension, Continuity, Bias float64 }

// Slopes implements Rule.
func (t TCB) Slopes(k Knot) (in, out float64) {
	before, after := k.Before*(1-t.Tension)*(1+t.Bias)/2, k.After*(1-t.Tension)*(1-t.Bias)/2
	return before*(1-t.Continuity) + after*(1+t.Continuity), before*(1+t.Continuity) + after*(1-t.Continuity)
}

// Run is the style of some consecutive keys.
type Run struct {
	Style
	Count int
}

func stylesOf(runs []Run, keys int) []*Style {
	styles := make([]*Style, 0, keys)
	for i := range runs {
		for range min(runs[i].Count, keys-len(styles)) {
			styles = append(styles, &runs[i].Style)
		}
	}
	for plain := new(Style); len(styles) < keys; {
		styles = append(styles, plain)
	}
	return styles
}

// shape works out the segments between the keys.
func (c *Curve) shape(styles []*Style) {
	c.segments = make([]segment, len(c.times)-1)
	for key := range c.segments {
		style := styles[key]
		c.segments[key] = segment{style.Interpolation, style.Leaving.sound(), style.Arriving.sound()}
	}
	for key, style := range styles[:len(c.times)] {
		if style.Interpolation == Cubic && style.Rule != nil && len(c.segments) > 0 {
			c.applyRule(key, style)
		}
	}
	for key := range c.segments {
		s := &c.segments[key]
		if s.kind == Cubic && !vmath.Finite(s.leaving.Slope+s.arriving.Slope) {
			s.kind = Linear
		}
		if s.kind == Cubic && (s.leaving.Slope != 0 || s.arriving.Slope != 0) {
			c.spread = math.Inf(1)
		}
	}
}

func (t Tangent) sound() Tangent {
	// Files store a third as 0.3333.
	if !(t.Weight >= 0) || math.Abs(t.Weight-DefaultWeight) < 2e-4 {
		return Tangent{t.Slope, DefaultWeight}
	}
	return Tangent{t.Slope, min(t.Weight, 1)}
}

func (c *Curve) applyRule(key int, style *Style) {
	left, right := max(key-1, 0), min(key, len(c.segments)-1)
	in, out := &c.segments[left].arriving, &c.segments[right].leaving
	if key == 0 {
		in = &Tangent{Weight: DefaultWeight}
	} else if key == len(c.segments) {
		out = &Tangent{style.Leaving.Slope, DefaultWeight}
	}
	in.Slope, out.Slope = style.Rule.Slopes(Knot{
		In: *in, Out: *out, Before: c.secant(left, left+1), After: c.secant(right, right+1),
		Lead: Seconds(c.times[left+1] - c.times[left]), Trail: Seconds(c.times[right+1] - c.times[right]),
		IsEnd: left == right,
	})
}
