package raster

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/woozymasta/bcn"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
)

// The picture in every sample: four squares of 4 x 4 pixels, from the top left.
var quadrants = [4]color.NRGBA{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}}

func quadrantAt(x, y int) color.NRGBA { return quadrants[y/4*2+x/4] }

func picture() *image.NRGBA {
	pixels := newPixels(8, 8)
	for i := range 64 {
		pixels.SetNRGBA(i%8, i/8, quadrantAt(i%8, i/8))
	}
	return pixels
}

func pack(values ...any) []byte {
	var data []byte
	for _, value := range values {
		if text, ok := value.(string); ok {
			value = []byte(text)
		} else if number, ok := value.(int); ok {
			value = uint32(number)
		}
		data, _ = binary.Append(data, binary.LittleEndian, value)
	}
	return data
}

func eachPixel(store func(x, y int) []byte) (data []byte) {
	for i := range 64 {
		data = append(data, store(i%8, i/8)...)
	}
	return data
}

func tga(kind, depth, descriptor byte, palette, pixels []byte) []byte {
	header := []byte{2: kind, 12: 8, 14: 8, 16: depth, 17: descriptor}
	if palette != nil {
		header[1], header[5], header[7] = 1, byte(len(palette)/3), 24
	}
	return slices.Concat(header, palette, pixels)
}

func dds(flags int, fourCC string, bits int, masks [4]uint32, rest ...any) []byte {
	return pack(append([]any{"DDS ", 124, 0, 8, 8, [14]uint32{}, 32, flags, fourCC, bits, masks, [5]uint32{}}, rest...)...)
}

func dx10(format int, pixels any) []byte {
	return dds(ddsFourCC, "DX10", 0, [4]uint32{}, format, 3, 0, 1, 0, pixels)
}

func exrOf(value func(x, y, channel int) float32) []byte {
	attribute := func(name, kind string, data []byte) []byte { return pack(name+"\x00"+kind+"\x00", len(data), data) }
	window := pack(0, 0, 7, 7)
	file := pack("\x76\x2f\x31\x01", 2,
		attribute("channels", "chlist", pack("B\x00", 2, 0, 1, 1, "G\x00", 2, 0, 1, 1, "R\x00", 2, 0, 1, 1, "\x00")),
		attribute("compression", "compression", []byte{0}), attribute("dataWindow", "box2i", window),
		attribute("displayWindow", "box2i", window), "\x00", [8]uint64{})
	for y := range 8 {
		file = append(file, pack(y, 8*3*4)...)
		for i := range 8 * 3 {
			file = append(file, pack(value(i%8, y, 2-i/8))...)
		}
	}
	return file
}

