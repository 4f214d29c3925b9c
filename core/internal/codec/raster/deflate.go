package raster

import (
	"encoding/binary"
	"math/bits"
)

// A deflater writes a zlib stream (RFC 1950 and 1951) of an image's rows. It is several times as fast as a
// general one because it looks for repeats only where a pixel starts, wants them only as long as pays off,
// and counts just a sample of the other bytes. BenchmarkEncodePNG compares the two.
type deflater struct {
	out     []byte
	pending uint64 // bits that do not fill a byte yet
	count   uint64 // of those
	// The two sums of the Adler checksum.
	low, high uint64

	// window has the history and then the block, from `start` to `end`. Masking a place spares checking it.
	window     [windowMask + 9]byte
	coded      [codedMask + 9]byte // the block's output
	start, end int
	dropped    int // bytes of the stream before the window
	step       int
	shortest   int // match that is worth its bits
	places     [1 << hashBits]uint32
	matches    []match
	matchedTo  int

	literalCounts  [literalSymbols]uint32
	distanceCounts [distanceSymbols]uint32
	literals       [literalSymbols]code
	distances      [distanceSymbols]code
}

// A match follows some literal bytes.
type match struct {
	literals         uint32
	length, distance uint16
}

const (
	endOfBlock      = 256
	literalSymbols  = 286
	distanceSymbols = 30
	historyBytes    = 32 << 10
	blockBytes      = 256 << 10
	windowMask      = 512<<10 - 1 // enough for one more row of the widest image
	codedMask       = 2*windowMask + 1
	longestMatch    = 258
	hashBits        = 14
	adlerModulus    = 65521
	// One in so many literals is counted. No pixel has this size, so all channels are.
	sampling = 5
)

func newDeflater(out []byte, channels int) *deflater {
	return &deflater{out: append(out, 0x78, 0x01), low: 1, step: max(channels, 2), shortest: 6}
}

func (d *deflater) wordAt(at int) uint64 {
	at &= windowMask
	return binary.LittleEndian.Uint64(d.window[at : at+8])
}

// isFull tells whether the next row starts a block.
func (d *deflater) isFull() bool { return d.end-d.start >= blockBytes }

// write takes a row, whose pixels start after its first byte.
func (d *deflater) write(row []byte) {
	if d.isFull() {
		d.writeBlock(false)
	}
	d.checksum(row)
	from := d.end
	d.end += copy(d.window[from:], row)
	d.findMatches(from + 1)
}

func (d *deflater) findMatches(at int) {
	end, step, dropped, shortest := d.end, d.step, uint32(d.dropped), d.shortest
	unhashed := uint64(64-8*min(shortest, 8)) & 63
	// Where nothing repeats, the search speeds up.
	for misses := 16; at+8 <= end; at, misses = at+misses>>4*step, misses+1 {
		word := d.wordAt(at) << unhashed
		slot := &d.places[word*0x9e3779b97f4a7c15>>(64-hashBits)]
		distance := int(uint32(at) + dropped - *slot)
		*slot = uint32(at) + dropped
		if d.wordAt(at-distance)<<unhashed != word || uint(distance-1) >= historyBytes || distance > at {
			continue
		}
		from, to := at, at
		for to < end && d.wordAt(to) == d.wordAt(to-distance) {
			to += 8
		}
		to = min(end, to+bits.TrailingZeros64(d.wordAt(to)^d.wordAt(to-distance))>>3)
		for from > d.matchedTo && from > distance && d.window[(from-1)&windowMask] == d.window[(from-1-distance)&windowMask] {
			from--
		}
		if to-from >= shortest {
			d.addMatch(from, to, distance)
			at, misses = at+int(uint32(to-at-1)/uint32(step))*step, 16
		}
	}
}

func (d *deflater) addMatch(from, to, distance int) {
	const shortestMatch = 3
	distanceSymbol, _ := distanceCode(distance)
	for ; to-from >= shortestMatch; from = d.matchedTo {
		length := min(to-from, longestMatch)
		lengthSymbol, _ := lengthCode(length)
		d.literalCounts[lengthSymbol]++
		d.distanceCounts[distanceSymbol]++
		d.matches = append(d.matches, match{uint32(from - d.matchedTo), uint16(length), uint16(distance)})
		d.matchedTo = from + length
	}
}

// lengthCode returns the symbol of a length, and the number of its low bits that follow.
func lengthCode(length int) (symbol, extra int) {
	if length == longestMatch {
		return literalSymbols - 1, 0
	}
	extra = bits.Len(uint(length-3)|4) - 3
	return endOfBlock + 1 + 4*extra + (length-3)>>(extra&63), extra
}

func distanceCode(distance int) (symbol, extra int) {
	extra = bits.Len(uint(distance-1)|2) - 2
	return 2*extra + (distance-1)>>(extra&63), extra
}

// checksum adds eight bytes at a time: a product of their 16-bit lanes sums them up, by weight, in its top lane.
func (d *deflater) checksum(data []byte) {
	const lanes = 0x00ff00ff00ff00ff
	low, high, at := d.low, d.high, 0
	for ; at+8 <= len(data); at += 8 {
		word := binary.LittleEndian.Uint64(data[at : at+8])
		even, odd := word&lanes, word>>8&lanes
		high += 8*low + (even*0x0008000600040002+odd*0x0007000500030001)>>48
		low += (even + odd) * 0x0001000100010001 >> 48
	}
	for _, value := range data[at:] {
		low += uint64(value)
		high += low
	}
	d.low, d.high = low%adlerModulus, high%adlerModulus
}
