package record

import (
	"bytes"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
)

// Text is parsed in blocks, because V8 optimises a wasm function only between its calls.
const blockNumbers = 2048

// Element is a type that Numbers can return.
type Element interface {
	float32 | float64 | int32 | int64
}

// Numbers returns a record's array, or all its values where the file has a plain list instead.
func Numbers[T Element](r Record) []T { return new(Scratch[T]).Numbers(r) }

// Scratch is memory for short arrays that are needed only briefly, as those of each of many small meshes
// are. In a browser, fresh memory costs more than decoding into it.
type Scratch[T Element] struct {
	whole, free []T
	repeats[T]
}

const scratchNumbers = 1 << 16

// Reset reuses the memory of all the arrays so far.
func (s *Scratch[T]) Reset() {
	if s.whole == nil {
		s.whole, s.byEnd = make([]T, scratchNumbers), map[uint64]repeat[T]{}
	}
	s.free = s.whole
}

func (s *Scratch[T]) reserve(capacity int) (empty []T) {
	if capacity >= len(s.free) {
		return make([]T, 0, capacity)
	}
	empty, s.free = s.free[:0:capacity], s.free[capacity:]
	return empty
}

// Numbers is like the function, but its result lasts only until Reset.
func (s *Scratch[T]) Numbers(r Record) []T {
	raw := r.Raw()
	if len(raw) == 0 || r.tree.err != nil {
		return nil
	}
	if s.byEnd != nil && len(raw) >= shortestRepeat {
		return s.remembering(r)
	}
	return s.decode(r)
}

func (s *Scratch[T]) decode(r Record) []T {
	var numbers []T
	if r.tree.ascii {
		numbers = s.asciiNumbers(r)
	} else if a, ok := r.tree.arrayAt(r.Raw()); ok {
		numbers = s.arrayNumbers(r, a)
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

func (s *Scratch[T]) asciiNumbers(r Record) []T {
	values := r.Values()
	capacity := int(r.tree.entries[r.index].declared)
	if capacity == 0 {
		capacity = 1 + bytes.Count(values.rest, []byte(","))
	}
	numbers := s.reserve(capacity)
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
	// Once the quick way has failed twice in a row, the list is in another style.
	at, whole, misses := 0, isWhole[T](), 0
	for range blockNumbers {
		for at < len(text) && separates(text[at]) {
			at++
		}
		if misses++; misses <= 2 {
			if count, end := commaList(numbers[len(numbers):min(cap(numbers), len(numbers)+blockNumbers)], text, at); count > 0 {
				numbers, at, misses = numbers[:len(numbers)+count], end, 0
				continue
			}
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

func commaList[T Element](dst []T, text []byte, at int) (count, end int) {
	switch dst := any(dst).(type) {
	case []float32:
		return textscan.CommaFloats(dst, text, at)
	case []int32:
		return textscan.CommaInts(dst, text, at)
	}
	return 0, at
}
