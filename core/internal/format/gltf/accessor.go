package gltf

import (
	"encoding/binary"
	"math"

	"github.com/meshferry/meshferry/core/internal/diag"
)

func componentSize(componentType whole) int {
	switch componentType {
	case typeInt8, typeUint8:
		return 1
	case typeInt16, typeUint16:
		return 2
	case typeUint32, typeFloat32:
		return 4
	}
	return 0
}

func isUnsigned(componentType whole) bool {
	return componentType == typeUint8 || componentType == typeUint16 || componentType == typeUint32
}

// shape returns the columns and rows of one element, or zeros for an unknown type.
func (d *accessorDef) shape() (columns, rows int) {
	switch d.Type {
	case "SCALAR":
		return 1, 1
	case "VEC2", "VEC3", "VEC4":
		return 1, int(d.Type[3] - '0')
	case "MAT2", "MAT3", "MAT4":
		return int(d.Type[3] - '0'), int(d.Type[3] - '0')
	}
	return 0, 0
}

func (d *accessorDef) width() int {
	columns, rows := d.shape()
	return columns * rows
}

// elementSize includes the padding that aligns each column of a matrix.
func (d *accessorDef) elementSize() int {
	columns, rows := d.shape()
	if columns > 1 {
		return columns * aligned(rows*componentSize(d.ComponentType))
	}
	return rows * componentSize(d.ComponentType)
}

// divisor is what a stored integer is divided by.
func (d *accessorDef) divisor() float32 {
	if !d.Normalized || d.ComponentType == typeFloat32 {
		return 1
	}
	bits := 8 * componentSize(d.ComponentType)
	if !isUnsigned(d.ComponentType) {
		bits--
	}
	return float32(int64(1)<<bits - 1)
}

func (a *asset) accessor(r ref) *accessorDef { return &a.Accessors[r.index()] }

func (a *asset) stride(def *accessorDef) int {
	if stride := a.BufferViews[def.BufferView.index()].ByteStride; stride > 0 {
		return int(stride)
	}
	return def.elementSize()
}

// readable tells whether all of an accessor's data is there without decompressing.
func (a *asset) readable(def *accessorDef) bool {
	there := func(view ref) bool { return !view.set() || a.viewData(view) != nil }
	return there(def.BufferView) && (def.Sparse == nil || there(def.Sparse.Indices.BufferView) && there(def.Sparse.Values.BufferView))
}

func refuseCompression(kind string) error {
	return diag.Unsupported("its geometry is compressed with %s, which meshferry cannot decode; "+
		"convert it to glb or gltf by itself with no option that changes it, or export it without compression", kind)
}

// A decoder fills dst with elements that lie `stride` bytes apart.
type decoder[T any] func(dst []T, src []byte, stride int, def *accessorDef)

// unpack returns a new array with all elements of an accessor, whose matrices must have no padding.
func unpack[T any](a *asset, def *accessorDef, decode decoder[T]) ([]T, error) {
	if !a.readable(def) {
		return nil, refuseCompression("meshopt")
	}
	count, width := int(def.Count), def.width()
	if err := a.spend(4 * count * width); err != nil {
		return nil, err
	}
	values := make([]T, count*width)
	if def.BufferView.set() {
		src, stride := a.viewData(def.BufferView)[def.ByteOffset:], a.stride(def)
		for at := 0; at < count; at += blockSize {
			decode(values[at*width:min(at+blockSize, count)*width], src[at*stride:], stride, def)
		}
	}
	if def.Sparse != nil {
		places, replacements := unpackSparse(a, def, decode)
		for i, place := range places {
			copy(values[int(place)*width:], replacements[i*width:][:width])
		}
	}
	return values, nil
}

func unpackSparse[T any](a *asset, def *accessorDef, decode decoder[T]) (places []uint32, values []T) {
	values = make([]T, int(def.Sparse.Count)*def.width())
	decode(values, a.viewData(def.Sparse.Values.BufferView)[def.Sparse.Values.ByteOffset:], def.elementSize(), def)
	return a.sparsePlaces(def), values
}

func (a *asset) sparsePlaces(def *accessorDef) []uint32 {
	indices, places := &def.Sparse.Indices, make([]uint32, def.Sparse.Count)
	decodeIndices(places, a.viewData(indices.BufferView)[indices.ByteOffset:], componentSize(indices.ComponentType),
		&accessorDef{ComponentType: indices.ComponentType})
	return places
}

func (a *asset) floats(r ref) ([]float32, error) { return unpack(a, a.accessor(r), decodeFloats) }
func (a *asset) indices(r ref) ([]uint32, error) { return unpack(a, a.accessor(r), decodeIndices) }

func decodeIndices(dst []uint32, src []byte, stride int, def *accessorDef) {
	switch def.ComponentType {
	case typeUint8:
		for i := range dst {
			dst[i] = uint32(src[i*stride])
		}
	case typeUint16:
		for i := range dst {
			dst[i] = uint32(binary.LittleEndian.Uint16(src[i*stride:]))
		}
	default:
		copyElements(recast[byte](dst), src, 4, stride)
	}
}

func copyElements(dst, src []byte, size, stride int) {
	if size == stride {
		copy(dst, src)
		return
	}
	for i := range len(dst) / size {
		copy(dst[i*size:][:size], src[i*stride:])
	}
}

func decodeFloats(dst []float32, src []byte, stride int, def *accessorDef) {
	width := def.width()
	if def.ComponentType == typeFloat32 {
		copyElements(recast[byte](dst), src, 4*width, stride)
		return
	}
	size, divisor, floor := componentSize(def.ComponentType), def.divisor(), float32(-math.MaxFloat32)
	if def.Normalized {
		floor = -1
	}
	for element := range len(dst) / width {
		for component := range width {
			value := integerAt(src[element*stride+component*size:], def.ComponentType) / divisor
			if value < floor {
				value = floor
			}
			dst[element*width+component] = value
		}
	}
}

func integerAt(src []byte, componentType whole) float32 {
	switch componentType {
	case typeInt8:
		return float32(int8(src[0]))
	case typeUint8:
		return float32(src[0])
	case typeInt16:
		return float32(int16(binary.LittleEndian.Uint16(src)))
	case typeUint16:
		return float32(binary.LittleEndian.Uint16(src))
	}
	return float32(binary.LittleEndian.Uint32(src))
}
