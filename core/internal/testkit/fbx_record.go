package testkit

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strings"
)

// Record is a record to write. Its values are strings, bytes (a blob), Letters, FBXNames, ints, int64s,
// float64s, or slices of int32, int64, float32, float64 or KeyData.
type Record struct {
	Name     string
	Values   []any
	Children []*Record
}

// Letter is a character that ASCII writes without quotes.
type Letter byte

// FBXName is an object's name, which each encoding joins to the class in its own way.
type FBXName struct{ Class, Name string }

// KeyData is floats that ASCII writes as their bits.
type KeyData []float32

// R makes a record. Values that are records become its children.
func R(name string, values ...any) *Record {
	r := &Record{Name: name}
	for _, value := range values {
		if child, ok := value.(*Record); ok {
			r.Add(child)
		} else {
			r.Values = append(r.Values, value)
		}
	}
	return r
}

// Add appends children.
func (r *Record) Add(children ...*Record) *Record {
	r.Children = append(r.Children, children...)
	return r
}

// ASCII writes the record's children as a text file.
func (r *Record) ASCII() []byte {
	out := bytes.NewBufferString("; FBX 7.4.0 project file\n")
	for _, child := range r.Children {
		child.writeASCII(out)
	}
	return out.Bytes()
}

func (r *Record) writeASCII(out *bytes.Buffer) {
	texts := make([]string, len(r.Values))
	for i, value := range r.Values {
		texts[i] = asciiValue(value)
	}
	out.WriteString(r.Name + ": " + strings.Join(texts, ", "))
	if len(r.Children) > 0 {
		out.WriteString(" {\n")
		for _, child := range r.Children {
			child.writeASCII(out)
		}
		out.WriteString("}")
	}
	out.WriteString("\n")
}

func asciiValue(value any) string {
	switch v := value.(type) {
	case string:
		return `"` + strings.ReplaceAll(v, `"`, "&quot;") + `"`
	case FBXName:
		return asciiValue(v.Class + "::" + v.Name)
	case Letter:
		return string(rune(v))
	case []byte:
		return `,` + "\n" + asciiValue(base64.StdEncoding.EncodeToString(v))
	case KeyData:
		bits := make([]int32, len(v))
		for i, number := range v {
			bits[i] = int32(math.Float32bits(number))
		}
		return asciiValue(bits)
	}
	if list := reflect.ValueOf(value); list.Kind() == reflect.Slice {
		return fmt.Sprintf("*%d {\n\ta: %s\n}", list.Len(), strings.ReplaceAll(strings.Trim(fmt.Sprint(value), "[]"), " ", ","))
	}
	return fmt.Sprint(value)
}

// FBXEncoding is a kind of binary file.
type FBXEncoding struct {
	Version            int
	BigEndian, Deflate bool
}

type encoder struct {
	FBXEncoding
	order    binary.ByteOrder
	deflater *zlib.Writer
}

// Binary writes the record's children as a binary file.
func (r *Record) Binary(encoding FBXEncoding) []byte {
	e, out := encoder{encoding, binary.LittleEndian, zlib.NewWriter(nil)}, []byte("Kaydara FBX Binary  \x00\x1a\x00")
	if e.BigEndian {
		e.order, out[len(out)-1] = binary.BigEndian, 1
	}
	return e.list(e.append(out, uint32(e.Version)), r.Children)
}

func (e *encoder) append(out []byte, values ...any) []byte {
	for _, value := range values {
		var err error
		if out, err = binary.Append(out, e.order, value); err != nil {
			panic(err)
		}
	}
	return out
}

func (e *encoder) header(end, count, length int, name string) []byte {
	if e.Version >= 7500 {
		return e.append(nil, uint64(end), uint64(count), uint64(length), uint8(len(name)), []byte(name))
	}
	return e.append(nil, uint32(end), uint32(count), uint32(length), uint8(len(name)), []byte(name))
}

func (e *encoder) list(out []byte, records []*Record) []byte {
	for _, r := range records {
		start := len(out)
		out = append(out, e.header(0, 0, 0, r.Name)...)
		values := len(out)
		for _, value := range r.Values {
			out = e.value(out, value)
		}
		length := len(out) - values
		if len(r.Children) > 0 {
			out = e.list(out, r.Children)
		}
		copy(out[start:], e.header(len(out), len(r.Values), length, r.Name))
	}
	return append(out, e.header(0, 0, 0, "")...)
}

var arrayCodes = map[reflect.Kind]byte{reflect.Int32: 'i', reflect.Int64: 'l', reflect.Float32: 'f', reflect.Float64: 'd'}

func (e *encoder) value(out []byte, value any) []byte {
	switch v := value.(type) {
	case string:
		return e.append(append(out, 'S'), uint32(len(v)), []byte(v))
	case FBXName:
		return e.value(out, v.Name+"\x00\x01"+v.Class)
	case Letter:
		return append(out, 'C', byte(v))
	case []byte:
		return e.append(append(out, 'R'), uint32(len(v)), v)
	case int:
		return e.append(append(out, 'I'), int32(v))
	case int64:
		return e.append(append(out, 'L'), v)
	case float64:
		return e.append(append(out, 'D'), v)
	}
	list, stored, encoding := reflect.ValueOf(value), e.append(nil, value), uint32(0)
	if e.Deflate {
		var deflated bytes.Buffer
		e.deflater.Reset(&deflated)
		_, _ = e.deflater.Write(stored) // Writing to memory cannot fail.
		_ = e.deflater.Close()
		stored, encoding = deflated.Bytes(), 1
	}
	return e.append(append(out, arrayCodes[list.Type().Elem().Kind()]), uint32(list.Len()), encoding, uint32(len(stored)), stored)
}
