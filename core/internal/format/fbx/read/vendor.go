package read

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// The physically based materials, each known by a property that the others lack.
var vendors = []struct {
	prefix, telltale string
	read             func(*shader)
}{
	{"Maya|", "use_color_map", (*shader).readStingray},
	{"Maya|", "baseMetalness", (*shader).readMayaOpenPBR},
	{"Maya|", "specularRoughness", (*shader).readStandardSurface},
	{"3dsMax|Parameters|", "base_metalness", (*shader).readMaxOpenPBR},
	{"3dsMax|Parameters|", "roughness_inv", (*shader).readMaxPhysical},
	{"3dsMax|main|", "alphaMode", (*shader).readMaxGLTF},
	{"3dsMax|main|", "base_color_map", (*shader).readMaxPBR},
}

// An emitter of so many nits is taken as white. It is the default of 3ds Max's physical material.
const whiteLuminance = 1500

func (s *shader) readVendor() bool {
	for _, vendor := range vendors {
		if s.prefix = vendor.prefix; s.has(vendor.telltale) {
			vendor.read(s)
			s.warnOfLostEffects()
			break
		}
		s.prefix = ""
	}
	if s.prefix == "" {
		return false
	}
	// Exporters also connect the colour to the classic property, sometimes with a plainer texture.
	isGlass := s.Extensions["KHR_materials_transmission"] != nil
	if s.prefix = ""; s.Textures[scene.BaseColorSlot] == nil && !isGlass && s.fill(scene.BaseColorSlot, "DiffuseColor") {
		s.setBaseColor(vmath.Vec3(s.BaseColor[:3]), 1)
	}
	return true
}

// The vendors' names for the amounts of effects that are not carried over.
var lostEffects = []string{
	"subsurface", "subsurfaceWeight", "subsurface_weight", "scattering", "enableVolume",
	"specularAnisotropy", "specularRoughnessAnisotropy", "specular_roughness_anisotropy", "thinFilmWeight", "thin_film_weight",
}

func (s *shader) warnOfLostEffects() {
	for _, effect := range lostEffects {
		if s.number(effect, 0) != 0 {
			s.log.WarnAbout("material-simplified", 1, s.Name+"."+effect, "The effects {} were left out, so those materials look plainer than in the source.")
		}
	}
}

func (s *shader) readStingray() {
	mapOf := func(name string) string {
		if s.number("use_"+name+"_map", 1) == 0 {
			s.ignore("TEX_" + name + "_map")
			return ""
		}
		return "TEX_" + name + "_map"
	}
	s.setBaseColor(s.color("base_color", 0.5), 1, mapOf("color"))
	s.setMetallic(s.number("metallic", 0), mapOf("metallic"))
	s.setRoughness(s.number("roughness", 0.33), false, mapOf("roughness"))
	s.setEmission(s.color("emissive", 0), s.number("emissive_intensity", 1), mapOf("emissive"))
	s.setNormals(1, mapOf("normal"))
	s.fill(scene.OcclusionSlot, mapOf("ao"))
	if s.setOpacity(s.number("opacity", 1)); s.number("use_opacity_map", 0) != 0 {
		s.setOpacity(1, "TEX_mask_map", "TEX_color_map")
	}
	if s.has("mask_threshold") {
		s.Alpha, s.AlphaCutoff = scene.AlphaMask, s.share("mask_threshold", 0.5)
	}
	// These light the viewport, and are no part of the material.
	s.ignore("TEX_global_diffuse_cube", "TEX_global_specular_cube", "TEX_brdf_lut")
	if transform := material.UVTransform(s.color("uv_offset", 0), 0, s.color("uv_scale", 1)); transform != nil {
		for _, texture := range s.AllTextures() {
			texture.Transform = new(*transform)
		}
	}
}

// readStandardSurface reads Autodesk's Standard Surface and Arnold's, which share their names.
func (s *shader) readStandardSurface() {
	s.readMayaSurface(s.number("base", 1), s.number("emission", 0), "metalness", "opacity")
	s.AddCoat(s.share("coat", 0), s.share("coatRoughness", 0.1))
	s.AddSheen(s.color("sheenColor", 1).Scale(s.share("sheen", 0)), s.share("sheenRoughness", 0.3))
	s.addGlass("transmission", "specularIOR", "transmissionColor", "transmissionColor")
}

func (s *shader) readMayaOpenPBR() {
	s.readMayaSurface(s.number("baseWeight", 1), s.number("emissionLuminance", 0)/whiteLuminance, "baseMetalness", "geometryOpacity")
	s.AddCoat(s.share("coatWeight", 0), s.share("coatRoughness", 0))
	s.AddSheen(s.color("fuzzColor", 1).Scale(s.share("fuzzWeight", 0)), s.share("fuzzRoughness", 0.5))
	s.addGlass("transmissionWeight", "specularIOR", "transmissionColor", "transmissionColor")
}

func (s *shader) readMayaSurface(baseWeight, emissionWeight float64, metalness, opacity string) {
	s.setBaseColor(s.color("baseColor", 0.8), baseWeight, "baseColor")
	s.setMetallic(s.number(metalness, 0), metalness)
	s.setRoughness(s.number("specularRoughness", 0.2), false, "specularRoughness")
	s.setEmission(s.color("emissionColor", 1), emissionWeight, "emissionColor")
	s.setOpacity(material.Mean(s.color(opacity, 1)), opacity)
	s.setBump(1, "normalCamera")
}

