package textscan

import (
	"math"
	"strconv"
)

// Every entry is exact as a float64, so scaling a mantissa below 2^53 by one rounds correctly.
var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
	1e19, 1e20, 1e21, 1e22,
}

// maxDigits is how many decimal digits always fit an int64.
const maxDigits = 18

// Float parses the decimal number that starts at text[at], and returns it with the place after it.
// When there is none, that place is `at`. A number of 16 to 18 digits may be off in its last bit.
func Float(text []byte, at int) (float64, int) {
	return FloatWithMark(text, at, '.')
}

// FloatWithMark is Float with another decimal mark, such as a comma.
func FloatWithMark(text []byte, at int, mark byte) (float64, int) {
	if at >= len(text) {
		return 0, at
	}
	// In WebAssembly every branch taken is dear, so the sign costs none and the first eight decimals go at once.
	negative := flag(text[at] == '-')
	first := at + negative + flag(text[at] == '+')
	i, mantissa := first, int64(0)
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		mantissa = mantissa*10 + int64(text[i]-'0')
	}
	digits, decimals := i-first, 0
	if i < len(text) && text[i] == mark {
		i++
		first = i
		if i+8 <= len(text) {
			word := wordAt(text, i)
			n := countDigits(word)
			mantissa = mantissa*wholePowersOfTen[n] + digitsValue(word, n)
			i += n
		}
		for ; i < len(text) && text[i]-'0' <= 9; i++ {
			mantissa = mantissa*10 + int64(text[i]-'0')
		}
		decimals = i - first
		digits += decimals
	}
	sign := float64(1 - 2*negative)
	if digits == 0 || digits > maxDigits || i < len(text) && text[i] == '#' {
		return unusualFloat(text, at, i, digits, mark)
	}
	if i == len(text) || text[i]|0x20 != 'e' {
		return sign * float64(mantissa) / powersOfTen[decimals], i
	}
	exponent, end := Int(text, i+1)
	switch exponent -= int64(decimals); {
	case end == i+1 || mantissa >= 1<<53 || exponent <= -int64(len(powersOfTen)) || exponent >= int64(len(powersOfTen)):
		return unusualFloat(text, at, i, digits, mark)
	case exponent < 0:
		return sign * float64(mantissa) / powersOfTen[-exponent], end
	default:
		return sign * float64(mantissa) * powersOfTen[exponent], end
	}
}

// unusualFloat finishes a number whose sign and digits end at `end`: one with a large exponent or very
// many digits, or a spelling of NaN or infinity.
func unusualFloat(text []byte, start, end, digits int, mark byte) (float64, int) {
	if digits == 0 || end < len(text) && text[end] == '#' {
		if value, after := nonFinite(text, end, text[start:end]); after > end {
			return value, after
		}
		if digits == 0 {
			return 0, start
		}
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		if _, after := Int(text, end+1); after > end+1 {
			end = after
		}
	}
	var short [32]byte
	number := append(short[:0], text[start:end]...)
	for i, c := range number {
		if c == mark {
			number[i] = '.'
		}
	}
	value, _ := strconv.ParseFloat(string(number), 64) // Out of range gives the infinity that is meant.
	return value, end
}

// nonFinite reads what C libraries print for NaN and infinity, among them "-nan(ind)" and "1.#INF00".
func nonFinite(text []byte, at int, before []byte) (float64, int) {
	word := make([]byte, 0, 16)
	for _, c := range text[at:min(len(text), at+cap(word))] {
		if lower := c | 0x20; lower >= 'a' && lower <= 'z' {
			c = lower
		} else if c != '#' && c != '(' && c != ')' {
			break
		}
		word = append(word, c)
	}
	end := at + len(word)
	for end > at && text[at] == '#' && end < len(text) && text[end] == '0' {
		end++
	}
	switch string(word) {
	case "nan", "nan(ind)", "nan(snan)", "#ind", "#qnan", "#snan":
		return math.NaN(), end
	case "inf", "infinity", "#inf":
		if len(before) > 0 && before[0] == '-' {
			return math.Inf(-1), end
		}
		return math.Inf(1), end
	}
	return 0, at
}

// Int parses the whole number that starts at text[at], and returns it with the place after it.
// When there is none, that place is `at`. A number too large for an int64 becomes the nearest that fits.
func Int(text []byte, at int) (int64, int) {
	if len(text)-at >= 8 {
		word := wordAt(text, at)
		if digits := countDigits(word); digits > 0 && digits < 8 {
			return digitsValue(word, digits), at + digits
		}
	}
	i, sign := at, int64(1)
	if i < len(text) && (text[i] == '-' || text[i] == '+') {
		if text[i] == '-' {
			sign = -1
		}
		i++
	}
	var value int64
	first := i
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		value = value*10 + int64(text[i]-'0')
	}
	if i == first {
		return 0, at
	}
	if i-first > maxDigits {
		value, _ = strconv.ParseInt(string(text[at:i]), 10, 64)
		return value, i
	}
	return sign * value, i
}
