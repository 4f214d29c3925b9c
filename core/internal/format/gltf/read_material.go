package gltf

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const wrapRepeat = 10497

// isMaterialExtension tells whether an extension is plain values and textures, which a scene can carry.
func isMaterialExtension(name string) bool {
	return strings.HasPrefix(name, "KHR_materials_") && name != "KHR_materials_variants" && name != "KHR_materials_common"
}

func (r *reader) material(index int) *scene.Material {
	def := &r.Materials[index]
	m, pbr := scene.NewMaterial(def.Name), valueOr(def.PBR, pbrDef{})
	m.BaseColor = valueOr(pbr.BaseColorFactor, m.BaseColor)
	m.Metallic, m.Roughness = valueOr(pbr.MetallicFactor, 1), valueOr(pbr.RoughnessFactor, 1)
	m.NormalScale = valueOr(valueOr(def.NormalTexture, textureUseDef{}).Scale, 1)
	m.OcclusionStrength = valueOr(valueOr(def.OcclusionTexture, textureUseDef{}).Strength, 1)
	m.Emissive = vmath.Vec3(def.EmissiveFactor).Scale(memberOr(def.Extensions[extensionEmissiveStrength], "emissiveStrength", 1.0))
	m.Alpha = max(scene.AlphaMode(slices.Index(alphaNames[:], def.AlphaMode)), scene.AlphaOpaque)
	m.AlphaCutoff, m.DoubleSided, m.Extras = valueOr(def.AlphaCutoff, m.AlphaCutoff), def.DoubleSided, extrasOf(def.Extras)
	for slot, use := range def.slots() {
		m.Textures[slot] = r.texture(use)
	}
	for _, name := range sortedKeys(def.Extensions) {
		if !isMaterialExtension(name) {
			r.warnOfExtension(name)
		} else if name != extensionEmissiveStrength {
			r.materialExtension(m, name, def.Extensions[name])
		}
	}
	// Few viewers still read specular-glossiness. The others, and .mesh output, get its colours.
	if members, has := def.Extensions[extensionGlossiness]; has && def.PBR == nil {
		m.BaseColor = memberOr(members, "diffuseFactor", m.BaseColor)
		m.Metallic, m.Roughness = 0, 1-memberOr(members, "glossinessFactor", 1.0)
		m.Textures[scene.BaseColorSlot] = r.texture(textureUseIn("diffuseTexture", members["diffuseTexture"]))
	}
	return m
}

func memberOr[T any](members map[string]json.RawMessage, key string, usual T) T {
	value := usual
	if members[key] == nil || json.Unmarshal(members[key], &value) != nil {
		return usual
	}
	return value
}

func (r *reader) materialExtension(m *scene.Material, name string, members map[string]json.RawMessage) {
	carried := map[string]any{}
	for _, key := range sortedKeys(members) {
		switch use := textureUseIn(key, members[key]); {
		case use != nil:
			if texture := r.texture(use); texture != nil {
				texture.NormalScale = use.Scale
				carried[key] = texture
			}
		case key == "extras":
			carried[key] = members[key]
		case key == "extensions" || strings.HasSuffix(key, "Texture"):
			r.warnOfExtension(name + "." + key)
		default:
			carried[key] = memberOr[any](members, key, nil)
		}
	}
	if m.Extensions == nil {
		m.Extensions = map[string]map[string]any{}
	}
	m.Extensions[name] = carried
}

func (r *reader) texture(use *textureUseDef) *scene.Texture {
	if use == nil {
		return nil
	}
	def := &r.Textures[use.Index.index()]
	image := made(r.images, def.bestSource(), r.image)
	if image == nil || image.Data == nil && image.Paths == nil {
		r.log.Warn("texture-dropped", 1, "Texture %d has no image that can be read, and was left out.", use.Index.index())
		return nil
	}
	texture := &scene.Texture{Image: image, UVSet: int(use.TexCoord)}
	if def.Sampler.set() {
		s := &r.Samplers[def.Sampler.index()]
		texture.Sampler = scene.Sampler{WrapU: wrapMode(s.WrapS), WrapV: wrapMode(s.WrapT), MinFilter: int(s.MinFilter), MagFilter: int(s.MagFilter)}
	}
	if t := use.Extensions.Transform; t != nil {
		texture.Transform = &scene.UVTransform{Offset: t.Offset, Rotation: t.Rotation, Scale: valueOr(t.Scale, [2]float64{1, 1})}
		texture.UVSet = int(valueOr(t.TexCoord, use.TexCoord))
	}
	return texture
}

func wrapMode(mode whole) int {
	if mode == wrapRepeat {
		return 0
	}
	return int(mode)
}

// image leaves files to the texture pass. One that cannot be had at all has neither data nor paths.
func (r *reader) image(index int) *scene.Image {
	def := &r.Images[index]
	image := &scene.Image{Name: def.Name}
	data, err := r.embeddedImage(def)
	switch {
	case err == nil && len(data) > 0 && r.ok(r.spend(len(data))):
		image.Data, image.MIME = data, def.MimeType
	case def.URI != "" && !isDataURI(def.URI):
		image.Paths, image.Referrer = spellings(def.URI), r.path
		if image.Name == "" {
			image.Name = path.Base(image.Paths[0])
		}
	}
	return image
}
