package jsonscan

import (
	"encoding/json"
	"unicode/utf8"
	"unsafe"
)

// A Walker goes through an object or an array, which must be valid and compact.
type Walker struct {
	// Key is that of the member at hand. It shares the text's memory, as Value does.
	Key   string
	Value []byte

	text []byte
	at   int
}

// Members starts on an object. Any other value has no members.
func Members(text []byte) Walker { return walk(text, '{') }

// Items starts on an array. Any other value has no items.
func Items(text []byte) Walker { return walk(text, '[') }

func walk(text []byte, opening byte) Walker {
	if len(text) == 0 || text[0] != opening {
		return Walker{}
	}
	return Walker{text: text[:len(text)-1], at: 1}
}

// Next moves on, and tells whether there was more.
func (w *Walker) Next() bool {
	text, at := w.text, w.at
	if at >= len(text) {
		return false
	}
	if text[0] == '{' {
		end, isPlain := stringEnd(text, at)
		if w.Key = unsafe.String(&text[at+1], end-at-2); !isPlain {
			w.Key = String(text[at:end])
		}
		at = end + 1
	}
	end := valueEnd(text, at)
	w.Value, w.at = text[at:end:end], end+1
	return true
}

// stringEnd returns the place after a string, and whether it is ASCII without escapes.
func stringEnd(text []byte, at int) (end int, isPlain bool) {
	isPlain = true
	for at++; text[at] != '"'; at++ {
		if text[at] == '\\' {
			at, isPlain = at+1, false
		} else if text[at] >= utf8.RuneSelf {
			isPlain = false
		}
	}
	return at + 1, isPlain
}

// nesting is how each byte outside strings changes the depth.
var nesting = [256]int8{'{': 1, '[': 1, '}': -1, ']': -1}

// valueEnd returns the place of the comma after a value, or the end of the text.
func valueEnd(text []byte, at int) int {
	for depth := 0; at < len(text); at++ {
		switch char := text[at]; {
		case char == '"':
			for at++; text[at] != '"'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
		case char == ',' && depth == 0:
			return at
		default:
			depth += int(nesting[char])
		}
	}
	return at
}

// String decodes a value that is a string.
func String(value []byte) (text string) {
	if _, isPlain := stringEnd(value, 0); isPlain {
		return string(value[1 : len(value)-1])
	}
	_ = json.Unmarshal(value, &text) // A valid string always decodes.
	return text
}
