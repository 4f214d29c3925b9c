package modifier

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// Weld merges the points that are within a distance of each other, at their mean.
type Weld struct {
	sameSize
	Distance float64
	// Connected merges only along edges.
	Connected bool
	Group     Group
}

// Apply implements Modifier.
func (w Weld) Apply(m *Mesh) *Mesh {
	weights, targets := w.Group.Weights(m), identity(m.PointCount())
	takesPart := func(point int32) bool { return weights == nil || weights[point] > 0 }
	if w.Connected {
		w.collapseEdges(m, targets, takesPart)
		return m.merged(targets, true)
	}
	kept := newGrid(m, w.Distance)
	for _, point := range identity(m.PointCount()) {
		if !takesPart(point) {
			continue
		}
		if near := kept.nearest(m.point(point)); near >= 0 {
			targets[point] = near
		} else {
			kept.add(point)
		}
	}
	return m.merged(targets, true)
}

// collapseEdges measures from the middle of what has been merged so far, so that a chain of short edges does not
// shrink to one point.
func (w Weld) collapseEdges(m *Mesh, targets []int32, takesPart func(int32) bool) {
	t, sums, counts := m.topology(), make([]vmath.Vec3, len(targets)), make([]float64, len(targets))
	for point := range sums {
		sums[point], counts[point] = m.point(int32(point)), 1
	}
	for _, corner := range t.first {
		from, to := t.ends(corner)
		a, b := root(targets, from), root(targets, to)
		if a != b && takesPart(from) && takesPart(to) && sums[a].Scale(1/counts[a]).Sub(sums[b].Scale(1/counts[b])).Length() <= w.Distance {
			a, b = min(a, b), max(a, b)
			targets[b], sums[a], counts[a] = a, sums[a].Add(sums[b]), counts[a]+counts[b]
		}
	}
}

func identity(count int) []int32 {
	items := make([]int32, count)
	for i := range items {
		items[i] = int32(i)
	}
	return items
}

func root(targets []int32, point int32) int32 {
	for targets[point] != point {
		targets[point] = targets[targets[point]]
		point = targets[point]
	}
	return point
}

// A grid finds the points of a mesh that are within a distance of a place.
type grid struct {
	m        *Mesh
	distance float64
	cells    map[[3]int64][]int32
}

func newGrid(m *Mesh, distance float64) *grid {
	return &grid{m, max(distance, 0), map[[3]int64][]int32{}}
}

// Cells are several distances wide, so that most searches stay in one.
func (g *grid) cellOf(place vmath.Vec3, shift float64) (cell [3]int64) {
	for axis := range cell {
		cell[axis] = int64(max(-1e15, min(math.Floor((place[axis]+shift)/(4*g.distance+1e-9)), 1e15)))
	}
	return cell
}

func (g *grid) add(point int32) {
	// More can only be in one cell when they lie on top of each other, and then any of them will do.
	const most = 512
	if cell := g.cellOf(g.m.point(point), 0); len(g.cells[cell]) < most {
		g.cells[cell] = append(g.cells[cell], point)
	}
}

// nearest returns -1 if no point is near enough.
func (g *grid) nearest(place vmath.Vec3) int32 {
	best, least := int32(-1), math.Inf(1)
	low, high := g.cellOf(place, -g.distance), g.cellOf(place, g.distance)
	for x := low[0]; x <= min(high[0], low[0]+1); x++ {
		for y := low[1]; y <= min(high[1], low[1]+1); y++ {
			for z := low[2]; z <= min(high[2], low[2]+1); z++ {
				for _, point := range g.cells[[3]int64{x, y, z}] {
					if distance := g.m.point(point).Sub(place).Length(); distance <= g.distance && distance < least {
						best, least = point, distance
					}
				}
			}
		}
	}
	return best
}

// merged replaces each point by its target, which may have a target of its own. Faces that shrink to nothing go, and of
// faces that end up on the same points only the first stays.
func (m *Mesh) merged(targets []int32, atMean bool) *Mesh {
	members := map[int32][]share{}
	for point := range int32(len(targets)) {
		if target := root(targets, point); target != point {
			members[target] = append(members[target], share{item: point})
		}
	}
	if len(members) == 0 {
		return m
	}
	b := newBuilder(m)
	renumbered, isMerged := make([]int32, len(targets)), make([]bool, 0, len(targets))
	for point := range int32(len(targets)) {
		if targets[point] != point {
			continue
		}
		shares := members[point]
		if isMerged = append(isMerged, shares != nil); shares == nil || !atMean {
			renumbered[point] = b.copyPoint(point)
			continue
		}
		shares = append(shares, share{item: point})
		for i := range shares {
			shares[i].weight = 1 / float32(len(shares))
		}
		renumbered[point] = b.mixPoints(shares...)
	}
	points := make([]int32, len(m.Corners))
	for corner, point := range m.Corners {
		points[corner] = renumbered[root(targets, point)]
	}
	faces := faceMerger{builder: b, points: points, isMerged: isMerged, place: make([]int32, len(isMerged)), seen: map[string]bool{}}
	for face := range m.Ends {
		faces.add(int32(face))
	}
	return b.Mesh
}

type faceMerger struct {
	*builder
	points   []int32 // the new point of each old corner
	isMerged []bool
	place    []int32 // for each new point, 1 + where it is in the outline
	outline  []int32
	seen     map[string]bool
}

// add cuts a face in two wherever its outline comes back to a point.
func (f *faceMerger) add(face int32) {
	f.outline = f.outline[:0]
	for corner, end := f.from.span(int(face)); corner < end; corner++ {
		if place := f.place[f.points[corner]]; place > 0 {
			f.addLoop(f.outline[place-1:], face)
			f.outline = f.outline[:place-1]
		}
		f.outline = append(f.outline, corner)
		f.place[f.points[corner]] = int32(len(f.outline))
	}
	f.addLoop(f.outline, face)
}

func (f *faceMerger) addLoop(corners []int32, face int32) {
	mayRepeat := true
	for _, corner := range corners {
		f.place[f.points[corner]], mayRepeat = 0, mayRepeat && f.isMerged[f.points[corner]]
	}
	if len(corners) < 3 || mayRepeat && f.repeats(corners) {
		return
	}
	for _, corner := range corners {
		f.copyCorner(corner, f.points[corner], f.from.edge(corner))
	}
	f.endFace(face)
}

func (f *faceMerger) repeats(corners []int32) bool {
	points := make([]int32, len(corners))
	for i, corner := range corners {
		points[i] = f.points[corner]
	}
	slices.Sort(points)
	var key []byte
	for _, point := range points {
		key = binary.LittleEndian.AppendUint32(key, uint32(point))
	}
	repeats := f.seen[string(key)]
	f.seen[string(key)] = true
	return repeats
}
