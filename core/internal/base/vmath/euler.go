package vmath

import "math"

// RadiansPerDegree converts angles.
const RadiansPerDegree = math.Pi / 180

// EulerOrder lists the axes in the order that they are turned about.
type EulerOrder [3]uint8

// XYZ turns about x first and z last.
var XYZ = EulerOrder{0, 1, 2}

// parity is 1 when the axes are in cyclic order, and otherwise -1.
func (o EulerOrder) parity() float64 {
	if (o[0]+1)%3 == o[1] {
		return 1
	}
	return -1
}

// Rotation converts angles about x, y and z, in degrees.
func (o EulerOrder) Rotation(degrees Vec3) (q Quat) {
	si, ci := math.Sincos(degrees[o[0]] * (RadiansPerDegree / 2))
	sj, cj := math.Sincos(degrees[o[1]] * (RadiansPerDegree / 2))
	sk, ck := math.Sincos(degrees[o[2]] * (RadiansPerDegree / 2))
	parity := o.parity()
	q[o[0]] = si*cj*ck - parity*ci*sj*sk
	q[o[1]] = ci*sj*ck + parity*si*cj*sk
	q[o[2]] = ci*cj*sk - parity*si*sj*ck
	q[3] = ci*cj*ck + parity*si*sj*sk
	return q
}

// Angles is the inverse of Rotation.
func (o EulerOrder) Angles(q Quat) (degrees Vec3) {
	m, parity := Compose(Vec3{}, q, One), o.parity()
	first, second, third := m.Column(int(o[0])), m.Column(int(o[1])), m.Column(int(o[2]))
	i, j, k := o[0], o[1], o[2]
	cosine := math.Sqrt(first[i]*first[i] + first[j]*first[j])
	degrees[j] = math.Atan2(-parity*first[k], cosine)
	if cosine > 1e-9 {
		degrees[i], degrees[k] = math.Atan2(parity*second[k], third[k]), math.Atan2(parity*first[j], first[i])
	} else {
		// In gimbal lock the first and last axes are one, so the first takes the whole turn.
		degrees[i] = math.Atan2(-parity*third[j], second[j])
	}
	return degrees.Scale(1 / RadiansPerDegree)
}
