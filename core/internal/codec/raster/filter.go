package raster

import (
	"encoding/binary"
	"image"
	"math/bits"
)

// The filters of a PNG's rows.
const (
	pngFilterNone = iota
	pngFilterSub
	pngFilterUp
	pngFilterAverage
	pngFilterPaeth
)

// A rowFilter gives the rows of an image as a PNG stores them. Its buffers have room for whole words.
type rowFilter struct {
	pixels   *image.NRGBA
	channels int
	// row and above have the channels of two rows, after a word of zeros.
	row, above []byte
	y          int // of row
	filtered   []byte
}

func newRowFilter(pixels *image.NRGBA, channels int) *rowFilter {
	size := pixels.Rect.Dx()*channels + 24
	return &rowFilter{pixels, channels, make([]byte, size), make([]byte, size), -1, make([]byte, size)}
}

func (f *rowFilter) rowBytes() int { return 1 + f.pixels.Rect.Dx()*f.channels }

// at returns a row, which is valid until the next call.
func (f *rowFilter) at(y int, filter byte) []byte {
	if y != f.y {
		if y != f.y+1 {
			f.load(y - 1)
		}
		f.row, f.above = f.above, f.row
		f.load(y)
	}
	f.filtered[0] = filter
	words := (f.rowBytes() + 6) / 8 * 8
	left, up := f.row[8-f.channels:][:words], f.above[8:][:words]
	switch filter {
	case pngFilterSub:
		up = left
	case pngFilterUp:
		left = up
	}
	subtractMean(f.filtered[1:][:words], f.row[8:][:words], left, up)
	return f.filtered[:f.rowBytes()]
}

func (f *rowFilter) load(y int) {
	switch f.y = y; {
	case y < 0:
		clear(f.row)
	case f.channels == 4:
		copy(f.row[8:], Row(f.pixels, y))
	case f.channels == 3:
		dropAlpha(f.row[8:], Row(f.pixels, y))
	default:
		takeRed(f.row[8:], Row(f.pixels, y))
	}
}

func dropAlpha(dst, src []byte) {
	from, to := 0, 0
	for ; from+8 <= len(src); from, to = from+8, to+6 {
		two := binary.LittleEndian.Uint64(src[from : from+8])
		binary.LittleEndian.PutUint64(dst[to:to+8], two&0xffffff|two>>32<<24)
	}
	copy(dst[to:], src[from:])
}

func takeRed(dst, src []byte) {
	for x := range len(src) / 4 {
		dst[x] = src[x*4]
	}
}

// subtractMean takes from each byte the mean of two others, eight at once, with the top bits kept from borrowing.
func subtractMean(dst, row, first, second []byte) {
	const top = 0x8080808080808080
	dst, first, second = dst[:len(row):len(row)], first[:len(row):len(row)], second[:len(row):len(row)]
	for at := 0; at+8 <= len(row); at += 8 {
		a, p, q := binary.LittleEndian.Uint64(row[at:at+8]), binary.LittleEndian.Uint64(first[at:at+8]), binary.LittleEndian.Uint64(second[at:at+8])
		b := p&q + (p^q)>>1&^top
		binary.LittleEndian.PutUint64(dst[at:at+8], ((a|top)-(b&^top))^((a^^b)&top))
	}
}

// best returns the filter that leaves the smallest differences in a row. Up keeps repeats best, so the others
// must be clearly better.
func (f *rowFilter) best(y int) byte {
	best, least := byte(pngFilterUp), magnitudes(f.at(y, pngFilterUp))*7/8
	for _, filter := range []byte{pngFilterSub, pngFilterAverage} {
		if cost := magnitudes(f.at(y, filter)); cost < least {
			best, least = filter, cost
		}
	}
	return best
}

// magnitudes sums about the bits that each difference takes.
func magnitudes(differences []byte) (sum int) {
	for _, value := range differences {
		sum += bits.Len8(min(value, -value))
	}
	return sum
}
