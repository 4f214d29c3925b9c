package mesh

import (
	"cmp"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// JoinHoles makes one outline of a polygon with holes, by a cut from each hole to what lies to its right. `points`
// has the control points of the border and then of each hole, wound either way, and `ends` says where each
// of those ends. The outline is places in `points`. A hole that is not inside the border is left out.
func JoinHoles(positions []float32, points []int32, ends []int) []uint32 {
	places := make([]uint32, len(points))
	for i := range places {
		places[i] = uint32(i)
	}
	outline := slices.Clone(places[:ends[0]])
	if len(outline) < 3 || !(&Polygons{Positions: positions, Corners: points}).sound(0, len(points)) {
		return places[:ends[0]]
	}
	normal := areaVector(positions, points[:ends[0]])
	across := normal.Perpendicular()
	up := normal.Normalize().Cross(across)
	flat := make([]point2, len(points))
	for i, point := range points {
		p := vmath.At(positions, int(point))
		flat[i] = point2{p.Dot(across), p.Dot(up)}
	}

	var holes [][]uint32 // clockwise, from their rightmost corners
	for i, end := range ends[1:] {
		hole := places[ends[i]:end]
		if len(hole) < 3 {
			continue
		}
		if areaVector(positions, points[ends[i]:end]).Dot(normal) > 0 {
			slices.Reverse(hole)
		}
		rightmost := 0
		for at, corner := range hole {
			if flat[corner].x > flat[hole[rightmost]].x {
				rightmost = at
			}
		}
		holes = append(holes, slices.Concat(hole[rightmost:], hole[:rightmost+1]))
	}
	order.Stable(holes, func(a, b []uint32) int { return cmp.Compare(flat[b[0]].x, flat[a[0]].x) })
	for _, hole := range holes {
		if at := visibleCorner(flat, outline, flat[hole[0]]); at >= 0 {
			outline = slices.Insert(outline, at+1, append(hole, outline[at])...)
		}
	}
	return outline
}

// visibleCorner returns the place of a corner of an outline that can be seen from a point inside it, or -1.
// That is the end of the edge that a ray to the right meets, unless other corners lie in the way.
func visibleCorner(flat []point2, outline []uint32, from point2) int {
	corner := func(at int) point2 { return flat[outline[(at+len(outline))%len(outline)]] }
	best, hit := -1, point2{math.Inf(1), from.y}
	for at := range outline {
		a, b := corner(at), corner(at+1)
		if a.y > from.y || b.y < from.y || a.y == b.y {
			continue
		}
		if x := a.x + (from.y-a.y)/(b.y-a.y)*(b.x-a.x); x >= from.x && x < hit.x {
			if best, hit.x = at, x; b.y == from.y || b.x > a.x && a.y != from.y {
				best = (at + 1) % len(outline)
			}
		}
	}
	if best < 0 {
		return -1
	}
	end := corner(best)
	turn := math.Copysign(1, end.y-from.y)
	leastSlope := math.Inf(1)
	for at := range outline {
		p := corner(at)
		inTheWay := p == end || p.x > from.x && p.x <= end.x && turn*(p.y-from.y) >= 0 &&
			turn*side(hit, end, p) >= 0 && turn*side(end, from, p) >= 0
		if !inTheWay || !opensTo(corner(at-1), p, corner(at+1), from) {
			continue
		}
		if slope := math.Abs(p.y-from.y) / (p.x - from.x); slope < leastSlope || slope == leastSlope && p.x < corner(best).x {
			best, leastSlope = at, slope
		}
	}
	return best
}

// opensTo tells whether the inside of an outline at a corner faces a point. A corner at a cut is passed twice, and only once so.
func opensTo(before, corner, after, point point2) bool {
	leftOfArriving, leftOfLeaving := side(before, corner, point) >= 0, side(corner, after, point) >= 0
	if side(before, corner, after) >= 0 {
		return leftOfArriving && leftOfLeaving
	}
	return leftOfArriving || leftOfLeaving
}
