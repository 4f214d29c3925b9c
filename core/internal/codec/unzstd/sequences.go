package unzstd

import "encoding/binary"

// An alphabet is the symbols of one of a sequence's three numbers. Each symbol stands for a range that starts where the
// one before ends, and is followed by the bits that choose within it.
type alphabet struct {
	first        uint64
	extraBits    []uint8
	mostAccuracy int
	// The distribution that a block may use without describing one.
	usual         []int16
	usualAccuracy int
}

// The alphabets of literal lengths, offsets and match lengths.
var alphabets = [3]alphabet{
	{
		0, append(make([]uint8, 16), 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16), 9,
		[]int16{4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1}, 6,
	},
	{
		1, []uint8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31}, 8,
		[]int16{1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1}, 5,
	},
	{
		3, append(make([]uint8, 32), 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16), 9,
		[]int16{
			1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
			1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1,
		}, 6,
	},
}

// A sequenceCode packs all that a state means into one word: from the lowest byte up, the bits that the next state takes,
// the extra bits of the value, two bytes for the base of the next state, and four for that of the value.
type sequenceCode struct {
	entries  [1 << maxAccuracy]uint64
	accuracy int
	isSet    bool
}

const stateMask = 1<<maxAccuracy - 1

// readCode returns where the code's description ends, or -1.
func (d *Decoder) readCode(code *sequenceCode, a *alphabet, mode byte, at, end int) int {
	const usual, single, described = 0, 1, 2
	var table [1 << maxAccuracy]state
	switch mode {
	case usual:
		code.accuracy = a.usualAccuracy
		spread(&table, a.usual, a.usualAccuracy)
	case single:
		if code.accuracy, table[0].symbol, at = 0, d.in[at], at+1; at > end || int(table[0].symbol) >= len(a.extraBits) {
			return -1
		}
	case described:
		var counts [64]int16
		if code.accuracy, at = d.readDistribution(counts[:len(a.extraBits)], at, end, a.mostAccuracy); at < 0 {
			return -1
		}
		spread(&table, counts[:], code.accuracy)
	default:
		if !code.isSet {
			return -1
		}
		return at
	}
	var meanings [64]uint64
	value := a.first
	for symbol, extra := range a.extraBits {
		meanings[symbol], value = value<<32|uint64(extra)<<8, value+1<<extra
	}
	for i, s := range table[:1<<code.accuracy] {
		code.entries[i] = meanings[s.symbol] | uint64(s.base)<<16 | uint64(s.bits)
	}
	code.isSet = true
	return at
}

// readSequences decodes the second part of a block, from `at` to `end`. It returns the new end of out, or -1.
func (d *Decoder) readSequences(out []byte, written, literals, at, end int) int {
	count, used := int(d.in[at]), 0
	switch at++; {
	case count == 255:
		count, at = int(binary.LittleEndian.Uint16(d.in[at:]))+0x7F00, at+2
	case count >= 128:
		count, at = (count-128)<<8+int(d.in[at]), at+1
	}
	if count > 0 {
		modes := d.in[at]
		at++
		for i := 0; i < len(d.codes) && at >= 0; i++ {
			at = d.readCode(&d.codes[i], &alphabets[i], modes>>(6-2*i)&3, at, end)
		}
		place, ok := d.streamStart(at, end)
		if at < 0 || !ok {
			return -1
		}
		if written, used, place = d.execute(out, written, count, place); written < 0 || place != 8*at {
			return -1
		}
	}
	if at > end || used > literals || literals-used > len(out)-written {
		return -1
	}
	return written + copy(out[written:], d.literals[used:literals])
}

// execute decodes sequences and carries them out. It is one function with its state in locals and bitsAt spelled out,
// because in wasm both calls and jumps are dear. It returns the end of the output or -1, the literals used, and where the stream ended.
func (d *Decoder) execute(out []byte, written, count, place int) (_, used, _ int) {
	lengths, offsets, matches := &d.codes[0], &d.codes[1], &d.codes[2]
	place -= lengths.accuracy + offsets.accuracy + matches.accuracy
	word := d.bitsAt(place)
	m := matches.entries[low(word, uint64(matches.accuracy))&stateMask]
	o := offsets.entries[low(word>>matches.accuracy, uint64(offsets.accuracy))&stateMask]
	l := lengths.entries[low(word>>(matches.accuracy+offsets.accuracy), uint64(lengths.accuracy))&stateMask]
	offset, second, third := d.recent[0], d.recent[1], d.recent[2]
	var stateBits uint64
	for ; count > 0; count-- {
		// What comes first in the stream is highest in a word.
		place -= int((o>>8 + m>>8) & 63)
		word = binary.LittleEndian.Uint64(d.in[place>>3&inMask:][:8]) >> (place & 7)
		match, coded := int(m>>32+low(word, m>>8)), int(o>>32+low(word>>(m>>8&63), o>>8))
		stateBits = (l + m + o) & 63
		place -= int(l>>8&63 + stateBits)
		word = binary.LittleEndian.Uint64(d.in[place>>3&inMask:][:8]) >> (place & 7)
		length := int(l>>32 + low(word>>stateBits, l>>8))
		o, m, l = offsets.entries[(o>>16+low(word, o))&stateMask],
			matches.entries[(m>>16+low(word>>(o&63), m))&stateMask],
			lengths.entries[(l>>16+low(word>>((o+m)&63), l))&stateMask]

		// The first three values stand for recent offsets, and without literals for those one further back.
		if coded > 3 {
			offset, second, third = coded-3, offset, second
		} else if coded += int(uint(length-1) >> 63); coded == 2 {
			offset, second = second, offset
		} else if coded == 3 {
			offset, second, third = third, offset, second
		} else if coded == 4 {
			offset, second, third = offset-1, offset, second
		}

		at := written + length
		end := at + match
		if length > 16 || match > 32 || end+32 > len(out) || uint(offset-1) >= uint(at) {
			if end > len(out) || uint(offset-1) >= uint(at) || used+length > maxBlock {
				return -1, 0, 0
			}
			copy(out[written:at], d.literals[used:])
			repeat(out, at, offset, match)
			written, used = end, used+length
			continue
		}
		// Whole words are copied, and what goes past the end is overwritten by what follows.
		to, from := out[written:written+16], d.literals[used&(maxBlock-1):]
		binary.LittleEndian.PutUint64(to, binary.LittleEndian.Uint64(from))
		binary.LittleEndian.PutUint64(to[8:], binary.LittleEndian.Uint64(from[8:]))
		// Where the match overlaps itself, only the first bytes of each word count.
		for step := min(offset, 8); at < end; at += step {
			binary.LittleEndian.PutUint64(out[at:at+8], binary.LittleEndian.Uint64(out[at-offset:at-offset+8]))
		}
		written, used = end, used+length
	}
	d.recent = [3]int{offset, second, third}
	// No states follow the last sequence.
	return written, used, place + int(stateBits)
}
