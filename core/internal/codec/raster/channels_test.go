package raster

import (
	"bytes"
	"hash/crc32"
	"image/png"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/woozymasta/bcn"
)

// exrWith holds one pixel.
func exrWith(channels string, values ...float32) []byte {
	attribute := func(name, kind string, data []byte) []byte { return pack(name+"\x00"+kind+"\x00", len(data), data) }
	var list []byte
	for name := range strings.FieldsSeq(channels) {
		list = append(list, pack(name+"\x00", 2, 0, 1, 1)...)
	}
	return pack("\x76\x2f\x31\x01", 2, attribute("channels", "chlist", append(list, 0)), attribute("compression", "compression", []byte{0}),
		attribute("dataWindow", "box2i", pack(0, 0, 0, 0)), attribute("displayWindow", "box2i", pack(0, 0, 0, 0)), "\x00", uint64(0),
		0, 4*len(values), values)
}

// tiffWith holds one pixel of four channels, and has some more tags and their values.
func tiffWith(pixel [4]byte, more ...uint16) []byte {
	tags := append([]uint16{256, 1, 257, 1, 258, 0, 259, 1, 262, 2, 273, 8, 277, 4, 278, 1, 279, 4}, more...)
	file := pack("II*\x00", 20, pixel, [4]uint16{8, 8, 8, 8}, uint16(len(tags)/2))
	for tag := range slices.Chunk(tags, 2) {
		if tag[0] == 258 {
			file = append(file, pack(tag[0], uint16(tiffShort), 4, 12)...)
		} else {
			file = append(file, pack(tag[0], uint16(tiffShort), 1, int(tag[1]))...)
		}
	}
	return append(file, pack(0)...)
}

