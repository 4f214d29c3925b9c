package write

import (
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// About as many bytes of JSON as it takes to call an accessor sparse.
const sparseOverhead = 120

// targets gives every target the same attributes, because three.js takes a missing one for a copy of the base.
func (w *writer) targets(g *scene.Geometry) {
	morphed := [3]bool{scene.Position: true}
	for i := range g.Targets {
		for semantic, offsets := range g.Targets[i].Offsets() {
			morphed[semantic] = morphed[semantic] || len(*offsets) > 0
		}
	}
	j, vertexCount, zeros := &w.meshes, g.VertexCount(), -1
	j.Array("targets")
	for i := range g.Targets {
		j.Object("")
		for semantic, offsets := range g.Targets[i].Offsets() {
			if len(*offsets) > 0 {
				j.Int(document.SemanticNames[semantic], w.offsets(g.Targets[i].Vertices, *offsets, vertexCount, scene.Semantic(semantic)))
			} else if morphed[semantic] {
				if zeros < 0 {
					zeros = w.offsets(nil, nil, vertexCount, scene.Position)
				}
				j.Int(document.SemanticNames[semantic], zeros)
			}
		}
		j.EndObject()
	}
	j.EndArray()
}

// offsets writes the smallest of a dense accessor, a sparse one, and one of zeros that has no data.
func (w *writer) offsets(vertices []uint32, offsets []float32, vertexCount int, semantic scene.Semantic) int {
	isPosition := semantic == scene.Position
	if index, found := w.written(content{values: textOf(offsets), places: textOf(vertices), count: vertexCount, bounded: isPosition}); found {
		return index
	}
	j := &w.accessors
	index := w.openAccessor(document.TypeFloat32, 3, vertexCount)
	componentType, indexSize := indexType(vertexCount)
	switch moved := (array{values: offsets, width: 3, role: offsetRole}); {
	case len(vertices) == 0:
	case w.isSmallerSparse(len(vertices), vertexCount, indexSize):
		j.Object("sparse")
		j.Int("count", len(vertices))
		j.Object("indices")
		j.Int("componentType", componentType)
		w.locateIndices(placeRole, vertices, indexSize)
		j.EndObject()
		j.Object("values")
		w.locateValues(moved)
		j.EndObject()
		j.EndObject()
	default:
		w.locateDense(vertices, moved, vertexCount)
	}
	if isPosition {
		var limits bounds // of the vertices that stay
		if len(vertices) == vertexCount {
			limits = bounds{[3]float32(offsets), [3]float32(offsets)}
		}
		limits.measure(offsets)
		limits.write(&j.JSON, 3)
	}
	j.EndObject()
	return index
}

func (w *writer) isSmallerSparse(moved, vertexCount, indexSize int) bool {
	if w.Compress { // an index takes about a byte, and a vertex that stays a fifth of one
		return moved+sparseOverhead < (vertexCount-moved)/5
	}
	return moved*(12+indexSize)+sparseOverhead < vertexCount*12
}

func (w *writer) locateDense(vertices []uint32, moved array, vertexCount int) {
	filter, exponent := w.filterFor(moved)
	view := w.view(viewKind{vertexRole, 12, filter})
	w.locate(view, view.reserve(vertexCount*12, func(dst []byte) {
		dense := document.Recast[float32](dst)[:3*vertexCount]
		for i, vertex := range vertices {
			to, from := dense[3*int(vertex):][:3], moved.values[3*i:][:3]
			to[0], to[1], to[2] = from[0], from[1], from[2]
		}
		if filter != "" {
			store(dst, array{values: dense, width: 3}, 12, filter, exponent)
		}
	}))
}
