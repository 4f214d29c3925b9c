package draco

import (
	"encoding/binary"
	"math/bits"
)

// block is the number of items that a long loop handles in one call: V8 optimises a function only between calls.
const block = 4096

// ans is the state of an asymmetric numeral system, which takes its bytes from the end of its data.
type ans struct {
	data  []byte
	state uint32
}

// readANS reads a length and the data. The top two bits of the last byte give the size of the first state.
func (in *input) readANS(floor uint32) ans {
	data := in.take(in.count())
	if len(data) > 0 {
		if size := int(data[len(data)-1]>>6) + 1; size <= len(data) {
			rest := len(data) - size
			return ans{data[:rest], floor + littleEndian(data[rest:])&(1<<(8*size-2)-1)}
		}
	}
	in.damaged(partCoded)
	return ans{}
}

// flags is a run of bits that share one probability. It never runs out.
type flags struct {
	ans
	ones uint32 // of 256
}

const flagsFloor = 4096

func (in *input) readFlags() flags {
	zeros := in.fixed(1)
	return flags{in.readANS(flagsFloor), 256 - zeros}
}

func (f *flags) next() bool {
	state := f.state
	if last := len(f.data) - 1; state < flagsFloor && last >= 0 {
		state, f.data = state<<8|uint32(f.data[last]), f.data[:last]
	}
	share := state >> 8 * f.ones
	if state&255 < f.ones {
		f.state = share + state&255
		return true
	}
	f.state = state - share - f.ones
	return false
}

// A span is the part of the range of probabilities that stands for one symbol.
type span struct {
	start, size uint32
	symbol      int32
}

// symbolCode decodes symbols of known probabilities. A table over the whole range would take up to 4 MB to
// fill and would miss the cache, so a coarse one names the span at which to start looking.
type symbolCode struct {
	ans
	precision, coarseness uint
	spans                 []span
	firstSpan             []int32
}

// readSpans reads the probabilities of the symbols, and leaves out those that never occur.
func (in *input) readSpans(total uint32) (spans []span, largest uint32) {
	var start uint32
	for symbol, symbols := 0, in.count(); symbol < symbols && start <= total && in.err == nil; symbol++ {
		head := in.byte()
		if head&3 == 3 {
			symbol += head >> 2
		} else if size := uint32(head>>2) | in.fixed(head&3)<<6; size > 0 {
			spans = append(spans, span{start, size, int32(symbol)})
			start, largest = start+size, max(largest, size)
		}
	}
	if start != total {
		in.damaged(partCoded)
	}
	return spans, largest
}

// readSymbols reads `count` symbols of an alphabet with about 2^width members.
func (in *input) readSymbols(count, width int) []int32 {
	code := symbolCode{precision: uint(min(max(3*width/2, 12), 20))}
	total := uint32(1) << code.precision
	spans, likeliest := in.readSpans(total)
	code.spans, code.ans = spans, in.readANS(4*total)
	// A symbol of probability p takes more than 1 - p bits.
	if int64(count)*int64(total-likeliest)>>code.precision > 8*int64(len(code.data))+64 {
		in.damaged(partCoded)
	}
	if !in.afford(count, 4) {
		return nil
	}
	code.index()
	symbols := make([]int32, count)
	for at := 0; at < count; at += block {
		code.decode(symbols[at:min(at+block, count)])
	}
	// Decoding undoes encoding, so it ends in the state that an encoder starts from. Damage seldom does.
	if code.state != 4*total || len(code.data) > 0 {
		in.damaged(partCoded)
		return nil
	}
	return symbols
}

func (c *symbolCode) index() {
	c.coarseness = uint(max(int(c.precision)-bits.Len(uint(len(c.spans)))-5, 0))
	c.firstSpan = make([]int32, 1<<(c.precision-c.coarseness))
	at := 0
	for i, s := range c.spans {
		for ; uint32(at)<<c.coarseness < s.start+s.size; at++ {
			c.firstSpan[at] = int32(i)
		}
	}
}

func (c *symbolCode) decode(symbols []int32) {
	data, left, state := c.data, len(c.data), uint64(c.state)
	spans, firstSpan, precision, coarseness := c.spans, c.firstSpan, c.precision&31, c.coarseness&31
	mask, floor := uint64(1)<<precision-1, uint64(4)<<precision
	for i := range symbols {
		place := state & mask
		at := int(firstSpan[place>>coarseness])
		s := &spans[at]
		for place-uint64(s.start) >= uint64(s.size) {
			at++
			s = &spans[at]
		}
		symbols[i] = s.symbol
		state = state>>precision*uint64(s.size) + place - uint64(s.start)
		for state < floor && left > 0 {
			left--
			state = state<<8 | uint64(data[left])
		}
	}
	c.data, c.state = data[:left], uint32(state)
}

// readNumbers reads `count` tuples of unsigned numbers. Either they are symbols, or each tuple has a
// symbol that gives the number of plain bits in its members.
func (in *input) readNumbers(count, components int) []int32 {
	if count == 0 || in.err != nil {
		return nil
	}
	switch in.byte() {
	case 0:
		return in.readPacked(in.readSymbols(count, 5), components)
	case 1:
		if width := in.byte(); width >= 1 && width <= 18 {
			return in.readSymbols(count*components, width)
		}
	}
	in.damaged(partCoded)
	return nil
}

func (in *input) readPacked(widths []int32, components int) []int32 {
	var total int64
	for _, width := range widths {
		if total += int64(width) * int64(components); width > 32 {
			in.damaged(partCoded)
			return nil
		}
	}
	packed := packedBits{data: in.take(int(min((total+7)/8, maxCount<<2)))}
	if !in.afford(len(widths), 4*components) {
		return nil
	}
	numbers := make([]int32, len(widths)*components)
	for at := 0; at < len(widths); at += block {
		packed.unpack(numbers[at*components:], widths[at:min(at+block, len(widths))], components)
	}
	return numbers
}

// packedBits are read from the lowest bit of each byte. Past the end they are zero.
type packedBits struct {
	data []byte
	at   uint64
}

// peek returns at least the next 32 bits.
func (p *packedBits) peek() uint64 {
	rest := p.data[min(p.at>>3, uint64(len(p.data))):]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.LittleEndian.Uint64(rest) >> (p.at & 7)
}

func (p *packedBits) unpack(numbers, widths []int32, components int) {
	for i, width := range widths {
		for k := range components {
			numbers[i*components+k] = int32(p.peek() & (1<<(width&63) - 1))
			p.at += uint64(width)
		}
	}
}