func (s *shader) readMaxPhysical() {
	s.setBaseColor(s.color("base_color", 0.5), s.number("base_weight", 1), "base_color_map")
	s.setMetallic(s.number("metalness", 0), "metalness_map")
	s.setRoughness(s.number("roughness", 0), s.number("roughness_inv", 0) != 0, "roughness_map")
	s.setEmission(s.color("emit_color", 0), s.number("emission", 0)*s.number("emit_luminance", whiteLuminance)/whiteLuminance, "emit_color_map")
	s.setOpacity(1, "cutout_map")
	s.setBump(s.number("bump_map_amt", 1), "bump_map")
	coatRoughness := s.share("coat_roughness", 0)
	if s.number("coat_roughness_inv", 0) != 0 {
		coatRoughness = 1 - coatRoughness
	}
	s.AddCoat(s.share("coating", 0), coatRoughness)
	s.AddSheen(s.color("sheen_color", 1).Scale(s.share("sheen", 0)), s.share("sheen_roughness", 0.3))
	s.addGlass("transparency", "trans_ior", "trans_color", "trans_color_map")
}

func (s *shader) readMaxOpenPBR() {
	s.setBaseColor(s.color("base_color", 0.8), s.number("base_weight", 1), "base_color_map")
	s.setMetallic(s.number("base_metalness", 0), "base_metalness_map")
	s.setRoughness(s.number("specular_roughness", 0.3), false, "specular_roughness_map")
	s.setEmission(s.color("emission_color", 1), s.number("emission_weight", 1)*s.number("emission_luminance", 0)/whiteLuminance, "emission_color_map")
	s.setOpacity(s.number("geometry_opacity", 1), "geometry_opacity_map")
	s.setBump(s.number("bump_map_amt", 1), "bump_map", "geometry_normal_map")
	s.AddCoat(s.share("coat_weight", 0), s.share("coat_roughness", 0))
	s.AddSheen(s.color("fuzz_color", 1).Scale(s.share("fuzz_weight", 0)), s.share("fuzz_roughness", 0.5))
	s.addGlass("transmission_weight", "specular_ior", "transmission_color", "transmission_color_map")
}

// readMaxPBR reads both the metal/rough and the specular/gloss kind.
func (s *shader) readMaxPBR() {
	const glossiness = 1
	s.setBaseColor(s.color("baseColor", 0.5), 1, "base_color_map")
	s.setMetallic(s.number("metalness", 0), "metalness_map")
	s.setRoughness(s.number("roughness", s.number("glossiness", 0)), s.number("useGlossiness", 0) == glossiness, "roughness_map", "glossiness_map")
	s.setEmission(s.color("emit_color", 0), 1, "emit_color_map")
	s.setOpacity(1, "opacity_map")
	s.setNormals(s.number("bump_map_amt", 1), "norm_map")
	s.fill(scene.OcclusionSlot, "ao_map")
	if s.has("specular_map") {
		s.setSpecular("specular", "specular_map")
	}
	if normals := s.Textures[scene.NormalSlot]; normals != nil {
		flipAxes(normals, s.source)
	}
}

func (s *shader) readMaxGLTF() {
	s.setBaseColor(s.color("baseColor", 1), 1, "baseColorMap")
	s.setMetallic(s.number("metalness", 0), "metalnessMap")
	s.setRoughness(s.number("roughness", 0), false, "roughnessMap")
	s.setEmission(s.color("emissionColor", 0), 1, "emissionMap")
	s.setNormals(s.number("normal", 1), "normalMap")
	if s.fill(scene.OcclusionSlot, "ambientOcclusionMap") {
		s.OcclusionStrength = s.share("ambientOcclusion", 1)
	}
	s.DoubleSided, s.AlphaCutoff = s.number("DoubleSided", 0) != 0, s.share("alphaCutoff", 0.5)
	// The file numbers opaque, mask and blend from 1, as the scene does.
	if mode := s.number("alphaMode", 1); mode == 2 || mode == 3 {
		s.Alpha = scene.AlphaMode(mode)
		s.setOpacity(1, "AlphaMap")
	}

	s.prefix = "3dsMax|extension|"
	enabled := func(name string) bool { return s.number(name, 0) != 0 }
	if enabled("unlit") {
		s.Extend("unlit", map[string]any{})
	}
	if enabled("enableClearCoat") {
		s.AddCoat(s.share("clearcoat", 0), s.share("clearcoatRoughness", 0))
	}
	if enabled("enableSheen") {
		s.AddSheen(s.color("sheenColor", 0), s.share("sheenRoughness", 0))
	}
	if enabled("enableSpecular") {
		s.Extend("specular", map[string]any{"specularFactor": s.share("specular", 1), "specularColorFactor": material.ColorFactor(s.color("specularColor", 1))})
	}
	if enabled("enableTransmission") {
		s.AddTransmission(s.share("transmission", 0), 1.5)
	}
	if enabled("enableIndexOfRefraction") {
		s.AddIOR(s.number("indexOfRefraction", 1.5))
	}
}

// addGlass takes the names of properties.
func (s *shader) addGlass(weight, ior, color, colorMap string) {
	share := s.share(weight, 0)
	if share == 0 {
		return
	}
	var colors *scene.Texture
	if share*(1-s.Metallic) > 0.99 {
		colors = s.texture(colorMap)
	}
	s.AddGlass(share, s.number(ior, 1.5), s.color(color, 1), colors)
}

func (s *shader) setSpecular(color, colorMap string) {
	if colors := s.texture(colorMap); colors != nil {
		s.SetSpecular(vmath.One, colors)
	} else {
		s.SetSpecular(s.color(color, 0.04), nil)
	}
}
