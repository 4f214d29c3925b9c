package meshopt

// A triangle stream has one byte of code for each triangle, then what the codes could not hold, then a table.
// The high half of a code is the age of an edge that the triangle shares, and the low half finds its third corner.
const (
	triangleHeader = 0xe1
	tableSize      = 16
	fifoSize       = 16

	noEdge = 0xf

	cornerNext     = 0x0 // the codes between this and the next are ages of vertices
	cornerBefore   = 0xd
	cornerAfter    = 0xe
	cornerExplicit = 0xf

	// Without an edge, the codes below these index the table, which describes the second and third corner.
	startsNext     = 0xfe
	startsExplicit = 0xff
)

// history is what the two sides of a triangle stream both remember.
type history struct {
	edges                [fifoSize][2]uint32
	vertices             [fifoSize]uint32
	edgeHead, vertexHead uint
	next, last           uint32
}

func (h *history) edge(age uint) [2]uint32 { return h.edges[(h.edgeHead-age)%fifoSize] }
func (h *history) vertex(age uint) uint32  { return h.vertices[(h.vertexHead-age)%fifoSize] }

func (h *history) pushEdge(a, b uint32) {
	h.edgeHead++
	h.edges[h.edgeHead%fifoSize] = [2]uint32{a, b}
}

func (h *history) pushVertex(vertex uint32) {
	h.vertexHead++
	h.vertices[h.vertexHead%fifoSize] = vertex
}

// pushLone records a triangle that shares no edge. The halves of `corners` are the codes of b and c.
func (h *history) pushLone(a, b, c uint32, corners byte) {
	h.pushEdge(b, a)
	h.pushEdge(c, b)
	h.pushEdge(a, c)
	h.pushVertex(a)
	if code := corners >> 4; code == cornerNext || code == cornerExplicit {
		h.pushVertex(b)
	}
	if code := corners & 15; code == cornerNext || code == cornerExplicit {
		h.pushVertex(c)
	}
}

type triangleDecoder struct {
	history
	cursor
	table [tableSize]byte
}

func decodeTriangles(data []byte, l Layout) ([]byte, error) {
	if data[0] != triangleHeader {
		return nil, refuseHeader(data[0])
	}
	codesEnd, tableStart := 1+l.Count/3, len(data)-tableSize
	if codesEnd > tableStart {
		return nil, errCutShort
	}
	d := &triangleDecoder{cursor: cursor{rest: data[codesEnd:tableStart]}, table: [tableSize]byte(data[tableStart:])}
	elements := make([]byte, l.Count*l.Stride)
	for i, code := range data[1:codesEnd] {
		a, b, c := d.triangle(code)
		putIndex(elements, 3*i, l.Stride, a)
		putIndex(elements, 3*i+1, l.Stride, b)
		putIndex(elements, 3*i+2, l.Stride, c)
	}
	return d.finish(elements)
}

func (d *triangleDecoder) triangle(code byte) (a, b, c uint32) {
	if code>>4 == noEdge {
		return d.lone(code)
	}
	edge := d.edge(uint(code >> 4))
	switch corner := code & 15; corner {
	case cornerNext, cornerExplicit:
		c = d.corner(corner)
		d.pushVertex(c)
	case cornerBefore, cornerAfter:
		d.last += 2*uint32(corner-cornerBefore) - 1
		c = d.last
		d.pushVertex(c)
	default:
		c = d.vertex(uint(corner))
	}
	d.pushEdge(c, edge[1])
	d.pushEdge(edge[0], c)
	return edge[0], edge[1], c
}

func (d *triangleDecoder) lone(code byte) (a, b, c uint32) {
	first, others := byte(cornerNext), d.table[code&15]
	if code >= startsNext {
		if others = d.byte(); others == 0 {
			d.next = 0
		}
	}
	if code == startsExplicit {
		first = cornerExplicit
	}
	a, b, c = d.corner(first), d.corner(others>>4), d.corner(others&15)
	d.pushLone(a, b, c, others)
	return a, b, c
}

func (d *triangleDecoder) corner(code byte) uint32 {
	switch code {
	case cornerNext:
		d.next++
		return d.next - 1
	case cornerExplicit:
		d.last += unzigzag(d.varint())
		return d.last
	}
	return d.vertex(uint(code - 1))
}
