package infer

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

const (
	windows    = 4
	windowRows = 192 // a multiple of 6, so that it holds whole triangles and lines
)

// A trace is a few stretches of rows, seen as points in space. Its measures say how the rows join.
type trace struct {
	// runs hold indices into points, in which vertices at one place are one.
	runs   [][]uint32
	points []vmath.Vec3
	// vertices has the draw's vertex for each entry of runs.
	vertices [][]uint32
	rows     int
	// directions are the attributes that could be normals.
	directions []direction
}

// runsOf splits rows at restarts.
func runsOf(rows []uint32) (runs [][]uint32) {
	for len(rows) > 0 {
		end := slices.Index(rows, Restart)
		if end < 0 {
			return append(runs, rows)
		}
		if end > 0 {
			runs = append(runs, rows[:end])
		}
		rows = rows[end+1:]
	}
	return runs
}

// sampleRuns returns stretches from all over the runs. Each starts where a triangle, a line and a pair of a
// strip's triangles would.
func sampleRuns(runs [][]uint32, rows int) (sample [][]uint32) {
	if rows <= windows*windowRows {
		return runs
	}
	passed, window, wanted := 0, 0, 0
	for _, run := range runs {
		for from := 0; from < len(run); {
			if wanted <= 0 {
				from = max(from, (window*(rows/windows)-passed)/6*6)
				if from >= len(run) || window == windows {
					break
				}
				window, wanted = window+1, windowRows
			}
			to := min(len(run), from+(wanted+5)/6*6)
			sample, wanted, from = append(sample, run[from:to]), wanted-(to-from), to
		}
		passed += len(run)
	}
	return sample
}

// newTrace follows the sampled rows through the values of an attribute.
func newTrace(sample [][]uint32, place *attribute, attributes []*attribute) *trace {
	t := &trace{vertices: sample}
	known := map[vmath.Vec3]uint32{}
	for _, vertices := range sample {
		run := make([]uint32, len(vertices))
		for i, vertex := range vertices {
			point := place.at(vertex).xyz()
			id, seen := known[point]
			if !seen {
				id = uint32(len(t.points))
				known[point], t.points = id, append(t.points, point)
			}
			run[i] = id
		}
		t.runs, t.rows = append(t.runs, run), t.rows+len(run)
	}
	for _, a := range attributes {
		if a != place && a.encoding != nil {
			t.directions = append(t.directions, direction{attribute: a, code: a.encoding})
		}
	}
	return t
}

// A surface is what a trace gives when its rows are joined into triangles in one way.
type surface struct {
	faces []face
	// edges lists the three edges of each face in turn.
	edges []edge
	// collapsed counts the triangles whose corners are one point, as in the unused end of a buffer, or are
	// not finite. They speak for no topology and against none.
	collapsed int
}

type edge uint64

func newEdge(from, to uint32) edge { return edge(from)<<32 | edge(to) }

func (e edge) reversed() edge { return e<<32 | e>>32 }

func (t *trace) surface(join func([]uint32) []uint32) (s surface) {
	s.faces, s.edges = make([]face, 0, t.rows), make([]edge, 0, 3*t.rows)
	for r, run := range t.runs {
		places := make([]uint32, len(run))
		for i := range places {
			places[i] = uint32(i)
		}
		for corners := range slices.Chunk(join(places), 3) {
			a, b, c := run[corners[0]], run[corners[1]], run[corners[2]]
			vertices := [3]uint32{t.vertices[r][corners[0]], t.vertices[r][corners[1]], t.vertices[r][corners[2]]}
			if f, ok := newFace(vertices[:], t.points[a], t.points[b], t.points[c]); ok {
				s.faces, s.edges = append(s.faces, f), append(s.edges, newEdge(a, b), newEdge(b, c), newEdge(c, a))
			} else if a == b && b == c || !vmath.Finite(t.points[a].Add(t.points[b]).Add(t.points[c]).Length()) {
				s.collapsed++
			}
		}
	}
	return s
}

