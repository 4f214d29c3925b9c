// Package texture is the image pipeline that all formats share. It finds the images that materials name,
// matches loose ones to slots, works out what they mean, and bakes them into what glTF allows.
package texture

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Locate sets the File of every image that is not embedded and can be found.
func Locate(s *scene.Scene, files *fileset.Set) {
	for _, image := range s.Images() {
		if len(image.Data) == 0 && image.File == "" {
			image.File, _ = files.Find(image.Referrer, image.Paths...)
		}
	}
}

// Target says what images the output is to have.
type Target struct {
	// MaxSize, unless it is 0, is the most pixels on a side.
	MaxSize int
	// Extended lets the WebP, KTX2 and AVIF images of a glTF stay as they are. All others become PNG or JPEG.
	Extended bool
}

// Bake is Target.Bake for PNG and JPEG alone.
func Bake(s *scene.Scene, files *fileset.Set, maxSize int, log *diag.Log) error {
	return Target{MaxSize: maxSize}.Bake(s, files, log)
}

// Bake leaves every material with glTF's slots only, a settled alpha mode, and images that are data. An image
// that is missing or unreadable costs its slot. It fails only when there are too many pixels to decode.
func (t Target) Bake(s *scene.Scene, files *fileset.Set, log *diag.Log) error {
	b := baker{
		Target: t, files: files, log: log, seed: maphash.MakeSeed(),
		sources: map[*scene.Image]*source{}, distinct: map[sourceKey]*source{},
		results: map[recipe]*result{}, stored: map[uint64]*scene.Image{},
	}
	materials := s.Materials()
	for i, m := range materials {
		if b.material(m); b.err != nil {
			return b.err
		}
		log.Progress(float64(i+1) / float64(len(materials)))
	}
	return nil
}

// A baker decodes an image or two at a time and keeps only the encoded results, which bounds its memory.
type baker struct {
	Target
	files *fileset.Set
	log   *diag.Log
	seed  maphash.Seed
	// Images that must be decoded use up the budget, and those that are only looked at the spare one.
	budget, spare raster.Budget
	err           error

	sources  map[*scene.Image]*source
	distinct map[sourceKey]*source
	recent   [2]decoded
	results  map[recipe]*result
	stored   map[uint64]*scene.Image // by the hash of their data
}

func (b *baker) material(m *scene.Material) {
	slots, before := &m.Textures, m.Textures
	slots[scene.NormalSlot] = b.normals(m)
	b.baseColor(m)
	b.metallicRoughness(m)
	slots[scene.OcclusionSlot] = b.single(slots[scene.OcclusionSlot], valueInRed)
	slots[scene.EmissiveSlot] = b.single(slots[scene.EmissiveSlot], colorImage)
	slots[scene.OpacitySlot], slots[scene.RoughnessSlot], slots[scene.MetallicSlot] = nil, nil, nil
	b.extensions(m)
	if t := before[scene.EmissiveSlot]; t != nil && slots[scene.EmissiveSlot] == nil {
		withoutMap(m, scene.EmissiveSlot, t)
	}
}

// single bakes a texture that needs no other, and returns nil when its image cannot be had.
func (b *baker) single(t *scene.Texture, kind recipeKind) *scene.Texture {
	if t == nil {
		return nil
	}
	return b.result(recipe{kind: kind, first: b.input(t)}).usedAs(t)
}

func (b *baker) baseColor(m *scene.Material) {
	color, opacity := m.Textures[scene.BaseColorSlot], m.Textures[scene.OpacitySlot]
	if color == nil && opacity == nil {
		settleAlpha(m, scene.AlphaOpaque)
		return
	}
	r := recipe{kind: colorImage, first: b.input(color), second: b.input(opacity)}
	switch {
	case opacity != nil:
		r.kind = colorWithOpacity
	case color.Backdrop != nil:
		r.kind, r.backdrop = colorOverBackdrop, *color.Backdrop
	case m.Alpha == scene.AlphaAuto && m.BaseColor[3] == 1 && !color.Exact:
		r.kind = colorOrCutOut
	}
	baked := b.result(r)
	if color != nil && !r.first.usable() {
		withoutMap(m, scene.BaseColorSlot, color)
	}
	m.Textures[scene.BaseColorSlot] = baked.usedAs(b.leading(m, color, opacity))
	settleAlpha(m, baked.coverage)
}

