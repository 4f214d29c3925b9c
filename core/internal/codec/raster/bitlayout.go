package raster

import "math/bits"

// A bitLayout is a little-endian pixel whose red, green, blue and alpha are picked out by masks.
type bitLayout struct {
	size   int
	masks  [4]uint64
	shifts [4]int
	// signed values have their top bit flipped, which maps -1..1 to 0..1.
	signed bool
}

func newBitLayout(size int, masks [4]uint64) *bitLayout {
	layout := &bitLayout{size: size, masks: masks}
	for i, mask := range masks {
		layout.shifts[i] = bits.TrailingZeros64(mask)
	}
	return layout
}

// expand writes stored pixels as 8-bit ones. A channel without a mask is 0, or opaque if it is alpha.
func (l *bitLayout) expand(dst, stored []byte) {
	for channel, mask := range l.masks {
		shift := l.shifts[channel]
		most, flip := mask>>shift, uint64(0)
		if l.signed {
			flip = most/2 + 1
		}
		for at, from := channel, 0; from+l.size <= len(stored); at, from = at+4, from+l.size {
			switch {
			case mask == 0:
				dst[at] = [4]byte{3: 255}[channel]
			case most == 255 && shift%8 == 0 && shift/8 < l.size:
				dst[at] = stored[from+shift/8] ^ byte(flip)
			default:
				value := littleEndian(stored[from:from+l.size])&mask>>shift ^ flip
				dst[at] = byte((value*255 + most/2) / most)
			}
		}
	}
}

func littleEndian(stored []byte) (value uint64) {
	for i, b := range stored {
		value |= uint64(b) << (8 * i)
	}
	return value
}
