package record

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// Copies of an object, and the pieces of a kit, store the same indices and UVs over and over. A Scratch keeps
// the short arrays that it meets a second time; the "copies" case of BenchmarkRead shows what that saves.
const (
	shortestRepeat    = 32 // bytes in the file
	mostRepeatNumbers = 1 << 21
)

type repeats[T Element] struct {
	byEnd map[uint64]repeat[T]
	kept  int
}

type repeat[T Element] struct {
	raw     []byte
	numbers []T // nil until it has come twice
}

// keyOf takes the end of an array, which for a deflated one holds its checksum.
func keyOf(raw []byte) uint64 { return binary.LittleEndian.Uint64(raw[len(raw)-8:]) + uint64(len(raw)) }

// remembering is decode for a Scratch that is used again and again.
func (s *Scratch[T]) remembering(r Record) []T {
	raw := r.Raw()
	earlier := s.byEnd[keyOf(raw)]
	isRepeat := bytes.Equal(earlier.raw, raw)
	if isRepeat && earlier.numbers != nil {
		if r.tree.inflated += int64(4 * len(earlier.numbers)); r.tree.inflated <= diag.MaxUnpackedBytes {
			return append(s.reserve(len(earlier.numbers)), earlier.numbers...)
		}
	}
	numbers := s.decode(r)
	switch {
	case len(numbers) >= scratchNumbers || s.kept > mostRepeatNumbers:
	case isRepeat:
		s.byEnd[keyOf(raw)], s.kept = repeat[T]{raw, slices.Clone(numbers)}, s.kept+len(numbers)
	case earlier.numbers == nil:
		s.byEnd[keyOf(raw)] = repeat[T]{raw: raw}
	}
	return numbers
}
