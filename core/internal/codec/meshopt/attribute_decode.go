package meshopt

import (
	"encoding/binary"
	"math/bits"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// An attribute stream is blocks of elements. A block has one plane for each byte of an element, and a plane has
// the differences from element to element in groups of 16. Four planes are a channel.
const (
	attributeHeader = 0xa0 // plus the version
	groupSize       = 16
	maxBlock        = 256
	highBits        = 0x80808080
	lowBits         = 0x01010101
)

// The ways in which version 1 predicts a channel.
const (
	byteDeltas = iota
	shortDeltas
	rotatedXor
)

// The controls of version 1 that have no groups.
const (
	zeroPlane    = 2
	literalPlane = 3
)

var (
	minTail = [2]int{32, 24} // by version
	// The bits of a difference, by a group's header: in version 0, and by control in version 1.
	version0Widths = [4]int{0, 2, 4, 8}
	version1Widths = [2][4]int{{0, 1, 2, 4}, {1, 2, 4, 8}}
)

type plane [maxBlock]byte

func blockLength(stride int) int { return min(8192/stride&^(groupSize-1), maxBlock) }

func divideUp(count, size int) int { return (count + size - 1) / size }

type attributeDecoder struct {
	rest            []byte
	version, stride int
	previous        [maxStride / 4]uint32 // by channel
	predictions     [maxStride / 4]byte
	planes          [4]plane
}

func decodeAttributes(data []byte, l Layout) ([]byte, error) {
	d := &attributeDecoder{version: int(data[0]) - attributeHeader, stride: l.Stride}
	if d.version != 0 && d.version != 1 {
		return nil, refuseHeader(data[0])
	}
	channels, perBlock := l.Stride/4, blockLength(l.Stride)
	tailSize := l.Stride + d.version*channels
	end := len(data) - max(tailSize, minTail[d.version])
	if end-1 < divideUp(l.Count, perBlock)*channels { // a block takes a byte per channel at least
		return nil, errCutShort
	}
	tail := data[len(data)-tailSize:]
	copy(d.predictions[:], tail[l.Stride:])
	for channel, prediction := range d.predictions[:channels] {
		if prediction > shortDeltas && prediction&15 != rotatedXor {
			return nil, diag.Malformed("it has the unknown channel mode %d", prediction)
		}
		d.previous[channel] = binary.LittleEndian.Uint32(tail[4*channel:])
	}
	d.rest = data[1:end]
	elements := make([]byte, l.Count*l.Stride)
	for at := 0; at < l.Count; at += perBlock {
		if !d.block(elements[at*l.Stride:], min(perBlock, l.Count-at)) {
			return nil, errCutShort
		}
	}
	if len(d.rest) > 0 {
		return nil, errTooLong
	}
	return elements, nil
}

func (d *attributeDecoder) take(size int) (data []byte, there bool) {
	if size > len(d.rest) {
		return nil, false
	}
	data, d.rest = d.rest[:size], d.rest[size:]
	return data, true
}

func (d *attributeDecoder) block(dst []byte, count int) bool {
	controls, there := d.take(d.version * d.stride / 4)
	for channel := 0; there && channel < d.stride/4; channel++ {
		for i := 0; there && i < 4; i++ {
			if d.version == 0 {
				there = d.groups(&d.planes[i], count, &version0Widths)
			} else {
				there = d.controlled(&d.planes[i], count, controls[channel]>>(2*i)&3)
			}
		}
		d.accumulate(dst[4*channel:], count, channel)
	}
	return there
}

func (d *attributeDecoder) controlled(p *plane, count int, control byte) bool {
	switch control {
	case zeroPlane:
		*p = plane{}
		return true
	case literalPlane:
		data, there := d.take(count)
		copy(p[:], data)
		return there
	}
	return d.groups(p, count, &version1Widths[control])
}

func (d *attributeDecoder) groups(p *plane, count int, widths *[4]int) bool {
	headers, there := d.take(divideUp(count, 4*groupSize))
	for g := 0; there && g*groupSize < count; g++ {
		there = d.group((*[groupSize]byte)(p[g*groupSize:]), widths[headers[g/4]>>(g%4*2)&3])
	}
	return there
}

// group reads differences of `width` bits. One with all its bits set stands for a whole byte that follows them.
func (d *attributeDecoder) group(dst *[groupSize]byte, width int) bool {
	packed, there := d.take(2 * width)
	if !there || width == 0 || width == 8 {
		*dst = [groupSize]byte{}
		copy(dst[:], packed)
		return there
	}
	escape, order := byte(1<<width-1), 8-width // the first difference is in a byte's high bits
	if width == 1 {
		order = 0
	}
	rest := d.rest
	for i := range dst {
		value := packed[i*width>>3] >> (i*width&7 ^ order) & escape
		if value == escape {
			if len(rest) == 0 {
				return false
			}
			value, rest = rest[0], rest[1:]
		}
		dst[i] = value
	}
	d.rest = rest
	return true
}

// accumulate adds up the differences of one channel. Bytes and shorts are added side by side in a word.
func (d *attributeDecoder) accumulate(dst []byte, count, channel int) {
	value, prediction := d.previous[channel], d.predictions[channel]
	var low, high, ones uint32 = lowBits, highBits, 0xff
	if prediction == shortDeltas {
		low, high, ones = 0x00010001, 0x80008000, 0xffff
	}
	for i := range count {
		word := uint32(d.planes[0][i]) | uint32(d.planes[1][i])<<8 | uint32(d.planes[2][i])<<16 | uint32(d.planes[3][i])<<24
		if prediction&15 == rotatedXor {
			value ^= bits.RotateLeft32(word, -int(prediction>>4))
		} else {
			delta := word>>1&^high ^ (word&low)*ones
			value = (value&^high + delta&^high) ^ (value^delta)&high
		}
		binary.LittleEndian.PutUint32(dst[i*d.stride:], value)
	}
	d.previous[channel] = value
}
