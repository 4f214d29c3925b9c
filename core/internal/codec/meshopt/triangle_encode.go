package meshopt

import (
	"bytes"
	"encoding/binary"
	"math"
)

// cornerTable has the usual second and third corners of a triangle that shares no edge: new, or very recent.
var cornerTable = [tableSize]byte{0x00, 0x01, 0x10, 0x02, 0x20, 0x03, 0x30, 0x12, 0x21, 0x13, 0x31, 0x23, 0x32, 0x04}

type triangleEncoder struct {
	history
	extra []byte
}

// encodeTriangles does best on vertices that are numbered in order of first use. Meshes may follow one another.
func encodeTriangles(elements []byte, l Layout) []byte {
	out := make([]byte, 1+l.Count/3, l.Count/2+2*tableSize)
	out[0] = triangleHeader
	e := &triangleEncoder{}
	e.forget()
	for i := range l.Count / 3 {
		out[1+i] = e.triangle(indexAt(elements, 3*i, l.Stride), indexAt(elements, 3*i+1, l.Stride), indexAt(elements, 3*i+2, l.Stride))
	}
	return append(append(out, e.extra...), cornerTable[:]...)
}

// forget fills the history with an index that glTF does not allow, so that nothing matches it.
func (e *triangleEncoder) forget() {
	for i := range fifoSize {
		e.edges[i], e.vertices[i] = [2]uint32{math.MaxUint32, math.MaxUint32}, math.MaxUint32
	}
}

func (e *triangleEncoder) triangle(a, b, c uint32) (code byte) {
	if a == 0 && b == 1 && c == 2 && e.next > 0 { // another mesh starts
		e.forget()
		e.next, e.extra = 3, append(e.extra, 0)
		e.pushLone(a, b, c, 0)
		return startsNext
	}
	for age := range uint(noEdge) {
		switch edge := e.edge(age); {
		case edge[0] == a && edge[1] == b:
		case edge[0] == b && edge[1] == c:
			a, b, c = b, c, a
		case edge[0] == c && edge[1] == a:
			a, b, c = c, a, b
		default:
			continue
		}
		code = byte(age<<4) | e.third(c)
		e.pushEdge(c, b)
		e.pushEdge(a, c)
		return code
	}
	return e.lone(a, b, c)
}

func (e *triangleEncoder) third(vertex uint32) (code byte) {
	switch vertex {
	case e.next:
		e.next++
	case e.last + 1:
		code, e.last = cornerAfter, vertex
	case e.last - 1:
		code, e.last = cornerBefore, vertex
	default:
		for age := uint(1); age < cornerBefore; age++ {
			if e.vertex(age) == vertex {
				return byte(age)
			}
		}
		code = e.explicit(vertex)
	}
	e.pushVertex(vertex)
	return code
}

// lone starts at the next vertex if the triangle has it. That also keeps its corners from reading as a restart.
func (e *triangleEncoder) lone(a, b, c uint32) (code byte) {
	if b == e.next {
		a, b, c = b, c, a
	} else if c == e.next {
		a, b, c = c, a, b
	}
	code, start := startsNext, len(e.extra)
	e.extra = append(e.extra, 0)
	if a == e.next {
		e.next++
	} else {
		code = startsExplicit
		e.explicit(a)
	}
	others := e.corner(b)<<4 | e.corner(c)
	if listed := bytes.IndexByte(cornerTable[:], others); listed >= 0 && code == startsNext {
		code, e.extra = noEdge<<4|byte(listed), e.extra[:start]
	} else {
		e.extra[start] = others
	}
	e.pushLone(a, b, c, others)
	return code
}

func (e *triangleEncoder) corner(vertex uint32) (code byte) {
	if vertex == e.next {
		e.next++
		return cornerNext
	}
	for age := range uint(cornerExplicit - 1) {
		if e.vertex(age) == vertex {
			return byte(age + 1)
		}
	}
	return e.explicit(vertex)
}

func (e *triangleEncoder) explicit(vertex uint32) (code byte) {
	e.extra, e.last = binary.AppendUvarint(e.extra, uint64(zigzag(vertex-e.last))), vertex
	return cornerExplicit
}
