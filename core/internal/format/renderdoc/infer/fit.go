package infer

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// printError is about what printing with five decimals leaves of a difference.
const printError = 2e-5

// A fit is the affine map that comes closest to taking one attribute to a clip position.
type fit struct {
	// rows and shift give x, y, z and w.
	rows  [4]vmath.Vec3
	shift value
	// flat is set when the values lie in a plane, which does not fix a map.
	flat bool
	// exact is set when the map leaves no more than rounding errors.
	exact bool
	// size is the root mean square of the clip position's distance from its mean.
	size float64
}

// fitToClip solves the least squares over a sample of the vertices.
func fitToClip(a, clip *attribute) fit {
	from, to := finitePairs(a, clip)
	fromMean, toMean := centre(from), centre(to)
	var covariance [3]vmath.Vec3
	var moments [4]vmath.Vec3
	var f fit
	for i := range from {
		p := from[i].xyz().Scale(ratio(1, len(from)))
		for c := range covariance {
			covariance[c] = covariance[c].Add(p.Scale(from[i][c]))
		}
		for c, x := range to[i] {
			moments[c] = moments[c].Add(p.Scale(x))
			f.size += ratio(x*x, len(to))
		}
	}
	f.size = math.Sqrt(f.size)

	inverse, ok := vmath.FromColumns(covariance[0], covariance[1], covariance[2], vmath.Vec3{}).Inverse()
	extent := math.Sqrt(covariance[0][0] + covariance[1][1] + covariance[2][2])
	thickness := math.Sqrt(1 / (inverse[0] + inverse[5] + inverse[10]))
	noise := printError + 2e-7*fromMean.xyz().Length()
	if thick := ok && thickness > 1e-3*extent+noise; !thick {
		return fit{flat: true}
	}

	var gain, squares float64
	for c := range f.rows {
		f.rows[c] = inverse.Direction(moments[c])
		f.shift[c] = toMean[c] - f.rows[c].Dot(fromMean.xyz())
		gain = max(gain, f.rows[c].Length())
		for i := range from {
			miss := to[i][c] - f.rows[c].Dot(from[i].xyz())
			squares += miss * miss
		}
	}
	f.exact = math.Sqrt(ratio(squares, len(from))) < 1e-3*f.size+gain*noise+printError+4e-7*math.Abs(toMean[3])
	return f
}

func finitePairs(a, b *attribute) (ofA, ofB []value) {
	count := a.vertices()
	n := min(count, sampledVertices)
	for i := range n {
		vertex := uint32(spread(i, n, count))
		if p, q := a.at(vertex), b.at(vertex); vmath.Finite(p.sum() + q.sum()) {
			ofA, ofB = append(ofA, p), append(ofB, q)
		}
	}
	return ofA, ofB
}

// centre subtracts the mean from the values, and returns it.
func centre(values []value) (mean value) {
	for c := range mean {
		for _, v := range values {
			mean[c] += v[c]
		}
		mean[c] = ratio(mean[c], len(values))
		for i := range values {
			values[i][c] -= mean[c]
		}
	}
	return mean
}

// axes returns the rows for x and y without the part along the line of sight, which an off-centre or jittered
// projection adds, and whether they are at right angles, as they are when the map only turns and scales evenly.
func (f *fit) axes() (x, y vmath.Vec3, square bool) {
	sight := f.rows[3].Normalize()
	if f.rows[3].Length() < 1e-6*f.rows[0].Length() {
		sight = vmath.Vec3{}
	}
	across := func(row vmath.Vec3) vmath.Vec3 { return row.Sub(sight.Scale(row.Dot(sight))) }
	x, y = across(f.rows[0]), across(f.rows[1])
	lean := max(math.Abs(f.rows[0].Normalize().Dot(sight)), math.Abs(f.rows[1].Normalize().Dot(sight)))
	return x, y, f.exact && lean < 0.3 && math.Abs(x.Normalize().Dot(y.Normalize())) < 0.01
}

// lens returns the vertical field of view in degrees and the aspect, if the map is a rigid one and a perspective.
func (f *fit) lens() (fov, aspect float64, ok bool) {
	x, y, square := f.axes()
	fov, aspect = 2*math.Atan(f.rows[3].Length()/y.Length())*180/math.Pi, y.Length()/x.Length()
	return fov, aspect, square && fov > 1 && fov < 175 && aspect > 0.1 && aspect < 10
}
