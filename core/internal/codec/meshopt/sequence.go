package meshopt

import "encoding/binary"

const (
	sequenceHeader = 0xd1
	sequenceTail   = 4
	maxVarint      = 5
)

func zigzag(delta uint32) uint32   { return delta<<1 ^ uint32(int32(delta)>>31) }
func unzigzag(value uint32) uint32 { return value>>1 ^ -(value & 1) }

func indexAt(elements []byte, i, stride int) uint32 {
	if stride == 2 {
		return uint32(binary.LittleEndian.Uint16(elements[2*i:]))
	}
	return binary.LittleEndian.Uint32(elements[4*i:])
}

func putIndex(elements []byte, i, stride int, index uint32) {
	if stride == 2 {
		binary.LittleEndian.PutUint16(elements[2*i:], uint16(index))
	} else {
		binary.LittleEndian.PutUint32(elements[4*i:], index)
	}
}

// A cursor reads zeros once its data has run out, and remembers that it did.
type cursor struct {
	rest    []byte
	starved bool
}

func (c *cursor) byte() byte {
	if len(c.rest) == 0 {
		c.starved = true
		return 0
	}
	value := c.rest[0]
	c.rest = c.rest[1:]
	return value
}

func (c *cursor) varint() (value uint32) {
	for i := range maxVarint {
		part := c.byte()
		if value |= uint32(part&0x7f) << (7 * i); part < 0x80 {
			break
		}
	}
	return value
}

// finish returns the elements if they took exactly all of the data.
func (c *cursor) finish(elements []byte) ([]byte, error) {
	switch {
	case c.starved:
		return nil, errCutShort
	case len(c.rest) > 0:
		return nil, errTooLong
	}
	return elements, nil
}

func decodeSequence(data []byte, l Layout) ([]byte, error) {
	if data[0] != sequenceHeader {
		return nil, refuseHeader(data[0])
	}
	if len(data) < 1+l.Count+sequenceTail {
		return nil, errCutShort
	}
	c, elements := cursor{rest: data[1 : len(data)-sequenceTail]}, make([]byte, l.Count*l.Stride)
	var last [2]uint32
	for i := range l.Count {
		value := c.varint()
		last[value&1] += unzigzag(value >> 1)
		putIndex(elements, i, l.Stride, last[value&1])
	}
	return c.finish(elements)
}

// encodeSequence leaves its baseline for the other one where a step would not fit in one byte.
func encodeSequence(elements []byte, l Layout) []byte {
	out := append(make([]byte, 0, l.Count+l.Count/4), sequenceHeader)
	var last [2]uint32
	var baseline uint32
	for i := range l.Count {
		index := indexAt(elements, i, l.Stride)
		if zigzag(index-last[baseline]) >= 64 {
			baseline ^= 1
		}
		out = binary.AppendUvarint(out, uint64(zigzag(index-last[baseline])<<1|baseline))
		last[baseline] = index
	}
	return append(out, make([]byte, sequenceTail)...)
}
