package xmltree

import (
	"bytes"
	"encoding/xml"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/meshferry/meshferry/core/internal/base/codepage"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// token has encoding/xml read one token, and returns the place after it and the encoding that it declares, if any.
func (p *parser) token(start int) (token xml.Token, end int, encoding string, err error) {
	source := &escaper{rest: p.data[start:]}
	decoder := xml.NewDecoder(source)
	decoder.Strict = false // Exporters leave & in names and paths, and an unknown entity stays as it is written.
	decoder.CharsetReader = func(label string, same io.Reader) (io.Reader, error) {
		encoding = label
		return same, nil
	}
	switch token, err = decoder.RawToken(); {
	case err != nil && source.exhausted:
		err = p.cutShort()
	case err != nil:
		err = p.malformed(start, "this is not well-formed XML: %s", Excerpt(p.data[start:]))
	}
	return token, len(p.data) - len(source.rest), encoding, err
}

func (p *parser) tokenizeText(start int) error {
	token, _, _, err := p.token(start)
	if text, ok := token.(xml.CharData); ok {
		p.addText(p.keep(unescape(text)))
	}
	return err
}

// tokenizeMarkup returns the form of a tag, whose values it adds, or nil for other markup.
func (p *parser) tokenizeMarkup() (f *form, err error) {
	token, end, encoding, err := p.token(p.at)
	switch t := token.(type) {
	case xml.StartElement:
		f = &form{name: t.Name.Local, starts: true, ends: p.data[end-2] == '/'}
		for _, attribute := range t.Attr {
			if attribute.Name.Space == "xmlns" {
				attribute.Name.Local = "xmlns:" + attribute.Name.Local
			}
			f.attributes = append(f.attributes, attribute.Name.Local)
			p.values = append(p.values, p.keep(unescape([]byte(attribute.Value))))
		}
		f = p.learn(f, end)
	case xml.EndElement:
		f = p.learn(&form{name: t.Name.Local, ends: true}, end)
	case xml.CharData:
		if p.wantsText() {
			p.addText(p.keep(unescape(t)))
		}
	case xml.Directive:
		if bytes.Contains(t, []byte("<!ENTITY")) {
			p.log.Warn(codeEntities, 1, "The file declares XML entities, which are never expanded: names and paths that use them keep the reference. Save it without a DOCTYPE.")
		}
	case xml.ProcInst:
		err = p.decodeRest(end, encoding)
	}
	p.at = end
	return f, err
}

const codeEntities diag.Code = "xml-entities"

// decodeRest turns what follows a declaration into UTF-8. One that could be read as ASCII is not true if it
// says UTF-16, as .NET's StringWriter has it do.
func (p *parser) decodeRest(from int, encoding string) error {
	if encoding == "" || p.settled || len(p.elements) > 0 || strings.HasPrefix(strings.ToLower(encoding), "utf") {
		return nil
	}
	text, err := codepage.Decode(encoding, p.data[from:])
	if err != nil {
		return diag.Unsupported("it declares the encoding %q, which is not known; save it as UTF-8", encoding)
	}
	p.data, p.settled = append(p.data[:from:from], text...), true
	return nil
}

// The tokenizer refuses bytes that are not UTF-8, and control characters, which real files have in their
// names. Each passes through it as one of the last 256 characters of Unicode, which are for private use.
const firstEscape = utf8.MaxRune - 0xff

// An escaper gives the tokenizer one byte at a time, so that it takes no more than its token.
type escaper struct {
	rest      []byte
	pending   []byte
	character [utf8.UTFMax]byte
	exhausted bool
}

func (e *escaper) ReadByte() (byte, error) {
	if len(e.pending) == 0 {
		if e.exhausted = len(e.rest) == 0; e.exhausted {
			return 0, io.EOF
		}
		r, size := utf8.DecodeRune(e.rest)
		if r == utf8.RuneError || r == 0xfffe || r == 0xffff || r >= firstEscape || r < ' ' && r != '\t' && r != '\n' && r != '\r' {
			r, size = firstEscape+rune(e.rest[0]), 1
		}
		e.pending, e.rest = utf8.AppendRune(e.character[:0], r), e.rest[size:]
	}
	next := e.pending[0]
	e.pending = e.pending[1:]
	return next, nil
}

func (e *escaper) Read(into []byte) (n int, err error) {
	for ; n < len(into); n++ {
		if into[n], err = e.ReadByte(); err != nil {
			break
		}
	}
	return n, err
}

func unescape(text []byte) []byte {
	plain := text[:0]
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r >= firstEscape {
			plain = append(plain, byte(r-firstEscape))
		} else {
			plain = append(plain, text[:size]...)
		}
		text = text[size:]
	}
	return plain
}
