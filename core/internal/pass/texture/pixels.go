package texture

import (
	"image"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
)

// A channel is a byte of a pixel. The first stands for the value of a map that has only one.
type channel int

const (
	brightness channel = iota
	green
	blue
	alpha
)

// copyChannel fills a channel of dst from the channel of src that the input names.
func copyChannel(dst *image.NRGBA, to channel, src *image.NRGBA, from input) {
	for y := range dst.Rect.Dy() {
		copyRowChannel(raster.Row(dst, y)[to:], raster.Row(src, y), from)
	}
}

func copyRowChannel(dst, src []byte, from input) {
	var flip byte
	if from.invert {
		flip = 255
	}
	for i := 0; i+4 <= len(src); i += 4 {
		value := src[i+int(from.channel)]
		// The brightest channel serves grey maps and those saved in red alone.
		if from.channel == brightness {
			value = max(value, src[i+1], src[i+2])
		}
		dst[i] = value ^ flip
	}
}

func invert(pixels *image.NRGBA) {
	for i := range pixels.Pix {
		if channel(i%4) != alpha {
			pixels.Pix[i] ^= 255
		}
	}
}

func flipRows(pixels *image.NRGBA) {
	spare := make([]byte, pixels.Stride)
	for top, bottom := 0, pixels.Rect.Dy()-1; top < bottom; top, bottom = top+1, bottom-1 {
		copy(spare, raster.Row(pixels, top))
		copy(raster.Row(pixels, top), raster.Row(pixels, bottom))
		copy(raster.Row(pixels, bottom), spare)
	}
}

// resize gives each new pixel the mean of the old ones that it covers. Unlike x/image/draw it treats the
// channels apart, since alpha is often unrelated data and must not darken or limit the colour.
func resize(src *image.NRGBA, width, height int) *image.NRGBA {
	if src.Rect.Size() == image.Pt(width, height) {
		return src
	}
	dst := image.NewNRGBA(image.Rect(0, 0, width, height))
	sums := make([]uint32, src.Stride)
	for y := range height {
		clear(sums)
		top, bottom := covered(y, height, src.Rect.Dy())
		for row := top; row < bottom; row++ {
			addRow(sums, raster.Row(src, row))
		}
		averageColumns(raster.Row(dst, y), sums, bottom-top)
	}
	return dst
}

// covered returns the range of old pixels, at least one, under new pixel i.
func covered(i, newCount, oldCount int) (from, to int) {
	from = i * oldCount / newCount
	return from, max(from+1, (i+1)*oldCount/newCount)
}

func addRow(sums []uint32, row []byte) {
	for i, value := range row {
		sums[i] += uint32(value)
	}
}

func averageColumns(dst []byte, sums []uint32, rows int) {
	for x := range len(dst) / 4 {
		left, right := covered(x, len(dst)/4, len(sums)/4)
		area := uint64(rows * (right - left))
		for c := range 4 {
			total := area / 2
			for column := left; column < right; column++ {
				total += uint64(sums[column*4+c])
			}
			dst[x*4+c] = byte(total / area)
		}
	}
}
