// Package draco decodes the Draco streams that glTF files hold: meshes of bitstream 2.2, and point clouds
// of bitstream 2.3.
package draco

import (
	"bytes"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// Mesh is a decoded stream. Its points are numbered as Draco's own decoder numbers them, so data that a
// file keeps outside the stream, such as morph targets, still fits.
type Mesh struct {
	Points     int
	Indices    []uint32 // three for each triangle; nil for a point cloud
	Attributes []Attribute
}

// Attribute returns the attribute with a unique id, or nil.
func (m *Mesh) Attribute(id int) *Attribute {
	for i := range m.Attributes {
		if m.Attributes[i].ID == id {
			return &m.Attributes[i]
		}
	}
	return nil
}

// Attribute has Components values for every point.
type Attribute struct {
	ID         int
	Type       Type
	Components int
	Normalized bool
	Floats     []float32 // if the Type is Float32
	Ints       []int32   // otherwise; a Uint32 as its bits
}

// Type is how the values of an attribute were stored before they were encoded.
type Type uint8

// The types, as the stream numbers them.
const (
	Int8    Type = 1
	Uint8   Type = 2
	Int16   Type = 3
	Uint16  Type = 4
	Int32   Type = 5
	Uint32  Type = 6
	Float32 Type = 9
)

// size is in bytes, and 0 for a type that glTF does not have.
func (t Type) size() int {
	switch t {
	case Int8, Uint8:
		return 1
	case Int16, Uint16:
		return 2
	case Int32, Uint32, Float32:
		return 4
	}
	return 0
}

func (t Type) signed() bool { return t == Int8 || t == Int16 || t == Int32 }

// What the header may say.
const (
	pointCloud, triangleMesh = 0, 1
	sequential               = 0 // otherwise edgebreaker for a mesh, and a k-d tree for a point cloud
	hasMetadata              = 0x8000
)

// Decode decodes one stream. An error is a *diag.Error.
func Decode(data []byte) (*Mesh, error) {
	rest, found := bytes.CutPrefix(data, []byte("DRACO"))
	if !found {
		return nil, diag.Malformed("the Draco data does not start with its signature")
	}
	in := newInput(rest)
	major, minor, kind, method, flags := in.byte(), in.byte(), in.byte(), in.byte(), in.fixed(2)
	switch {
	case in.err != nil:
	case kind > triangleMesh || method > 1:
		in.damaged(partHeader)
	case major != 2 || minor != 2 && kind == triangleMesh || minor != 3 && kind == pointCloud:
		in.fail(diag.Unsupported("the Draco data is of version %d.%d, which glTF does not use; compress the model again with a current Draco", major, minor))
	case flags&hasMetadata != 0:
		skipMetadata(in)
	}
	d := decoder{input: in}
	switch {
	case in.err != nil:
	case kind == pointCloud:
		d.mesh.Points = in.checked(in.fixed(4))
	case method == sequential:
		d.readIndexList()
	default:
		d.readEdgebreaker()
	}
	d.readAttributes(kind == pointCloud && method != sequential)
	if in.err != nil {
		return nil, in.err
	}
	return &d.mesh, nil
}

type decoder struct {
	*input
	mesh Mesh

	// The rest is for edgebreaker meshes.
	surface     *surface
	layers      []*surface // the surface as cut along the seams of an attribute
	pointCorner []int32    // one corner of each point
	positions   *positions
}

// skipMetadata passes over trees of named values, which mean nothing in glTF.
func skipMetadata(in *input) {
	for ofAttributes := in.count(); ofAttributes >= 0 && in.err == nil; ofAttributes-- {
		if ofAttributes > 0 {
			in.varint() // The last tree is the whole stream's, and has no attribute's id.
		}
		for pending := int64(1); pending > 0 && in.err == nil; {
			for entries := in.count(); entries > 0 && in.err == nil; entries-- {
				in.take(in.byte())
				in.take(in.count())
			}
			if pending += int64(in.count()) - 1; pending > 0 {
				in.take(in.byte())
			}
		}
	}
}
