// Package codepage turns text in a stated legacy encoding into UTF-8. It never detects one.
package codepage

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// ErrUnknown is the answer to a label that the WHATWG Encoding Standard does not have.
var ErrUnknown = errors.New("the encoding is not known")

// IsLegacy tells whether a label names an encoding other than UTF-8. The empty label stands for UTF-8.
func IsLegacy(label string) (bool, error) {
	if label == "" {
		return false, nil
	}
	name, _, err := lookUp(label)
	return err == nil && name != "utf-8", err
}

// Decode returns text as UTF-8. Bytes that the encoding does not have become U+FFFD.
func Decode(label string, text []byte) ([]byte, error) {
	_, decode, err := lookUp(label)
	if err != nil {
		return nil, err
	}
	return decode(text)
}

// Spell makes UTF-8 of a name: by a legacy encoding if one is given, and else as Escape does.
func Spell(label, name string) string {
	if label != "" && strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		if text, err := Decode(label, []byte(name)); err == nil {
			return string(text)
		}
	}
	return Escape(name)
}

// Escape gives a name that is not UTF-8 its other bytes as %XX, so that it stays distinct and still matches
// where another file spells it the same way.
func Escape(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	var escaped strings.Builder
	for _, b := range []byte(name) {
		if b < utf8.RuneSelf {
			escaped.WriteByte(b)
		} else {
			fmt.Fprintf(&escaped, "%%%02X", b)
		}
	}
	return escaped.String()
}
