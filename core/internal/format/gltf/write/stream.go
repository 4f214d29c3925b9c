package write

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

var componentTypes = [...]int{
	scene.Float32: document.TypeFloat32, scene.Int8: document.TypeInt8, scene.Uint8: document.TypeUint8, scene.Int16: document.TypeInt16, scene.Uint16: document.TypeUint16,
	scene.Snorm8: document.TypeInt8, scene.Unorm8: document.TypeUint8, scene.Snorm16: document.TypeInt16, scene.Unorm16: document.TypeUint16,
}

func (w *writer) stream(stream *scene.Stream) int {
	storage, width, count := storageOf(stream), stream.Width, len(stream.Values)/stream.Width
	if needsQuantization(stream.Semantic, storage) {
		w.extensions[document.ExtensionQuantization] = true
	}
	index, stride := w.openAccessor(componentTypes[storage], width, count), document.Aligned(width*storage.Size())
	w.accessors.flag("normalized", storage.Normalized())
	if view := w.view(stride / 4); storage == scene.Float32 {
		w.locate(view, view.Add(document.Recast[byte](stream.Values)))
	} else {
		w.locate(view, view.reserve(count*stride, func(dst []byte) { store(dst, stream.Values, width, stride, storage) }))
	}
	if stream.Semantic == scene.Position {
		limits := bounds{[3]float32(stream.Values), [3]float32(stream.Values)}
		limits.measure(stream.Values)
		limits.storeAs(storage)
		limits.write(&w.accessors.JSON, 3)
	}
	w.accessors.EndObject()
	return index
}

// storageOf gives joints, which glTF does not allow as floats, the narrowest type that holds them.
func storageOf(stream *scene.Stream) scene.Storage {
	switch {
	case stream.Semantic != scene.Joints:
		return stream.Storage
	case slices.ContainsFunc(stream.Values, func(joint float32) bool { return joint > math.MaxUint8 }):
		return scene.Uint16
	}
	return scene.Uint8
}

func needsQuantization(semantic scene.Semantic, storage scene.Storage) bool {
	if semantic == scene.TexCoord && (storage == scene.Unorm8 || storage == scene.Unorm16) {
		return false
	}
	return semantic <= scene.TexCoord && storage != scene.Float32
}

// store writes elements of `width` values as whole numbers, `stride` bytes apart.
func store(dst []byte, values []float32, width, stride int, storage scene.Storage) {
	for block := range slices.Chunk(values, document.BlockSize) {
		if storage.Size() == 1 {
			storeBlock(dst, block, width, stride, storage.Steps())
		} else {
			storeBlock(document.Recast[uint16](dst), block, width, stride/2, storage.Steps())
		}
		dst = dst[len(block)/width*stride:]
	}
}

//go:noinline
func storeBlock[To uint8 | uint16](dst []To, values []float32, width, stride int, steps float32) {
	for at := 0; len(values) > 0; at, values = at+stride, values[width:] {
		for i, value := range values[:width] {
			dst[at+i] = To(stored(value, steps))
		}
	}
}

// stored rounds to the nearest step. The product is exact, so a fused multiply-add gives the same.
func stored(value, steps float32) int32 {
	return int32(math.Floor(float64(value)*float64(steps) + 0.5))
}

// storeAs makes the bounds those of the stored numbers, as glTF wants them.
func (b *bounds) storeAs(storage scene.Storage) {
	if storage == scene.Float32 {
		return
	}
	for axis := range b.low {
		b.low[axis], b.high[axis] = float32(stored(b.low[axis], storage.Steps())), float32(stored(b.high[axis], storage.Steps()))
	}
}
