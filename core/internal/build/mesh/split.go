package mesh

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// A control point's vertices are searched in a list, which is quick while it is short. The tip of a flat
// cone has thousands, so those past this many go in a hash table.
const maxListed = 24

// A splitter gives corners the same vertex when they have the same control point and attribute values.
type splitter struct {
	polygons *Polygons
	columns  []column // one per attribute
	varying  []column // those that can differ at one control point
	latest   []int32  // for each control point, 1 + its newest vertex
	vertices []splitVertex
	crowded  map[uint32][]int32
	found    []uint32
	corners  []int32
}

type splitVertex struct {
	corner  int32 // the first that used it
	earlier int32 // 1 + the vertex before it at the same control point
}

// A column finds an attribute's value for a corner.
type column struct {
	values  []float32
	width   int
	count   uint32
	index   []int32  // by corner, or by control point; nil when the value is at that number itself
	triples []triple // the values again, if the width is 3
}

// Go compares a struct in place, and an array with a call.
type triple struct{ x, y, z float32 }

// In a browser, fresh memory for each of many small meshes costs more than splitting them.
var splitters = sync.Pool{New: func() any { return new(splitter) }}

const mostPooledPoints = 1 << 12

// release ends the use of a splitter that has finished.
func (s *splitter) release() {
	if len(s.latest) <= mostPooledPoints {
		clear(s.columns)
		clear(s.varying)
		s.polygons = nil
		splitters.Put(s)
	}
}

func newSplitter(p *Polygons, parts int) *splitter {
	points, s := len(p.Positions)/3, splitters.Get().(*splitter)
	// Finishing leaves latest at zero.
	s.polygons, s.latest, s.columns, s.varying = p, slices.Grow(s.latest[:0], points)[:points], s.columns[:0], s.varying[:0]
	s.vertices = slices.Grow(s.vertices, min(len(p.Corners), points+points/4)/max(parts, 1))
	for i := range p.Attributes {
		a := &p.Attributes[i]
		c := column{values: a.Values, width: a.Width, count: uint32(len(a.Values) / a.Width), index: indexOf(p, a)}
		if c.width == 3 {
			c.triples = unsafe.Slice((*triple)(unsafe.Pointer(unsafe.SliceData(c.values))), c.count)
		}
		s.columns = append(s.columns, c)
		if a.Domain == PerCorner || a.Domain == PerPolygon {
			s.varying = append(s.varying, c)
		}
	}
	return s
}

// indexOf returns the attribute's index for every corner or, if it cannot vary there, every control point.
func indexOf(p *Polygons, a *Attribute) []int32 {
	entry := func(item int) int32 {
		if a.Index == nil {
			return int32(item)
		}
		if item < len(a.Index) {
			return a.Index[item]
		}
		return -1
	}
	items := len(p.Corners)
	switch a.Domain {
	case Uniform:
		return slices.Repeat([]int32{entry(0)}, len(p.Positions)/3)
	case PerPolygon:
		index := make([]int32, items)
		for polygon := range p.count() {
			start, end := p.span(polygon)
			for corner := max(start, 0); corner < min(end, items); corner++ {
				index[corner] = entry(polygon)
			}
		}
		return index
	case PerPoint:
		items = len(p.Positions) / 3
	}
	if a.Index == nil || len(a.Index) >= items {
		return a.Index
	}
	return slices.Concat(a.Index, slices.Repeat([]int32{-1}, items-len(a.Index)))
}

var zeros [4]float32

func (c *column) at(item int32) []float32 {
	if c.index != nil {
		item = c.index[item]
	}
	if uint32(item) >= c.count {
		return zeros[:c.width]
	}
	return c.values[int(item)*c.width:][:c.width]
}

