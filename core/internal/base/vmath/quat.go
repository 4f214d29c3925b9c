package vmath

import "math"

// Quat is a rotation as x, y, z, w.
type Quat [4]float64

// NoRotation is the identity quaternion.
var NoRotation = Quat{0, 0, 0, 1}

// AxisAngle returns the rotation about a unit axis, in radians.
func AxisAngle(axis Vec3, angle float64) Quat {
	sin, cos := math.Sincos(angle / 2)
	return Quat{axis[0] * sin, axis[1] * sin, axis[2] * sin, cos}
}

// QuatAt returns the i-th quadruple of a flat array.
func QuatAt(values []float32, i int) Quat {
	v := values[i*4 : i*4+4]
	return Quat{float64(v[0]), float64(v[1]), float64(v[2]), float64(v[3])}
}

// Put stores the quaternion in the first four places of dst.
func (a Quat) Put(dst []float32) {
	dst[3], dst[2], dst[1], dst[0] = float32(a[3]), float32(a[2]), float32(a[1]), float32(a[0])
}

// Mul returns the rotation that applies b, then a.
func (a Quat) Mul(b Quat) Quat {
	return Quat{
		a[3]*b[0] + a[0]*b[3] + a[1]*b[2] - a[2]*b[1],
		a[3]*b[1] - a[0]*b[2] + a[1]*b[3] + a[2]*b[0],
		a[3]*b[2] + a[0]*b[1] - a[1]*b[0] + a[2]*b[3],
		a[3]*b[3] - a[0]*b[0] - a[1]*b[1] - a[2]*b[2],
	}
}

// Inverse returns the opposite of a unit rotation.
func (a Quat) Inverse() Quat { return Quat{-a[0], -a[1], -a[2], a[3]} }

// Scale multiplies every component by s.
func (a Quat) Scale(s float64) Quat { return Quat{a[0] * s, a[1] * s, a[2] * s, a[3] * s} }

// Dot returns the four-dimensional dot product.
func (a Quat) Dot(b Quat) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }

// Normalize returns the unit quaternion, or no rotation when there is none.
func (a Quat) Normalize() Quat {
	length := math.Sqrt(a.Dot(a))
	if !(length > 0 && length <= math.MaxFloat64) {
		return NoRotation
	}
	return a.Scale(1 / length)
}

// Rotate turns a vector.
func (a Quat) Rotate(v Vec3) Vec3 {
	axis := Vec3{a[0], a[1], a[2]}
	twice := axis.Cross(v).Scale(2)
	return v.Add(twice.Scale(a[3])).Add(axis.Cross(twice))
}

// Slerp interpolates from a to b the short way round, as glTF viewers do.
func (a Quat) Slerp(b Quat, t float64) Quat {
	cos := a.Dot(b)
	if cos < 0 {
		b, cos = b.Scale(-1), -cos
	}
	fromA, fromB := 1-t, t
	if cos < 0.9995 {
		angle := math.Acos(cos)
		fromA, fromB = math.Sin(fromA*angle), math.Sin(fromB*angle)
	}
	a, b = a.Scale(fromA), b.Scale(fromB)
	return Quat{a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]}.Normalize()
}
