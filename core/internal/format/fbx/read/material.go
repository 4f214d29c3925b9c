package read

import (
	"math"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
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
	s := shader{reader: r, source: o, Material: scene.NewMaterial(o.Name), meshUVs: meshUVs}
	if r.afford(16 + len(o.Parts) + len(o.Properties())) {
		s.read()
	}
	variants.uvNames = s.uvNames
	variants.bySets[variants.key(meshUVs)] = s.Material
	return s.Material
}

// A shader reads one material. In FBX a texture replaces the value that it is connected to, where in
// glTF it multiplies it.
type shader struct {
	*reader
	*scene.Material
	source  *object.Object
	prefix  string // of the vendor's properties
	meshUVs []string
	uvNames []string
	taken   map[*object.Object]bool // the textures that found a place
}

func (s *shader) read() {
	s.Extras = extrasOf(s.source)
	if !s.readVendor() {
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

func (s *shader) share(name string, fallback float64) float64 { return unit(s.number(name, fallback)) }

func (s *shader) color(name string, fallback float64) vmath.Vec3 {
	return s.source.Vector(s.prefix+name, vmath.One.Scale(fallback))
}

func unit(value float64) float64 { return min(max(value, 0), 1) }

func mean(color vmath.Vec3) float64 { return (color[0] + color[1] + color[2]) / 3 }

// fill puts in a slot the first texture that one of the properties has, and tells whether there was one.
func (s *shader) fill(slot scene.Slot, properties ...string) bool {
	for _, property := range properties {
		if s.Textures[slot] == nil {
			s.Textures[slot] = s.texture(property)
		}
	}
	return s.Textures[slot] != nil
}

func (s *shader) setBaseColor(color vmath.Vec3, weight float64, maps ...string) {
	if s.fill(scene.BaseColorSlot, maps...) {
		color = vmath.One
	}
	for i := range color {
		s.BaseColor[i] = unit(color[i] * weight)
	}
}

func (s *shader) setEmission(color vmath.Vec3, weight float64, maps ...string) {
	if s.fill(scene.EmissiveSlot, maps...) {
		color = vmath.One
	}
	s.Emissive = color.Scale(max(weight, 0))
}

func (s *shader) setOpacity(opacity float64, maps ...string) {
	if s.BaseColor[3] = unit(opacity); s.fill(scene.OpacitySlot, maps...) {
		s.BaseColor[3] = 1
	}
}

func (s *shader) setMetallic(metallic float64, maps ...string) {
	if s.Metallic = unit(metallic); s.fill(scene.MetallicSlot, maps...) {
		s.Metallic = 1
	}
}

// setRoughness takes a value and maps that are of glossiness if isGloss is set.
func (s *shader) setRoughness(value float64, isGloss bool, maps ...string) {
	if s.Roughness = unit(value); isGloss {
		s.Roughness = 1 - s.Roughness
	}
	if s.fill(scene.RoughnessSlot, maps...) {
		s.Roughness, s.Textures[scene.RoughnessSlot].Invert = 1, isGloss
	}
}

func (s *shader) setNormals(strength float64, maps ...string) {
	if s.fill(scene.NormalSlot, maps...) {
		s.NormalScale = strength
	}
}

// setBump takes maps that may hold either normals or heights, unless there is a normal map.
func (s *shader) setBump(strength float64, maps ...string) {
	if s.Textures[scene.NormalSlot] == nil && s.fill(scene.NormalSlot, maps...) {
		s.NormalScale, s.Textures[scene.NormalSlot].MayBeHeight = strength, true
	}
}

// readClassic reads Lambert and Phong, which every exporter can write.
func (s *shader) readClassic() {
	s.setBaseColor(s.color("DiffuseColor", mean(s.color("Diffuse", 0.8))), s.number("DiffuseFactor", 1), "DiffuseColor", "Diffuse")
	s.setEmission(s.color("EmissiveColor", 0), s.number("EmissiveFactor", 1), "EmissiveColor", "EmissiveFactor")
	s.setOpacity(s.classicOpacity(), "TransparentColor", "TransparencyFactor")
	s.setNormals(s.number("BumpFactor", 1), "NormalMap")
	s.setBump(s.number("BumpFactor", 1), "Bump")

	exponent := max(0, s.number("ShininessExponent", s.number("Shininess", 20)))
	switch {
	case s.writesPrincipled():
		s.setRoughness(1-math.Sqrt(exponent)/10, false, "ShininessExponent", "Shininess")
		s.setMetallic(s.number("ReflectionFactor", 0), "ReflectionFactor")
	case strings.EqualFold(s.source.Field("ShadingModel"), "lambert"), mean(s.color("SpecularColor", 0.2))*s.number("SpecularFactor", 1) <= 0:
		s.setRoughness(0, true, "ShininessExponent")
	default:
		// A Phong lobe is as wide as a microfacet one with alpha = sqrt(2/(n+2)), and alpha is roughness squared.
		s.setRoughness(1-math.Sqrt(math.Sqrt(2/(exponent+2))), true, "ShininessExponent")
	}
}

func (s *shader) classicOpacity() float64 {
	if s.has("Opacity") {
		return s.number("Opacity", 1)
	}
	opacity := 1 - s.number("TransparencyFactor", 0)*mean(s.color("TransparentColor", 1))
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
