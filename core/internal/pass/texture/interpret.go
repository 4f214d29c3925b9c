package texture

import (
	"path"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// TakeAsStated marks materials that come from glTF, whose images mean what glTF says.
func TakeAsStated(materials []*scene.Material) {
	for _, m := range materials {
		for _, t := range m.AllTextures() {
			t.Exact = true
		}
	}
}

// Interpret finds out what a model's own images mean where its format cannot say: by their names, which tell
// of packed channels and of DirectX's normals. It also restates specular-glossiness.
func Interpret(materials []*scene.Material, log *diag.Log) {
	meanings := map[*scene.Image]*meaning{}
	for _, m := range materials {
		restateGlossiness(m, log)
		for slot, t := range m.Textures {
			if t == nil || t.Exact || t.Channel != scene.AnyChannel || isMissing(t.Image) {
				continue
			}
			isNew := meanings[t.Image] == nil
			if isNew {
				meanings[t.Image] = new(meaningOf(fileset.Stem(labelOf(t.Image))))
			}
			interpret(m, scene.Slot(slot), meanings[t.Image], isNew, log)
		}
	}
}

func isMissing(image *scene.Image) bool {
	return image == nil || len(image.Data) == 0 && image.File == ""
}

func interpret(m *scene.Material, slot scene.Slot, says *meaning, isNew bool, log *diag.Log) {
	t := m.Textures[slot]
	name := diag.File(path.Base(labelOf(t.Image)))
	if slot == scene.NormalSlot && says.directX && !t.FlipGreen {
		if t.FlipGreen = true; isNew {
			noteDirectX(name, log)
		}
	}
	own, isPacked := says.reading(slot)
	if !isPacked || len(says.readings) == 1 && own.channel == scene.AnyChannel {
		return
	}
	t.Channel, t.Invert = own.channel, own.invert
	// Exporters connect a packed image to one slot at most, but "robot_arm" alone is no reason to fill others.
	for _, other := range says.readings {
		if m.Textures[other.slot] == nil && slot != scene.OcclusionSlot && (other.slot != scene.OpacitySlot || m.Alpha == scene.AlphaAuto) {
			added := put(m, other.slot, t.Image)
			added.UVSet, added.Sampler, added.Transform = t.UVSet, t.Sampler, cloned(t.Transform)
			added.Channel, added.Invert = other.channel, other.invert
			if slotName := scene.SlotNames[other.slot]; isNew && other.slot != scene.OpacitySlot {
				log.Guess("texture-channels", "texture", "", "%q also holds the %s map, because its name has %q. To leave that out, use %v.",
					name, slotName, says.word, diag.Flag("texture", slotName+"=none"))
			}
		}
	}
}

func cloned(transform *scene.UVTransform) *scene.UVTransform {
	if transform == nil {
		return nil
	}
	return new(*transform)
}

func noteDirectX(name diag.File, log *diag.Log) {
	log.Note("normal-green-inverted", "By its name, %q is a DirectX normal map, so its green was inverted. If it is none, take that out of its name.", name)
}

// restateGlossiness replaces KHR_materials_pbrSpecularGlossiness, which most viewers now show white.
func restateGlossiness(m *scene.Material, log *diag.Log) {
	const extension = "KHR_materials_pbrSpecularGlossiness"
	members, has := m.Extensions[extension]
	if !has {
		return
	}
	delete(m.Extensions, extension)
	diffuse, _ := members["diffuseTexture"].(*scene.Texture)
	specular, _ := members["specularGlossinessTexture"].(*scene.Texture)
	m.BaseColor, m.Textures[scene.BaseColorSlot], m.Textures[scene.MetallicRoughnessSlot] = factorsOf(members["diffuseFactor"]), diffuse, nil

	s, gloss, color := material.Surface{Material: m}, factorsOf([]any{members["glossinessFactor"]})[0], factorsOf(members["specularFactor"])
	var glosses *scene.Texture
	if specular != nil && gloss > 0 {
		glosses = new(*specular)
		glosses.Channel, glosses.Gain, glosses.Transform = scene.AlphaChannel, gloss, cloned(specular.Transform)
	}
	s.SetGlossiness(gloss, glosses)
	s.SetSpecular(vmath.Vec3(color[:3]), specular)
	log.WarnAbout("spec-gloss-converted", 1, m.Name, "Few viewers still know specular-glossiness, so {} became metallic-roughness "+
		"with a specular colour. In a viewer without KHR_materials_specular, its metal parts look dull.")
}

// factorsOf reads a JSON array. What it lacks is 1.
func factorsOf(value any) [4]float64 {
	factors := [4]float64{1, 1, 1, 1}
	items, _ := value.([]any)
	for i, item := range items[:min(len(items), len(factors))] {
		if number, ok := item.(float64); ok {
			factors[i] = number
		}
	}
	return factors
}

// Place puts an image in the free slots that its name, or that of a shader's binding, calls for. It tells
// whether there were any.
func Place(m *scene.Material, name string, image *scene.Image) (placed bool) {
	says := meaningOf(strings.TrimSpace(name))
	for _, slot := range says.slots() {
		if slot < scene.SlotCount && isFree(m, slot) {
			place(m, slot, image, &says)
			placed = true
		}
	}
	return placed
}

// TurnBlockImages turns block-compressed DDS files upside down. RenderDoc does that to every other kind
// of image it saves from OpenGL, and the capture's V is flipped to match.
func TurnBlockImages(materials []*scene.Material, files *fileset.Set, log *diag.Log) {
	const ddsHeaders = 148
	turned := map[string]bool{}
	for _, m := range materials {
		for _, t := range m.AllTextures() {
			file := t.Image.File
			if file == "" {
				continue
			}
			head, _, _ := files.Head(file, ddsHeaders) // Baking reports a file that cannot be read.
			if t.Image.FlipRows = raster.IsBlockCompressed(head); t.Image.FlipRows && !turned[file] {
				turned[file] = true
				log.Guess("block-image-turned", "flipV", "yes", "%q was turned upside down, as RenderDoc does to all images from OpenGL "+
					"but block-compressed ones. If the capture is not from OpenGL, use %v.", diag.File(file), diag.Flag("flipV", "no"))
			}
		}
	}
}
