package raster

import (
	"encoding/binary"
	"slices"
)

const tgaHeaderSize = 18

// Image types, and the flag that marks their run-length coded forms.
const (
	tgaMapped    = 1
	tgaTrueColor = 2
	tgaGray      = 3
	tgaRuns      = 8
)

// Bits of the descriptor byte.
const (
	tgaAlphaBits   = 0x0f
	tgaRightToLeft = 0x10
	tgaTopDown     = 0x20
)

// isTGA goes by a plausible header, since the format has no signature.
func isTGA(data []byte) bool {
	if len(data) < tgaHeaderSize || data[1] > 1 {
		return false
	}
	switch depth := data[16]; data[2] &^ tgaRuns {
	case tgaMapped:
		return data[1] == 1 && (depth == 8 || depth == 16) && isTGAColorDepth(data[7])
	case tgaTrueColor:
		return isTGAColorDepth(depth)
	case tgaGray:
		return depth == 8 || depth == 16
	}
	return false
}

func isTGAColorDepth(bits byte) bool { return bits == 15 || bits == 16 || bits == 24 || bits == 32 }

type tgaReader struct {
	data      []byte
	size      int // of a stored pixel
	expand    func(dst, stored []byte)
	hasRuns   bool
	left      int // pixels of the current packet, which may go on in the next row
	repeating bool
}

func decodeTGA(data []byte, budget *Budget) (*Picture, error) {
	word := func(at int) int { return int(binary.LittleEndian.Uint16(data[at:])) }
	width, height, descriptor := word(12), word(14), data[17]
	entrySize := (int(data[7]) + 7) / 8
	paletteStart := tgaHeaderSize + int(data[0])
	paletteEnd := paletteStart + int(data[1])*word(5)*entrySize
	if paletteEnd > len(data) {
		return nil, errCutShort
	}
	r := tgaReader{data: data[paletteEnd:], size: (int(data[16]) + 7) / 8, hasRuns: data[2]&tgaRuns != 0}
	mostPixels := int64(len(r.data) / r.size)
	if r.hasRuns {
		mostPixels *= 128
	}
	if err := budget.admit(width, height, mostPixels); err != nil {
		return nil, err
	}

	hasAlpha := descriptor&tgaAlphaBits != 0
	switch data[2] &^ tgaRuns {
	case tgaMapped:
		palette := make([]byte, (word(3)+word(5))*4)
		tgaColors(entrySize, hasAlpha)(palette[word(3)*4:], data[paletteStart:paletteEnd])
		r.expand = tgaIndices(r.size, palette)
	case tgaGray:
		r.expand = tgaGrays(r.size)
	default:
		r.expand = tgaColors(r.size, hasAlpha)
	}

	pixels := newPixels(width, height)
	for y := range height {
		row := Row(pixels, height-1-y)
		if descriptor&tgaTopDown != 0 {
			row = Row(pixels, y)
		}
		if err := r.readRow(row); err != nil {
			return nil, err
		}
		if descriptor&tgaRightToLeft != 0 {
			slices.Reverse(row)
			for pixel := range slices.Chunk(row, 4) {
				slices.Reverse(pixel)
			}
		}
	}
	fillUnusedAlpha(pixels.Pix)
	return &Picture{NRGBA: pixels}, nil
}

func (r *tgaReader) readRow(row []byte) error {
	for len(row) > 0 {
		if r.left == 0 && !r.hasRuns {
			r.left = len(row) / 4
		} else if r.left == 0 {
			if len(r.data) == 0 {
				return errCutShort
			}
			r.left, r.repeating, r.data = int(r.data[0]&0x7f)+1, r.data[0] >= 0x80, r.data[1:]
		}
		count := min(r.left, len(row)/4)
		r.left -= count
		stored := count * r.size
		if r.repeating {
			stored = r.size
		}
		if stored > len(r.data) {
			return errCutShort
		}
		r.expand(row, r.data[:stored])
		for filled := 4; r.repeating && filled < count*4; filled *= 2 {
			copy(row[filled:count*4], row[:filled])
		}
		if !r.repeating || r.left == 0 {
			r.data = r.data[stored:]
		}
		row = row[count*4:]
	}
	return nil
}

func tgaColors(size int, hasAlpha bool) func(dst, stored []byte) {
	if size == 2 {
		masks := [4]uint64{0x7c00, 0x03e0, 0x001f, 0}
		if hasAlpha {
			masks[3] = 0x8000
		}
		return newBitLayout(2, masks).expand
	}
	return func(dst, stored []byte) { swapRedAndBlue(dst, stored, size) }
}

// swapRedAndBlue expands pixels of three or four bytes, two at a time.
func swapRedAndBlue(dst, stored []byte, size int) {
	const blues, kept = 0x000000ff000000ff, 0xff00ff00ff00ff00
	from, to := 0, 0
	for ; from+8 <= len(stored); from, to = from+2*size, to+8 {
		two := binary.LittleEndian.Uint64(stored[from : from+8])
		if size == 3 {
			two = two&0xffffff | two>>24<<32 | 0xff000000ff000000
		}
		binary.LittleEndian.PutUint64(dst[to:to+8], two&kept|two&blues<<16|two>>16&blues)
	}
	for ; from+size <= len(stored); from, to = from+size, to+4 {
		dst[to], dst[to+1], dst[to+2], dst[to+3] = stored[from+2], stored[from+1], stored[from], 255
		if size == 4 {
			dst[to+3] = stored[from+3]
		}
	}
}

func tgaGrays(size int) func(dst, stored []byte) {
	masks := [4]uint64{0xff, 0xff, 0xff, 0}
	if size == 2 {
		masks[3] = 0xff00
	}
	return newBitLayout(size, masks).expand
}

func tgaIndices(size int, palette []byte) func(dst, stored []byte) {
	return func(dst, stored []byte) {
		for ; len(stored) >= size; dst, stored = dst[4:], stored[size:] {
			if at := int(littleEndian(stored[:size])) * 4; at < len(palette) {
				copy(dst, palette[at:at+4])
			}
		}
	}
}

// fillUnusedAlpha makes a picture opaque whose alpha is 0 throughout: its writer did not use the channel.
func fillUnusedAlpha(pix []byte) {
	for i := 3; i < len(pix); i += 4 {
		if pix[i] != 0 {
			return
		}
	}
	for i := 3; i < len(pix); i += 4 {
		pix[i] = 255
	}
}
