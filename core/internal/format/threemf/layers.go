package threemf

import (
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/base/xmltree"
)

// No printer blends more, and every entry costs each layer.
const maxLayers = 32

// layer flattens a multiproperties group into colours and one texture. Colours blend exactly, and so does a
// texture that multiplies them; one that is mixed in by its alpha is taken to cover what lies below.
func (p *part) layer(g *group, e xmltree.Element) {
	var layers []*group
	for _, id := range integers(e.Attr("pids")) {
		if p.groups[int(id)] == nil || len(layers) == maxLayers {
			return
		}
		layers = append(layers, p.groups[int(id)])
	}
	methods := strings.Fields(e.Attr("blendmethods"))
	multiplies := func(layer int) bool { return layer > 0 && layer <= len(methods) && methods[layer-1] == "multiply" }

	shown, isExact := -1, true // the layer whose texture is kept
	for i, layer := range layers {
		isExact = isExact && (i == 0 || multiplies(i) || layer.textured == nil && shown < 0) && (layer.textured == nil || shown < 0)
		if layer.textured != nil && shown < 0 {
			shown, g.textured, g.loss = i, layer.textured, layer.loss
		}
	}
	if lower := g.loss; !isExact {
		g.loss = func(object string) {
			if lower != nil {
				lower(object)
			}
			p.log.WarnAbout(codeLayers, 1, object, "glTF cannot blend layers, so {} shows only its first texture there, without what lies below or above. Bake the layers into one image.")
		}
	}

	for multi := range e.Children("multi") {
		indices := integers(multi.Attr("pindices"))
		blend, uv := white, [2]float32{}
		for i, layer := range layers {
			index := 0
			if i < len(indices) {
				index = int(indices[i])
			}
			switch {
			case index < 0 || index >= layer.count():
				p.log.Warn(codeBadProperty, 1, "Some layers refer to entries that their groups do not have, and were left out. Export the model again.")
			case i == shown:
				if uv = layer.uvs[index]; !multiplies(i) {
					blend = white
				}
			case layer.textured != nil:
			case i == 0:
				blend.rgb = layer.colors[index].rgb
			case multiplies(i):
				blend.rgb = blend.rgb.Mul(layer.colors[index].rgb)
			case shown < 0 || i < shown:
				blend.rgb = mixed(blend.rgb, layer.colors[index])
			}
		}
		if g.colors = append(g.colors, blend); shown >= 0 {
			g.uvs = append(g.uvs, uv)
		}
	}
}

func mixed(below vmath.Vec3, above color) vmath.Vec3 {
	return below.Scale(1 - above.alpha).Add(above.rgb.Scale(above.alpha))
}
