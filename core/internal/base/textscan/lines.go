// Package textscan is the tuned base of the text readers: it reads whole lines in chunks, and parses
// numbers in place without allocating.
package textscan

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const chunkSize = 256 << 10

// Decode turns text that may start with a UTF-8 or UTF-16 byte order mark into plain UTF-8.
func Decode(r io.Reader) io.Reader {
	// The transformer asks for 4 KiB at a time, and in a browser each read is a call into JavaScript.
	// The buffer is modest because every file of a batch gets several, if only to be recognised.
	return transform.NewReader(bufio.NewReaderSize(r, 64<<10), unicode.BOMOverride(transform.Nop))
}

// Chunks reads text in pieces that end at a line end.
type Chunks struct {
	source     io.Reader
	buffer     []byte
	start, end int // of what has been read but not returned
	consumed   int64
	err        error
	unended    bool
}

// NewChunks decodes and reads r.
func NewChunks(r io.Reader) *Chunks {
	return &Chunks{source: Decode(r), buffer: make([]byte, chunkSize)}
}

// Next returns one or more whole lines, valid until the next call, or nil at the end. The last byte is
// always '\n' or '\r', so a scanner needs no other check for the end. Lines may end in LF, CRLF or CR, and
// a CRLF is never split.
func (c *Chunks) Next() []byte {
	c.end = copy(c.buffer, c.buffer[c.start:c.end])
	c.start = 0
	for {
		c.fill()
		if c.err != nil {
			return c.last()
		}
		// A CR in the last place may be half of a CRLF.
		if at := bytes.LastIndexAny(bytes.TrimSuffix(c.buffer[:c.end], []byte("\r")), "\r\n"); at >= 0 {
			return c.take(at + 1)
		}
		c.buffer = append(c.buffer, make([]byte, len(c.buffer))...)
	}
}

func (c *Chunks) fill() {
	for c.err == nil && c.end < len(c.buffer) {
		var n int
		n, c.err = c.source.Read(c.buffer[c.end:])
		c.end += n
	}
}

func (c *Chunks) last() []byte {
	if c.end == 0 {
		return nil
	}
	if c.buffer[c.end-1] != '\n' {
		c.unended = c.buffer[c.end-1] != '\r'
		c.buffer = append(c.buffer[:c.end], '\n')
		c.end++
	}
	return c.take(c.end)
}

func (c *Chunks) take(n int) []byte {
	c.start = n
	c.consumed += int64(n)
	return c.buffer[:n]
}

// Unended tells whether the chunk just returned is the last, and the text had no line end after it.
func (c *Chunks) Unended() bool { return c.unended }

// Consumed counts the bytes returned so far.
func (c *Chunks) Consumed() int64 { return c.consumed }

// Err returns the error that ended the reading, if it was not the end of the file.
func (c *Chunks) Err() error {
	if errors.Is(c.err, io.EOF) {
		return nil
	}
	return c.err
}
