package mesh

import (
	"iter"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// Outlines yields the vertices around each source polygon of a geometry of triangles. A polygon whose
// triangles do not have one simple border, as when it has a hole, comes as those triangles. The slice is reused.
func Outlines(g *scene.Geometry) iter.Seq[[]uint32] {
	return func(yield func([]uint32) bool) {
		indices, runs, covered := g.EnsureIndices(), g.Faces, 0
		for _, run := range runs {
			covered += 3 * int(run.Count) * int(run.Triangles)
		}
		if covered != len(indices) {
			runs = []scene.FaceRun{{Count: int32(len(indices) / 3), Triangles: 1}}
		}
		var tracer borderTracer
		for _, run := range runs {
			for range run.Count {
				face := indices[:3*run.Triangles]
				indices = indices[len(face):]
				if border := tracer.trace(face); border != nil {
					if !yield(border) {
						return
					}
					continue
				}
				for ; len(face) > 0; face = face[3:] {
					if !yield(face[:3]) {
						return
					}
				}
			}
		}
	}
}

type borderTracer struct{ border []uint32 }

// trace returns the border of some triangles from their first corner on, or nil unless all their vertices lie on it once.
func (t *borderTracer) trace(face []uint32) []uint32 {
	switch len(face) {
	case 3:
		return face
	case 6:
		return t.traceQuad(face)
	}
	edge := func(corner int) [2]uint32 { return [2]uint32{face[corner], face[corner-corner%3+(corner+1)%3]} }
	isEdge, next := make(map[[2]uint32]bool, len(face)), make(map[uint32]uint32, len(face)/3+2)
	for corner := range face {
		isEdge[edge(corner)] = true
	}
	for corner := range face {
		if e := edge(corner); !isEdge[[2]uint32{e[1], e[0]}] {
			next[e[0]] = e[1]
		}
	}
	t.border = t.border[:0]
	for at := face[0]; ; {
		following, found := next[at]
		if !found {
			if at != face[0] || len(t.border) != len(face)/3+2 {
				return nil
			}
			return t.border
		}
		delete(next, at)
		t.border, at = append(t.border, at), following
	}
}

// traceQuad puts the second triangle's own corner into the edge that the two share.
func (t *borderTracer) traceQuad(face []uint32) []uint32 {
	for i := range 3 {
		for j := range 3 {
			if face[i] == face[3+(j+1)%3] && face[(i+1)%3] == face[3+j] {
				t.border = append(append(append(t.border[:0], face[:i+1]...), face[3+(j+2)%3]), face[i+1:3]...)
				return t.border
			}
		}
	}
	return nil
}
