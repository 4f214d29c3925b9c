package meshopt

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// ApplyFilter turns elements from the form that is compressed into the one that accessors read.
func ApplyFilter(elements []byte, l Layout) {
	var filter func(in [4]int32, size int) [4]int32
	switch l.Filter {
	case Octahedral:
		filter = fromOctahedral
	case Quaternion:
		filter = fromQuaternion
	case Color:
		filter = fromYCoCg
	case Exponential:
		for block := range slices.Chunk(elements, 1<<14) {
			fromExponential(block)
		}
		return
	default:
		return
	}
	for e := range slices.Chunk(elements, l.Stride) {
		if l.Stride == 4 {
			out := filter([4]int32{int32(int8(e[0])), int32(int8(e[1])), int32(int8(e[2])), int32(int8(e[3]))}, 8)
			e[0], e[1], e[2], e[3] = byte(out[0]), byte(out[1]), byte(out[2]), byte(out[3])
			continue
		}
		all := binary.LittleEndian.Uint64(e)
		putShorts(e, filter([4]int32{int32(int16(all)), int32(int16(all >> 16)), int32(int16(all >> 32)), int32(int16(all >> 48))}, 16))
	}
}

func putShorts(dst []byte, values [4]int32) {
	for i, value := range values {
		binary.LittleEndian.PutUint16(dst[2*i:], uint16(value))
	}
}

// nearest rounds a product, halves away from zero. The conversion keeps processors from fusing the two steps.
func nearest(value, factor float64) int32 {
	product := float64(value * factor)
	if product < 0 {
		return int32(product - 0.5)
	}
	return int32(product + 0.5)
}

// unfold returns the direction of a point on an octahedron whose corners are `one` from its centre.
func unfold(x, y, one int32) (ux, uy, uz float64) {
	z := one - max(x, -x) - max(y, -y)
	if z < 0 {
		x, y = x+z*(x>>31|1), y+z*(y>>31|1)
	}
	squared := int64(x)*int64(x) + int64(y)*int64(y) + int64(z)*int64(z)
	scale := 1 / math.Sqrt(float64(max(squared, 1)))
	return float64(x) * scale, float64(y) * scale, float64(z) * scale
}

func fromOctahedral(in [4]int32, size int) [4]int32 {
	x, y, z := unfold(in[0], in[1], in[2])
	one := float64(int32(1)<<(size-1) - 1)
	return [4]int32{nearest(x, one), nearest(y, one), nearest(z, one), in[3]}
}

func fromQuaternion(in [4]int32, _ int) (out [4]int32) {
	one, largest := int64(in[3]|3), int(in[3]&3)
	scale, rest := math.MaxInt16/math.Sqrt2/float64(one), 2*one*one
	for i, value := range in[:3] {
		out[(largest+1+i)&3] = nearest(float64(value), scale)
		rest -= int64(value) * int64(value)
	}
	out[largest] = nearest(math.Sqrt(float64(max(rest, 0))), math.Abs(scale))
	return out
}

func fromYCoCg(in [4]int32, size int) (out [4]int32) {
	full := int32(1)<<size - 1
	y, co, cg, marked := in[0]&full, in[1], in[2], in[3]&full
	one := int32(1)<<bits.Len32(uint32(marked|1)) - 1 // the highest bit of alpha marks the precision
	alpha := marked & (one >> 1)
	for i, value := range [4]int32{y + co - cg, y + cg, y - co - cg, alpha<<1 | alpha&1} {
		out[i] = nearest(float64(min(max(value, 0), one)), float64(full)/float64(one))
	}
	return out
}

// PowerOfTwo is exact for the exponents of normal numbers.
func PowerOfTwo(exponent int) float64 { return math.Float64frombits(uint64(exponent+1023) << 52) }

//go:noinline
func fromExponential(words []byte) {
	for ; len(words) >= 4; words = words[4:] {
		word := int32(binary.LittleEndian.Uint32(words))
		binary.LittleEndian.PutUint32(words, math.Float32bits(float32(float64(word<<8>>8)*PowerOfTwo(int(word>>24)))))
	}
}
