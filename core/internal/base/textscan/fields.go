package textscan

// The functions here take text that ends in a line end, as a chunk does.

// SkipBlanks returns the place of the first byte from `at` on that is neither a space nor a tab.
func SkipBlanks(text []byte, at int) int {
	for text[at] == ' ' || text[at] == '\t' {
		at++
	}
	return at
}

// IsLineEnd reports whether c is LF or CR.
func IsLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// LineEnd returns the place of the first LF or CR from `at` on.
func LineEnd(text []byte, at int) int {
	for !IsLineEnd(text[at]) {
		at++
	}
	return at
}

// NextLine returns the place after the LF, CR or CRLF that starts at text[end].
func NextLine(text []byte, end int) int {
	if text[end] == '\r' && end+1 < len(text) && text[end+1] == '\n' {
		return end + 2
	}
	return end + 1
}

// WordEnd returns the place of the first space or control character from `at` on.
func WordEnd(text []byte, at int) int {
	for text[at] > ' ' {
		at++
	}
	return at
}

// Excerpt returns the start of the line from `at` on, short enough to quote in a message.
func Excerpt(text []byte, at int) string {
	const longest = 60
	if end := LineEnd(text, at); end-at <= longest {
		return string(text[at:end])
	}
	return string(text[at:at+longest]) + "..."
}

// Floats fills values with the numbers that blanks separate from `at` on. It returns how many it read and
// the place of what follows them and their blanks. Decimal commas, which exporters print under some
// locales, are read, and so is a comma after a number.
func Floats(text []byte, at int, values []float64) (count, end int) {
	at = SkipBlanks(text, at)
	for count < len(values) && text[at] > ' ' {
		value, after := FloatWithMark(text, at, '.')
		if text[after] > ' ' {
			if value, after = punctuatedFloat(text, at, value, after); after == at {
				break
			}
		}
		values[count] = value
		count++
		at = SkipBlanks(text, after)
	}
	return count, at
}

// punctuatedFloat settles a number that no blank follows. It returns `start` as the end if it is none.
func punctuatedFloat(text []byte, start int, value float64, end int) (float64, int) {
	switch text[end] {
	case '#':
		return value, end
	case ',':
		withComma, after := FloatWithMark(text, start, ',')
		if after > end && text[after] <= ' ' {
			return withComma, after
		}
		if after <= end && end > start {
			return value, end + 1
		}
	}
	return 0, start
}

// IntTriples appends three values for each group such as 7, 7/8, 7//9 or 7/8/9 that blanks separate from
// `at` on; an omitted number is 0. It returns the place of what follows the groups and their blanks.
func IntTriples(text []byte, at int, values []int64) (_ []int64, end int) {
	for at = SkipBlanks(text, at); text[at] > ' ' && text[at] != '#'; at = SkipBlanks(text, at) {
		start := at
		var a, b, c int64
		// Up to seven digits each need no call and no branch. Without a slash, the next word has no digits.
		if at+3*8 <= len(text) {
			word := wordAt(text, at)
			digits := countDigits(word) & 7
			a = digitsValue(word, digits)
			at += digits + flag(text[at+digits] == '/')

			word = wordAt(text, at)
			digits = countDigits(word) & 7
			b = digitsValue(word, digits)
			at += digits + flag(text[at+digits] == '/')

			word = wordAt(text, at)
			digits = countDigits(word) & 7
			c = digitsValue(word, digits)
			at += digits
		}
		if text[at] > ' ' {
			if a, b, c, at = intTriple(text, start); text[at] > ' ' && text[at] != '#' {
				return values, start
			}
		}
		values = append(values, a, b, c)
	}
	return values, at
}

func intTriple(text []byte, at int) (a, b, c int64, end int) {
	if a, at = Int(text, at); text[at] == '/' {
		if b, at = Int(text, at+1); text[at] == '/' {
			c, at = Int(text, at+1)
		}
	}
	return a, b, c, at
}
