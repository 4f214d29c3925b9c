package texture

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const noImage = "none"

// Assigner puts image files in the slots of materials.
type Assigner struct {
	Files *fileset.Set
	// Choices is the texture option: a file, or "none", for each "SLOT" or "MATERIAL:SLOT".
	Choices map[string]string
	Log     *diag.Log
}

// Fill matches loose images to slots, and gives them to the materials that have nothing there.
func (a Assigner) Fill(materials []*scene.Material, loose Loose) {
	if len(loose.Files) == 0 {
		return
	}
	chosen := map[string]bool{}
	for _, name := range a.Choices {
		chosen[path.Base(name)] = true
	}
	loose.Files = slices.DeleteFunc(slices.Clone(loose.Files), func(file string) bool { return chosen[path.Base(file)] })

	for _, m := range matchSlots(loose, a.Files, a.Log) {
		slot, isGloss := m.slot, m.slot == glossSlot
		if isGloss {
			slot = scene.RoughnessSlot
		}
		name, image, placed := scene.SlotNames[slot], &scene.Image{File: m.file}, false
		for _, material := range materials {
			if isFree(material.Textures[slot]) && a.Choices[name] == "" && a.Choices[material.Name+":"+name] == "" {
				put(material, slot, image).Invert, placed = isGloss, true
			}
		}
		if placed {
			a.Log.Guess("texture-slot", "texture", name+"="+m.file, `"%s" is the %s map, because %s.`, diag.File(path.Base(m.file)), name, m.reason)
		} else {
			a.Log.WarnAbout("image-unused", 1, m.file, unusedImages, diag.Flag("texture"))
		}
	}
}

func isFree(t *scene.Texture) bool {
	return t == nil || t.Image == nil || len(t.Image.Data) == 0 && t.Image.File == ""
}

// Apply carries out the choices. `referrer` is the model, near which a file is also looked for.
func (a Assigner) Apply(materials []*scene.Material, referrer string) error {
	keys := slices.Sorted(maps.Keys(a.Choices))
	// A choice for one material outranks one for all.
	order.Stable(keys, func(x, y string) int { return strings.Count(x, ":") - strings.Count(y, ":") })
	for _, key := range keys {
		image, err := a.image(a.Choices[key], referrer)
		if err != nil {
			return err
		}
		colon := strings.LastIndex(key, ":")
		slot, placed := scene.Slot(slices.Index(scene.SlotNames[:], key[colon+1:])), false
		for _, material := range materials {
			if colon < 0 || material.Name == key[:colon] {
				put(material, slot, image)
				placed = true
				if image == nil && slot == scene.RoughnessSlot && material.Textures[scene.MetallicRoughnessSlot] != nil {
					a.Log.WarnAbout("texture-option-unused", 1, material.Name, "The roughness of {} is packed with its metalness. Use %v.",
						diag.Flag("texture", "metallicRoughness=none"))
				}
			}
		}
		if !placed {
			a.Log.WarnAbout("texture-option-unused", 1, key, "The model has no material for %v {}. Check the material's name.",
				diag.Flag("texture"))
		}
	}
	return nil
}

// image returns nil for "none".
func (a Assigner) image(name, referrer string) (*scene.Image, error) {
	if name == noImage {
		return nil, nil
	}
	file := path.Clean(name)
	if _, _, err := a.Files.Head(file, 0); err != nil {
		var found bool
		if file, found = a.Files.Find(referrer, name); !found {
			return nil, diag.Errorf(diag.CodeMissingFile, "%v names %q: %v", diag.Flag("texture"), diag.File(name), err)
		}
	}
	return &scene.Image{File: file}, nil
}

// put fills a slot, or empties it if the image is nil, and sets the factor that lets the image show as it is.
func put(m *scene.Material, slot scene.Slot, image *scene.Image) *scene.Texture {
	t := &scene.Texture{Image: image, MayBeHeight: slot == scene.NormalSlot}
	old := m.Textures[slot]
	if old != nil {
		t.UVSet, t.Sampler, t.Transform = old.UVSet, old.Sampler, old.Transform
	}
	if slot == scene.MetallicRoughnessSlot {
		m.Textures[scene.RoughnessSlot], m.Textures[scene.MetallicSlot] = nil, nil
	}
	if image == nil {
		m.Textures[slot] = nil
		if slot == scene.OpacitySlot {
			m.Alpha = scene.AlphaAuto
		}
		if old != nil || slot == scene.MetallicSlot && m.Textures[scene.MetallicRoughnessSlot] != nil {
			withoutMap(m, slot)
		}
		return nil
	}
	m.Textures[slot] = t
	switch slot {
	case scene.BaseColorSlot:
		m.BaseColor = [4]float64{1, 1, 1, m.BaseColor[3]}
	case scene.EmissiveSlot:
		m.Emissive = [3]float64{1, 1, 1}
	case scene.OpacitySlot:
		m.Alpha = scene.AlphaAuto
	case scene.RoughnessSlot:
		m.Roughness = 1
	case scene.MetallicSlot:
		m.Metallic = 1
	case scene.MetallicRoughnessSlot:
		m.Roughness, m.Metallic = 1, 1
	}
	return t
}

// withoutMap resets a factor that was meant to be scaled by a map. Alone it would make all glow, or all metal.
func withoutMap(m *scene.Material, slot scene.Slot) {
	switch slot {
	case scene.EmissiveSlot:
		m.Emissive = [3]float64{}
	case scene.MetallicSlot, scene.MetallicRoughnessSlot:
		m.Metallic = 0
	}
}

// TurnBlockImages turns block-compressed DDS files upside down. RenderDoc does that to every other kind
// of image it saves from OpenGL, and the capture's V is flipped to match.
func TurnBlockImages(materials []*scene.Material, files *fileset.Set) {
	const ddsHeaders = 148
	for _, material := range materials {
		for _, t := range material.AllTextures() {
			head, _, _ := files.Head(t.Image.File, ddsHeaders) // Baking reports a file that cannot be read.
			t.Image.FlipRows = raster.IsBlockCompressed(head)
		}
	}
}
