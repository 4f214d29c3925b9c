package record

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fbx/inflate"
	"github.com/meshferry/meshferry/core/internal/textscan"
)

const (
	arrayHeaderSize = 13
	zlibHeaderSize  = 2
	maxDeflateRatio = 1032 // no deflate stream expands further
	usualRatio      = 64   // up to here, an array's claimed length is allocated before it is proven
	// Arrays are decoded in blocks, because V8 optimises a wasm function only between its calls.
	blockBytes   = inflate.MaxTake
	blockNumbers = 2048
)

// Element is a type that Numbers can return.
type Element interface {
	float32 | float64 | int32 | int64
}

// Numbers returns a record's array, or all its values where the file has a plain list instead.
func Numbers[T Element](r Record) []T {
	raw := r.Raw()
	if len(raw) == 0 || r.tree.err != nil {
		return nil
	}
	var numbers []T
	if r.tree.ascii {
		numbers = asciiNumbers[T](r)
	} else if a, ok := r.tree.arrayAt(raw); ok {
		numbers = arrayNumbers[T](r, a)
	} else {
		numbers = listNumbers[T](r)
	}
	return slices.Clip(numbers)
}

func isWhole[T Element]() bool { return T(1)/2 == 0 }

func elementOf[T Element](value Value) T {
	if isWhole[T]() {
		return T(value.Int)
	}
	return T(value.Float)
}

func listNumbers[T Element](r Record) []T {
	values := r.Values()
	numbers := make([]T, 0, len(values.rest)/(1+max(1, int(scalarSizes[values.rest[0]]))))
	for value := values.Next(); value.Kind != None; value = values.Next() {
		numbers = append(numbers, elementOf[T](value))
	}
	return numbers
}

func asciiNumbers[T Element](r Record) []T {
	values := r.Values()
	capacity := int(r.tree.entries[r.index].declared)
	if capacity == 0 {
		capacity = 1 + bytes.Count(values.rest, []byte(","))
	}
	numbers := make([]T, 0, capacity)
	for len(values.rest) > 0 {
		numbers, values.rest = appendPlain(numbers, values.rest)
		switch value := values.Next(); value.Kind {
		case Number:
			numbers = append(numbers, elementOf[T](value))
		case Text:
			r.damaged("holds text among its numbers")
			return nil
		}
	}
	return numbers
}

// appendPlain parses a block of numbers that each end in a comma, and stops early at anything else.
func appendPlain[T Element](numbers []T, text []byte) ([]T, []byte) {
	at, whole := 0, isWhole[T]()
	for range blockNumbers {
		for at < len(text) && separates(text[at]) {
			at++
		}
		var number T
		var end int
		if whole {
			value, after := textscan.Int(text, at)
			number, end = T(value), after
		} else {
			value, after := textscan.Float(text, at)
			number, end = T(value), after
		}
		if end == len(text) || text[end] != ',' {
			break
		}
		numbers, at = append(numbers, number), end+1
	}
	return numbers, text[at:]
}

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

func arrayNumbers[T Element](r Record, a array) []T {
	if !a.plausible() {
		r.damaged("claims more numbers than its bytes can hold")
		return nil
	}
	if a.deflated && a.count > 0 && !r.tree.startInflating(a) {
		return nil
	}
	numbers := make([]T, 0, min(a.count, len(a.stored)*usualRatio/a.size))
	for done := 0; done < a.count; done = len(numbers) {
		count := min(a.count-done, blockBytes/a.size)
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

func decodeBlock[T Element](numbers []T, block []byte, code byte) {
	switch {
	case isWhole[T]() && (code == 'd' || code == 'f'):
		floats := make([]float64, len(numbers))
		decodeBlock(floats, block, code)
		for i, number := range floats {
			numbers[i] = T(floatValue(number).Int)
		}
	case code == 'd':
		for i := range numbers {
			numbers[i] = T(math.Float64frombits(binary.LittleEndian.Uint64(block[i*8 : i*8+8])))
		}
	case code == 'f':
		for i := range numbers {
			numbers[i] = T(math.Float32frombits(binary.LittleEndian.Uint32(block[i*4 : i*4+4])))
		}
	case code == 'l':
		for i := range numbers {
			numbers[i] = T(int64(binary.LittleEndian.Uint64(block[i*8 : i*8+8])))
		}
	case code == 'i':
		for i := range numbers {
			numbers[i] = T(int32(binary.LittleEndian.Uint32(block[i*4 : i*4+4])))
		}
	default:
		for i := range numbers {
			numbers[i] = T(block[i])
		}
	}
}
