package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
)

const (
	// A draw has 32 attributes of four columns at most, and the search for roles compares every two.
	maxColumns    = 512
	maxTitleLines = 50
	padding       = " \t\u00a0"
)

// A header is the line that names a capture's columns.
type header struct {
	separator byte
	// counters are the leading columns that number the rows, such as VTX and IDX.
	counters []string
	// columns name the values that follow them.
	columns []string
}

// Sniff reports whether a file starts like a table saved from RenderDoc's Mesh Viewer.
func Sniff(head []byte, _ int64) bool {
	h, _, _, err := findHeader(firstChunk(bytes.NewReader(head)))
	return err == nil && len(h.counters) > 0 && h.counters[len(h.counters)-1] != ""
}

// findHeader skips any title, and returns the header, the text after it and its line number.
func findHeader(text []byte) (h header, rest []byte, lineNumber int, err error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return h, nil, 0, diag.Errorf(diag.CodeEmpty, "the file is empty; export the Mesh Viewer's table again")
	}
	if bytes.IndexByte(text[:min(len(text), 4096)], 0) >= 0 {
		return h, nil, 0, diag.Unsupported(`this is raw bytes, not a table; in RenderDoc's Mesh Viewer choose "Export to CSV", not "Export to Bytes"`)
	}
	for titles := 0; len(text) > 0 && titles < maxTitleLines; {
		var line []byte
		line, text = cutLine(text)
		lineNumber++
		separator := commonestSeparator(line)
		cells := splitCells(line, separator)
		switch {
		case len(cells) == 0:
			continue
		case isConstantBuffer(cells):
			return h, nil, 0, diag.Unsupported("this is a constant buffer, not a mesh; export the VS Input table of RenderDoc's Mesh Viewer")
		case !namesColumns(cells):
			titles++
			continue
		case len(cells) > maxColumns:
			return h, nil, 0, diag.OverLimit("the table has more than the limit of %d columns", maxColumns)
		}
		counters := 0
		for counters < len(cells) && (cells[counters] == "" || isCounter(cells[counters])) {
			counters++
		}
		return header{separator, cells[:counters], cells[counters:]}, text, lineNumber, nil
	}
	return h, nil, 0, diag.Unsupported(`no line names columns as RenderDoc does ("VTX, IDX, POSITION.x, ..."); export the VS Input table of its Mesh Viewer`)
}

func commonestSeparator(line []byte) byte {
	return slices.MaxFunc([]byte(",;\t|"), func(a, b byte) int {
		return bytes.Count(line, []byte{a}) - bytes.Count(line, []byte{b})
	})
}

func isConstantBuffer(cells []string) bool {
	return len(cells) > 2 && strings.EqualFold(cells[0], "name") && strings.EqualFold(cells[1], "value")
}

func isCounter(name string) bool { return isRowCounter(name) || isIndexCounter(name) }

func isRowCounter(name string) bool {
	return slices.Contains([]string{"vtx", "vertex", "element"}, strings.ToLower(name))
}

func isIndexCounter(name string) bool {
	return strings.EqualFold(name, "idx") || strings.EqualFold(name, "index")
}

// namesColumns tells a header from a title: it has both counters, or the first two components of an attribute.
func namesColumns(cells []string) bool {
	if slices.ContainsFunc(cells, isRowCounter) && slices.ContainsFunc(cells, isIndexCounter) {
		return true
	}
	for i := 1; i < len(cells); i++ {
		first, x := splitComponent(cells[i-1])
		second, y := splitComponent(cells[i])
		if x == 0 && y == 1 && strings.EqualFold(first, second) {
			return true
		}
	}
	return false
}

// splitComponent reads "NORMAL.y", "Normal[1]" and "NORMAL 1". The component of a scalar is -1.
func splitComponent(column string) (name string, component int) {
	n := len(column)
	switch {
	case n > 3 && column[n-3] == '[' && column[n-1] == ']':
		name, component = column[:n-3], strings.IndexByte("0123", column[n-2])
	case n > 2 && column[n-2] == ' ' && column[n-1] <= '9':
		name, component = column[:n-2], strings.IndexByte("0123", column[n-1])
	case n > 2 && strings.IndexByte("._ ", column[n-2]) >= 0:
		name, component = column[:n-2], strings.IndexByte("xyzwrgba", column[n-1]|0x20)%4
	}
	if name == "" || component < 0 {
		return column, -1
	}
	return name, component
}

// groups gathers the columns by name. A component that comes again starts another group of that name.
func (h *header) groups() []infer.Group {
	var groups []infer.Group
	latest := map[string][]int{}
	for column, title := range h.columns {
		name, component := splitComponent(strings.ToValidUTF8(title, "?"))
		if name == "" {
			name = fmt.Sprintf("column%d", len(h.counters)+column+1)
		}
		key := strings.ToLower(name)
		if latest[key] == nil || component < 0 || latest[key][component] >= 0 {
			latest[key] = []int{-1, -1, -1, -1}
			groups = append(groups, infer.Group{Name: name, Columns: latest[key]})
		}
		latest[key][max(component, 0)] = column
	}
	for i, g := range groups {
		groups[i].Columns = slices.DeleteFunc(g.Columns, func(column int) bool { return column < 0 })
	}
	return groups
}

// cutLine takes the first line off a chunk.
func cutLine(text []byte) (line, rest []byte) {
	end := textscan.LineEnd(text, 0)
	return text[:end], text[textscan.NextLine(text, end):]
}

// splitCells returns a line's cells without padding and quotes, and without the empty ones at its end.
// It stops a little past the limit on columns.
func splitCells(line []byte, separator byte) []string {
	var cells []string
	text, start, quoted, filled := string(line), 0, false, 0
	for i := 0; i <= len(text) && len(cells) <= 2*maxColumns; i++ {
		if i == len(text) || text[i] == separator && !quoted {
			cell := strings.Trim(text[start:i], padding+`"`)
			if cells = append(cells, cell); cell != "" {
				filled = len(cells)
			}
			start = i + 1
		} else if text[i] == '"' {
			quoted = !quoted
		}
	}
	return cells[:filled]
}
