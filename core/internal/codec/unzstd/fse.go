package unzstd

import (
	"encoding/binary"
	"math/bits"
)

// An entropy table has, for each state, its symbol, and how the next state follows from some more bits.
type state struct {
	symbol, bits uint8
	base         uint16
}

const maxAccuracy = 9

// bitsAt returns at least 57 bits of the block, from a place that counts bits.
func (d *Decoder) bitsAt(place int) uint64 {
	at := place >> 3 & inMask
	return binary.LittleEndian.Uint64(d.in[at:at+8]) >> (place & 7)
}

func low(value, count uint64) uint64 { return value & (1<<(count&63) - 1) }

// streamStart returns the place, in bits, at which a stream that is read backwards begins: below the highest bit of its last byte.
func (d *Decoder) streamStart(from, to int) (place int, ok bool) {
	if to <= from || d.in[to-1] == 0 {
		return 0, false
	}
	return 8*(to-1) + bits.Len8(d.in[to-1]) - 1, true
}

// readDistribution reads how many states each symbol has, where -1 is a single one for a rare symbol. It returns where the
// description ends, or -1.
func (d *Decoder) readDistribution(counts []int16, at, end, mostAccuracy int) (accuracy, next int) {
	clear(counts)
	place := 8*at + 4
	if accuracy = 5 + int(d.bitsAt(8*at)&15); accuracy > mostAccuracy {
		return 0, -1
	}
	for symbol, left := 0, 1<<accuracy; left > 0; symbol++ {
		if symbol >= len(counts) || place > 8*end {
			return 0, -1
		}
		// The value is at most left+1, so some small ones do with a bit less.
		width := uint64(bits.Len(uint(left + 1)))
		value, short := int(low(d.bitsAt(place), width)), 1<<width-1-(left+1)
		if place += int(width); int(low(uint64(value), width-1)) < short {
			value, place = int(low(uint64(value), width-1)), place-1
		} else if value >= 1<<(width-1) {
			value -= short
		}
		counts[symbol], left = int16(value-1), left-max(value-1, 1-value)
		for more := value == 1; more && place <= 8*end; place += 2 {
			zeros := int(d.bitsAt(place) & 3)
			symbol, more = symbol+zeros, zeros == 3
		}
	}
	if next = (place + 7) / 8; next > end {
		return 0, -1
	}
	return accuracy, next
}

// spread makes the table of a distribution.
func spread(table *[1 << maxAccuracy]state, counts []int16, accuracy int) {
	size := 1 << accuracy
	var next [64]uint16
	common := size
	for symbol, count := range counts {
		if next[symbol] = uint16(count); count < 0 {
			common--
			table[common].symbol, next[symbol] = uint8(symbol), 1
		}
	}
	at, step := 0, size/2+size/8+3
	for symbol, count := range counts {
		for range count {
			table[at].symbol = uint8(symbol)
			for at = (at + step) & (size - 1); at >= common; {
				at = (at + step) & (size - 1)
			}
		}
	}
	for i := range table[:size] {
		s := &table[i]
		s.bits = uint8(accuracy + 1 - bits.Len16(next[s.symbol]))
		s.base = next[s.symbol]<<s.bits - uint16(size)
		next[s.symbol]++
	}
}