// vertexOf returns the vertex of each corner from start to end, valid until its next call.
func (s *splitter) vertexOf(start, end int) []uint32 {
	corners, latest, varying := s.polygons.Corners[start:end], s.latest, s.varying
	s.found = slices.Grow(s.found[:0], len(corners))[:len(corners)]
	for i, point := range corners {
		corner := int32(start + i)
		found, listed := latest[point], 0
		for ; found != 0; listed++ {
			// Most corners have the very values of the first vertex tried, which is seen without a call.
			other, same := s.vertices[found-1], 0
			for same < len(varying) && varying[same].isPlainlySame(corner, other.corner) {
				same++
			}
			if same == len(varying) || s.alike(corner, other.corner, same) {
				break
			}
			found = other.earlier
		}
		if found == 0 && listed >= maxListed {
			found = s.amongCrowd(corner)
		} else if found == 0 {
			s.vertices = append(s.vertices, splitVertex{corner, latest[point]})
			found = int32(len(s.vertices))
			latest[point] = found
		}
		s.found[i] = uint32(found - 1)
	}
	return s.found
}

func (c *column) isPlainlySame(a, b int32) bool {
	if c.index != nil {
		if a, b = c.index[a], c.index[b]; a == b {
			return true
		}
	}
	return uint(a) < uint(len(c.triples)) && uint(b) < uint(len(c.triples)) && c.triples[a] == c.triples[b]
}

// alike compares two corners in the columns from `first` on.
func (s *splitter) alike(a, b int32, first int) bool {
	for i := first; i < len(s.varying); i++ {
		if c := &s.varying[i]; !sameValues(c.at(a), c.at(b)) {
			return false
		}
	}
	return true
}

func (s *splitter) amongCrowd(corner int32) int32 {
	corners := s.polygons.Corners
	hash := uint32(corners[corner])
	for i := range s.varying {
		hash = hashValues(hash, s.varying[i].at(corner))
	}
	for _, found := range s.crowded[hash] {
		if other := s.vertices[found-1].corner; corners[other] == corners[corner] && s.alike(corner, other, 0) {
			return found
		}
	}
	if s.crowded == nil {
		s.crowded = map[uint32][]int32{}
	}
	s.vertices = append(s.vertices, splitVertex{corner: corner})
	s.crowded[hash] = append(s.crowded[hash], int32(len(s.vertices)))
	return int32(len(s.vertices))
}

// finish returns the streams and control points of the vertices so far, and starts afresh.
func (s *splitter) finish() ([]scene.Stream, []int32) {
	p := s.polygons
	s.corners = slices.Grow(s.corners[:0], len(s.vertices))[:len(s.vertices)]
	corners, points := s.corners, make([]int32, len(s.vertices))
	inBlocks(len(points), func(from, to int) {
		for i := from; i < to; i++ {
			corners[i] = s.vertices[i].corner
			points[i] = p.Corners[corners[i]]
			s.latest[points[i]] = 0
		}
	})
	s.vertices, s.crowded = s.vertices[:0], nil

	streams := make([]scene.Stream, 1, 1+len(p.Attributes))
	positions := column{values: p.Positions, width: 3, count: uint32(len(p.Positions) / 3)}
	streams[0] = scene.Stream{Semantic: scene.Position, Width: 3, Values: positions.gather(points)}
	for i := range p.Attributes {
		stream, items := p.Attributes[i].Stream, corners
		if domain := p.Attributes[i].Domain; domain == PerPoint || domain == Uniform {
			items = points
		}
		stream.Values = s.columns[i].gather(items)
		streams = append(streams, stream)
	}
	return streams, points
}

// gather returns the values of the items, one after another.
func (c *column) gather(items []int32) []float32 {
	gathered := make([]float32, len(items)*c.width)
	inBlocks(len(items), func(from, to int) {
		values, index, width := c.values, c.index, c.width
		for i, item := range items[from:to] {
			if index != nil {
				item = index[item]
			}
			if uint32(item) >= c.count {
				continue
			}
			source, at := int(item)*width, (from+i)*width
			switch width {
			case 2:
				gathered[at], gathered[at+1] = values[source], values[source+1]
			case 3:
				gathered[at], gathered[at+1], gathered[at+2] = values[source], values[source+1], values[source+2]
			default:
				copy(gathered[at:], values[source:source+width])
			}
		}
	})
	return gathered
}
