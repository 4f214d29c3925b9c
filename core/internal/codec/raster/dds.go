package raster

import (
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/woozymasta/bcn"
)

const (
	ddsHeaderSize = 128
	dx10Size      = 20
)

// Flags of the pixel format, and of the second set of capabilities.
const (
	ddsHasAlpha  = 0x1
	ddsOnlyAlpha = 0x2
	ddsFourCC    = 0x4
	ddsPalette   = 0x20
	ddsRGB       = 0x40
	ddsYUV       = 0x200
	ddsLuminance = 0x20000
	ddsSigned    = 0x80000
	ddsCubeMap   = 0x200
	ddsVolume    = 0x200000
)

// The modes of alpha in a DX10 header, other than plain transparency.
const (
	ddsPremultiplied = 2
	ddsOpaque        = 3
)

type ddsFile struct {
	ddsFormat
	width, height int
	layered       bool
	alphaMode     uint32
	palette       []byte
	pixels        []byte
}

func readDDSHeader(data []byte) (f ddsFile, err error) {
	if len(data) < ddsHeaderSize {
		return f, errCutShort
	}
	word := func(at int) uint32 { return binary.LittleEndian.Uint32(data[at:]) }
	f.height, f.width, f.layered = int(word(12)), int(word(16)), word(112)&(ddsCubeMap|ddsVolume) != 0
	f.pixels = data[ddsHeaderSize:]
	flags, fourCC := word(80), string(data[84:88])
	if fourCC == "DXT2" || fourCC == "DXT4" {
		f.alphaMode = ddsPremultiplied
	}
	if flags&(ddsFourCC|ddsPalette) == ddsPalette {
		err = f.readPalette(word(88), flags&ddsHasAlpha != 0)
		return f, err
	}
	if flags&ddsFourCC == 0 {
		f.ddsFormat, err = legacyFormat(flags, word(88), [4]uint32{word(92), word(96), word(100), word(104)})
		return f, err
	}

	number, name := dxgiByFourCC[fourCC], fmt.Sprintf("%q", fourCC)
	if fourCC == "DX10" {
		if len(f.pixels) < dx10Size {
			return f, errCutShort
		}
		number, f.pixels, f.layered = word(ddsHeaderSize), f.pixels[dx10Size:], f.layered || word(ddsHeaderSize+12) > 1
		name, f.alphaMode = fmt.Sprintf("DXGI %d", number), word(ddsHeaderSize+16)&7
	}
	var known bool
	if f.ddsFormat, known = dxgiFormat(number); !known {
		return f, diag.Unsupported("its DDS format, %s, is not supported", name)
	}
	return f, nil
}

// readPalette takes the 256 colours that come before indices of 8 bits, each perhaps with 8 bits of alpha.
func (f *ddsFile) readPalette(bits uint32, hasAlpha bool) error {
	const size = 256 * 4
	if bits != 8 && bits != 16 {
		return diag.Unsupported("a DDS with %d bits per pixel is not supported", bits)
	}
	if len(f.pixels) < size {
		return errCutShort
	}
	f.ddsFormat, f.palette, f.pixels = masked(int(bits/8), 0, 0, 0, 0), slices.Clone(f.pixels[:size]), f.pixels[size:]
	if fillUnusedAlpha(f.palette); bits == 16 && !hasAlpha {
		f.alphaMode = ddsOpaque
	}
	return nil
}

func (f *ddsFile) lookUp(dst, stored []byte) {
	for size := f.layout.size; len(stored) >= size; dst, stored = dst[4:], stored[size:] {
		if copy(dst, f.palette[int(stored[0])*4:][:4]); size == 2 {
			dst[3] = stored[1]
		}
	}
}

// IsBlockCompressed tells whether data is a DDS in one of the BC formats.
func IsBlockCompressed(data []byte) bool {
	f, err := readDDSHeader(data)
	return hasPrefix(data, ddsSignature) && err == nil && f.blockBytes > 0
}

func decodeDDS(data []byte, use Use, budget *Budget) (*Picture, error) {
	f, err := readDDSHeader(data)
	if err != nil {
		return nil, err
	}
	if err := checkSize(f.width, f.height, math.MaxInt64); err != nil {
		return nil, err
	}
	rows, rowBytes := f.height, f.width*f.floats*f.floatBytes
	if f.blockBytes > 0 {
		rows, rowBytes = (f.height+3)/4, (f.width+3)/4*f.blockBytes
	} else if f.layout != nil {
		rowBytes = f.width * f.layout.size
	}
	if len(f.pixels)/rowBytes < rows {
		return nil, errCutShort
	}
	f.pixels = f.pixels[:rows*rowBytes]

	if err := budget.Spend(f.width, f.height); err != nil {
		return nil, err
	}

	picture, err := f.decode(rowBytes, use)
	if err != nil {
		return nil, err
	}
	f.settleAlpha(picture.NRGBA)
	if f.layered {
		picture.Losses = append(picture.Losses, "only the first face or layer is kept")
	}
	return picture, nil
}

func (f *ddsFile) settleAlpha(pixels *image.NRGBA) {
	if f.alphaMode != ddsPremultiplied && f.alphaMode != ddsOpaque || f.floats > 0 && f.alphaMode != ddsOpaque {
		return
	}
	for pixel := range slices.Chunk(pixels.Pix, 4) {
		if alpha := int(pixel[3]); f.alphaMode == ddsOpaque {
			pixel[3] = 255
		} else if alpha > 0 && alpha < 255 {
			for i, value := range pixel[:3] {
				pixel[i] = byte(min(255, (int(value)*255+alpha/2)/alpha))
			}
		}
	}
}

func (f *ddsFile) decode(rowBytes int, use Use) (*Picture, error) {
	switch {
	case f.layout != nil:
		pixels, expand := newPixels(f.width, f.height), f.layout.expand
		if f.palette != nil {
			expand = f.lookUp
		}
		for y := range f.height {
			expand(Row(pixels, y), f.pixels[y*rowBytes:][:rowBytes])
		}
		return &Picture{NRGBA: pixels}, nil
	case f.floats > 0:
		if f.alphaMode == ddsPremultiplied {
			return fromFloats(f.width, f.height, use, straightened(f.floatAt)), nil
		}
		return fromFloats(f.width, f.height, use, f.floatAt), nil
	case f.block == bcn.FormatBC6HU || f.block == bcn.FormatBC6HS:
		halves, err := bcn.DecodeBC6H(f.pixels, f.width, f.height, f.block == bcn.FormatBC6HS)
		if err != nil {
			return nil, diag.Malformed("the image is damaged")
		}
		return fromFloats(f.width, f.height, use, func(x, y int) [4]float32 {
			rgb := halves[(y*f.width+x)*3:]
			return [4]float32{fromHalf(rgb[0]), fromHalf(rgb[1]), fromHalf(rgb[2]), 1}
		}), nil
	}
	pixels, err := bcn.DecodeImage(f.pixels, f.width, f.height, f.block)
	return &Picture{NRGBA: pixels}, err
}

func (f *ddsFile) floatAt(x, y int) [4]float32 {
	pixel, stored := [4]float32{3: 1}, f.pixels[(y*f.width+x)*f.floats*f.floatBytes:]
	for channel := range f.floats {
		if f.floatBytes == 2 {
			pixel[channel] = fromHalf(binary.LittleEndian.Uint16(stored[channel*2:]))
		} else {
			pixel[channel] = math.Float32frombits(binary.LittleEndian.Uint32(stored[channel*4:]))
		}
	}
	if f.floats == 1 {
		pixel[1], pixel[2] = pixel[0], pixel[0]
	}
	return pixel
}
