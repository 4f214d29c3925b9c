package xmltree

import (
	"bytes"
	"io"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/diag"
)

const (
	// Nodes of a scene nest as elements do, and each has some records below it.
	maxDepth    = diag.MaxHierarchyDepth + diag.MaxRecordDepth
	maxElements = 1 << 24
	// V8 optimises a WebAssembly function only between calls, so a call reads this many tags.
	tagsPerCall = 256
)

// Options are the choices that Parse offers.
type Options struct {
	// Take, if set, sees each element as it ends, and tells whether to leave it out of the tree. Of its
	// ancestors, only the names and attributes can be read yet.
	Take func(Element) (taken bool, err error)
	// Progress, if set, receives the share that has been read.
	Progress func(done float64)

	tokenizeAll bool // for tests of the short cuts
}

type parser struct {
	document
	Options
	log     *diag.Log
	at      int
	open    int32 // the innermost element that has not ended, or -1
	depth   int
	done    bool
	settled bool // the encoding
	formOf  map[string]*form
	latest  *form
	key     []byte
}

// Parse returns the root element of a file, whose bytes it keeps. The encoding is that of its byte order mark,
// else the one that it declares, else UTF-8.
func Parse(data []byte, options Options, log *diag.Log) (Element, error) {
	p := &parser{Options: options, log: log, open: -1, formOf: map[string]*form{}, latest: &form{}}
	if p.data, p.settled = withoutMark(data); bytes.IndexByte(p.data[:min(len(p.data), 2)], 0) >= 0 {
		return Element{}, diag.Malformed("it is not XML, or it is UTF-16 or UTF-32 without a byte order mark; save it as UTF-8")
	}
	for !p.done {
		if int64(len(p.data)) > diag.MaxFileBytes {
			return Element{}, diag.OverLimit("as UTF-8 it is larger than the limit of 1 GiB for one file")
		}
		if err := p.readSome(); err != nil {
			return Element{}, err
		}
		if p.Progress != nil {
			p.Progress(float64(p.at) / float64(len(p.data)))
		}
	}
	return Element{&p.document, 0}, nil
}

// withoutMark returns text as UTF-8 if it has a byte order mark, and tells whether it had.
func withoutMark(data []byte) ([]byte, bool) {
	if rest, marked := bytes.CutPrefix(data, []byte("\ufeff")); marked || len(data) == 0 || data[0] < 0xfe {
		return rest, marked
	}
	text, _ := io.ReadAll(textscan.Decode(bytes.NewReader(data))) // A character cut in two ends the text.
	return text, true
}

// StartsWith tells whether the first bytes of a file are XML whose root has a name.
func StartsWith(head []byte, root string) bool {
	text, _ := withoutMark(head)
	before, _, found := bytes.Cut(text, []byte("<"+root))
	before = bytes.TrimSpace(before)
	return found && (len(before) == 0 || bytes.HasPrefix(before, []byte("<?")) || bytes.HasPrefix(before, []byte("<!")))
}

//go:noinline
func (p *parser) readSome() error {
	for tags := 0; tags < tagsPerCall && !p.done; tags++ {
		if err := p.readText(); err != nil {
			return err
		}
		start, firstValue := p.at, len(p.values)
		f := p.knownTag()
		if f == nil {
			var err error
			if f, err = p.tokenizeMarkup(); err != nil {
				return err
			}
		}
		if f != nil {
			if err := p.addTag(f, start, firstValue); err != nil {
				return err
			}
		}
	}
	return nil
}

// readText moves on to the next markup.
func (p *parser) readText() error {
	start := p.at
	p.at = textscan.IndexEither(p.data, start, '<', '&')
	isPlain := p.at < len(p.data) && p.data[p.at] == '<'
	if !isPlain {
		if p.at = textscan.IndexEither(p.data, p.at, '<', '<'); p.at == len(p.data) {
			return p.cutShort()
		}
	}
	switch {
	case p.at == start || !p.wantsText():
	case isPlain && !p.tokenizeAll:
		p.addText(span{uint32(start), uint32(p.at)})
	default:
		return p.tokenizeText(start)
	}
	return nil
}

func (p *parser) cutShort() error {
	if p.open < 0 {
		return diag.Malformed("it is not XML, or it is cut short before its first element")
	}
	return diag.Malformed("it is cut short: it ends inside <%s>; copy or export it again", Element{&p.document, p.open}.Name())
}

// wantsText tells whether an element is open that has no child yet.
func (p *parser) wantsText() bool { return p.open >= 0 && p.elements[p.open].end == 0 }

// addText joins the pieces that comments and CDATA cut an element's text into.
func (p *parser) addText(piece span) {
	text := &p.elements[p.open].text
	size := uint32(len(p.data))
	switch {
	case text.from == text.to:
		*text = piece
	case text.from >= size && piece.from == text.to:
		text.to = piece.to
	case text.from >= size:
		text.to = p.keep(p.bytes(piece)).to
	default:
		*text = p.keep(slices.Concat(p.bytes(*text), p.bytes(piece)))
	}
}

func (p *parser) keep(text []byte) span {
	from := len(p.data) + len(p.decoded)
	p.decoded = append(p.decoded, text...)
	return span{uint32(from), uint32(from + len(text))}
}

func (p *parser) addTag(f *form, start, firstValue int) error {
	if f.starts {
		if p.depth++; p.depth > maxDepth {
			return diag.OverLimit("its elements nest deeper than the limit of %d levels", diag.MaxHierarchyDepth)
		}
		if len(p.elements) == cap(p.elements) {
			if len(p.elements) >= maxElements {
				return diag.OverLimit("it has more than the limit of %d elements", maxElements)
			}
			// In WebAssembly, memory is dear to touch and never returned, and append's small steps would leave much behind.
			more := min(3*len(p.elements), maxElements/8) + 16
			p.elements, p.values = slices.Grow(p.elements, more), slices.Grow(p.values, 2*more)
		}
		if p.open >= 0 {
			p.elements[p.open].end = -1 // It has a child.
		}
		p.elements = append(p.elements, element{form: f.number, firstValue: int32(firstValue), parent: max(p.open, 0), at: uint32(start)})
		p.open = int32(len(p.elements) - 1)
	} else if p.open < 0 {
		return p.malformed(start, "</%s> ends an element that has not begun", f.name)
	} else if name := p.forms[p.elements[p.open].form].name; name != f.name {
		return p.malformed(start, "<%s> is ended by </%s>", name, f.name)
	}
	if f.ends {
		return p.endElement()
	}
	return nil
}

func (p *parser) endElement() error {
	index := p.open
	e := &p.elements[index]
	e.end, p.open = int32(len(p.elements)), e.parent
	p.depth--
	if p.done = p.depth == 0; p.done || p.Take == nil {
		return nil
	}
	taken, err := p.Take(Element{&p.document, index})
	if taken {
		p.values, p.elements = p.values[:e.firstValue], p.elements[:index]
	}
	return err
}
