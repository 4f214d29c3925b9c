package textscan

import (
	"math"
	"strconv"
)

// Every entry is exact as a float64, so dividing a mantissa below 2^53 by one rounds correctly.
var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// Float parses the decimal number that starts at text[at], and returns it with the place after it.
// When there is none, that place is `at`. A number of 16 to 18 digits may be off in its last bit.
func Float(text []byte, at int) (float64, int) {
	return FloatWithMark(text, at, '.')
}

// FloatWithMark is Float with another decimal mark, such as a comma.
func FloatWithMark(text []byte, at int, mark byte) (float64, int) {
	i, sign := at, 1.0
	if i < len(text) && (text[i] == '-' || text[i] == '+') {
		if text[i] == '-' {
			sign = -1
		}
		i++
	}
	var mantissa int64
	first := i
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		mantissa = mantissa*10 + int64(text[i]-'0')
	}
	digits, decimals := i-first, 0
	if i < len(text) && text[i] == mark {
		i++
		first = i
		for ; i < len(text) && text[i]-'0' <= 9; i++ {
			mantissa = mantissa*10 + int64(text[i]-'0')
		}
		decimals = i - first
		digits += decimals
	}
	if digits == 0 || digits >= len(powersOfTen) || i < len(text) && (text[i]|0x20 == 'e' || text[i] == '#') {
		return unusualFloat(text, at, i, digits, mark)
	}
	return sign * float64(mantissa) / powersOfTen[decimals], i
}

// unusualFloat finishes a number whose sign and digits end at `end`: one with an exponent or very many
// digits, or a spelling of NaN or infinity.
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
	if i-first >= len(powersOfTen) {
		value, _ = strconv.ParseInt(string(text[at:i]), 10, 64)
		return value, i
	}
	return sign * value, i
}
