// Package xmltree reads an XML file into a compact tree whose text stays in the file's own bytes.
//
// The tokenizer is encoding/xml's. It is slow in WebAssembly, so it is spared what cannot teach it anything:
// text without references, and a tag that differs from one that it has read only in plain attribute values.
// BenchmarkParse shows the gain, and FuzzParse checks that the tree is the same without it.
//
// Names are local: namespaces are ignored. Only the predefined and numeric references are expanded, and nothing
// is fetched. Bytes that are not UTF-8 are kept as they are.
package xmltree

import (
	"bytes"
	"iter"
	"strings"
	"unsafe"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// A document has its elements in the order of their start tags, and no pointer per element for the collector to follow.
type document struct {
	data     []byte
	decoded  []byte // what the tokenizer made of the parts that it read
	elements []element
	values   []span
	forms    []*form
}

// A span is a part of a document's data or, past its end, of what was decoded.
type span struct{ from, to uint32 }

type element struct {
	form, firstValue int32
	parent, end      int32 // the end is the element after its descendants
	at               uint32
	text             span
}

func (d *document) bytes(s span) []byte {
	if size := uint32(len(d.data)); s.from >= size {
		return d.decoded[s.from-size : s.to-size]
	}
	return d.data[s.from:s.to]
}

// view does not copy, which is safe because the bytes never change.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// Element is one element of a tree. The zero value is an absent one, which has no name, attributes, text or
// children. Its strings hold on to the whole file, so clone those that are kept.
type Element struct {
	document *document
	index    int32
}

// Exists tells a real element from an absent one.
func (e Element) Exists() bool { return e.document != nil }

func (e Element) stored() *element { return &e.document.elements[e.index] }

// Name returns the name without its prefix.
func (e Element) Name() string {
	if e.document == nil {
		return ""
	}
	return e.document.forms[e.stored().form].name
}

// AttrNames lists the names of the attributes, without any prefix but "xmlns:".
func (e Element) AttrNames() []string {
	if e.document == nil {
		return nil
	}
	return e.document.forms[e.stored().form].attributes
}

// Value returns the value of the attribute at a place in AttrNames.
func (e Element) Value(place int) []byte {
	return e.document.bytes(e.document.values[int(e.stored().firstValue)+place])
}

// Attr returns an attribute's value without white space around it, or "".
func (e Element) Attr(name string) string {
	for place, has := range e.AttrNames() {
		if has == name {
			return strings.TrimSpace(view(e.Value(place)))
		}
	}
	return ""
}

// IntAttr returns an attribute that is a whole number of 32 bits, or else the fallback.
func (e Element) IntAttr(name string, fallback int) int {
	text := e.Attr(name)
	if value, end := textscan.Int(unsafe.Slice(unsafe.StringData(text), len(text)), 0); end > 0 && end == len(text) && value == int64(int32(value)) {
		return int(value)
	}
	return fallback
}

// FloatAttr returns an attribute that is one number, or else the fallback.
func (e Element) FloatAttr(name string, fallback float64) float64 {
	return oneFloat([]byte(e.Attr(name)), fallback)
}

// Float returns the text if it is one number, or else the fallback.
func (e Element) Float(fallback float64) float64 { return oneFloat(e.Content(), fallback) }

func oneFloat(text []byte, fallback float64) float64 {
	if values, end := textscan.AppendFloats(make([]float64, 0, 1), text); len(values) == 1 && end == len(text) && values[0]*0 == 0 {
		return values[0]
	}
	return fallback
}

// Content returns the text before the first child. It must not be changed.
func (e Element) Content() []byte {
	if e.document == nil {
		return nil
	}
	return e.document.bytes(e.stored().text)
}

// Text is Content without white space around it.
func (e Element) Text() string { return strings.TrimSpace(view(e.Content())) }

// Parent returns the element that this one is a child of.
func (e Element) Parent() Element {
	if e.document == nil || e.index == 0 {
		return Element{}
	}
	return Element{e.document, e.stored().parent}
}

// First returns the first child.
func (e Element) First() Element {
	if e.document == nil || e.stored().end <= e.index+1 {
		return Element{}
	}
	return Element{e.document, e.index + 1}
}

// Next returns the next child of the same parent.
func (e Element) Next() Element {
	if e.document == nil || e.stored().end >= e.document.elements[e.stored().parent].end {
		return Element{}
	}
	return Element{e.document, e.stored().end}
}

// Child returns the first child of a name, then its first child of the next name, and so on.
func (e Element) Child(names ...string) Element {
	for _, name := range names {
		for e = e.First(); e.Exists() && e.Name() != name; {
			e = e.Next()
		}
	}
	return e
}

// Children yields the children of a name, or all for "".
func (e Element) Children(name string) iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for child := e.First(); child.Exists(); child = child.Next() {
			if (name == "" || child.Name() == name) && !yield(child) {
				return
			}
		}
	}
}

// Descendants lists the elements of a name at any depth below this one, in the file's order.
func (e Element) Descendants(name string) []Element {
	if e.document == nil {
		return nil
	}
	var found []Element
	for index, end := e.index+1, e.stored().end; index < end; index++ {
		if e.document.forms[e.document.elements[index].form].name == name {
			found = append(found, Element{e.document, index})
		}
	}
	return found
}

// Contains tells whether another element is this one or lies below it.
func (e Element) Contains(other Element) bool {
	return e.Exists() && other.document == e.document && other.index >= e.index && other.index < e.stored().end
}

// Size counts the element and all below it.
func (e Element) Size() int {
	if e.document == nil {
		return 0
	}
	return int(e.stored().end - e.index)
}

// Number counts the elements that start before this one.
func (e Element) Number() int32 { return e.index }

// Numbered returns the element of the same tree that has a Number.
func (e Element) Numbered(number int32) Element { return Element{e.document, number} }

// Malformed refuses the file for a fault in this element, and says on which line that starts.
func (e Element) Malformed(template diag.Template, args ...any) error {
	if e.document == nil {
		return diag.Malformed(template, args...)
	}
	return e.document.malformed(int(e.stored().at), template, args...)
}

func (d *document) malformed(at int, template diag.Template, args ...any) error {
	before := d.data[:at]
	line := 1 + max(bytes.Count(before, []byte{'\n'}), bytes.Count(before, []byte{'\r'}))
	return diag.Malformed("line %d: %v", line, diag.Say(template, args...))
}

// Excerpt returns the start of some text, short enough to quote in a message.
func Excerpt(text []byte) string {
	const enough = 80
	return strings.ToValidUTF8(textscan.Excerpt(append(bytes.Clone(text[:min(len(text), enough)]), '\n'), 0), "?")
}
