package testkit

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// DNA is a struct for a .blend file. The file's catalogue gives each type all the fields that any of its structs has.
type DNA struct {
	Type string
	// Code is that of a block of its own, such as "OB". Without one, a struct is data of whatever points to it.
	Code   string
	names  []string
	values map[string]any
}

// List is a ListBase.
type List []*DNA

// Struct makes a struct of names and values. A name with a star is a pointer, to a struct, a slice of structs, a string or
// a slice of numbers, and one with two stars points to pointers. Other values lie in the struct: an int, int16, byte,
// float64, []float64, string, struct or List. Each struct starts with the pointer "*next".
func Struct(typeName string, fields ...any) *DNA {
	return (&DNA{Type: typeName, names: []string{"*next"}, values: map[string]any{}}).Set(fields...)
}

// Datablock makes a struct with an ID, such as "OBCube".
func Datablock(typeName, id string, fields ...any) *DNA {
	s := Struct(typeName, "id", Struct("ID", "name", id)).Set(fields...)
	s.Code = id[:2]
	return s
}

// Set adds or replaces fields.
func (s *DNA) Set(fields ...any) *DNA {
	for pair := range slices.Chunk(fields, 2) {
		name := pair[0].(string)
		if s.values[name] = pair[1]; !slices.Contains(s.names, name) {
			s.names = append(s.names, name)
		}
	}
	return s
}

type blendWriter struct {
	order       binary.ByteOrder
	pointerSize int
	isLong      bool

	types     []*DNA // with a sample of each field; the first stands for plain bytes
	seen      map[*DNA]bool
	owners    []*DNA
	addresses map[*DNA]uint64 // of the data of the owner being written
	pending   []func()
	issued    uint64
	out       []byte
}

// BlendFile writes the blocks, and all that they point to, behind a header such as "BLENDER-v300" or "BLENDER17-01v0500".
// As from 5.0 on, the addresses of data repeat from one datablock to the next.
func BlendFile(header string, blocks ...*DNA) string {
	w := &blendWriter{order: binary.LittleEndian, pointerSize: 8, isLong: header[7] == '1', seen: map[*DNA]bool{}, out: []byte(header)}
	if header[7] == '_' {
		w.pointerSize = 4
	}
	if header[8] == 'V' {
		w.order = binary.BigEndian
	}
	w.types = []*DNA{Struct("Link"), {Type: "ListBase", names: []string{"*first"}, values: map[string]any{}}}
	for _, block := range blocks {
		w.survey(block)
	}
	for _, owner := range w.owners {
		w.addresses, w.issued = map[*DNA]uint64{}, 0
		w.block(owner.Code, w.addressOf(owner), owner.Type, w.encode(owner))
		for ; len(w.pending) > 0; w.pending = w.pending[1:] {
			w.pending[0]()
		}
	}
	w.block("DNA1", 1, "Link", w.catalogue())
	w.block("ENDB", 0, "Link", nil)
	return string(w.out)
}

func (w *blendWriter) typeIndex(name string) int {
	return slices.IndexFunc(w.types, func(t *DNA) bool { return t.Type == name })
}

func (w *blendWriter) survey(value any) {
	switch s := value.(type) {
	case List:
		for i := 1; i < len(s); i++ {
			s[i-1].Set("*next", s[i])
		}
		w.survey([]*DNA(s))
	case []*DNA:
		for _, item := range s {
			w.survey(item)
		}
	case *DNA:
		if s == nil || w.seen[s] {
			return
		}
		if w.seen[s] = true; s.Code != "" {
			w.owners = append(w.owners, s)
		}
		if w.typeIndex(s.Type) < 0 {
			w.types = append(w.types, Struct(s.Type))
		}
		for _, name := range s.names {
			w.types[w.typeIndex(s.Type)].Set(name, s.values[name])
			w.survey(s.values[name])
		}
	}
}

// declare returns the type, the declarator and the size of a field.
func (w *blendWriter) declare(name string, sample any) (typeName, declarator string, size int) {
	if name[0] == '*' {
		return "void", name, w.pointerSize
	}
	switch v := sample.(type) {
	case byte:
		return "char", name, 1
	case int16:
		return "short", name, 2
	case int:
		return "int", name, 4
	case float64:
		return "float", name, 4
	case []float64:
		return "float", fmt.Sprintf("%s[%d]", name, len(v)), 4 * len(v)
	case string:
		return "char", name + "[64]", 64
	case *DNA:
		return v.Type, name, w.sizeOf(v.Type)
	}
	return "ListBase", name, w.pointerSize
}

