package mesh

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// splitsAtFirstCorner tells whether a quad is cut from corner 0 to 2, as modelling programs draw it,
// or must be cut from 1 to 3 because it is concave or folds over there.
func splitsAtFirstCorner(positions []float32, quad []int32) bool {
	// Spelled out in scalars, since copying vectors made this the slowest step of a quad mesh in wasm.
	a, b := positions[quad[0]*3:][:3], positions[quad[1]*3:][:3]
	c, d := positions[quad[2]*3:][:3], positions[quad[3]*3:][:3]
	bx, by, bz := float64(b[0]-a[0]), float64(b[1]-a[1]), float64(b[2]-a[2])
	cx, cy, cz := float64(c[0]-a[0]), float64(c[1]-a[1]), float64(c[2]-a[2])
	dx, dy, dz := float64(d[0]-a[0]), float64(d[1]-a[1]), float64(d[2]-a[2])
	// (b × c) · (c × d), by Lagrange's identity.
	if (bx*cx+by*cy+bz*cz)*(cx*dx+cy*dy+cz*dz) > (bx*dx+by*dy+bz*dz)*(cx*cx+cy*cy+cz*cz) {
		return true
	}
	return flatness(positions, quad[0], quad[1], quad[2], quad[3]) >= flatness(positions, quad[1], quad[2], quad[3], quad[0])
}

// flatness is the cosine between the triangles abc and acd.
func flatness(positions []float32, a, b, c, d int32) float64 {
	origin := vmath.At(positions, int(a))
	edge := func(to int32) vmath.Vec3 { return vmath.At(positions, int(to)).Sub(origin) }
	return edge(b).Cross(edge(c)).Normalize().Dot(edge(c).Cross(edge(d)).Normalize())
}

// areaVector is at a right angle to a polygon, even a concave or bent one, and twice as long as its area.
func areaVector(positions []float32, points []int32) vmath.Vec3 {
	var sum vmath.Vec3
	origin := vmath.At(positions, int(points[0]))
	for i := 2; i < len(points); i++ {
		from, to := vmath.At(positions, int(points[i-1])), vmath.At(positions, int(points[i]))
		sum = sum.Add(from.Sub(origin).Cross(to.Sub(origin)))
	}
	return sum
}

// An earClipper triangulates polygons by cutting off one corner at a time. It keeps its memory between them.
type earClipper struct {
	ring     []ringCorner
	queue    []int32 // corners that may be ears
	blockers pointTree
}

// A ringCorner is a corner of the outline that remains, flattened so that the outline runs counter-clockwise.
type ringCorner struct {
	point2
	before, after int32
	clipped       bool
}

// Bounds on the search in a self-crossing outline, which may have no true ear.
const (
	maxFullPasses = 8
	maxLookAhead  = 32
)

// triangulate appends the len(points)-2 triangles of a polygon, as its vertices.
func (e *earClipper) triangulate(indices []uint32, positions []float32, points []int32, vertices []uint32) []uint32 {
	e.flatten(positions, points)
	e.blockers.reset()
	for i := range e.ring {
		if e.turn(int32(i)) <= 0 {
			e.blockers.add(e.ring[i].point2, int32(i))
		}
	}
	e.blockers.build()

	corner, passes := int32(1), 0
	e.queue = e.queue[:0]
	for remaining := len(points); remaining > 2; remaining-- {
		ear := e.nextEar()
		if ear < 0 && passes < maxFullPasses {
			passes++
			e.enqueueAll(corner, remaining)
			ear = e.nextEar()
		}
		if ear < 0 {
			ear = e.leastHarmful(corner)
		}
		c := &e.ring[ear]
		indices = append(indices, vertices[c.before], vertices[ear], vertices[c.after])
		c.clipped, e.ring[c.before].after, e.ring[c.after].before = true, c.after, c.before
		e.queue = append(e.queue, c.before, c.after)
		corner = c.after
	}
	return indices
}

// flatten drops the axis along which the polygon faces most, which keeps the coordinates exact.
func (e *earClipper) flatten(positions []float32, points []int32) {
	normal, facing := areaVector(positions, points), 0
	for axis := range normal {
		if math.Abs(normal[axis]) > math.Abs(normal[facing]) {
			facing = axis
		}
	}
	x, y := (facing+1)%3, (facing+2)%3
	if normal[facing] < 0 {
		x, y = y, x
	}
	e.ring = e.ring[:0]
	count := int32(len(points))
	for i := range count {
		p := vmath.At(positions, int(points[i]))
		e.ring = append(e.ring, ringCorner{point2: point2{p[x], p[y]}, before: (i + count - 1) % count, after: (i + 1) % count})
	}
}

// enqueueAll takes every other corner first, so that ears stay small instead of fanning out from one corner.
func (e *earClipper) enqueueAll(corner int32, count int) {
	for parity := range 2 {
		for i := range count {
			if i%2 == parity {
				e.queue = append(e.queue, corner)
			}
			corner = e.ring[corner].after
		}
	}
}

func (e *earClipper) nextEar() int32 {
	for len(e.queue) > 0 {
		corner := e.queue[0]
		e.queue = e.queue[1:]
		if !e.ring[corner].clipped && e.isEar(corner) {
			return corner
		}
	}
	return -1
}

// turn is positive at a convex corner.
func (e *earClipper) turn(corner int32) float64 {
	c := &e.ring[corner]
	return side(e.ring[c.before].point2, c.point2, e.ring[c.after].point2)
}

func (e *earClipper) isEar(corner int32) bool {
	c := &e.ring[corner]
	ear := triangle2{e.ring[c.before].point2, c.point2, e.ring[c.after].point2}
	// A repeated corner encloses nothing, and would hide which way the outline turns there.
	if ear[1] == ear[0] || ear[1] == ear[2] {
		return true
	}
	return e.turn(corner) > 0 && !e.blockers.anyIn(&ear, func(other int32) bool {
		// An outline that is cut open to reach a hole passes the ear's own corners twice.
		at := e.ring[other].point2
		return !e.ring[other].clipped && at != ear[0] && at != ear[1] && at != ear[2]
	})
}

// leastHarmful picks a nearby corner to cut when none is an ear: a straight one, else a convex one.
func (e *earClipper) leastHarmful(corner int32) int32 {
	best := corner
	for range maxLookAhead {
		if turn := e.turn(corner); turn == 0 {
			return corner
		} else if turn > 0 && e.turn(best) < 0 {
			best = corner
		}
		corner = e.ring[corner].after
	}
	return best
}
