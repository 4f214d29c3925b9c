// Package enginemesh reads and writes the .mesh files of the engine in the book cpp-game-engine-book:
// a header, vertices of float32 and triangles of 16-bit indices, little-endian and unpadded.
package enginemesh

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	magicSize = 4
	// maxIndices is a whole number of triangles, and a file never has more vertices than indices.
	maxIndices = math.MaxUint16
)

type layout struct {
	name     string
	magic    string
	nameSize int
	fields   []scene.Stream // of a vertex, without values
}

var allFields = []scene.Stream{
	{Semantic: scene.Position, Width: 3}, {Semantic: scene.Color, Width: 4}, {Semantic: scene.TexCoord, Width: 2},
	{Semantic: scene.Normal, Width: 3},
}

var layouts = []layout{
	{name: "basic", magic: "mesh", fields: allFields[:3]},
	{name: "named", magic: "Mesh", nameSize: 32, fields: allFields[:3]},
	{name: "normals", magic: "Mesh", nameSize: 32, fields: allFields},
}

func (l *layout) hasNormals() bool { return len(l.fields) == len(allFields) }

func (l *layout) headerSize() int { return magicSize + l.nameSize + 2 + 2 }

func (l *layout) vertexSize() int {
	size := 0
	for _, field := range l.fields {
		size += 4 * field.Width
	}
	return size
}

func (l *layout) fileSize(vertices, indices int) int {
	return l.headerSize() + vertices*l.vertexSize() + 2*indices
}

// counts reads a header, if `head` starts with one of this layout.
func (l *layout) counts(head []byte) (vertices, indices int, ok bool) {
	if len(head) < l.headerSize() || !bytes.HasPrefix(head, []byte(l.magic)) {
		return 0, 0, false
	}
	counts := head[magicSize+l.nameSize:]
	return int(binary.LittleEndian.Uint16(counts)), int(binary.LittleEndian.Uint16(counts[2:])), true
}

// recognize tells the layouts apart by the magic and the exact size. It returns nil if none fits.
func recognize(head []byte, size int64) *layout {
	for i := range layouts {
		l := &layouts[i]
		if vertices, indices, ok := l.counts(head); ok && int64(l.fileSize(vertices, indices)) == size {
			return l
		}
	}
	return nil
}

// flipV turns the engine's V, which counts from the bottom, into glTF's or back.
func flipV(uvs []float32) {
	for i := 1; i < len(uvs); i += 2 {
		uvs[i] = 1 - uvs[i]
	}
}