func (w *blendWriter) sizeOf(typeName string) (total int) {
	t := w.types[w.typeIndex(typeName)]
	for _, name := range t.names {
		_, _, size := w.declare(name, t.values[name])
		total += size
	}
	return total
}

func (w *blendWriter) encode(s *DNA) (data []byte) {
	t := w.types[w.typeIndex(s.Type)]
	for _, name := range t.names {
		_, _, size := w.declare(name, t.values[name])
		field := w.field(name, s.values[name])
		data = append(append(data, field...), make([]byte, size-len(field))...)
	}
	return data
}

func (w *blendWriter) field(name string, value any) (data []byte) {
	if name[0] == '*' && value != nil {
		return w.pointer(w.point(name, value))
	}
	switch v := value.(type) {
	case nil:
	case int:
		return w.plain(int32(v))
	case float64:
		return w.plain(float32(v))
	case []float64:
		for _, number := range v {
			data = append(data, w.plain(float32(number))...)
		}
	case *DNA:
		return w.encode(v)
	case List:
		if len(v) > 0 {
			return w.pointer(w.addressOf(v[0]))
		}
	default:
		return w.plain(v)
	}
	return data
}

func (w *blendWriter) plain(value any) []byte {
	if text, ok := value.(string); ok {
		return append([]byte(text), 0)
	}
	data, err := binary.Append(nil, w.order, value)
	if err != nil {
		panic(err)
	}
	return data
}

func (w *blendWriter) pointer(address uint64) []byte {
	if w.pointerSize == 4 {
		return w.plain(uint32(address))
	}
	return w.plain(address)
}

func (w *blendWriter) point(name string, value any) uint64 {
	switch v := value.(type) {
	case *DNA:
		return w.addressOf(v)
	case []*DNA:
		typeName, each := "Link", func(s *DNA) []byte { return w.pointer(w.addressOf(s)) }
		if name[1] != '*' && len(v) > 0 {
			typeName, each = v[0].Type, w.encode
		}
		return w.data(typeName, func() (data []byte) {
			for _, item := range v {
				data = append(data, each(item)...)
			}
			return data
		})
	}
	return w.data("Link", func() []byte { return w.plain(value) })
}

func (w *blendWriter) addressOf(s *DNA) uint64 {
	switch {
	case s == nil:
		return 0
	case s.Code != "":
		return 1<<30 + uint64(slices.Index(w.owners, s))
	case w.addresses[s] == 0:
		w.addresses[s] = w.data(s.Type, func() []byte { return w.encode(s) })
	}
	return w.addresses[s]
}

func (w *blendWriter) data(typeName string, content func() []byte) uint64 {
	w.issued += 16
	address := w.issued
	w.pending = append(w.pending, func() { w.block("DATA", address, typeName, content()) })
	return address
}

func (w *blendWriter) block(code string, address uint64, typeName string, data []byte) {
	padding, index := strings.Repeat("\x00", 4-len(code)), w.plain(int32(w.typeIndex(typeName)))
	if code += padding; w.order == binary.BigEndian {
		code = padding + strings.TrimSuffix(code, padding)
	}
	header := [][]byte{[]byte(code), w.plain(int32(len(data))), w.pointer(address), index, w.plain(int32(1))}
	if w.isLong {
		header = [][]byte{[]byte(code), index, w.pointer(address), w.plain(int64(len(data))), w.plain(int64(1))}
	}
	w.out = append(append(w.out, slices.Concat(header...)...), data...)
}

func (w *blendWriter) catalogue() []byte {
	var names []string
	types, sizes, structs := []string{"void", "char", "short", "int", "float"}, []int16{0, 1, 2, 4, 4}, w.plain(int32(len(w.types)))
	for _, t := range w.types {
		types, sizes = append(types, t.Type), append(sizes, int16(w.sizeOf(t.Type)))
	}
	for _, t := range w.types {
		structs = append(structs, w.plain([]int16{int16(slices.Index(types, t.Type)), int16(len(t.names))})...)
		for _, name := range t.names {
			typeName, declarator, _ := w.declare(name, t.values[name])
			structs, names = append(structs, w.plain([]int16{int16(slices.Index(types, typeName)), int16(len(names))})...), append(names, declarator)
		}
	}
	data := []byte("SDNA")
	section := func(name string, parts ...[]byte) {
		data = slices.Concat(data, make([]byte, -len(data)&3), []byte(name), slices.Concat(parts...))
	}
	section("NAME", w.plain(int32(len(names))), w.plain(strings.Join(names, "\x00")))
	section("TYPE", w.plain(int32(len(types))), w.plain(strings.Join(types, "\x00")))
	section("TLEN", w.plain(sizes))
	section("STRC", structs)
	return data
}
