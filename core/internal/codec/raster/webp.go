package raster

import (
	"image"
	"io"

	"golang.org/x/image/webp"
)

// decodeWebP stretches a lossy image's values. VP8 keeps them in video's range, 16 to 235, but package image
// takes them for JPEG's full one, which would wash the picture out.
func decodeWebP(r io.Reader) (image.Image, error) {
	decoded, err := webp.Decode(r)
	planes, isLossy := decoded.(*image.YCbCr)
	if withAlpha, ok := decoded.(*image.NYCbCrA); ok {
		planes, isLossy = &withAlpha.YCbCr, true
	}
	if isLossy {
		stretch(planes.Y, 16, 0, 219)
		stretch(planes.Cb, 128, 128, 224)
		stretch(planes.Cr, 128, 128, 224)
	}
	if withAlpha, ok := decoded.(*image.NYCbCrA); ok {
		// Drawing the whole would lose the colour of transparent pixels.
		pixels := toNRGBA(planes)
		for y := range pixels.Rect.Dy() {
			row := Row(pixels, y)
			for x, alpha := range withAlpha.A[y*withAlpha.AStride:][:pixels.Rect.Dx()] {
				row[4*x+3] = alpha
			}
		}
		return pixels, err
	}
	return decoded, err
}

func stretch(plane []byte, oldZero, newZero, span float64) {
	var table [256]byte
	for value := range table {
		table[value] = byte(max(0, min(255, (float64(value)-oldZero)*255/span+newZero+0.5)))
	}
	for i, value := range plane {
		plane[i] = table[value]
	}
}
