package vmath

import "math"

// Mat4 is an affine transform stored column by column, as in glTF and FBX.
type Mat4 [16]float64

// Identity is the transform that changes nothing.
var Identity = Mat4{0: 1, 5: 1, 10: 1, 15: 1}

// FromColumns builds a transform from the images of the three axes and of the origin.
func FromColumns(x, y, z, origin Vec3) Mat4 {
	return Mat4{x[0], x[1], x[2], 0, y[0], y[1], y[2], 0, z[0], z[1], z[2], 0, origin[0], origin[1], origin[2], 1}
}

// Scaling returns the transform that scales by the same factor on all axes.
func Scaling(factor float64) Mat4 { return Mat4{0: factor, 5: factor, 10: factor, 15: 1} }

// Compose returns the transform that scales, rotates, then translates.
func Compose(translation Vec3, rotation Quat, scale Vec3) Mat4 {
	x, y, z, w := rotation[0], rotation[1], rotation[2], rotation[3]
	return FromColumns(
		Vec3{1 - 2*(y*y+z*z), 2 * (x*y + z*w), 2 * (x*z - y*w)}.Scale(scale[0]),
		Vec3{2 * (x*y - z*w), 1 - 2*(x*x+z*z), 2 * (y*z + x*w)}.Scale(scale[1]),
		Vec3{2 * (x*z + y*w), 2 * (y*z - x*w), 1 - 2*(x*x+y*y)}.Scale(scale[2]),
		translation,
	)
}

// Column returns the image of axis 0, 1 or 2, or for 3 the translation.
func (m Mat4) Column(i int) Vec3 { return Vec3{m[i*4], m[i*4+1], m[i*4+2]} }

// Mul returns the transform that applies n, then m.
func (m Mat4) Mul(n Mat4) Mat4 {
	return FromColumns(m.Direction(n.Column(0)), m.Direction(n.Column(1)), m.Direction(n.Column(2)), m.Point(n.Column(3)))
}

// Direction transforms a vector without translating it.
func (m *Mat4) Direction(v Vec3) Vec3 {
	return Vec3{
		m[0]*v[0] + m[4]*v[1] + m[8]*v[2],
		m[1]*v[0] + m[5]*v[1] + m[9]*v[2],
		m[2]*v[0] + m[6]*v[1] + m[10]*v[2],
	}
}

// Point transforms a position.
func (m *Mat4) Point(v Vec3) Vec3 { return m.Direction(v).Add(Vec3{m[12], m[13], m[14]}) }

// Determinant is negative when the transform mirrors.
func (m Mat4) Determinant() float64 { return m.Column(0).Dot(m.Column(1).Cross(m.Column(2))) }

// cofactors returns the inverse transpose of the linear part, times its determinant.
func (m Mat4) cofactors() (x, y, z Vec3) {
	a, b, c := m.Column(0), m.Column(1), m.Column(2)
	return b.Cross(c), c.Cross(a), a.Cross(b)
}

// ForNormals returns the transform whose Direction turns normals, up to their length.
func (m Mat4) ForNormals() Mat4 {
	x, y, z := m.cofactors()
	sign := math.Copysign(1, m.Determinant())
	return FromColumns(x.Scale(sign), y.Scale(sign), z.Scale(sign), Vec3{})
}

// Inverse returns the inverse, or the identity and false when there is none.
func (m Mat4) Inverse() (Mat4, bool) {
	factor := 1 / m.Determinant()
	if !Finite(factor) {
		return Identity, false
	}
	x, y, z := m.cofactors()
	x, y, z = x.Scale(factor), y.Scale(factor), z.Scale(factor)
	origin := m.Column(3).Scale(-1)
	return Mat4{
		x[0], y[0], z[0], 0, x[1], y[1], z[1], 0, x[2], y[2], z[2], 0,
		x.Dot(origin), y.Dot(origin), z.Dot(origin), 1,
	}, true
}

// Decompose is the inverse of Compose. A mirror becomes a negative x scale, and shear is lost.
func (m Mat4) Decompose() (translation Vec3, rotation Quat, scale Vec3) {
	var axes [3]Vec3
	for i := range axes {
		axes[i], scale[i] = m.Column(i).Normalize(), m.Column(i).Length()
	}
	if m.Determinant() < 0 {
		axes[0], scale[0] = axes[0].Scale(-1), -scale[0]
	}
	// An axis scaled to nothing has no direction; the others imply one.
	for i := range axes {
		next, last := axes[(i+1)%3], axes[(i+2)%3]
		if axes[i] == (Vec3{}) {
			axes[i] = next.Cross(last).Normalize()
		}
		if axes[i] == (Vec3{}) {
			axes[i] = next.Add(last).Perpendicular()
		}
	}
	return m.Column(3), rotationOf(axes), scale
}

// rotationOf solves for the largest component of the quaternion first, which keeps it precise.
func rotationOf(axes [3]Vec3) Quat {
	x, y, z := axes[0], axes[1], axes[2]
	candidates := [4]Quat{
		{1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
		{x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
		{x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
		{y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]},
	}
	best := 3
	for i := range 3 {
		if candidates[i][i] > candidates[best][best] {
			best = i
		}
	}
	return candidates[best].Normalize()
}

// Near tells whether no element differs from the other's by more than the tolerance.
func (m *Mat4) Near(n Mat4, tolerance float64) bool {
	for i, value := range m {
		if !(math.Abs(value-n[i]) <= tolerance) {
			return false
		}
	}
	return true
}
