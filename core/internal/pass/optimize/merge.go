package optimize

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// mergePrimitives makes one draw of the primitives in a mesh that look the same and that no other mesh shows.
func mergePrimitives(s *scene.Scene) {
	shown, grown := map[*scene.Geometry]int{}, map[*scene.Primitive]bool{}
	for _, p := range s.Primitives() {
		shown[p.Geometry]++
	}
	for _, mesh := range s.Meshes() {
		if len(mesh.Primitives) < 2 {
			continue
		}
		draws := newPool(func(p *scene.Primitive) any { return p.Material }, func(a, b *scene.Primitive) bool {
			return sameLook(a, b) && a.Mode == b.Mode && slices.EqualFunc(a.Streams, b.Streams, sameKind)
		})
		mesh.Primitives = slices.DeleteFunc(mesh.Primitives, func(p *scene.Primitive) bool {
			if shown[p.Geometry] > 1 || draws.first(p) == p {
				return false
			}
			first := draws.first(p)
			if !grown[first] { // readers may cut the slices of several geometries from one array
				first.Geometry, grown[first] = first.Clone(), true
			}
			appendGeometry(first.Geometry, p.Geometry)
			return true
		})
	}
}

func appendGeometry(to, from *scene.Geometry) {
	first := uint32(to.VertexCount())
	to.Indices = appendShifted(to.EnsureIndices(), from.EnsureIndices(), first)
	for i := range to.Streams {
		to.Streams[i].Values = append(to.Streams[i].Values, from.Streams[i].Values...)
	}
	for i := range to.Targets {
		target, more := &to.Targets[i], &from.Targets[i]
		for semantic, offsets := range target.Offsets() {
			if added := *more.Offsets()[semantic]; len(*offsets)+len(added) > 0 {
				*offsets = append(padded(*offsets, 3*len(target.Vertices)), padded(added, 3*len(more.Vertices))...)
			}
		}
		target.Vertices = appendShifted(target.Vertices, more.Vertices, first)
	}
}

func appendShifted(to, vertices []uint32, first uint32) []uint32 {
	for _, vertex := range vertices {
		to = append(to, first+vertex)
	}
	return to
}

func padded(values []float32, length int) []float32 {
	return append(values, make([]float32, length-len(values))...)
}
