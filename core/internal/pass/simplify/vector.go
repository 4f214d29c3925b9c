package simplify

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// vec is a struct, unlike vmath.Vec3, so that the compiler keeps it in registers.
type vec struct{ x, y, z float64 }

// mul keeps a product from being fused with a sum. The last bit of a cost decides which edge goes first,
// and so everything after it.
func mul(a, b float64) float64 { return float64(a * b) }

func vecAt(values []float32, i int) vec {
	v := values[3*i : 3*i+3]
	return vec{float64(v[0]), float64(v[1]), float64(v[2])}
}

func (a vec) put(values []float32) {
	values[2], values[1], values[0] = float32(a.z), float32(a.y), float32(a.x)
}

func (a vec) add(b vec) vec       { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) sub(b vec) vec       { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) times(s float64) vec { return vec{float64(a.x * s), float64(a.y * s), float64(a.z * s)} }
func (a vec) dot(b vec) float64   { return float64(a.x*b.x) + float64(a.y*b.y) + float64(a.z*b.z) }
func (a vec) length() float64     { return math.Sqrt(a.dot(a)) }

func (a vec) cross(b vec) vec {
	return vec{float64(a.y*b.z) - float64(a.z*b.y), float64(a.z*b.x) - float64(a.x*b.z), float64(a.x*b.y) - float64(a.y*b.x)}
}

// unit returns zero when there is no direction.
func (a vec) unit() vec {
	if length := a.length(); length > 0 {
		return a.times(1 / length)
	}
	return vec{}
}

// matrix is three columns.
type matrix struct{ x, y, z vec }

var identity = matrix{vec{x: 1}, vec{y: 1}, vec{z: 1}}

// split returns the linear part of a transform, and where it puts the origin.
func split(m vmath.Mat4) (matrix, vec) {
	return matrix{vec{m[0], m[1], m[2]}, vec{m[4], m[5], m[6]}, vec{m[8], m[9], m[10]}}, vec{m[12], m[13], m[14]}
}

func (m *matrix) apply(v vec) vec      { return m.x.times(v.x).add(m.y.times(v.y)).add(m.z.times(v.z)) }
func (m *matrix) determinant() float64 { return m.x.dot(m.y.cross(m.z)) }

// solve returns what the matrix turns into v, or zero if it is singular.
func (m *matrix) solve(v vec) vec {
	scale := 1 / m.determinant()
	if !vmath.Finite(scale) {
		return vec{}
	}
	return vec{v.dot(m.y.cross(m.z)), v.dot(m.z.cross(m.x)), v.dot(m.x.cross(m.y))}.times(scale)
}
