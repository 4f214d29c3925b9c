package curve

import (
	"cmp"
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// The flags of a key, as 7.x files store them.
const (
	Constant = 0x2
	Linear   = 0x4
	Cubic    = 0x8

	ConstantNext = 0x100 // with Constant

	Auto            = 0x100 // these go with Cubic
	TCB             = 0x200
	User            = 0x400
	Broken          = 0x800
	Clamp           = 0x1000
	TimeIndependent = 0x2000
	Progressive     = 0x4000
)

// DefaultWeight is the weight of a tangent that has none: with it, time passes evenly along the segment.
const DefaultWeight = 1.0 / 3

// Style is how a curve leaves a key and arrives at the next.
type Style struct {
	Flags uint32
	// Data holds the slopes of the leaving and arriving tangents. For automatic tangents it holds their
	// biases instead, and for TCB the key's tension, continuity and bias.
	Data    [3]float64
	Weights [2]float64 // leaving, arriving
}

// Run is the style of some consecutive keys.
type Run struct {
	Style
	Count int
}

func (s *Style) kind() segmentKind {
	switch {
	case s.Flags&Cubic != 0:
		return cubic
	case s.Flags&Constant == 0:
		return linear
	case s.Flags&ConstantNext != 0:
		return holdNext
	}
	return hold
}

func stylesOf(runs []Run, keys int) []*Style {
	styles := make([]*Style, 0, keys)
	for i := range runs {
		for range min(runs[i].Count, keys-len(styles)) {
			styles = append(styles, &runs[i].Style)
		}
	}
	for plain := (&Style{Flags: Linear}); len(styles) < keys; {
		styles = append(styles, plain)
	}
	return styles
}

// shape works out the segments between the keys.
func (c *Curve) shape(styles []*Style) {
	c.segments = make([]segment, len(c.times)-1)
	for key := range c.segments {
		s, style := &c.segments[key], styles[key]
		s.kind = style.kind()
		s.leaving = tangent{style.Data[0], soundWeight(style.Weights[0])}
		s.arriving = tangent{style.Data[1], soundWeight(style.Weights[1])}
	}
	for key, style := range styles[:len(c.times)] {
		c.settleTangents(key, style)
	}
	for key := range c.segments {
		s := &c.segments[key]
		if s.kind == cubic && !vmath.Finite(s.leaving.slope+s.arriving.slope) {
			s.kind = linear
		}
		if s.kind == cubic && (s.leaving.slope != 0 || s.arriving.slope != 0) {
			c.spread = math.Inf(1)
		}
	}
}

func soundWeight(weight float64) float64 {
	// Files store a third as 0.3333.
	if !(weight >= 0) || math.Abs(weight-DefaultWeight) < 2e-4 {
		return DefaultWeight
	}
	return min(weight, 1)
}

// A knot is a key with what lies on each side. A key at an end has the same on both.
type knot struct {
	in, out           *tangent
	before, after     float64 // the secants
	lead, trail       float64 // the durations, in seconds
	isEnd, isFlatSide bool
}

func (c *Curve) knotAt(key int) knot {
	left, right := max(key-1, 0), min(key, len(c.segments)-1)
	k := knot{
		in: &c.segments[left].arriving, out: &c.segments[right].leaving,
		before: c.secant(left, left+1), after: c.secant(right, right+1),
		lead: Seconds(c.times[left+1] - c.times[left]), trail: Seconds(c.times[right+1] - c.times[right]),
		isEnd: left == right,
	}
	k.isFlatSide = k.before == 0 || k.after == 0
	if key == 0 {
		k.in = &tangent{weight: DefaultWeight}
	} else if key == len(c.segments) {
		k.out = &tangent{weight: DefaultWeight}
	}
	return k
}

// settleTangents computes the slopes on both sides of a key, where the file does not give them.
func (c *Curve) settleTangents(key int, style *Style) {
	if style.kind() != cubic || style.Flags&User != 0 || len(c.segments) == 0 {
		return
	}
	k := c.knotAt(key)
	if key == len(c.segments) {
		k.out.slope = style.Data[0]
	}
	if style.Flags&TCB != 0 {
		k.in.slope, k.out.slope = k.tcbSlopes(style.Data[0], style.Data[1], style.Data[2])
		return
	}
	k.in.slope, k.out.slope = k.autoSlope(style.Flags, -k.in.slope), k.autoSlope(style.Flags, k.out.slope)
}

// tcbSlopes follows Kochanek and Bartels.
func (k *knot) tcbSlopes(tension, continuity, bias float64) (in, out float64) {
	before, after := k.before*(1-tension)*(1+bias)/2, k.after*(1-tension)*(1-bias)/2
	return before*(1-continuity) + after*(1+continuity), before*(1+continuity) + after*(1-continuity)
}

// autoSlope is the slope that the neighbours suggest. The bias, in percent, leans it to one of them.
func (k *knot) autoSlope(flags uint32, bias float64) float64 {
	if flags&Clamp != 0 && k.isFlatSide || flags&Progressive != 0 && k.isEnd {
		return 0
	}
	share := k.lead / (k.lead + k.trail)
	slope := k.before*share + k.after*(1-share)
	if flags&TimeIndependent == 0 {
		slope = (k.before + k.after) / 2
		slope = k.lean(slope, bias)
	}
	if flags&Progressive != 0 {
		// No steeper than keeps each handle between the values of the keys.
		sign := math.Copysign(1, slope)
		limit := min(sign*k.before/max(k.in.weight, 1e-9), sign*k.after/max(k.out.weight, 1e-9))
		slope = sign * min(sign*slope, max(limit, 0))
	}
	return slope
}

func (k *knot) lean(slope, bias float64) float64 {
	amount := math.Abs(bias) / 100
	if bias > 0 {
		slope += (k.after - slope) * amount
	} else {
		slope += (k.before - slope) * amount
	}
	// Past 500%, the bias also leans a tangent by an amount of its own.
	if excess := amount - 5; excess > 0 {
		slope += math.Copysign(40*excess*excess, bias*cmp.Or(k.after-k.before, 1))
	}
	return slope
}
