// Package material makes glTF's metallic-roughness materials of what authoring programs state.
package material

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Surface fills in a material as authoring programs describe one: a map replaces the value that it is
// connected to, where in glTF it multiplies it. Any map may be nil, and the value stands in for one
// whose image is missing. Colours are linear.
type Surface struct{ *scene.Material }

// New returns a white, opaque surface that is not metallic.
func New(name string) Surface { return Surface{scene.NewMaterial(name)} }

// Unit clamps a value to the range from 0 to 1.
func Unit(value float64) float64 { return min(max(value, 0), 1) }

// Mean returns the average of a colour's channels.
func Mean(color vmath.Vec3) float64 { return (color[0] + color[1] + color[2]) / 3 }

// SetBaseColor takes a colour or its map, and a weight that multiplies either.
func (s Surface) SetBaseColor(color vmath.Vec3, weight float64, colors *scene.Texture) {
	if s.Textures[scene.BaseColorSlot] = colors; colors != nil {
		// Black is what Maya leaves in a colour that has a map.
		if color != (vmath.Vec3{}) {
			colors.Fallback = &[3]float64{Unit(color[0] * weight), Unit(color[1] * weight), Unit(color[2] * weight)}
		}
		color = vmath.One
	}
	for i := range color {
		s.BaseColor[i] = Unit(color[i] * weight)
	}
}

// SetEmission takes a colour or its map, and a strength that multiplies either.
func (s Surface) SetEmission(color vmath.Vec3, strength float64, colors *scene.Texture) {
	if s.Textures[scene.EmissiveSlot] = colors; colors != nil {
		color = vmath.One
	}
	s.Emissive = color.Scale(max(strength, 0))
}

// SetOpacity takes an opacity or its map. A map of transparency has Invert set.
func (s Surface) SetOpacity(opacity float64, opacities *scene.Texture) {
	s.BaseColor[3] = s.share(scene.OpacitySlot, opacity, opacities)
}

// SetMetallic takes a metalness or its map.
func (s Surface) SetMetallic(metallic float64, metallics *scene.Texture) {
	s.Metallic = s.share(scene.MetallicSlot, metallic, metallics)
}

// SetRoughness takes a roughness or its map.
func (s Surface) SetRoughness(roughness float64, roughnesses *scene.Texture) {
	s.Roughness = s.share(scene.RoughnessSlot, roughness, roughnesses)
}

// SetGlossiness takes the opposite of a roughness, or its map.
func (s Surface) SetGlossiness(gloss float64, glosses *scene.Texture) {
	if s.SetRoughness(1-Unit(gloss), glosses); glosses != nil {
		glosses.Invert = true
	}
}

// share fills a slot, and returns the factor that goes with it.
func (s Surface) share(slot scene.Slot, value float64, values *scene.Texture) float64 {
	if s.Textures[slot] = values; values != nil {
		values.Fallback = &[3]float64{Unit(value)}
		return 1
	}
	return Unit(value)
}

// SetNormalMap takes a map that the file declares to hold normals.
func (s Surface) SetNormalMap(strength float64, normals *scene.Texture) {
	if normals != nil {
		s.Textures[scene.NormalSlot], s.NormalScale = normals, strength
	}
}

// SetBump takes a map that may hold either normals or heights, unless there is a normal map.
func (s Surface) SetBump(strength float64, bumps *scene.Texture) {
	if bumps != nil && s.Textures[scene.NormalSlot] == nil {
		s.SetNormalMap(strength, bumps)
		bumps.MayBeHeight = true
	}
}

// Extend adds one of the KHR_materials extensions, by the last part of its name.
func (s Surface) Extend(name string, values map[string]any) {
	if s.Extensions == nil {
		s.Extensions = map[string]map[string]any{}
	}
	s.Extensions["KHR_materials_"+name] = values
}

// ColorFactor returns a colour as an extension holds it.
func ColorFactor(color vmath.Vec3) []any {
	return []any{Unit(color[0]), Unit(color[1]), Unit(color[2])}
}

// AddCoat adds a clear coat, unless its weight is 0.
func (s Surface) AddCoat(weight, roughness float64) {
	if weight > 0 {
		s.Extend("clearcoat", map[string]any{"clearcoatFactor": Unit(weight), "clearcoatRoughnessFactor": Unit(roughness)})
	}
}

// AddSheen adds a sheen, unless it is black.
func (s Surface) AddSheen(color vmath.Vec3, roughness float64) {
	if slices.Max(color[:]) > 0 {
		s.Extend("sheen", map[string]any{"sheenColorFactor": ColorFactor(color), "sheenRoughnessFactor": Unit(roughness)})
	}
}

// AddTransmission lets a share of the light through, tinted by the base colour.
func (s Surface) AddTransmission(weight, ior float64) {
	if weight > 0 {
		s.Extend("transmission", map[string]any{"transmissionFactor": Unit(weight)})
		s.AddIOR(ior)
	}
}

// AddIOR states an index of refraction, unless it is glTF's default or impossible.
func (s Surface) AddIOR(ior float64) {
	if ior >= 1 && ior != 1.5 {
		s.Extend("ior", map[string]any{"ior": ior})
	}
}
