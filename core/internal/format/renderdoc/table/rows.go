package table

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
)

// oddities are what a scanner has to report at the end.
type oddities struct {
	jumps, outOfRange, clipped lineCount
	// short is the refusal of a row with too few cells, held back because the last row may be cut off.
	short error
	// cutLine is the line in which the file is cut off, or 0, and doubtedCell a last cell that may be.
	cutLine     int
	doubtedCell string
	// status is what RenderDoc wrote in place of an empty draw's rows.
	status string
}

type lineCount struct{ count, first int }

func (c *lineCount) add(line int) {
	if c.count++; c.count == 1 {
		c.first = line
	}
}

// decimalMark returns the mark that more of the first rows' cells have.
func decimalMark(text []byte, separator byte) byte {
	commas, points := 0, 0
	for rows := 0; len(text) > 0 && (rows < 8 || commas+points == 0); rows++ {
		var line []byte
		line, text = cutLine(text)
		for _, cell := range splitCells(line, separator) {
			commas += strings.Count(cell, ",")
			points += strings.Count(cell, ".")
		}
	}
	if commas > points || commas == points && separator == ';' {
		return ','
	}
	return '.'
}

// unusualRow reads a line that is blank, quoted, padded, marked by RenderDoc, or wrong.
func (s *scanner) unusualRow(line []byte) error {
	cells := splitCells(line, s.separator)
	width := len(s.counters) + len(s.columns)
	if len(cells) == 0 || cells[0] == "\x1a" || strings.HasPrefix(cells[0], "#") && len(cells) < width {
		return nil
	}
	if s.short != nil {
		return s.short
	}
	switch {
	case slices.Contains(cells, "..."):
		s.clipped.add(s.line)
	case cells[0] == "---" && len(s.counters) > 0:
		s.status = strings.Trim(strings.Join(cells, " "), "- ")
	case len(s.rows) == 0 && !bytes.ContainsAny(line, "0123456789"):
		// A line of units or dashes under the header.
	case s.isRestart(cells):
		s.addRow(s.rowNumber(cells), infer.Restart)
	case len(cells) > width:
		return diag.Malformed("line %d has %d cells, but the header names %d columns; if the numbers have decimal commas, save the table with semicolons between cells", s.line, len(cells), width)
	case len(cells) < width && strings.Count(string(line), string(s.separator)) < width-1:
		s.short = diag.Malformed("line %d has only %d of the header's %d cells; export the table again", s.line, len(cells), width)
		s.cutLine = s.line
	default:
		return s.unusualVertex(append(cells, make([]string, width-len(cells))...))
	}
	return nil
}

func (s *scanner) isRestart(cells []string) bool {
	if s.indexColumn >= 0 && s.indexColumn < len(cells) {
		switch cells[s.indexColumn] {
		case "--", "-1":
			return true
		case "65535", "4294967295":
			// Where RenderDoc does not know of restarts, it shows their index as a vertex out of range.
			if len(s.columns) > 0 && slices.Index(cells, "---") == len(s.counters) {
				return true
			}
		}
	}
	return slices.ContainsFunc(cells, func(cell string) bool { return strings.EqualFold(cell, "restart") })
}

// rowNumber returns the VTX of a row, or the expected one where it is no plain number, as with mesh shaders.
func (s *scanner) rowNumber(cells []string) int64 {
	if s.rowColumn >= 0 && s.rowColumn < len(cells) {
		if number, ok := wholeNumber(cells[s.rowColumn]); ok {
			return number
		}
	}
	return s.nextRow
}

func wholeNumber(cell string) (number int64, ok bool) {
	number, end := textscan.Int([]byte(cell), 0)
	return number, end > 0 && end == len(cell)
}

func (s *scanner) unusualVertex(cells []string) error {
	values := cells[len(s.counters):]
	for i, cell := range values {
		value, end := textscan.FloatWithMark([]byte(cell), 0, s.mark)
		switch {
		case cell == "" || cell == "-" || cell == "---" || end < len(cell) && s.isRemark[i]:
			value = math.NaN()
		case end < len(cell):
			return s.badCell(cell, i)
		}
		s.values = append(s.values, float32(value))
	}
	if slices.Contains(values, "---") {
		s.outOfRange.add(s.line)
	}
	s.addRow(s.rowNumber(cells), uint32(s.vertices))
	s.vertices++
	return nil
}

func (s *scanner) badCell(cell string, column int) error {
	advice := diag.Say("correct it or export the table again")
	switch {
	case strings.EqualFold(cell, s.columns[column]):
		advice = diag.Say("the header comes twice, so save each draw in a file of its own")
	case strings.ContainsAny(cell, ".,") && strings.Trim(cell, "0123456789.,-") == "":
		advice = diag.Say(`the other numbers have "%s" as their decimal mark and nothing between thousands, so write it the same way`, string(s.mark))
	}
	return diag.Malformed("line %d, column %d (%.60s): %.40q is not a number; %v", s.line, len(s.counters)+column+1, s.columns[column], cell, advice)
}

// finish reports what was odd, and returns the draw.
func (s *scanner) finish(path string, log *diag.Log) (*infer.Draw, error) {
	if err := s.reportCut(path, log); err != nil {
		return nil, err
	}
	switch {
	case s.vertices > 0:
	case s.status != "":
		return nil, diag.Errorf(diag.CodeEmpty, "the draw has no vertices (RenderDoc wrote %.200q); select another draw and export again", s.status)
	default:
		return nil, diag.Errorf(diag.CodeEmpty, "the table has a header but no rows of vertices; select a draw in RenderDoc and export again")
	}
	log.Warn("clipped-table", s.clipped.count, `RenderDoc clipped the table with "..." on line %d, so the rest of the draw is missing. Export it again with all rows shown.`, s.clipped.first)
	log.Warn("out-of-range", s.outOfRange.count, `Rows marked "---", the first on line %d, lie outside their vertex buffer and have no values. Check the draw's index range.`, s.outOfRange.first)
	log.Warn("row-order", s.jumps.count, "The row numbers jump, first on line %d. Rows join in the order of the file, so if some were sorted or deleted, export the table again.", s.jumps.first)
	if slices.ContainsFunc(s.counters, func(name string) bool { return strings.EqualFold(name, "element") }) {
		log.Warn("no-indices", 1, "This table is from the Buffer Viewer, which lists vertices without the indices that join them. For an indexed mesh, export the Mesh Viewer's VS Input.")
	}
	if !slices.ContainsFunc(s.counters, func(name string) bool { return isRowCounter(name) || strings.EqualFold(name, "idx") }) {
		log.Warn("not-a-capture", 1, "This table does not look like a RenderDoc capture: it has no VTX or IDX column. Its rows were taken as vertices all the same, so check that the result means something.")
	}

	return infer.NewDraw(infer.Stage{
		Path: path, Groups: s.groups(), Rows: s.rows, Vertices: s.vertices, Values: s.values, Stride: len(s.columns),
		Incomplete: s.cutLine > 0 || s.clipped.count > 0,
	}), nil
}
