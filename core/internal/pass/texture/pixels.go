package texture

import (
	"bytes"
	"image"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// valuesOf takes from each pixel the value that an input means.
func valuesOf(pixels *image.NRGBA, in input) *image.Gray {
	var curve [256]byte
	for value := range curve {
		if curve[value] = byte(value); in.gain != 0 {
			curve[value] = byte(min(max(float64(value)*in.gain, 0), 255) + 0.5)
		}
		if in.invert {
			curve[value] ^= 255
		}
	}
	values := image.NewGray(pixels.Rect)
	for y := range pixels.Rect.Dy() {
		takeRow(grayRow(values, y), raster.Row(pixels, y), in.channel, &curve)
	}
	return values
}

func grayRow(values *image.Gray, y int) []byte { return values.Pix[y*values.Stride:][:values.Stride] }

func takeRow(dst, src []byte, channel scene.ImageChannel, curve *[256]byte) {
	for x := range dst {
		if p := src[x*4:][:4]; channel == scene.AnyChannel || channel == scene.GrayChannel {
			dst[x] = curve[max(p[0], p[1], p[2])] // This serves grey maps and those saved in red alone.
		} else {
			dst[x] = curve[p[channel-scene.RedChannel]]
		}
	}
}

// putChannel fills a channel with values, if there are any. They are stretched to fit.
func putChannel(dst *image.NRGBA, to scene.ImageChannel, values *image.Gray) {
	if values == nil {
		return
	}
	for y := range dst.Rect.Dy() {
		putRow(raster.Row(dst, y)[to-scene.RedChannel:], grayRow(values, y*values.Rect.Dy()/dst.Rect.Dy()), dst.Rect.Dx())
	}
}

func putRow(dst, values []byte, width int) {
	for x, from, rest := 0, 0, 0; x < width; x++ {
		dst[x*4] = values[from]
		if rest += len(values); rest >= width {
			from, rest = from+1, rest-width
		}
	}
}

func white(bounds image.Rectangle) *image.NRGBA {
	return &image.NRGBA{Pix: bytes.Repeat([]byte{255}, bounds.Dx()*bounds.Dy()*4), Stride: bounds.Dx() * 4, Rect: bounds}
}

func invertChannel(pixels *image.NRGBA, channel scene.ImageChannel) {
	for i := int(channel - scene.RedChannel); i < len(pixels.Pix); i += 4 {
		pixels.Pix[i] ^= 255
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

// resize gives each new pixel the mean of the old ones that it covers, which for colours is that of their
// light. Unlike x/image/draw it treats the channels apart, since alpha is often unrelated data and must not
// darken or limit the colour.
func resize(src *image.NRGBA, width, height int, use raster.Use) *image.NRGBA {
	dst := image.NewNRGBA(image.Rect(0, 0, width, height))
	sums := make([]uint32, src.Stride)
	linear, encoded := raster.Linear(), raster.SRGB()
	if use != raster.AsColor {
		linear, encoded = new([256]uint16), make([]byte, 256)
		for value := range linear {
			linear[value], encoded[value] = uint16(value), byte(value)
		}
	}
	for y := range height {
		clear(sums)
		top, bottom := covered(y, height, src.Rect.Dy())
		for row := top; row < bottom; row++ {
			addRow(sums, raster.Row(src, row), linear)
		}
		averageColumns(raster.Row(dst, y), sums, bottom-top, encoded)
	}
	return dst
}

// covered returns the range of old pixels, at least one, under new pixel i.
func covered(i, newCount, oldCount int) (from, to int) {
	from = i * oldCount / newCount
	return from, max(from+1, (i+1)*oldCount/newCount)
}

func addRow(sums []uint32, row []byte, linear *[256]uint16) {
	for ; len(row) >= 4 && len(sums) >= 4; sums, row = sums[4:], row[4:] {
		sums[0] += uint32(linear[row[0]])
		sums[1] += uint32(linear[row[1]])
		sums[2] += uint32(linear[row[2]])
		sums[3] += uint32(row[3])
	}
}

func averageColumns(dst []byte, sums []uint32, rows int, encoded []byte) {
	for x := range len(dst) / 4 {
		left, right := covered(x, len(dst)/4, len(sums)/4)
		area := uint64(rows * (right - left))
		for c := range 4 {
			total := area / 2
			for column := left; column < right; column++ {
				total += uint64(sums[column*4+c])
			}
			if c < 3 {
				dst[x*4+c] = encoded[total/area]
			} else {
				dst[x*4+c] = byte(total / area)
			}
		}
	}
}