func settleAlpha(m *scene.Material, coverage scene.AlphaMode) {
	if m.Alpha == scene.AlphaAuto {
		if m.Alpha = coverage; m.BaseColor[3] < 1 {
			m.Alpha = scene.AlphaBlend
		}
	}
}

func (b *baker) metallicRoughness(m *scene.Material) {
	packed := &m.Textures[scene.MetallicRoughnessSlot]
	b.foldPlainMap(m, scene.RoughnessSlot, scene.MetallicSlot, &m.Roughness)
	b.foldPlainMap(m, scene.MetallicSlot, scene.RoughnessSlot, &m.Metallic)
	roughness, metallic := m.Textures[scene.RoughnessSlot], m.Textures[scene.MetallicSlot]
	if roughness == nil && metallic == nil {
		*packed = b.single(*packed, dataImage)
		return
	}
	r := recipe{kind: roughnessWithMetallic, first: b.input(roughness), second: b.input(metallic)}
	switch {
	// A single map that an option adds to a packed one replaces only its own channel.
	case *packed != nil && roughness == nil:
		roughness, r.first = *packed, b.input(*packed).inChannel(scene.GreenChannel)
	case *packed != nil && metallic == nil:
		metallic, r.second = *packed, b.input(*packed).inChannel(scene.BlueChannel)
	// Where nothing is metal, what blue holds does not matter.
	case metallic == nil && m.Metallic == 0 && r.first.channel == scene.GreenChannel:
		r.second = r.first.inChannel(scene.BlueChannel)
	}
	baked := b.result(r)
	for _, slot := range []scene.Slot{scene.RoughnessSlot, scene.MetallicSlot} {
		if t := m.Textures[slot]; t != nil && !b.input(t).usable() {
			withoutMap(m, slot, t)
		}
	}
	*packed = baked.usedAs(b.leading(m, roughness, metallic))
}

// leading picks, of two textures that share an image from now on, the one whose UV mapping they both get.
func (b *baker) leading(m *scene.Material, first, second *scene.Texture) *scene.Texture {
	if !b.input(first).usable() {
		return second
	}
	if b.input(second).usable() && !sameMapping(first, second) {
		b.log.WarnAbout("texture-mapping-merged", 1, m.Name,
			"Two maps of {} have different UV sets or transforms, but glTF keeps them in one image, so both take the first's. Give them the same mapping.")
	}
	return first
}

func sameMapping(a, b *scene.Texture) bool {
	if a.Transform == nil || b.Transform == nil {
		return a.UVSet == b.UVSet && a.Transform == b.Transform
	}
	return a.UVSet == b.UVSet && *a.Transform == *b.Transform
}

func (b *baker) extensions(m *scene.Material) {
	if len(m.Extensions) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(m.Extensions)) {
		properties := m.Extensions[name]
		for _, key := range slices.Sorted(maps.Keys(properties)) {
			if t, ok := properties[key].(*scene.Texture); ok && b.single(t, kindOfMember(key)) == nil {
				if delete(properties, key); t.Fallback != nil && kindOfMember(key) == colorImage {
					properties[strings.TrimSuffix(key, "Texture")+"Factor"] = material.ColorFactor(*t.Fallback)
				}
			}
		}
	}
}

// kindOfMember says what the texture of an extension holds, by its name.
func kindOfMember(key string) recipeKind {
	switch key {
	case "specularTexture", "sheenRoughnessTexture", "diffuseTransmissionTexture":
		return valueInAlpha
	case "clearcoatNormalTexture":
		return normalImage
	case "clearcoatRoughnessTexture", "thicknessTexture", "iridescenceThicknessTexture":
		return valueInGreen
	case "diffuseTexture", "specularGlossinessTexture":
		return colorImage
	}
	if strings.HasSuffix(key, "ColorTexture") {
		return colorImage
	}
	return valueInRed
}
