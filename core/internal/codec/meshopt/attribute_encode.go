package meshopt

import (
	"encoding/binary"
	"slices"
)

// attributeEncoder writes version 0, which every viewer with the extension reads.
type attributeEncoder struct {
	out      []byte
	stride   int
	previous [maxStride / 4]uint32 // by channel
	deltas   [maxBlock]uint32      // of one channel, a plane in each byte
	// By group, with a plane in each byte: how many differences are not 0, need over 2 bits, and need over 4.
	changed, over2, over4 [maxBlock / groupSize]uint32
}

func encodeAttributes(elements []byte, l Layout) []byte {
	e := &attributeEncoder{out: append(make([]byte, 0, len(elements)/4), attributeHeader), stride: l.Stride}
	tail := make([]byte, max(l.Stride, minTail[0]))
	baseline := tail[len(tail)-l.Stride:]
	copy(baseline, elements)
	for channel := range l.Stride / 4 {
		e.previous[channel] = binary.LittleEndian.Uint32(baseline[4*channel:])
	}
	for block := range slices.Chunk(elements, blockLength(l.Stride)*l.Stride) {
		count := len(block) / l.Stride
		groups := divideUp(count, groupSize)
		for channel := range l.Stride / 4 {
			e.subtract(block[4*channel:], count, channel)
			e.tally(groups)
			for shift := uint(0); shift < 32; shift += 8 {
				e.plane(groups, shift)
			}
		}
	}
	return append(e.out, tail...)
}

// subtract finds the zigzag differences of four bytes at a time.
func (e *attributeEncoder) subtract(src []byte, count, channel int) {
	previous, stride := e.previous[channel], e.stride
	for i := range e.deltas[:count] {
		value := binary.LittleEndian.Uint32(src[i*stride:])
		delta := ((value | highBits) - previous&^highBits) ^ (value^^previous)&highBits
		e.deltas[i], previous = delta<<1&^lowBits^(delta>>7&lowBits)*0xff, value
	}
	clear(e.deltas[count:])
	e.previous[channel] = previous
}

// atLeast has 1 in each byte where the word's is at least the limit.
func atLeast(word, limit uint32) uint32 {
	return ((word&^highBits + (0x80-limit)*lowBits) | word) >> 7 & lowBits
}

func (e *attributeEncoder) tally(groups int) {
	for g := range groups {
		var changed, over2, over4 uint32
		for _, word := range e.deltas[g*groupSize:][:groupSize] {
			changed, over2, over4 = changed+atLeast(word, 1), over2+atLeast(word, 3), over4+atLeast(word, 15)
		}
		e.changed[g], e.over2[g], e.over4[g] = changed, over2, over4
	}
}

// plane writes each group in the width that takes the fewest bytes.
func (e *attributeEncoder) plane(groups int, shift uint) {
	const room = 2 * maxBlock
	if cap(e.out)-len(e.out) < room {
		e.out = slices.Grow(e.out, len(e.out)+room)
	}
	dst := e.out[len(e.out):][:room]
	end := divideUp(groups, 4)
	clear(dst[:end])
	for g := range groups {
		if byte(e.changed[g]>>shift) == 0 {
			continue
		}
		header, size2, size4 := 3, 4+byte(e.over2[g]>>shift), 8+byte(e.over4[g]>>shift)
		if size2 <= size4 && size2 < groupSize {
			header = 1
		} else if size4 < groupSize {
			header = 2
		}
		dst[g/4] |= byte(header << (g % 4 * 2))
		end += packGroup(dst[end:], (*[groupSize]uint32)(e.deltas[g*groupSize:]), shift, uint(version0Widths[header]))
	}
	e.out = e.out[:len(e.out)+end]
}

func packGroup(dst []byte, deltas *[groupSize]uint32, shift, width uint) (size int) {
	if width == 8 {
		for i, word := range deltas {
			dst[i] = byte(word >> (shift & 31))
		}
		return groupSize
	}
	var packed uint64
	escape, size := byte(1<<width-1), int(2*width)
	for _, word := range deltas {
		value := byte(word >> (shift & 31))
		if value >= escape {
			dst[size], value = value, escape
			size++
		}
		packed = packed<<(width&7) | uint64(value)
	}
	if width == 2 {
		binary.BigEndian.PutUint32(dst, uint32(packed))
	} else {
		binary.BigEndian.PutUint64(dst, packed)
	}
	return size
}
