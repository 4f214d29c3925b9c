package frame

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// posed returns a mesh as the shader left it, in the scene's space.
func (r *reader) posed(in *instance, c *camera, clockwise bool) (*scene.Geometry, error) {
	clip, err := r.clip(in)
	if err != nil {
		return nil, err
	}
	how, positions := r.reading(in.draw), make([]float32, 3*len(in.firstRows))
	for vertex := range in.firstRows {
		c.space.Point(how.point(clip, vertex)).Put(positions[3*vertex:])
	}
	g, err := r.geometry(in, positions)
	if err != nil {
		return nil, err
	}
	r.deformed[in.draw] = true
	computed := in.roles.HasComputedNormals()
	if computed || in.positions == nil || g.Mode != scene.Triangles || g.Stream(scene.Normal, 0) == nil {
		mesh.Weld(g)
		orient(g, clockwise, computed)
		return g, nil
	}

	// The stored normals belong to the mesh at rest, whose positions go through the welding with them.
	g.Streams = append(g.Streams, scene.Stream{Semantic: scene.Custom, Width: 3, Values: slices.Clone(in.positions)})
	mesh.Weld(g)
	rest := g.Values(scene.Custom, 0)
	g.Streams = g.Streams[:len(g.Streams)-1]
	atRest := facing(&scene.Geometry{Indices: g.Indices, Streams: []scene.Stream{{Width: 3, Values: rest}, *g.Stream(scene.Normal, 0)}})
	mirrored := atRest < 0 != clockwise
	if atRest == 0 || in.draw.Cull == noCull {
		// Both sides are seen, so the normals say which is the front.
		mirrored = c.leftHanded
		clockwise = atRest == 0 && clockwise || atRest != 0 && atRest < 0 != mirrored
	}
	carryDirections(g, rest, mirrored)
	orient(g, clockwise, false)
	return g, nil
}

// carryDirections turns each normal and tangent as the triangles around its vertex were turned from rest.
func carryDirections(g *scene.Geometry, rest []float32, mirrored bool) {
	positions, normals, tangents := g.Values(scene.Position, 0), g.Values(scene.Normal, 0), g.Values(scene.Tangent, 0)
	sums := make([][2]vmath.Vec3, g.VertexCount())
	for corners := range slices.Chunk(g.Indices, 3) {
		from, _ := triad(rest, corners, false)
		to, area := triad(positions, corners, mirrored)
		turn := func(v vmath.Vec3) vmath.Vec3 {
			return to[0].Scale(v.Dot(from[0])).Add(to[1].Scale(v.Dot(from[1]))).Add(to[2].Scale(v.Dot(from[2]))).Scale(area)
		}
		for _, vertex := range corners {
			sum := &sums[vertex]
			if sum[0] = sum[0].Add(turn(vmath.At(normals, int(vertex)))); tangents != nil {
				sum[1] = sum[1].Add(turn(vmath.At(tangents[4*vertex:], 0)))
			}
		}
	}
	for vertex, sum := range sums {
		if normal := sum[0].Normalize(); normal != (vmath.Vec3{}) {
			normal.Put(normals[3*vertex:])
		}
		if tangent := sum[1].Normalize(); tangent != (vmath.Vec3{}) {
			tangent.Put(tangents[4*vertex:])
			tangents[4*vertex+3] *= float32(sign(!mirrored))
		}
	}
}

// triad returns unit vectors along a triangle's first edge, across it and out of its face, and twice its area.
func triad(positions []float32, corners []uint32, mirrored bool) ([3]vmath.Vec3, float64) {
	u, v := edges(positions, corners)
	along, cross := u.Normalize(), u.Cross(v)
	normal := cross.Normalize()
	return [3]vmath.Vec3{along, normal.Cross(along), normal.Scale(sign(!mirrored))}, cross.Length()
}
