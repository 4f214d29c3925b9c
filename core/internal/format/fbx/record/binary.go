package record

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/meshferry/meshferry/core/internal/diag"
)

const (
	binaryMagic      = "Kaydara FBX Binary"
	byteOrderAt      = 22
	versionAt        = 23
	firstRecordAt    = 27
	firstWideVersion = 7500 // from here on, offsets have 64 bits
)

// IsBinary tells whether a file starts as binary FBX does.
func IsBinary(head []byte) bool { return bytes.HasPrefix(head, []byte(binaryMagic)) }

// unsigned reads a number of 1, 2, 4 or 8 bytes in the file's byte order.
func (t *Tree) unsigned(data []byte, size int) uint64 {
	var value uint64
	switch size {
	case 4:
		value = uint64(binary.LittleEndian.Uint32(data))
	case 8:
		value = binary.LittleEndian.Uint64(data)
	case 2:
		value = uint64(binary.LittleEndian.Uint16(data))
	default:
		value = uint64(data[0])
	}
	if t.bigEndian {
		return bits.ReverseBytes64(value) >> (64 - 8*size)
	}
	return value
}

type binaryParser struct {
	*Tree
	offsetSize int
	arrayBytes int64
}

func (t *Tree) parseBinary() error {
	if len(t.data) < firstRecordAt {
		return diag.Malformed("it ends inside its header; the file is cut short")
	}
	t.bigEndian = t.data[byteOrderAt] != 0
	t.Version = int(t.unsigned(t.data[versionAt:], 4))
	p := binaryParser{Tree: t, offsetSize: 4}
	if t.Version >= firstWideVersion {
		p.offsetSize = 8
	}
	return p.list(firstRecordAt, len(t.data), 1)
}

// list reads records until the end of their parent, or until one of all zeros.
func (p *binaryParser) list(at, end, depth int) (err error) {
	for at < end && err == nil {
		at, err = p.record(at, end, depth)
	}
	return err
}

// record reads one record and returns where the next starts.
func (p *binaryParser) record(at, limit, depth int) (int, error) {
	size := p.offsetSize
	name := at + 3*size + 1
	if name > limit {
		return 0, p.overrun(at, depth)
	}
	end := p.unsigned(p.data[at:], size)
	if end == 0 {
		return limit, nil
	}
	length := p.unsigned(p.data[at+2*size:], size)
	values := name + int(p.data[name-1])
	if end > uint64(limit) || length > end || uint64(values)+length > end {
		return 0, p.overrun(at, depth)
	}
	if depth > diag.MaxRecordDepth {
		return 0, tooDeep()
	}
	children := values + int(length)
	index := p.add(spanOf(name, values), spanOf(values, children))
	// Adding up what the arrays claim refuses a deflate bomb before any of it is inflated.
	if array, ok := p.arrayAt(p.data[values:children]); ok && array.deflated && array.plausible() {
		if p.arrayBytes += array.bytes(); p.arrayBytes > diag.MaxUnpackedBytes {
			return 0, tooMuchInflated()
		}
	}
	err := p.list(children, int(end), depth+1)
	p.close(index)
	return int(end), err
}

func (p *binaryParser) overrun(at, depth int) error {
	if depth == 1 {
		return diag.Malformed("the record at byte %d runs past the end at byte %d; the file is cut short or damaged", at, len(p.data))
	}
	return diag.Malformed("the record at byte %d does not fit in the one that holds it; the file is damaged", at)
}
