package record

import (
	"bytes"
	"encoding/base64"
	"math"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// Kind is what a value is.
type Kind uint8

// The kinds. A letter without quotes in ASCII, or a one-byte letter in binary, is Text.
const (
	None Kind = iota
	Number
	Text
)

// Value is one value of a record. A number is given both ways, as ASCII does not say which is meant.
type Value struct {
	Kind  Kind
	Int   int64
	Float float64
	Text  string
}

// Values reads the values of a record one by one. For arrays, see Numbers.
type Values struct {
	record Record
	rest   []byte
}

// Values starts at the record's first value.
func (r Record) Values() Values { return Values{r, r.Raw()} }

// Next returns the next value, which past the last is of the kind None.
func (v *Values) Next() Value {
	switch {
	case len(v.rest) == 0:
		return Value{}
	case v.record.tree.ascii:
		return v.nextASCII()
	}
	return v.nextBinary()
}

var scalarSizes = [256]uint8{'B': 1, 'C': 1, 'Z': 1, 'Y': 2, 'I': 4, 'F': 4, 'L': 8, 'D': 8, 'S': 4, 'R': 4}

func (v *Values) nextBinary() Value {
	code, data := v.rest[0], v.rest[1:]
	size := int(scalarSizes[code])
	if size == 0 || size > len(data) {
		return v.stop()
	}
	bits := v.record.tree.unsigned(data, size)
	v.rest = data[size:]
	switch {
	case code == 'S' || code == 'R':
		if bits > uint64(len(v.rest)) {
			return v.stop()
		}
		text := view(v.rest[:bits])
		v.rest = v.rest[bits:]
		return Value{Kind: Text, Text: text}
	case code == 'D':
		return floatValue(math.Float64frombits(bits))
	case code == 'F':
		return floatValue(float64(math.Float32frombits(uint32(bits))))
	case code == 'C' && bits >= 'A':
		return Value{Kind: Text, Text: view(data[:1])}
	}
	unused := 64 - 8*size
	whole := int64(bits) << unused >> unused
	return Value{Kind: Number, Int: whole, Float: float64(whole)}
}

// stop ends the values at one that cannot be read. Only an array is no fault.
func (v *Values) stop() Value {
	if _, isArray := v.record.tree.arrayAt(v.rest); !isArray {
		v.record.damaged("holds a value that cannot be read")
	}
	v.rest = nil
	return Value{}
}

func (r Record) damaged(how diag.Template) {
	if r.tree.err != nil {
		return
	}
	place := int(r.tree.entries[r.index].name.from)
	if r.tree.ascii {
		r.tree.err = diag.Malformed("the %.40q record of line %d %v; the file is damaged", r.Name(), r.tree.line(place), how)
	} else {
		r.tree.err = diag.Malformed("the %.40q record at byte %d %v; the file is damaged", r.Name(), place, how)
	}
}

func floatValue(number float64) Value {
	value := Value{Kind: Number, Float: number}
	// Out of range, the conversion would differ between processors.
	if number > -(1<<63) && number < 1<<63 {
		value.Int = int64(number)
	}
	return value
}

var unescaper = strings.NewReplacer("&quot;", `"`, "&cr;", "\r", "&lf;", "\n")

func (v *Values) nextASCII() Value {
	data := v.rest[skipSeparators(v.rest, 0):]
	if v.rest = nil; len(data) == 0 {
		return Value{}
	}
	if data[0] == '"' {
		var quoted []byte
		quoted, v.rest, _ = bytes.Cut(data[1:], []byte(`"`))
		if bytes.IndexByte(quoted, '&') >= 0 {
			return Value{Kind: Text, Text: unescaper.Replace(view(quoted))}
		}
		return Value{Kind: Text, Text: view(quoted)}
	}
	end := 1
	for end < len(data) && !separates(data[end]) && data[end] != ';' {
		end++
	}
	word := data[:end]
	v.rest = data[end:]
	if whole, after := textscan.Int(word, 0); after == end {
		return Value{Kind: Number, Int: whole, Float: float64(whole)}
	}
	if number, after := textscan.Float(word, 0); after == end {
		return floatValue(number)
	}
	return Value{Kind: Text, Text: view(word)}
}

// Blob returns the embedded file that a record holds, which ASCII writes as pieces of base64.
func (r Record) Blob() ([]byte, error) {
	var blob []byte
	values := r.Values()
	for piece := values.Next(); piece.Kind != None; piece = values.Next() {
		if !r.tree.ascii {
			blob = append(blob, piece.Text...)
			continue
		}
		decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(piece.Text, "="))
		if err != nil {
			return nil, err
		}
		blob = append(blob, decoded...)
	}
	return blob, nil
}
