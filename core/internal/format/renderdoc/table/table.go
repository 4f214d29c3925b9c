package table

import (
	"cmp"
	"io"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
)

// A table is the content of one CSV. Rows that repeat a recent vertex share it.
type table struct {
	header
	// rows holds the vertex of each row, or infer.Restart.
	rows     []uint32
	vertices int
	// values holds the columns of one vertex after another. A cell without a value is NaN.
	values []float32
}

// readTable reads a file, and reports the share of it that is read.
func readTable(files *fileset.Set, path string, log *diag.Log, progress func(float64)) (*infer.Draw, error) {
	file, size, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	chunks := textscan.NewChunks(file)
	first := chunks.Next()
	s, err := startScan(first, size, chunks.Unended())
	for err == nil {
		done := float64(chunks.Consumed()) / float64(max(size, chunks.Consumed()))
		progress(done)
		text := chunks.Next()
		if text == nil {
			break
		}
		s.values, s.rows = reserve(s.values, done), reserve(s.rows, done)
		err = s.scanChunk(text, chunks.Unended())
	}
	if err = cmp.Or(chunks.Err(), err); err != nil {
		return nil, err
	}
	return s.finish(path, log)
}

// reserve makes room for what the part read so far predicts, as growing by small steps leaves much garbage.
// The steps are bounded because a zip can overstate a file's size.
func reserve[T any](items []T, done float64) []T {
	if cap(items)-len(items) > len(items)/16 {
		return items
	}
	return slices.Grow(items, int(float64(len(items))*min(1.125/done-1, 15)))
}

// firstChunk returns the start of a text, in whole lines.
func firstChunk(r io.Reader) []byte { return textscan.NewChunks(r).Next() }
