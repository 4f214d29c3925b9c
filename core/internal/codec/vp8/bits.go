package vp8

import (
	"math/bits"
	"strings"
)

// A boolWriter is the arithmetic coder of section 7.
type boolWriter struct {
	data    []byte
	low     uint64 // the start of the interval, below what is in data
	span    uint64 // its length, from 128 to 255
	pending int    // bits of low above those of span
}

func newBoolWriter() *boolWriter { return &boolWriter{span: 255} }

func (w *boolWriter) put(bit bool, chance uint8) {
	split := 1 + (w.span-1)*uint64(chance)>>8
	if bit {
		w.low, split = w.low+split, w.span-split
	}
	shift := uint(bits.LeadingZeros8(uint8(split))) & 7
	w.low, w.span = w.low<<shift, split<<shift
	if w.pending += int(shift); w.pending >= 8 {
		w.shiftOut()
	}
}

func (w *boolWriter) shiftOut() {
	top := w.low >> w.pending
	w.low &= 1<<w.pending - 1
	w.pending -= 8
	for at, carry := len(w.data)-1, top > 255; carry; at-- {
		w.data[at]++
		carry = w.data[at] == 0
	}
	w.data = append(w.data, byte(top))
}

// number writes the lowest bits of a value at even chances, the highest first.
func (w *boolWriter) number(value, width int) {
	for width--; width >= 0; width-- {
		w.put(value>>width&1 == 1, 128)
	}
}

// offset writes a signed number of four bits that may be absent.
func (w *boolWriter) offset(value int) {
	if w.put(value != 0, 128); value != 0 {
		w.number(max(value, -value), 4)
		w.put(value < 0, 128)
	}
}

func (w *boolWriter) finish() []byte {
	w.number(0, 24) // Decoders read ahead.
	return w.data
}

// Rates are in 256ths of a bit.
const oneBit = 256

// rates holds -log2(n/256), worked out in integers so that every CPU agrees.
var rates = func() (table [257]int32) {
	for n := 1; n <= 256; n++ {
		log := bits.Len(uint(n)) - 1
		fraction := uint64(n) << (30 - log)
		for range 8 {
			fraction, log = fraction*fraction>>30, 2*log
			if fraction >= 2<<30 {
				fraction, log = fraction>>1, log+1
			}
		}
		table[n] = int32(8*oneBit - log)
	}
	return table
}()

func rateOf(bit bool, chance uint8) int {
	if bit {
		return int(rates[256-int(chance)])
	}
	return int(rates[chance])
}

// A branch is one decision on the way down a tree of codes: twice the number of its chance, plus its bit.
type branch uint8

func (b branch) bit() bool { return b&1 == 1 }

// path spells the branches of a code, each as the hexadecimal number of its chance, and "-" for 0 or "+" for 1.
func path(spelling string) (branches []branch) {
	for ; spelling != ""; spelling = spelling[2:] {
		b := branch(2 * strings.IndexByte("0123456789a", spelling[0]))
		if spelling[1] == '+' {
			b++
		}
		branches = append(branches, b)
	}
	return branches
}

func paths(spellings string) (all [][]branch) {
	for spelling := range strings.FieldsSeq(spellings) {
		all = append(all, path(spelling))
	}
	return all
}

func (w *boolWriter) follow(path []branch, chances []uint8) {
	for _, b := range path {
		w.put(b.bit(), chances[b>>1])
	}
}

func rateOfPath(path []branch, chances []uint8) (rate int) {
	for _, b := range path {
		rate += rateOf(b.bit(), chances[b>>1])
	}
	return rate
}
