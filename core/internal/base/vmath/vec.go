// Package vmath has vectors, quaternions and matrices in glTF's conventions: right-handed, column vectors.
package vmath

import "math"

// Vec3 is a point or a direction.
type Vec3 [3]float64

// One is the scale that changes nothing.
var One = Vec3{1, 1, 1}

// At returns the i-th triple of a flat array.
func At(values []float32, i int) Vec3 {
	v := values[i*3 : i*3+3]
	return Vec3{float64(v[0]), float64(v[1]), float64(v[2])}
}

// Put stores the vector in the first three places of dst.
func (a Vec3) Put(dst []float32) {
	dst[2], dst[1], dst[0] = float32(a[2]), float32(a[1]), float32(a[0])
}

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }

// Sub returns a - b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

// Mul multiplies component by component.
func (a Vec3) Mul(b Vec3) Vec3 { return Vec3{a[0] * b[0], a[1] * b[1], a[2] * b[2]} }

// Scale multiplies every component by s.
func (a Vec3) Scale(s float64) Vec3 { return Vec3{a[0] * s, a[1] * s, a[2] * s} }

// Dot returns the dot product.
func (a Vec3) Dot(b Vec3) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

// Cross returns the cross product.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// Length returns the Euclidean length.
func (a Vec3) Length() float64 { return math.Sqrt(a.Dot(a)) }

// Normalize returns the unit vector, or zero when there is no direction.
func (a Vec3) Normalize() Vec3 {
	length := a.Length()
	if !(length > 0 && length <= math.MaxFloat64) {
		return Vec3{}
	}
	return a.Scale(1 / length)
}

// Perpendicular returns some unit vector at a right angle to a.
func (a Vec3) Perpendicular() Vec3 {
	if math.Abs(a[0]) > math.Abs(a[2]) {
		return Vec3{-a[1], a[0], 0}.Normalize()
	}
	if other := (Vec3{0, -a[2], a[1]}).Normalize(); other != (Vec3{}) {
		return other
	}
	return Vec3{1, 0, 0}
}

// Finite tells whether x is neither NaN nor infinite.
func Finite[T float32 | float64](x T) bool { return x*0 == 0 }
