package curve

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// Ticks converts seconds. What is no number, or out of range, gives a time that New drops.
func Ticks(seconds float64) int64 {
	ticks := math.Round(seconds * float64(Second))
	if !(math.Abs(ticks) <= float64(MaxTime)) {
		return math.MaxInt64
	}
	return int64(ticks)
}

// Point is a time in seconds and a value.
type Point struct{ Time, Value float64 }

// Key is a key as curve editors show it.
type Key struct {
	Point
	// Interpolation leads to the next key.
	Interpolation Interpolation
	// In and Out are the Bézier handles before and after the key, unless it has a Rule.
	In, Out Point
	Rule    Rule
}

// FromKeys is New for keys with handles.
func FromKeys(keys []Key) (c *Curve, dropped int) {
	times, values, runs := make([]int64, len(keys)), make([]float32, len(keys)), make([]Run, len(keys))
	for i, key := range keys {
		next := keys[min(i+1, len(keys)-1)]
		span := next.Time - key.Time
		times[i], values[i] = Ticks(key.Time), float32(key.Value)
		runs[i] = Run{Style{key.Interpolation, key.toward(key.Out, span), next.toward(next.In, -span), key.Rule}, 1}
	}
	return New(times, values, runs)
}

// toward returns the tangent of a handle, in a segment that runs from the key for a signed duration.
func (k *Key) toward(handle Point, span float64) Tangent {
	if k.Rule != nil {
		return Tangent{Weight: DefaultWeight}
	}
	// A handle straight above its key has no slope, and one that is a little to the side does the same.
	weight := max((handle.Time-k.Time)/span, 1e-6)
	return Tangent{(handle.Value - k.Value) / (weight * span), weight}
}

// Triple is a vector whose components may each have a curve.
type Triple struct {
	Curves [3]*Curve
	// Rest has the values of the components without one.
	Rest vmath.Vec3
}

// At returns the vector at a time.
func (t *Triple) At(time int64) vmath.Vec3 {
	value := t.Rest
	for i, c := range t.Curves {
		if c != nil {
			value[i] = c.At(time)
		}
	}
	return value
}

// Span returns the times of the first and the last key of some curves, which may be nil.
func Span(curves []*Curve) (start, stop int64) {
	start, stop = MaxTime, -MaxTime
	for _, c := range curves {
		if c != nil {
			start, stop = min(start, c.times[0]), max(stop, c.times[len(c.times)-1])
		}
	}
	return start, max(start, stop)
}
