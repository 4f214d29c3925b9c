package curve

import (
	"math"
	"slices"
)

// Precision is the relative error that float32 keys have anyway.
const Precision = 2e-7

// Keys are not merged across more than a third of a turn, so that no viewer turns the other way.
const leastCosine = 0.5 // of half that angle

// reduce drops the samples that interpolation reproduces.
func (b *Baker) reduce() Keys {
	if b.signal.IsRotation {
		b.makeContinuous()
	}
	stepped := b.keepSteps()
	if !stepped {
		if b.signal.IsRotation {
			b.keepTurns()
		} else {
			b.keepCorners()
		}
		// Channels share their times in the output. Its own would cost a channel more than a few keys save.
		if len(b.kept)*(b.signal.Width+1) > len(b.times)*b.signal.Width && len(b.times) == len(b.plan) {
			b.kept = b.kept[:0]
			for sample := range b.times {
				b.kept = append(b.kept, sample)
			}
		}
	}
	width := b.signal.Width
	keys := Keys{make([]float32, len(b.kept)), make([]float32, len(b.kept)*width), stepped}
	for i, sample := range b.kept {
		keys.Times[i] = float32(Seconds(b.times[sample] - b.Start))
		to := keys.Values[i*width:][:width]
		for c, value := range b.values[sample*width:][:width] {
			to[c] = float32(value)
		}
	}
	if slices.Equal(keys.Times, b.shared) {
		keys.Times = b.shared
	} else if len(keys.Times) > 2 {
		b.shared = keys.Times
	}
	return keys
}

// makeContinuous picks for each quaternion the sign that is nearer to the one before.
func (b *Baker) makeContinuous() {
	for v := b.values; len(v) >= 8; v = v[4:] {
		if v[0]*v[4]+v[1]*v[5]+v[2]*v[6]+v[3]*v[7] < 0 {
			v[4], v[5], v[6], v[7] = -v[4], -v[5], -v[6], -v[7]
		}
	}
}

// keepSteps keeps the samples where the value jumps, and tells whether it does so and nothing else.
func (b *Baker) keepSteps() bool {
	b.kept = append(b.kept[:0], 0)
	last := len(b.times) - 1
	for i := 1; i <= last; i++ {
		if slices.Equal(b.value(i), b.value(i-1)) {
			continue
		}
		if b.times[i]-b.times[i-1] > 2*b.gap(b.times[i]) {
			return false
		}
		b.kept = append(b.kept, i)
	}
	jumps := len(b.kept) > 1
	if b.kept[len(b.kept)-1] != last {
		b.kept = append(b.kept, last)
	}
	return jumps
}

// A slopes is the range of the straight lines from a key that pass all the samples so far.
type slopes struct{ low, high float64 }

var anySlope = slopes{math.Inf(-1), math.Inf(1)}

func (s slopes) has(slope float64) bool { return slope >= s.low && slope <= s.high }

// narrow avoids the built-in min and max, which are calls in WebAssembly.
func (s slopes) narrow(slope, slack float64) slopes {
	if slope-slack > s.low {
		s.low = slope - slack
	}
	if slope+slack < s.high {
		s.high = slope + slack
	}
	return s
}

// keepCorners extends each straight line for as long as it passes all the samples on its way. Narrowing
// the range of slopes that do so takes one look at each sample.
func (b *Baker) keepCorners() {
	ranges := make([]slopes, b.signal.Width)
	b.kept = append(b.kept[:0], 0)
	for anchor, i := 0, 1; i < len(b.times); i++ {
		from, perTick := b.value(anchor), 1/float64(b.times[i]-b.times[anchor])
		fits, first := true, i == anchor+1
		for c, value := range b.value(i) {
			if first {
				ranges[c] = anySlope
			}
			slope := (value - from[c]) * perTick
			fits = fits && ranges[c].has(slope)
			ranges[c] = ranges[c].narrow(slope, (b.signal.Tolerance+Precision*math.Abs(value))*perTick)
		}
		if !fits && !first {
			i--
			anchor, b.kept = i, append(b.kept, i)
		}
	}
	if len(b.times) > 1 {
		b.kept = append(b.kept, len(b.times)-1)
	}
}

// keepTurns is keepCorners for rotations. What interpolation is linear in there is a turn's axis times its angle.
func (b *Baker) keepTurns() {
	b.kept = append(b.kept[:0], 0)
	times, values, tolerance := b.times, b.values, b.signal.Tolerance
	for anchor := 0; anchor+1 < len(times); {
		p, end := (*[4]float64)(values[anchor*4:]), anchor+1
		for xs, ys, zs := anySlope, anySlope, anySlope; end < len(times); end++ {
			// The turn is the inverse of p times q.
			q := (*[4]float64)(values[end*4:])
			x := p[3]*q[0] - p[0]*q[3] - p[1]*q[2] + p[2]*q[1]
			y := p[3]*q[1] + p[0]*q[2] - p[1]*q[3] - p[2]*q[0]
			z := p[3]*q[2] - p[0]*q[1] + p[1]*q[0] - p[2]*q[3]
			w := p[3]*q[3] + p[0]*q[0] + p[1]*q[1] + p[2]*q[2]
			square := x*x + y*y + z*z
			scale := 2 + square*(1.0/3+square*3/20) // the start of the series for what follows
			if square > 0.01 {
				scale = 2 * math.Atan2(math.Sqrt(square), w) / math.Sqrt(square)
			}
			perTick := 1 / float64(times[end]-times[anchor])
			x, y, z = x*scale*perTick, y*scale*perTick, z*scale*perTick
			if fits := w > leastCosine && xs.has(x) && ys.has(y) && zs.has(z); !fits && end > anchor+1 {
				break
			}
			xs = xs.narrow(x, (tolerance+Precision*math.Abs(q[0]))*perTick)
			ys = ys.narrow(y, (tolerance+Precision*math.Abs(q[1]))*perTick)
			zs = zs.narrow(z, (tolerance+Precision*math.Abs(q[2]))*perTick)
		}
		anchor = end - 1
		b.kept = append(b.kept, anchor)
	}
}

// angle returns about how far apart two rotations are, in radians. It is exact for small angles.
func angle(p, q []float64) float64 {
	return math.Sqrt(8 * math.Abs(1-math.Abs(p[0]*q[0]+p[1]*q[1]+p[2]*q[2]+p[3]*q[3])))
}
