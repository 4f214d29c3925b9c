package write

import (
	"cmp"
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

type textureKey struct {
	image   *scene.Image
	sampler scene.Sampler
}

func (w *writer) material(m *scene.Material) int {
	j, index := &w.materials.JSON, w.materials.Add()
	j.name(m.Name)
	j.Object("pbrMetallicRoughness")
	j.vector("baseColorFactor", m.BaseColor[:], []float64{1, 1, 1, 1})
	j.factor("metallicFactor", m.Metallic, 1)
	j.factor("roughnessFactor", m.Roughness, 1)
	w.textureUse("baseColorTexture", m.Textures[scene.BaseColorSlot], "", 1)
	w.textureUse("metallicRoughnessTexture", m.Textures[scene.MetallicRoughnessSlot], "", 1)
	j.EndObject()
	w.textureUse("normalTexture", m.Textures[scene.NormalSlot], "scale", m.NormalScale)
	w.textureUse("occlusionTexture", m.Textures[scene.OcclusionSlot], "strength", m.OcclusionStrength)
	w.textureUse("emissiveTexture", m.Textures[scene.EmissiveSlot], "", 1)
	strength := max(1, m.Emissive[0], m.Emissive[1], m.Emissive[2])
	j.vector("emissiveFactor", []float64{m.Emissive[0] / strength, m.Emissive[1] / strength, m.Emissive[2] / strength}, []float64{0, 0, 0})
	switch {
	case m.Alpha == scene.AlphaMask:
		j.String("alphaMode", document.AlphaNames[scene.AlphaMask])
		j.factor("alphaCutoff", m.AlphaCutoff, 0.5)
	case m.Alpha == scene.AlphaBlend, m.Alpha == scene.AlphaAuto && m.BaseColor[3] < 1:
		j.String("alphaMode", document.AlphaNames[scene.AlphaBlend])
	}
	j.flag("doubleSided", m.DoubleSided)
	w.materialExtensions(m, strength)
	w.extras(j, m.Name, m.Extras)
	j.EndObject()
	return index
}

func (w *writer) materialExtensions(m *scene.Material, emissiveStrength float64) {
	extensions := m.Extensions
	if float32(emissiveStrength) > 1 {
		extensions = map[string]map[string]any{}
		maps.Copy(extensions, m.Extensions)
		extensions[document.ExtensionEmissiveStrength] = map[string]any{"emissiveStrength": float32(emissiveStrength)}
	}
	if len(extensions) == 0 {
		return
	}
	j := &w.materials
	j.Object("extensions")
	for _, name := range slices.Sorted(maps.Keys(extensions)) {
		j.ForeignKey(w.use(name))
		j.Object("")
		for _, key := range slices.Sorted(maps.Keys(extensions[name])) {
			if texture, isTexture := extensions[name][key].(*scene.Texture); isTexture {
				j.ForeignKey(key)
				w.textureUse("", texture, "scale", document.ValueOr(texture.NormalScale, 1))
			} else if text := w.encode(m.Name, extensions[name][key]); text != nil {
				j.ForeignKey(key)
				j.Raw("", text)
			}
		}
		j.EndObject()
	}
	j.EndObject()
}

// textureUse writes a material's reference to a texture, with the factor that some slots have.
func (w *writer) textureUse(key string, texture *scene.Texture, factorKey string, factor float64) {
	if texture == nil {
		return
	}
	j := &w.materials.JSON
	j.Object(key)
	j.Int("index", Once(&w.textureIndex, textureKey{texture.Image, texture.Sampler}, w.texture))
	j.intUnlessZero("texCoord", texture.UVSet)
	j.factor(factorKey, factor, 1)
	if t := texture.Transform; t != nil && *t != (scene.UVTransform{Scale: [2]float64{1, 1}}) {
		w.openExtension(j, document.ExtensionTransform)
		j.vector("offset", t.Offset[:], []float64{0, 0})
		j.factor("rotation", t.Rotation, 0)
		j.vector("scale", t.Scale[:], []float64{1, 1})
		closeExtension(j)
	}
	j.EndObject()
}

func (w *writer) texture(key textureKey) int {
	j, index := &w.textures.JSON, w.textures.Add()
	if key.sampler != (scene.Sampler{}) {
		j.Int("sampler", Once(&w.samplerIndex, key.sampler, w.sampler))
	}
	extended := w.twinsOf(key.image)
	if extension := document.FormatOf(key.image.MIME).Extension; extension != "" {
		w.extensions[extension] = true // there is no PNG or JPEG to fall back on
		extended = append(extended, key.image)
	} else {
		j.Int("source", Once(&w.imageIndex, key.image, w.image))
	}
	if len(extended) > 0 {
		j.Object("extensions")
		for _, image := range extended {
			j.Object(w.use(document.FormatOf(image.MIME).Extension))
			j.Int("source", Once(&w.imageIndex, image, w.image))
			j.EndObject()
		}
		j.EndObject()
	}
	j.EndObject()
	return index
}

// twinsOf returns the image in each further format that its source had it in.
func (w *writer) twinsOf(image *scene.Image) (twins []*scene.Image) {
	for _, twin := range w.twins[textOf(image.Data)] {
		if twin.MIME != image.MIME && !slices.ContainsFunc(twins, func(other *scene.Image) bool { return other.MIME == twin.MIME }) {
			twins = append(twins, twin)
		}
	}
	return twins
}

func (w *writer) warnOfTwins(twins []scene.Twin) {
	for _, twin := range twins {
		if _, written := w.imageIndex[twin.Image]; !written {
			w.log.WarnAbout("texture-dropped", 1, twin.Image.Name,
				"The image {} was a second format of one that has changed or gone, and was left out. Make it again from the result.")
		}
	}
}

// materialsInOrder writes the materials now if their first uses would not keep the order of their numbers.
func (w *writer) materialsInOrder(meshes []*scene.Mesh) {
	materials := scene.MaterialsOf(meshes)
	byNumber := func(a, b *scene.Material) int { return cmp.Compare(uint(a.Number-1), uint(b.Number-1)) } // 0 comes last
	if !slices.IsSortedFunc(materials, byNumber) {
		order.Stable(materials, byNumber)
		for _, m := range materials {
			Once(&w.materialIndex, m, w.material)
		}
	}
}

func (w *writer) sampler(sampler scene.Sampler) int {
	j, index := &w.samplers, w.samplers.Add()
	j.intUnlessZero("magFilter", sampler.MagFilter)
	j.intUnlessZero("minFilter", sampler.MinFilter)
	j.intUnlessZero("wrapS", sampler.WrapU)
	j.intUnlessZero("wrapT", sampler.WrapV)
	j.EndObject()
	return index
}

func (w *writer) image(image *scene.Image) int {
	j, index := &w.images.JSON, w.images.Add()
	j.name(image.Name)
	j.String("mimeType", image.MIME)
	if w.Container == Binary {
		view := w.newView(viewKind{role: imageRole})
		view.Add(image.Data)
		j.Int("bufferView", view.index)
	} else {
		w.Sizes.add(imageRole, len(image.Data))
		w.LinkImage(j, image.Name, image.MIME, image.Data)
	}
	j.EndObject()
	return index
}
