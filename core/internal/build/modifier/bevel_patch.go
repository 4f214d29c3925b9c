package modifier

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// sectionOf returns steps+1 evenly spaced points on a quarter of a superellipse, from (1, 0) to (0, 1). Its middle is at
// the square root of the profile on both axes.
func sectionOf(profile float64, steps int) [][2]float64 {
	const samples = 512
	middle := math.Sqrt(max(1e-4, min(profile, 0.9999)))
	// The results of Log and Pow differ by processor in their last bits, which the conversions drop.
	exponent := float64(float32(-math.Ln2 / math.Log(middle)))
	half, lengths := make([][2]float64, samples+1), make([]float64, samples+1)
	for i := range half {
		y := middle * float64(i) / samples
		half[i] = [2]float64{float64(float32(math.Pow(1-math.Pow(y, exponent), 1/exponent))), y}
		if i > 0 {
			lengths[i] = lengths[i-1] + vmath.Vec3{half[i][0] - half[i-1][0], y - half[i-1][1]}.Length()
		}
	}
	section := make([][2]float64, steps+1)
	for k, i := 0, 1; 2*k <= steps; k++ {
		length := lengths[samples] * float64(2*k) / float64(steps)
		for i < samples && lengths[i] < length {
			i++
		}
		way := (length - lengths[i-1]) / (lengths[i] - lengths[i-1])
		x, y := half[i-1][0]+way*(half[i][0]-half[i-1][0]), half[i-1][1]+way*(half[i][1]-half[i-1][1])
		section[k], section[steps-k] = [2]float64{x, y}, [2]float64{y, x}
	}
	return section
}

// An arc is the section of a strip where it ends.
type arc struct {
	spots  []spot
	middle vmath.Vec3
	// onward is the direction in which the strip would go on, if there is one.
	onward vmath.Vec3
}

// newArc fits the section into the parallelogram that has the ends and the apex as corners.
func (h *hub) newArc(start, end spot, apex, onward vmath.Vec3) arc {
	from, to := h.point(start.point), h.point(end.point)
	at := func(halfStep int) vmath.Vec3 {
		xy := h.section[halfStep]
		return apex.Add(from.Sub(apex).Scale(1 - xy[1])).Add(to.Sub(apex).Scale(1 - xy[0]))
	}
	a := arc{spots: []spot{start}, middle: at(h.Segments), onward: onward}
	for k := 1; k < h.Segments; k++ {
		host := start.host
		if 2*k > h.Segments {
			host = end.host
		}
		s := h.newSpot(at(2*k), host)
		if s.normal = h.normalBetween(start.normal, end.normal, k); 2*k == h.Segments && !h.PointsOnly {
			s.sampled = apex
		}
		a.spots = append(a.spots, s)
	}
	a.spots = append(a.spots, end)
	return a
}

// normalBetween returns the normal of a strip after k segments, given those of the faces on its sides.
func (b *beveller) normalBetween(right, left vmath.Vec3, k int) vmath.Vec3 {
	return right.Scale(b.section[2*k][0]).Add(left.Scale(b.section[2*k][1])).Normalize()
}

// fill closes the hole between three or more arcs. Each corner of the hole gets a grid of quads that reaches to the
// middles of its two arcs and to the top. With an odd number of segments, strips of quads and a polygon lie between those.
func (h *hub) fill(arcs []arc) {
	count, segments, half := len(arcs), h.Segments, h.Segments/2
	top := h.topOf(arcs)
	// grids[i] has, for j steps back along the arc before i and k steps along arc i, the spot at j*(half+1)+k.
	grids := make([][]spot, count)
	for i := range arcs {
		grids[i] = h.newGrid(&arcs[(i+count-1)%count], &arcs[i], top)
	}
	var summit spot
	if segments%2 == 0 {
		summit = h.newSpot(top, arcs[0].spots[0].host)
		summit.sampled = h.centre
	}
	at := func(i, j, k int) spot {
		switch {
		case 2*j == segments && 2*k == segments:
			return summit
		case 2*k >= segments:
			i, j, k = (i+1)%count, segments-k, j
		}
		return grids[i][j*(half+1)+k]
	}
	var middle []spot
	host := arcs[0].spots[0].host
	for i, a := range arcs {
		if h.outranks(a.spots[0].host, host) {
			host = a.spots[0].host
		}
		for j := range half {
			for k := range segments - half {
				h.patches = append(h.patches, patch{[]spot{at(i, j, k), at(i, j, k+1), at(i, j+1, k+1), at(i, j+1, k)}, a.spots[0].host})
			}
		}
		middle = append(middle, at(i, half, half))
	}
	if segments%2 == 1 {
		h.patches = append(h.patches, patch{middle, host})
	}
}

// topOf goes on from the hole's corners past the middles of its arcs, by as much as makes a cube's corner a sphere.
func (h *hub) topOf(arcs []arc) vmath.Vec3 {
	const beyond, fullness = 0.7673, 1.1
	var corners, middles vmath.Vec3
	isTip := len(arcs) > 3
	for i, a := range arcs {
		corners, middles = corners.Add(h.point(a.spots[0].point)), middles.Add(a.middle)
		isTip = isTip && (len(arcs) > 4 || a.onward.Dot(arcs[(i+2)%len(arcs)].onward) > straight-1)
	}
	corners, middles = corners.Scale(1/float64(len(arcs))), middles.Scale(1/float64(len(arcs)))
	switch bulge := 2*h.section[h.Segments][0] - 1; {
	case h.PointsOnly:
		return middles
	case isTip || h.Profile > 0.9:
		// Where many strips meet, their arcs are too short to tell how far the tip reaches.
		return lerp(corners, h.centre, min(fullness*bulge, 1))
	}
	return middles.Add(middles.Sub(corners).Scale(beyond))
}

// ridge is a curve from the middle of an arc to the top, which starts out as the arc's strip runs.
func (a *arc) ridge(top vmath.Vec3, way float64) vmath.Vec3 {
	const handle = 0.5505 // as on a sphere
	control := a.middle.Add(top).Scale(0.5)
	if a.onward != (vmath.Vec3{}) {
		control = a.middle.Add(a.onward.Scale(handle * top.Sub(a.middle).Dot(a.onward)))
	}
	return lerp(lerp(a.middle, control, way), lerp(control, top, way), way)
}

func lerp(a, b vmath.Vec3, way float64) vmath.Vec3 { return a.Add(b.Sub(a).Scale(way)) }

// newGrid spans a Coons patch between the halves of two arcs and their ridges. It leaves out what is on the ridge of
// `after`, which belongs to the next grid.
func (h *hub) newGrid(before, after *arc, top vmath.Vec3) []spot {
	segments, half := h.Segments, h.Segments/2
	grid, origin := make([]spot, (half+1)*(half+1)), h.point(after.spots[0].point)
	for j := range half + 1 {
		for k := 0; 2*k < segments; k++ {
			v, u := float64(2*j)/float64(segments), float64(2*k)/float64(segments)
			s := &grid[j*(half+1)+k]
			switch {
			case j == 0:
				*s = after.spots[k]
			case k == 0:
				*s = before.spots[segments-j]
			default:
				across := lerp(h.point(after.spots[k].point), before.ridge(top, u), v)
				along := lerp(h.point(before.spots[segments-j].point), after.ridge(top, v), u)
				flat := lerp(lerp(origin, after.middle, u), lerp(before.middle, top, u), v)
				*s = h.newSpot(across.Add(along).Sub(flat), after.spots[0].host)
			}
		}
	}
	return grid
}