func samples(t testing.TB) map[string][]byte {
	encoded := func(encode func(io.Writer, image.Image) error) []byte {
		var file bytes.Buffer
		if err := encode(&file, picture()); err != nil {
			t.Fatal(err)
		}
		return file.Bytes()
	}
	compressed := func(format bcn.Format) []byte {
		data, _, _, err := bcn.EncodeImage(picture(), format)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	bgr := func(c color.NRGBA) []byte { return []byte{c.B, c.G, c.R} }
	unit := func(x, y, channel int) float32 { return float32(picture().Pix[(y*8+x)*4+channel]) / 255 }
	var runs, hdrRuns []byte
	var floats []float32
	for i := range 16 {
		runs = append(append(runs, 0x83), bgr(quadrantAt(i%2*4, 7-i/2))...)
	}
	for y := range 8 {
		left, right := quadrantAt(0, y), quadrantAt(4, y)
		hdrRuns = append(hdrRuns, 2, 2, 0, 8, 132, left.R, 4, right.R, right.R, right.R, right.R, 132, left.G, 132, right.G, 132, left.B, 132, right.B, 136, 128)
	}
	for i := range 64 * 3 {
		floats = append(floats, unit(i/3%8, i/24, i%3))
	}
	bc6h, err := bcn.EncodeBC6HFloat32(floats, 8, 8, false)
	if err != nil {
		t.Fatal(err)
	}
	return map[string][]byte{
		"png":  EncodePNG(picture()),
		"jpeg": EncodeJPEG(picture()),
		"bmp":  encoded(bmp.Encode),
		"gif":  encoded(func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) }),
		"tiff": encoded(func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) }),

		"tga runs":         tga(10, 24, 0, nil, runs),
		"tga unused alpha": tga(2, 32, tgaTopDown, nil, eachPixel(func(x, y int) []byte { return append(bgr(quadrantAt(x, y)), 0) })),
		"tga mirrored":     tga(2, 24, tgaRightToLeft, nil, eachPixel(func(x, y int) []byte { return bgr(quadrantAt(7-x, 7-y)) })),
		"tga 16":           tga(2, 16, tgaTopDown, nil, eachPixel(func(x, y int) []byte { return pack([]uint16{0x7c00, 0x3e0, 0x1f, 0x7fff}[y/4*2+x/4]) })),
		"tga palette": tga(1, 8, tgaTopDown, slices.Concat(bgr(quadrants[0]), bgr(quadrants[1]), bgr(quadrants[2]), bgr(quadrants[3])),
			eachPixel(func(x, y int) []byte { return []byte{byte(y/4*2 + x/4)} })),

		"dds masks":    dds(0x41, "\x00\x00\x00\x00", 32, [4]uint32{0xff, 0xff00, 0xff0000, 0xff000000}, picture().Pix),
		"dds 565":      dx10(85, eachPixel(func(x, y int) []byte { return pack([]uint16{0xf800, 0x7e0, 0x1f, 0xffff}[y/4*2+x/4]) })),
		"dds floats":   dx10(6, floats),
		"bc1":          dds(ddsFourCC, "DXT1", 0, [4]uint32{}, compressed(bcn.FormatBC1)),
		"bc2":          dds(ddsFourCC, "DXT3", 0, [4]uint32{}, compressed(bcn.FormatBC2)),
		"bc3 typeless": dx10(76, compressed(bcn.FormatBC3)),
		"bc6h":         dx10(95, bc6h),
		"bc7 srgb":     dx10(99, compressed(bcn.FormatBC7)),

		"exr":      exrOf(unit),
		"hdr runs": pack("#?RADIANCE\n\n-Y 8 +X 8\n", hdrRuns),
		"hdr flat": pack("#?RGBE\n\n+Y 8 +X 8\n", eachPixel(func(x, y int) []byte { c := quadrantAt(x, 7-y); return []byte{c.R, c.G, c.B, 128} })),
	}
}

func TestEveryFormatGivesThePicture(t *testing.T) {
	for name, data := range samples(t) {
		decoded, err := Decode(data, AsColor)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		for _, at := range []image.Point{{0, 0}, {7, 0}, {0, 7}, {7, 7}} {
			got, want := decoded.Pix[decoded.PixOffset(at.X, at.Y):][:4], picture().Pix[(at.Y*8+at.X)*4:][:4]
			if !slices.EqualFunc(got, want, func(a, b byte) bool { return max(a, b)-min(a, b) <= 20 }) {
				t.Errorf("%s at %v: got %v, want %v", name, at, got, want)
			}
		}
	}
}

func TestFloatsBecomeSRGBOnlyForLinearColours(t *testing.T) {
	for _, c := range []struct {
		value  float32
		use    Use
		want   byte
		losses int
	}{{0.2145, AsColor, 128, 0}, {0.2145, AsData, 55, 0}, {55.0 / 255, AsColor, 55, 0}, {3.3, AsColor, 255, 1}, {float32(math.NaN()), AsData, 0, 1}} {
		decoded, err := Decode(exrOf(func(_, _, _ int) float32 { return c.value }), c.use)
		if err != nil || decoded.Pix[0] != c.want || len(decoded.Losses) != c.losses {
			t.Errorf("%v: got %v, %v", c, decoded, err)
		}
	}
}

func TestLossyWebPKeepsItsContrast(t *testing.T) {
	// convert -size 16x16 xc:'rgb(250,20,20)' -quality 95 red.webp
	data, _ := base64.StdEncoding.DecodeString("UklGRkAAAABXRUJQVlA4IDQAAAAQAgCdASoQABAAAIAIJaACdLoB+AH6AAPIAP77sCv/omcjne7/pK3/+qO0Xyi+f/qdAAAA")
	decoded, err := Decode(data, AsColor)
	if err != nil || decoded.Pix[0] < 247 || decoded.Pix[1] > 23 {
		t.Errorf("got %v, %v", decoded, err)
	}
}

