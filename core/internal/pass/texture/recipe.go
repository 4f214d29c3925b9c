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
	colorWithOpacity
	roughnessWithMetallic
)

// A recipe says how to make one image of the output. Equal recipes are made once.
type recipe struct {
	kind          recipeKind
	first, second input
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
	t.Image, t.Invert, t.MayBeHeight = r.image, false, false
	return t
}

func (b *baker) result(r recipe) *result {
	if b.results[r] == nil {
		made := &result{coverage: scene.AlphaOpaque}
		switch r.kind {
		case colorWithOpacity:
			made.image, made.coverage = b.withOpacity(r.first, r.second)
		case roughnessWithMetallic:
			made.image = b.packMetallicRoughness(r.first, r.second)
		default:
			made.image = b.convert(r.kind, r.first)
		}
		b.results[r] = made
	}
	return b.results[r]
}

func (b *baker) convert(kind recipeKind, in input) *scene.Image {
	data := b.read(in)
	if !in.invert && !in.mayBeHeight {
		if same := b.unchanged(in, data); same != nil {
			return same
		}
	}
	use := raster.AsData
	if kind == colorImage {
		use = raster.AsColor
	}
	pixels := b.decode(in, data, use)
	if pixels == nil {
		return nil
	}
	changed := kind == normalImage && b.completeNormals(in, pixels)
	if in.invert {
		invert(pixels)
	} else if !changed {
		return b.keep(in, data, pixels)
	}
	return b.encode(in.name(), pixels, raster.PNG)
}

// unchanged returns a PNG or JPEG that can pass through as it is, or nil.
func (b *baker) unchanged(in input, data []byte) *scene.Image {
	mime := raster.MIME(data)
	if !in.usable() || in.FlipRows || mime != raster.PNG && mime != raster.JPEG {
		return nil
	}
	width, height, err := raster.Inspect(data)
	if err != nil {
		b.giveUp(in, err)
		return nil
	}
	if b.maxSize > 0 && max(width, height) > b.maxSize {
		return nil
	}
	b.noteUse(in)
	return b.store(in.name(), data, mime)
}

// keep stores an image whose pixels were decoded only to be looked at, or because of their format or size.
func (b *baker) keep(in input, data []byte, pixels *image.NRGBA) *scene.Image {
	if same := b.unchanged(in, data); same != nil {
		return same
	}
	return b.encode(in.name(), pixels, raster.MIME(data))
}

func (b *baker) encode(name string, pixels *image.NRGBA, mime string) *scene.Image {
	width, height := pixels.Rect.Dx(), pixels.Rect.Dy()
	if longer := max(width, height); b.maxSize > 0 && longer > b.maxSize {
		pixels = resize(pixels, max(1, (width*b.maxSize+longer/2)/longer), max(1, (height*b.maxSize+longer/2)/longer))
		b.log.WarnAbout("texture-shrunk", 1, name, "Shrank {} to fit %v.", diag.Flag("maxTextureSize"))
	}
	if mime == raster.JPEG {
		return b.store(name, raster.EncodeJPEG(pixels), mime)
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
