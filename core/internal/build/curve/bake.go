package curve

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// Signal is a few numbers that change with some curves.
type Signal struct {
	// Curves are all that the signal depends on.
	Curves []*Curve
	Width  int
	// IsRotation says that the four numbers are a unit quaternion.
	IsRotation bool
	// Tolerance is the error that does not matter, in the signal's unit or in radians.
	Tolerance float64
	// Gain, unless it is 0, says that the signal's numbers or angles are just its curves times this.
	Gain float64
	At   func(time int64, value []float64)
}

// Keys is a baked signal. Times are seconds from the start.
type Keys struct {
	Times, Values []float32
	Stepped       bool
}

// Baker turns signals into keys between which linear interpolation is exact enough.
type Baker struct {
	Start, Stop int64
	// Rate is the number of samples per second. Unless FixedRate is set, the curves' own keys are sampled
	// too, and so is whatever lies between samples that interpolation would miss.
	Rate      float64
	FixedRate bool
	// Budget is how many more values may be read or stored. As it runs low, sampling gets coarser; below zero, it has failed.
	Budget int
	// Coarsened counts the signals that the budget kept from being followed closely.
	Coarsened int

	signal    *Signal
	cost      int // of one sample
	allowance int // the samples that the signal may still take
	starved   bool
	plan      []int64
	merged    []int64
	times     []int64
	values    []float64
	stack     []float64
	kept      []int
	shared    []float32 // the times of an earlier signal
}

const (
	maxSamples = 1 << 20 // of one signal, beyond its own keys
	// Between frames an error may be this share of the whole motion, or this angle.
	looseShare = 2e-4
	looseAngle = 2e-3
	// Frames that are keyed and turn less than this (20 degrees) were baked by the exporter. What lies
	// between them was never seen, and where Euler angles flip it is wrong.
	bakedTurn = 0.35
	// No round number of turns hides at this share of an interval.
	offBeat = 0.2763932
)

// Bake samples a signal. The first key is at 0 and the last at the end, unless those are the same.
func (b *Baker) Bake(signal *Signal) Keys {
	b.signal, b.cost, b.starved = signal, max(signal.Width, len(signal.Curves)), false
	b.allowance = min(maxSamples, b.Budget/8/b.cost)
	curves := slices.DeleteFunc(slices.Clone(signal.Curves), signal.ignores)
	straight := !slices.ContainsFunc(curves, func(c *Curve) bool { return c.segments != nil })
	keysSuffice := len(curves) == 0 || straight && signal.Gain != 0 && !signal.IsRotation && !b.FixedRate
	if from, to := b.planKeys(curves); !keysSuffice && b.Budget >= 0 {
		b.planFrames(from, to)
	}
	if b.Budget -= len(b.plan) * b.cost; b.Budget < 0 {
		return Keys{}
	}
	b.times = append(b.times[:0], b.plan...)
	b.values = slices.Grow(b.values[:0], len(b.plan)*signal.Width)[:len(b.plan)*signal.Width]
	for i, time := range b.times {
		signal.At(time, b.value(i))
	}
	if !keysSuffice && !b.FixedRate {
		b.refine(curves, straight)
	}
	if b.starved {
		b.Coarsened++
	}
	return b.reduce()
}

// ignores tells whether a curve is constant, but for the noise that baking leaves in most.
func (s *Signal) ignores(c *Curve) bool {
	return !c.Varies() || s.Gain != 0 && c.spread*s.Gain < s.Tolerance/2 && !c.Before.moves() && !c.After.moves()
}

func (b *Baker) value(sample int) []float64 {
	return b.values[sample*b.signal.Width:][:b.signal.Width]
}

