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
		b.keepCorners()
		// Channels share their times in the output. Its own would cost a channel more than a few keys save.
		if len(b.kept)*(b.signal.Width+1) > len(b.times)*b.signal.Width && len(b.times) == len(b.plan) {
			b.kept = b.kept[:0]
			for sample := range b.times {
				b.kept = append(b.kept, sample)
			}
		}
	}
	keys := Keys{make([]float32, len(b.kept)), make([]float32, 0, len(b.kept)*b.signal.Width), stepped}
	for i, sample := range b.kept {
		keys.Times[i] = float32(Seconds(b.times[sample] - b.Start))
		for _, value := range b.value(sample) {
			keys.Values = append(keys.Values, float32(value))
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

// keepCorners extends each straight line for as long as it passes all the samples on its way. Narrowing
// the range of slopes that do so takes one look at each sample.
func (b *Baker) keepCorners() {
	width := b.signal.Width
	b.stack = slices.Grow(b.stack[:0], 3*width)[:3*width]
	offset, low, high := b.stack[:width], b.stack[width:2*width], b.stack[2*width:]
	b.kept = append(b.kept[:0], 0)
	for anchor, i := 0, 1; i < len(b.times); i++ {
		fits := b.offset(offset, anchor, i)
		perTick := 1 / float64(b.times[i]-b.times[anchor])
		first := i == anchor+1
		for c, distance := range offset {
			slope, slack := distance*perTick, (b.signal.Tolerance+Precision*math.Abs(b.values[i*width+c]))*perTick
			fits = fits && slope >= low[c] && slope <= high[c]
			if first || slope-slack > low[c] {
				low[c] = slope - slack
			}
			if first || slope+slack < high[c] {
				high[c] = slope + slack
			}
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

// offset finds the way from one sample to another, in terms that interpolation is linear in, and tells
// whether one key can span it.
func (b *Baker) offset(offset []float64, from, to int) bool {
	p, q := b.value(from), b.value(to)
	if !b.signal.IsRotation {
		for c := range offset {
			offset[c] = q[c] - p[c]
		}
		return true
	}
	// The turn is the inverse of p times q, and the offset its axis times its angle.
	x := p[3]*q[0] - p[0]*q[3] - p[1]*q[2] + p[2]*q[1]
	y := p[3]*q[1] + p[0]*q[2] - p[1]*q[3] - p[2]*q[0]
	z := p[3]*q[2] - p[0]*q[1] + p[1]*q[0] - p[2]*q[3]
	w := p[3]*q[3] + p[0]*q[0] + p[1]*q[1] + p[2]*q[2]
	square := x*x + y*y + z*z
	scale := 2 + square*(1.0/3+square*3/20) // the start of the series for what follows
	if square > 0.01 {
		scale = 2 * math.Atan2(math.Sqrt(square), w) / math.Sqrt(square)
	}
	offset[0], offset[1], offset[2], offset[3] = x*scale, y*scale, z*scale, 0
	return w > leastCosine
}

// angle returns about how far apart two rotations are, in radians. It is exact for small angles.
func angle(p, q []float64) float64 {
	return math.Sqrt(8 * math.Abs(1-math.Abs(p[0]*q[0]+p[1]*q[1]+p[2]*q[2]+p[3]*q[3])))
}
