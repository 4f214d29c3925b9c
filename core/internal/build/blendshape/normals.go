// Package blendshape completes morph targets.
package blendshape

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A normal that would change by less than this, about a tenth of a degree, stays.
const leastTurn = 2e-3

// TurnNormals gives normals to the morph targets that state none, in the parts of one mesh. Each normal
// turns as the faces around it do, so one that an artist has set keeps its lean. `afford`, unless it is nil,
// is asked before each target whether so many faces may be visited.
func TurnNormals(parts []mesh.Part, afford func(faces int) bool) {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part mesh.Part) bool {
		return part.Geometry.Mode != scene.Triangles || part.Geometry.Sets(scene.Normal) == 0
	})
	if len(parts) == 0 {
		return
	}
	var s *shading
	for target := range parts[0].Geometry.Targets {
		if slices.ContainsFunc(parts, func(part mesh.Part) bool { return part.Geometry.Targets[target].Normals != nil }) {
			continue
		}
		if s == nil {
			s = newShading(parts)
		}
		if faces := s.move(target); afford != nil && !afford(faces) {
			return
		}
		s.turn(target)
	}
}

// A shading numbers the vertices of all parts as one. A fan is the vertices that have one control point and
// one normal, and so must stay alike across seams.
type shading struct {
	parts     []mesh.Part
	firsts    []int32 // the first vertex of each part, and then their count
	positions []float32
	corners   []int32
	fanOf     []int32
	facesAt   lists // by vertex
	members   lists // by fan

	rest []vmath.Vec3 // of each fan: the sum of its faces' area vectors

	// These are about the target at hand.
	offsets      []float32
	changes      []vmath.Vec3 // to rest
	moved        []int32
	faceMarks    []int32 // 1 + the last target that moved each
	fanMarks     []int32
	faces, fans  []int32
	turnedAround []int32
}

// lists holds the items of each key in one array.
type lists struct{ starts, items []int32 }

func listsOf(keys []int32, count int, itemsPer int32) lists {
	l := lists{make([]int32, count+2), make([]int32, len(keys))}
	for _, key := range keys {
		l.starts[key+2]++
	}
	for key := range count {
		l.starts[key+2] += l.starts[key+1]
	}
	for i, key := range keys {
		l.items[l.starts[key+1]] = int32(i) / itemsPer
		l.starts[key+1]++
	}
	return l
}

func (l lists) at(key int32) []int32 { return l.items[l.starts[key]:l.starts[key+1]] }

func newShading(parts []mesh.Part) *shading {
	s := &shading{parts: parts}
	var points []int32
	var normals []float32
	for _, part := range parts {
		first := int32(len(points))
		s.firsts, points = append(s.firsts, first), append(points, part.Points...)
		s.positions = append(s.positions, part.Geometry.Values(scene.Position, 0)...)
		normals = append(normals, part.Geometry.Values(scene.Normal, 0)...)
		s.corners = slices.Grow(s.corners, part.Geometry.IndexCount())
		for _, index := range part.Geometry.EnsureIndices() {
			s.corners = append(s.corners, first+int32(index))
		}
	}
	s.firsts = append(s.firsts, int32(len(points)))
	s.fanOf = fansOf(points, normals)
	s.facesAt, s.members = listsOf(s.corners, len(points), 3), listsOf(s.fanOf, len(points), 1)
	s.rest, s.changes = make([]vmath.Vec3, len(points)), make([]vmath.Vec3, len(points))
	s.offsets = make([]float32, len(s.positions))
	s.faceMarks, s.fanMarks = make([]int32, len(s.corners)/3), make([]int32, len(points))
	for face := range slices.Chunk(s.corners, 3) {
		area := areaOf(s.positions, face)
		for _, vertex := range face {
			s.rest[s.fanOf[vertex]] = s.rest[s.fanOf[vertex]].Add(area)
		}
	}
	return s
}

// fansOf names each vertex's fan by one of its members.
func fansOf(points []int32, normals []float32) []int32 {
	fanOf := make([]int32, len(points))
	if len(points) == 0 {
		return fanOf
	}
	compare := func(a, b int32) int { return slices.Compare(normals[a*3:][:3], normals[b*3:][:3]) }
	count := int(slices.Max(points)) + 1
	atPoint := listsOf(points, count, 1)
	for point := range int32(count) {
		vertices := atPoint.at(point)
		if len(vertices) > 2 {
			slices.SortFunc(vertices, func(a, b int32) int { return cmp.Or(compare(a, b), int(a-b)) })
		}
		for i, vertex := range vertices {
			if fanOf[vertex] = vertex; i > 0 && compare(vertices[i-1], vertex) == 0 {
				fanOf[vertex] = fanOf[vertices[i-1]]
			}
		}
	}
	return fanOf
}

