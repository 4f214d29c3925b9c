package frame

import (
	"encoding/binary"
	"math"
	"slices"
)

// blockSize is how many vertices a hot function takes per call: a browser only optimises what is called often.
const blockSize = 1024

// packings gives the bits of each component of the formats that share one 32-bit word.
var packings = map[string][]int{"R10G10B10A2": {10, 10, 10, 2}, "R11G11B10": {11, 11, 10}}

// size is the number of bytes of one value, or 0 if its format is not read.
func (e *element) size() int {
	switch {
	case e.Packing != "":
		return 4 * min(len(packings[e.Packing]), 1)
	case e.Count < 1 || e.Count > 4 || !slices.Contains([]int{1, 2, 4, 8}, e.Bytes) || e.Type == "Float" && e.Bytes == 1:
		return 0
	}
	return e.Count * e.Bytes
}

func (e *element) width() int {
	if e.Packing != "" {
		return len(packings[e.Packing])
	}
	return e.Count
}

// decode returns the values of some vertices as a shader gets them. It may use the room of `into`.
func (c *column) decode(into []float32, picked []uint32) []float32 {
	width := c.width()
	values := slices.Grow(into[:0], len(picked)*width)[:len(picked)*width]
	for from := 0; from < len(picked); from += blockSize {
		block := picked[from:min(from+blockSize, len(picked))]
		if c.Type == "Float" && c.Bytes == 4 && c.Packing == "" {
			copyFloats(values[from*width:], width, c.data, c.stride, block)
		} else {
			c.convert(values[from*width:], block)
		}
	}
	for i := 0; c.BGRA && width >= 3 && i < len(values); i += width {
		values[i], values[i+2] = values[i+2], values[i]
	}
	return values
}

//go:noinline
func copyFloats(values []float32, width int, data []byte, stride int, picked []uint32) {
	for i, vertex := range picked {
		from, to := data[int(vertex)*stride:], values[i*width:][:width]
		for c := range to {
			to[c] = math.Float32frombits(binary.LittleEndian.Uint32(from[4*c:]))
		}
	}
}

func (c *column) convert(values []float32, picked []uint32) {
	number, packing, width := numberOf(c.Type), packings[c.Packing], c.width()
	for i, vertex := range picked {
		from, to := c.data[int(vertex)*c.stride:], values[i*width:][:width]
		if packing == nil {
			for k := range to {
				to[k] = number(word(from[k*c.Bytes:][:c.Bytes]), 8*c.Bytes)
			}
			continue
		}
		packed := word(from[:4])
		for k, bits := range packing {
			to[k], packed = number(packed&(1<<bits-1), bits), packed>>bits
		}
	}
}

func word(data []byte) (w uint64) {
	for i, b := range data {
		w |= uint64(b) << (8 * i)
	}
	return w
}

// numberOf returns how a component of some bits is read.
func numberOf(kind string) func(w uint64, bits int) float32 {
	signed := func(w uint64, bits int) float32 { return float32(int64(w<<(64-bits)) >> (64 - bits)) }
	switch kind {
	case "Float":
		return float
	case "UNorm", "UNormSRGB":
		return func(w uint64, bits int) float32 { return float32(w) / float32(uint64(1)<<bits-1) }
	case "SNorm":
		return func(w uint64, bits int) float32 { return max(signed(w, bits)/float32(uint64(1)<<(bits-1)-1), -1) }
	case "SInt", "SScaled":
		return signed
	}
	return func(w uint64, _ int) float32 { return float32(w) }
}

// float reads the floats of 64, 32 and 16 bits, and the unsigned ones of 11 and 10, which are halves cut short.
func float(w uint64, bits int) float32 {
	switch {
	case bits == 64:
		return float32(math.Float64frombits(w))
	case bits == 32:
		return math.Float32frombits(uint32(w))
	case bits < 16:
		w <<= 15 - bits
	}
	// Moved to a float32's places, a half is too small by a power of two, even where it is subnormal.
	size := math.Float32frombits(uint32(w&0x7fff)<<13) * 0x1p112
	if w&0x7c00 == 0x7c00 {
		size = math.Float32frombits(0x7f800000 | uint32(w&0x3ff)<<13)
	}
	if w&0x8000 != 0 {
		return -size
	}
	return size
}
