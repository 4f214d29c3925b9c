package draco

import (
	"math"
	"math/bits"
)

// An octahedron is the square onto which directions are unfolded. Its coordinates run from -radius to radius
// here, and from 0 in the stream. The diamond in the middle is the half with a positive x.
type octahedron struct{ radius int64 }

func abs(n int64) int64 { return max(n, -n) }

func (d *decoder) predictNormals(numbers []int32, scheme int, o *order) {
	most := d.fixed(4)
	d.take(4) // The radius, which follows from it.
	if most%2 == 0 || most < 3 || most >= 1<<30 {
		d.damaged(partAttributes)
		return
	}
	square := octahedron{1<<(bits.Len32(most)-1) - 1}
	switch scheme {
	case byPrevious:
		s, t := -square.radius, -square.radius
		for at := 0; at < len(numbers); at += 2 {
			s, t = square.correct(s, t, numbers[at:at+2])
		}
	case byFaceNormals:
		flipped := d.readFlags()
		if !d.afford(len(o.corners), 24) {
			return
		}
		sums := make([]vector, len(o.corners))
		for from := firstCorner; from < len(o.vertex); from += block {
			d.positions.addFaceNormals(sums, o, int32(from), int32(min(from+block, len(o.vertex))))
		}
		for value := range sums {
			s, t := square.project(&sums[value], flipped.next())
			square.correct(s, t, numbers[2*value:2*value+2])
		}
	default:
		d.unknownScheme()
	}
}

// addFaceNormals adds each triangle's normal, times its area, to the values of its corners.
func (p *positions) addFaceNormals(sums []vector, o *order, from, to int32) {
	for c := from; c < to; c += 4 {
		x, y, z := p.at(c)
		ax, ay, az := p.at(c + 1)
		bx, by, bz := p.at(c + 2)
		ax, ay, az, bx, by, bz = ax-x, ay-y, az-z, bx-x, by-y, bz-z
		x, y, z = ay*bz-az*by, az*bx-ax*bz, ax*by-ay*bx
		for k := range int32(3) {
			sum := &sums[o.valueAt(c+k)]
			sum[0], sum[1], sum[2] = sum[0]+x, sum[1]+y, sum[2]+z
		}
	}
}

// project returns the place of a direction on the square.
func (o octahedron) project(direction *vector, flipped bool) (s, t int64) {
	const longest = 1 << 29
	x, y, z, r := direction[0], direction[1], direction[2], o.radius
	if length := abs(x) + abs(y) + abs(z); length > longest {
		x, y, z = x/(length/longest), y/(length/longest), z/(length/longest)
	}
	if length := abs(x) + abs(y) + abs(z); length == 0 {
		x = r
	} else {
		x, y = quotient(x*r, length), quotient(y*r, length)
		if rest := r - abs(x) - abs(y); z >= 0 {
			z = rest
		} else {
			z = -rest
		}
	}
	if flipped {
		x, y, z = -x, -y, -z
	}
	s, t = y, z
	if x < 0 {
		if s = r - abs(z); y < 0 {
			s = -s
		}
		if t = r - abs(y); z < 0 {
			t = -t
		}
	}
	// The two halves of each side of the square are the same directions, and so are its corners.
	switch {
	case abs(s) == r && abs(t) == r:
		return r, r
	case s == -r && t > 0, s == r && t < 0:
		return s, -t
	case t == r && s < 0, t == -r && s > 0:
		return -s, t
	}
	return s, t
}

// swapHalves mirrors a place in the nearest side of the diamond.
func (o octahedron) swapHalves(s, t int64) (int64, int64) {
	switch r := o.radius; {
	case s >= 0 && t >= 0:
		return r - t, r - s
	case s <= 0 && t <= 0:
		return -r - t, -r - s
	case s > 0:
		return t + r, s - r
	default:
		return t - r, s + r
	}
}

// correct replaces a pair of corrections by the value, and also returns that. Corrections are made as if the
// prediction lay in the lower left quarter of the diamond.
func (o octahedron) correct(s, t int64, pair []int32) (int64, int64) {
	outside := abs(s)+abs(t) > o.radius
	if outside {
		s, t = o.swapHalves(s, t)
	}
	// Turning the correction into the prediction's quarter is the same as turning the prediction there and back.
	ds, dt := int64(pair[0]), int64(pair[1])
	switch {
	case s >= 0 && t < 0:
		ds, dt = -dt, ds
	case s > 0:
		ds, dt = -ds, -dt
	case t > 0:
		ds, dt = dt, -ds
	}
	s, t = o.wrap(s+ds), o.wrap(t+dt)
	if outside {
		s, t = o.swapHalves(s, t)
	}
	pair[0], pair[1] = int32(s+o.radius), int32(t+o.radius)
	return s, t
}

func (o octahedron) wrap(n int64) int64 {
	if n > o.radius {
		return n - 2*o.radius - 1
	}
	if n < -o.radius {
		return n + 2*o.radius + 1
	}
	return n
}

// unitVectors reads the size of the square, and folds pairs of coordinates back into directions.
func (d *decoder) unitVectors(pairs []int32) []float32 {
	precision := d.byte()
	if precision < 2 || precision > 30 {
		d.damaged(partAttributes)
		return nil
	}
	step := 2 / float32(int32(1)<<precision-2)
	vectors := make([]float32, len(pairs)/2*3)
	for from := 0; from < len(pairs); from += block {
		foldBack(vectors[from/2*3:], pairs[from:min(from+block, len(pairs))], step)
	}
	return vectors
}

// foldBack converts every product, which forbids a fused multiply-add.
func foldBack(vectors []float32, pairs []int32, step float32) {
	for i := range len(pairs) / 2 {
		y, z := float32(float32(pairs[2*i])*step)-1, float32(float32(pairs[2*i+1])*step)-1
		x := 1 - float32(math.Abs(float64(y))) - float32(math.Abs(float64(z)))
		if x < 0 {
			y, z = y+float32(math.Copysign(float64(x), float64(-y))), z+float32(math.Copysign(float64(x), float64(-z)))
		}
		scale := 1 / float32(math.Sqrt(float64(float32(x*x)+float32(y*y)+float32(z*z))))
		vectors[3*i], vectors[3*i+1], vectors[3*i+2] = x*scale, y*scale, z*scale
	}
}
