package material

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// AddGlass is AddTransmission for a shader that gives transmitted light a colour, or a map, of its own. glTF has
// one colour for both, so it becomes their mix. The base colour and the metalness must be set first.
func (s Surface) AddGlass(weight, ior float64, color vmath.Vec3, colors *scene.Texture) {
	s.AddTransmission(weight, ior)
	share := Unit(weight)
	if s.Textures[scene.MetallicSlot] == nil {
		share *= 1 - s.Metallic // Metal lets nothing through.
	}
	if share > 0.99 {
		s.SetBaseColor(color, 1, colors)
		return
	}
	for i := range color {
		s.BaseColor[i] += (Unit(color[i]) - s.BaseColor[i]) * share
	}
}

// SetSpecular takes the colour, or the map, that a specular-glossiness surface reflects when seen head-on. With
// so high an index of refraction, glTF's specular colour is just that, and no pixel has to be converted.
func (s Surface) SetSpecular(color vmath.Vec3, colors *scene.Texture) {
	const usualReflectance, mirrorIOR = 0.04, 1000.0
	s.SetMetallic(0, nil)
	if colors == nil && color.Sub(vmath.One.Scale(usualReflectance)).Length() < 0.02 {
		return
	}
	values := map[string]any{"specularColorFactor": ColorFactor(color)}
	if colors != nil {
		values["specularColorTexture"] = colors
		colors.Fallback = &[3]float64{usualReflectance, usualReflectance, usualReflectance}
	}
	s.Extend("specular", values)
	s.AddIOR(mirrorIOR)
}
