package modifier

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// A hub is a point that is cut back, with the edges that leave it, counter-clockwise. Corner i lies between spokes
// i and i+1. An open fan has one spoke more than corners, and a gap after the last.
type hub struct {
	*beveller
	fan    []int32
	spokes []vmath.Vec3
	centre vmath.Vec3
	onSeam bool
}

// cutBack makes the new points of a fan, and tells whether it needs any.
func (b *beveller) cutBack(fan []int32, closed bool) bool {
	var bevelled []int
	for i, corner := range fan {
		if b.widths[corner][0] > 0 {
			bevelled = append(bevelled, i)
		}
	}
	point := b.m.Corners[fan[0]]
	if len(bevelled) == 0 && !(b.PointsOnly && b.pointed[point] > 0 && (!closed || len(fan) > 1)) {
		return false
	}
	h := hub{beveller: b, fan: fan, spokes: b.m.appendSpokes(nil, b.t, fan, closed), centre: b.m.point(point)}
	for _, layer := range b.m.Layers {
		h.onSeam = h.onSeam || slices.ContainsFunc(fan, func(corner int32) bool { return !layer.matches(corner, fan[0]) })
	}
	switch len(bevelled) {
	case 0:
		h.cutOff()
	case 1:
		h.endStrip(bevelled[0])
	default:
		h.joinStrips(bevelled)
	}
	return true
}

func (h *hub) wrap(i int) int { return (i + len(h.spokes)) % len(h.spokes) }

func (h *hub) spoke(i int) vmath.Vec3 { return h.spokes[h.wrap(i)] }

// corner returns the corner after a spoke, or in the gap the one before it.
func (h *hub) corner(i int) int32 { return h.fan[min(h.wrap(i), len(h.fan)-1)] }

// The widths of a bevelled spoke, in the face after it and the one before.
func (h *hub) leftWidth(i int) float64  { return h.widths[h.corner(i)][0] }
func (h *hub) rightWidth(i int) float64 { return h.widths[h.t.twin[h.corner(i)]][1] }

func (h *hub) newSpot(place vmath.Vec3, host int32) spot {
	return spot{point: h.movedPoint(h.m.Corners[host], place), host: host, sampled: place, onSeam: h.onSeam}
}

// boundSpot is a spot that old faces reach.
func (h *hub) boundSpot(offset vmath.Vec3, host int32) spot {
	s := h.newSpot(h.centre.Add(offset), host)
	s.normal = h.normalAt(host)
	return s
}

// meet returns where two lines cross that run along spokes, each at a distance into the sector between them.
func meet(first, second, normal vmath.Vec3, fromFirst, fromSecond float64) vmath.Vec3 {
	cross := first.Cross(second)
	if sin := cross.Length(); sin >= straight {
		return first.Scale(fromSecond).Add(second.Scale(fromFirst)).Scale(1 / math.Copysign(sin, cross.Dot(normal)))
	}
	if first.Dot(second) > 0 {
		return first.Scale(max(fromFirst, fromSecond))
	}
	return normal.Cross(first).Normalize().Scale(max(fromFirst, fromSecond))
}

// sectorOffset returns where the one new point between two bevelled spokes goes; `to` is counted on from `from`.
func (h *hub) sectorOffset(from, to int) vmath.Vec3 {
	var normal vmath.Vec3
	var folds []int
	for i := from; i < to; i++ {
		normal = normal.Add(h.normalAt(h.corner(i)))
		if i > from && (to-from == 2 || h.normalAt(h.corner(i)).Dot(h.normalAt(h.corner(i-1))) < 0.9994) {
			folds = append(folds, i)
		}
	}
	if len(folds) == 1 && h.Slide {
		rail := h.spoke(folds[0])
		var distance, sides float64
		add := func(cross, normal vmath.Vec3, width float64) {
			if sin := cross.Length(); sin >= straight && cross.Dot(normal) > 0 {
				distance, sides = distance+width/sin, sides+1
			}
		}
		add(h.spoke(from).Cross(rail), h.normalAt(h.corner(from)), h.leftWidth(from))
		add(rail.Cross(h.spoke(to)), h.normalAt(h.corner(to-1)), h.rightWidth(to))
		if sides > 0 {
			return rail.Scale(distance / sides)
		}
	}
	if len(folds) == 0 {
		return meet(h.spoke(from), h.spoke(to), normal.Normalize(), h.leftWidth(from), h.rightWidth(to))
	}
	// The two new edges lie in different faces, and pass each other.
	left := h.normalAt(h.corner(from)).Cross(h.spoke(from)).Scale(h.leftWidth(from))
	right := h.spoke(to).Cross(h.normalAt(h.corner(to - 1))).Scale(h.rightWidth(to))
	if way, ok := nearestAlong(left, h.spoke(from), right, h.spoke(to)); ok {
		return left.Add(h.spoke(from).Scale(way))
	}
	return left.Add(right).Scale(0.5)
}

