package modifier

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// Diagonal is the way in which quads are cut.
type Diagonal int

// The diagonals.
const (
	BestShaped Diagonal = iota
	FirstToThird
	SecondToFourth
	Shortest
	Longest
)

// Triangulate cuts faces into triangles.
type Triangulate struct {
	Quads Diagonal
	// LeastCorners is how many corners a face must have to be cut.
	LeastCorners int
}

// Growth implements Modifier.
func (Triangulate) Growth(*Mesh) float64 { return 3 }

// Apply implements Modifier.
func (r Triangulate) Apply(m *Mesh) *Mesh {
	b := newBuilder(m)
	b.copyPoints()
	for face := range m.Ends {
		start, end := m.span(face)
		corners, size := identity(int(end-start)), int(end-start)
		switch {
		case size < max(r.LeastCorners, 4):
		case size > 4:
			corners, size = m.cutPolygon(start, end), 3
		case r.cutsFromFirst(m, m.Corners[start:end]):
			corners, size = []int32{0, 1, 2, 0, 2, 3}, 3
		default:
			corners, size = []int32{1, 2, 3, 1, 3, 0}, 3
		}
		for ; len(corners) > 0; corners = corners[size:] {
			for i, corner := range corners[:size] {
				var edge Edge
				if corners[(i+1)%size] == (corner+1)%(end-start) {
					edge = m.edge(start + corner)
				}
				b.copyCorner(start+corner, m.Corners[start+corner], edge)
			}
			b.endFace(int32(face))
		}
	}
	return b.Mesh
}

func (r Triangulate) cutsFromFirst(m *Mesh, quad []int32) bool {
	a, b, c, d := m.point(quad[0]), m.point(quad[1]), m.point(quad[2]), m.point(quad[3])
	switch r.Quads {
	case FirstToThird, SecondToFourth:
		return r.Quads == FirstToThird
	case Shortest, Longest:
		return a.Sub(c).Length() < b.Sub(d).Length() == (r.Quads == Shortest)
	}
	return shapeOfCut(a, b, c, d) >= shapeOfCut(b, c, d, a)
}

// shapeOfCut is the greater the rounder the triangles abc and acd are, and negative if they face opposite ways.
func shapeOfCut(a, b, c, d vmath.Vec3) float64 {
	diagonal := c.Sub(a)
	first, second := b.Sub(a).Cross(diagonal), diagonal.Cross(d.Sub(a))
	if first.Dot(second) <= 0 {
		return -1
	}
	return first.Length()/(b.Sub(a).Length()+c.Sub(b).Length()+diagonal.Length()) +
		second.Length()/(d.Sub(c).Length()+a.Sub(d).Length()+diagonal.Length())
}

// cutPolygon returns a face's triangles, as corners counted from its first.
func (m *Mesh) cutPolygon(start, end int32) []int32 {
	alone := mesh.Polygons{Corners: identity(int(end - start)), Ends: []int32{end - start}}
	for _, point := range m.Corners[start:end] {
		alone.Positions = append(alone.Positions, m.Positions[3*point:3*point+3]...)
	}
	var corners []int32
	for _, part := range mesh.Build(&alone, &diag.Log{}) {
		for _, vertex := range part.Geometry.Indices {
			corners = append(corners, part.Points[vertex])
		}
	}
	return corners
}
