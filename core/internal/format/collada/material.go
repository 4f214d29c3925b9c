package collada

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	codeShaderDropped  diag.Code = "collada-shader-dropped"
	codeTextureDropped diag.Code = "collada-texture-dropped"
	codeInvisible      diag.Code = "collada-invisible-material"
)

// An effect is what a <material> says. Its textures name a UV set by a symbol that each instance binds, so it
// has a variant for each way of numbering the sets.
type effect struct {
	element
	name     string
	params   map[string]element // <newparam> and <setparam>, by sid
	symbols  []string           // of UV sets
	size     int                // about how many elements reading it looks at
	variants map[string]variant
}

type variant struct {
	material *scene.Material
	number   int
}

func (r *reader) effectOf(definition element) *effect {
	if e := r.effects[definition]; e != nil {
		return e
	}
	instance := definition.Child("instance_effect")
	e := &effect{element: r.follow(instance, "url", "effect"), name: nameOf(definition), params: map[string]element{}, variants: map[string]variant{}}
	r.effects[definition] = e
	if e.size = e.Size(); !r.afford(e.size) {
		return e
	}
	for _, param := range e.Descendants("newparam") {
		e.params[param.Attr("sid")] = cmp.Or(e.params[param.Attr("sid")], param)
	}
	for param := range instance.Children("setparam") {
		e.params[param.Attr("ref")] = param
	}
	for _, texture := range e.Descendants("texture") {
		if symbol := texture.Attr("texcoord"); len(e.symbols) < maxInputs && !slices.Contains(e.symbols, symbol) {
			e.symbols = append(e.symbols, symbol)
		}
	}
	return e
}

// variantOf returns a material as one primitive needs it. Sets are labels, and one that the mesh lacks means its first.
func (r *reader) variantOf(definition, binding element, uvSets []int, doubleSided bool) variant {
	if !definition.Exists() || !r.afford(binding.Size()) {
		return variant{}
	}
	e := r.effectOf(definition)
	sets := make([]byte, len(e.symbols), len(e.symbols)+1)
	for in := range binding.Children("bind_vertex_input") {
		if i := slices.Index(e.symbols, in.Attr("semantic")); i >= 0 {
			sets[i] = byte(max(slices.Index(uvSets, in.IntAttr("input_set", -1)), 0))
		}
	}
	key := string(sets)
	if doubleSided {
		key += "2"
	}
	if _, known := e.variants[key]; !known && r.afford(64+e.size) {
		s := shader{reader: r, effect: e, Surface: material.New(e.name), sets: sets, used: map[element]bool{{}: true}}
		s.DoubleSided = doubleSided
		s.readEffect()
		e.variants[key] = variant{s.Material, len(e.variants)}
	}
	return e.variants[key]
}

// A shader reads one variant of a material.
type shader struct {
	*reader
	material.Surface
	effect *effect
	model  element // <phong> or its like
	sets   []byte  // of the effect's symbols
	used   map[element]bool
}

func (s *shader) readEffect() {
	profile := s.effect.Child("profile_COMMON")
	technique := profile.Child("technique")
	s.model = cmp.Or(technique.Child("phong"), technique.Child("blinn"), technique.Child("lambert"), technique.Child("constant"))
	if !s.model.Exists() {
		if s.effect.Exists() {
			s.log.WarnAbout(codeShaderDropped, 1, s.Name, "The material {} has only shader code, and became white. Export it with the common profile.")
		}
		return
	}
	s.DoubleSided = s.DoubleSided || slices.ContainsFunc(s.effect.Descendants("double_sided"), isTrue)
	if s.model.Name() == "constant" {
		s.readConstant()
	} else {
		s.readLit(technique)
	}
	s.readTransparency()
	for _, texture := range profile.Descendants("texture") {
		if image, _ := s.imageOf(texture); !s.used[image] {
			s.log.WarnAbout(codeTextureDropped, 1, s.Name+"."+texture.Parent().Name(),
				"A metallic-roughness material has no place for the texture of {}, which was left out. Use %v to put an image in one of its slots.", diag.Flag("texture"))
		}
	}
}

// readConstant makes an unlit material. SketchUp has the colour of its edges in <transparent>.
func (s *shader) readConstant() {
	shown := cmp.Or(s.model.Child("diffuse"), s.model.Child("emission"))
	color, _ := s.color(cmp.Or(shown, s.model.Child("transparent")), 1)
	s.SetBaseColor(s.linear(color), 1, s.texture(shown))
	s.Extend("unlit", map[string]any{})
}

