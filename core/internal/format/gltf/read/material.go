package read

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const wrapRepeat = 10497

func (r *reader) material(index int) *scene.Material {
	def := &r.Materials[index]
	m, pbr := scene.NewMaterial(def.Name), document.ValueOr(def.PBR, document.PBR{})
	m.Number = index + 1
	m.BaseColor = document.ValueOr(pbr.BaseColorFactor, m.BaseColor)
	m.Metallic, m.Roughness = document.ValueOr(pbr.MetallicFactor, 1), document.ValueOr(pbr.RoughnessFactor, 1)
	m.NormalScale = document.ValueOr(document.ValueOr(def.NormalTexture, document.TextureUse{}).Scale, 1)
	m.OcclusionStrength = document.ValueOr(document.ValueOr(def.OcclusionTexture, document.TextureUse{}).Strength, 1)
	m.Emissive = vmath.Vec3(def.EmissiveFactor).Scale(document.MemberOr(def.Extensions[document.ExtensionEmissiveStrength], "emissiveStrength", 1.0))
	m.Alpha = max(scene.AlphaMode(slices.Index(document.AlphaNames[:], def.AlphaMode)), scene.AlphaOpaque)
	m.AlphaCutoff, m.DoubleSided, m.Extras = document.ValueOr(def.AlphaCutoff, m.AlphaCutoff), def.DoubleSided, extrasOf(def.Extras)
	for slot, use := range def.Slots() {
		m.Textures[slot] = r.texture(use)
	}
	for _, name := range document.SortedKeys(def.Extensions) {
		if !document.IsMaterialExtension(name) {
			r.warnOfExtension(name)
		} else if name != document.ExtensionEmissiveStrength {
			r.materialExtension(m, name, def.Extensions[name])
		}
	}
	return m
}

func (r *reader) materialExtension(m *scene.Material, name string, members map[string]json.RawMessage) {
	carried := map[string]any{}
	for _, key := range document.SortedKeys(members) {
		switch use := document.TextureUseIn(key, members[key]); {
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
			carried[key] = document.MemberOr[any](members, key, nil)
		}
	}
	if m.Extensions == nil {
		m.Extensions = map[string]map[string]any{}
	}
	m.Extensions[name] = carried
}

func (r *reader) texture(use *document.TextureUse) *scene.Texture {
	if use == nil {
		return nil
	}
	def := &r.Textures[use.Index.Index()]
	image := document.Made(r.images, def.BestSource(), r.image)
	if image == nil || image.Data == nil && image.Paths == nil {
		r.Log.Warn("texture-dropped", 1, "Texture %d has no image that can be read, and was left out.", use.Index.Index())
		return nil
	}
	r.findTwins(def, image)
	texture := &scene.Texture{Image: image, UVSet: int(use.TexCoord)}
	if def.Sampler.Set() {
		s := &r.Samplers[def.Sampler.Index()]
		texture.Sampler = scene.Sampler{WrapU: wrapMode(s.WrapS), WrapV: wrapMode(s.WrapT), MinFilter: int(s.MinFilter), MagFilter: int(s.MagFilter)}
	}
	if t := use.Extensions.Transform; t != nil {
		texture.Transform = &scene.UVTransform{Offset: t.Offset, Rotation: t.Rotation, Scale: document.ValueOr(t.Scale, [2]float64{1, 1})}
		texture.UVSet = int(document.ValueOr(t.TexCoord, use.TexCoord))
	}
	return texture
}

func wrapMode(mode document.Whole) int {
	if mode == wrapRepeat {
		return 0
	}
	return int(mode)
}

// image leaves files to the texture pass. One that cannot be had at all has neither data nor paths.
func (r *reader) image(index int) *scene.Image {
	def := &r.Images[index]
	image := &scene.Image{Name: def.Name}
	data, err := r.EmbeddedImage(def)
	switch {
	case err == nil && len(data) > 0 && r.ok(r.Spend(len(data))):
		image.Data, image.MIME = data, def.MimeType
	case def.URI != "" && !document.IsDataURI(def.URI):
		image.Paths, image.Referrer = document.Spellings(def.URI), r.Path
		if image.Name == "" {
			image.Name = path.Base(image.Paths[0])
		}
	}
	return image
}

// findTwins keeps the images that a texture has in further formats.
func (r *reader) findTwins(def *document.Texture, plain *scene.Image) {
	for _, format := range document.ImageFormats {
		source := def.SourceIn(format.Extension)
		if !source.Set() || r.images[source.Index()] != nil {
			continue
		}
		twin := document.Made(r.images, source, r.image)
		if twin.Data, twin.MIME = r.bytesOf(twin), format.MIME; raster.MIME(twin.Data) == format.MIME {
			r.twins = append(r.twins, scene.Twin{Plain: r.bytesOf(plain), Image: twin})
		} else {
			r.Log.WarnAbout("texture-dropped", 1, r.ImageName(source.Index()),
				"The image {} is missing or not of its format, so its texture keeps only the other one that it has.")
		}
	}
}

// bytesOf returns nil for an image that cannot be had.
func (r *reader) bytesOf(image *scene.Image) []byte {
	if image.Paths == nil {
		return image.Data
	}
	file, found := r.Files.Find(r.Path, image.Paths...)
	if !found {
		return nil
	}
	data, err := r.ReadSideFile(file)
	if err == nil {
		r.Log.Use(file)
	}
	return data
}
