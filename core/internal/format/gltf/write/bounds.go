package write

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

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

// storeAs makes the bounds those of the stored numbers, as glTF wants them.
func (b *bounds) storeAs(storage scene.Storage) {
	if storage == scene.Float32 {
		return
	}
	for axis := range b.low {
		b.low[axis], b.high[axis] = float32(stored(b.low[axis], storage.Steps())), float32(stored(b.high[axis], storage.Steps()))
	}
}
