package recode

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

const side = 96

func painted(at func(x, y int, grain uint8) color.NRGBA) *scene.Image {
	pixels, random := image.NewNRGBA(image.Rect(0, 0, side, side)), rand.New(rand.NewPCG(1, 2))
	for y := range side {
		for x := range side {
			pixels.SetNRGBA(x, y, at(x, y, uint8(random.IntN(12))))
		}
	}
	return &scene.Image{Name: "picture", Data: raster.EncodePNG(pixels), MIME: raster.PNG}
}

func photo() *scene.Image {
	return painted(func(x, y int, grain uint8) color.NRGBA {
		return color.NRGBA{uint8(2*x) + grain, uint8(2*y) + grain, 90 + grain, 255}
	})
}

// leaf is visible in its first 20 columns.
func leaf() *scene.Image {
	return painted(func(x, y int, grain uint8) color.NRGBA {
		return color.NRGBA{uint8(x%4*50) + grain, uint8(x%4*50+y/2) + grain, uint8(x%4*50) + grain, uint8(max(0, 20-x) * 12)}
	})
}

func in(slot scene.Slot, alpha scene.AlphaMode, picture *scene.Image) *scene.Material {
	m := scene.NewMaterial("")
	m.Alpha, m.Textures[slot] = alpha, &scene.Texture{Image: picture}
	return m
}

func opaque(picture *scene.Image) *scene.Material {
	return in(scene.BaseColorSlot, scene.AlphaOpaque, picture)
}

func run(options Options, materials ...*scene.Material) *diag.Log {
	node, log := scene.NewNode(""), &diag.Log{}
	node.Mesh = &scene.Mesh{}
	for _, m := range materials {
		node.Mesh.Primitives = append(node.Mesh.Primitives, &scene.Primitive{Geometry: &scene.Geometry{}, Material: m})
	}
	Images(&scene.Scene{Roots: []*scene.Node{node}}, options, log)
	return log
}

func decode(t *testing.T, picture *scene.Image) *image.NRGBA {
	t.Helper()
	testkit.Equal(t, raster.MIME(picture.Data), picture.MIME)
	decoded, err := raster.Decode(picture.Data, raster.AsData)
	if err != nil {
		t.Fatal(err)
	}
	return decoded.NRGBA
}

// miss is the mean error of some channels, in some columns.
func miss(a, b *image.NRGBA, fromX, toX int, channels ...int) (sum float64) {
	for y := range side {
		for x := fromX; x < toX; x++ {
			for _, k := range channels {
				sum += math.Abs(float64(raster.Row(a, y)[4*x+k]) - float64(raster.Row(b, y)[4*x+k]))
			}
		}
	}
	return sum / float64(side*(toX-fromX)*len(channels))
}

func keptBecause(t *testing.T, log *diag.Log, reason string) {
	t.Helper()
	testkit.Warns(t, log, "image-format-kept")
	for _, warning := range log.Warnings() {
		if !strings.Contains(warning.Text.String(), reason) {
			t.Errorf("the warning is %q, want %q in it", warning.Text, reason)
		}
	}
}

func TestQualityTradesSizeForFidelity(t *testing.T) {
	for _, mime := range []string{raster.WebP, raster.JPEG} {
		lastSize, lastMiss := len(photo().Data), 0.0
		for _, quality := range []int{95, 0, 20} {
			picture := photo()
			log := run(Options{mime, quality}, opaque(picture))
			testkit.Warns(t, log)
			testkit.Equal(t, log.Notes[0].Code, "images-recoded")
			testkit.Equal(t, picture.MIME, mime)
			size, off := len(picture.Data), miss(decode(t, photo()), decode(t, picture), 0, side, 0, 1, 2)
			if size >= lastSize || off <= lastMiss || off > 6 {
				t.Errorf("%s at %d: %d bytes that miss by %.2f, after %d and %.2f", mime, quality, size, off, lastSize, lastMiss)
			}
			lastSize, lastMiss = size, off
		}
	}
}

func TestAlphaThatIsReadSurvives(t *testing.T) {
	specular := func(picture *scene.Image) *scene.Material {
		m := scene.NewMaterial("")
		m.Extensions = map[string]map[string]any{"KHR_materials_specular": {"specularTexture": &scene.Texture{Image: picture}}}
		return m
	}
	blended := func(picture *scene.Image) *scene.Material { return in(scene.BaseColorSlot, scene.AlphaBlend, picture) }
	for _, materialOf := range []func(*scene.Image) *scene.Material{specular, blended} {
		picture := leaf()
		keptBecause(t, run(Options{MIME: raster.JPEG}, materialOf(picture)), "alpha")
		testkit.Equal(t, picture.MIME, raster.PNG)
		testkit.Warns(t, run(Options{MIME: raster.WebP}, materialOf(picture), opaque(picture)))
		testkit.Equal(t, picture.MIME, raster.WebP)
		testkit.Equal(t, miss(decode(t, leaf()), decode(t, picture), 0, side, 3), "0")
		if off := miss(decode(t, leaf()), decode(t, picture), 40, 80, 0, 1, 2); off > 6 {
			t.Errorf("clear pixels that an opaque material shows miss by %.1f", off)
		}
	}
}

