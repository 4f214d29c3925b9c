package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"github.com/meshferry/meshferry/core/internal/base/jsonscan"
	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// liftedPrefix and a number stand in for a data URI. A real one has a comma.
const liftedPrefix = "data:#"

// parse fills the asset's text and document.
func (a *File) parse(raw []byte) error {
	var decoded bytes.Buffer
	decoded.Grow(len(raw) + bytes.MinRead)
	if _, err := decoded.ReadFrom(textscan.Decode(bytes.NewReader(raw))); err != nil {
		return diag.Malformed("the text cannot be decoded: %v", err)
	}
	text := bytes.TrimRight(decoded.Bytes(), "\x00\x1a \t\r\n") // some exporters pad the JSON chunk with zeros
	if len(text) == 0 {
		return diag.Errorf(diag.CodeEmpty, "the file is empty")
	}
	if err := a.prescan(text); err != nil {
		return err
	}
	compact, valid := jsonscan.Compact(a.Text)
	if valid && a.decodeQuickly(compact) {
		a.Text = compact
		return a.checkVersion(false)
	}
	a.Root = Root{}
	err := json.Unmarshal(a.Text, &a.Root)
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		if int(syntax.Offset) >= len(a.Text) && strings.Contains(syntax.Error(), "end of") {
			return diag.Malformed("the JSON is cut short")
		}
		return diag.Malformed("line %d is not valid JSON: %v", 1+bytes.Count(a.Text[:syntax.Offset], []byte("\n")), syntax)
	}
	if versionErr := a.checkVersion(err != nil); versionErr != nil {
		return versionErr
	}
	if mismatch, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		return diag.Malformed("%q must be %s, not %s", keyPath(mismatch.Field), describeType(mismatch.Type), mismatch.Value)
	}
	a.Text = compact
	return err
}

// checkVersion reads the version again if the schema did not fit, as that of glTF 1.0 does not.
func (a *File) checkVersion(misread bool) error {
	version := a.Asset.Version
	if misread {
		var header struct {
			Asset struct{ Version json.RawMessage }
		}
		_ = json.Unmarshal(a.Text, &header) // leaves no version, which is reported below
		version = header.Asset.Version
	}
	text, _, _ := strings.Cut(strings.Trim(string(version), `"`), ".")
	major, err := strconv.Atoi(text)
	if err != nil {
		return diag.Malformed(`this JSON is not glTF: it has no "asset" with a "version"`)
	}
	if major != 2 {
		return refuseVersion(major)
	}
	return nil
}

// keyPath spells a path of the schema's fields as the file does.
func keyPath(fields string) string {
	keys := strings.Split(strings.ReplaceAll(fields, "Span.", ""), ".")
	for i, key := range keys {
		if rest := strings.TrimLeftFunc(key, unicode.IsUpper); !strings.Contains(key, "_") {
			keys[i] = strings.ToLower(strings.TrimSuffix(key, rest)) + rest
		}
	}
	return strings.Join(keys, ".")
}

func describeType(t reflect.Type) diag.Template {
	switch t.Kind() {
	case reflect.Int:
		return "a whole number from 0 to 4294967295"
	case reflect.Float32, reflect.Float64:
		return "a number within range"
	case reflect.Slice, reflect.Array:
		return "an array"
	case reflect.Map, reflect.Struct:
		return "an object"
	case reflect.Bool:
		return "a bool"
	}
	return "a string"
}

// prescan applies the limits that the JSON decoder lacks. It also lifts out the data URIs of
// buffers and images, which the decoder would go through several times, a byte per call.
func (a *File) prescan(text []byte) error {
	var section, previous []byte              // the last string at the top level, and the last of all
	var counted [diag.MaxRecordDepth + 1]bool // by depth: whether the open value is a list of items
	depth, copied := 0, 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '{', '[':
			if depth++; depth > diag.MaxRecordDepth {
				return diag.OverLimit("the JSON is nested past the limit of %d levels", diag.MaxRecordDepth)
			}
			if counted[depth] = text[at] == '[' && (depth == 2 || isListOfItems(previous)); counted[depth] {
				a.budget.items++
			}
		case '}', ']':
			depth = max(depth-1, 0)
		case ',':
			if !counted[depth] {
				continue
			}
			if a.budget.items++; depth == 2 && bytes.EqualFold(section, []byte("nodes")) {
				a.budget.nodes++
			}
		case '"':
			start := at + 1
			at = stringEnd(text, start)
			value := text[start:at]
			if depth == 1 {
				section = value
			} else if depth == 3 && string(previous) == "uri" && (string(section) == "buffers" || string(section) == "images") && isPlainDataURI(value) {
				a.Text = strconv.AppendInt(append(append(a.Text, text[copied:start]...), liftedPrefix...), int64(len(a.lifted)), 10)
				a.lifted, copied = append(a.lifted, value), at
			}
			previous = value
		}
	}
	if err := a.budget.check(); err != nil {
		return err
	}
	if a.Text == nil {
		a.Text = text
	} else {
		a.Text = append(a.Text, text[copied:]...)
	}
	return nil
}

// stringEnd returns the place of the quote that closes a string, or the end of the text.
func stringEnd(text []byte, start int) int {
	for at := start; ; at++ {
		quote := bytes.IndexByte(text[at:], '"')
		if quote < 0 {
			return len(text)
		}
		at += quote
		backslashes := 0
		for text[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at
		}
	}
}

func isPlainDataURI(value []byte) bool {
	return bytes.HasPrefix(value, []byte("data:")) && bytes.IndexByte(value, '\\') < 0
}
