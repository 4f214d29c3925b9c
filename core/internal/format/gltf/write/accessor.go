package write

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
)

// Accessors share a few buffer views, which keeps the JSON small. The kinds 1 to 4 hold
// vertex attributes of so many four-byte words.
const (
	plainView = 0
	indexView = 5
	bindView  = 6 // the validator lets inverse bind matrices share a view with nothing else
	viewKinds = 7
)

type plannedView struct {
	Region
	index, kind int
}

func (w *writer) newView(kind int) *plannedView {
	view := &plannedView{index: len(w.views), kind: kind}
	w.views = append(w.views, view)
	return view
}

func (w *writer) view(kind int) *plannedView {
	if w.sharedViews[kind] == nil {
		w.sharedViews[kind] = w.newView(kind)
	}
	return w.sharedViews[kind]
}

// placeViews gives every view its place in the buffer.
func (w *writer) placeViews() *List {
	j := &List{}
	for _, view := range w.views {
		j.Add()
		j.Int("buffer", 0)
		j.intUnlessZero("byteOffset", w.Buffer.reserve(view.Size, view.fill))
		j.Int("byteLength", view.Size)
		if view.kind == indexView {
			j.Int("target", document.TargetIndices)
		} else if view.kind != plainView && view.kind != bindView {
			j.Int("byteStride", 4*view.kind)
			j.Int("target", document.TargetVertices)
		}
		j.EndObject()
	}
	return j
}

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

func (w *writer) floatAccessor(kind int, values []float32, width int, limits *bounds) int {
	index := w.openAccessor(document.TypeFloat32, width, len(values)/width)
	view := w.view(kind)
	w.locate(view, view.Add(document.Recast[byte](values)))
	if limits != nil {
		limits.write(&w.accessors.JSON, width)
	}
	w.accessors.EndObject()
	return index
}

// indexType never lets an index be 65535, which graphics APIs take for a restart.
func indexType(vertexCount int) (componentType, size int) {
	if vertexCount <= math.MaxUint16 {
		return document.TypeUint16, 2
	}
	return document.TypeUint32, 4
}

func (w *writer) locateIndices(view *plannedView, indices []uint32, componentType int) {
	if componentType == document.TypeUint16 {
		w.locate(view, addAs[uint16](&view.Region, indices))
	} else {
		w.locate(view, view.Add(document.Recast[byte](indices)))
	}
}

func (w *writer) indexAccessor(indices []uint32, vertexCount int) int {
	componentType, _ := indexType(vertexCount)
	index := w.openAccessor(componentType, 1, len(indices))
	w.locateIndices(w.view(indexView), indices, componentType)
	w.accessors.EndObject()
	return index
}

type bounds struct{ low, high [3]float32 }

// measure grows the bounds, which must already hold a point, to hold triples.
func (b *bounds) measure(triples []float32) {
	for block := range slices.Chunk(triples, document.BlockSize) {
		b.measureBlock(block)
	}
}

func (b *bounds) measureBlock(triples []float32) {
	lowX, lowY, lowZ, highX, highY, highZ := b.low[0], b.low[1], b.low[2], b.high[0], b.high[1], b.high[2]
	for ; len(triples) >= 3; triples = triples[3:] {
		lowX, highX = stretch(lowX, highX, triples[0])
		lowY, highY = stretch(lowY, highY, triples[1])
		lowZ, highZ = stretch(lowZ, highZ, triples[2])
	}
	*b = bounds{[3]float32{lowX, lowY, lowZ}, [3]float32{highX, highY, highZ}}
}

// stretch avoids the built-in min and max, which are calls in WebAssembly.
func stretch(low, high, value float32) (float32, float32) {
	if value < low {
		return value, high
	}
	if value > high {
		return low, value
	}
	return low, high
}

func (b *bounds) write(j *JSON, width int) {
	j.floats("min", b.low[:width])
	j.floats("max", b.high[:width])
}
