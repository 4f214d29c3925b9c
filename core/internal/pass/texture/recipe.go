package texture

import (
	"bytes"
	"hash/maphash"
	"image"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

type recipeKind int

const (
	colorImage recipeKind = iota
	dataImage
	normalImage
	colorOrCutOut // whose alpha no material explains
	colorWithOpacity
	colorOverBackdrop
	roughnessWithMetallic
	// A single value, by the channel that glTF reads it from.
	valueInRed
	valueInGreen
	valueInAlpha
)

// A recipe says how to make one image of the output. Equal recipes are made once.
type recipe struct {
	kind          recipeKind
	first, second input
	backdrop      [3]float64
}

type result struct {
	image    *scene.Image // nil when no input could be read
	coverage scene.AlphaMode
}

// usedAs points a texture at the result and returns it, or returns nil if there is no image.
func (r *result) usedAs(t *scene.Texture) *scene.Texture {
	if r.image == nil || t == nil {
		return nil
	}
	*t = scene.Texture{Image: r.image, UVSet: t.UVSet, Sampler: t.Sampler, Transform: t.Transform, NormalScale: t.NormalScale, Exact: true}
	return t
}

func (b *baker) result(r recipe) *result {
	if b.results[r] == nil {
		made := &result{coverage: scene.AlphaOpaque}
		switch r.kind {
		case colorImage:
			made.image = b.whole(r.first, raster.AsColor)
		case dataImage:
			made.image = b.whole(r.first, raster.AsData)
		case normalImage:
			made.image = b.normalMap(r.first)
		case colorOrCutOut:
			made.image, made.coverage = b.withOwnAlpha(r.first)
		case colorWithOpacity:
			made.image, made.coverage = b.withOpacity(r.first, r.second)
		case colorOverBackdrop:
			made.image = b.overBackdrop(r.first, r.backdrop)
		case roughnessWithMetallic:
			made.image = b.packMetallicRoughness(r.first, r.second)
		case valueInRed:
			made.image = b.moveValue(r.first, scene.RedChannel)
		case valueInGreen:
			made.image = b.moveValue(r.first, scene.GreenChannel)
		case valueInAlpha:
			made.image = b.moveValue(r.first, scene.AlphaChannel)
		}
		b.results[r] = made
	}
	return b.results[r]
}

// whole stores an image whose pixels need no change but for their format or size.
func (b *baker) whole(in input, use raster.Use) *scene.Image {
	data := b.read(in)
	if same := b.unchanged(in, data); same != nil {
		return same
	}
	pixels := b.decode(in, data, use)
	if pixels == nil {
		return nil
	}
	return b.encode(in.name(), pixels, use, data)
}

// passes tells whether an image can go into the output as it is.
func (b *baker) passes(in input, data []byte) bool {
	if !in.usable() || in.FlipRows {
		return false
	}
	switch mime := raster.MIME(data); mime {
	case raster.PNG, raster.JPEG:
		width, height, err := raster.Inspect(data)
		if err != nil {
			b.giveUp(in, err)
		}
		return err == nil && b.fits(width, height)
	case raster.WebP, raster.KTX2, raster.AVIF:
		if !b.Extended || !in.exact {
			return false
		}
		width, height := raster.Size(data)
		if mime != raster.WebP && b.MaxSize > 0 && (width == 0 || !b.fits(width, height)) {
			b.log.WarnAbout("texture-not-shrunk", 1, in.label(),
				"KTX2 and AVIF images cannot be decoded, so %v left {} as it is. Shrink its source and compress that again.", diag.Flag("maxTextureSize"))
		}
		return mime != raster.WebP || b.fits(width, height)
	}
	return false
}

func (b *baker) fits(width, height int) bool {
	return b.MaxSize == 0 || max(width, height) <= b.MaxSize
}

// unchanged stores an image that passes, or returns nil.
func (b *baker) unchanged(in input, data []byte) *scene.Image {
	if !b.passes(in, data) {
		return nil
	}
	b.noteUse(in)
	return b.store(in.name(), data, raster.MIME(data))
}

// keep stores an image whose pixels were decoded only to be looked at, or because of their format or size.
func (b *baker) keep(in input, data []byte, pixels *image.NRGBA, use raster.Use) *scene.Image {
	if same := b.unchanged(in, data); same != nil {
		return same
	}
	return b.encode(in.name(), pixels, use, data)
}

// encode makes a JPEG of pixels whose original was one, and otherwise a PNG.
func (b *baker) encode(name string, pixels *image.NRGBA, use raster.Use, original []byte) *scene.Image {
	if width, height := pixels.Rect.Dx(), pixels.Rect.Dy(); !b.fits(width, height) {
		longer := max(width, height)
		pixels = resize(pixels, max(1, (width*b.MaxSize+longer/2)/longer), max(1, (height*b.MaxSize+longer/2)/longer), use)
		b.log.WarnAbout("texture-shrunk", 1, name, "Shrank {} to fit %v.", diag.Flag("maxTextureSize"))
	}
	if raster.MIME(original) == raster.JPEG {
		return b.store(name, raster.EncodeJPEGWithin(pixels, len(original)), raster.JPEG)
	}
	return b.store(name, raster.EncodePNG(pixels), raster.PNG)
}

// store returns one image for equal data.
func (b *baker) store(name string, data []byte, mime string) *scene.Image {
	hash := maphash.Bytes(b.seed, data)
	if known := b.stored[hash]; known == nil || !bytes.Equal(known.Data, data) {
		b.stored[hash] = &scene.Image{Name: name, Data: data, MIME: mime}
	}
	return b.stored[hash]
}
