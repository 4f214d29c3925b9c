package stl

import (
	"bytes"
	"cmp"
	"io"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// An asciiReader goes word by word, as some writers put a whole facet on one line.
type asciiReader struct {
	log      *diag.Log
	fileName string
	line     int
	numbers  [3]float64
	nodes    []*scene.Node
	opposed  int

	// Of the solid being read:
	name      string
	open      bool
	positions []float32
	digits    plain.Digits
	ends      []int32
	normal    [3]float32
}

func readASCII(r io.Reader, size int64, name string, log *diag.Log) ([]*scene.Node, error) {
	a := &asciiReader{log: log, fileName: name, line: 1}
	chunks := textscan.NewChunks(r)
	for text := chunks.Next(); text != nil; text = chunks.Next() {
		if err := a.words(text); err != nil {
			return nil, err
		}
		log.Progress(parseShare * float64(chunks.Consumed()) / float64(size+1))
	}
	if err := chunks.Err(); err != nil {
		return nil, err
	}
	if a.open && len(a.positions) > 0 {
		log.Warn("stl-no-end", 1, `The file ends without "endsolid", so it may be cut short. Check that the model is whole.`)
		a.positions = a.positions[:3*a.loopStart()]
	}
	a.endSolid()
	warnOpposed(log, a.opposed)
	return a.nodes, nil
}

func (a *asciiReader) words(text []byte) error {
	for at := 0; at < len(text); {
		at = textscan.SkipBlanks(text, at)
		end := textscan.WordEnd(text, at)
		switch {
		case end > at:
			var err error
			if at, err = a.word(text, at, end); err != nil {
				return err
			}
		case textscan.IsLineEnd(text[at]):
			a.line++
			at = textscan.NextLine(text, at)
		default:
			at++ // Padding, such as NUL or DOS's end-of-file mark.
		}
	}
	return nil
}

// word reads the keyword text[at:end] with its arguments, and returns the place after them.
func (a *asciiReader) word(text []byte, at, end int) (int, error) {
	var lower [len("endsolid") + 1]byte
	keyword := lower[:copy(lower[:], text[at:end])]
	for i := range keyword {
		keyword[i] |= 0x20
	}
	n := &a.numbers
	switch string(keyword) {
	case "vertex":
		count, after := textscan.Floats(text, end, n[:])
		if count < 3 {
			return 0, diag.Malformed("line %d (%q): a vertex needs three numbers. Correct the line, or export the "+
				"model again if the file was cut short", a.line, textscan.Excerpt(text, at))
		}
		a.open = true
		a.digits.Keep(len(a.positions)/3, n[0], n[1], n[2])
		a.positions = append(plain.Room(a.positions, 3), float32(n[0]), float32(n[1]), float32(n[2]))
		return after, nil
	case "normal":
		*n = [3]float64{}
		_, after := textscan.Floats(text, end, n[:])
		a.normal = [3]float32{float32(n[0]), float32(n[1]), float32(n[2])}
		return after, nil
	case "facet", "endloop", "endfacet":
		a.endLoop()
		return end, nil
	case "outer", "loop":
		return end, nil
	case "solid", "endsolid":
		a.endLoop()
		a.endSolid()
		name := nameAt(text, end)
		a.name, a.open = string(bytes.Trim(name, " \t\x00")), len(keyword) == len("solid")
		return end + len(name), nil
	}
	if len(a.positions) > 0 || a.open {
		a.log.WarnAbout("stl-unknown-statement", 1, string(bytes.ToValidUTF8(text[at:min(end, at+20)], nil)),
			"Lines were skipped from {} on, as STL has no such word. Check that the model is whole.")
	}
	return textscan.LineEnd(text, end), nil
}

// nameAt returns the rest of a line, unless facets follow on it.
func nameAt(text []byte, at int) []byte {
	const longest = 1024
	name := text[at:min(at+longest, len(text))]
	if end := bytes.IndexAny(name, "\r\n"); end >= 0 {
		name = name[:end]
	}
	name, _, _ = bytes.Cut(name, []byte("facet normal"))
	return name
}

func (a *asciiReader) loopStart() int {
	if len(a.ends) == 0 {
		return 0
	}
	return int(a.ends[len(a.ends)-1])
}

func (a *asciiReader) endLoop() {
	start := 3 * a.loopStart()
	switch corners := a.positions[start:]; {
	case len(corners) >= 9:
		// Far from the origin, the corners are too coarse until the solid's end gives them their digits back.
		if len(corners) == 9 && vmath.At(corners, 0).Length() < plain.Far && opposes(&a.normal, corners) {
			a.opposed++
		}
		a.ends = append(plain.Room(a.ends, 1), int32(len(a.positions)/3))
	case len(corners) > 0:
		a.log.Warn("stl-short-facet", 1, "Facets with fewer than three vertices were left out. Check that the model is whole.")
		a.positions = a.positions[:start]
	}
}

func (a *asciiReader) endSolid() {
	positions, ends := a.positions, a.ends
	origin := a.digits.Localize(positions, a.log)
	a.positions, a.ends = nil, nil
	if len(ends) == 0 {
		return
	}
	g := &scene.Geometry{Streams: []scene.Stream{{Semantic: scene.Position, Width: 3, Values: positions}}}
	if len(positions) > 9*len(ends) {
		corners := make([]int32, len(positions)/3)
		for i := range corners {
			corners[i] = int32(i)
		}
		parts := mesh.Build(&mesh.Polygons{Positions: positions, Corners: corners, Ends: ends}, a.log)
		if len(parts) == 0 {
			return
		}
		g = parts[0].Geometry
	}
	mesh.Weld(g)
	node := plain.Node(cmp.Or(a.name, a.fileName), &scene.Primitive{Geometry: g})
	node.Translation, a.nodes = origin, append(a.nodes, node)
}
