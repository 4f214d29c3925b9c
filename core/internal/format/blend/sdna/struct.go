package sdna

import (
	"bytes"
	"math"
)

// Struct is one struct of a file. Structs are equal when they are the same one. A field that it lacks reads
// as zero, and so does every field of the zero Struct, which is what a null pointer leads to.
type Struct struct {
	file         *File
	layout       *layout
	block, owner int32
	offset       int32
}

// Exists tells whether there is a struct.
func (s Struct) Exists() bool { return s.layout != nil }

// File returns the file that the struct is in, or nil.
func (s Struct) File() *File { return s.file }

// Type returns the name of the struct's type.
func (s Struct) Type() string {
	if s.layout == nil {
		return ""
	}
	return s.layout.name
}

// Name returns a datablock's name without the code of its type.
func (s Struct) Name() string {
	name := s.FullName()
	return name[min(len(name), 2):]
}

// FullName returns a datablock's name as it is stored, such as "OBCube".
func (s Struct) FullName() string {
	if s.IsStandIn() {
		return s.Text("name")
	}
	return s.Sub("id").Text("name")
}

// IsStandIn tells whether the struct only names a datablock that is in another file.
func (s Struct) IsStandIn() bool { return s.Type() == "ID" }

// Has tells whether this version of the struct has a field.
func (s Struct) Has(name string) bool {
	return s.layout != nil && s.file.fieldOf(s.layout, name) != nil
}

var noField field

func (s Struct) field(name string) (*field, []byte) {
	if s.layout == nil {
		return &noField, nil
	}
	f := s.file.fieldOf(s.layout, name)
	if f == nil {
		return &noField, nil
	}
	// The block could be read when the struct was made, so it can be again.
	return f, s.file.bytesOf(s.block)[int(s.offset)+f.offset:][:f.size]
}

// Int returns a whole number of any size.
func (s Struct) Int(name string) int {
	f, data := s.field(name)
	if f.kind == notNumber {
		return 0
	}
	return int(s.file.whole(data, f.kind))
}

// Flag tells whether a field has any of some bits set.
func (s Struct) Flag(name string, bits int) bool { return s.Int(name)&bits != 0 }

// Float returns a number of any kind. One that is not finite reads as 0.
func (s Struct) Float(name string) float64 {
	var value [1]float64
	s.Floats(name, value[:])
	return value[0]
}

// Floats reads an array of numbers into dst, and leaves as it is what the field has no number for.
func (s Struct) Floats(name string, dst []float64) {
	f, data := s.field(name)
	if f.kind == notNumber {
		return
	}
	for i := range min(len(dst), f.count) {
		if dst[i] = s.file.real(data[i*kindSizes[f.kind]:], f.kind); dst[i]*0 != 0 {
			dst[i] = 0
		}
	}
}

// Text returns a string that a field holds or points to.
func (s Struct) Text(name string) string {
	f, data := s.field(name)
	if f.isPointer {
		data = s.Array(name).Bytes()
	}
	text, _, _ := bytes.Cut(data, []byte{0})
	return string(text)
}

// Sub returns a struct that lies inside this one.
func (s Struct) Sub(name string) Struct {
	f, _ := s.field(name)
	if f.size == 0 || f.isPointer {
		return Struct{}
	}
	inner := s.file.named[f.typeName]
	if inner == nil || inner.size > f.size {
		return Struct{}
	}
	s.layout, s.offset = inner, s.offset+int32(f.offset)
	return s
}

// Elements returns the structs of an array that lies inside this one.
func (s Struct) Elements(name string) []Struct {
	f, _ := s.field(name)
	var elements []Struct
	for element := s.Sub(name); element.Exists() && (len(elements)+1)*max(element.layout.size, 1) <= f.size; element.offset += int32(element.layout.size) {
		elements = append(elements, element)
	}
	return elements
}

// Array returns the block that a field points to.
func (s Struct) Array(name string) Array {
	f, data := s.field(name)
	if !f.isPointer {
		return Array{}
	}
	return s.file.array(s.file.find(s.file.pointer(data), s.owner))
}

// Ref returns the struct that a field points to, even if it is in a linked file.
func (s Struct) Ref(name string) Struct { return s.Array(name).At(0).linked() }

func (s Struct) linked() Struct {
	switch {
	case !s.IsStandIn():
		return s
	case s.file.Link == nil:
		return Struct{}
	}
	return s.file.Link(s)
}

// Refs returns what a field that is an array of pointers points to.
func (s Struct) Refs(name string) []Struct {
	f, data := s.field(name)
	if !f.isPointer {
		return nil
	}
	return Array{file: s.file, owner: s.owner, data: data}.Refs(f.count)
}

// List returns the items of a ListBase. They start with the pointer to the next, whatever its name.
func (s Struct) List(name string) []Struct {
	var items []Struct
	for next := s.Sub(name).Array("first"); next.owner == s.owner; {
		item := next.At(0)
		if !item.Exists() || len(next.data) < s.file.pointerSize {
			break
		}
		if o := &s.file.owners[s.owner]; len(items) > int(o.end-o.first) {
			s.file.fail(damaged("the list %s of a %s runs in a circle", name, s.Type()))
			return nil
		}
		items = append(items, item)
		next = s.file.array(s.file.find(s.file.pointer(next.data), s.owner))
	}
	return items
}

func (f *File) whole(data []byte, kind Kind) int64 {
	switch kind {
	case Byte:
		return int64(data[0])
	case signedByte:
		return int64(int8(data[0]))
	case Short:
		return int64(int16(f.order.Uint16(data)))
	case unsignedShort:
		return int64(f.order.Uint16(data))
	case Int:
		return int64(int32(f.order.Uint32(data)))
	case long:
		return int64(f.order.Uint64(data))
	}
	return 0
}

func (f *File) real(data []byte, kind Kind) float64 {
	switch kind {
	case Float:
		return float64(math.Float32frombits(f.order.Uint32(data)))
	case double:
		return math.Float64frombits(f.order.Uint64(data))
	}
	return float64(f.whole(data, kind))
}
