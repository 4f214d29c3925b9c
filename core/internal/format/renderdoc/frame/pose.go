package frame

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

const (
	// slack is the part of a mesh's size by which its vertices may miss a transform, and be rigid all the same.
	slack = 2e-3
	// rounding is what float32 arithmetic in a shader leaves of a coordinate's size.
	rounding = 2e-6
)

// A hull is up to four vertices that lie far apart, so that their images fix a transform of the whole mesh.
type hull struct {
	corners [4]int
	points  [4]vmath.Vec3
	// rank is 3 for a solid, 2 for a flat mesh, and less for a line or a point.
	rank int
	// axes are the directions in which the hull grew, at right angles. The last is a flat mesh's normal.
	axes [3]vmath.Vec3
}

func newHull(positions []float32) *hull {
	h := &hull{}
	h.corners[0], _ = h.farthest(positions, vmath.At(positions, 0))
	h.points[0] = vmath.At(positions, h.corners[0])
	var size float64
	for h.rank < 3 {
		corner, distance := h.farthest(positions, h.points[0])
		if size = max(size, distance); !(distance > slack/2*size && vmath.Finite(distance)) {
			break
		}
		point := vmath.At(positions, corner)
		h.axes[h.rank] = h.across(point.Sub(h.points[0])).Normalize()
		h.rank++
		h.corners[h.rank], h.points[h.rank] = corner, point
	}
	if h.rank == 2 {
		h.axes[2] = h.axes[0].Cross(h.axes[1])
	}
	return h
}

// across returns the part of a vector that the hull does not span yet.
func (h *hull) across(v vmath.Vec3) vmath.Vec3 {
	for _, axis := range h.axes[:h.rank] {
		v = v.Sub(axis.Scale(v.Dot(axis)))
	}
	return v
}

// farthest finds the vertex that is farthest from what the hull spans around a point.
func (h *hull) farthest(positions []float32, from vmath.Vec3) (vertex int, distance float64) {
	a, b := h.axes[0], h.axes[1]
	for i := 0; i+2 < len(positions); i += 3 {
		x, y, z := float64(positions[i])-from[0], float64(positions[i+1])-from[1], float64(positions[i+2])-from[2]
		alongA, alongB := x*a[0]+y*a[1]+z*a[2], x*b[0]+y*b[1]+z*b[2]
		if square := x*x + y*y + z*z - alongA*alongA - alongB*alongB; square > distance {
			vertex, distance = i/3, square
		}
	}
	return vertex, math.Sqrt(distance)
}

// A pose takes a mesh's positions to the picture: clip x, clip y upward, and depth, which is w where there is
// perspective. It takes the normal of a flat mesh to nothing.
type pose struct {
	*hull
	matrix vmath.Mat4
	// tolerance is by how much a vertex may miss it.
	tolerance float64
}

// A reading says which way the clip position's y goes, and which component is the depth.
type reading struct {
	up    float64
	depth int
}

func (r reading) point(clip []float32, vertex int) vmath.Vec3 {
	c := clip[4*vertex:][:4]
	return vmath.Vec3{float64(c[0]), r.up * float64(c[1]), float64(c[r.depth])}
}

// fit returns the pose that gives every vertex its clip position, or nil if the shader deforms the mesh.
func (h *hull) fit(positions, clip []float32, r reading) *pose {
	if h.rank < 2 {
		return nil
	}
	from, to := [3]vmath.Vec3{2: h.axes[2]}, [3]vmath.Vec3{}
	origin, size := r.point(clip, h.corners[0]), 0.0
	for i := range h.rank {
		from[i], to[i] = h.points[i+1].Sub(h.points[0]), r.point(clip, h.corners[i+1]).Sub(origin)
		size = max(size, to[i].Length())
	}
	inverse, _ := vmath.FromColumns(from[0], from[1], from[2], h.points[0]).Inverse()
	p := &pose{h, vmath.FromColumns(to[0], to[1], to[2], origin).Mul(inverse), slack*size + rounding*origin.Length()}
	if !(size > 0 && vmath.Finite(p.tolerance)) || !p.holds(positions, clip, r) {
		return nil
	}
	return p
}

func (p *pose) holds(positions, clip []float32, r reading) bool {
	m, limit := &p.matrix, p.tolerance*p.tolerance
	for vertex := range len(positions) / 3 {
		from, c := positions[3*vertex:][:3], clip[4*vertex:][:4]
		x, y, z := float64(from[0]), float64(from[1]), float64(from[2])
		dx := m[0]*x + m[4]*y + m[8]*z + m[12] - float64(c[0])
		dy := m[1]*x + m[5]*y + m[9]*z + m[13] - r.up*float64(c[1])
		dz := m[2]*x + m[6]*y + m[10]*z + m[14] - float64(c[r.depth])
		if !(dx*dx+dy*dy+dz*dz <= limit) {
			return false
		}
	}
	return true
}

// sides returns the images of directions of the mesh that are at right angles: its three axes, or two in the
// plane of a flat one, which are axes too if the plane has them.
func (p *pose) sides() []vmath.Vec3 {
	if p.rank == 3 {
		return []vmath.Vec3{p.matrix.Column(0), p.matrix.Column(1), p.matrix.Column(2)}
	}
	normal, least := p.axes[2], 0
	for axis := range normal {
		if math.Abs(normal[axis]) < math.Abs(normal[least]) {
			least = axis
		}
	}
	u := normal.Cross(vmath.Identity.Column(least)).Normalize()
	return []vmath.Vec3{p.matrix.Direction(u), p.matrix.Direction(normal.Cross(u))}
}

// transform returns the pose as a node's transform, in the space that `space` takes the picture to. That fails
// if the mesh is sheared. A flat mesh fits with a mirror as well as without, and gets what is asked for.
func (p *pose) transform(space vmath.Mat4, mirrored bool) (vmath.Mat4, bool) {
	exact := space.Mul(p.matrix)
	columns := [3]vmath.Vec3{exact.Column(0), exact.Column(1), exact.Column(2)}
	if p.rank == 2 {
		cross := exact.Direction(p.axes[0]).Cross(exact.Direction(p.axes[1]))
		normal := cross.Normalize().Scale(math.Sqrt(cross.Length()) * sign(!mirrored))
		for axis := range columns {
			columns[axis] = columns[axis].Add(normal.Scale(p.axes[2][axis]))
		}
	}
	// The axis along which the mesh is thinnest is the least sure, so it gives way to the others.
	thinnest := 0
	for axis, share := range p.axes[2] {
		if math.Abs(share) > math.Abs(p.axes[2][thinnest]) {
			thinnest = axis
		}
	}
	a, b, c := &columns[(thinnest+1)%3], &columns[(thinnest+2)%3], &columns[thinnest]
	*b = b.Sub(a.Normalize().Scale(b.Dot(a.Normalize())))
	normal := a.Cross(*b).Normalize()
	*c = normal.Scale(c.Dot(normal))

	m := vmath.FromColumns(columns[0], columns[1], columns[2], vmath.Vec3{})
	m = vmath.FromColumns(columns[0], columns[1], columns[2], exact.Point(p.points[0]).Sub(m.Direction(p.points[0])))
	tolerance := p.tolerance * max(space.Column(0).Length(), space.Column(2).Length())
	for _, point := range p.points[1 : p.rank+1] {
		if !(m.Point(point).Sub(exact.Point(point)).Length() <= tolerance) {
			return m, false
		}
	}
	return m, m.Determinant() != 0
}

func sign(positive bool) float64 {
	if positive {
		return 1
	}
	return -1
}
