package ply

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/bits"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// A list is decoded whole, at eight bytes an item. A strip over ten million triangles still fits.
const maxListLength = 1 << 25

var errCutShort = diag.Malformed("the file ends there, so it is cut short or its header is wrong")

// A row holds one element's values, by the place of their property.
type row struct {
	scalars []float64
	lists   [][]float64
}

// A body gives the rows that follow the header.
type body interface {
	read(properties []property, r *row) error
	consumed() int64
	// hasMore reports whether data follows the last row that was read.
	hasMore() bool
}

func listLength(value float64) (int, error) {
	if !(value >= 0 && value <= maxListLength) || value != math.Floor(value) {
		return 0, diag.Malformed("%g is no length of a list, which has up to %d items", value, maxListLength)
	}
	return int(value), nil
}

type binaryBody struct {
	source    io.Reader
	bigEndian bool
	buffer    []byte
	at, end   int
	total     int64
	err       error
}

// Every number is loaded as eight bytes, so the buffer has this many to spare.
const widest = 8

func newBinaryBody(source io.Reader, bigEndian bool) *binaryBody {
	return &binaryBody{source: source, bigEndian: bigEndian, buffer: make([]byte, 64<<10+widest)}
}

func (b *binaryBody) read(properties []property, r *row) error {
	for i := range properties {
		p := &properties[i]
		if p.length == 0 {
			r.scalars[i] = b.number(p.kind)
			continue
		}
		length, err := listLength(b.number(p.length))
		if err != nil {
			return err
		}
		list := r.lists[i][:0]
		for ; length > 0 && b.err == nil; length-- {
			list = append(list, b.number(p.kind))
		}
		r.lists[i] = list
	}
	return b.err
}

func (b *binaryBody) number(k kind) float64 {
	size := kindSizes[k]
	if b.end-b.at < size && !b.fill(size) {
		return 0
	}
	word := binary.LittleEndian.Uint64(b.buffer[b.at:])
	b.at += size
	if b.bigEndian {
		word = bits.ReverseBytes64(word) >> (64 - 8*size)
	}
	switch k {
	case float32Kind:
		return float64(math.Float32frombits(uint32(word)))
	case uint8Kind:
		return float64(word & math.MaxUint8)
	case int32Kind:
		return float64(int32(word))
	case uint32Kind:
		return float64(uint32(word))
	case float64Kind:
		return math.Float64frombits(word)
	case uint16Kind:
		return float64(uint16(word))
	}
	return float64(int64(word<<(64-8*size)) >> (64 - 8*size))
}

func (b *binaryBody) fill(size int) bool {
	b.at, b.end = 0, copy(b.buffer, b.buffer[b.at:b.end])
	n, err := io.ReadAtLeast(b.source, b.buffer[b.end:len(b.buffer)-widest], size-b.end)
	b.end += n
	b.total += int64(n)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errCutShort
	}
	if b.err == nil {
		b.err = err
	}
	return err == nil
}

func (b *binaryBody) consumed() int64 { return b.total }

func (b *binaryBody) hasMore() bool {
	const lineEnd = len("\r\n") // which some writers add
	return b.end-b.at > lineEnd || b.fill(lineEnd+1)
}

// In an asciiBody each row starts a line. One that goes on over several must end where a line does, or else
// a line is short, and all that follows would be misread.
type asciiBody struct {
	log     *diag.Log
	chunks  *textscan.Chunks
	text    []byte
	at      int
	line    int
	numbers []float64 // of the line being read
	next    int
	err     error
}

func (b *asciiBody) read(properties []property, r *row) error {
	if !b.readLine() {
		return b.err
	}
	firstLine := b.line
	for i := range properties {
		if b.next == len(b.numbers) && !b.readLine() {
			return b.err
		}
		r.scalars[i] = b.numbers[b.next]
		b.next++
		if properties[i].length == 0 {
			continue
		}
		length, err := listLength(r.scalars[i])
		if err != nil {
			return diag.Malformed("on line %d, %v", b.line, err)
		}
		if r.lists[i] = b.readList(r.lists[i][:0], length); b.err != nil {
			return b.err
		}
	}
	if b.next < len(b.numbers) {
		if b.line > firstLine {
			return diag.Malformed("line %d has fewer numbers than the header calls for", firstLine)
		}
		b.log.Warn("ply-extra-numbers", 1, "Some lines have more numbers than the header calls for, and the rest was ignored.")
	}
	return nil
}

func (b *asciiBody) readList(list []float64, length int) []float64 {
	for len(list) < length && (b.next < len(b.numbers) || b.readLine()) {
		taken := min(length-len(list), len(b.numbers)-b.next)
		list = append(list, b.numbers[b.next:][:taken]...)
		b.next += taken
	}
	return list
}

// readLine reads the next line that has numbers.
func (b *asciiBody) readLine() bool {
	for {
		if b.at == len(b.text) {
			if b.text, b.at = b.chunks.Next(), 0; b.text == nil {
				if b.err = b.chunks.Err(); b.err == nil {
					b.err = errCutShort
				}
				return false
			}
		}
		b.line++
		count, end := textscan.Floats(b.text, b.at, b.numbers[:cap(b.numbers)])
		for count == cap(b.numbers) {
			b.numbers = make([]float64, 2*count+16)
			count, end = textscan.Floats(b.text, b.at, b.numbers)
		}
		if rest := b.text[end:]; rest[0] > ' ' && rest[0] != '#' && !bytes.HasPrefix(rest, []byte("comment")) {
			b.err = diag.Malformed("line %d has %q where a number belongs", b.line, textscan.Excerpt(rest, 0))
			return false
		}
		b.at = textscan.NextLine(b.text, textscan.LineEnd(b.text, end))
		if b.numbers, b.next = b.numbers[:count], 0; count > 0 {
			return true
		}
	}
}

func (b *asciiBody) consumed() int64 { return b.chunks.Consumed() }

func (b *asciiBody) hasMore() bool { return b.readLine() || !errors.Is(b.err, errCutShort) }
