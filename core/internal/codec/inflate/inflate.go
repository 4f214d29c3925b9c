// Package inflate decodes deflate streams (RFC 1951) that lie whole in memory. Inflating is most of the
// work of reading a binary FBX file, and a decoder that reads from an io.Reader must fetch its input a byte
// at a time. BenchmarkInflate compares the two.
package inflate

import (
	"encoding/binary"
	"errors"
)

const (
	history    = 32 << 10 // how far back a match can reach
	windowSize = 128 << 10
	windowMask = windowSize - 1
	// One step writes at most four literals and a match of 258 bytes, rounded up to words.
	fillLimit = windowSize - 512
	// One step reads two words.
	margin = 16
)

// ErrCorrupt is the fault of a stream that is not deflate, or is cut short.
var ErrCorrupt = errors.New("corrupt deflate stream")

type blockKind uint8

const (
	between blockKind = iota
	stored
	coded
)

// Decoder decodes one stream after another. It is large, so keep and reset it.
type Decoder struct {
	in        []byte
	end       int // of the stream in in, which goes on with zeros once it is the tail
	tail      [4 * margin]byte
	next      int    // the first byte of in that has not been counted into bits
	bits      uint64 // the next is the lowest
	available uint

	block     blockKind
	isLast    bool
	remaining int // of a stored block
	failed    bool

	read, written       int // places in the window
	literals, distances code
	window              [windowSize + 8]byte
}

// Reset starts on a stream.
func (d *Decoder) Reset(stream []byte) {
	d.in, d.end, d.next, d.bits, d.available = stream, len(stream), 0, 0, 0
	d.block, d.isLast, d.failed, d.read, d.written = between, false, false, 0, 0
}

// MaxTake is the most that Take returns at once.
const MaxTake = history

// Take returns the next n bytes of the output, which are valid until the next call and must not be changed.
func (d *Decoder) Take(n int) ([]byte, error) {
	for d.written-d.read < n {
		if d.written >= fillLimit {
			dropped := d.written - history
			copy(d.window[:], d.window[dropped:d.written])
			d.read, d.written = d.read-dropped, history
		}
		switch d.block {
		case between:
			d.startBlock()
		case stored:
			d.copyStored()
		case coded:
			if d.pad() {
				d.decodeSymbols()
			}
		}
		if d.failed || d.next-int(d.available/8) > d.end {
			return nil, ErrCorrupt
		}
	}
	d.read += n
	return d.window[d.read-n : d.read], nil
}

// pad moves the last bytes of the stream to where whole words can be read past them. It fails if the
// stream has long ended.
func (d *Decoder) pad() bool {
	if d.next+margin <= len(d.in) {
		return true
	}
	if d.end < len(d.in) {
		d.failed = true
		return false
	}
	from := max(0, d.next-8) // A stored block goes back over the bytes that are in bits.
	clear(d.tail[:])
	d.end = copy(d.tail[:], d.in[from:])
	d.in, d.next = d.tail[:], d.next-from
	return true
}

// refill makes at least 56 bits available.
func (d *Decoder) refill() {
	if d.pad() {
		d.bits |= binary.LittleEndian.Uint64(d.in[d.next:]) << (d.available & 63)
		d.next += int(63-d.available) >> 3
	}
	d.available |= 56
}

func (d *Decoder) takeBits(n uint) int {
	value := d.bits & (1<<(n&63) - 1)
	d.bits >>= n & 63
	d.available -= n
	return int(value)
}

func (d *Decoder) startBlock() {
	if d.failed = d.isLast; d.failed {
		return
	}
	d.refill()
	d.isLast, d.block = d.takeBits(1) == 1, coded
	switch d.takeBits(2) {
	case 0:
		d.takeBits(d.available % 8)
		d.block, d.remaining = stored, d.takeBits(16)
		d.failed = d.failed || d.takeBits(16) != d.remaining^0xffff
		d.next, d.bits, d.available = d.next-int(d.available/8), 0, 0
	case 1:
		d.useFixedCodes()
	case 2:
		d.failed = !d.readCodes() || d.failed
	default:
		d.failed = true
	}
}