func (s *shader) readLit(technique element) {
	diffuse := cmp.Or(s.model.Child("diffuse"), s.model.Child("ambient"))
	color, _ := s.color(diffuse, 1)
	s.SetBaseColor(s.linear(color), 1, s.texture(diffuse))

	emission := s.model.Child("emission")
	color, _ = s.color(emission, 0)
	s.SetEmission(s.linear(color), s.number(extra(technique, "emission_level"), 1), s.texture(emission))

	specular := s.model.Child("specular")
	if color, _ = s.color(specular, 0); specular.Child("texture").Exists() {
		color = vmath.One
	}
	exponent := s.number(s.model.Child("shininess"), 20)
	if exponent > 0 && exponent < 1 {
		exponent *= 128 // a share of OpenGL's range
	}
	s.SetPhong(color, exponent, nil)

	for _, bump := range s.effect.Descendants("bump") {
		if strings.EqualFold(bump.Attr("bumptype"), "NORMALMAP") {
			s.SetNormalMap(1, s.texture(bump))
		} else if s.Textures[scene.NormalSlot] == nil {
			s.SetBump(1, s.texture(bump))
		}
	}
}

// linear takes colours as their writer has them: Blender's are linear, and the FBX SDK's stay as in an FBX file.
// The others are for a screen, as Collada's own viewers show them.
func (r *reader) linear(color vmath.Vec3) vmath.Vec3 {
	if r.isFrom("blender", "assimp") || r.isFromFBX() {
		return color
	}
	return plain.FromSRGB(color)
}

func (r *reader) isFromFBX() bool { return r.isFrom("fbx collada", "mixamo") }

// value returns the element with a property's numbers, which may be in a parameter.
func (s *shader) value(property element) element {
	if param := property.Child("param"); param.Exists() {
		property = s.effect.params[param.Attr("ref")]
	}
	return cmp.Or(property.Child("color"), property.Child("float"), property.Child("float4"), property.Child("float3"))
}

func (s *shader) number(property element, fallback float64) float64 {
	return s.value(property).Float(fallback)
}

func (s *shader) color(property element, fallback float64) (rgb vmath.Vec3, alpha float64) {
	values := s.numbers(s.value(property))
	if len(values) < 3 {
		return vmath.One.Scale(fallback), 1
	}
	return vmath.Vec3(values), append(values, 1)[3]
}

func luminance(color vmath.Vec3) float64 { return color.Dot(vmath.Vec3{0.212671, 0.715160, 0.072169}) }

func (s *shader) readTransparency() {
	transparent, transparency := s.model.Child("transparent"), s.model.Child("transparency")
	mode, amount := strings.ToUpper(transparent.Attr("opaque")), s.number(transparency, 1)
	if opacities := s.texture(transparent); opacities != nil {
		s.setOpacityMap(opacities, mode, amount)
		return
	}
	color, opacity := s.color(transparent, 1)
	switch {
	case !transparent.Exists() && !transparency.Exists():
		_, alpha := s.color(s.model.Child("diffuse"), 1)
		opacity = cmp.Or(alpha, 1)
	case mode == "RGB_ZERO":
		opacity = 1 - luminance(color)*amount
	case mode == "RGB_ONE":
		opacity = luminance(color) * amount
	case mode == "A_ZERO":
		opacity = 1 - opacity*amount
	case mode == "" && transparency.Exists() && s.invertsTransparency():
		opacity = 1 - amount
	default:
		opacity *= amount
	}
	const invisible = 1e-4
	if opacity < invisible {
		opacity = 1
		// Without a mode, this is simply what exporters from before there were modes write for a solid.
		if mode != "" {
			s.log.WarnAbout(codeInvisible, 1, s.Name, "The material {} is wholly transparent, which is how some exporters write an opaque one, so it was made opaque.")
		}
	}
	s.SetOpacity(opacity, nil)
}

// invertsTransparency knows the exporters for which, without a mode, 0 is opaque and 1 is clear.
func (r *reader) invertsTransparency() bool {
	return r.isFrom("illusoft", "vcglib", "fbx collada", "sketchup 5", "sketchup 6", "sketchup 7.0")
}

// setOpacityMap takes a texture that is also the colour for its alpha, whatever the mode. The FBX SDK calls
// every map RGB_ZERO, though white is opaque in them.
func (s *shader) setOpacityMap(opacities *scene.Texture, mode string, amount float64) {
	colors := s.Textures[scene.BaseColorSlot]
	isColor := colors != nil && colors.Image == opacities.Image
	opacities.Invert = !isColor && (mode == "A_ZERO" || mode == "RGB_ZERO" && !s.isFromFBX())
	if s.SetOpacity(1, opacities); mode == "A_ONE" && amount > 0 {
		s.BaseColor[3] = material.Unit(amount)
	}
}
