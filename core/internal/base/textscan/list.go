package textscan

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// The functions here read long lists, in which any white space separates numbers. The text needs no line end.

// V8 optimises a WebAssembly function only between calls, so a list is read this many numbers per call.
const listBlock = 1024

// AppendFloats appends the numbers of a list, and returns the place of the first word that is no number,
// or len(text). Decimal commas are read, and so is a comma after a number.
func AppendFloats[T float32 | float64](values []T, text []byte) (_ []T, end int) {
	for {
		values = withRoom(values)
		block := values[len(values):min(cap(values), len(values)+listBlock)]
		var count int
		count, end = fillFloats(block, text, end)
		if values = values[:len(values)+count]; count < len(block) || end == len(text) {
			return values, end
		}
	}
}

// AppendInts is AppendFloats for whole numbers. One that an int32 cannot hold counts as no number.
func AppendInts(values []int32, text []byte) (_ []int32, end int) {
	for {
		values = withRoom(values)
		block := values[len(values):min(cap(values), len(values)+listBlock)]
		var count int
		count, end = fillInts(block, text, end)
		if values = values[:len(values)+count]; count < len(block) || end == len(text) {
			return values, end
		}
	}
}

// withRoom doubles a full slice, as append's smaller steps would leave several times its size behind.
func withRoom[T any](values []T) []T {
	if len(values) < cap(values) {
		return values
	}
	return slices.Grow(values, max(len(values), 4))
}

func skipSpace(text []byte, at int) int {
	for at < len(text) && text[at] <= ' ' {
		at++
	}
	return at
}

//go:noinline
func fillFloats[T float32 | float64](values []T, text []byte, at int) (count, end int) {
	for ; count < len(values); count++ {
		// Up to seven digits, eight decimals and one space need no call, and no branch that depends on their shape.
		if at+3*8 <= len(text) {
			negative := flag(text[at] == '-')
			word := wordAt(text, at+negative)
			digits := countDigits(word) & 7
			whole, end := digitsValue(word, digits), at+negative+digits
			end += flag(text[end] == '.')
			word = wordAt(text, end)
			decimals := countDigits(word)
			if end += decimals; digits > 0 && text[end] <= ' ' {
				values[count] = T(float64(1-2*negative) * float64(whole*wholePowersOfTen[decimals]+digitsValue(word, decimals)) / powersOfTen[decimals])
				at = end + 1
				continue
			}
		}
		if at = skipSpace(text, at); at == len(text) {
			break
		}
		value, after := FloatWithMark(text, at, '.')
		if after < len(text) && text[after] > ' ' {
			if value, after = commaFloat(text, at, value, after); after == at {
				break
			}
		}
		values[count] = T(value)
		at = min(after+1, len(text))
	}
	return count, skipSpace(text, at)
}

// commaFloat settles a number that no white space follows. It returns `start` as the end if it is none.
func commaFloat(text []byte, start int, value float64, end int) (float64, int) {
	endsWord := func(at int) bool { return at == len(text) || text[at] <= ' ' }
	if text[end] != ',' {
		return 0, start
	}
	if end > start && endsWord(end+1) {
		return value, end + 1
	}
	if value, end = FloatWithMark(text, start, ','); endsWord(end) {
		return value, end
	}
	return 0, start
}

//go:noinline
func fillInts(values []int32, text []byte, at int) (count, end int) {
	for count < len(values) {
		// Up to seven digits and one space need no call.
		if at+8 <= len(text) {
			word := wordAt(text, at)
			if digits := countDigits(word) & 7; digits > 0 && text[at+digits] <= ' ' {
				values[count] = int32(digitsValue(word, digits))
				count, at = count+1, at+digits+1
				continue
			}
		}
		at = skipSpace(text, at)
		value, after := Int(text, at)
		if after == at || after < len(text) && text[after] > ' ' || value < math.MinInt32 || value > math.MaxInt32 {
			break
		}
		values[count] = int32(value)
		count, at = count+1, min(after+1, len(text))
	}
	return count, skipSpace(text, at)
}

// IndexEither returns the place of the first a or b from `at` on, or len(text).
func IndexEither(text []byte, at int, a, b byte) int {
	for {
		end := min(at+8*listBlock, len(text))
		if at = indexEither(text[:end], at, a, b); at < end || end == len(text) {
			return at
		}
	}
}

//go:noinline
func indexEither(text []byte, at int, a, b byte) int {
	allA, allB := uint64(a)*everyByte, uint64(b)*everyByte
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at : at+8])
		x, y := word^allA, word^allB
		// Subtracting 1 sets the top bit of the first byte that is zero.
		if found := ((x-everyByte)&^x | (y-everyByte)&^y) & (0x80 * everyByte); found != 0 {
			return at + bits.TrailingZeros64(found)>>3
		}
	}
	for at < len(text) && text[at] != a && text[at] != b {
		at++
	}
	return at
}
