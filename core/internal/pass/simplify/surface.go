package simplify

import (
	"slices"
)

// A surface is all triangles of a scene. It need not be a manifold.
type surface struct {
	parts  []*part
	sheets []*sheet
	unit   float64 // metres; lengths are in these, so that the largest part has the size 1

	points   []point
	corners  []corner // three for each triangle
	gone     []bool   // by triangle
	original []int32  // the point that each corner started at

	wedges   []wedge
	channels []channel // `width` for each wedge
	width    int
}

// A point is a place where vertices of one part meet.
type point struct {
	at    vec
	nudge vec // what fitting has added to `at`
	shape quadric
	part  int32
	// first starts the list of its corners, in which those of triangles that are gone may linger.
	first, triangles int32
	heir             int32 // the point that it was merged into, or itself
	pinned           bool  // it may neither go nor move
}

type corner struct{ point, wedge, next int32 }

const none = -1

// A wedge is a vertex: what the triangles on one side of a seam or crease have at a point.
type wedge struct {
	looks quadric
	sheet int32
	// Wedges of one kind differ only in their normals and tangents.
	kind int32
	// The vertices of the sheet that give it its normal and tangent, and everything else.
	shading, body int32
}

func (s *surface) channelsOf(w int32) []channel { return s.channels[int(w)*s.width:][:s.width] }

// others returns the corners that follow one in its triangle.
func others(c int32) (second, third int32) {
	switch uint32(c) % 3 {
	case 0:
		return c + 1, c + 2
	case 1:
		return c + 1, c - 1
	}
	return c - 2, c - 1
}

func triangleOf(c int32) uint32 { return uint32(c) / 3 }

// fan appends the corners at a point.
func (s *surface) fan(corners []int32, p int32) []int32 {
	for link := &s.points[p].first; *link != none; {
		if c := *link; s.gone[triangleOf(c)] {
			*link = s.corners[c].next
		} else {
			corners, link = append(corners, c), &s.corners[c].next
		}
	}
	return corners
}

func newSurface(parts []*part, ratio float64) *surface {
	s := &surface{parts: parts}
	corners, vertices := 0, 0
	for _, p := range parts {
		p.size = p.diagonal(&p.space)
		s.unit, s.sheets = max(s.unit, p.size), append(s.sheets, p.sheets...)
	}
	if s.unit == 0 {
		s.unit = 1
	}
	for _, sh := range s.sheets {
		corners, vertices = corners+len(sh.EnsureIndices()), vertices+sh.VertexCount()
		sh.faceted = sh.isFaceted()
		s.width = max(s.width, sh.channelCount())
	}
	s.corners, s.gone = make([]corner, 0, corners), make([]bool, corners/3)
	sheets := 0
	for i, p := range parts {
		p.size /= s.unit
		p.tolerance = squared(toleranceFor(ratio) * p.size)
		p.spacing = p.edgeLength(ratio) / s.unit
		for k, pointOf := range s.addPoints(int32(i)) {
			s.addTriangles(p.sheets[k], pointOf, s.addWedges(int32(sheets), pointOf))
			sheets++
		}
	}
	s.original = make([]int32, len(s.corners))
	for c := range s.corners {
		s.original[c] = s.corners[c].point
	}
	for triangle, gone := range s.gone {
		if !gone {
			s.weighTriangle((*[3]corner)(s.corners[3*triangle:]))
		}
	}
	s.pinJoints(s.weighEdges())
	return s
}

func squared(x float64) float64 { return mul(x, x) }

// addTriangles marks those as gone that have two corners at one point, unless the sheet has no others.
func (s *surface) addTriangles(sh *sheet, pointOf, wedgeOf []int32) {
	sh.firstTriangle = len(s.corners) / 3
	for triangle := range slices.Chunk(sh.Indices, 3) {
		a, b, c := pointOf[triangle[0]], pointOf[triangle[1]], pointOf[triangle[2]]
		sound := a != b && b != c && a != c
		if s.gone[len(s.corners)/3] = !sound; sound {
			sh.remaining++
		}
		for _, vertex := range triangle {
			p := &s.points[pointOf[vertex]]
			s.corners = append(s.corners, corner{pointOf[vertex], wedgeOf[vertex], p.first})
			if sound {
				p.first, p.triangles = int32(len(s.corners)-1), p.triangles+1
			}
		}
	}
	sh.endTriangle = len(s.corners) / 3
}
