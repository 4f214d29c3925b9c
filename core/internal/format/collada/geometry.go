package collada

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const codeInputDropped diag.Code = "collada-input-dropped"

// No exporter has nearly as many inputs, and each corner costs them all.
const maxInputs = 64

// A shape is a geometry made into vertices, with what its controllers add.
type shape struct {
	name        string
	parts       []part
	origin      vmath.Vec3 // that the positions are measured from
	doubleSided bool
	morph       *morph
	skin        *skin
}

type part struct {
	mesh.Part
	symbol string // that an instance binds a material to
	uvSets []int  // what the file calls each
}

// A batch gathers the primitives of a mesh that have the same inputs, with a group for each symbol.
type batch struct {
	mesh.Polygons
	polygons, corners int
	uvSets            []int
	symbols           []string
	groupOf           map[string]int32
}

// A column is an input that becomes a stream.
type column struct {
	source
	semantic scene.Semantic
	set      int
	offset   int // -1 goes with the vertex
}

// A binormal is a Custom stream until it has given the tangents their sign.
var semantics = map[string]scene.Semantic{
	"NORMAL": scene.Normal, "TEXCOORD": scene.TexCoord, "UV": scene.TexCoord, "COLOR": scene.Color,
	"TEXTANGENT": scene.Tangent, "TEXBINORMAL": scene.Custom,
}

// A meshReader reads one <mesh>.
type meshReader struct {
	*reader
	*shape
	mesh, vertices element
	positions      []float32
	streams        map[[2]int32]*scene.Stream // by source and semantic
	batches        []*batch
	batchOf        map[string]*batch
}

// readGeometry leaves the arenas holding the mesh's positions, which it returns too.
func (r *reader) readGeometry(geometry element) (*shape, []float32) {
	r.read[geometry], r.floats.used, r.wholes.used = true, 0, 0
	s := &shape{name: nameOf(geometry), doubleSided: isTrue(extra(geometry, "double_sided"))}
	m := meshReader{reader: r, shape: s, mesh: geometry.Child("mesh"), streams: map[[2]int32]*scene.Stream{}, batchOf: map[string]*batch{}}
	switch spline := geometry.Child("spline"); {
	case spline.Exists():
		s.parts = r.readSpline(spline)
	case m.mesh.Exists():
		m.readMesh()
	default:
		r.log.WarnAbout(codeSkipped, 1, s.name, "The geometry {} is a B-rep solid or a convex hull, and was left out. Convert it to polygons before you export.")
	}
	return s, m.positions
}

// positionsOf returns the control points of a mesh, and the point that they are measured from.
func (r *reader) positionsOf(m element) ([]float32, vmath.Vec3) {
	r.afford(m.Size())
	s := r.sourceOf(inputOf(m.Child("vertices"), "POSITION"), m)
	// Only map coordinates need the detour through float64, and their first numbers give them away.
	const firstVertex = 96
	text := s.array.Content()
	first, _ := textscan.AppendFloats(r.floats.take(firstVertex/2), text[:min(len(text), firstVertex)])
	if !slices.ContainsFunc(first, func(value float32) bool { return math.Abs(float64(value))*r.metres > plain.Far/2 }) {
		return r.vectors(s, 3, 0), vmath.Vec3{}
	}
	return plain.LocalizeIn(r.metres, itemsOf(r, s, make([]float64, 0, s.room()), 3, 0), r.log)
}

func (m *meshReader) readMesh() {
	m.vertices = m.mesh.Child("vertices")
	m.positions, m.origin = m.positionsOf(m.mesh)
	for e := range m.mesh.Children("") {
		if slices.Contains(primitiveNames, e.Name()) && m.afford(m.vertices.Size()) {
			m.addPrimitive(e)
		}
	}
	if !slices.ContainsFunc(m.batches, func(b *batch) bool { return b.polygons > 0 }) && len(m.positions) > 0 {
		m.addPointCloud()
	}
	for _, b := range m.batches {
		if b.polygons == 0 || !m.afford(len(m.positions)/8) {
			continue
		}
		for _, built := range mesh.Build(&b.Polygons, m.log) {
			settleStreams(built.Geometry)
			m.parts = append(m.parts, part{built, b.symbols[built.Group], b.uvSets})
		}
	}
}

func (m *meshReader) addPointCloud() {
	p := m.primitiveReader(element{})
	points := make([]int32, len(m.positions)/3)
	for i := range points {
		points[i] = int32(i)
	}
	p.addCorners(points)
	p.addPolygons(len(points), 1)
}

func (m *meshReader) addPrimitive(e element) {
	if p := m.primitiveReader(e); p.stride <= maxInputs {
		p.add(e)
	} else {
		m.fail(e.Malformed("<%s> has an input whose offset is past the limit of %d", e.Name(), maxInputs-1))
	}
}

