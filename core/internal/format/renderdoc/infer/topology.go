package infer

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A topology is a way in which rows join.
type topology struct {
	name string
	noun diag.Template
	mode scene.Mode
	// join turns the rows between two restarts into a list.
	join func(run []uint32) []uint32
}

var (
	triangleList  = &topology{"triangles", "a triangle list", scene.Triangles, wholeGroups(3)}
	triangleStrip = &topology{"strip", "a triangle strip", scene.Triangles, mesh.Unstrip}
	triangleFan   = &topology{"fan", "a triangle fan", scene.Triangles, mesh.Unfan}
	lineList      = &topology{"lines", "a line list", scene.Lines, wholeGroups(2)}
	lineStrip     = &topology{"line-strip", "a line strip", scene.Lines, func(run []uint32) []uint32 { return mesh.UnstripLines(run, false) }}
	pointList     = &topology{"points", "points", scene.Points, wholeGroups(1)}

	topologies = []*topology{triangleList, triangleStrip, triangleFan, lineList, lineStrip, pointList}
)

func wholeGroups(size int) func([]uint32) []uint32 {
	return func(run []uint32) []uint32 { return run[:len(run)/size*size] }
}

const (
	// longestFan keeps the scan lines of a point cloud, which sweep round its first point too, from passing as a fan.
	longestFan = 130
	// fewRows cannot be expected to show a pattern.
	fewRows = 12
)

// A verdict is a topology with the evidence for it.
type verdict struct {
	*topology
	// strength goes from 0, for a guess in the dark, to 1.
	strength float64
	because  diag.Template
}

// A layout is what the whole draw says about its rows, beside the trace.
type layout struct {
	runs     [][]uint32
	vertices int
	// incomplete is set when the number of rows says nothing.
	incomplete bool
	// textured is set when an attribute looks like UVs, which lines and points seldom have.
	textured bool
}

func (l *layout) divisibleBy(size int) bool {
	return l.incomplete || !slices.ContainsFunc(l.runs, func(run []uint32) bool { return len(run)%size != 0 })
}

// above maps the range from chance to certainty to that from 0 to 1.
func above(x, chance, certain float64) float64 { return min(max((x-chance)/(certain-chance), 0), 1) }

// judge picks the topology under which the trace makes the most sense.
func (l *layout) judge(t *trace) verdict {
	if l.isWireframe(t) {
		return verdict{lineList, 0.5, "pairs of rows are distinct edges, of which several meet at each corner"}
	}
	list := l.asList(t)
	if list.strength >= 0.8 {
		return list
	}
	best := list
	if strip := asStrip(t, triangleStrip); strip.strength > list.strength {
		best = strip
	}
	if best.strength >= 0.5 {
		return best
	}
	return l.withoutSurface(t, best)
}

// isWireframe knows the edges of a mesh. In their usual orders, and above all with the mesh's normals, stretches
// of them pass for triangles; but a strip comes to a corner about twice, and a list's triangles share edges.
func (l *layout) isWireframe(t *trace) bool {
	if len(l.runs) != 1 || t.rows <= 2*fewRows || !l.divisibleBy(2) || t.segments() < 0.85 {
		return false
	}
	if max(ratio(float64(t.rows), len(t.points)), ratio(float64(len(l.runs[0])), l.vertices)) < 2.6 {
		return false
	}
	s, soundness := t.surface(triangleList.join), t.soundness()
	if shared, _ := s.sharing(); shared > 0.3 && soundness > 0.75 {
		return false
	}
	if asStrip(t, triangleStrip).strength >= 0.5 {
		return !t.hasStitches()
	}
	longest, shortest := t.rhythm(2)
	return !l.divisibleBy(3) || soundness < 0.9 || max(longest, shortest) > 0.6
}

