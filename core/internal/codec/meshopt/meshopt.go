// Package meshopt decodes the buffer views of glTF's EXT_meshopt_compression and KHR_meshopt_compression,
// and encodes those of the first.
package meshopt

import "github.com/meshferry/meshferry/core/internal/diag"

// The modes, as glTF spells them.
const (
	Attributes = "ATTRIBUTES"
	Triangles  = "TRIANGLES"
	Indices    = "INDICES"
)

// The filters. No filter is "" or "NONE".
const (
	Octahedral  = "OCTAHEDRAL"
	Quaternion  = "QUATERNION"
	Exponential = "EXPONENTIAL"
	Color       = "COLOR"
)

const maxStride = 256

// Layout says what a stream holds: Count elements of Stride bytes.
type Layout struct {
	Mode, Filter  string
	Count, Stride int
}

var (
	errCutShort = diag.Malformed("it ends too early")
	errTooLong  = diag.Malformed("it does not end where its elements do")
)

func refuseHeader(header byte) error {
	return diag.Malformed("it starts with the byte %#x, which is no known version of its mode", header)
}

func (l Layout) valid() bool {
	plain := l.Filter == "" || l.Filter == "NONE"
	switch {
	case l.Count < 0:
		return false
	case l.Mode == Indices, l.Mode == Triangles && l.Count%3 == 0:
		return plain && (l.Stride == 2 || l.Stride == 4)
	case l.Mode != Attributes || l.Stride < 4 || l.Stride > maxStride || l.Stride%4 != 0:
		return false
	case l.Filter == Octahedral || l.Filter == Color:
		return l.Stride <= 8
	case l.Filter == Quaternion:
		return l.Stride == 8
	}
	return plain || l.Filter == Exponential
}

// Decode returns the elements of a stream, with its filter applied. It allocates only what the data can fill.
func Decode(data []byte, l Layout) ([]byte, error) {
	switch {
	case !l.valid():
		return nil, diag.Malformed("the mode %.20q and filter %.20q do not allow %d elements of %d bytes", l.Mode, l.Filter, l.Count, l.Stride)
	case len(data) == 0:
		return nil, errCutShort
	case l.Mode == Triangles:
		return decodeTriangles(data, l)
	case l.Mode == Indices:
		return decodeSequence(data, l)
	}
	elements, err := decodeAttributes(data, l)
	if err == nil {
		ApplyFilter(elements, l)
	}
	return elements, err
}

// Encode compresses elements, which are in the form that their filter reads. Triangles may come back
// starting at another corner; all else is exact.
func Encode(elements []byte, l Layout) []byte {
	switch l.Mode {
	case Triangles:
		return encodeTriangles(elements, l)
	case Indices:
		return encodeSequence(elements, l)
	}
	return encodeAttributes(elements, l)
}
