package mesh

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Smoothing says across which edges polygons share normals. The zero value smooths everything.
type Smoothing struct {
	// Groups has the smoothing group of each polygon. Group 0 is flat.
	Groups []int32
	// Bitmask makes each bit of a group a group of its own, as in 3ds Max.
	Bitmask bool
	// HardEdges tells for each corner whether the edge that starts there is hard.
	HardEdges []bool
}

// SmoothNormals computes normals as the mean of the polygons' normals, weighted by the corners' angles.
func SmoothNormals(p *Polygons, s Smoothing) Attribute {
	normals := Attribute{Stream: scene.Stream{Semantic: scene.Normal, Width: 3}, Domain: PerPoint}
	shared, count := p.Corners, len(p.Positions)/3
	if s.Groups != nil || s.HardEdges != nil {
		shared, count = smoothFans(p, s)
		normals.Domain, normals.Index = PerCorner, shared
	}

	sums := make([]vmath.Vec3, count)
	for polygon := range p.count() {
		if start, end := p.span(polygon); end-start >= 3 && p.sound(start, end) {
			addNormal(sums, shared[start:end], p.Positions, p.Corners[start:end])
		}
	}
	normals.Values = make([]float32, count*3)
	for i, sum := range sums {
		sum.Normalize().Put(normals.Values[i*3:])
	}
	return normals
}

func addNormal(sums []vmath.Vec3, places []int32, positions []float32, points []int32) {
	normal := areaVector(positions, points).Normalize()
	edge := func(i int) vmath.Vec3 {
		return vmath.At(positions, int(points[(i+1)%len(points)])).Sub(vmath.At(positions, int(points[i]))).Normalize()
	}
	arriving := edge(len(points) - 1)
	for i, place := range places {
		leaving := edge(i)
		// Never 0, so that a corner as sharp as a needle still gets its polygon's normal.
		angle := math.Acos(max(-1, min(-arriving.Dot(leaving), 0.999999)))
		sums[place] = sums[place].Add(normal.Scale(angle))
		arriving = leaving
	}
}

// A halfEdge is one polygon's use of an edge: its corners at the lower and the higher control point.
type halfEdge struct{ low, high, group int32 }

// smoothFans numbers the sets of corners that smooth edges join, and returns the set of each corner.
func smoothFans(p *Polygons, s Smoothing) (fanOf []int32, fans int) {
	joined := newUnionFind(len(p.Corners))
	edges := map[uint64]halfEdge{}
	for polygon := range p.count() {
		start, end := p.span(polygon)
		group := s.groupOf(polygon)
		if group == 0 || !p.sound(start, end) {
			continue
		}
		for corner := start; corner < end; corner++ {
			if corner < len(s.HardEdges) && s.HardEdges[corner] {
				continue
			}
			edge := halfEdge{int32(corner), int32(start + (corner+1-start)%(end-start)), group}
			if p.Corners[edge.low] > p.Corners[edge.high] {
				edge.low, edge.high = edge.high, edge.low
			}
			key := uint64(p.Corners[edge.low])<<32 | uint64(p.Corners[edge.high])
			if other := edges[key]; other.group == group || s.Bitmask && other.group&group != 0 {
				joined.join(edge.low, other.low)
				joined.join(edge.high, other.high)
			}
			edges[key] = edge
		}
	}
	return joined.number()
}

func (s Smoothing) groupOf(polygon int) int32 {
	switch {
	case s.Groups == nil:
		return 1
	case polygon < len(s.Groups):
		return s.Groups[polygon]
	}
	return 0
}

// A unionFind holds each item's parent; the lowest item of a set is its own.
type unionFind []int32

func newUnionFind(count int) unionFind {
	u := make(unionFind, count)
	for i := range u {
		u[i] = int32(i)
	}
	return u
}

func (u unionFind) root(item int32) int32 {
	for u[item] != item {
		u[item] = u[u[item]]
		item = u[item]
	}
	return item
}

func (u unionFind) join(a, b int32) {
	a, b = u.root(a), u.root(b)
	u[max(a, b)] = min(a, b)
}

// number replaces each parent by the number of the item's set, and counts the sets.
func (u unionFind) number() ([]int32, int) {
	sets := 0
	for item, parent := range u {
		if int(parent) == item {
			u[item] = int32(sets)
			sets++
		} else {
			u[item] = u[parent]
		}
	}
	return u, sets
}
