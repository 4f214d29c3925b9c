// Package texture is the image pipeline that all formats share. It finds the images that materials name,
// matches loose ones to slots, and bakes them into what glTF allows.
package texture

import (
	"hash/maphash"
	"maps"
	"slices"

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

// Bake leaves every material with glTF's slots only, a settled alpha mode, and images that are PNG or JPEG
// data no larger than maxSize, if that is not 0. An image that is missing or unreadable costs its slot.
func Bake(s *scene.Scene, files *fileset.Set, maxSize int, log *diag.Log) {
	b := baker{
		files: files, maxSize: maxSize, log: log, seed: maphash.MakeSeed(),
		sources: map[*scene.Image]*source{}, distinct: map[sourceKey]*source{},
		results: map[recipe]*result{}, stored: map[uint64]*scene.Image{},
	}
	materials := s.Materials()
	for i, material := range materials {
		b.material(material)
		log.Progress(float64(i+1) / float64(len(materials)))
	}
}

// A baker decodes one image at a time and keeps only the encoded results, which bounds its memory.
type baker struct {
	files   *fileset.Set
	maxSize int
	log     *diag.Log
	seed    maphash.Seed

	sources  map[*scene.Image]*source
	distinct map[sourceKey]*source
	results  map[recipe]*result
	stored   map[uint64]*scene.Image // by the hash of their data
}

func (b *baker) material(m *scene.Material) {
	slots := &m.Textures
	hadEmissive, hadMetallic := slots[scene.EmissiveSlot] != nil, slots[scene.MetallicSlot] != nil

	b.baseColor(m)
	hasMetallic := b.metallicRoughness(m)
	slots[scene.NormalSlot] = b.single(slots[scene.NormalSlot], normalImage)
	slots[scene.OcclusionSlot] = b.single(slots[scene.OcclusionSlot], dataImage)
	slots[scene.EmissiveSlot] = b.single(slots[scene.EmissiveSlot], colorImage)
	slots[scene.OpacitySlot], slots[scene.RoughnessSlot], slots[scene.MetallicSlot] = nil, nil, nil
	b.extensions(m)

	if hadEmissive && slots[scene.EmissiveSlot] == nil {
		withoutMap(m, scene.EmissiveSlot)
	}
	if hadMetallic && !hasMetallic {
		withoutMap(m, scene.MetallicSlot)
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
	coverage := scene.AlphaOpaque
	if opacity == nil {
		m.Textures[scene.BaseColorSlot] = b.single(color, colorImage)
	} else {
		baked := b.result(recipe{colorWithOpacity, b.input(color), b.input(opacity)})
		m.Textures[scene.BaseColorSlot], coverage = baked.usedAs(b.leading(m, color, opacity)), baked.coverage
	}
	if m.Alpha == scene.AlphaAuto {
		if m.Alpha = coverage; m.BaseColor[3] < 1 {
			m.Alpha = scene.AlphaBlend
		}
	}
}

// metallicRoughness tells whether the result holds the map of the Metallic slot.
func (b *baker) metallicRoughness(m *scene.Material) bool {
	packed := &m.Textures[scene.MetallicRoughnessSlot]
	roughness, metallic := m.Textures[scene.RoughnessSlot], m.Textures[scene.MetallicSlot]
	if roughness == nil && metallic == nil {
		*packed = b.single(*packed, dataImage)
		return false
	}
	r := recipe{roughnessWithMetallic, b.input(roughness), b.input(metallic)}
	// A single map that an option adds to a packed one replaces only its own channel.
	if *packed != nil && roughness == nil {
		roughness, r.first = *packed, b.input(*packed).inChannel(green)
	} else if *packed != nil && metallic == nil {
		metallic, r.second = *packed, b.input(*packed).inChannel(blue)
	}
	*packed = b.result(r).usedAs(b.leading(m, roughness, metallic))
	return r.second.usable()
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
			if t, ok := properties[key].(*scene.Texture); ok && b.single(t, dataImage) == nil {
				delete(properties, key)
			}
		}
	}
}
