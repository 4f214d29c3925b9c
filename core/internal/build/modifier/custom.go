package modifier

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// DecodeNormals turns custom normals as Blender stores them into directions. Each corner has two 16-bit numbers,
// which are angles in a frame that its smooth fan spans; so they follow the surface when it bends.
func (m *Mesh) DecodeNormals(pairs []int32) []float32 {
	t := m.topology()
	computed, fanOf := m.fanNormals(t, math.Pi)
	normals := make([]float32, 3*len(m.Corners))
	var spokes []vmath.Vec3
	t.eachFan(m.shadingCuts(t, math.Pi), func(fan []int32, closed bool) {
		var tilt, turn int
		for _, corner := range fan {
			tilt, turn = tilt+int(pairs[2*corner]), turn+int(pairs[2*corner+1])
		}
		normal := vmath.At(computed, int(fanOf[fan[0]]))
		if tilt, turn = tilt/len(fan), turn/len(fan); tilt != 0 {
			spokes = m.appendSpokes(spokes[:0], t, fan, closed)
			normal = decodeNormal(normal, spokes, closed, float64(tilt)/math.MaxInt16, float64(turn)/math.MaxInt16)
		}
		for _, corner := range fan {
			normal.Put(normals[3*corner:])
		}
	})
	return normals
}

// evenOutNormals gives the corners of each smooth fan the mean of their custom normals, in place.
func (m *Mesh) evenOutNormals() {
	t, normals := m.topology(), m.customNormals().Values
	t.eachFan(m.shadingCuts(t, math.Pi), func(fan []int32, _ bool) {
		var sum vmath.Vec3
		for _, corner := range fan {
			sum = sum.Add(vmath.At(normals, int(corner)))
		}
		for _, corner := range fan {
			sum.Normalize().Put(normals[3*corner:])
		}
	})
}

// appendSpokes lists the directions of the edges that leave a fan's point. Corner i lies between spokes i and i+1.
func (m *Mesh) appendSpokes(spokes []vmath.Vec3, t *topology, fan []int32, closed bool) []vmath.Vec3 {
	centre := m.point(m.Corners[fan[0]])
	for _, corner := range fan {
		spokes = append(spokes, m.point(m.Corners[t.next[corner]]).Sub(centre).Normalize())
	}
	if !closed {
		spokes = append(spokes, m.point(m.Corners[t.prev[fan[len(fan)-1]]]).Sub(centre).Normalize())
	}
	return spokes
}

// decodeNormal tilts a normal towards the first spoke, then turns it about the untilted one. A tilt of 1 is the mean
// angle to the spokes and a turn of 1 the width of the fan; negative shares are of the rest of the circle.
func decodeNormal(normal vmath.Vec3, spokes []vmath.Vec3, closed bool, tilt, turn float64) vmath.Vec3 {
	const parallel = 1 - 1e-4
	first, last := spokes[0], spokes[len(spokes)-1]
	if closed {
		last = first
	}
	if math.Abs(first.Dot(normal)) >= parallel || math.Abs(last.Dot(normal)) >= parallel {
		return normal
	}
	var slope float64
	for _, spoke := range spokes {
		slope += angleBetween(spoke, normal) / float64(len(spokes))
	}
	x, end := flattened(first, normal), flattened(last, normal)
	y, width := normal.Cross(x), 2*math.Pi
	if x.Dot(end) < parallel {
		if width = angleBetween(x, end); y.Dot(end) < 0 {
			width = 2*math.Pi - width
		}
	}
	of := func(share, whole float64) float64 {
		if share > 0 {
			return share * whole
		}
		return share * (2*math.Pi - whole)
	}
	sinTilt, cosTilt := math.Sincos(of(tilt, slope))
	sinTurn, cosTurn := math.Sincos(of(turn, width))
	return normal.Scale(cosTilt).Add(x.Scale(sinTilt * cosTurn)).Add(y.Scale(sinTilt * sinTurn))
}

// flattened returns the direction of a vector in the plane of a unit normal.
func flattened(v, normal vmath.Vec3) vmath.Vec3 {
	return v.Sub(normal.Scale(v.Dot(normal))).Normalize()
}

// angleBetween takes unit vectors.
func angleBetween(a, b vmath.Vec3) float64 { return math.Acos(max(-1, min(a.Dot(b), 1))) }

// cornerAngle returns the angle between a corner's two edges.
func (m *Mesh) cornerAngle(t *topology, corner int32) float64 {
	return angleBetween(m.direction(t, corner), m.direction(t, t.prev[corner]).Scale(-1))
}

// direction returns the unit vector along a corner's edge.
func (m *Mesh) direction(t *topology, corner int32) vmath.Vec3 { return m.along(t, corner).Normalize() }

func (m *Mesh) along(t *topology, corner int32) vmath.Vec3 {
	from, to := t.ends(corner)
	return m.point(to).Sub(m.point(from))
}
