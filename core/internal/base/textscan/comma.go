package textscan

// Exporters write long lists in one plain style, such as "-0.434588,0.144368,". These functions take that style
// without a call for each number, which is dear in wasm; BenchmarkCommaList compares the two.
// Each fills dst until a number is in another style or near the end of the text, and returns how many it has
// parsed and the place after the last one's comma.

// CommaFloats takes numbers with up to seven digits before the point and up to eight after it.
func CommaFloats[T float32 | float64](dst []T, text []byte, at int) (count, end int) {
	for ; count < len(dst) && at+24 <= len(text); count++ {
		ahead := (*[24]byte)(text[at:])
		negative := flag(ahead[0] == '-')
		word := wordAt(ahead[:], negative&1)
		digits := countDigits(word) & 7
		whole, mark := digitsValue(word, digits), (negative+digits)&15
		word = wordAt(ahead[:], mark+1)
		decimals := countDigits(word) & -flag(ahead[mark] == '.')
		comma := mark + decimals + flag(ahead[mark] == '.')
		if digits == 0 || ahead[comma] != ',' {
			break
		}
		mantissa := whole*wholePowersOfTen[decimals] + digitsValue(word, decimals)
		dst[count], at = T(float64(1-2*negative)*float64(mantissa)/powersOfTen[decimals]), at+comma+1
	}
	return count, at
}

// CommaInts takes whole numbers of up to seven digits.
func CommaInts[T int32 | int64](dst []T, text []byte, at int) (count, end int) {
	for ; count < len(dst) && at+16 <= len(text); count++ {
		ahead := (*[16]byte)(text[at:])
		negative := flag(ahead[0] == '-')
		word := wordAt(ahead[:], negative&1)
		digits := countDigits(word) & 7
		comma := (negative + digits) & 15
		if digits == 0 || ahead[comma] != ',' {
			break
		}
		dst[count], at = T(digitsValue(word, digits)*int64(1-2*negative)), at+comma+1
	}
	return count, at
}
