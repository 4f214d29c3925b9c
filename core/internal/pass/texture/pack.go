package texture

import (
	"bytes"
	"image"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// withOpacity puts an opacity map in the alpha of a colour map. Either may be absent.
func (b *baker) withOpacity(color, opacity input) (*scene.Image, scene.AlphaMode) {
	data := b.read(opacity)
	mask := b.decode(opacity, data, raster.AsColor)
	if mask == nil {
		return b.result(recipe{kind: colorImage, first: color}).image, scene.AlphaOpaque
	}
	// Exporters name the colour map as the opacity map to say "use its alpha", even when it has none.
	if color.source == opacity.source {
		return b.keep(color, data, mask), coverage(mask)
	}
	if raster.IsOpaque(mask) {
		opacity.channel = brightness
	} else {
		opacity.channel, opacity.invert = alpha, false
	}

	pixels, name := b.decode(color, b.read(color), raster.AsColor), opacity.name()
	if pixels != nil {
		name = color.name()
	}
	pixels, mask = atOneSize(pixels, mask)
	copyChannel(pixels, alpha, mask, opacity)
	return b.encode(name, pixels, raster.PNG), coverage(pixels)
}

// coverage picks MASK for a cut-out, whose alpha is partial only along its edges, and BLEND for the rest.
func coverage(pixels *image.NRGBA) scene.AlphaMode {
	const nearlyClear, nearlySolid = 16, 240
	var counts [256]int
	for y := range pixels.Rect.Dy() {
		countAlphas(&counts, raster.Row(pixels, y))
	}
	sum := func(counts []int) (total int) {
		for _, count := range counts {
			total += count
		}
		return total
	}
	empty, partial, solid := sum(counts[:nearlyClear]), sum(counts[nearlyClear:nearlySolid]), sum(counts[nearlySolid:])
	switch {
	case empty+partial == 0:
		return scene.AlphaOpaque
	case partial*4 <= min(empty, solid):
		return scene.AlphaMask
	}
	return scene.AlphaBlend
}

func countAlphas(counts *[256]int, row []byte) {
	for i := 3; i < len(row); i += 4 {
		counts[row[i]]++
	}
}

// packMetallicRoughness puts roughness in green and metalness in blue. An absent one is white, so that its
// factor alone counts.
func (b *baker) packMetallicRoughness(roughness, metallic input) *scene.Image {
	data := b.read(roughness)
	rough := b.decode(roughness, data, raster.AsData)
	// One image in both slots is packed already.
	if rough != nil && roughness.source == metallic.source && !roughness.invert && !metallic.invert {
		return b.keep(roughness, data, rough)
	}
	metal := b.decode(metallic, b.read(metallic), raster.AsData)
	if rough == nil && metal == nil {
		return nil
	}
	name := metallic
	if rough != nil {
		name = roughness
	}
	rough, metal = atOneSize(rough, metal)
	packed := white(rough.Rect)
	copyChannel(packed, green, rough, roughness.ifUsable())
	copyChannel(packed, blue, metal, metallic.ifUsable())
	return b.encode(name.name()+"_metallicRoughness", packed, raster.PNG)
}

// ifUsable drops the settings of an input whose place a white image has taken.
func (in input) ifUsable() input {
	if in.usable() {
		return in
	}
	return input{}
}

// atOneSize enlarges two images to the same size. A white one stands in for one that is nil.
func atOneSize(a, b *image.NRGBA) (*image.NRGBA, *image.NRGBA) {
	if a == nil {
		return white(b.Rect), b
	}
	if b == nil {
		return a, white(a.Rect)
	}
	size := a.Rect.Union(b.Rect).Size()
	return resize(a, size.X, size.Y), resize(b, size.X, size.Y)
}

func white(bounds image.Rectangle) *image.NRGBA {
	return &image.NRGBA{Pix: bytes.Repeat([]byte{255}, bounds.Dx()*bounds.Dy()*4), Stride: bounds.Dx() * 4, Rect: bounds}
}
