package unzstd

import (
	"encoding/binary"
	"math/bits"
)

const longestCode = 11

// A huffmanTable has, for any next bits, the literal in its high byte and the length of its code in the low one.
type huffmanTable struct {
	entries [1 << longestCode]uint16
	isSet   bool
}

// readLiterals decodes the first part of a block. It returns how many literals there are, and where the part ends or -1.
func (d *Decoder) readLiterals(end int) (count, next int) {
	header := d.bitsAt(8 * padding)
	kind, format := header&3, header>>2&3
	if kind < compressed {
		size := [4]int{1, 2, 1, 3}[format]
		count, next = int(low(header, uint64(8*size))>>(3+format&1)), padding+size
		switch {
		case count > maxBlock:
		case kind == raw && next+count <= end:
			return count, next + copy(d.literals[:count], d.in[next:])
		case kind == run && next < end:
			d.literals[0] = d.in[next]
			repeat(d.literals[:], 1, 1, count)
			return count, next + 1
		}
		return 0, -1
	}
	width := [4]uint64{10, 10, 14, 18}[format]
	at := padding + int(4+2*width)/8
	count, next = int(low(header>>4, width)), at+int(low(header>>(4+width), width))
	if count > maxBlock || next > end {
		return 0, -1
	}
	if kind == compressed {
		at = d.readHuffman(at, next)
	}
	if at < 0 || !d.huffman.isSet || !d.decodeStreams(d.literals[:count], at, next, format != 0) {
		return 0, -1
	}
	return count, next
}

func (d *Decoder) decodeStreams(out []byte, at, end int, areFour bool) bool {
	const jumpTable = 6
	if !areFour {
		return d.decodeStream(out, at, end)
	}
	quarter, sizes := (len(out)+3)/4, d.in[at:at+jumpTable]
	at += jumpTable
	for ; len(sizes) > 0; sizes = sizes[2:] {
		next := at + int(binary.LittleEndian.Uint16(sizes))
		if next > end || quarter > len(out) || !d.decodeStream(out[:quarter], at, next) {
			return false
		}
		out, at = out[quarter:], next
	}
	return d.decodeStream(out, at, end)
}

func (d *Decoder) decodeStream(out []byte, from, to int) bool {
	place, ok := d.streamStart(from, to)
	table := &d.huffman.entries
	// The word at hand has the next bit highest, and enough bits for five codes.
	for ; len(out) >= 5; out = out[5:] {
		word := binary.LittleEndian.Uint64(d.in[(place-56)>>3&inMask:][:8]) << (8 - place&7)
		a := uint64(table[word>>(64-longestCode)])
		word <<= a & 63
		b := uint64(table[word>>(64-longestCode)])
		word <<= b & 63
		c := uint64(table[word>>(64-longestCode)])
		word <<= c & 63
		e := uint64(table[word>>(64-longestCode)])
		word <<= e & 63
		f := uint64(table[word>>(64-longestCode)])
		out[0], out[1], out[2], out[3], out[4] = byte(a>>8), byte(b>>8), byte(c>>8), byte(e>>8), byte(f>>8)
		place -= int((a + b + c + e + f) & 63)
	}
	for i := range out {
		entry := table[low(d.bitsAt(place-longestCode), longestCode)]
		out[i], place = byte(entry>>8), place-int(entry&63)
	}
	return ok && place == 8*from
}

// readHuffman reads a code, and returns where its description ends or -1.
func (d *Decoder) readHuffman(at, end int) int {
	const direct = 128
	var storage [258]uint8
	weights, header := storage[:0], int(d.in[at])
	next := at + 1 + header
	if header >= direct {
		for i := range header - direct + 1 {
			weights = append(weights, d.in[at+1+i/2]>>(4-4*(i%2))&15)
		}
		next = at + 1 + (len(weights)+1)/2
	} else if next <= end {
		weights = d.decodeWeights(weights, at+1, next)
	}
	if d.huffman.isSet = next <= end && len(weights) < 256 && d.huffman.fill(weights); !d.huffman.isSet {
		return -1
	}
	return next
}

// decodeWeights runs two states in turn, until one of them has read past the stream.
func (d *Decoder) decodeWeights(weights []uint8, at, end int) []uint8 {
	const mostAccuracy = 6
	var counts [longestCode + 2]int16
	accuracy, at := d.readDistribution(counts[:], at, end, mostAccuracy)
	place, ok := d.streamStart(at, end)
	if at < 0 || !ok {
		return nil
	}
	var table [1 << maxAccuracy]state
	spread(&table, counts[:], accuracy)
	take := func(count int) int {
		place -= count
		return int(low(d.bitsAt(place), uint64(count)))
	}
	first := table[take(accuracy)]
	second := table[take(accuracy)]
	for place >= 8*at && len(weights) < 256 {
		weights = append(weights, first.symbol)
		first, second = second, table[int(first.base)+take(int(first.bits))]
	}
	return append(weights, first.symbol)
}

// fill takes the weights of all literals but the last, which has what is left to a power of two.
func (t *huffmanTable) fill(weights []uint8) bool {
	total := 0
	for _, weight := range weights {
		total += 1 << weight >> 1
	}
	longest := bits.Len(uint(total))
	left := 1<<longest - total
	if total == 0 || longest > longestCode || left&(left-1) != 0 {
		return false
	}
	weights = append(weights, uint8(bits.Len(uint(left))))
	entries := t.entries[:]
	for weight := 1; weight <= longest; weight++ {
		length := longest + 1 - weight
		for literal, own := range weights {
			if int(own) != weight {
				continue
			}
			for i := range 1 << (longestCode - length) {
				entries[i] = uint16(literal<<8 | length)
			}
			entries = entries[1<<(longestCode-length):]
		}
	}
	return true
}
