package write

import (
	"math"
	"unsafe"

	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// openAccessor starts an accessor, which the caller ends.
func (w *writer) openAccessor(componentType, width, count int) int {
	j := &w.accessors
	index := j.Add()
	j.Int("componentType", componentType)
	j.String("type", document.ShapeNames[width])
	j.Int("count", count)
	return index
}

// locate says where in a view the data of the open object lies.
func (w *writer) locate(view *plannedView, offset int) {
	w.accessors.Int("bufferView", view.index)
	w.accessors.intUnlessZero("byteOffset", offset)
}

// indexType never lets an index be 65535, which graphics APIs take for a restart.
func indexType(vertexCount int) (componentType, size int) {
	if vertexCount <= math.MaxUint16 {
		return document.TypeUint16, 2
	}
	return document.TypeUint32, 4
}

// content is all that an accessor is made from, with the bytes of its arrays as strings.
type content struct {
	values, places string
	role           role
	storage        scene.Storage
	width, count   int
	bounded        bool
}

// textOf views numbers as a string, which must not outlive them unchanged.
func textOf[T document.Number](values []T) string {
	data := document.Recast[byte](values)
	return unsafe.String(unsafe.SliceData(data), len(data))
}

// written returns an earlier accessor of the same content, or else notes that the next one will have it.
func (w *writer) written(c content) (index int, found bool) {
	if !w.Share {
		return 0, false
	}
	if index, found = w.accessorIndex[c]; !found {
		w.accessorIndex[c] = w.accessors.count
	}
	return index, found
}

// An array is numbers on their way into an accessor.
type array struct {
	values  []float32
	width   int
	storage scene.Storage
	role    role
	bounded bool // it is positions or times, whose bounds glTF wants
}

func (w *writer) accessor(a array) int {
	if index, found := w.written(content{values: textOf(a.values), role: a.role, storage: a.storage, width: a.width, bounded: a.bounded}); found {
		return index
	}
	index := w.openAccessor(componentTypes[a.storage], a.width, len(a.values)/a.width)
	w.accessors.flag("normalized", a.storage.Normalized())
	w.locateValues(a)
	if a.bounded {
		limits := bounds{[3]float32{a.values[0]}, [3]float32{a.values[len(a.values)-1]}} // times rise
		if a.width == 3 {
			limits = bounds{[3]float32(a.values), [3]float32(a.values)}
			limits.measure(a.values)
		}
		limits.storeAs(a.storage)
		limits.write(&w.accessors.JSON, a.width)
	}
	w.accessors.EndObject()
	return index
}

// locateValues plans an array's data, and says where it lies.
func (w *writer) locateValues(a array) {
	stride := a.width * a.storage.Size()
	if a.role == vertexRole {
		stride = document.Aligned(stride)
	}
	filter, exponent := w.filterFor(a)
	view := w.view(viewKind{a.role, document.Aligned(stride), filter})
	if a.storage == scene.Float32 && filter == "" {
		w.locate(view, view.Add(document.Recast[byte](a.values)))
		return
	}
	w.locate(view, view.reserve(len(a.values)/a.width*stride, func(dst []byte) { store(dst, a, stride, filter, exponent) }))
}

func (w *writer) locateIndices(kind role, indices []uint32, size int) {
	if view := w.view(viewKind{role: kind, stride: size}); size == 2 {
		w.locate(view, addAs[uint16](&view.Region, indices))
	} else {
		w.locate(view, view.Add(document.Recast[byte](indices)))
	}
}

func (w *writer) indexAccessor(g *scene.Geometry) int {
	kind := sequenceRole
	if g.Mode == scene.Triangles {
		kind = triangleRole
	}
	componentType, size := indexType(g.VertexCount())
	if index, found := w.written(content{places: textOf(g.Indices), role: kind, width: size}); found {
		return index
	}
	index := w.openAccessor(componentType, 1, len(g.Indices))
	w.locateIndices(kind, g.Indices, size)
	w.accessors.EndObject()
	return index
}
