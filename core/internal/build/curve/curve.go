// Package curve evaluates animation curves, and bakes what depends on them into glTF's keys.
package curve

import (
	"math"
	"slices"
	"sort"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// Second is one second in the ticks that all times are given in. Every usual frame rate divides it.
const Second int64 = 46186158000

// MaxTime bounds all times, at about 290 days, so that sums of them cannot overflow.
const MaxTime int64 = 1 << 60

// Seconds converts ticks.
func Seconds(ticks int64) float64 { return float64(ticks) / float64(Second) }

// Curve is one number over time. It has at least one key, and is not safe for concurrent use.
type Curve struct {
	Before, After Extrapolation

	times    []int64
	values   []float32
	segments []segment // from each key to the next; nil when all are linear
	// spread is how far the curve gets from its first value. It is infinite where keys do not bound that.
	spread      float64
	hasTwinKeys bool // at one time, which make a jump
	cursor      int  // the key last used
}

type segment struct {
	kind              Interpolation
	leaving, arriving Tangent
}

// New makes a curve of the keys that are in order and finite, and counts the others. Curves may share
// their times. Keys past the last run are linear. Without keys there is no curve.
func New(times []int64, values []float32, runs []Run) (c *Curve, dropped int) {
	count := min(len(times), len(values))
	c = &Curve{times: times[:count], values: values[:count]}
	var styles []*Style
	if slices.ContainsFunc(runs, func(run Run) bool { return run.Interpolation != Linear }) {
		styles = stylesOf(runs, count)
	}
	if !c.measure() {
		c.dropUnsound(styles)
		c.measure()
	}
	dropped = max(len(times), len(values)) - len(c.times)
	if len(c.times) == 0 {
		return nil, dropped
	}
	if styles != nil {
		c.shape(styles)
	}
	return c, dropped
}

func isSound(time, earliest int64, value float32) bool {
	return time >= earliest && time <= MaxTime && vmath.Finite(value)
}

// measure finds the spread and any twin keys, and tells whether all keys are sound.
func (c *Curve) measure() bool {
	if len(c.times) == 0 {
		return true
	}
	values, before := c.values[:len(c.times)], c.times[0]
	low, high, twins := values[0], values[0], -1 // The first key is its own twin.
	for i, time := range c.times {
		if time <= before {
			if twins++; time < before {
				return false
			}
		}
		before = time
		if value := values[i]; value < low {
			low = value
		} else if value > high {
			high = value
		} else if math.IsNaN(float64(value)) {
			return false
		}
	}
	first := float64(values[0])
	c.spread, c.hasTwinKeys = max(float64(high)-first, first-float64(low)), twins > 0
	return c.times[0] >= -MaxTime && before <= MaxTime && vmath.Finite(c.spread)
}

func (c *Curve) dropUnsound(styles []*Style) {
	times, values, earliest := c.times, c.values, -MaxTime
	c.times, c.values = nil, nil
	for i, time := range times {
		if isSound(time, earliest, values[i]) {
			if styles != nil {
				styles[len(c.times)] = styles[i]
			}
			c.times, c.values, earliest = append(c.times, time), append(c.values, values[i]), time
		}
	}
}

// Varies tells whether the curve ever changes. A missing curve does not.
func (c *Curve) Varies() bool { return c != nil && c.spread > 0 }

// Keys returns the times of the keys, in order.
func (c *Curve) Keys() []int64 { return c.times }

// At returns the value at a time.
func (c *Curve) At(time int64) float64 {
	last := len(c.times) - 1
	switch {
	case c.spread == 0:
		return float64(c.values[0])
	case c.cursor+1 < last && c.times[c.cursor+1] == time && c.times[c.cursor+2] != time:
		c.cursor++ // Baked curves are sampled key after key.
		return float64(c.values[c.cursor])
	case time < c.times[0]:
		return c.extrapolate(c.Before, 0, c.times[0]-time)
	case time > c.times[last]:
		return c.extrapolate(c.After, last, time-c.times[last])
	}
	return c.within(time)
}

// seek returns the last key that is not after a time. Samples mostly come in order, so it is seldom far.
func (c *Curve) seek(time int64) int {
	times := c.times
	for key := c.cursor; key < c.cursor+2 && key < len(times) && times[key] <= time; key++ {
		if key+1 == len(times) || time < times[key+1] {
			c.cursor = key
			return key
		}
	}
	c.cursor = max(0, sort.Search(len(times), func(i int) bool { return times[i] > time })-1)
	return c.cursor
}

func (c *Curve) within(time int64) float64 {
	key := c.seek(time)
	from := float64(c.values[key])
	if time == c.times[key] {
		return from
	}
	to, span := float64(c.values[key+1]), c.times[key+1]-c.times[key]
	share := float64(time-c.times[key]) / float64(span)
	if c.segments != nil {
		switch s := &c.segments[key]; s.kind {
		case Hold:
			return from
		case HoldNext:
			return to
		case Cubic:
			seconds := Seconds(span)
			return bezier(from, from+s.leaving.Slope*s.leaving.Weight*seconds,
				to-s.arriving.Slope*s.arriving.Weight*seconds, to, s.parameter(share))
		}
	}
	return from + (to-from)*share
}

func bezier(a, b, c, d, u float64) float64 {
	v := 1 - u
	return v*v*(v*a+3*u*b) + u*u*(3*v*c+u*d)
}

// parameter finds where along the Bézier curve a share of the segment's time has passed.
func (s *segment) parameter(share float64) float64 {
	if s.leaving.Weight == DefaultWeight && s.arriving.Weight == DefaultWeight {
		return share
	}
	low, high := 0.0, 1.0
	for range 30 {
		if middle := (low + high) / 2; bezier(0, s.leaving.Weight, 1-s.arriving.Weight, 1, middle) < share {
			low = middle
		} else {
			high = middle
		}
	}
	return (low + high) / 2
}

// secant returns the slope of the straight line between two keys.
func (c *Curve) secant(from, to int) float64 {
	if c.times[from] == c.times[to] {
		return 0
	}
	return (float64(c.values[to]) - float64(c.values[from])) / Seconds(c.times[to]-c.times[from])
}
