package texture

import (
	"image"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A coverage counts the pixels of an image by how much they hide.
type coverage struct{ empty, partial, solid int }

func coverageOf(alphas *raster.Alphas) (c coverage) {
	const nearlyClear, nearlySolid = 16, 240
	for alpha, count := range alphas {
		switch {
		case alpha < nearlyClear:
			c.empty += count
		case alpha < nearlySolid:
			c.partial += count
		default:
			c.solid += count
		}
	}
	return c
}

// mode is MASK for a cut-out, whose alpha is partial only along its edges, and BLEND for the rest.
func (c coverage) mode() scene.AlphaMode {
	switch {
	case c.empty+c.partial == 0:
		return scene.AlphaOpaque
	case c.partial*4 <= min(c.empty, c.solid):
		return scene.AlphaMask
	}
	return scene.AlphaBlend
}

// withAlpha stores a colour map as it is, and counts its alpha. Unless that is `needed`, an image that could
// pass through does so uncounted when there are too many pixels to look at.
func (b *baker) withAlpha(in input, needed bool) (*scene.Image, coverage) {
	data := b.read(in)
	if b.passes(in, data) {
		if !raster.HasAlpha(data) {
			return b.unchanged(in, data), coverage{}
		}
		if b.mayLook(data) {
			if alphas := raster.PeekAlphas(data); alphas != nil {
				return b.unchanged(in, data), coverageOf(alphas)
			}
			if picture, err := raster.Decode(data, raster.AsColor); err == nil {
				return b.unchanged(in, data), coverageOf(raster.AlphasOf(picture.NRGBA))
			}
		}
		if !needed {
			return b.unchanged(in, data), coverage{}
		}
	}
	pixels := b.decode(in, data, raster.AsColor)
	if pixels == nil {
		return nil, coverage{}
	}
	return b.keep(in, data, pixels, raster.AsColor), coverageOf(raster.AlphasOf(pixels))
}

// withOwnAlpha decides on the alpha of a colour map that the material does not mention. Games keep gloss and
// masks there, so only a clear cut-out is taken for one. A mask of some small parts is mostly empty.
func (b *baker) withOwnAlpha(in input) (*scene.Image, scene.AlphaMode) {
	stored, c := b.withAlpha(in, false)
	switch {
	case c.mode() == scene.AlphaOpaque:
	case c.mode() == scene.AlphaMask && c.solid*10 >= c.empty:
		b.log.Guess("alpha-cut-out", "texture", "", "The alpha of %q is solid or clear nearly everywhere, so it was taken for a cut-out. "+
			"If the model has holes that it should not, use %v.", diag.File(in.label()), diag.Flag("texture", "opacity=none"))
		return stored, scene.AlphaMask
	case len(in.Data) > 0:
		b.log.Note("alpha-unused", "The alpha of %q has no effect, as no material takes its opacity from it.", diag.File(in.label()))
	default:
		b.log.Note("alpha-unused", "The alpha of %q has no effect, as no material takes its opacity from it. If it is transparency, use %v.",
			diag.File(in.label()), diag.Flag("texture", "opacity="+in.File))
	}
	return stored, scene.AlphaOpaque
}

// withOpacity puts an opacity map in the alpha of a colour map. Either may be absent.
func (b *baker) withOpacity(color, opacity input) (*scene.Image, scene.AlphaMode) {
	// Exporters name the colour map as the opacity map to say "use its alpha", even when it has none.
	if color.source == opacity.source && (opacity.channel == scene.AnyChannel || opacity.isPlain(scene.AlphaChannel)) {
		stored, c := b.withAlpha(color, true)
		return stored, c.mode()
	}
	mask := b.data(opacity)
	if mask == nil {
		return b.result(recipe{kind: colorImage, first: color}).image, scene.AlphaOpaque
	}
	if opacity.channel == scene.AnyChannel && !raster.IsOpaque(mask) {
		opacity.channel, opacity.invert = scene.AlphaChannel, false
	}
	values := valuesOf(mask, opacity)

	pixels, name := b.decode(color, b.read(color), raster.AsColor), opacity.name()
	size := values.Rect
	if pixels != nil {
		name, size = color.name(), size.Union(pixels.Rect)
	}
	if pixels == nil || pixels.Rect != size {
		if pixels = b.enlarged(pixels, size, opacity); pixels == nil {
			return nil, scene.AlphaOpaque
		}
	}
	putChannel(pixels, scene.AlphaChannel, values)
	return b.encode(name, pixels, raster.AsColor, nil), coverageOf(raster.AlphasOf(pixels)).mode()
}

// enlarged returns the pixels, or white if there are none, at the size that an input calls for.
func (b *baker) enlarged(pixels *image.NRGBA, size image.Rectangle, in input) *image.NRGBA {
	if err := b.budget.Spend(size.Dx(), size.Dy()); err != nil {
		b.giveUp(in, err)
		return nil
	}
	if pixels == nil {
		return white(size)
	}
	return resize(pixels, size.Dx(), size.Dy(), raster.AsData)
}
