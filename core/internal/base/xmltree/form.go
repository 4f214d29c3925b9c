package xmltree

import "fmt"

// A form is what tags have in common that differ only in the values of their attributes.
type form struct {
	key          string // the tag's text without those values
	number       int32
	name         string
	attributes   []string
	starts, ends bool
}

// Bytes that end a stretch of a tag, or that only the tokenizer can judge in a value.
var (
	stopsMarkup = [256]bool{'"': true, '\'': true, '>': true}
	stopsValue  = [256]bool{'"': true, '\'': true, '<': true, '&': true, '\r': true}
)

// knownTag reads a tag if the tokenizer has read one of the same form. Otherwise it returns nil.
func (p *parser) knownTag() *form {
	firstValue := len(p.values)
	if end := p.match(p.latest); end > 0 {
		p.at = end
		return p.latest
	}
	p.values = p.values[:firstValue]
	if end := p.split(); end > 0 {
		if f := p.formOf[string(p.key)]; f != nil {
			p.at, p.latest = end, f
			return f
		}
	}
	p.values = p.values[:firstValue]
	return nil
}

// match adds the values of the tag at hand and returns its end, or 0 unless it has a form. Tables of
// vertices have the same form in every row.
func (p *parser) match(f *form) int {
	data, at, key := p.data, p.at, f.key
	for i := range len(key) {
		c := key[i]
		if at >= len(data) || data[at] != c {
			return 0
		}
		if at++; c == '>' {
			return at
		}
		if stopsMarkup[c] {
			from := at
			for at < len(data) && !stopsValue[data[at]] {
				at++
			}
			if at == len(data) || data[at] != c {
				return 0
			}
			p.values = append(p.values, span{uint32(from), uint32(at)})
			at++
		}
	}
	return 0
}

// split takes the tag at hand apart into its key and its values, and returns its end, or 0 if a value is not plain.
// Of each pair of quotes, the key has the first.
func (p *parser) split() int {
	data, at := p.data, p.at
	if p.tokenizeAll || at+1 < len(data) && (data[at+1] == '!' || data[at+1] == '?') {
		return 0
	}
	for p.key = p.key[:0]; ; at++ {
		from := at
		for at < len(data) && !stopsMarkup[data[at]] {
			at++
		}
		if at == len(data) {
			return 0
		}
		stop := data[at]
		at++
		if p.key = append(p.key, data[from:at]...); stop == '>' {
			return at
		}
		from = at
		for at < len(data) && !stopsValue[data[at]] {
			at++
		}
		if at == len(data) || data[at] != stop {
			return 0
		}
		p.values = append(p.values, span{uint32(from), uint32(at)})
	}
}

// learn files the form of the tag at hand, which the tokenizer has read up to `end`.
func (p *parser) learn(f *form, end int) *form {
	firstValue := len(p.values)
	if p.split() == end && len(p.values)-firstValue == len(f.attributes) {
		f.key = string(p.key)
	} else {
		// No tag has this key, which only lets such tags share a form.
		f.key = fmt.Sprint(f.starts, f.ends, " ", f.name, f.attributes)
	}
	p.values = p.values[:firstValue]
	if known := p.formOf[f.key]; known != nil {
		return known
	}
	f.number, p.formOf[f.key] = int32(len(p.forms)), f
	p.forms = append(p.forms, f)
	return f
}
