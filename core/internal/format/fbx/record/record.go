// Package record reads binary and ASCII FBX as one tree of named records. Parsing only finds where each
// record lies; its values are decoded when asked for, so what the scene does not need costs nothing.
package record

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"strings"
	"unsafe"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/codec/inflate"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// Tree is a parsed file. It is not safe for concurrent use.
type Tree struct {
	// Version is the one in a binary file's header, such as 7400. ASCII has none.
	Version int

	data             []byte
	ascii, bigEndian bool
	entries          []entry // in the order of the file, after one for the file itself
	inflater         *inflate.Decoder
	inflated         int64
	err              error
}

// An entry holds no pointers, so that the garbage collector skips the whole tree.
type entry struct {
	name, values span
	end          uint32 // the first entry that is not a descendant
	declared     uint32 // the length that an ASCII array claims
}

type span struct{ from, to uint32 }

func spanOf(from, to int) span { return span{uint32(from), uint32(to)} }

// Room is made at once for the records that a file of some size is likely to have.
const (
	usualRecordBytes   = 48
	mostEntriesAtFirst = 1 << 18
)

// Read parses a file of either kind. Its size is a hint.
func Read(source io.Reader, size int64) (*Tree, error) {
	buffered := bufio.NewReader(source)
	head, _ := buffered.Peek(len(binaryMagic)) // An error comes back when the rest is read.
	t := &Tree{ascii: !IsBinary(head), entries: make([]entry, 1, 1+min(size/usualRecordBytes, mostEntriesAtFirst))}
	source, parse := buffered, t.parseBinary
	if t.ascii {
		parse = t.parseASCII
	}
	// Every byte order mark starts so. Text without one would only be copied twice more.
	if len(head) > 0 && head[0] >= 0xef {
		source = textscan.Decode(buffered)
	}
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := content.ReadFrom(source); err != nil {
		return nil, err
	}
	t.data = content.Bytes()
	if err := parse(); err != nil {
		return nil, err
	}
	t.close(0)
	return t, nil
}

// Root returns the record whose children are the file's sections.
func (t *Tree) Root() Record { return Record{t, 0} }

// Size returns the length of the file.
func (t *Tree) Size() int { return len(t.data) }

// Err returns the first fault met while decoding values. Those that failed were read as missing.
func (t *Tree) Err() error { return t.err }

func (t *Tree) add(name, values span) uint32 {
	if len(t.entries) == cap(t.entries) {
		// Doubling copies far less than append's growth by a quarter.
		t.entries = append(make([]entry, 0, 2*len(t.entries)), t.entries...)
	}
	index := uint32(len(t.entries))
	t.entries = append(t.entries, entry{name: name, values: values, end: index + 1})
	return index
}

func (t *Tree) close(index uint32) { t.entries[index].end = uint32(len(t.entries)) }

func tooDeep() error {
	return diag.OverLimit("its records are nested deeper than the limit of %d levels", diag.MaxRecordDepth)
}

// view is a string over bytes of the file, which never change.
func view(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// Record is a name, some values and further records. The zero Record is a missing one, and has none of them.
// Strings and bytes from a record keep the whole file in memory.
type Record struct {
	tree  *Tree
	index uint32
}

// Exists tells a record from a missing one.
func (r Record) Exists() bool { return r.tree != nil }

// IsASCII tells whether the record was written as text.
func (r Record) IsASCII() bool { return r.tree != nil && r.tree.ascii }

// Name returns the record's name.
func (r Record) Name() string {
	if r.tree == nil {
		return ""
	}
	name := r.tree.entries[r.index].name
	return view(r.tree.data[name.from:name.to])
}

// Children yields the records directly inside this one.
func (r Record) Children() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		if r.tree == nil {
			return
		}
		entries := r.tree.entries
		for i := r.index + 1; i < entries[r.index].end && yield(Record{r.tree, i}); {
			i = entries[i].end
		}
	}
}

// All yields the children of one name, in any letter case.
func (r Record) All(name string) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for child := r.find(name, r.index+1); child.Exists() && yield(child); {
			child = r.find(name, r.tree.entries[child.index].end)
		}
	}
}

// Child returns the first child of a name, in any letter case.
func (r Record) Child(name string) Record { return r.find(name, r.index+1) }

func (r Record) find(name string, from uint32) Record {
	if r.tree == nil {
		return Record{}
	}
	entries := r.tree.entries
	for i, end := from, entries[r.index].end; i < end; i = entries[i].end {
		if at := entries[i].name; int(at.to-at.from) == len(name) {
			if found := view(r.tree.data[at.from:at.to]); found == name || strings.EqualFold(found, name) {
				return Record{r.tree, i}
			}
		}
	}
	return Record{}
}

// Raw returns the record's values as they are encoded.
func (r Record) Raw() []byte {
	if r.tree == nil {
		return nil
	}
	values := r.tree.entries[r.index].values
	return r.tree.data[values.from:values.to:values.to]
}

// Text returns the first value as text.
func (r Record) Text() string {
	values := r.Values()
	return values.Next().Text
}

// Number returns the first value, or the fallback if that is not a number.
func (r Record) Number(fallback float64) float64 {
	values := r.Values()
	if value := values.Next(); value.Kind == Number {
		return value.Float
	}
	return fallback
}
