package write

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/codec/meshopt"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

var componentTypes = [...]int{
	scene.Float32: document.TypeFloat32, scene.Int8: document.TypeInt8, scene.Uint8: document.TypeUint8, scene.Int16: document.TypeInt16, scene.Uint16: document.TypeUint16,
	scene.Snorm8: document.TypeInt8, scene.Unorm8: document.TypeUint8, scene.Snorm16: document.TypeInt16, scene.Unorm16: document.TypeUint16,
	scene.Octahedral: document.TypeInt8, scene.Quaternion12: document.TypeInt16, scene.Quaternion16: document.TypeInt16,
}

func (w *writer) stream(stream *scene.Stream) int {
	storage := storageOf(stream)
	if needsQuantization(stream.Semantic, storage) {
		w.extensions[document.ExtensionQuantization] = true
	}
	return w.accessor(array{stream.Values, stream.Width, storage, vertexRole, stream.Semantic == scene.Position})
}

// filterFor gives floats the exponential filter only where it keeps them exactly. Times and matrices
// seldom allow that, and the few that do are not worth a view of their own.
func (w *writer) filterFor(a array) (filter string, exponent int) {
	switch {
	case !w.Compress:
	case a.storage == scene.Octahedral:
		return meshopt.Octahedral, 0
	case a.storage == scene.Quaternion12 || a.storage == scene.Quaternion16:
		return meshopt.Quaternion, 0
	case a.storage == scene.Float32 && a.role != bindRole && (a.role != keyRole || !a.bounded):
		if exponent, exact := meshopt.SharedExponent(a.values); exact {
			return meshopt.Exponential, exponent
		}
	}
	return "", 0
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

// store writes an array's elements `stride` bytes apart, as whole numbers or as their filter reads them.
func store(dst []byte, a array, stride int, filter string, exponent int) {
	for block := range slices.Chunk(a.values, document.BlockSize) {
		switch {
		case filter == meshopt.Exponential:
			meshopt.PutExponential(dst, block, exponent)
		case filter == meshopt.Octahedral:
			meshopt.PutOctahedral(dst, block, a.width)
		case filter == meshopt.Quaternion && a.storage == scene.Quaternion12:
			meshopt.PutQuaternions(dst, block, 12)
		case filter == meshopt.Quaternion:
			meshopt.PutQuaternions(dst, block, 16)
		case a.storage.Size() == 1:
			storeBlock(dst, block, a.width, stride, a.storage.Steps())
		default:
			storeBlock(document.Recast[uint16](dst), block, a.width, stride/2, a.storage.Steps())
		}
		dst = dst[len(block)/a.width*stride:]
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
