package ply

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
)

const maxHeaderBytes = 1 << 20

// The encodings of the body.
const (
	ascii        = "ascii"
	littleEndian = "binary_little_endian"
	bigEndian    = "binary_big_endian"
)

// A kind is the type of a stored number. The zero value is none.
type kind uint8

const (
	int8Kind kind = iota + 1
	uint8Kind
	int16Kind
	uint16Kind
	int32Kind
	uint32Kind
	float32Kind
	int64Kind
	uint64Kind
	float64Kind
)

var kindSizes = [...]int{0, 1, 1, 2, 2, 4, 4, 4, 8, 8, 8}

func kindNamed(name string) kind {
	switch name {
	case "char", "int8":
		return int8Kind
	case "uchar", "uint8":
		return uint8Kind
	case "short", "int16":
		return int16Kind
	case "ushort", "uint16":
		return uint16Kind
	case "int", "int32":
		return int32Kind
	case "uint", "uint32":
		return uint32Kind
	case "float", "float32":
		return float32Kind
	case "int64":
		return int64Kind
	case "uint64":
		return uint64Kind
	case "double", "float64":
		return float64Kind
	}
	return 0
}

type header struct {
	encoding     string
	elements     []*element
	textureFiles []string
	lines, bytes int
}

// An element is a table. Its name and those of its properties are in lower case.
type element struct {
	name       string
	count      int64
	properties []property
}

type property struct {
	name   string
	kind   kind
	length kind // of a list
	used   bool
}

func readHeader(r *bufio.Reader) (*header, error) {
	h := &header{}
	endsInCR := false
	for started := false; ; {
		line, end, err := h.readLine(r)
		if err != nil {
			return nil, err
		}
		// After a header whose lines end in a bare CR, a first byte of 10 is data.
		next, _ := r.Peek(1)
		if end == '\r' && !endsInCR && string(next) == "\n" {
			_, _ = r.Discard(1)
			h.bytes++
		} else {
			endsInCR = end == '\r'
		}
		switch words := strings.Fields(strings.ToLower(line)); {
		case len(words) == 0:
		case !started && words[0] != "ply":
			return nil, diag.Malformed(`it is no PLY file: it does not start with "ply"`)
		case !started:
			started = true
		case words[0] == "end_header" && h.encoding == "":
			return nil, diag.Malformed(`its header has no "format" line`)
		case words[0] == "end_header":
			return h, nil
		case !h.add(words, line):
			return nil, diag.Malformed("line %d of the header (%.60q) is not valid PLY. Correct it, or export the model again", h.lines, line)
		}
	}
}

func (h *header) readLine(r *bufio.Reader) (line string, end byte, err error) {
	var text []byte
	for h.lines++; h.bytes < maxHeaderBytes; {
		c, err := r.ReadByte()
		h.bytes++
		switch {
		case errors.Is(err, io.EOF):
			return "", 0, diag.Malformed(`it is cut short or is no PLY file: there is no "end_header" line`)
		case err != nil || c == '\n' || c == '\r':
			return string(text), c, err
		}
		text = append(text, c)
	}
	return "", 0, diag.OverLimit(`there is no "end_header" line within the limit of 1 MiB for a PLY header`)
}

// add takes one line, and reports whether it is sound. Some exporters write comments without the keyword.
func (h *header) add(words []string, line string) bool {
	switch words[0] {
	case "format":
		if len(words) > 1 {
			h.encoding = words[1]
		}
		return h.encoding == ascii || h.encoding == littleEndian || h.encoding == bigEndian
	case "element":
		if len(words) != 3 {
			return false
		}
		count, err := strconv.ParseInt(words[2], 10, 64)
		h.elements = append(h.elements, &element{name: words[1], count: count})
		return err == nil && count >= 0
	case "property":
		return len(h.elements) > 0 && h.elements[len(h.elements)-1].addProperty(words[1:])
	case "comment":
		if len(words) > 2 && words[1] == "texturefile" {
			_, name, _ := strings.Cut(line, strings.Fields(line)[1])
			h.textureFiles = append(h.textureFiles, strings.Trim(name, " \t\""))
		}
	}
	return true
}

func (e *element) addProperty(words []string) bool {
	var p property
	if len(words) >= 4 && words[0] == "list" {
		if p.length = kindNamed(words[1]); p.length == 0 {
			return false
		}
		words = words[2:]
	}
	if len(words) < 2 {
		return false
	}
	p.kind, p.name = kindNamed(words[0]), strings.Join(words[1:], " ")
	// The bits of a packed colour may be no number as a float, and would not survive as one.
	if p.kind == float32Kind && p.length == 0 && slices.Contains(packedColorNames, p.name) {
		p.kind = uint32Kind
	}
	e.properties = append(e.properties, p)
	return p.kind != 0
}

// checkCounts refuses counts that the rest of the file has no room for, before anything is allocated.
func (h *header) checkCounts(size int64) error {
	room := size - int64(h.bytes) + 1 // The last line may lack its end.
	for _, e := range h.elements {
		var least int64
		for _, p := range e.properties {
			switch {
			case h.encoding == ascii:
				least += int64(len("0 "))
			case p.length != 0:
				least += int64(kindSizes[p.length])
			default:
				least += int64(kindSizes[p.kind])
			}
		}
		if least == 0 {
			e.count = 0
		} else if e.count > room/least {
			return diag.Malformed("it is cut short or its header is wrong: its %d bytes have no room for %d %q elements",
				size, e.count, e.name)
		}
		room -= e.count * least
	}
	return nil
}

// reserve says for how many rows to make room at first. A row with a list may take a single byte, so the
// file's size hardly bounds their count.
func (e *element) reserve() int { return int(min(e.count, 1<<22)) }

// scalars returns the places of the first set of properties that the element has in full, or nil.
// A set is a list of names with spaces between them.
func (e *element) scalars(sets ...string) []int {
	for _, set := range sets {
		names := strings.Fields(set)
		var places []int
		for _, name := range names {
			if place := e.place(name, false); place >= 0 {
				places = append(places, place)
			}
		}
		if len(places) == len(names) {
			for _, place := range places {
				e.properties[place].used = true
			}
			return places
		}
	}
	return nil
}

// list returns the place of the first list property with one of the names, or -1.
func (e *element) list(names ...string) int {
	for _, name := range names {
		if place := e.place(name, true); place >= 0 {
			e.properties[place].used = true
			return place
		}
	}
	return -1
}

func (e *element) place(name string, isList bool) int {
	for i, p := range e.properties {
		if p.name == name && (p.length != 0) == isList {
			return i
		}
	}
	return -1
}