// refine adds samples between those that interpolation does not join well.
func (b *Baker) refine(curves []*Curve, straight bool) {
	width, planned := b.signal.Width, len(b.times)
	tolerance := max(b.signal.Tolerance, looseAngle)
	if !b.signal.IsRotation {
		tolerance = max(b.signal.Tolerance, looseShare*b.extent())
	}
	frame := int64(1.01 * float64(Second) / b.Rate)
	if straight && b.signal.IsRotation && areAllBaked(curves, frame) && turnsSlowly(b.values) {
		return
	}

	// The refined samples are built after the planned ones, and then take their place.
	b.times, b.values = append(b.times, b.times[0]), append(b.values, b.value(0)...)
	for i := 1; i < planned; i++ {
		baked := straight && b.signal.IsRotation && angle(b.value(i-1), b.value(i)) < bakedTurn &&
			areBaked(curves, b.times[i-1]/2+b.times[i]/2, frame)
		b.stack = append(b.stack[:0], b.value(i)...)
		if baked {
			b.times, b.values = append(b.times, b.times[i]), append(b.values, b.stack...)
		} else {
			b.reach(b.times[i], tolerance, !straight || b.signal.IsRotation)
		}
	}
	b.times, b.values = slices.Delete(b.times, 0, planned), slices.Delete(b.values, 0, planned*width)
}

// areAllBaked is areBaked for all times at once, as in most exported clips.
func areAllBaked(curves []*Curve, frame int64) bool {
	for _, c := range curves {
		if c.Before.moves() || c.After.moves() {
			return false
		}
		for key, next := range c.times[1:] {
			if next-c.times[key] > frame && c.turnsFast(key, frame) {
				return false
			}
		}
	}
	return true
}

func (c *Curve) turnsFast(key int, frame int64) bool {
	const slowTurn = 5 // degrees per frame
	return math.Abs(c.secant(key, key+1))*Seconds(frame) > slowTurn
}

func turnsSlowly(rotations []float64) bool {
	for ; len(rotations) >= 8; rotations = rotations[4:] {
		if both := (*[8]float64)(rotations); !(angle(both[:4], both[4:]) < bakedTurn) {
			return false
		}
	}
	return true
}

// areBaked tells whether at a time each curve has keys on both sides within a frame, or hardly turns.
func areBaked(curves []*Curve, time, frame int64) bool {
	for _, c := range curves {
		key := c.seek(time)
		if time < c.times[0] || key+1 == len(c.times) {
			if c.Before.moves() || c.After.moves() {
				return false
			}
		} else if c.times[key+1]-c.times[key] > frame && c.turnsFast(key, frame) {
			return false
		}
	}
	return true
}

// reach appends samples up to a time whose value is on top of the stack, halving the way as needed.
// A curve that may wind can cross the straight line just in the middle, so it is tried twice.
func (b *Baker) reach(time int64, tolerance float64, mayWind bool) {
	width, from := b.signal.Width, b.times[len(b.times)-1]
	top := len(b.stack) - width
	if span := time - from; span > 4*b.gap(time) {
		if mayWind && b.strays(from+int64(float64(span)*offBeat), offBeat, top, tolerance) || b.strays(from+span/2, 0.5, top, tolerance) {
			b.stack = slices.Grow(b.stack, width)[:top+2*width]
			b.signal.At(from+span/2, b.stack[top+width:])
			b.reach(from+span/2, tolerance, mayWind)
			b.reach(time, tolerance, mayWind)
			return
		}
	}
	b.times, b.values = append(b.times, time), append(b.values, b.stack[top:]...)
	b.stack = b.stack[:top]
}

// strays tells whether the signal is off the line from the last sample to the top of the stack.
func (b *Baker) strays(time int64, share float64, top int, tolerance float64) bool {
	if b.allowance--; b.allowance < 0 {
		b.starved = true
		return false
	}
	b.Budget -= b.cost
	width := b.signal.Width
	b.stack = slices.Grow(b.stack, width)
	from, to, actual := b.value(len(b.times)-1), b.stack[top:top+width], b.stack[top+width:top+2*width]
	b.signal.At(time, actual)
	if b.signal.IsRotation {
		between := vmath.Quat(from).Slerp(vmath.Quat(to), share)
		return angle(actual, between[:]) > tolerance
	}
	for i, value := range actual {
		if math.Abs(from[i]+(to[i]-from[i])*share-value) > tolerance+Precision*math.Abs(value) {
			return true
		}
	}
	return false
}

// extent returns how far the samples get from the first.
func (b *Baker) extent() (extent float64) {
	for sample := range b.times {
		for i, value := range b.value(sample) {
			if distance := math.Abs(value - b.values[i]); distance > extent {
				extent = distance
			}
		}
	}
	return extent
}
