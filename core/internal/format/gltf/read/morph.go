package read

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A displacement is the offsets of one attribute, for the vertices that move.
type displacement struct {
	vertices []uint32
	offsets  []float32
}

func (r *reader) target(attributes map[string]document.Ref, subset []uint32) scene.Target {
	var target scene.Target
	var moves [3]displacement
	for _, name := range document.SortedKeys(attributes) {
		semantic := slices.Index(document.SemanticNames[:len(moves)], name)
		if semantic < 0 || r.Accessor(attributes[name]).Type != "VEC3" {
			r.Log.WarnAbout("morph-dropped", 1, name, "Morph targets of {} were left out: only positions, normals and tangents can be morphed here.")
			continue
		}
		moves[semantic] = r.displacement(attributes[name], subset)
		target.Vertices = union(target.Vertices, moves[semantic].vertices)
	}
	for semantic, offsets := range target.Offsets() {
		*offsets = moves[semantic].spreadOver(target.Vertices)
	}
	return target
}

// displacement never spells out the zeros of a sparse accessor, as a face may have hundreds of such targets.
func (r *reader) displacement(accessor document.Ref, subset []uint32) displacement {
	def := r.Accessor(accessor)
	if def.BufferView.Set() && def.Count > 0 {
		return nonZero(r.vertexValues(accessor, subset))
	}
	if def.Sparse == nil || !r.ok(r.Spend(16*int(def.Sparse.Count))) {
		return displacement{}
	}
	vertices, offsets := document.UnpackSparse(r.File, def, document.DecodeFloats)
	if subset == nil {
		return displacement{vertices, offsets}
	}
	var d displacement
	for i, vertex := range vertices {
		if place, used := slices.BinarySearch(subset, vertex); used {
			d.vertices, d.offsets = append(d.vertices, uint32(place)), append(d.offsets, offsets[3*i:][:3]...)
		}
	}
	return d
}

func nonZero(dense []float32) displacement {
	var d displacement
	kept := dense[:0]
	for vertex := range len(dense) / 3 {
		if x, y, z := dense[3*vertex], dense[3*vertex+1], dense[3*vertex+2]; x != 0 || y != 0 || z != 0 {
			d.vertices, kept = append(d.vertices, uint32(vertex)), append(kept, x, y, z)
		}
	}
	d.offsets = slices.Clone(kept)
	return d
}

// union merges two rising lists.
func union(a, b []uint32) []uint32 {
	merged := make([]uint32, 0, max(len(a), len(b)))
	for len(a) > 0 && len(b) > 0 {
		next := min(a[0], b[0])
		merged = append(merged, next)
		if a[0] == next {
			a = a[1:]
		}
		if b[0] == next {
			b = b[1:]
		}
	}
	return append(append(merged, a...), b...)
}

// spreadOver returns the offsets for a rising list that includes the displacement's own vertices.
func (d displacement) spreadOver(vertices []uint32) []float32 {
	if len(d.vertices) == 0 {
		return nil
	}
	if len(d.vertices) == len(vertices) {
		return d.offsets
	}
	spread, own := make([]float32, 3*len(vertices)), 0
	for i, vertex := range vertices {
		if own < len(d.vertices) && d.vertices[own] == vertex {
			copy(spread[3*i:], d.offsets[3*own:][:3])
			own++
		}
	}
	return spread
}
