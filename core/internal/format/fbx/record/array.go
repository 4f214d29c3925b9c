package record

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"github.com/meshferry/meshferry/core/internal/codec/inflate"
	"github.com/meshferry/meshferry/core/internal/diag"
)

const (
	arrayHeaderSize = 13
	zlibHeaderSize  = 2
	maxDeflateRatio = 1032 // no deflate stream expands further
	usualRatio      = 64   // up to here, an array's claimed length is allocated before it is proven
)

// An array is a run of numbers of one type in a binary file.
type array struct {
	code        byte
	size, count int
	deflated    bool
	stored      []byte
}

var elementSizes = [256]uint8{'b': 1, 'c': 1, 'i': 4, 'f': 4, 'l': 8, 'd': 8}

func (t *Tree) arrayAt(data []byte) (array, bool) {
	if len(data) < arrayHeaderSize || elementSizes[data[0]] == 0 {
		return array{}, false
	}
	return array{
		code: data[0], size: int(elementSizes[data[0]]), count: int(t.unsigned(data[1:], 4)),
		deflated: t.unsigned(data[5:], 4) != 0, stored: data[arrayHeaderSize:],
	}, true
}

func (a *array) bytes() int64 { return int64(a.count) * int64(a.size) }

// plausible tells whether the stored bytes could hold as many numbers as the array claims.
func (a *array) plausible() bool {
	if a.deflated {
		return a.bytes() <= int64(max(len(a.stored)-zlibHeaderSize, 0))*maxDeflateRatio
	}
	return a.bytes() <= int64(len(a.stored))
}

func tooMuchInflated() error {
	return diag.OverLimit("its arrays inflate to more than the limit of %d GiB", diag.MaxUnpackedBytes>>30)
}

func (t *Tree) startInflating(a array) bool {
	if t.inflated += a.bytes(); t.inflated > diag.MaxUnpackedBytes {
		t.err = tooMuchInflated()
		return false
	}
	if t.inflater == nil {
		t.inflater = new(inflate.Decoder)
	}
	t.inflater.Reset(a.stored[zlibHeaderSize:])
	return true
}

// block returns the next bytes of an array, in little-endian order.
func (t *Tree) block(a *array, length int) (block []byte, err error) {
	if a.deflated {
		block, err = t.inflater.Take(length)
	} else {
		block, a.stored = a.stored[:length], a.stored[length:]
	}
	if t.bigEndian {
		block = slices.Clone(block)
		for element := range slices.Chunk(block, a.size) {
			slices.Reverse(element)
		}
	}
	return block, err
}

func (s *Scratch[T]) arrayNumbers(r Record, a array) []T {
	if !a.plausible() {
		r.damaged("claims more numbers than its bytes can hold")
		return nil
	}
	if a.deflated && a.count > 0 && !r.tree.startInflating(a) {
		return nil
	}
	numbers := s.reserve(min(a.count, len(a.stored)*usualRatio/a.size))
	for done := 0; done < a.count; done = len(numbers) {
		count := min(a.count-done, inflate.MaxTake/a.size)
		block, err := r.tree.block(&a, count*a.size)
		if err != nil {
			r.damaged("cannot be inflated")
			return nil
		}
		if done+count > cap(numbers) {
			numbers = append(make([]T, 0, min(a.count, 4*(done+count))), numbers...)
		}
		numbers = numbers[:done+count]
		decodeBlock(numbers[done:], block, a.code)
	}
	return numbers
}

var isLittleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

func decodeBlock[T Element](numbers []T, block []byte, code byte) {
	order := binary.LittleEndian
	switch {
	case isWhole[T]() && (code == 'd' || code == 'f'):
		floats := make([]float64, len(numbers))
		decodeBlock(floats, block, code)
		for i, number := range floats {
			numbers[i] = T(floatValue(number).Int)
		}
	case code == 'd':
		for ; len(numbers) >= 4; numbers, block = numbers[4:], block[32:] {
			to, from := (*[4]T)(numbers), (*[32]byte)(block)
			to[0], to[1] = T(math.Float64frombits(order.Uint64(from[0:]))), T(math.Float64frombits(order.Uint64(from[8:])))
			to[2], to[3] = T(math.Float64frombits(order.Uint64(from[16:]))), T(math.Float64frombits(order.Uint64(from[24:])))
		}
		for i := range numbers {
			numbers[i] = T(math.Float64frombits(order.Uint64(block[i*8:])))
		}
	case isLittleEndian && (code == 'f' || code == 'i' && isWhole[T]()) && unsafe.Sizeof(T(0)) == 4:
		copy(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), 4*len(numbers)), block)
	case code == 'f':
		for i := range numbers {
			numbers[i] = T(math.Float32frombits(order.Uint32(block[i*4:])))
		}
	case code == 'l':
		for i := range numbers {
			numbers[i] = T(int64(order.Uint64(block[i*8:])))
		}
	case code == 'i':
		for i := range numbers {
			numbers[i] = T(int32(order.Uint32(block[i*4:])))
		}
	default:
		for i := range numbers {
			numbers[i] = T(block[i])
		}
	}
}
