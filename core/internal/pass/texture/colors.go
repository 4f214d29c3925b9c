package texture

import (
	"slices"
	"strconv"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Below this, linear light shows as black: it is about 25 of 255 in sRGB.
const nearlyBlack = 0.01

// A paint sums up the vertex colours that are drawn with one material.
type paint struct {
	material   *scene.Material
	geometries []*scene.Geometry
	meshes     []string // the name for each

	vertices, black, primary int
	brightest                [3]float32
	leastAlpha, mostAlpha    float32
}

// SettleColors is for baked materials on their way into glTF, which multiplies the base colour and its alpha by
// the vertex colours. Other programs show those only when a material asks, so they often hold something else.
func SettleColors(s *scene.Scene, log *diag.Log) {
	paints := paintsOf(s)
	allBlack := !slices.ContainsFunc(paints, func(p *paint) bool { return slices.Max(p.brightest[:]) > 0 })
	for _, p := range paints {
		isTextured, isScanned := p.material.Textures[scene.BaseColorSlot] != nil, p.material.VertexColors == scene.ColorsScanned
		switch {
		case isTextured && isScanned:
			p.setAside(log, "The vertex colours of {} would darken the texture, so they are kept in the attribute _COLOR, "+
				"which viewers ignore. Convert without the image to show them instead.")
		case isTextured && p.isMask():
			p.setAside(log, "The vertex colours of {} look like a shader's mask and would black out the texture, so they are kept "+
				"in the attribute _COLOR, which viewers ignore. Convert without the image to show them instead.")
		case allBlack:
			for i, g := range p.geometries {
				log.WarnAbout("colors-all-black", setAside(g), p.meshes[i], "The vertex colours of {} are all black, as when none were painted, "+
					"so they are kept in the attribute _COLOR, which viewers ignore.")
			}
		default:
			p.settleAlpha(log)
		}
	}
	noteTints(paints, log)
}

func paintsOf(s *scene.Scene) (paints []*paint) {
	type use struct {
		geometry *scene.Geometry
		material *scene.Material
	}
	byMaterial, seen := map[*scene.Material]*paint{}, map[use]bool{}
	for _, mesh := range s.Meshes() {
		for _, primitive := range mesh.Primitives {
			m, colors := primitive.Material, primitive.Stream(scene.Color, 0)
			if m == nil || m.VertexColors == scene.ColorsTint || colors == nil {
				continue
			}
			key := use{primitive.Geometry, m}
			if seen[key] {
				continue
			}
			if seen[key] = true; byMaterial[m] == nil {
				byMaterial[m] = &paint{material: m, leastAlpha: 1}
				paints = append(paints, byMaterial[m])
			}
			p := byMaterial[m]
			p.geometries, p.meshes = append(p.geometries, primitive.Geometry), append(p.meshes, mesh.Name)
			for block := range slices.Chunk(colors.Values, 2048*colors.Width) {
				p.add(block, colors.Width)
			}
		}
	}
	return paints
}

func (p *paint) add(values []float32, width int) {
	for ; len(values) >= width; values = values[width:] {
		lit := 0
		for c, value := range values[:3] {
			if value > p.brightest[c] {
				p.brightest[c] = value
			}
			if value >= nearlyBlack {
				lit++
			}
		}
		switch p.vertices++; lit {
		case 0:
			p.black++
		case 1:
			p.primary++
		}
		alpha := float32(1)
		if width == 4 {
			alpha = values[3]
		}
		if alpha < p.leastAlpha {
			p.leastAlpha = alpha
		}
		if alpha > p.mostAlpha {
			p.mostAlpha = alpha
		}
	}
}

// isMask tells whether the colours are half black, or mostly black and pure red, green or blue. A tint or baked
// light leaves some of every channel.
func (p *paint) isMask() bool {
	return p.black*2 >= p.vertices || (p.black+p.primary)*4 >= p.vertices*3
}

func (p *paint) setAside(log *diag.Log, why diag.Template) {
	for i, g := range p.geometries {
		log.WarnAbout("colors-under-texture", setAside(g), p.meshes[i], why)
	}
}

// setAside makes custom attributes of all sets of colours, since the next would else take the first one's
// place, and counts 1 if there were any.
func setAside(g *scene.Geometry) (count int) {
	for set := 0; g.Sets(scene.Color) > 0; set++ {
		colors := g.Stream(scene.Color, 0)
		if colors.Semantic, colors.Name, count = scene.Custom, "_COLOR", 1; set > 0 {
			colors.Name += "_" + strconv.Itoa(set)
		}
	}
	return count
}

func (p *paint) settleAlpha(log *diag.Log) {
	const faint, nearlySolid = 0.05, 0.99
	switch m := p.material; {
	case p.leastAlpha >= nearlySolid:
	case m.Alpha != scene.AlphaOpaque && p.mostAlpha < faint:
		for i, g := range p.geometries {
			log.WarnAbout("colors-invisible", setAside(g), p.meshes[i], "The alpha of the vertex colours of {} would make it invisible, "+
				"so they are kept in the attribute _COLOR, which viewers ignore.")
		}
	case m.Alpha != scene.AlphaOpaque:
	case m.VertexColors == scene.ColorsScanned && p.mostAlpha >= faint:
		m.Alpha = scene.AlphaBlend
		log.Note("vertex-alpha-blends", "The vertex colours of %q have alpha, so its material blends.", p.meshes[0])
	default:
		p.leastAlpha = -1
	}
}

// noteTints says once what the colours that stay do, and do not.
func noteTints(paints []*paint, log *diag.Log) {
	var tinted, opaque diag.Names
	for _, p := range paints {
		if p.geometries[0].Sets(scene.Color) == 0 {
			continue
		}
		if p.material.Textures[scene.BaseColorSlot] != nil && p.black+p.primary > 0 {
			tinted = append(tinted, p.meshes...)
		}
		if p.leastAlpha < 0 {
			opaque = append(opaque, p.meshes...)
		}
	}
	if len(tinted) > 0 {
		log.Note("colors-tint-texture", "The vertex colours of %v multiply the texture, and darken parts of it.", slices.Compact(tinted))
	}
	if len(opaque) > 0 {
		log.Note("vertex-alpha-unused", "The alpha of the vertex colours of %v has no effect, as the material is opaque.", slices.Compact(opaque))
	}
}
