package flatten

import (
	"image"
	"math"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// TextureLayout is how a format stores the maps of a material.
type TextureLayout struct {
	// Separate asks for roughness, metalness and opacity as maps of their own. Otherwise they are packed as in glTF.
	Separate bool
	// Types are the media types of the images that the format holds.
	Types []string
}

// Holds tells whether the format can hold images of a media type.
func (l TextureLayout) Holds(mime string) bool { return slices.Contains(l.Types, mime) }

// The channels of a pixel that glTF packs maps into.
const (
	occlusionChannel = 0
	roughnessChannel = 1
	metallicChannel  = 2
	opacityChannel   = 3
)

// LayOutTextures takes the baked textures of a scene, which are packed as in glTF, to a format's layout.
// Programs disagree on whether a factor scales a map or yields to it, so a separate map has its factor baked in,
// and a cut-out its threshold.
func LayOutTextures(s *scene.Scene, layout TextureLayout) (undo func(), err error) {
	before := map[*scene.Material]scene.Material{}
	undo = func() {
		for m, was := range before {
			*m = was
		}
	}
	if !layout.Separate {
		return undo, nil
	}
	u := unpacker{made: map[extract]grey{}}
	for _, primitive := range s.Primitives() {
		m := primitive.Material
		if _, done := before[m]; done || m == nil {
			continue
		}
		before[m] = *m
		if packed := m.Textures[scene.MetallicRoughnessSlot]; packed != nil {
			if occlusion := m.Textures[scene.OcclusionSlot]; occlusion != nil && occlusion.Image == packed.Image {
				m.Textures[scene.OcclusionSlot] = u.unpack(occlusion, occlusionChannel, new(1.0), 0)
			}
			m.Textures[scene.RoughnessSlot] = u.unpack(packed, roughnessChannel, &m.Roughness, 0)
			m.Textures[scene.MetallicSlot] = u.unpack(packed, metallicChannel, &m.Metallic, 0)
			m.Textures[scene.MetallicRoughnessSlot] = nil
		}
		base := m.Textures[scene.BaseColorSlot]
		if base != nil && base.Image.MIME != raster.JPEG && (m.Alpha == scene.AlphaMask || m.Alpha == scene.AlphaBlend) {
			cutoff := 0.0
			if m.Alpha == scene.AlphaMask {
				cutoff = max(m.AlphaCutoff, math.SmallestNonzeroFloat32)
			}
			m.Textures[scene.OpacitySlot] = u.unpack(base, opacityChannel, &m.BaseColor[3], cutoff)
		}
	}
	return undo, u.err
}

// An extract is one channel of an image, times a factor.
type extract struct {
	from    *scene.Image
	channel int
	factor  float64
	cutoff  float64 // unless it is 0, the result is black below it and otherwise white
}

// A grey is an image and the factor that goes with it. A channel that is the same everywhere is only a factor.
type grey struct {
	image  *scene.Image
	factor float64
}

// An unpacker keeps one image decoded, which bounds its memory.
type unpacker struct {
	made   map[extract]grey
	last   *scene.Image
	pixels *image.NRGBA
	err    error
}

func (u *unpacker) unpack(packed *scene.Texture, channel int, factor *float64, cutoff float64) *scene.Texture {
	if *factor == 0 || u.err != nil {
		return nil
	}
	e := extract{packed.Image, channel, *factor, cutoff}
	made, known := u.made[e]
	if !known {
		made = u.extract(e)
		u.made[e] = made
	}
	if *factor = made.factor; made.image == nil {
		return nil
	}
	own := *packed
	own.Image = made.image
	return &own
}

func (u *unpacker) extract(e extract) grey {
	if u.last != e.from {
		picture, err := raster.Decode(e.from.Data, raster.AsData)
		if err != nil {
			u.err = diag.Malformed("the image %q cannot be split into separate maps: %v", e.from.Name, err)
			return grey{}
		}
		u.last, u.pixels = e.from, picture.NRGBA
	}
	var scaled [256]byte
	for value := range scaled {
		scaled[value] = byte(min(float64(float64(value)*e.factor)+0.5, 255))
		if e.cutoff > 0 {
			if scaled[value] = 255; float64(value)*e.factor < 255*e.cutoff {
				scaled[value] = 0
			}
		}
	}
	pixels, first, varies := image.NewNRGBA(u.pixels.Rect), u.pixels.Pix[e.channel], false
	for y := range pixels.Rect.Dy() {
		varies = spreadRow(raster.Row(pixels, y), raster.Row(u.pixels, y), e.channel, &scaled, first) || varies
	}
	if !varies {
		return grey{factor: e.factor * float64(first) / 255}
	}
	suffix := [...]string{occlusionChannel: "_occlusion", roughnessChannel: "_roughness", metallicChannel: "_metallic", opacityChannel: "_opacity"}[e.channel]
	name := strings.TrimSuffix(e.from.Name, "_metallicRoughness") + suffix
	return grey{&scene.Image{Name: name, Data: raster.EncodePNG(pixels), MIME: raster.PNG}, 1}
}

// spreadRow makes grey pixels of one channel, and tells whether any differs from `first`. Opacity goes in alpha
// too, since Blender and Maya read that and others the grey.
func spreadRow(dst, src []byte, channel int, scaled *[256]byte, first byte) (varies bool) {
	for i := 0; i+4 <= len(src); i += 4 {
		varies = varies || src[i+channel] != first
		value := scaled[src[i+channel]]
		dst[i], dst[i+1], dst[i+2], dst[i+3] = value, value, value, 255
		if channel == opacityChannel {
			dst[i+3] = value
		}
	}
	return varies
}