func (l *layout) asList(t *trace) verdict {
	s := t.surface(triangleList.join)
	shared, clashing := s.sharing()
	joined, _ := s.neighbours()
	apart, _ := t.rhythm(3)
	repeats := len(t.points)*4 < t.rows*3

	v := verdict{triangleList, above(shared-clashing/2, 0.1, 0.6), "its triangles share their edges"}
	consider := func(strength float64, because diag.Template) {
		if strength > v.strength {
			v.strength, v.because = strength, because
		}
	}
	consider(above(ratio(float64(joined), len(s.faces)), 0.25, 0.5), "its triangles come in quads")
	consider(above(t.support(&s), 0.4, 0.8), "the normals fit its triangles")
	if !repeats {
		consider(above(apart, 0.5, 0.9), "the rows lie in separate groups of three")
	}
	v.strength *= above(ratio(float64(3*len(s.faces)), t.rows-3*s.collapsed), 0.35, 0.85)
	// Many rows that fit outweigh a wrong count, as the file may have lost its end.
	if !l.divisibleBy(3) && (len(s.faces) < 8 || len(l.runs) > 1) {
		v.strength *= 0.4
	}
	return v
}

// asStrip weighs a strip or a fan. Each of their triangles shares an edge with the last whatever the rows are,
// but under a wrong reading it folds back over it at least every other time.
func asStrip(t *trace, kind *topology) verdict {
	s := t.surface(kind.join)
	joined, unfolded := s.neighbours()
	if joined*8 < t.rows-s.collapsed || joined == 1 && t.rows > 5 {
		return verdict{topology: kind}
	}
	_, clashing := s.sharing()
	v := verdict{kind, above(ratio(float64(unfolded), joined)-clashing, 0.6, 0.95), "each triangle carries on from the last without folding over it"}
	if support := above(t.support(&s), 0.5, 0.85); support > v.strength {
		v.strength, v.because = support, "the normals fit its triangles"
	}
	return v
}

// soundness returns the part of the rows that make triangles with an area, or hidden ones.
func (t *trace) soundness() float64 {
	s := t.surface(triangleList.join)
	return ratio(float64(3*(len(s.faces)+s.collapsed)), t.rows)
}

// withoutSurface settles rows that make no convincing list or strip.
func (l *layout) withoutSurface(t *trace, best verdict) verdict {
	repeats := len(t.points)*10 < t.rows*9
	shaded := l.textured || slices.ContainsFunc(t.directions, func(d direction) bool { return !d.whole || d.says == normal })
	longest, shortest := t.rhythm(2)
	paired := l.divisibleBy(2) && t.segments() > 0.45
	switch {
	case t.rows == 1 || len(t.points) == 1:
		return verdict{pointList, 0, "all rows are at one place"}
	case !shaded && t.rows > 4 && t.curving() > 0.85:
		return verdict{lineStrip, 0.3, "the rows follow a curve"}
	case (shaded || !repeats || !paired) && len(t.runs[0]) <= longestFan && asStrip(t, triangleFan).strength == 1:
		return verdict{triangleFan, 0.4, "the rows go round the first one"}
	case len(l.runs) > 1 && (shaded || best.topology == triangleStrip):
		return verdict{triangleStrip, 0, "it has restarts"}
	case len(l.runs) > 1:
		return verdict{lineStrip, 0, "it has restarts, and as triangles the rows would fold over each other"}
	case paired && repeats && t.rows > 2*fewRows && t.soundness() < 0.4:
		return verdict{lineList, 0.3, "pairs of rows meet at their ends, but triangles would share few edges"}
	case l.divisibleBy(3) && (shaded && repeats || t.rows == 3 || t.rows <= fewRows && t.soundness() == 1 || l.textured && t.rows <= 48):
		return verdict{triangleList, 0, "the number of rows is a multiple of three, and nothing else fits"}
	case l.divisibleBy(3) && repeats && t.rows > 8*fewRows && t.soundness() > 0.97 && max(longest, shortest) < 0.7:
		// Lines that meet would often give three rows with a corner twice.
		return verdict{triangleList, 0.3, "corners repeat, but never within a triangle"}
	case paired && (repeats && !shaded || t.rows == 2):
		return verdict{lineList, 0.3, "pairs of rows meet at their ends, but triangles would share few edges"}
	case paired && max(longest, shortest) > 0.85:
		return verdict{lineList, 0.3, "the rows lie in separate pairs"}
	case l.divisibleBy(3) && (l.textured || t.rows <= 24):
		return verdict{triangleList, 0, "the number of rows is a multiple of three, and nothing else fits"}
	case repeats && shaded:
		return verdict{triangleStrip, 0, "rows repeat, but their number is no multiple of three"}
	}
	return verdict{pointList, 0, "no way of joining the rows gives a surface or a line"}
}