func (m *meshReader) primitiveReader(e element) *primitiveReader {
	p := &primitiveReader{reader: m.reader, owner: m.mesh.Parent(), stride: 1}
	offsetOf := func(in element) int { return max(in.IntAttr("offset", 0), 0) }
	vertexOffset := offsetOf(cmp.Or(inputOf(e, "VERTEX"), inputOf(e, "POSITION")))
	var columns []column
	for in := range m.vertices.Children("input") {
		columns = m.appendColumn(columns, in, -1)
	}
	for in := range e.Children("input") {
		offset := offsetOf(in)
		if p.stride = max(p.stride, offset+1); offset == vertexOffset {
			offset = -1
		}
		columns = m.appendColumn(columns, in, offset)
	}
	order.Stable(columns, func(a, b column) int { return cmp.Or(cmp.Compare(a.semantic, b.semantic), cmp.Compare(a.set, b.set)) })
	columns = slices.CompactFunc(columns, func(a, b column) bool {
		return a.semantic == b.semantic && (a == b || a.semantic != scene.TexCoord && a.semantic != scene.Color)
	})
	p.offsets = append(make([]int, 0, 1+len(columns)), vertexOffset)
	for _, c := range columns {
		p.offsets = append(p.offsets, c.offset)
	}
	p.batch = m.batchFor(columns)
	p.group = p.groupFor(e.Attr("material"))
	return p
}

func (m *meshReader) appendColumn(columns []column, in element, offset int) []column {
	name := in.Attr("semantic")
	semantic, known := semantics[name]
	switch {
	case name == "VERTEX" || name == "POSITION":
	case !known || len(columns) == maxInputs:
		m.log.WarnAbout(codeInputDropped, 1, strings.Clone(name), "glTF has no place for the vertex input {}, which was left out.")
	default:
		if s := m.sourceOf(in, m.mesh); s.array.Text() != "" {
			return append(columns, column{s, semantic, in.IntAttr("set", 0), offset})
		}
	}
	return columns
}

func (m *meshReader) batchFor(columns []column) *batch {
	key := make([]byte, 0, 64)
	for _, c := range columns {
		for _, field := range [...]int{int(c.Number()), int(c.semantic), c.set, min(c.offset, 0)} {
			key = binary.AppendVarint(key, int64(field))
		}
	}
	if b := m.batchOf[string(key)]; b != nil {
		return b
	}
	b := &batch{Polygons: mesh.Polygons{Positions: m.positions, Attributes: make([]mesh.Attribute, len(columns))}}
	m.batches, m.batchOf[string(key)] = append(m.batches, b), b
	for i, c := range columns {
		if b.Attributes[i].Stream = m.stream(c); c.offset >= 0 {
			b.Attributes[i].Domain = mesh.PerCorner
		}
		if c.semantic == scene.TexCoord {
			b.uvSets = append(b.uvSets, c.set)
		}
	}
	return b
}

func (b *batch) groupFor(symbol string) int32 {
	if len(b.symbols) == 0 {
		b.symbols = []string{symbol}
	}
	if symbol == b.symbols[0] {
		return 0
	}
	if b.groupOf == nil {
		b.groupOf = map[string]int32{}
	}
	if b.groupOf[symbol] == 0 {
		b.groupOf[symbol], b.symbols = int32(len(b.symbols)), append(b.symbols, symbol)
	}
	return b.groupOf[symbol]
}

func (m *meshReader) stream(c column) scene.Stream {
	key := [2]int32{c.Number(), int32(c.semantic)}
	if known := m.streams[key]; known != nil {
		return *known
	}
	var stream scene.Stream
	switch c.semantic {
	case scene.Color:
		stream = plain.Colors(m.vectors(c.source, 4, plain.Unset), 0)
	case scene.TexCoord:
		stream = scene.Stream{Semantic: c.semantic, Width: 2, Values: m.vectors(c.source, 2, 0)}
	case scene.Tangent:
		stream = scene.Stream{Semantic: c.semantic, Width: 4, Values: m.vectors(c.source, 4, 1)}
	default:
		stream = scene.Stream{Semantic: c.semantic, Width: 3, Values: m.vectors(c.source, 3, 0)}
	}
	m.streams[key] = &stream
	return stream
}

// settleStreams turns V over, signs the tangents by the binormals, and drops what has no effect.
func settleStreams(g *scene.Geometry) {
	for _, stream := range g.Streams {
		for v := 1; stream.Semantic == scene.TexCoord && v < len(stream.Values); v += 2 {
			stream.Values[v] = 1 - stream.Values[v]
		}
	}
	normals, tangents, binormals := g.Values(scene.Normal, 0), g.Values(scene.Tangent, 0), g.Values(scene.Custom, 0)
	if normals == nil || binormals == nil {
		plain.Drop(g, scene.Tangent)
	} else {
		for vertex := range len(tangents) / 4 {
			side := vmath.At(normals, vertex).Cross(vmath.At(tangents[4*vertex:], 0)).Dot(vmath.At(binormals, vertex))
			tangents[4*vertex+3] = float32(math.Copysign(1, side+0))
		}
	}
	if plain.Drop(g, scene.Custom); g.Sets(scene.Color) == 1 {
		plain.DropWhite(g)
	}
}