func (d *Decoder) copyStored() {
	if d.failed = d.remaining > d.end-d.next; d.failed {
		return
	}
	n := copy(d.window[d.written:fillLimit], d.in[d.next:d.next+d.remaining])
	d.next, d.written, d.remaining = d.next+n, d.written+n, d.remaining-n
	if d.remaining == 0 {
		d.block = between
	}
}

// decodeSymbols decodes until the block ends or the window is full. It is one function with its state in
// locals and its steps spelled out, because in wasm both calls and jumps are dear.
func (d *Decoder) decodeSymbols() {
	in, next, bits, available, written := d.in, d.next, d.bits, d.available, d.written
	window, literals, distances := &d.window, &d.literals.table, &d.distances.table
	literalMask, distanceMask := d.literals.mask&tableMask, d.distances.mask&tableMask
	for written < fillLimit && next+margin <= len(in) {
		bits |= binary.LittleEndian.Uint64(in[next:next+8]) << (available & 63)
		next, available = next+int(63-available)>>3, available|56

		// Four times: store the symbol as a literal, but move on only if it is one.
		e := uint64(literals[bits&literalMask])
		window[written&windowMask] = byte(e >> valueShift)
		used := e >> literalShift & 15
		written, bits, available = written+int(e>>isLiteralShift&1), bits>>used, available-uint(used)
		e = uint64(literals[bits&literalMask])
		window[written&windowMask] = byte(e >> valueShift)
		used = e >> literalShift & 15
		written, bits, available = written+int(e>>isLiteralShift&1), bits>>used, available-uint(used)
		e = uint64(literals[bits&literalMask])
		window[written&windowMask] = byte(e >> valueShift)
		used = e >> literalShift & 15
		written, bits, available = written+int(e>>isLiteralShift&1), bits>>used, available-uint(used)
		e = uint64(literals[bits&literalMask])
		window[written&windowMask] = byte(e >> valueShift)
		used = e >> literalShift & 15
		written, bits, available = written+int(e>>isLiteralShift&1), bits>>used, available-uint(used)

		if e = uint64(literals[bits&literalMask]); e&isLiteral != 0 {
			continue
		}
		bits |= binary.LittleEndian.Uint64(in[next:next+8]) << (available & 63)
		next, available = next+int(63-available)>>3, available|56
		if e&isMatch == 0 {
			if e = uint64(d.literals.decodeSlowly(bits)); e&isMatch == 0 {
				bits, available = bits>>(e&15), available-uint(e&15)
				if e&isLiteral == 0 {
					d.block, d.failed = between, e&isEnd == 0
					break
				}
				window[written&windowMask] = byte(e >> valueShift)
				written++
				continue
			}
		}
		used, extra := e&15, e>>extraShift&15
		end := written + int(e>>valueShift+bits>>used&(1<<extra-1))
		bits, available = bits>>(used+extra), available-uint(used+extra)

		if e = uint64(distances[bits&distanceMask]); e == 0 {
			e = uint64(d.distances.decodeSlowly(bits))
		}
		used, extra = e&15, e>>extraShift&15
		distance := int(e>>valueShift + bits>>used&(1<<extra-1))
		bits, available = bits>>(used+extra), available-uint(used+extra)
		if uint(distance-1) >= uint(written) {
			d.failed = true
			break
		}
		// Whole words are copied. Where the match overlaps itself, only the first bytes of each count.
		for step := min(distance, 8); written < end; written += step {
			from, to := (written-distance)&windowMask, written&windowMask
			binary.LittleEndian.PutUint64(window[to:to+8], binary.LittleEndian.Uint64(window[from:from+8]))
		}
		written = end
	}
	d.next, d.bits, d.available, d.written = next, bits, available, written
}
