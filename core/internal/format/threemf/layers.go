package threemf

import (
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/base/xmltree"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// No printer blends more, and every entry costs each layer.
const maxLayers = 32

// A stack is the groups of a multiproperties resource, from the bottom up.
type stack struct {
	*part
	layers  []*group
	methods []string
	shown   int // the layer whose texture is kept, or -1
	// decals has the texture's material for each colour that it lies on.
	decals  map[vmath.Vec3]*scene.Material
	reduced bool
}

func (s *stack) multiplies(layer int) bool {
	return layer > 0 && layer <= len(s.methods) && s.methods[layer-1] == "multiply"
}

// layer flattens a multiproperties group into colours and its lowest texture. That is exact, unless there is a
// second texture, or a colour is mixed in above the first.
func (p *part) layer(g *group, e xmltree.Element) {
	s := &stack{part: p, methods: strings.Fields(e.Attr("blendmethods")), shown: -1, decals: map[vmath.Vec3]*scene.Material{}}
	for i, id := range integers(e.Attr("pids")) {
		layer := p.groups[int(id)]
		if layer == nil || i == maxLayers {
			return
		}
		if s.layers = append(s.layers, layer); layer.textured != nil && s.shown < 0 {
			s.shown, g.textured, g.loss = i, layer.textured, layer.loss
		}
	}
	for multi := range e.Children("multi") {
		s.addEntry(g, integers(multi.Attr("pindices")))
	}
	if g.loss == nil && s.reduced {
		g.loss = func(object string) {
			p.log.WarnAbout(codeLayers, 1, object, "glTF cannot blend layers, so {} shows only the lowest texture of each stack, on one colour. Bake the layers into one image.")
		}
	}
}

func (s *stack) addEntry(g *group, indices []int32) {
	blend, uv, textured := white, [2]float32{}, g.textured
	for i, layer := range s.layers {
		index := 0
		if i < len(indices) {
			index = int(indices[i])
		}
		switch {
		case index < 0 || index >= layer.count():
			s.log.Warn(codeBadProperty, 1, "Some layers refer to entries that their groups do not have, and were left out. Export the model again.")
		case i == s.shown:
			if uv = layer.uvs[index]; i > 0 && !s.multiplies(i) && textured.Textures[scene.BaseColorSlot] != nil {
				textured, blend = s.decal(textured, blend.rgb), white
			}
		case layer.textured != nil || s.shown >= 0 && i > s.shown && !s.multiplies(i):
			s.reduced = true
		case i == 0:
			blend.rgb = layer.colors[index].rgb
		case s.multiplies(i):
			blend.rgb = blend.rgb.Mul(layer.colors[index].rgb)
		default:
			above := layer.colors[index]
			blend.rgb = blend.rgb.Scale(1 - above.alpha).Add(above.rgb.Scale(above.alpha))
		}
	}
	if g.colors = append(g.colors, blend); s.shown >= 0 {
		g.uvs, g.materials = append(g.uvs, uv), append(g.materials, textured)
	}
}

// decal returns the material of a texture that lies on a colour. Each costs an image, so there are few.
func (s *stack) decal(textured *scene.Material, below vmath.Vec3) *scene.Material {
	if s.decals[below] == nil {
		if len(s.decals) == fewColors {
			s.reduced = true
			return textured
		}
		s.decals[below] = textured.Clone()
		s.decals[below].Textures[scene.BaseColorSlot].Backdrop = (*[3]float64)(&below)
	}
	return s.decals[below]
}
