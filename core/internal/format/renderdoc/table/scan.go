package table

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
)

// A scanner fills a table. This file is its fast path, for rows of plain numbers; rows.go takes all others.
type scanner struct {
	table
	mark byte // the decimal mark
	line int  // the number of the last line read
	// rowColumn and indexColumn are the places of VTX and IDX among the counters, or -1.
	rowColumn, indexColumn int
	nextRow                int64
	recent                 recentRows
	// isRemark marks the columns that may hold text: those that are no part of a vector and have no telling name.
	isRemark []bool
	printing printing
	oddities
}

// startScan reads the first chunk of a file of the given size. See scanChunk for `unended`.
func startScan(chunk []byte, size int64, unended bool) (*scanner, error) {
	h, text, line, err := findHeader(chunk)
	if _, last := splitLastLine(chunk); unended && len(text) == 0 && (err == nil || startsHeader(last)) {
		return nil, cutOffAt(max(line, 1))
	}
	if err != nil {
		return nil, err
	}
	s := &scanner{
		table: table{header: h}, mark: decimalMark(text, h.separator), line: line, recent: newRecentRows(size),
		rowColumn: slices.IndexFunc(h.counters, isRowCounter), indexColumn: slices.IndexFunc(h.counters, isIndexCounter),
	}
	for _, column := range h.columns {
		_, component := splitComponent(column)
		s.isRemark = append(s.isRemark, component < 0 && !infer.IsTelling(column))
	}
	whole := text
	if unended {
		whole, _ = splitLastLine(text)
	}
	s.printing = printingOf(whole, h.separator, s.mark, len(h.counters)+len(h.columns))
	return s, s.scanChunk(text, unended)
}

// scanChunk reads a chunk, which is unended if the file stops in its last line.
func (s *scanner) scanChunk(text []byte, unended bool) error {
	if !unended || len(s.columns) == 0 {
		return s.scan(text)
	}
	whole, last := splitLastLine(text)
	if err := s.scan(whole); err != nil {
		return err
	}
	return s.lastRow(last)
}

// scan reads whole lines.
func (s *scanner) scan(text []byte) error {
	for len(text) > 0 {
		s.line++
		if length := s.plainRow(text); length > 0 {
			text = text[length:]
			continue
		}
		var line []byte
		line, text = cutLine(text)
		if err := s.unusualRow(line); err != nil {
			return err
		}
	}
	return nil
}

// plainRow adds the first line of text and returns its length, or returns 0 and adds nothing.
func (s *scanner) plainRow(text []byte) int {
	if s.short != nil {
		return 0
	}
	at, row, index := 0, s.nextRow, int64(-1)
	for column := range s.counters {
		for text[at] == ' ' {
			at++
		}
		number, end := textscan.Int(text, at)
		if text[end] != s.separator || end == at || number < 0 {
			return 0
		}
		at = end + 1
		switch column {
		case s.rowColumn:
			row = number
		case s.indexColumn:
			index = number
		}
	}

	text = text[at:]
	seen := &s.recent.slots[int(index)&(len(s.recent.slots)-1)]
	length := int(seen.length)
	if seen.index != index || length == 0 || !startsWith(text, s.recent.text[seen.start:][:length]) || !textscan.IsLineEnd(text[length]) {
		if length = s.plainVertex(text); length == 0 {
			return 0
		}
		s.recent.remember(seen, index, text[:length])
		seen.vertex = uint32(s.vertices - 1)
	}
	s.addRow(row, seen.vertex)
	return at + textscan.NextLine(text, length)
}

// plainVertex adds the values that text starts with, and returns their length without the line end, or 0.
func (s *scanner) plainVertex(text []byte) int {
	first := len(s.values)
	values := slices.Grow(s.values, len(s.columns))[:first+len(s.columns)]
	at := -1
	for i := first; i < len(values); i++ {
		if i > first && text[at] != s.separator {
			return 0
		}
		for at++; text[at] == ' '; {
			at++
		}
		value, end := textscan.FloatWithMark(text, at, s.mark)
		if end == at {
			return 0
		}
		values[i], at = float32(value), end
	}
	if at < 0 || !textscan.IsLineEnd(text[at]) {
		return 0
	}
	s.values = values
	s.vertices++
	return at
}

func (s *scanner) addRow(number int64, vertex uint32) {
	if number != s.nextRow && len(s.rows) > 0 {
		s.jumps.add(s.line)
	}
	s.nextRow = number + 1
	s.rows = append(s.rows, vertex)
}

// recentRows keeps the text of recent vertices by IDX. Most rows of an indexed draw repeat one, and comparing
// text is much faster than parsing it. A vertex that has been forgotten is parsed again and welded later.
type recentRows struct {
	slots []recentRow // a power of two
	text  []byte
}

type recentRow struct {
	index                 int64
	start, length, vertex uint32
}

func newRecentRows(fileSize int64) recentRows {
	room := int(min(max(fileSize, 0), 2<<20))
	return recentRows{make([]recentRow, 1<<bits.Len(uint(max(room/128, 255)))), make([]byte, 0, room)}
}

func (r *recentRows) remember(slot *recentRow, index int64, text []byte) {
	if index < 0 {
		return
	}
	if len(r.text)+len(text) > cap(r.text) {
		clear(r.slots)
		r.text = r.text[:0]
	}
	slot.index, slot.start, slot.length = index, uint32(len(r.text)), uint32(len(text))
	r.text = append(r.text, text...)
}

// startsWith reports whether text is prefix and more. In WebAssembly, bytes.HasPrefix goes byte by byte.
func startsWith(text, prefix []byte) bool {
	if len(text) <= len(prefix) {
		return false
	}
	if len(prefix) < 32 {
		return string(text[:len(prefix)]) == string(prefix)
	}
	// Each turn of a loop is dear there too, so it takes 32 bytes. The last turn overlaps the one before.
	for at, last := 0, len(prefix)-32; ; at = min(at+32, last) {
		a, b := (*[32]byte)(text[at:]), (*[32]byte)(prefix[at:])
		if (word(a[:])^word(b[:]))|(word(a[8:])^word(b[8:]))|(word(a[16:])^word(b[16:]))|(word(a[24:])^word(b[24:])) != 0 {
			return false
		}
		if at == last {
			return true
		}
	}
}

func word(text []byte) uint64 { return binary.LittleEndian.Uint64(text) }
