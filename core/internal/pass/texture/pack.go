package texture

import (
	"bytes"
	"image"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// packMetallicRoughness puts roughness in green and metalness in blue. An absent one is white, so that its
// factor alone counts.
func (b *baker) packMetallicRoughness(roughness, metallic input) *scene.Image {
	// One image in both slots is packed already.
	if roughness.source == metallic.source && roughness.isPlain(scene.GreenChannel) && metallic.isPlain(scene.BlueChannel) {
		return b.whole(roughness, raster.AsData)
	}
	rough, metal := b.values(roughness), b.values(metallic)
	var size image.Rectangle
	named, largest := metallic, metallic
	if metal != nil {
		size = metal.Rect
	}
	if rough != nil {
		if named = roughness; !rough.Rect.In(size) {
			largest, size = roughness, size.Union(rough.Rect)
		}
	}
	if size.Empty() {
		return nil
	}
	packed := b.enlarged(nil, size, largest)
	if packed == nil {
		return nil
	}
	putChannel(packed, scene.GreenChannel, rough)
	putChannel(packed, scene.BlueChannel, metal)
	return b.encode(named.name()+"_metallicRoughness", packed, raster.AsData, nil)
}

// moveValue makes an image that has an input's value in a channel.
func (b *baker) moveValue(in input, to scene.ImageChannel) *scene.Image {
	if in.isPlain(to) {
		return b.whole(in, raster.AsData)
	}
	values := b.values(in)
	if values == nil {
		return nil
	}
	pixels := b.enlarged(nil, values.Rect, in)
	if pixels == nil {
		return nil
	}
	for channel := scene.RedChannel; channel <= max(to, scene.BlueChannel); channel++ {
		putChannel(pixels, channel, values)
	}
	return b.encode(in.name(), pixels, raster.AsData, nil)
}

// foldPlainMap moves a small map of one value into its factor. Packed with a large map that other materials
// share, it would cost each of them a copy of that.
func (b *baker) foldPlainMap(m *scene.Material, slot, other scene.Slot, factor *float64) {
	const smallFile, smallSide, largeSide = 1 << 14, 64, 256
	in, partner := b.input(m.Textures[slot]), b.input(m.Textures[other])
	if !in.usable() || !partner.usable() || m.Textures[scene.MetallicRoughnessSlot] != nil || b.size(in) > smallFile {
		return
	}
	small := b.data(in)
	if small == nil || max(small.Rect.Dx(), small.Rect.Dy()) > smallSide {
		return
	}
	values := valuesOf(small, in).Pix
	if large := b.data(partner); large != nil && large.Rect.Dx() >= largeSide && bytes.Count(values, values[:1]) == len(values) {
		*factor, m.Textures[slot] = *factor*float64(values[0])/255, nil
	}
}

// values returns the single value of each of an input's pixels, or nil.
func (b *baker) values(in input) *image.Gray {
	if pixels := b.data(in); pixels != nil {
		return valuesOf(pixels, in)
	}
	return nil
}
