package obj

import (
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A mapUse says which slot a map statement fills.
type mapUse struct {
	keyword             string
	slot                scene.Slot
	invert, mayBeHeight bool
}

// Where several statements fill one slot, the first here wins.
var mapUses = []mapUse{
	{keyword: "map_kd", slot: scene.BaseColorSlot},
	{keyword: "map_ke", slot: scene.EmissiveSlot},
	{keyword: "map_d", slot: scene.OpacitySlot},
	{keyword: "map_opacity", slot: scene.OpacitySlot},
	{keyword: "map_tr", slot: scene.OpacitySlot, invert: true},
	{keyword: "norm", slot: scene.NormalSlot},
	{keyword: "map_kn", slot: scene.NormalSlot},
	{keyword: "map_normal", slot: scene.NormalSlot},
	{keyword: "map_bump", slot: scene.NormalSlot, mayBeHeight: true},
	{keyword: "bump", slot: scene.NormalSlot, mayBeHeight: true},
	{keyword: "map_pr", slot: scene.RoughnessSlot},
	{keyword: "map_pm", slot: scene.MetallicSlot},
	{keyword: "map_ao", slot: scene.OcclusionSlot},
}

// Blender writes its roughness and metallic maps under Phong's keywords.
var (
	phongMapUses   = append(slices.Clone(mapUses), mapUse{keyword: "map_ns", slot: scene.RoughnessSlot, invert: true})
	blenderMapUses = append(slices.Clone(mapUses),
		mapUse{keyword: "map_ns", slot: scene.RoughnessSlot},
		mapUse{keyword: "map_refl", slot: scene.MetallicSlot},
		mapUse{keyword: "refl", slot: scene.MetallicSlot})
)

func (m *materials) convert(d *definition) *scene.Material {
	s := material.New(d.name)
	m.addTextures(s.Material, d)
	textured := func(slot scene.Slot) bool { return s.Textures[slot] != nil }

	// Beside a map, a grey is only the exporter's placeholder: Maya writes black, and 3ds Max 0.588.
	if color, stated := d.values["kd"]; stated && (!textured(scene.BaseColorSlot) || !isGrey(color) || d.isOwn) {
		s.BaseColor = [4]float64{material.Unit(color[0]), material.Unit(color[1]), material.Unit(color[2]), 1}
	}
	if color := d.values["kd"]; textured(scene.BaseColorSlot) && color != (vmath.Vec3{}) {
		s.Textures[scene.BaseColorSlot].Fallback = &[3]float64{material.Unit(color[0]), material.Unit(color[1]), material.Unit(color[2])}
	}
	s.BaseColor[3] = m.opacity(d, textured(scene.OpacitySlot))
	for i, value := range d.values["ke"] {
		s.Emissive[i] = max(value, 0)
	}
	if textured(scene.EmissiveSlot) && s.Emissive == [3]float64{} {
		s.Emissive = vmath.One
	}
	s.SetRoughness(d.roughness(), s.Textures[scene.RoughnessSlot])
	s.SetMetallic(d.metallic(), s.Textures[scene.MetallicSlot])
	d.addLayers(s)
	if anisotropy, _ := d.number("aniso"); anisotropy != 0 {
		m.log.WarnAbout("mtl-anisotropy-dropped", 1, d.name, "The anisotropy of {} was left out, as MTL gives it no direction.")
	}
	if !m.noted {
		m.noted = true
		m.log.Note("mtl-approximated", "MTL materials became metallic-roughness ones, which have no ambient, "+
			"specular or filter colour and no refraction (Ka, Ks, Tf, Ni).")
	}
	return s.Material
}

func isGrey(color vmath.Vec3) bool { return color[0] == color[1] && color[1] == color[2] }

func (m *materials) opacity(d *definition, hasMap bool) float64 {
	if dissolve, stated := d.number("d"); stated {
		if dissolve <= 0 && hasMap {
			return 1
		}
		if dissolve <= 0 {
			m.log.WarnAbout("mtl-invisible", 1, d.name,
				`The library makes {} fully transparent. If that is not meant, change its "d 0" to "d 1".`)
		}
		return material.Unit(dissolve)
	}
	transparency, _ := d.number("tr")
	if transparency >= 1 {
		m.log.WarnAbout("mtl-transparency-as-opacity", 1, d.name,
			`The "Tr 1" of {} was read as opaque, as MeshLab and others mean it. Write "d 0" for an invisible material.`)
		return 1
	}
	return material.Unit(1 - transparency)
}

func (d *definition) roughness() float64 {
	if roughness, stated := d.number("pr"); stated {
		return material.Unit(roughness)
	}
	exponent, hasExponent := d.number("ns")
	specular, hasSpecular := d.values["ks"]
	model, hasModel := d.number("illum")
	matte := hasSpecular && specular == vmath.Vec3{} && d.maps["map_ks"] == "" || hasModel && model < 2
	switch {
	case matte && !d.fromBlender:
		return 1
	case hasExponent:
		return material.BlenderRoughness(exponent, 1000)
	}
	return 0.5
}

func (d *definition) metallic() float64 {
	metallic, stated := d.number("pm")
	// Blender puts it in the ambient colour, and says so by choosing a model with reflections.
	if model, _ := d.number("illum"); !stated && d.fromBlender && (model == 3 || model == 6) {
		metallic, _ = d.number("ka")
	}
	return material.Unit(metallic)
}

func (d *definition) addLayers(s material.Surface) {
	coat, _ := d.number("pc")
	coatRoughness, _ := d.number("pcr")
	s.AddCoat(coat, coatRoughness)
	s.AddSheen(d.values["ps"], d.roughness())
}

func (m *materials) addTextures(s *scene.Material, d *definition) {
	uses := phongMapUses
	if d.fromBlender {
		uses = blenderMapUses
	}
	used := map[string]bool{"": true}
	for _, use := range uses {
		statement := parseMap(d.maps[use.keyword])
		if statement.file == "" || s.Textures[use.slot] != nil {
			continue
		}
		used[statement.file] = true
		texture := statement.texture(m.image(d.library, statement.file))
		texture.Invert, texture.MayBeHeight = use.invert, use.mayBeHeight
		s.Textures[use.slot] = texture
		if use.slot == scene.BaseColorSlot || use.slot == scene.EmissiveSlot || use.slot == scene.NormalSlot {
			statement.ignoreChannel(texture)
		}
		if use.slot == scene.NormalSlot {
			s.NormalScale = statement.bumpScale
		}
		for _, option := range statement.ignored {
			m.log.WarnAbout("mtl-map-option-dropped", 1, option,
				"The texture option {} has no counterpart in glTF and was ignored. Bake its effect into the image.")
		}
	}
	// Exporters repeat one image under several keywords, which loses nothing.
	for _, keyword := range slices.Sorted(maps.Keys(d.maps)) {
		if file := parseMap(d.maps[keyword]).file; !used[file] {
			m.log.WarnAbout("mtl-map-dropped", 1, file+" ("+shortened(keyword)+")", "A metallic-roughness material has no "+
				"place for {}, which was left out. Use %v to put an image in one of its slots.",
				diag.Flag("texture"))
		}
	}
}

func (m *materials) image(library, name string) *scene.Image {
	key := imageKey{library, name}
	if m.images[key] == nil {
		m.images[key] = plain.Image(library, name)
	}
	return m.images[key]
}
