// Package decimal appends numbers as text, several times faster than strconv; see BenchmarkAppend.
package decimal

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

const (
	// Digits are made eight at a time.
	mostPlaces = 8
	wordLimit  = 1e8
	zeros      = 0x3030303030303030
	// A float32 has no more significant digits that are all its author's.
	floatDigits = 7
)

var powers = [mostPlaces + 1]float64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// digits returns the eight digits of n as bytes, the first lowest, by halving all parts of the number at once.
func digits(n uint64) uint64 {
	high := n * 109951163 >> 40 // n / 10000
	parts := high | (n-high*10000)<<32
	high = parts * 10486 >> 20 & 0x7F0000007F // each / 100
	parts = high | (parts-high*100)<<16
	high = parts * 103 >> 10 & 0x000F000F000F000F // each / 10
	return high | (parts-high*10)<<8
}

// AppendUint appends a whole number.
func AppendUint(dst []byte, n uint64) []byte {
	if n >= wordLimit {
		return strconv.AppendUint(dst, n, 10)
	}
	word := digits(n)
	leading := bits.TrailingZeros64(word|1<<56) >> 3
	return binary.LittleEndian.AppendUint64(dst, (word|zeros)>>(8*leading&63))[:len(dst)+8-leading]
}

// Append appends a number rounded to some places after the point, without trailing zeros or a negative zero.
// With more than eight places, and for a huge number, it gives seven significant digits and perhaps an exponent.
func Append(dst []byte, value float64, places int) []byte {
	size := math.Abs(value)
	if uint(places) > mostPlaces || !(size < 1e15) {
		return strconv.AppendFloat(dst, value+0, 'g', floatDigits, 64)
	}
	whole, unit := int64(size), powers[places]
	// The conversion keeps the product from being fused, which only some processors would do.
	fraction := int64(float64((size-float64(whole))*unit) + 0.5)
	if fraction == int64(unit) {
		whole, fraction = whole+1, 0
	}
	if value < 0 && whole|fraction != 0 {
		dst = append(dst, '-')
	}
	if whole < 10 {
		dst = append(dst, '0'+byte(whole))
	} else {
		dst = AppendUint(dst, uint64(whole))
	}
	if fraction == 0 {
		return dst
	}
	word := digits(uint64(fraction)) >> (8 * (mostPlaces - places) & 63)
	dst = append(dst, '.')
	return binary.LittleEndian.AppendUint64(dst, word|zeros)[:len(dst)+8-bits.LeadingZeros64(word)>>3]
}

// AppendFloat32 appends the shortest text that reads back as the same float32. It is for single values.
func AppendFloat32(dst []byte, value float64) []byte {
	return strconv.AppendFloat(dst, value+0, 'g', -1, 32)
}

// Places returns how many places give the largest of some values seven significant digits, and at least four.
func Places(lists ...[]float32) int {
	var largest uint32
	for _, values := range lists {
		for ; len(values) > 0; values = values[min(len(values), 4096):] {
			largest = max(largest, largestBits(values[:min(len(values), 4096)]))
		}
	}
	places := 4
	for limit := 100.0; places <= mostPlaces && float64(math.Float32frombits(largest)) < limit; limit /= 10 {
		places++
	}
	return places
}

// largestBits relies on the bits of floats without a sign sorting as the floats do.
//
//go:noinline
func largestBits(values []float32) (largest uint32) {
	for _, value := range values {
		largest = max(largest, math.Float32bits(value)&math.MaxInt32)
	}
	return largest
}
