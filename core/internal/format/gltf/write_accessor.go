package gltf

import (
	"math"
	"slices"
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
	region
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
func (w *writer) placeViews() *jsonList {
	j := &jsonList{}
	for _, view := range w.views {
		j.add()
		j.int("buffer", 0)
		j.intUnlessZero("byteOffset", w.buffer.reserve(view.size, view.fill))
		j.int("byteLength", view.size)
		if view.kind == indexView {
			j.int("target", targetIndices)
		} else if view.kind != plainView && view.kind != bindView {
			j.int("byteStride", 4*view.kind)
			j.int("target", targetVertices)
		}
		j.endObject()
	}
	return j
}

// openAccessor starts an accessor, which the caller ends.
func (w *writer) openAccessor(componentType, width, count int) int {
	j := &w.accessors
	index := j.add()
	j.int("componentType", componentType)
	j.string("type", shapeNames[width])
	j.int("count", count)
	return index
}

// locate says where in a view the data of the open object lies.
func (w *writer) locate(view *plannedView, offset int) {
	w.accessors.int("bufferView", view.index)
	w.accessors.intUnlessZero("byteOffset", offset)
}

func (w *writer) floatAccessor(kind int, values []float32, width int, limits *bounds) int {
	index := w.openAccessor(typeFloat32, width, len(values)/width)
	view := w.view(kind)
	w.locate(view, view.add(recast[byte](values)))
	if limits != nil {
		limits.write(&w.accessors.jsonText, width)
	}
	w.accessors.endObject()
	return index
}

// indexType never lets an index be 65535, which graphics APIs take for a restart.
func indexType(vertexCount int) (componentType, size int) {
	if vertexCount <= math.MaxUint16 {
		return typeUint16, 2
	}
	return typeUint32, 4
}

func (w *writer) locateIndices(view *plannedView, indices []uint32, componentType int) {
	if componentType == typeUint16 {
		w.locate(view, addAs[uint16](&view.region, indices))
	} else {
		w.locate(view, view.add(recast[byte](indices)))
	}
}

func (w *writer) indexAccessor(indices []uint32, vertexCount int) int {
	componentType, _ := indexType(vertexCount)
	index := w.openAccessor(componentType, 1, len(indices))
	w.locateIndices(w.view(indexView), indices, componentType)
	w.accessors.endObject()
	return index
}

func (w *writer) jointAccessor(joints []float32) int {
	var index int
	if slices.ContainsFunc(joints, func(joint float32) bool { return joint > math.MaxUint8 }) {
		index = w.openAccessor(typeUint16, 4, len(joints)/4)
		w.locate(w.view(2), addAs[uint16](&w.view(2).region, joints))
	} else {
		index = w.openAccessor(typeUint8, 4, len(joints)/4)
		w.locate(w.view(1), addAs[uint8](&w.view(1).region, joints))
	}
	w.accessors.endObject()
	return index
}

type bounds struct{ low, high [3]float32 }

// measure grows the bounds, which must already hold a point, to hold triples.
func (b *bounds) measure(triples []float32) {
	for block := range slices.Chunk(triples, blockSize) {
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

func (b *bounds) write(j *jsonText, width int) {
	j.floats("min", b.low[:width])
	j.floats("max", b.high[:width])
}
