package sdna

import (
	"encoding/binary"
	"math"
)

// Array is the content of a block: structs of one type, or plain values whose type only the pointer to them tells.
type Array struct {
	file         *File
	layout       *layout
	data         []byte
	block, owner int32
}

func (f *File) array(index, owner int32) Array {
	if index < 0 {
		return Array{}
	}
	a := Array{file: f, data: f.bytesOf(index), block: index, owner: owner}
	if at := f.blocks[index].layout; at > 0 && int(at) < len(f.layouts) && f.layouts[at].size > 0 {
		a.layout = f.layouts[at]
	}
	return a
}

// Exists tells whether there is a block.
func (a Array) Exists() bool { return a.file != nil }

// Bytes returns the block's bytes, which must not be changed.
func (a Array) Bytes() []byte { return a.data }

// As takes the block for structs of a type. Some versions write structs as plain bytes.
func (a Array) As(typeName string) Array {
	if a.file != nil {
		a.layout = a.file.named[typeName]
	}
	return a
}

// Len counts the structs.
func (a Array) Len() int {
	if a.layout == nil || a.layout.size == 0 {
		return 0
	}
	return len(a.data) / a.layout.size
}

// At returns one of the structs, if there are so many.
func (a Array) At(i int) Struct {
	if i < 0 || i >= a.Len() {
		return Struct{}
	}
	return Struct{file: a.file, layout: a.layout, block: a.block, owner: a.owner, offset: int32(i * a.layout.size)}
}

// Refs takes the block for pointers, and returns what the first `count` of them point to.
func (a Array) Refs(count int) []Struct {
	if a.file == nil {
		return nil
	}
	size := a.file.pointerSize
	refs := make([]Struct, max(0, min(count, len(a.data)/size)))
	for i := range refs {
		refs[i] = a.file.array(a.file.find(a.file.pointer(a.data[i*size:]), a.owner)).At(0).linked()
	}
	return refs
}

// Column is the same few numbers of each item of an array. The zero Column has no items.
type Column struct {
	file                 *File
	data                 []byte
	kind                 Kind
	width, stride, count int
}

// Field returns the first `width` numbers from a field on, of each of `count` structs. They may run on into the
// next fields, as with r, g, b and a. A block with fewer structs is damage; a field that they lack is no column.
func (a Array) Field(name string, width, count int) Column {
	if a.layout == nil {
		return Column{}
	}
	f := a.file.fieldOf(a.layout, name)
	if f == nil || f.kind == notNumber || f.offset+width*kindSizes[f.kind] > a.layout.size || !a.holds(count, a.layout.size) {
		return Column{}
	}
	return Column{a.file, a.data[f.offset:], f.kind, width, a.layout.size, count}
}

// Plain takes the block for `count` items of `width` numbers. A block with fewer is damage.
func (a Array) Plain(kind Kind, width, count int) Column {
	stride := width * kindSizes[kind]
	if a.file == nil || !a.holds(count, stride) {
		return Column{}
	}
	return Column{a.file, a.data, kind, width, stride, count}
}

// Doubles takes the block for doubles, and returns at most `count`.
func (a Array) Doubles(count int) []float64 {
	values := make([]float64, max(0, min(count, len(a.data)/8)))
	for i := range values {
		values[i] = a.file.real(a.data[8*i:], double)
	}
	return values
}

func (a Array) holds(count, stride int) bool {
	if count < 0 || count > len(a.data)/stride {
		a.file.fail(damaged("an array of %d items has room for only %d", count, len(a.data)/stride))
		return false
	}
	return count > 0
}

// V8 optimises a WebAssembly function only between calls, so long loops run a block per call.
const blockSize = 4096

// Floats returns a copy of the numbers, or nil if there are none.
func (c Column) Floats() []float32 {
	if c.count == 0 {
		return nil
	}
	values := make([]float32, c.count*c.width)
	for from := 0; from < c.count; from += blockSize {
		c.readFloats(values[from*c.width:min(from+blockSize, c.count)*c.width], c.data[from*c.stride:])
	}
	return values
}

func (c *Column) readFloats(dst []float32, data []byte) {
	size, width, stride := kindSizes[c.kind], c.width, c.stride
	isNative := c.kind == Float && !c.file.bigEndian
	for component := range width {
		at := component * size
		if isNative {
			for i := component; i < len(dst); i, at = i+width, at+stride {
				dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[at : at+4]))
			}
			continue
		}
		for i := component; i < len(dst); i, at = i+width, at+stride {
			dst[i] = float32(c.file.real(data[at:], c.kind))
		}
	}
}

// Ints returns a copy of the numbers, or nil if there are none.
func (c Column) Ints() []int32 {
	if c.count == 0 {
		return nil
	}
	values := make([]int32, c.count*c.width)
	for from := 0; from < c.count; from += blockSize {
		c.readInts(values[from*c.width:min(from+blockSize, c.count)*c.width], c.data[from*c.stride:])
	}
	return values
}

func (c *Column) readInts(dst []int32, data []byte) {
	size, width, stride := kindSizes[c.kind], c.width, c.stride
	isNative := c.kind == Int && !c.file.bigEndian
	for component := range width {
		at := component * size
		if isNative {
			for i := component; i < len(dst); i, at = i+width, at+stride {
				dst[i] = int32(binary.LittleEndian.Uint32(data[at : at+4]))
			}
			continue
		}
		for i := component; i < len(dst); i, at = i+width, at+stride {
			dst[i] = int32(c.file.whole(data[at:], c.kind))
		}
	}
}

// Flags tells for each item whether its first number has any of some bits set, or returns nil if there are no items.
func (c Column) Flags(bits int) []bool {
	if c.count == 0 {
		return nil
	}
	flags := make([]bool, c.count)
	for from := 0; from < c.count; from += blockSize {
		c.readFlags(flags[from:min(from+blockSize, c.count)], c.data[from*c.stride:], int64(bits))
	}
	return flags
}

func (c *Column) readFlags(dst []bool, data []byte, bits int64) {
	for i := range dst {
		dst[i] = c.file.whole(data[i*c.stride:], c.kind)&bits != 0
	}
}
