package table

import (
	"bytes"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// A printing is how the first rows write the last column. RenderDoc ends every row with a line end, but an
// editor may drop the last, so a file without one is judged by whether its last cell looks like the others.
type printing struct {
	// shortest and longest count a cell's decimals, or in a column without any, its digits.
	shortest, longest int
	hasDecimals       bool
	// padded is set when a cell ends in a needless 0, which shows that there is a least number of decimals.
	padded bool
}

func printingOf(text []byte, separator, mark byte, width int) printing {
	var cells []string
	p := printing{shortest: 99}
	for rows := 0; len(text) > 0 && rows < 64; rows++ {
		var line []byte
		line, text = cutLine(text)
		if row := splitCells(line, separator); len(row) == width && isDecimal(row[width-1]) {
			cells = append(cells, row[width-1])
			p.hasDecimals = p.hasDecimals || strings.IndexByte(row[width-1], mark) >= 0
		}
	}
	for _, cell := range cells {
		p.shortest, p.longest = min(p.shortest, p.length(cell, mark)), max(p.longest, p.length(cell, mark))
		p.padded = p.padded || strings.IndexByte(cell, mark) >= 0 && strings.HasSuffix(cell, "0")
	}
	return p
}

func isDecimal(cell string) bool { return cell != "" && strings.Trim(cell, "0123456789.,+-") == "" }

func (p *printing) length(cell string, mark byte) int {
	if p.hasDecimals {
		_, cell, _ = strings.Cut(cell, string(mark))
	}
	return len(strings.TrimLeft(cell, "+-"))
}

// splitLastLine takes the last line off a chunk.
func splitLastLine(text []byte) (before, last []byte) {
	start := bytes.LastIndexAny(text[:max(len(text)-1, 0)], "\r\n") + 1
	return text[:start], text[start:]
}

// startsHeader reports whether a line is how RenderDoc's header starts.
func startsHeader(line []byte) bool {
	const start = "VTX, IDX"
	line = bytes.TrimSpace(line)
	return len(line) > 0 && string(line) == start[:min(len(line), len(start))]
}

// lastRow reads a last line that had no line end, unless it shows a cut.
func (s *scanner) lastRow(line []byte) error {
	if s.short != nil || bytes.Contains(line, []byte("...")) {
		return s.scan(line)
	}
	cells, width := splitCells(line[:len(line)-1], s.separator), len(s.counters)+len(s.columns)
	if len(cells) < width && len(cells) > 0 && isDecimal(cells[0]) && !s.isRemark[len(s.isRemark)-1] {
		s.cutLine = s.line + 1
		return nil
	}
	if len(cells) != width || s.isRestart(cells) {
		return s.scan(line)
	}
	cell, p := cells[width-1], &s.printing
	whole, known := s.earlierText(cells)
	isShort := isDecimal(cell) && p.length(cell, s.mark) < p.longest
	switch {
	case known && whole == cell:
	case known && strings.HasPrefix(whole, cell), isUnfinished(cell), isShort && p.padded && p.length(cell, s.mark) < p.shortest:
		s.cutLine = s.line + 1
		return nil
	case len(s.rows) == 0:
		s.cutLine = s.line + 1
		return nil
	case isShort:
		s.doubtedCell = cell
	}
	return s.scan(line)
}

// isUnfinished knows the starts of numbers, and of the words that RenderDoc writes for them.
func isUnfinished(cell string) bool {
	cell = strings.ToLower(strings.TrimPrefix(cell, "-"))
	for _, word := range []string{"nan", "inf", "--"} {
		if strings.HasPrefix(word, cell) {
			return cell != word
		}
	}
	number, exponent, hasExponent := strings.Cut(cell, "e")
	return isDecimal(number) && (hasExponent && len(strings.TrimLeft(exponent, "+-")) < 2 || strings.HasSuffix(cell, ".") || strings.HasSuffix(cell, ","))
}

// earlierText returns the last cell of a recent row with the same IDX.
func (s *scanner) earlierText(cells []string) (cell string, known bool) {
	if s.indexColumn < 0 {
		return "", false
	}
	index, ok := wholeNumber(cells[s.indexColumn])
	seen := &s.recent.slots[int(index)&(len(s.recent.slots)-1)]
	if !ok || seen.index != index || seen.length == 0 {
		return "", false
	}
	earlier := splitCells(s.recent.text[seen.start:][:seen.length], s.separator)
	return earlier[len(earlier)-1], true
}

// reportCut refuses a file that is cut off before its first triangle, and warns of any other cut.
func (s *scanner) reportCut(path string, log *diag.Log) error {
	switch {
	case s.cutLine > 0 && len(s.rows) < 3:
		return cutOffAt(s.cutLine)
	case s.cutLine > 0:
		log.Warn("cut-off", 1, "%s is cut off in line %d, so that row and any after it are missing. Export it again.", diag.File(path), s.cutLine)
	case s.doubtedCell != "":
		log.Warn("cut-off", 1, "%s may be cut off: it has no line end after its last number, %s, which is shorter than others in its column. If so, export it again.",
			diag.File(path), s.doubtedCell)
	}
	return nil
}

func cutOffAt(line int) error {
	return diag.Malformed("the file is cut off in line %d, before its first triangle; export the table again", line)
}
