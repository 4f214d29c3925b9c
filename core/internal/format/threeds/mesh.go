package threeds

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// The chunks of a mesh.
const (
	verticesChunk     = 0x4110
	facesChunk        = 0x4120
	faceMaterialChunk = 0x4130
	uvsChunk          = 0x4140
	smoothingChunk    = 0x4150
	matrixChunk       = 0x4160
)

// An object is a named mesh, whose vertices are stored where they stood in the world.
type object struct {
	name      string
	polygons  mesh.Polygons // a group is 1 + a place in materials, or 0
	uvs       []float32
	smoothing []int32
	materials []string
	matrix    vmath.Mat4 // which put them there

	// What the first node that shows it has made.
	isBuilt bool
	mesh    *scene.Mesh
	pivot   vmath.Vec3
}

func readObject(name string, parent *chunk) *object {
	o := &object{name: name, matrix: vmath.Identity}
	for c := range parent.children {
		switch c.id {
		case verticesChunk:
			o.polygons.Positions = c.floats(3)
		case uvsChunk:
			o.uvs = c.floats(2)
			for v := 1; v < len(o.uvs); v += 2 {
				o.uvs[v] = 1 - o.uvs[v]
			}
		case matrixChunk:
			o.matrix = vmath.FromColumns(c.vector(), c.vector(), c.vector(), c.vector())
		case facesChunk:
			o.readFaces(c)
		}
	}
	return o
}

func (o *object) readFaces(parent *chunk) {
	const faceSize = 8 // three vertices, and flags for the editor
	data := parent.take(faceSize * parent.uint16())
	count := len(data) / faceSize
	o.polygons.Corners, o.polygons.Groups, o.smoothing = make([]int32, 3*count), make([]int32, count), nil
	for corner := range o.polygons.Corners {
		o.polygons.Corners[corner] = int32(binary.LittleEndian.Uint16(data[corner/3*faceSize+corner%3*2:]))
	}
	for c := range parent.children {
		switch c.id {
		case faceMaterialChunk:
			o.materials = append(o.materials, c.text())
			for face := range slices.Chunk(c.take(2*c.uint16()), 2) {
				if face := int(binary.LittleEndian.Uint16(face)); face < count {
					o.polygons.Groups[face] = int32(len(o.materials))
				}
			}
		case smoothingChunk:
			o.smoothing = make([]int32, min(count, len(c.rest)/4))
			for face := range o.smoothing {
				o.smoothing[face] = int32(c.uint32())
			}
		}
	}
}

// build makes the mesh, with its vertices taken to a node's space.
func (r *reader) build(o *object, toNode vmath.Mat4) {
	o.isBuilt = true
	p := &o.polygons
	if toNode != vmath.Identity {
		for vertex := range len(p.Positions) / 3 {
			toNode.Point(vmath.At(p.Positions, vertex)).Put(p.Positions[3*vertex:])
		}
	}
	if toNode.Determinant() < 0 {
		for face := range slices.Chunk(p.Corners, 3) {
			face[1], face[2] = face[2], face[1]
		}
	}
	if len(o.uvs) > 0 {
		p.Attributes = append(p.Attributes, mesh.Attribute{Stream: scene.Stream{Semantic: scene.TexCoord, Width: 2, Values: o.uvs}})
	}
	if slices.ContainsFunc(o.smoothing, func(groups int32) bool { return groups != 0 }) {
		p.Attributes = append(p.Attributes, normalsOf(p, o.smoothing))
	}
	for _, part := range mesh.Build(p, r.log) {
		primitive := &scene.Primitive{Geometry: part.Geometry}
		if part.Group > 0 {
			primitive.Material = r.material(o.materials[part.Group-1])
		}
		if o.mesh == nil {
			o.mesh = &scene.Mesh{Name: o.name}
		}
		o.mesh.Primitives = append(o.mesh.Primitives, primitive)
	}
}

// normalsOf smooths within groups. Where the two sides of a sheet cancel, or a face has no area, a corner is flat.
func normalsOf(p *mesh.Polygons, groups []int32) mesh.Attribute {
	normals := mesh.SmoothNormals(&mesh.Polygons{Positions: p.Positions, Corners: joinSeams(p)}, mesh.Smoothing{Groups: groups, Bitmask: true})
	for corner, index := range normals.Index {
		face := p.Corners[corner/3*3:][:3]
		if vmath.At(normals.Values, int(index)) != (vmath.Vec3{}) || int(slices.Max(face)) >= len(p.Positions)/3 {
			continue
		}
		edge := func(to int) vmath.Vec3 {
			return vmath.At(p.Positions, int(face[to])).Sub(vmath.At(p.Positions, int(face[0])))
		}
		flat := cmp.Or(edge(1).Cross(edge(2)).Normalize(), vmath.Vec3{0, 0, 1})
		normals.Index[corner] = int32(len(normals.Values) / 3)
		normals.Values = append(normals.Values, float32(flat[0]), float32(flat[1]), float32(flat[2]))
	}
	return normals
}

// joinSeams returns corners in which vertices at one place are one. A vertex has one UV, so files split
// vertices along seams that are meant to be smooth.
func joinSeams(p *mesh.Polygons) []int32 {
	first := make([]int32, len(p.Positions)/3)
	firstAt := make(map[[3]float32]int32, len(first))
	for vertex := range first {
		place := [3]float32(p.Positions[3*vertex:])
		earlier, known := firstAt[place]
		if !known {
			earlier, firstAt[place] = int32(vertex), int32(vertex)
		}
		first[vertex] = earlier
	}
	corners := slices.Clone(p.Corners)
	for i, vertex := range corners {
		if int(vertex) < len(first) {
			corners[i] = first[vertex]
		}
	}
	return corners
}