func areaOf(positions []float32, face []int32) vmath.Vec3 {
	a := vmath.At(positions, int(face[0]))
	return vmath.At(positions, int(face[1])).Sub(a).Cross(vmath.At(positions, int(face[2])).Sub(a))
}

// move takes up a target's offsets, and counts the faces that they touch.
func (s *shading) move(target int) int {
	for _, vertex := range s.moved {
		clear(s.offsets[vertex*3:][:3])
	}
	s.moved, s.faces = s.moved[:0], s.faces[:0]
	for i, part := range s.parts {
		t := &part.Geometry.Targets[target]
		for entry := range len(t.Positions) / 3 {
			vertex := s.firsts[i] + int32(t.Vertices[entry])
			copy(s.offsets[vertex*3:], t.Positions[entry*3:][:3])
			s.moved = append(s.moved, vertex)
			for _, face := range s.facesAt.at(vertex) {
				if s.faceMarks[face] != int32(target+1) {
					s.faceMarks[face], s.faces = int32(target+1), append(s.faces, face)
				}
			}
		}
	}
	return len(s.faces)
}

func (s *shading) turn(target int) {
	s.fans = s.fans[:0]
	for _, face := range s.faces {
		s.reshape(s.corners[face*3:][:3], int32(target+1))
	}
	vertices := s.turnedAround[:0]
	for _, fan := range s.fans {
		if s.rest[fan].Add(s.changes[fan]).Normalize().Sub(s.rest[fan].Normalize()).Length() > leastTurn {
			vertices = append(vertices, s.members.at(fan)...)
		} else {
			s.fanMarks[fan] = 0
		}
	}
	if len(vertices) == 0 {
		return
	}
	vertices = append(vertices, s.moved...)
	slices.Sort(vertices)
	s.turnedAround, vertices = vertices, slices.Compact(vertices)
	for i := range s.parts {
		count, _ := slices.BinarySearch(vertices, s.firsts[i+1])
		s.store(i, target, vertices[:count])
		vertices = vertices[count:]
	}
}

func (s *shading) reshape(face []int32, mark int32) {
	at := func(corner int) vmath.Vec3 {
		return vmath.At(s.positions, int(face[corner])).Add(vmath.At(s.offsets, int(face[corner])))
	}
	a := at(0)
	change := at(1).Sub(a).Cross(at(2).Sub(a)).Sub(areaOf(s.positions, face))
	for _, vertex := range face {
		fan := s.fanOf[vertex]
		if s.fanMarks[fan] != mark {
			s.fanMarks[fan], s.changes[fan], s.fans = mark, vmath.Vec3{}, append(s.fans, fan)
		}
		s.changes[fan] = s.changes[fan].Add(change)
	}
}

func (s *shading) store(part, target int, vertices []int32) {
	g := s.parts[part].Geometry
	normals := g.Values(scene.Normal, 0)
	t := scene.Target{Vertices: make([]uint32, len(vertices)), Positions: make([]float32, 3*len(vertices)), Normals: make([]float32, 3*len(vertices))}
	for i, vertex := range vertices {
		t.Vertices[i] = uint32(vertex - s.firsts[part])
		copy(t.Positions[i*3:], s.offsets[vertex*3:][:3])
		if fan := s.fanOf[vertex]; s.fanMarks[fan] == int32(target+1) {
			normal := vmath.At(normals, int(t.Vertices[i]))
			turned(normal, s.rest[fan].Normalize(), s.rest[fan].Add(s.changes[fan]).Normalize()).Sub(normal).Put(t.Normals[i*3:])
		}
	}
	g.Targets[target] = t
}

// turned applies to a vector the shortest turn from one direction to another. Faces without area have none.
func turned(v, from, to vmath.Vec3) vmath.Vec3 {
	axis, cosine := from.Cross(to), from.Dot(to)
	switch {
	case from == vmath.Vec3{} || to == vmath.Vec3{}:
		return v
	case cosine < -0.9999:
		return v.Scale(-1)
	}
	return v.Scale(cosine).Add(axis.Cross(v)).Add(axis.Scale(axis.Dot(v) / (1 + cosine)))
}
