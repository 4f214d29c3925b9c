package document

import (
	"encoding/binary"
	"math"
)

func componentSize(componentType Whole) int {
	switch componentType {
	case TypeInt8, TypeUint8:
		return 1
	case TypeInt16, TypeUint16:
		return 2
	case TypeUint32, TypeFloat32:
		return 4
	}
	return 0
}

func isUnsigned(componentType Whole) bool {
	return componentType == TypeUint8 || componentType == TypeUint16 || componentType == TypeUint32
}

// Shape returns the columns and rows of one element, or zeros for an unknown type.
func (d *Accessor) Shape() (columns, rows int) {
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

// Width counts the components of one element.
func (d *Accessor) Width() int {
	columns, rows := d.Shape()
	return columns * rows
}

// elementSize includes the padding that aligns each column of a matrix.
func (d *Accessor) elementSize() int {
	columns, rows := d.Shape()
	if columns > 1 {
		return columns * Aligned(rows*componentSize(d.ComponentType))
	}
	return rows * componentSize(d.ComponentType)
}

// divisor is what a stored integer is divided by.
func (d *Accessor) divisor() float32 {
	if !d.Normalized || d.ComponentType == TypeFloat32 {
		return 1
	}
	bits := 8 * componentSize(d.ComponentType)
	if !isUnsigned(d.ComponentType) {
		bits--
	}
	return float32(int64(1)<<bits - 1)
}

// Accessor follows a reference.
func (a *File) Accessor(r Ref) *Accessor { return &a.Accessors[r.Index()] }

func (a *File) stride(def *Accessor) int {
	if stride := a.BufferViews[def.BufferView.Index()].ByteStride; stride > 0 {
		return int(stride)
	}
	return def.elementSize()
}

// readable tells whether all of an accessor's data is there without decompressing.
func (a *File) readable(def *Accessor) bool {
	there := func(view Ref) bool { return !view.Set() || a.ViewData(view) != nil }
	return there(def.BufferView) && (def.Sparse == nil || there(def.Sparse.Indices.BufferView) && there(def.Sparse.Values.BufferView))
}

// Decoder fills dst with elements that lie `stride` bytes apart.
type Decoder[T any] func(dst []T, src []byte, stride int, def *Accessor)

// unpack returns a new array with all elements of an accessor, which must be readable and have no padding in its matrices.
func unpack[T any](a *File, def *Accessor, decode Decoder[T]) ([]T, error) {
	count, width := int(def.Count), def.Width()
	if err := a.Spend(4 * count * width); err != nil {
		return nil, err
	}
	values := make([]T, count*width)
	if def.BufferView.Set() && count > 0 {
		src, stride := a.ViewData(def.BufferView)[def.ByteOffset:], a.stride(def)
		for at := 0; at < count; at += BlockSize {
			decode(values[at*width:min(at+BlockSize, count)*width], src[at*stride:], stride, def)
		}
	}
	if def.Sparse != nil {
		places, replacements := UnpackSparse(a, def, decode)
		for i, place := range places {
			copy(values[int(place)*width:], replacements[i*width:][:width])
		}
	}
	return values, nil
}

// UnpackSparse returns the elements that a sparse accessor replaces, and their values.
func UnpackSparse[T any](a *File, def *Accessor, decode Decoder[T]) (places []uint32, values []T) {
	values = make([]T, int(def.Sparse.Count)*def.Width())
	decode(values, a.ViewData(def.Sparse.Values.BufferView)[def.Sparse.Values.ByteOffset:], def.elementSize(), def)
	return a.sparsePlaces(def), values
}

func (a *File) sparsePlaces(def *Accessor) []uint32 {
	indices, places := &def.Sparse.Indices, make([]uint32, def.Sparse.Count)
	decodeIndices(places, a.ViewData(indices.BufferView)[indices.ByteOffset:], componentSize(indices.ComponentType),
		&Accessor{ComponentType: indices.ComponentType})
	return places
}

// Floats returns an accessor's values in a new array.
func (a *File) Floats(r Ref) ([]float32, error) { return unpack(a, a.Accessor(r), DecodeFloats) }

// Indices is Floats for an accessor of unsigned scalars.
func (a *File) Indices(r Ref) ([]uint32, error) { return unpack(a, a.Accessor(r), decodeIndices) }

func decodeIndices(dst []uint32, src []byte, stride int, def *Accessor) {
	switch def.ComponentType {
	case TypeUint8:
		for i := range dst {
			dst[i] = uint32(src[i*stride])
		}
	case TypeUint16:
		for i := range dst {
			dst[i] = uint32(binary.LittleEndian.Uint16(src[i*stride:]))
		}
	default:
		copyElements(Recast[byte](dst), src, 4, stride)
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

// DecodeFloats is the Decoder of any component type.
func DecodeFloats(dst []float32, src []byte, stride int, def *Accessor) {
	width := def.Width()
	if def.ComponentType == TypeFloat32 {
		copyElements(Recast[byte](dst), src, 4*width, stride)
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

func integerAt(src []byte, componentType Whole) float32 {
	switch componentType {
	case TypeInt8:
		return float32(int8(src[0]))
	case TypeUint8:
		return float32(src[0])
	case TypeInt16:
		return float32(int16(binary.LittleEndian.Uint16(src)))
	case TypeUint16:
		return float32(binary.LittleEndian.Uint16(src))
	}
	return float32(binary.LittleEndian.Uint32(src))
}
