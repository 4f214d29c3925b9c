package inflate

import "math/bits"

const (
	maxCodeLength = 15
	tableBits     = 11
	tableMask     = 1<<tableBits - 1

	literalSymbols  = 288
	distanceSymbols = 32
	endOfBlock      = 256
)

// A table entry holds, from its lowest bits up: the length of the code, the same again for a literal only,
// the number of extra bits, the kind, and the literal or the least length or distance. It is 0 for a code
// that is too long for the table or means nothing.
const (
	literalShift   = 4
	extraShift     = 8
	isLiteralShift = 12
	isLiteral      = 1 << isLiteralShift
	isMatch        = isLiteral << 1
	isEnd          = isLiteral << 2
	valueShift     = 16
)

// The entries of the symbols, without the lengths of their codes.
var literalMeanings, distanceMeanings = meanings()

func meanings() (literals [literalSymbols]uint32, distances [distanceSymbols]uint32) {
	for symbol := range uint32(endOfBlock) {
		literals[symbol] = symbol<<valueShift | isLiteral
	}
	literals[endOfBlock] = isEnd
	ranges := func(entries []uint32, least uint32, perExtraBit int) {
		for i := range entries {
			extra := uint32(max(0, i/perExtraBit-1))
			entries[i] = least<<valueShift | isMatch | extra<<extraShift
			least += 1 << extra
		}
	}
	ranges(literals[endOfBlock+1:285], 3, 4)
	literals[285] = 258<<valueShift | isMatch
	ranges(distances[:30], 1, 2)
	return literals, distances
}

// A code is a canonical Huffman code.
type code struct {
	table   [1 << tableBits]uint32 // by the next bits of the stream
	mask    uint64                 // of the bits that the table goes by
	counts  [maxCodeLength + 1]int
	entries [literalSymbols]uint32 // in the order of their codes
}

// build makes the code in which the symbols have these lengths, and tells whether there is one.
func (c *code) build(lengths []uint8, meanings []uint32) bool {
	c.counts = [maxCodeLength + 1]int{}
	for _, length := range lengths {
		c.counts[length&15]++
	}
	var starts [maxCodeLength + 1]int
	used, free, longest := 0, 1, 0
	for length := 1; length <= maxCodeLength; length++ {
		starts[length] = used
		used, free = used+c.counts[length], 2*free-c.counts[length]
		if c.counts[length] > 0 {
			longest = length
		}
	}
	if free < 0 {
		return false
	}
	starts[0] = used // The symbols without a code go last.
	for symbol, length := range lengths {
		meaning := meanings[symbol]
		c.entries[starts[length&15]] = meaning | uint32(length)*(1+(meaning>>isLiteralShift&1)<<literalShift)
		starts[length&15]++
	}
	c.fillTable(min(longest, tableBits))
	return true
}

// fillTable doubles the table for each length, so that a short code is written once and then copied.
func (c *code) fillTable(longest int) {
	c.table[0], c.mask = 0, 1<<longest-1
	entries, word := c.entries[:], uint16(0)
	for length := 1; length <= longest; length++ {
		half := 1 << (length - 1)
		copy(c.table[half:], c.table[:half])
		for _, entry := range entries[:c.counts[length]] {
			c.table[bits.Reverse16(word)&tableMask] = entry
			word += 1 << (16 - length)
		}
		entries = entries[c.counts[length]:]
	}
}

// decodeSlowly finds an entry a bit at a time, without the table.
func (c *code) decodeSlowly(stream uint64) uint32 {
	place, skipped := 0, 0
	for _, count := range c.counts[1:] {
		if place = place<<1 | int(stream&1); place < count {
			return c.entries[skipped+place]
		}
		place, skipped, stream = place-count, skipped+count, stream>>1
	}
	return 0
}

func (d *Decoder) useFixedCodes() {
	var lengths [literalSymbols + distanceSymbols]uint8
	symbol := 0
	for _, run := range [...]struct{ end, length int }{{144, 8}, {256, 9}, {280, 7}, {literalSymbols, 8}, {len(lengths), 5}} {
		for ; symbol < run.end; symbol++ {
			lengths[symbol] = uint8(run.length)
		}
	}
	d.buildCodes(lengths[:], literalSymbols)
}

func (d *Decoder) buildCodes(lengths []uint8, literals int) bool {
	return d.literals.build(lengths[:literals], literalMeanings[:]) && d.distances.build(lengths[literals:], distanceMeanings[:])
}

var lengthOrder = [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// readCodes reads the codes of a block, whose lengths are themselves coded.
func (d *Decoder) readCodes() bool {
	literals, distances, stated := d.takeBits(5)+257, d.takeBits(5)+1, d.takeBits(4)+4
	var lengthLengths [len(lengthOrder)]uint8
	for _, symbol := range lengthOrder[:stated] {
		if d.available < 3 {
			d.refill()
		}
		lengthLengths[symbol] = uint8(d.takeBits(3))
	}
	lengthCode := &d.distances // which is not needed yet
	if !lengthCode.build(lengthLengths[:], literalMeanings[:]) {
		return false
	}
	var buffer [literalSymbols + distanceSymbols]uint8
	lengths := buffer[:literals+distances]
	for at := 0; at < len(lengths); {
		if d.available < 14 {
			d.refill()
		}
		entry := lengthCode.table[d.bits&lengthCode.mask&tableMask]
		d.takeBits(uint(entry & 15))
		switch symbol := entry >> valueShift; {
		case entry == 0 || symbol == 16 && at == 0:
			return false
		case symbol < 16:
			lengths[at] = uint8(symbol)
			at++
		case symbol == 16:
			for end := at + 3 + d.takeBits(2); at < end; at++ {
				buffer[min(at, len(buffer)-1)] = buffer[min(at, len(buffer))-1]
			}
		case symbol == 17:
			at += 3 + d.takeBits(3)
		default:
			at += 11 + d.takeBits(7)
		}
		if at > len(lengths) {
			return false
		}
	}
	return d.buildCodes(lengths, literals)
}
