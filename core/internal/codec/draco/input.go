package draco

import (
	"encoding/binary"
	"math"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// The parts of a stream that an error names.
const (
	partHeader     diag.Template = "its header"
	partTriangles  diag.Template = "its triangles"
	partAttributes diag.Template = "its attributes"
	partCoded      diag.Template = "a run of entropy-coded values"
)

// A run of equal values takes no bytes at all, so the size of a stream does not bound what it holds. It may
// ask for this much memory, which is enough for a flat regular grid, the best that real data compresses.
const (
	memoryForAny  = 16 << 20
	memoryPerByte = 128 << 10
)

// maxCount keeps the number of a corner, and any count times a few, within 32 bits.
const maxCount = 1 << 28

// input reads a stream from the front. After the first failure, every read gives zero.
type input struct {
	data   []byte
	err    error
	memory int64 // bytes that may still be allocated
}

func newInput(data []byte) *input {
	return &input{data: data, memory: min(memoryForAny+memoryPerByte*int64(len(data)), diag.MaxUnpackedBytes)}
}

func (in *input) fail(err error) {
	if in.err == nil {
		in.err, in.data = err, nil
	}
}

func (in *input) damaged(part diag.Template) {
	in.fail(diag.Malformed("the Draco data is damaged in %v", part))
}

func (in *input) cutShort() { in.fail(diag.Malformed("the Draco data ends too soon")) }

func (in *input) tooLarge() {
	in.fail(diag.OverLimit("the Draco data claims to hold more than its size allows, or more than the limit of %d GiB", diag.MaxUnpackedBytes>>30))
}

// afford must be asked before allocating anything whose size the stream declares.
func (in *input) afford(count, bytesEach int) bool {
	if in.memory -= int64(count) * int64(bytesEach); in.memory < 0 {
		in.tooLarge()
	}
	return in.err == nil
}

// has tells whether so many items are still to come, and fails otherwise.
func (in *input) has(count, bytesEach int) bool {
	if int64(count)*int64(bytesEach) > int64(len(in.data)) {
		in.cutShort()
	}
	return in.err == nil
}

func (in *input) take(size int) []byte {
	if !in.has(size, 1) {
		return nil
	}
	taken := in.data[:size]
	in.data = in.data[size:]
	return taken
}

func littleEndian(data []byte) (value uint32) {
	for i, b := range data {
		value |= uint32(b) << (8 * i)
	}
	return value
}

func (in *input) fixed(size int) uint32 { return littleEndian(in.take(size)) }
func (in *input) byte() int             { return int(in.fixed(1)) }
func (in *input) float() float32        { return math.Float32frombits(in.fixed(4)) }

func (in *input) varint() uint32 {
	value, size := binary.Uvarint(in.data)
	if size == 0 {
		in.cutShort()
		return 0
	}
	if size < 0 || value > math.MaxUint32 {
		in.tooLarge()
		return 0
	}
	in.data = in.data[size:]
	return uint32(value)
}

// count reads a number of things.
func (in *input) count() int { return in.checked(in.varint()) }

func (in *input) checked(count uint32) int {
	if count > maxCount {
		in.tooLarge()
		return 0
	}
	return int(count)
}

// unfold turns 0, 1, 2, 3 into 0, -1, 1, -2.
func unfold(value int32) int32 { return int32(uint32(value)>>1) ^ -(value & 1) }