func TestOnlyClearPixelsFarFromVisibleOnesAreSmoothed(t *testing.T) {
	picture := leaf()
	run(Options{MIME: raster.WebP}, in(scene.BaseColorSlot, scene.AlphaMask, picture))
	before, after := decode(t, leaf()), decode(t, picture)
	if near := max(miss(before, after, 20, 30, 0, 1, 2), miss(before, after, 90, side, 0, 1, 2)); near > 6 {
		t.Errorf("clear pixels beside visible ones miss by %.1f", near)
	}
	if far := miss(before, after, 40, 80, 0, 1, 2); far < 30 {
		t.Errorf("stripes that nobody sees are kept to within %.1f", far)
	}
}

func TestAlphaThatNothingReadsIsDroppedWithAWarning(t *testing.T) {
	picture := leaf()
	testkit.Warns(t, run(Options{MIME: raster.JPEG}, opaque(picture)), "image-alpha-dropped")
	if off := miss(decode(t, leaf()), decode(t, picture), 40, 80, 0, 1, 2); off > 8 {
		t.Errorf("the colours under clear pixels miss by %.1f", off)
	}
}

func TestNormalMaps(t *testing.T) {
	bumps := func(period float64) *scene.Image {
		return painted(func(x, y int, grain uint8) color.NRGBA {
			wave := func(at int) uint8 { return uint8(122 + 60*math.Cos(2*math.Pi*float64(at)/period)) }
			return color.NRGBA{wave(x) + grain, wave(y) + 11 - grain, 230, 255}
		})
	}
	for _, mime := range []string{raster.WebP, raster.JPEG} {
		normals, colours := bumps(40), bumps(40)
		testkit.Warns(t, run(Options{mime, 40}, in(scene.NormalSlot, scene.AlphaOpaque, normals), opaque(colours)))
		source := decode(t, bumps(40))
		if a, b := miss(source, decode(t, normals), 0, side, 0, 1), miss(source, decode(t, colours), 0, side, 0, 1); a >= b {
			t.Errorf("%s: it misses by %.2f as normals, and by %.2f as colours", mime, a, b)
		}

		// Halved chroma cannot hold this at any quality.
		fine := bumps(2)
		log := run(Options{MIME: mime}, in(scene.NormalSlot, scene.AlphaOpaque, fine))
		testkit.Equal(t, miss(decode(t, bumps(2)), decode(t, fine), 0, side, 0, 1, 2), "0")
		if mime == raster.JPEG {
			keptBecause(t, log, "5 degrees")
		}
	}
}

func TestAPaletteStaysExact(t *testing.T) {
	swatches := func() *scene.Image {
		return painted(func(x, y int, _ uint8) color.NRGBA {
			return color.NRGBA{uint8(x / 5 * 97), uint8(y / 5 * 61), uint8(x / 5 * y / 5), 255}
		})
	}
	picture := swatches()
	run(Options{MIME: raster.WebP}, opaque(picture))
	testkit.Equal(t, miss(decode(t, swatches()), decode(t, picture), 0, side, 0, 1, 2), "0")
}

func TestNoImageGrows(t *testing.T) {
	picture := photo()
	run(Options{raster.JPEG, 30}, opaque(picture))
	small := picture.Data
	for _, options := range []Options{{raster.PNG, 0}, {raster.WebP, 100}, {"", 95}} {
		keptBecause(t, run(options, opaque(picture)), "larger")
	}
	testkit.Warns(t, run(Options{MIME: raster.JPEG}, opaque(picture)))
	if !bytes.Equal(picture.Data, small) {
		t.Errorf("%d bytes became %d", len(small), len(picture.Data))
	}

	run(Options{Quality: 5}, opaque(picture))
	if picture.MIME != raster.JPEG || len(picture.Data) >= len(small) {
		t.Errorf("a quality alone turns a JPEG of %d bytes into %s of %d", len(small), picture.MIME, len(picture.Data))
	}
	testkit.Warns(t, run(Options{raster.PNG, 100}, opaque(picture)))
	testkit.Equal(t, picture.MIME, raster.PNG)
}

func TestWhatCannotBeDecodedStays(t *testing.T) {
	picture := &scene.Image{Data: []byte("\xabKTX 20\xbb\r\n\x1a\n"), MIME: raster.KTX2}
	keptBecause(t, run(Options{MIME: raster.WebP}, opaque(picture)), "cannot be decoded")
	testkit.Equal(t, picture.MIME, raster.KTX2)
}