func TestCutImagesAreRefused(t *testing.T) {
	for name, data := range samples(t) {
		// The ends of some formats hold nothing that the pixels need.
		for size := range len(data) * 3 / 4 {
			if _, err := Decode(data[:size], AsColor); err == nil && name != "tiff" {
				t.Fatalf("%s: decoded %d of %d bytes", name, size, len(data))
			}
		}
	}
	whole := EncodePNG(picture())
	if _, _, err := Inspect(whole[:len(whole)-1]); err == nil {
		t.Error("a cut PNG would pass through")
	}
}

func TestSizesAreCheckedBeforeAllocating(t *testing.T) {
	for side, want := range map[uint16]string{16385: "16,384", 16384: "cut short"} {
		data := tga(10, 32, 0, nil, make([]byte, 50))
		copy(data[12:], pack(side, side))
		if _, err := Decode(data, AsColor); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("side %d: %v", side, err)
		}
	}
}

func photograph(side int) *image.NRGBA {
	r, pixels := rand.New(rand.NewPCG(1, 2)), newPixels(side, side)
	for i := range pixels.Pix {
		x, y := float64(i/4%side), float64(i/4/side)
		if pixels.Pix[i] = 255; i%4 < 3 {
			pixels.Pix[i] = byte(120 + 60*math.Sin(x/37+float64(i%4))*math.Cos(y/23) + 30*math.Sin(x/3+y/5) + 2*r.NormFloat64())
		}
	}
	return pixels
}

func TestEncodedPNGsAreExact(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 40 {
		pixels := photograph(1 + random.IntN(80))
		for i := range pixels.Pix {
			switch {
			case round%2 == 0 && i%4 < 3 && i/(40*round+4)%3 == 0:
				pixels.Pix[i] = 7 // flat stretches, for runs
			case round%3 == 0 && i%4 < 3:
				pixels.Pix[i] = pixels.Pix[i&^3] // grey
			case round%5 == 0:
				pixels.Pix[i] = byte(random.Int())
			}
		}
		rows := newRowFilter(pixels, channelsOf(pixels))
		for name, file := range map[string][]byte{"library": EncodePNG(pixels), "own": rows.file(rows.appendDeflated)} {
			decoded, err := png.Decode(bytes.NewReader(file))
			if err != nil || !bytes.Equal(toNRGBA(decoded).Pix, pixels.Pix) {
				t.Fatalf("round %d, %s: the pixels differ, %v", round, name, err)
			}
		}
	}
}

func TestALargePNGIsExactAndNoLargerThanTheLibrarys(t *testing.T) {
	noisy, tiled, plain := photograph(450), photograph(450), newPixels(450, 450)
	for i := range tiled.Pix {
		tiled.Pix[i] = tiled.Pix[i/tiled.Stride%9*tiled.Stride+i%tiled.Stride%120]
	}
	for name, pixels := range map[string]*image.NRGBA{"noisy": noisy, "tiled": tiled, "plain": plain} {
		file := EncodePNG(pixels)
		if decoded, err := png.Decode(bytes.NewReader(file)); err != nil || !bytes.Equal(toNRGBA(decoded).Pix, pixels.Pix) {
			t.Errorf("%s: the pixels differ, %v", name, err)
		}
		if library := len(newRowFilter(pixels, channelsOf(pixels)).appendByLibrary(nil, pngLevel)); len(file) > library*11/10+2000 {
			t.Errorf("%s: %d bytes, and the library's %d", name, len(file), library)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range samples(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _, _ = Inspect(data)
		if decoded, err := Decode(data, AsColor); err == nil && len(decoded.Pix) != decoded.Rect.Dx()*decoded.Rect.Dy()*4 {
			t.Fatalf("%d bytes for %v", len(decoded.Pix), decoded.Rect)
		}
	})
}

func BenchmarkEncodePNG(b *testing.B) {
	pixels := photograph(1024)
	run := func(name string, encode func() int) {
		b.Run(name, func(b *testing.B) {
			size := 0
			for b.Loop() {
				size = encode()
			}
			b.ReportMetric(float64(size), "bytes")
		})
	}
	for _, level := range []int{1, 2, 3, 5, 7} {
		run(fmt.Sprint("level", level), func() int { return len(newRowFilter(pixels, 3).appendByLibrary(nil, level)) })
	}
	run("own", func() int { return len(EncodePNG(pixels)) })
	for name, level := range map[string]png.CompressionLevel{"stdlib-default": png.DefaultCompression, "stdlib-fastest": png.BestSpeed} {
		run(name, func() int {
			var file bytes.Buffer
			_ = (&png.Encoder{CompressionLevel: level}).Encode(&file, pixels)
			return file.Len()
		})
	}
}
