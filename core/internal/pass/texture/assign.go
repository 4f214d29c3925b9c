package texture

import (
	"path"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Assigner puts image files in the slots of materials.
type Assigner struct {
	Files *fileset.Set
	// Choices is the texture option: a file, or "none", for each "SLOT", "MATERIAL:SLOT" or "#NUMBER:SLOT".
	Choices map[string]string
	// Referrer is the model, near which a chosen file is also looked for.
	Referrer string
	Log      *diag.Log
}

// Fill matches loose images to slots, and gives them to the materials that name nothing there.
func (a Assigner) Fill(materials []*scene.Material, loose Loose) {
	if len(loose.Files) == 0 {
		return
	}
	loose.Files = a.Unchosen(loose.Files)
	for _, m := range matchSlots(loose, a.Files, a.Log) {
		image, placed := &scene.Image{File: m.file}, false
		for _, slot := range m.slots() {
			if a.fill(materials, slot, image, &m.meaning) {
				placed = true
				name := scene.SlotNames[slot]
				a.Log.Guess("texture-slot", "texture", name+"="+m.file, `"%s" is the %s map, because %s.`, diag.File(path.Base(m.file)), name, m.reason)
			}
		}
		if !placed {
			a.Log.WarnAbout("image-unused", 1, m.file, unusedImages, diag.Flag("texture"))
		} else if m.slot == scene.NormalSlot && m.directX {
			noteDirectX(diag.File(path.Base(m.file)), a.Log)
		}
	}
}

func (a Assigner) fill(materials []*scene.Material, slot scene.Slot, image *scene.Image, says *meaning) (placed bool) {
	name := scene.SlotNames[slot]
	for _, m := range materials {
		if isFree(m, slot) && a.Choices[name] == "" && a.Choices[m.Name+":"+name] == "" {
			place(m, slot, image, says)
			placed = true
		}
	}
	return placed
}

// isFree is false for a slot whose image is missing: only that file may take its place.
func isFree(m *scene.Material, slot scene.Slot) bool {
	if slot == scene.MetallicRoughnessSlot && (!isFree(m, scene.RoughnessSlot) || !isFree(m, scene.MetallicSlot)) {
		return false
	}
	return m.Textures[slot] == nil || m.Textures[slot].Image == nil
}

// place fills a slot with an image, which is read as its name says.
func place(m *scene.Material, slot scene.Slot, image *scene.Image, says *meaning) {
	t := put(m, slot, image)
	if slot == scene.NormalSlot {
		t.FlipGreen, t.MayBeHeight = says.directX, says.word == "bump" || says.slot == otherMap
	}
	if r, found := says.reading(slot); found {
		t.Channel, t.Invert = r.channel, r.invert
	}
	if slot != scene.MetallicRoughnessSlot || says.slot != slot || says.readings == nil {
		return
	}
	m.Textures[slot] = nil
	for _, slot := range []scene.Slot{scene.RoughnessSlot, scene.MetallicSlot} {
		r, _ := says.reading(slot)
		m.Textures[slot] = &scene.Texture{Image: image, UVSet: t.UVSet, Sampler: t.Sampler, Transform: cloned(t.Transform), Channel: r.channel, Invert: r.invert}
	}
}

// put fills a slot, and sets the factor that lets the image show as it is.
func put(m *scene.Material, slot scene.Slot, image *scene.Image) *scene.Texture {
	t := &scene.Texture{Image: image}
	if like := mappingFor(m, slot); like != nil {
		t.UVSet, t.Sampler, t.Transform = like.UVSet, like.Sampler, cloned(like.Transform)
	}
	// If the image turns out to be unreadable, the material keeps the value that it had.
	if old := m.Textures[slot]; old != nil {
		t.Fallback = old.Fallback
	} else if slot == scene.BaseColorSlot {
		t.Fallback = new([3]float64(m.BaseColor[:3]))
	} else if slot == scene.RoughnessSlot {
		t.Fallback = &[3]float64{m.Roughness}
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
		m.Textures[scene.RoughnessSlot], m.Textures[scene.MetallicSlot] = nil, nil
	}
	return t
}

// mappingFor returns the texture whose mapping a new one takes: the one that it replaces or, in a glTF, any on
// the first UV set. Quantized UVs get their true range only from the transform that each of those repeats.
func mappingFor(m *scene.Material, slot scene.Slot) *scene.Texture {
	if old := m.Textures[slot]; old != nil {
		return old
	}
	if at := slices.IndexFunc(m.Textures[:], func(t *scene.Texture) bool { return t != nil && t.Exact && t.UVSet == 0 }); at >= 0 {
		return m.Textures[at]
	}
	return nil
}

// empty takes the map out of a slot.
func empty(m *scene.Material, slot scene.Slot) {
	old := m.Textures[slot]
	m.Textures[slot] = nil
	switch {
	case slot == scene.OpacitySlot:
		m.Alpha = scene.AlphaAuto
		settleAlpha(m, scene.AlphaOpaque)
	case slot == scene.MetallicRoughnessSlot:
		empty(m, scene.RoughnessSlot)
		empty(m, scene.MetallicSlot)
	case slot == scene.MetallicSlot && m.Textures[scene.MetallicRoughnessSlot] != nil:
		m.Metallic = 0
	}
	if old != nil {
		withoutMap(m, slot, old)
	}
}

// withoutMap resets a factor that was meant to be scaled by a map. Alone it would make all glow, or all metal.
func withoutMap(m *scene.Material, slot scene.Slot, gone *scene.Texture) {
	switch value := gone.Fallback; {
	case slot == scene.EmissiveSlot:
		m.Emissive = [3]float64{}
	case slot == scene.BaseColorSlot && value != nil:
		copy(m.BaseColor[:3], value[:])
	case slot == scene.RoughnessSlot && value != nil:
		m.Roughness = value[0]
	case slot == scene.MetallicSlot && value != nil:
		m.Metallic = value[0]
	case slot == scene.MetallicSlot, slot == scene.MetallicRoughnessSlot:
		m.Metallic = 0
	}
}