// sharing returns the part of the edges that another face runs along the other way, and the part that another
// runs along the same way, which a sound surface never does.
func (s *surface) sharing() (shared, clashing float64) {
	uses := make(map[edge]int, len(s.edges))
	for _, e := range s.edges {
		uses[e]++
	}
	for _, e := range s.edges {
		twins := uses[e.reversed()]
		if twins > 0 {
			shared++
		}
		if uses[e] > max(twins, 1) {
			clashing++
		}
	}
	return ratio(shared, len(s.edges)), ratio(clashing, len(s.edges))
}

// neighbours counts the faces that share an edge with the one before, and those of them that do not fold back
// over it.
func (s *surface) neighbours() (joined, unfolded int) {
	for i := 1; i < len(s.faces); i++ {
		before := s.edges[3*i-3 : 3*i]
		if slices.ContainsFunc(s.edges[3*i:3*i+3], func(e edge) bool { return slices.Contains(before, e.reversed()) || slices.Contains(before, e) }) {
			joined++
			if s.faces[i].normal.Dot(s.faces[i-1].normal) > -0.1 {
				unfolded++
			}
		}
	}
	return joined, unfolded
}

// support is how well the best of the directions serves as the normals of a surface, with one winding.
func (t *trace) support(s *surface) (best float64) {
	for _, d := range t.directions {
		signed, _ := d.alignment(s.faces)
		best = max(best, math.Abs(signed))
	}
	return best
}

// steps returns the way from each row of a run to the next.
func (t *trace) steps(run []uint32) []vmath.Vec3 {
	steps := make([]vmath.Vec3, len(run)-1)
	for i := range steps {
		steps[i] = t.points[run[i+1]].Sub(t.points[run[i]])
	}
	return steps
}

// rhythm returns the part of the groups of `size` rows in which the step to the next group is the longest, and
// the part in which it is the shortest. By chance, each is 1 in `size`.
func (t *trace) rhythm(size int) (longest, shortest float64) {
	groups := 0
	for _, run := range t.runs {
		for steps := t.steps(run); len(steps) >= size; steps = steps[size:] {
			first, last, gap := steps[0].Length(), steps[size-2].Length(), steps[size-1].Length()
			if gap > 1.02*max(first, last) {
				longest++
			} else if 1.02*gap < min(first, last) {
				shortest++
			}
			groups++
		}
	}
	return ratio(longest, groups), ratio(shortest, groups)
}

// curving returns the part of the rows at which the way goes on with no sharp turn, or 0 if it leaps, as it does
// between the scan lines of a point cloud.
func (t *trace) curving() float64 {
	var gentle float64
	turns := 0
	for _, run := range t.runs {
		steps := t.steps(run)
		for i := 1; i < len(steps); i++ {
			before, after := steps[i-1].Length(), steps[i].Length()
			cosine := steps[i].Dot(steps[i-1]) / (before * after)
			if cosine < 0 && after > 5*before {
				return 0
			}
			if turns++; cosine > 0.45 {
				gentle++
			}
		}
	}
	return ratio(gentle, turns)
}

// hasStitches reports whether two rows in turn come twice, as where strips are joined.
func (t *trace) hasStitches() bool {
	stitches := 0
	for _, run := range t.runs {
		for i := 3; i < len(run); i++ {
			if run[i-3] == run[i-2] && run[i-1] == run[i] {
				stitches++
			}
		}
	}
	return stitches*50 > t.rows
}

// segments returns the part of the pairs of rows that are a line with a length, and not one that came before.
func (t *trace) segments() float64 {
	seen := map[edge]bool{}
	for _, run := range t.runs {
		for pair := range slices.Chunk(wholeGroups(2)(run), 2) {
			if pair[0] != pair[1] {
				seen[newEdge(min(pair[0], pair[1]), max(pair[0], pair[1]))] = true
			}
		}
	}
	return ratio(float64(len(seen)), t.rows/2)
}