func TestChannelsAndAlphaMeanWhatTheFileSays(t *testing.T) {
	halfGray := newPixels(8, 8)
	halfGray.Pix = bytes.Repeat([]byte{132, 130, 132, 132}, 64)
	blocks, _, _, _ := bcn.EncodeImage(halfGray, bcn.FormatBC3)
	withMode := func(mode int) []byte {
		return dds(ddsFourCC, "DX10", 0, [4]uint32{}, 28, 3, 0, 1, mode, bytes.Repeat([]byte{64, 32, 0, 128}, 64))
	}
	const noCode = "\x00\x00\x00\x00"
	palette := append([]byte{0, 0, 0, 0, 200, 30, 10, 0}, make([]byte, 254*4)...)
	for name, c := range map[string]struct {
		file []byte
		use  Use
		want [4]byte
	}{
		"DXT5":               {dds(ddsFourCC, "DXT5", 0, [4]uint32{}, blocks), AsColor, [4]byte{132, 130, 132, 132}},
		"DXT4":               {dds(ddsFourCC, "DXT4", 0, [4]uint32{}, blocks), AsColor, [4]byte{255, 251, 255, 132}},
		"DX10 premultiplied": {withMode(ddsPremultiplied), AsColor, [4]byte{128, 64, 0, 128}},
		"DX10 opaque":        {withMode(ddsOpaque), AsColor, [4]byte{64, 32, 0, 255}},
		"DDS palette":        {dds(ddsPalette, noCode, 8, [4]uint32{}, palette, bytes.Repeat([]byte{1}, 64)), AsColor, [4]byte{200, 30, 10, 255}},
		"DDS alpha alone":    {dds(ddsOnlyAlpha, noCode, 8, [4]uint32{3: 255}, bytes.Repeat([]byte{77}, 64)), AsData, [4]byte{77, 77, 77, 77}},
		"EXR luminance":      {exrWith("Y", 0.3), AsData, [4]byte{77, 77, 77, 255}},
		"EXR grey and alpha": {exrWith("A Y", 0.5, 0.3), AsData, [4]byte{77, 77, 77, 128}},
		"EXR layer":          {exrWith("View.B View.G View.R Z", 0, 0.3, 1, 9), AsData, [4]byte{255, 77, 0, 255}},
		"EXR premultiplied":  {exrWith("A B G R", 0.25, 0, 0.25, 0.25), AsColor, [4]byte{255, 255, 0, 64}},
		"EXR of a texture":   {exrWith("A B G R", 0.25, 0, 0.2145, 1), AsColor, [4]byte{255, 128, 0, 64}},
		"TIFF unstated":      {tiffWith([4]byte{200, 30, 10, 128}, tiffExtraSamples, 0), AsColor, [4]byte{200, 30, 10, 128}},
		"TIFF without a tag": {tiffWith([4]byte{200, 30, 10, 0}), AsColor, [4]byte{200, 30, 10, 255}},
		"TIFF premultiplied": {tiffWith([4]byte{51, 0, 0, 51}, tiffExtraSamples, 1), AsColor, [4]byte{255, 0, 0, 51}},
	} {
		if decoded, err := Decode(c.file, c.use); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := [4]byte(decoded.Pix); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestLayoutsThatWouldBeMisreadAreRefused(t *testing.T) {
	for cause, file := range map[string][]byte{
		"a plane for each channel": tiffWith([4]byte{}, tiffPlanarLayout, tiffSeparatePlanes),
		"neither colours":          dds(ddsYUV, "\x00\x00\x00\x00", 8, [4]uint32{255}, make([]byte, 64)),
		`"U", "V"`:                 exrWith("U V", 0, 0),
	} {
		if _, err := Decode(file, AsColor); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want a refusal with %s", err, cause)
		}
	}
}

func TestADamagedOptionalChunkIsDropped(t *testing.T) {
	const headerEnd = 33
	whole := EncodePNG(picture())
	damaged := slices.Concat(whole[:headerEnd], []byte("\x00\x00\x00\x01tEXtx1234"), whole[headerEnd:])
	if got, _, err := Portable(damaged); err != nil || !bytes.Equal(got, whole) {
		t.Errorf("got %d bytes and %v, want the %d of the whole file", len(got), err, len(whole))
	}
	if _, err := Decode(damaged, AsColor); err != nil {
		t.Error(err)
	}
	whole[headerEnd-1]++
	if _, _, err := Portable(whole); err == nil {
		t.Error("a damaged header would pass through")
	}
}

func TestTheBudgetRefusesBeforeAllocating(t *testing.T) {
	huge := append(EncodePNG(picture()), make([]byte, 1<<16)...)
	copy(huge[pngWidthAt:], "\x00\x00\x40\x00\x00\x00\x40\x00")
	copy(huge[29:], pack(bits.ReverseBytes32(crc32.ChecksumIEEE(huge[12:29]))))
	if _, err := Decode(huge, AsColor); err == nil || !strings.Contains(err.Error(), "134 million decoded pixels") {
		t.Errorf("got %v", err)
	}
	var budget Budget
	if budget.Earn(10 << 20); !budget.Allows(16384, 16384) {
		t.Error("a photograph of the largest size would be refused")
	}
}

func TestPeekingAgreesWithDecoding(t *testing.T) {
	pixels := photograph(100)
	for i := 3; i < len(pixels.Pix); i += 4 {
		pixels.Pix[i] = pixels.Pix[i-2] &^ byte(i/4000)
	}
	var file bytes.Buffer // The library picks a filter for each row.
	if err := png.Encode(&file, pixels); err != nil {
		t.Fatal(err)
	}
	if got, want := PeekAlphas(file.Bytes()), AlphasOf(pixels); *got != *want {
		t.Errorf("the alphas are %v, want %v", got, want)
	}
	if top := PeekTop(file.Bytes()); !bytes.Equal(top.Pix, pixels.Pix[:64*pixels.Stride]) {
		t.Errorf("the top %v differs from the first 64 rows", top.Rect)
	}
}

func TestEveryByteSurvivesLinearLight(t *testing.T) {
	for encoded, linear := range Linear() {
		if got := SRGB()[linear]; int(got) != encoded {
			t.Errorf("%d comes back as %d", encoded, got)
		}
	}
}

func BenchmarkPeek(b *testing.B) {
	pixels := photograph(1024)
	pixels.Pix[3] = 0
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, pixels)
	for _, c := range []struct {
		name string
		look func()
	}{
		{"top", func() { PeekTop(file.Bytes()) }},
		{"alphas", func() { PeekAlphas(file.Bytes()) }},
		{"decode", func() { _, _ = Decode(file.Bytes(), AsColor) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.look()
			}
		})
	}
}
