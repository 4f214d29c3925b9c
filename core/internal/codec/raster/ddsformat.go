package raster

import (
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/woozymasta/bcn"
)

// A ddsFormat has one of: a block format, a bit layout, or floating-point channels.
type ddsFormat struct {
	block      bcn.Format
	blockBytes int
	layout     *bitLayout
	floats     int // channels
	floatBytes int
}

func blocks(format bcn.Format, size int) ddsFormat { return ddsFormat{block: format, blockBytes: size} }

func masked(size int, r, g, b, a uint64) ddsFormat {
	return ddsFormat{layout: newBitLayout(size, [4]uint64{r, g, b, a})}
}

func signed(f ddsFormat) ddsFormat {
	f.layout.signed = true
	return f
}

// dxgiFormat knows a DXGI_FORMAT by number. Typeless and sRGB forms are stored like the UNORM one.
func dxgiFormat(number uint32) (ddsFormat, bool) {
	for _, known := range []struct {
		first, last uint32
		format      ddsFormat
	}{
		{1, 2, ddsFormat{floats: 4, floatBytes: 4}},
		{5, 6, ddsFormat{floats: 3, floatBytes: 4}},
		{9, 10, ddsFormat{floats: 4, floatBytes: 2}},
		{11, 11, masked(8, 0xffff, 0xffff<<16, 0xffff<<32, 0xffff<<48)},
		{15, 16, ddsFormat{floats: 2, floatBytes: 4}},
		{23, 24, masked(4, 0x3ff, 0x3ff<<10, 0x3ff<<20, 3<<30)},
		{27, 30, masked(4, 0xff, 0xff00, 0xff0000, 0xff000000)},
		{31, 31, signed(masked(4, 0xff, 0xff00, 0xff0000, 0xff000000))},
		{33, 34, ddsFormat{floats: 2, floatBytes: 2}},
		{35, 35, masked(4, 0xffff, 0xffff0000, 0, 0)},
		{37, 37, signed(masked(4, 0xffff, 0xffff0000, 0, 0))},
		{39, 41, ddsFormat{floats: 1, floatBytes: 4}},
		{48, 50, masked(2, 0xff, 0xff00, 0, 0)},
		{51, 51, signed(masked(2, 0xff, 0xff00, 0, 0))},
		{53, 54, ddsFormat{floats: 1, floatBytes: 2}},
		{55, 56, masked(2, 0xffff, 0xffff, 0xffff, 0)},
		{60, 62, masked(1, 0xff, 0xff, 0xff, 0)},
		{65, 65, masked(1, 0xff, 0xff, 0xff, 0xff)},
		{70, 72, blocks(bcn.FormatBC1, 8)},
		{73, 75, blocks(bcn.FormatBC2, 16)},
		{76, 78, blocks(bcn.FormatBC3, 16)},
		{79, 80, blocks(bcn.FormatBC4, 8)},
		{81, 81, blocks(bcn.FormatBC4S, 8)},
		{82, 83, blocks(bcn.FormatBC5, 16)},
		{84, 84, blocks(bcn.FormatBC5S, 16)},
		{85, 85, masked(2, 0xf800, 0x07e0, 0x001f, 0)},
		{86, 86, masked(2, 0x7c00, 0x03e0, 0x001f, 0x8000)},
		{87, 87, masked(4, 0xff0000, 0xff00, 0xff, 0xff000000)},
		{88, 88, masked(4, 0xff0000, 0xff00, 0xff, 0)},
		{90, 91, masked(4, 0xff0000, 0xff00, 0xff, 0xff000000)},
		{92, 93, masked(4, 0xff0000, 0xff00, 0xff, 0)},
		{94, 95, blocks(bcn.FormatBC6HU, 16)},
		{96, 96, blocks(bcn.FormatBC6HS, 16)},
		{97, 99, blocks(bcn.FormatBC7, 16)},
		{115, 115, masked(2, 0x0f00, 0x00f0, 0x000f, 0xf000)},
	} {
		if known.first <= number && number <= known.last {
			return known.format, true
		}
	}
	return ddsFormat{}, false
}

// The DXGI numbers of the older four-character codes, among which some D3DFORMAT numbers stand.
var dxgiByFourCC = map[string]uint32{
	"DXT1": 71, "DXT2": 74, "DXT3": 74, "DXT4": 77, "DXT5": 77,
	"ATI1": 80, "BC4U": 80, "BC4S": 81, "ATI2": 83, "BC5U": 83, "BC5S": 84,
	"\x24\x00\x00\x00": 11, "\x6f\x00\x00\x00": 54, "\x70\x00\x00\x00": 34, "\x71\x00\x00\x00": 10,
	"\x72\x00\x00\x00": 41, "\x73\x00\x00\x00": 16, "\x74\x00\x00\x00": 2,
}

func legacyFormat(flags, bits uint32, masks [4]uint32) (ddsFormat, error) {
	if bits == 0 || bits > 32 || bits%8 != 0 {
		return ddsFormat{}, diag.Unsupported("a DDS with %d bits per pixel is not supported", bits)
	}
	if flags&(ddsYUV|ddsRGB) == ddsYUV || masks == [4]uint32{} {
		return ddsFormat{}, diag.Unsupported("a DDS whose pixels are neither colours, greys nor an 8-bit palette is not supported")
	}
	if masks[0]|masks[1]|masks[2] == 0 {
		masks[0] = masks[3] // Alpha alone is the image's one value.
	}
	if flags&ddsLuminance != 0 || masks[1]|masks[2] == 0 {
		masks[1], masks[2] = masks[0], masks[0]
	}
	if flags&(ddsHasAlpha|ddsOnlyAlpha) == 0 {
		masks[3] = 0
	}
	format := masked(int(bits/8), uint64(masks[0]), uint64(masks[1]), uint64(masks[2]), uint64(masks[3]))
	format.layout.signed = flags&ddsSigned != 0
	return format, nil
}
