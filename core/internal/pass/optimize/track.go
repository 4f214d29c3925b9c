package optimize

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// Keys are merged only across turns this small (the cosine of half the angle), where `between` is close to a slerp.
const leastCosine = 0.9

// A track is keys that are interpolated linearly, with the error that each of their numbers may have.
type track struct {
	times, values []float32
	width         int
	isRotation    bool
	tolerance     float64
}

func (t *track) key(i int) []float32 { return t.values[i*t.width:][:t.width] }

func (t *track) withKeys(times, values []float32) *track {
	other := *t
	other.times, other.values = times, values
	return &other
}

func dot(p, q []float32) float64 {
	return float64(p[0])*float64(q[0]) + float64(p[1])*float64(q[1]) + float64(p[2])*float64(q[2]) + float64(p[3])*float64(q[3])
}

// near takes a quaternion and its negation for the same.
func (t *track) near(p, q []float32, tolerance float64) bool {
	sign := float32(1)
	if t.isRotation && dot(p, q) < 0 {
		sign = -1
	}
	for i, value := range p {
		if math.Abs(float64(value-sign*q[i])) > tolerance {
			return false
		}
	}
	return true
}

// between gives the value at a time on the way from one key to another.
func (t *track) between(dst []float32, from, to int, time float32) {
	p, q := t.key(from), t.key(to)
	share := float64(time-t.times[from]) / float64(t.times[to]-t.times[from])
	if !t.isRotation {
		for i := range dst {
			dst[i] = p[i] + float32(float64(q[i]-p[i])*share)
		}
		return
	}
	cosine := dot(p, q)
	if math.Abs(cosine) < leastCosine {
		vmath.QuatAt(p, 0).Slerp(vmath.QuatAt(q, 0), share).Put(dst)
		return
	}
	// The first term of the series that turns a normalised blend into a slerp.
	share += float64((1 - math.Abs(cosine)) / 3 * share * (1 - share) * (1 - 2*share))
	rest := 1 - share
	scale := 1 / math.Sqrt(1-float64(2*share*rest*(1-math.Abs(cosine))))
	fromP, fromQ := rest*scale, math.Copysign(share*scale, cosine)
	for i := range dst {
		dst[i] = float32(float64(float64(p[i])*fromP) + float64(float64(q[i])*fromQ))
	}
}

// at gives the value at a time. `from` is a key at or before that time, or 0, and so is the result.
func (t *track) at(dst []float32, time float32, from int) int {
	for from+1 < len(t.times) && t.times[from+1] <= time {
		from++
	}
	if from+1 == len(t.times) || time <= t.times[from] {
		copy(dst, t.key(from))
	} else {
		t.between(dst, from, from+1, time)
	}
	return from
}

// isConstant is stricter than the tolerance, so that a slight movement such as breathing stays.
func (t *track) isConstant() bool {
	for i := range t.times {
		if !t.near(t.key(0), t.key(i), t.tolerance/4) {
			return false
		}
	}
	return true
}

// spans tells whether interpolating from one key to another passes all keys between them.
func (t *track) spans(from, to int, scratch []float32) bool {
	if t.isRotation && math.Abs(dot(t.key(from), t.key(to))) < leastCosine {
		return false
	}
	for i := from + 1; i < to; i++ {
		if t.between(scratch, from, to, t.times[i]); !t.near(scratch, t.key(i), t.tolerance) {
			return false
		}
	}
	return true
}

// reduced keeps the first and last key, and from each the farthest that a doubling search can reach.
func (t *track) reduced() *track {
	out, scratch := t.withKeys(t.times[:1:1], slices.Clone(t.key(0))), make([]float32, t.width)
	for from, last := 0, len(t.times)-1; from < last; {
		to, step := from+1, 1
		for ; to+step <= last && t.spans(from, to+step, scratch); step *= 2 {
			to += step
		}
		for step /= 2; step > 0; step /= 2 {
			if to+step <= last && t.spans(from, to+step, scratch) {
				to += step
			}
		}
		out.times, out.values, from = append(out.times, t.times[to]), append(out.values, t.key(to)...), to
	}
	return out
}

// withoutRepeats is for keys that step. It keeps the last, which says how long the clip is.
func (t *track) withoutRepeats() *track {
	out := t.withKeys(nil, nil)
	for i, time := range t.times {
		if i == 0 || i == len(t.times)-1 || !slices.Equal(t.key(i), t.key(i-1)) {
			out.times, out.values = append(out.times, time), append(out.values, t.key(i)...)
		}
	}
	return out
}

// resampled returns the track with keys at other times, or nil if that strays from its own.
func (t *track) resampled(times []float32, tolerance float64) *track {
	if slices.Equal(times, t.times) {
		return t.withKeys(times, t.values)
	}
	out, scratch, from := t.withKeys(times, make([]float32, len(times)*t.width)), make([]float32, t.width), 0
	for i, time := range times {
		from = t.at(out.key(i), time, from)
	}
	from = 0
	for i, time := range t.times {
		if from = out.at(scratch, time, from); !t.near(scratch, t.key(i), tolerance) {
			return nil
		}
	}
	return out
}
