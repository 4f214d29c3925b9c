package meshopt

import (
	"encoding/binary"
	"math"
	"slices"
)

const (
	// MantissaBits is how many bits the exponential filter has for a number's size.
	MantissaBits = 23
	// MaxExponent bounds its exponents in both directions.
	MaxExponent = 100

	// Loops take this many values per call, because V8 optimises a WebAssembly function only between calls.
	valuesPerCall = 12 * 1024
)

// fold returns the point of a direction on an octahedron, whose lower half is folded outwards, in 8 bits.
func fold(direction []float32) (u, v int32) {
	x, y, z := float64(direction[0]), float64(direction[1]), float64(direction[2])
	sum := math.Abs(x) + math.Abs(y) + math.Abs(z)
	if z < 0 {
		x, y = math.Copysign(sum-math.Abs(y), x), math.Copysign(sum-math.Abs(x), y)
	}
	scale := math.MaxInt8 / sum
	return nearest(x, scale), nearest(y, scale)
}

// SnapOctahedral moves the unit vector at the start of every `width` values to one that PutOctahedral keeps.
func SnapOctahedral(values []float32, width int) {
	for ; len(values) >= width; values = values[width:] {
		u, v := fold(values)
		x, y, z := unfold(u, v, math.MaxInt8)
		values[0], values[1], values[2] = float32(x), float32(y), float32(z)
	}
}

// PutOctahedral writes normals, or tangents with their sign, in 4 bytes each for the octahedral filter.
func PutOctahedral(dst []byte, values []float32, width int) {
	for ; len(values) >= width; dst, values = dst[4:], values[width:] {
		u, v := fold(values)
		dst[0], dst[1], dst[2], dst[3] = byte(u), byte(v), math.MaxInt8, 0
		if width == 4 {
			dst[3] = byte(nearest(float64(values[3]), math.MaxInt8))
		}
	}
}

// PutQuaternions writes rotations in 8 bytes each for the quaternion filter, with 4 to 16 bits of precision.
func PutQuaternions(dst []byte, values []float32, precision int) {
	one := int32(1)<<(precision-1) - 1
	for ; len(values) >= 4; dst, values = dst[8:], values[4:] {
		largest := 0
		for i, value := range values[:4] {
			if math.Abs(float64(value)) > math.Abs(float64(values[largest])) {
				largest = i
			}
		}
		scale := math.Copysign(math.Sqrt2*float64(one), float64(values[largest]))
		out := [4]int32{3: one&^3 | int32(largest)}
		for i := range 3 {
			out[i] = min(max(nearest(float64(values[(largest+1+i)&3]), scale), -one), one)
		}
		putShorts(dst, out)
	}
}

// SharedExponent finds the largest power of two that all values are multiples of, and tells whether the
// exponential filter holds them exactly with it. It does for numbers that were rounded to such a step.
func SharedExponent(values []float32) (exponent int, exact bool) {
	var peak float32
	for block := range slices.Chunk(values, valuesPerCall) {
		peak = max(peak, Peak(block))
	}
	if peak == 0 {
		return 0, true
	}
	_, exponent = math.Frexp(float64(peak))
	exponent = max(exponent-MantissaBits, -MaxExponent)
	var used int32
	for block := range slices.Chunk(values, valuesPerCall) {
		if used, exact = mantissas(block, PowerOfTwo(-exponent), used); !exact {
			return 0, false
		}
	}
	for ; used&1 == 0; used >>= 1 {
		exponent++
	}
	return exponent, exponent <= MaxExponent
}

// Peak returns the largest magnitude among the values.
//
//go:noinline
func Peak(values []float32) (peak float32) {
	for _, value := range values {
		if value > peak {
			peak = value
		} else if -value > peak {
			peak = -value
		}
	}
	return peak
}

// mantissas adds to `used` the bits that are set in the scaled values, and tells whether all those are whole.
//
//go:noinline
func mantissas(values []float32, scale float64, used int32) (int32, bool) {
	for _, value := range values {
		scaled := float64(value) * scale
		if scaled != math.Floor(scaled) {
			return 0, false
		}
		used |= int32(scaled)
	}
	return used, true
}

// PutExponential writes values for the exponential filter, with their SharedExponent.
func PutExponential(dst []byte, values []float32, exponent int) {
	scale, top := PowerOfTwo(-exponent), uint32(exponent)<<24
	for i, value := range values {
		binary.LittleEndian.PutUint32(dst[4*i:], top|uint32(int32(float64(value)*scale))&0xffffff)
	}
}
