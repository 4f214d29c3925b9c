package table

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
)

const (
	// glanceBytes holds a title, a header and the first rows.
	glanceBytes = 16 << 10
	sampledRows = 256
)

// A glance is what pairing knows of a file. It reads only when it is asked.
type glance struct {
	files   *fileset.Set
	path    string
	partner *glance

	output   *bool
	surveyed *survey
}

func (g *glance) isOutput() bool {
	if g.output == nil {
		g.output = new(false)
		if file, _, err := g.files.Open(g.path); err == nil {
			defer file.Close()
			draw := parseSample(firstChunk(io.LimitReader(file, glanceBytes)))
			*g.output = draw != nil && draw.IsVSOutput()
		}
	}
	return *g.output
}

// parseSample returns the rows of a text up to the first bad one, or nil if there are none.
func parseSample(text []byte) *infer.Draw {
	s, _ := startScan(text, int64(len(text)), false)
	if s == nil || s.vertices == 0 {
		return nil
	}
	s.values, s.cutLine = s.values[:s.vertices*len(s.columns)], 0
	draw, _ := s.finish("", &diag.Log{})
	return draw
}

// A survey is what one pass over a table gives without parsing any values.
type survey struct {
	rows int
	// hash is of the IDX column.
	hash uint64
	// sample is the header, and rows at even steps, which are the same for tables of one length.
	sample []byte
}

// shape is what the two tables of a draw have in common.
func (s *survey) shape() string { return fmt.Sprint(s.rows, s.hash) }

func (g *glance) survey() *survey {
	if g.surveyed == nil {
		g.surveyed = &survey{}
		if file, _, err := g.files.Open(g.path); err == nil {
			defer file.Close()
			g.surveyed.read(textscan.NewChunks(file))
		}
	}
	return g.surveyed
}

func (s *survey) read(chunks *textscan.Chunks) {
	first := chunks.Next()
	h, text, _, err := findHeader(first)
	if err != nil {
		return
	}
	head := bytes.Clone(first[:len(first)-len(text)])
	column, step := slices.IndexFunc(h.counters, isIndexCounter), 1
	var kept [][]byte
	for ; text != nil; text = chunks.Next() {
		for len(text) > 0 {
			var line []byte
			line, text = cutLine(text)
			cells := line
			for range column {
				_, cells, _ = bytes.Cut(cells, []byte{h.separator})
			}
			index, end := textscan.Int(bytes.TrimLeft(cells, padding+`"`), 0)
			if end == 0 {
				continue
			}
			if s.rows&(step-1) == 0 {
				kept = append(kept, append(bytes.Clone(line), '\n'))
			}
			if len(kept) == 2*sampledRows {
				for i := range sampledRows {
					kept[i] = kept[2*i]
				}
				kept, step = kept[:sampledRows], 2*step
			}
			s.rows, s.hash = s.rows+1, s.hash*1000003+uint64(index)
		}
	}
	s.sample = slices.Concat(head, bytes.Join(kept, nil))
}
