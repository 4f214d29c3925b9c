package read

import (
	"math"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// FBX names a texture's UV set where glTF numbers it, so meshes that order their sets differently
// each need a variant of the material.
type materialVariants struct {
	uvNames []string // that the textures ask for
	bySets  map[string]*scene.Material
}

func (v *materialVariants) key(meshUVs []string) string {
	var key []byte
	for _, name := range v.uvNames {
		key = append(key, byte(uvSetOf(name, meshUVs)))
	}
	return string(key)
}

func uvSetOf(name string, meshUVs []string) int { return max(0, slices.Index(meshUVs, name)) }

func (r *reader) materialOf(o *object.Object, meshUVs []string) *scene.Material {
	variants := r.materials[o]
	if variants != nil {
		if m := variants.bySets[variants.key(meshUVs)]; m != nil {
			return m
		}
	} else {
		variants = &materialVariants{bySets: map[string]*scene.Material{}}
		r.materials[o] = variants
	}
	s := shader{reader: r, source: o, Surface: material.New(o.Name), meshUVs: meshUVs}
	if r.afford(16 + len(o.Parts) + len(o.Properties())) {
		s.read()
	}
	variants.uvNames = s.uvNames
	variants.bySets[variants.key(meshUVs)] = s.Material
	return s.Material
}

// A shader reads one material.
type shader struct {
	*reader
	material.Surface
	source  *object.Object
	prefix  string // of the vendor's properties
	meshUVs []string
	uvNames []string
	taken   map[*object.Object]bool // the textures that found a place
}

func (s *shader) read() {
	s.Extras = extrasOf(s.source)
	if !s.readOwn() && !s.readVendor() {
		s.readClassic()
	}
	for _, link := range s.source.Parts {
		if isTexture(link.Object) && !s.taken[link.Object] {
			s.log.WarnAbout("texture-dropped", 1, s.Name+"."+link.Property[strings.LastIndex(link.Property, "|")+1:],
				"glTF's material has no place for the textures of {}, which were left out.")
		}
	}
}

func (s *shader) has(name string) bool { return s.source.Properties().Find(s.prefix+name) != nil }

func (s *shader) number(name string, fallback float64) float64 {
	return s.source.Number(s.prefix+name, fallback)
}

func (s *shader) share(name string, fallback float64) float64 {
	return material.Unit(s.number(name, fallback))
}

func (s *shader) color(name string, fallback float64) vmath.Vec3 {
	return s.source.Vector(s.prefix+name, vmath.One.Scale(fallback))
}

// fill puts in a slot the first texture that one of the properties has, and tells whether there was one.
func (s *shader) fill(slot scene.Slot, properties ...string) bool {
	for _, property := range properties {
		if s.Textures[slot] == nil {
			s.Textures[slot] = s.texture(property)
		}
	}
	return s.Textures[slot] != nil
}

// mapOf is fill for a slot that has a value too, and returns the texture or nil.
func (s *shader) mapOf(slot scene.Slot, properties []string) *scene.Texture {
	s.fill(slot, properties...)
	return s.Textures[slot]
}

func (s *shader) setBaseColor(color vmath.Vec3, weight float64, maps ...string) {
	s.SetBaseColor(color, weight, s.mapOf(scene.BaseColorSlot, maps))
}

func (s *shader) setEmission(color vmath.Vec3, weight float64, maps ...string) {
	s.SetEmission(color, weight, s.mapOf(scene.EmissiveSlot, maps))
}

func (s *shader) setOpacity(opacity float64, maps ...string) {
	s.SetOpacity(opacity, s.mapOf(scene.OpacitySlot, maps))
}

func (s *shader) setMetallic(metallic float64, maps ...string) {
	s.SetMetallic(metallic, s.mapOf(scene.MetallicSlot, maps))
}

// setRoughness takes a value and maps that are of glossiness if isGloss is set.
func (s *shader) setRoughness(value float64, isGloss bool, maps ...string) {
	if isGloss {
		s.SetGlossiness(value, s.mapOf(scene.RoughnessSlot, maps))
	} else {
		s.SetRoughness(value, s.mapOf(scene.RoughnessSlot, maps))
	}
}

func (s *shader) setNormals(strength float64, maps ...string) {
	s.SetNormalMap(strength, s.mapOf(scene.NormalSlot, maps))
}

// setBump takes maps that may hold either normals or heights, unless there is a normal map.
func (s *shader) setBump(strength float64, maps ...string) {
	for _, property := range maps {
		if s.Textures[scene.NormalSlot] == nil {
			s.SetBump(strength, s.texture(property))
		}
	}
}

// readClassic reads Lambert and Phong, which every exporter can write.
func (s *shader) readClassic() {
	s.setBaseColor(s.color("DiffuseColor", material.Mean(s.color("Diffuse", 0.8))), s.number("DiffuseFactor", 1), "DiffuseColor", "Diffuse")
	s.setEmission(s.color("EmissiveColor", 0), s.number("EmissiveFactor", 1), "EmissiveColor", "EmissiveFactor")
	s.setOpacity(s.classicOpacity(), "TransparentColor", "TransparencyFactor")
	s.setNormals(s.number("BumpFactor", 1), "NormalMap")
	s.setBump(s.number("BumpFactor", 1), "Bump")

	exponent := max(0, s.number("ShininessExponent", s.number("Shininess", 20)))
	if s.writesPrincipled() {
		s.setRoughness(1-math.Sqrt(exponent)/10, false, "ShininessExponent", "Shininess")
		s.setMetallic(s.number("ReflectionFactor", 0), "ReflectionFactor")
		return
	}
	specular := s.color("SpecularColor", 0.2).Scale(s.number("SpecularFactor", 1))
	if strings.EqualFold(s.source.Field("ShadingModel"), "lambert") {
		specular = vmath.Vec3{}
	}
	s.SetPhong(specular, exponent, s.texture("ShininessExponent"))
}

func (s *shader) classicOpacity() float64 {
	if s.has("Opacity") {
		return s.number("Opacity", 1)
	}
	opacity := 1 - s.number("TransparencyFactor", 0)*material.Mean(s.color("TransparentColor", 1))
	if opacity > 0 {
		return opacity
	}
	if !s.fill(scene.OpacitySlot, "TransparentColor", "TransparencyFactor") {
		s.log.WarnAbout("invisible-material", 1, s.Name,
			"The material {} is wholly transparent, which is how some exporters write an opaque one, so it was made opaque.")
	}
	return 1
}

// writesPrincipled recognises Blender from 2.80 on, which stores its Principled shader in Phong's properties.
func (r *reader) writesPrincipled() bool {
	version, found := strings.CutPrefix(r.Creator, "Blender (stable FBX IO) - ")
	return found && (!strings.HasPrefix(version, "2.") || version >= "2.8")
}
