package flatten

import (
	"math"
	"math/bits"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Faces are the polygons of a geometry as its source had them, or else its triangles, lines or points.
type Faces struct {
	Corners []uint32 // the vertex of each; they may be the geometry's own indices
	// ends says where each face ends in Corners. It is nil when all have `size` corners.
	ends []uint32
	size int
}

// FacesOf gives a polygon of more corners than the format allows as its triangles.
func FacesOf(g *scene.Geometry, mostCorners int) Faces {
	own := *g // Spelling out the indices must not change the scene.
	indices := own.EnsureIndices()
	if g.Mode != scene.Triangles || g.Faces == nil {
		return Faces{Corners: indices, size: g.Mode.Corners()}
	}
	own.Faces = nil
	polygons := 0
	for _, run := range g.Faces {
		if int(run.Triangles)+2 > mostCorners {
			run = scene.FaceRun{Count: run.Count * run.Triangles, Triangles: 1}
		}
		own.Faces, polygons = append(own.Faces, run), polygons+int(run.Count)
	}
	polygons = min(polygons, len(indices)/3)
	f := Faces{Corners: make([]uint32, 0, len(indices)/3+2*polygons), ends: make([]uint32, 0, polygons)}
	for outline := range mesh.Outlines(&own) {
		f.Corners = append(f.Corners, outline...)
		f.ends = append(f.ends, uint32(len(f.Corners)))
	}
	return f
}

// Count counts the faces.
func (f *Faces) Count() int {
	if f.ends == nil {
		return len(f.Corners) / f.size
	}
	return len(f.ends)
}

// At returns the vertices around a face.
func (f *Faces) At(face int) []uint32 {
	switch {
	case f.ends == nil:
		return f.Corners[face*f.size:][:f.size]
	case face == 0:
		return f.Corners[:f.ends[0]]
	}
	return f.Corners[f.ends[face-1]:f.ends[face]]
}

// FaceNormal returns the direction that a polygon faces, or up if it has no area.
func FaceNormal(positions []float32, face []uint32) vmath.Vec3 {
	var sum vmath.Vec3
	first := vmath.At(positions, int(face[0]))
	for i := 2; i < len(face); i++ {
		sum = sum.Add(vmath.At(positions, int(face[i-1])).Sub(first).Cross(vmath.At(positions, int(face[i])).Sub(first)))
	}
	if sum = sum.Normalize(); sum == (vmath.Vec3{}) {
		sum[1] = 1
	}
	return sum
}

// A Patch is a geometry whose vertices are to become the control points of a polygon mesh.
type Patch struct {
	Faces
	Positions []float32
	// Traits is nil, or has for each vertex a hash of all else that belongs to its point. See Mix.
	Traits []uint64
	// Points is set by Stitch to the control point of each vertex.
	Points []uint32
}

// Mix adds a value to a hash.
func Mix(hash uint64, value float32) uint64 {
	hash = (hash ^ uint64(math.Float32bits(value+0))) * 0x9E3779B97F4A7C15 // The sum turns -0 into 0.
	return hash ^ hash>>29 + 1
}

// A Vertex is one of those of some patches.
type Vertex struct{ Patch, Index uint32 }

// Stitch joins the vertices that were split at seams of normals, UVs and materials, so that the surface can be
// edited and subdivided again. It returns a vertex for each control point.
func Stitch(patches []Patch) []Vertex {
	vertices, faces := 0, 0
	for i := range patches {
		vertices, faces = vertices+len(patches[i].Positions)/3, faces+patches[i].Count()
	}
	s := stitcher{patches: patches, table: tableFor(vertices), firsts: make([]Vertex, 0, vertices)}
	for i := range patches {
		patches[i].Points = make([]uint32, len(patches[i].Positions)/3)
		InBlocks(len(patches[i].Points), func(from, to int) { s.join(uint32(i), from, to) })
	}
	if len(s.firsts) == vertices {
		return s.firsts
	}
	s.table, s.visits = nil, make([]uint32, vertices)
	for i := range patches {
		InBlocks(patches[i].Count(), func(from, to int) { s.part(uint32(i), from, to) })
	}
	return s.firsts
}

func tableFor(items int) []uint32 { return make([]uint32, 1<<bits.Len(uint(items+items/2))) }

type stitcher struct {
	patches []Patch
	firsts  []Vertex
	table   []uint32 // open addressing; 1 + a point
	isSeam  []bool   // by point: several vertices have it
	visits  []uint32 // by point: the last face that had it
	visit   uint32
	seen    map[uint64]struct{} // the faces that lie wholly on seams, by their points in any order
}

func (p *Patch) trait(vertex uint32) uint64 {
	if p.Traits == nil {
		return 0
	}
	return p.Traits[vertex]
}

func (s *stitcher) join(patch uint32, from, to int) {
	p, mask := &s.patches[patch], uint64(len(s.table)-1)
	for vertex := uint32(from); vertex < uint32(to); vertex++ {
		at, trait := (*[3]float32)(p.Positions[3*vertex:]), p.trait(vertex)
		for slot := Mix(Mix(Mix(trait, at[0]), at[1]), at[2]) >> 20 & mask; ; slot = (slot + 1) & mask {
			if s.table[slot] == 0 {
				s.detach(Vertex{patch, vertex})
				s.table[slot] = uint32(len(s.firsts))
				break
			}
			point := s.table[slot] - 1
			first := s.firsts[point]
			if other := &s.patches[first.Patch]; *at == *(*[3]float32)(other.Positions[3*first.Index:]) && trait == other.trait(first.Index) {
				p.Points[vertex], s.isSeam[point] = point, true
				break
			}
		}
	}
}

// detach gives a vertex a point of its own.
func (s *stitcher) detach(v Vertex) {
	s.patches[v.Patch].Points[v.Index] = uint32(len(s.firsts))
	s.firsts, s.isSeam = append(s.firsts, v), append(s.isSeam, false)
}

// part undoes the joins that give a face one point twice, or all the points of another face, as with the two
// sides of a leaf. Blender deletes such faces.
func (s *stitcher) part(patch uint32, from, to int) {
	p := &s.patches[patch]
	for i := from; i < to; i++ {
		face, onSeams := p.At(i), 0
		for _, vertex := range face {
			if s.isSeam[p.Points[vertex]] {
				onSeams++
			}
		}
		if onSeams < 2 || !s.isUnsound(p, face, onSeams == len(face)) {
			continue
		}
		for _, vertex := range face {
			if v := (Vertex{patch, vertex}); s.firsts[p.Points[vertex]] != v {
				s.detach(v)
			}
		}
	}
}

func (s *stitcher) isUnsound(p *Patch, face []uint32, mayBeTwin bool) bool {
	s.visit++
	var hash uint64
	repeats := slices.ContainsFunc(face, func(vertex uint32) bool {
		point := p.Points[vertex]
		last := s.visits[point]
		s.visits[point] = s.visit
		mixed := (uint64(point) + 1) * 0x9E3779B97F4A7C15
		hash += (mixed ^ mixed>>32) * mixed
		return last == s.visit
	})
	if repeats || !mayBeTwin {
		return repeats
	}
	if s.seen == nil {
		s.seen = map[uint64]struct{}{}
	}
	before := len(s.seen)
	s.seen[hash] = struct{}{}
	return len(s.seen) == before
}
