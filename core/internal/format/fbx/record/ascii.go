package record

import (
	"bytes"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// The structure of a file shows in these bytes alone. Line ends mean nothing, except to a comment.
var structural = [256]bool{':': true, '{': true, '}': true, '"': true, ';': true, '*': true}

type asciiParser struct {
	*Tree
	at      int
	open    []uint32 // the records whose braces are open
	current uint32   // the record whose values are being passed, or 0
}

func (t *Tree) parseASCII() error {
	p := asciiParser{Tree: t}
	for p.at < len(t.data) {
		if err := p.step(); err != nil {
			return err
		}
	}
	p.endValues(len(t.data))
	if len(p.open) > 0 {
		return p.unclosed(p.open[len(p.open)-1])
	}
	return nil
}

// step moves past the next structural byte and what belongs to it.
func (p *asciiParser) step() error {
	data, at := p.data, p.at
	for at < len(data) && !structural[data[at]] {
		at++
	}
	from := p.at
	if p.at = at + 1; at == len(data) {
		return nil
	}
	switch data[at] {
	case ';':
		p.at = lineEnd(data, at)
	case '"':
		length := bytes.IndexByte(data[p.at:], '"')
		if length < 0 {
			return diag.Malformed("the quote on line %d is never closed; the file is cut short or damaged", p.line(at))
		}
		p.at += length + 1
	case ':':
		p.startRecord(from, at)
	case '*':
		return p.array()
	case '{':
		return p.openBrace(at)
	case '}':
		return p.closeBrace(at)
	}
	return nil
}

// startRecord takes the word before a colon as the name of a new record.
func (p *asciiParser) startRecord(from, colon int) {
	end := colon
	for end > from && p.data[end-1] <= ' ' {
		end--
	}
	start := end
	for start > from && !separates(p.data[start-1]) {
		start--
	}
	p.endValues(start)
	p.current = p.add(spanOf(start, end), spanOf(colon+1, colon+1))
}

func (p *asciiParser) endValues(at int) {
	if p.current != 0 {
		p.entries[p.current].values.to = uint32(at)
		p.current = 0
	}
}

func (p *asciiParser) openBrace(at int) error {
	if p.current == 0 {
		return diag.Malformed("the { on line %d follows no record name", p.line(at))
	}
	if len(p.open) == diag.MaxRecordDepth {
		return tooDeep()
	}
	p.open = append(p.open, p.current)
	p.endValues(at)
	return nil
}

func (p *asciiParser) closeBrace(at int) error {
	if len(p.open) == 0 {
		return diag.Malformed("the } on line %d closes nothing", p.line(at))
	}
	p.endValues(at)
	p.close(p.open[len(p.open)-1])
	p.open = p.open[:len(p.open)-1]
	return nil
}

// array makes the numbers in "*N { a: ... }" the values of the current record, as they are in 6.x.
func (p *asciiParser) array() error {
	declared, at := textscan.Int(p.data, skipSeparators(p.data, p.at))
	at = skipSeparators(p.data, at)
	if p.current == 0 || at == len(p.data) || p.data[at] != '{' {
		return nil
	}
	at = skipSeparators(p.data, at+1)
	end := textscan.IndexEither(p.data, at, '}', '}')
	if end == len(p.data) {
		return p.unclosed(p.current)
	}
	length := end - at
	if length > 0 && p.data[at]|0x20 == 'a' {
		at += 1 + bytes.IndexByte(p.data[at:end], ':')
	}
	e := &p.entries[p.current]
	e.values, e.declared = spanOf(at, end), uint32(min(max(declared, 0), int64(length/2+1)))
	p.current, p.at = 0, end+1
	return nil
}

func (p *asciiParser) unclosed(index uint32) error {
	return diag.Malformed("it ends inside the %.40q record of line %d; the file is cut short or lacks a }",
		Record{p.Tree, index}.Name(), p.line(int(p.entries[index].name.from)))
}

func (t *Tree) line(at int) int {
	before := t.data[:at]
	return 1 + max(bytes.Count(before, []byte("\n")), bytes.Count(before, []byte("\r")))
}

func separates(c byte) bool { return c <= ' ' || c == ',' }

func lineEnd(data []byte, at int) int {
	for at < len(data) && data[at] != '\n' && data[at] != '\r' {
		at++
	}
	return at
}

// skipSeparators passes white space, commas and comments.
func skipSeparators(data []byte, at int) int {
	for at < len(data) {
		switch c := data[at]; {
		case separates(c):
			at++
		case c == ';':
			at = lineEnd(data, at)
		default:
			return at
		}
	}
	return at
}
