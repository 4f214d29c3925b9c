// Package raster turns image files into 8-bit pixels, and pixels into PNG or JPEG.
package raster

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"slices"

	"golang.org/x/image/bmp"
	"golang.org/x/image/webp"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// Use says what an image's values mean, which decides how floating-point ones are stored in 8 bits.
type Use int

// The uses.
const (
	AsData Use = iota
	AsColor
)

// Picture is a decoded image. Its rows start at the top and have no gaps.
type Picture struct {
	*image.NRGBA
	// Losses says what the file held that the pixels do not.
	Losses []diag.Template
}

type format struct {
	signatures []string
	decode     func(data []byte, use Use, budget *Budget) (*Picture, error)
}

const (
	pngSignature  = "\x89PNG\r\n\x1a\n"
	jpegSignature = "\xff\xd8\xff"
	ddsSignature  = "DDS "
	// No format here packs more pixels into a byte, unless the picture is all one colour.
	maxPixelsPerByte = 8 * 1032
	// What any file may ask for, so that a small picture of one colour still opens.
	freePixels = 4096 * 4096
)

var formats = []format{
	{[]string{pngSignature}, byLibrary(png.DecodeConfig, png.Decode, maxPixelsPerByte)},
	{[]string{jpegSignature}, byLibrary(jpeg.DecodeConfig, jpeg.Decode, 512)},
	{[]string{"GIF8"}, byLibrary(gif.DecodeConfig, gif.Decode, maxPixelsPerByte)},
	{[]string{"BM"}, byLibrary(bmp.DecodeConfig, bmp.Decode, 8)},
	{[]string{"II*\x00", "MM\x00*"}, decodeTIFF},
	{[]string{"RIFF"}, byLibrary(webp.DecodeConfig, decodeWebP, maxPixelsPerByte)},
	{[]string{ddsSignature}, decodeDDS},
	{[]string{"\x76\x2f\x31\x01"}, decodeEXR},
	{[]string{"#?"}, decodeHDR},
}

var errCutShort = diag.Malformed("the image is cut short")

// Decode reads an image of any format, which it tells from the content.
func Decode(data []byte, use Use) (*Picture, error) {
	var budget Budget
	budget.Earn(len(data))
	return budget.Decode(data, use)
}

// Decode is the function of that name for one image of several.
func (b *Budget) Decode(data []byte, use Use) (*Picture, error) {
	for _, f := range formats {
		if slices.ContainsFunc(f.signatures, func(signature string) bool { return hasPrefix(data, signature) }) {
			return f.decode(Mend(data), use, b)
		}
	}
	if isTGA(data) {
		return decodeTGA(data, b)
	}
	return nil, diag.Unsupported("it is not a PNG, JPEG, TGA, BMP, GIF, TIFF, WebP, DDS, EXR or HDR image")
}

func hasPrefix(data []byte, prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }

func checkSize(width, height int, mostPixels int64) error {
	switch {
	case width <= 0 || height <= 0:
		return diag.Malformed("the image has no pixels")
	case max(width, height) > diag.MaxImageSide:
		return diag.OverLimit("at %d x %d it is past the limit of 16,384 pixels for a side", width, height)
	case int64(width)*int64(height) > mostPixels:
		return diag.Malformed("the image is cut short: its data cannot hold %d x %d pixels", width, height)
	}
	return nil
}

func byLibrary(
	readHeader func(io.Reader) (image.Config, error), read func(io.Reader) (image.Image, error), pixelsPerByte int64,
) func([]byte, Use, *Budget) (*Picture, error) {
	return func(data []byte, _ Use, budget *Budget) (picture *Picture, err error) {
		defer refuseOnPanic(&err)
		header, err := readHeader(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		if err := budget.admit(header.Width, header.Height, max(freePixels, pixelsPerByte*int64(len(data)))); err != nil {
			return nil, err
		}
		decoded, err := read(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		if err := checkSize(decoded.Bounds().Dx(), decoded.Bounds().Dy(), diag.MaxImageSide*diag.MaxImageSide); err != nil {
			return nil, err
		}
		return &Picture{NRGBA: toNRGBA(decoded)}, nil
	}
}

// refuseOnPanic is for other people's decoders, some of which trust a damaged file.
func refuseOnPanic(err *error) {
	if recover() != nil {
		*err = diag.Malformed("the image is damaged")
	}
}

func newPixels(width, height int) *image.NRGBA {
	return image.NewNRGBA(image.Rect(0, 0, width, height))
}

func toNRGBA(source image.Image) *image.NRGBA {
	bounds := source.Bounds()
	if ready, ok := source.(*image.NRGBA); ok && bounds.Min == (image.Point{}) && ready.Stride == bounds.Dx()*4 {
		return ready
	}
	pixels := newPixels(bounds.Dx(), bounds.Dy())
	if deep, ok := source.(*image.NRGBA64); ok {
		// Drawing would lose the colour of transparent pixels.
		for i := range pixels.Pix {
			pixels.Pix[i] = deep.Pix[i*2]
		}
		return pixels
	}
	var target draw.Image = pixels
	if opaque, ok := source.(interface{ Opaque() bool }); ok && opaque.Opaque() {
		// The same bytes, under the type that draw has fast paths for.
		target = (*image.RGBA)(pixels)
	}
	for y := range bounds.Dy() {
		draw.Draw(target, image.Rect(0, y, bounds.Dx(), y+1), source, bounds.Min.Add(image.Pt(0, y)), draw.Src)
	}
	return pixels
}

// Row returns the bytes of one row of pixels.
func Row(pixels *image.NRGBA, y int) []byte { return pixels.Pix[y*pixels.Stride:][:pixels.Stride] }
