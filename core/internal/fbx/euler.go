package fbx

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/vmath"
)

const radiansPerDegree = math.Pi / 180

// An eulerOrder lists the axes in the order that they are turned about.
type eulerOrder [3]uint8

var (
	orderXYZ = eulerOrder{0, 1, 2}
	orders   = [...]eulerOrder{orderXYZ, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}
)

func orderOf(number float64) eulerOrder {
	if number >= 0 && number < float64(len(orders)) {
		return orders[int(number)]
	}
	return orderXYZ
}

// parity is 1 when the axes are in cyclic order, and otherwise -1.
func (o eulerOrder) parity() float64 {
	if (o[0]+1)%3 == o[1] {
		return 1
	}
	return -1
}

// rotation converts angles about x, y and z, in degrees.
func (o eulerOrder) rotation(degrees vmath.Vec3) (q vmath.Quat) {
	si, ci := math.Sincos(degrees[o[0]] * (radiansPerDegree / 2))
	sj, cj := math.Sincos(degrees[o[1]] * (radiansPerDegree / 2))
	sk, ck := math.Sincos(degrees[o[2]] * (radiansPerDegree / 2))
	parity := o.parity()
	q[o[0]] = si*cj*ck - parity*ci*sj*sk
	q[o[1]] = ci*sj*ck + parity*si*cj*sk
	q[o[2]] = ci*cj*sk - parity*si*sj*ck
	q[3] = ci*cj*ck + parity*si*sj*sk
	return q
}

// angles is the inverse of rotation.
func (o eulerOrder) angles(q vmath.Quat) (degrees vmath.Vec3) {
	m, parity := vmath.Compose(vmath.Vec3{}, q, vmath.One), o.parity()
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
	return degrees.Scale(1 / radiansPerDegree)
}
