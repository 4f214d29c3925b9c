package sdna

import (
	"bytes"
	"strconv"
	"strings"
)

// Kind is a type of number.
type Kind uint8

// The kinds that arrays are made of. A char counts as unsigned.
const (
	notNumber Kind = iota
	Byte
	Short
	Int
	Float
	signedByte
	unsignedShort
	long
	double
)

var (
	kindSizes = [...]int{Byte: 1, Short: 2, Int: 4, Float: 4, signedByte: 1, unsignedShort: 2, long: 8, double: 8}
	kinds     = map[string]Kind{
		"char": Byte, "uchar": Byte, "uint8_t": Byte, "bool": Byte, "int8_t": signedByte,
		"short": Short, "int16_t": Short, "ushort": unsignedShort, "uint16_t": unsignedShort,
		"int": Int, "uint": Int, "int32_t": Int, "uint32_t": Int, "int64_t": long, "uint64_t": long,
		"float": Float, "double": double,
	}
)

// A layout is a type of struct. A file has about a thousand, so fields are worked out when first asked for.
type layout struct {
	name    string
	size    int
	members []byte // pairs of a type and a name
	fields  map[string]*field
	*catalogue
}

type catalogue struct {
	names, types []string
	sizes        []byte
}

type field struct {
	typeName     string
	offset, size int
	count        int
	kind         Kind
	isPointer    bool
}

// A sectionReader walks the DNA1 block. Once it has run out of bytes, it gives nothing.
type sectionReader struct {
	*File
	data []byte
	at   int
}

func (r *sectionReader) take(length int) []byte {
	if length < 0 || length > len(r.data)-r.at || r.err != nil {
		r.fail(damaged("its catalogue of types is broken"))
		return nil
	}
	r.at += length
	return r.data[r.at-length : r.at]
}

func (r *sectionReader) section(name string) {
	if r.take(-r.at & 3); string(r.take(4)) != name {
		r.take(-1)
	}
}

func (r *sectionReader) number(kind Kind) int {
	if data := r.take(kindSizes[kind]); data != nil {
		return int(r.whole(data, kind))
	}
	return 0
}

func (r *sectionReader) texts(section string) []string {
	r.section(section)
	var texts []string
	for count := r.number(Int); count > 0 && r.err == nil; count-- {
		texts = append(texts, string(r.take(bytes.IndexByte(r.data[r.at:], 0))))
		r.take(1)
	}
	return texts
}

func (f *File) readCatalogue(data []byte) {
	// Names and types are numbered in 16 bits, which no real catalogue of this size exhausts.
	const largest = 8 << 20
	r, c := sectionReader{File: f, data: data[:min(len(data), largest)]}, &catalogue{}
	r.section("SDNA")
	c.names, c.types = r.texts("NAME"), r.texts("TYPE")
	r.section("TLEN")
	c.sizes = r.take(2 * len(c.types))
	r.section("STRC")
	f.named = map[string]*layout{}
	for count := r.number(Int); count > 0 && f.err == nil; count-- {
		index := r.number(unsignedShort)
		members := r.take(4 * r.number(unsignedShort))
		if index >= len(c.types) || f.err != nil {
			r.take(-1)
			return
		}
		l := &layout{name: c.types[index], size: int(f.order.Uint16(c.sizes[2*index:])), members: members, catalogue: c}
		f.layouts, f.named[l.name] = append(f.layouts, l), l
	}
}

// fieldOf returns a field, or nil if this version of the struct has none of that name.
func (f *File) fieldOf(l *layout, name string) *field {
	if l.fields == nil {
		f.layOut(l)
	}
	return l.fields[name]
}

func (f *File) layOut(l *layout) {
	l.fields = make(map[string]*field, len(l.members)/4)
	offset := 0
	for pair := l.members; len(pair) > 0; pair = pair[4:] {
		typeIndex, nameIndex := int(f.order.Uint16(pair)), int(f.order.Uint16(pair[2:]))
		if typeIndex >= len(l.types) || nameIndex >= len(l.names) {
			f.fail(damaged("its catalogue of types is broken"))
			return
		}
		name, count, isPointer := parseDeclarator(l.names[nameIndex])
		member := &field{typeName: l.types[typeIndex], offset: offset, count: count, isPointer: isPointer}
		size := int(f.order.Uint16(l.sizes[2*typeIndex:]))
		if isPointer {
			size = f.pointerSize
		} else if kind := kinds[member.typeName]; kindSizes[kind] == size {
			member.kind = kind
		}
		if count < 1 || count*size > l.size-offset {
			f.fail(damaged("its catalogue of types is broken"))
			return
		}
		member.size = count * size
		l.fields[name], offset = member, offset+member.size
	}
}

// parseDeclarator takes apart "**mat", "parentinv[4][4]" or "(*func)()". The count is 0 if it makes no sense.
func parseDeclarator(declarator string) (name string, count int, isPointer bool) {
	const most = 1 << 16
	name = strings.TrimLeft(declarator, "(*")
	isPointer, count = len(name) < len(declarator), 1
	name, dimensions, _ := strings.Cut(name, "[")
	name, _, _ = strings.Cut(name, ")")
	for dimensions != "" {
		var digits string
		digits, dimensions, _ = strings.Cut(dimensions, "[")
		length, _ := strconv.Atoi(strings.TrimSuffix(digits, "]"))
		count = min(count*min(max(length, 0), most), most)
	}
	return name, count, isPointer
}
