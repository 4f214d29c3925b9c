package raster

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// finish returns what the deflater was given at first, with the stream after it.
func (d *deflater) finish() []byte {
	d.writeBlock(true)
	d.put(0, (8-d.count)%8)
	return binary.BigEndian.AppendUint32(d.out, uint32(d.high<<16|d.low))
}

// V8 optimises a wasm function only between its calls, so long loops take so many items per call.
const itemsPerCall = 1024

func (d *deflater) writeBlock(isLast bool) {
	d.matches = append(d.matches, match{literals: uint32(d.end - d.matchedTo)})
	at, skip := d.start, 0
	for matches := range slices.Chunk(d.matches, itemsPerCall) {
		at, skip = d.sampleLiterals(matches, at, skip)
	}
	makeCodes(d.literals[:], d.literalCounts[:])
	makeCodes(d.distances[:], d.distanceCounts[:])

	d.writeHeader(isLast)
	at = d.start
	for matches := range slices.Chunk(d.matches, itemsPerCall) {
		at = d.writeMatches(matches, at)
	}
	d.put(uint64(d.literals[endOfBlock]>>8), uint64(d.literals[endOfBlock]&255))
	d.startBlock()
}

func (d *deflater) sampleLiterals(matches []match, at, skip int) (int, int) {
	for _, m := range matches {
		literals := d.window[at : at+int(m.literals)]
		for ; skip < len(literals); skip += sampling {
			d.literalCounts[literals[skip]] += sampling
		}
		at, skip = at+len(literals)+int(m.length), skip-len(literals)
	}
	return at, skip
}

func (d *deflater) writeHeader(isLast bool) {
	const dynamic, lengthCodes = 2, 19
	d.put(uint64(count(isLast))|dynamic<<1, 3)
	d.put(literalSymbols-257|(distanceSymbols-1)<<5|(lengthCodes-4)<<10, 14)
	// The three codes that repeat a length come first, and go unused. The other sixteen get four bits each.
	for i := range lengthCodes {
		d.put(uint64(4*count(i >= 3)), 3)
	}
	for _, c := range slices.Concat(d.literals[:], d.distances[:]) {
		d.put(uint64(bits.Reverse8(uint8(c))>>4), 4)
	}
}

func (d *deflater) put(value, length uint64) {
	d.pending |= value << d.count
	for d.count += length; d.count >= 8; d.count -= 8 {
		d.out, d.pending = append(d.out, byte(d.pending)), d.pending>>8
	}
}

// writeMatches stores a whole word after each step, and moves on by the bytes that are complete.
func (d *deflater) writeMatches(matches []match, at int) int {
	out, end, pending, count := &d.coded, 0, d.pending, d.count
	codes := (*[256]code)(d.literals[:])
	for _, m := range matches {
		for stop := at + int(m.literals); at < stop; {
			four := d.wordAt(at)
			a, b, c, e := uint64(codes[byte(four)]), uint64(codes[byte(four>>8)]), uint64(codes[byte(four>>16)]), uint64(codes[byte(four>>24)])
			if at += 4; at > stop {
				if e = 0; at > stop+1 {
					if c = 0; at > stop+2 {
						b = 0
					}
				}
				at = stop
			}
			pending |= (a>>8 | b>>8<<(a&63) | (c>>8|e>>8<<(c&63))<<((a+b)&63)) << (count & 63)
			count += (a + b + c + e) & 255
			end &= codedMask
			binary.LittleEndian.PutUint64(out[end:end+8], pending)
			end, pending, count = end+int(count>>3), pending>>(count&56), count&7
		}
		if m.length == 0 {
			break
		}
		symbol, extra := lengthCode(int(m.length))
		pending, count = appendBits(pending, count, d.literals[symbol], uint64(m.length-3), extra)
		symbol, extra = distanceCode(int(m.distance))
		pending, count = appendBits(pending, count, d.distances[symbol], uint64(m.distance-1), extra)
		end &= codedMask
		binary.LittleEndian.PutUint64(out[end:end+8], pending)
		end, pending, count, at = end+int(count>>3), pending>>(count&56), count&7, at+int(m.length)
	}
	d.out, d.pending, d.count = append(d.out, out[:end]...), pending, count
	return at
}

// appendBits adds a code and some low bits of a value.
func appendBits(pending, count uint64, c code, value uint64, extra int) (uint64, uint64) {
	value &= 1<<(extra&63) - 1
	return pending | (uint64(c>>8)|value<<(c&63))<<(count&63), count + uint64(c&255) + uint64(extra)
}

// startBlock keeps the history, and learns from the last block how many literals cost as much as a match.
func (d *deflater) startBlock() {
	const matchBits = 22
	literals, literalBits := 1, 8
	for value, count := range d.literalCounts[:endOfBlock] {
		literals, literalBits = literals+int(count), literalBits+int(count)*int(d.literals[value]&255)
	}
	d.shortest = min(max(1+matchBits*literals/literalBits, 4), 16)
	kept := min(d.end, historyBytes)
	copy(d.window[:], d.window[d.end-kept:d.end])
	d.dropped += d.end - kept
	d.start, d.end, d.matchedTo, d.matches = kept, kept, kept, d.matches[:0]
	clear(d.literalCounts[:])
	clear(d.distanceCounts[:])
}
