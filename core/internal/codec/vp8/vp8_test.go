package vp8

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/vp8"
	"golang.org/x/image/webp"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
)

// picture has what a texture has: soft shading, edges in all directions, grain, and an empty margin.
func picture(width, height int) *image.NRGBA {
	pixels, random := image.NewNRGBA(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(1, 2))
	for y := range height {
		for x := range width {
			u, v := float64(x%200), float64(y%170)
			shade := 110 + 60*math.Sin(u/31)*math.Cos(v/23) + random.Float64()*v/12
			if int(math.Hypot(u-90, v-70))/14%2 == 0 {
				shade += 50
			}
			if u > 160 {
				shade = 40
			}
			pixels.SetNRGBA(x, y, color.NRGBA{uint8(shade), uint8(shade*0.8 + 20*math.Sin(u/17) + 20), uint8(shade * 0.6), 255})
		}
	}
	return pixels
}

func noise(width, height int, levels int) *image.NRGBA {
	pixels, random := image.NewNRGBA(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(3, 4))
	for i := range pixels.Pix {
		if pixels.Pix[i] = uint8(random.IntN(levels) * 255 / (levels - 1)); i%4 == 3 {
			pixels.Pix[i] = 255
		}
	}
	return pixels
}

func psnr(t testing.TB, source *image.NRGBA, file []byte) float64 {
	t.Helper()
	decoded, err := raster.Decode(file, raster.AsColor)
	if err != nil {
		t.Fatal(err)
	}
	sum := 0.0
	for i, value := range source.Pix {
		if difference := float64(value) - float64(decoded.Pix[i]); i%4 != 3 {
			sum += difference * difference
		}
	}
	return 10 * math.Log10(255*255*float64(len(source.Pix)/4*3)/sum)
}

// checkDecoded fails unless a decoder has the very pixels from which the encoder predicted.
func checkDecoded(t testing.TB, pixels *image.NRGBA, options Options) *encoder {
	t.Helper()
	e := newEncoder(pixels.Rect.Dx(), pixels.Rect.Dy(), options)
	e.decide(pixels)
	frame, decoder := e.frame(0), vp8.NewDecoder()
	decoder.Init(bytes.NewReader(frame), len(frame))
	if _, err := decoder.DecodeFrameHeader(); err != nil {
		t.Fatal(err)
	}
	decoded, err := decoder.DecodeFrame()
	if err != nil {
		t.Fatal(err)
	}
	for y := range e.height {
		for x := range e.width {
			want := color.YCbCr{Y: e.decoded[0].row(y)[x], Cb: e.decoded[1].row(y / 2)[x/2], Cr: e.decoded[2].row(y / 2)[x/2]}
			if got := decoded.YCbCrAt(x, y); got != want {
				t.Fatalf("%v at quality %d: the pixel at %d, %d is %v, want %v", pixels.Rect.Max, options.Quality, x, y, got, want)
			}
		}
	}
	return e
}

func TestADecoderSeesWhatTheEncoderMeant(t *testing.T) {
	var blockModesUsed [blockModes]bool
	for _, pixels := range []*image.NRGBA{picture(1, 1), picture(17, 3), picture(2, 35), picture(230, 100), noise(48, 48, 2), noise(33, 47, 256)} {
		for _, quality := range []int{1, 50, 80, 100} {
			for _, m := range checkDecoded(t, pixels, Options{Quality: quality, Data: quality > 60}).macroblocks {
				for _, mode := range m.modes {
					blockModesUsed[mode] = true
				}
			}
		}
	}
	for mode, used := range blockModesUsed {
		if !used {
			t.Errorf("no picture tests mode %d", mode)
		}
	}
}

func TestSmallerThanJPEGAtEqualFidelity(t *testing.T) {
	pixels := picture(256, 192)
	lastSize, lastFidelity := 0, 0.0
	for _, quality := range []int{20, 50, 80, 92} {
		file := Lossy(pixels, Options{Quality: quality})
		fidelity := psnr(t, pixels, file)
		if len(file) <= lastSize || fidelity <= lastFidelity {
			t.Errorf("quality %d gives %d bytes at %.1f dB, after %d at %.1f", quality, len(file), fidelity, lastSize, lastFidelity)
		}
		lastSize, lastFidelity = len(file), fidelity
		var rival bytes.Buffer
		for q := 10; q <= 100 && rival.Len() < len(file)*5/4; q += 3 {
			rival.Reset()
			_ = jpeg.Encode(&rival, pixels, &jpeg.Options{Quality: q})
		}
		if theirs := psnr(t, pixels, rival.Bytes()); theirs >= fidelity {
			t.Errorf("quality %d: %d bytes reach %.1f dB, and JPEG's %d reach %.1f", quality, len(file), fidelity, rival.Len(), theirs)
		}
	}
}

func TestDataComesCloserThanColour(t *testing.T) {
	pixels := noise(64, 64, 256)
	colour, data := psnr(t, pixels, Lossy(pixels, Options{Quality: 90})), psnr(t, pixels, Lossy(pixels, Options{Quality: 90, Data: true}))
	if data < colour+0.2 {
		t.Errorf("as data it has %.2f dB, and as colour %.2f", data, colour)
	}
}

func TestAlphaIsExact(t *testing.T) {
	for name, alphaAt := range map[string]func(x, y int) int{
		"soft":    func(x, y int) int { return x*3 + y*y/9 },
		"cut out": func(x, y int) int { return (x*x + y*y*y) / 7 % 2 * 255 },
		"even":    func(int, int) int { return 0 },
	} {
		pixels := picture(61, 45)
		for i := 3; i < len(pixels.Pix); i += 4 {
			pixels.Pix[i] = uint8(alphaAt(i/4%61, i/4/61))
		}
		decoded, err := webp.Decode(bytes.NewReader(Lossy(pixels, Options{Quality: 80})))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for i, got := range decoded.(*image.NYCbCrA).A {
			if want := pixels.Pix[4*i+3]; got != want {
				t.Fatalf("%s: alpha %d is %d, want %d", name, i, got, want)
			}
		}
		if fidelity := psnr(t, pixels, Lossless(pixels)); !math.IsInf(fidelity, 1) {
			t.Errorf("%s: the lossless file has %.1f dB", name, fidelity)
		}
	}
}

func TestASideOf16384IsTooLong(t *testing.T) {
	if file := Lossy(picture(16384, 1), Options{Quality: 80}); file != nil {
		t.Errorf("it gives %d bytes", len(file))
	}
	checkDecoded(t, picture(16383, 1), Options{Quality: 80})
}

func FuzzLossy(f *testing.F) {
	f.Add(noise(20, 20, 3).Pix, uint8(19), uint8(100))
	f.Fuzz(func(t *testing.T, data []byte, width, quality uint8) {
		if rows := len(data) / 4 / (int(width) + 1); rows > 0 {
			pixels := image.NewNRGBA(image.Rect(0, 0, int(width)+1, rows))
			copy(pixels.Pix, data)
			checkDecoded(t, pixels, Options{Quality: int(quality / 2), Data: quality&1 == 1})
		}
	})
}

func BenchmarkLossy(b *testing.B) {
	pixels := picture(1024, 1024)
	for b.Loop() {
		b.ReportMetric(float64(len(Lossy(pixels, Options{Quality: 80}))), "bytes")
	}
}
