// Package jsonscan walks JSON without decoding it. In WebAssembly, encoding/json makes a call for every byte and goes
// over a text several times; for the tens of megabytes of a large glTF, that was most of a conversion.
package jsonscan

// V8 optimises a wasm function only between its calls, so a long text is taken in blocks.
const blockBytes = 32 << 10

// Compact returns JSON without its white space, and whether it is valid. Text that has none is not copied.
func Compact(text []byte) (compact []byte, valid bool) {
	c := compacter{text: text, wanted: aValue}
	for c.at < len(text) {
		if !c.advance(min(c.at+blockBytes, len(text))) {
			return nil, false
		}
	}
	if c.copied > 0 {
		text = append(c.out, text[c.copied:]...)
	}
	return text, len(c.open) == 0 && c.wanted == aComma|anEnd
}

// The tokens that may come next.
const (
	aValue = 1 << iota
	aKey
	aColon
	aComma
	anEnd
)

type compacter struct {
	text, out  []byte
	at, copied int
	wanted     int
	open       []byte // the bracket that closes each open value
}

// advance takes the tokens that start before a limit.
func (c *compacter) advance(limit int) bool {
	text, at, wanted := c.text, c.at, c.wanted
	for at < limit {
		token, next := aValue, aComma|anEnd
		switch char := text[at]; char {
		case ' ', '\t', '\r', '\n':
			at = c.dropSpace(at)
			continue
		case '"':
			if at = checkString(text, at+1); wanted&aKey != 0 {
				token, next = aKey, aColon
			}
		case ':':
			at, token, next = at+1, aColon, aValue
		case ',':
			if len(c.open) == 0 {
				return false
			}
			if at, token, next = at+1, aComma, aValue; c.open[len(c.open)-1] == '}' {
				next = aKey
			}
		case '{':
			at, next, c.open = at+1, aKey|anEnd, append(c.open, '}')
		case '[':
			at, next, c.open = at+1, aValue|anEnd, append(c.open, ']')
		case '}', ']':
			if len(c.open) == 0 || c.open[len(c.open)-1] != char {
				return false
			}
			at, token, c.open = at+1, anEnd, c.open[:len(c.open)-1]
		default:
			at = checkScalar(text, at)
		}
		if at < 0 || wanted&token == 0 {
			return false
		}
		wanted = next
	}
	c.at, c.wanted = at, wanted
	return true
}

func (c *compacter) dropSpace(at int) int {
	if c.out == nil {
		c.out = make([]byte, 0, len(c.text))
	}
	c.out = append(c.out, c.text[c.copied:at]...)
	for at < len(c.text) && (c.text[at] == ' ' || c.text[at] == '\n' || c.text[at] == '\t' || c.text[at] == '\r') {
		at++
	}
	c.copied = at
	return at
}

// checkString returns the place after a string's closing quote, or -1.
func checkString(text []byte, at int) int {
	for ; at < len(text); at++ {
		switch char := text[at]; {
		case char > '\\':
		case char == '"':
			return at + 1
		case char < ' ':
			return -1
		case char == '\\':
			if at = checkEscape(text, at+1); at < 0 {
				return -1
			}
		}
	}
	return -1
}

// checkEscape returns the place of an escape's last character, or -1.
func checkEscape(text []byte, at int) int {
	if at == len(text) {
		return -1
	}
	switch text[at] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return at
	case 'u':
		for i := at + 1; i <= at+4; i++ {
			if i == len(text) || !isDigit(text[i]) && (text[i]|0x20)-'a' > 'f'-'a' {
				return -1
			}
		}
		return at + 4
	}
	return -1
}

func isDigit(char byte) bool { return char-'0' <= 9 }

// digitsFrom returns the place after one or more digits, or -1.
func digitsFrom(text []byte, start int) int {
	at := start
	for at < len(text) && isDigit(text[at]) {
		at++
	}
	if at == start {
		return -1
	}
	return at
}

// checkScalar returns the place after a number or a word, or -1.
func checkScalar(text []byte, at int) int {
	if text[at] > '9' {
		for _, word := range [...]string{"true", "false", "null"} {
			if end := at + len(word); end <= len(text) && string(text[at:end]) == word {
				return end
			}
		}
		return -1
	}
	if text[at] == '-' {
		at++
	}
	end := digitsFrom(text, at)
	if end < 0 || end > at+1 && text[at] == '0' {
		return -1
	}
	if end < len(text) && text[end] == '.' {
		end = digitsFrom(text, end+1)
	}
	if end > 0 && end < len(text) && text[end]|0x20 == 'e' {
		if end++; end < len(text) && (text[end] == '+' || text[end] == '-') {
			end++
		}
		end = digitsFrom(text, end)
	}
	return end
}
