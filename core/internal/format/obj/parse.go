package obj

import (
	"bytes"
	"io"
	"math"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// absent is the index of a UV or normal that a corner does not have.
const absent = -1

// A parser gathers the statements of one OBJ file.
type parser struct {
	log  *diag.Log
	line int
	// continued holds the start of a statement whose line ended in a backslash.
	continued []byte
	numbers   [8]float64
	triples   []int64

	digits                  plain.Digits
	positions, uvs, normals []float32
	colors                  []float32 // RGBA; may end before the positions do
	painted                 []float32 // RGBA from ZBrush's comments

	// One entry per corner. The last two end with the last polygon that has any.
	points, uvIndex, normalIndex []int32
	// One entry per polygon.
	ends, partIndex, smoothingGroups []int32

	smoothing int32
	libraries []string
	outline
}

func parse(r io.Reader, size int64, log *diag.Log) (*parser, error) {
	p := &parser{log: log, outline: newOutline()}
	values := newForecast(&p.positions, &p.uvs, &p.normals, &p.colors)
	indices := newForecast(&p.points, &p.uvIndex, &p.normalIndex, &p.ends, &p.partIndex, &p.smoothingGroups)
	chunks := textscan.NewChunks(r)
	for text := chunks.Next(); text != nil; text = chunks.Next() {
		if err := p.lines(text); err != nil {
			return nil, err
		}
		chunksLeft := float64(size-chunks.Consumed()) / float64(len(text))
		values.update(chunksLeft)
		indices.update(chunksLeft)
		log.Progress(parseShare * float64(chunks.Consumed()) / float64(size+1))
	}
	if err := chunks.Err(); err != nil {
		return nil, err
	}
	return p, p.lines([]byte{'\n'}) // Ends a statement that the last line left open.
}

// lines reads the geometry statements of a usual spelling in place, and hands all others to anyLine.
func (p *parser) lines(text []byte) error {
	for at := 0; at < len(text); {
		p.line++
		end, done := at, false
		if len(p.continued) == 0 {
			switch {
			case text[at] == 'f' && text[at+1] == ' ':
				end, done = p.face(text, at+2)
			case text[at] != 'v':
			case text[at+1] == ' ':
				end, done = p.position(text, at+2)
			case text[at+1] == 't' && text[at+2] == ' ':
				end, done = p.uv(text, at+3)
			case text[at+1] == 'n' && text[at+2] == ' ':
				end, done = p.normal(text, at+3)
			}
		}
		end = textscan.LineEnd(text, end)
		if !done {
			if err := p.anyLine(text[at : end+1]); err != nil {
				return err
			}
		}
		at = textscan.NextLine(text, end)
	}
	return nil
}

// anyLine reads one line, which includes its end.
func (p *parser) anyLine(line []byte) error {
	start, continues := bytes.CutSuffix(bytes.TrimSpace(line), []byte{'\\'})
	if continues && bytes.IndexByte(start, '#') < 0 {
		p.continued = append(append(p.continued, start...), ' ')
		return nil
	}
	if len(p.continued) > 0 {
		line = append(p.continued, line...)
		p.continued = line[:0]
	}
	return p.statement(line)
}

// Files may be padded with NUL, or end in DOS's mark.
func endsStatement(c byte) bool { return c == '\n' || c == '\r' || c == '#' || c == 0 || c == '\x1a' }

// Each of the following reads the rest of a statement and returns where it stopped. If the statement is
// not whole and sound, it changes nothing and returns false.

func (p *parser) position(text []byte, at int) (int, bool) {
	n := &p.numbers
	count, end := textscan.Floats(text, at, n[:])
	if count < 3 || !endsStatement(text[end]) {
		return end, false
	}
	p.digits.Keep(len(p.positions)/3, n[0], n[1], n[2])
	if count >= 6 { // A fourth number alone is the weight of a control point, which polygons do not use.
		alpha := plain.Unset
		if count == 7 {
			alpha = float32(n[6])
		}
		p.colors = plain.Pad(p.colors, len(p.positions)/3*4, plain.Unset)
		p.colors = append(p.colors, float32(n[3]), float32(n[4]), float32(n[5]), alpha)
	}
	p.positions = append(p.positions, float32(n[0]), float32(n[1]), float32(n[2]))
	return end, true
}

func (p *parser) uv(text []byte, at int) (int, bool) {
	n := &p.numbers
	n[1] = 0
	count, end := textscan.Floats(text, at, n[:])
	if count < 1 || !endsStatement(text[end]) {
		return end, false
	}
	p.uvs = append(p.uvs, float32(n[0]), float32(1-n[1]))
	return end, true
}

func (p *parser) normal(text []byte, at int) (int, bool) {
	n := &p.numbers
	count, end := textscan.Floats(text, at, n[:])
	if count < 3 || !endsStatement(text[end]) {
		return end, false
	}
	p.normals = append(p.normals, float32(n[0]), float32(n[1]), float32(n[2]))
	return end, true
}

func (p *parser) face(text []byte, at int) (int, bool) {
	end, sound := p.corners(text, at)
	if sound && len(p.triples) > 0 {
		p.addPolygon(p.triples)
	}
	return end, sound
}

// chain reads a list of corners, of which every `span` in a row make a line or a point.
func (p *parser) chain(text []byte, at, span int) (int, bool) {
	end, sound := p.corners(text, at)
	for first := 0; sound && first+3*span <= len(p.triples); first += 3 {
		p.addPolygon(p.triples[first : first+3*span])
	}
	return end, sound
}

func (p *parser) corners(text []byte, at int) (int, bool) {
	triples, end := textscan.IntTriples(text, at, p.triples[:0])
	p.triples = triples
	for i := 0; i < len(triples); i += 3 {
		if triples[i] == 0 {
			return end, false
		}
	}
	return end, endsStatement(text[end])
}

func (p *parser) addPolygon(triples []int64) {
	if p.currentPart == absent {
		p.openPart()
	}
	part, first := &p.parts[p.currentPart], len(p.points)
	p.points = appendIndices(p.points, triples, len(p.positions)/3)
	var anyUV, anyNormal int64
	for i := 0; i+2 < len(triples); i += 3 {
		anyUV, anyNormal = anyUV|triples[i+1], anyNormal|triples[i+2]
	}
	if anyUV != 0 {
		part.hasUVs = true
		p.uvIndex = appendIndices(plain.Pad(p.uvIndex, first, absent), triples[1:], len(p.uvs)/2)
	}
	if anyNormal != 0 {
		part.hasNormals = true
		p.normalIndex = appendIndices(plain.Pad(p.normalIndex, first, absent), triples[2:], len(p.normals)/3)
	}
	if p.smoothing != 0 {
		part.smooth = true
	}
	p.ends = append(p.ends, int32(len(p.points)))
	p.partIndex = append(p.partIndex, p.currentPart)
	p.smoothingGroups = append(p.smoothingGroups, p.smoothing)
}

// appendIndices takes every third number. Those of a file count from 1, or back from the `known` items that
// have been read; 0 becomes absent, and one that cannot exist becomes too large to.
func appendIndices(indices []int32, numbers []int64, known int) []int32 {
	for i := 0; i < len(numbers); i += 3 {
		index := numbers[i] - 1
		if uint64(numbers[i]) > math.MaxInt32 {
			if index = numbers[i] + int64(known); uint64(index) >= uint64(known) {
				index = math.MaxInt32
			}
		}
		indices = append(indices, int32(index))
	}
	return indices
}