// nearestAlong returns how far along the first of two lines it is nearest to the second, unless they are parallel.
func nearestAlong(origin, direction, otherOrigin, otherDirection vmath.Vec3) (float64, bool) {
	cross := direction.Cross(otherDirection)
	square := cross.Dot(cross)
	return otherOrigin.Sub(origin).Cross(otherDirection).Dot(cross) / square, square >= straight*straight
}

// joinStrips is for a point with several bevelled edges. Two strips share their end, and more surround a patch.
func (h *hub) joinStrips(bevelled []int) {
	bounds := make([]spot, len(bevelled)) // each after its spoke
	for n, from := range bevelled {
		to := bevelled[0] + len(h.spokes)
		if n+1 < len(bevelled) {
			to = bevelled[n+1]
		}
		bounds[n] = h.boundSpot(h.sectorOffset(from, to), h.corner(from))
		for i := from; i < to; i++ {
			h.outlines[h.corner(i)] = bounds[n : n+1]
		}
	}
	arcs := make([]arc, len(bevelled))
	for n, i := range bevelled {
		start, end := bounds[(n+len(bounds)-1)%len(bounds)], bounds[n]
		from, to := h.point(start.point), h.point(end.point)
		apex := h.centre
		if way, ok := nearestAlong(h.centre, h.spoke(i), from, to.Sub(from).Normalize()); ok && len(bevelled) > 2 {
			apex = apex.Add(h.spoke(i).Scale(way))
		}
		if n == 1 && len(bevelled) == 2 {
			h.profiles[h.corner(i)] = slices.Clone(arcs[0].spots)
			slices.Reverse(h.profiles[h.corner(i)])
			return
		}
		arcs[n] = h.newArc(start, end, apex, h.spoke(i).Scale(-1))
		h.profiles[h.corner(i)] = arcs[n].spots
	}
	h.fill(arcs)
}

// endStrip is for a point with one bevelled edge. Each of its other edges gets a point, and a cap closes the strip.
func (h *hub) endStrip(i int) {
	count := len(h.spokes)
	left := h.boundSpot(meet(h.spoke(i), h.spoke(i+1), h.normalAt(h.corner(i)), h.leftWidth(i), 0), h.corner(i))
	right := h.boundSpot(meet(h.spoke(i-1), h.spoke(i), h.normalAt(h.corner(i-1)), 0, h.rightWidth(i)), h.corner(i-1))
	profile := h.newArc(right, left, h.centre, vmath.Vec3{}).spots
	h.profiles[h.corner(i)] = profile
	h.outlines[h.corner(i)], h.outlines[h.corner(i-1)] = []spot{left}, []spot{right}
	rim := slices.Clone(profile)
	if count == 2 {
		onward := h.boundSpot(h.spoke(i+1).Scale(h.leftWidth(i)), h.corner(i))
		h.outlines[h.corner(i)], h.outlines[h.corner(i-1)] = []spot{onward, left}, []spot{right, onward}
		rim = append(rim, onward)
	}
	for n := 1; n < count-1; n++ {
		behind, ahead := rim[len(rim)-1], right
		if n < count-2 {
			ahead = h.boundSpot(h.spoke(i+n+1).Scale(h.leftWidth(i)), h.corner(i+n+1))
			rim = append(rim, ahead)
		}
		switch {
		case h.wrap(i+n) == len(h.fan):
		case count == 3:
			h.outlines[h.corner(i+n)] = profile
		default:
			h.outlines[h.corner(i+n)] = []spot{ahead, behind}
		}
	}
	if count != 3 && len(rim) > 2 {
		h.patches = append(h.patches, patch{rim, h.corner(i)})
	}
}

// cutOff is for PointsOnly.
func (h *hub) cutOff() {
	bounds, arcs := make([]spot, len(h.spokes)), make([]arc, len(h.spokes))
	for i, spoke := range h.spokes {
		distance := h.pointed[h.m.Corners[h.fan[0]]]
		if edge := h.corner(i); h.Measure == Percent {
			if i == len(h.fan) {
				edge = h.t.prev[edge]
			}
			distance *= h.m.along(h.t, edge).Length() / 100
		}
		bounds[i] = h.boundSpot(spoke.Scale(distance), h.corner(i))
	}
	for i := range arcs {
		if i == 1 && len(arcs) == 2 {
			if len(h.fan) == 2 {
				h.outlines[h.fan[1]] = arcs[0].spots
			}
			return
		}
		if arcs[i] = h.newArc(bounds[i], bounds[h.wrap(i+1)], h.centre, vmath.Vec3{}); i < len(h.fan) {
			h.outlines[h.fan[i]] = slices.Clone(arcs[i].spots)
			slices.Reverse(h.outlines[h.fan[i]])
		}
	}
	h.fill(arcs)
}
