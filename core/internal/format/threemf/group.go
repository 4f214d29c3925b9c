package threemf

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/base/xmltree"
	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A color is linear.
type color struct {
	rgb   vmath.Vec3
	alpha float64
}

var white = color{vmath.One, 1}

// parseColor reads #RRGGBB or #RRGGBBAA.
func parseColor(text string) (color, bool) {
	digits := strings.TrimPrefix(text, "#")
	if len(digits) == 6 {
		digits += "FF"
	}
	value, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || len(digits) != 8 {
		return white, false
	}
	channel := func(shift int) float64 { return float64(value>>shift&0xff) / 255 }
	return color{plain.FromSRGB(vmath.Vec3{channel(24), channel(16), channel(8)}), channel(0)}, true
}

// shown is the colour of a surface. SolidWorks gives solid parts an alpha of 0, and nothing printed is invisible.
func (c color) shown() [4]float64 {
	if c.alpha == 0 {
		c.alpha = 1
	}
	return [4]float64{c.rgb[0], c.rgb[1], c.rgb[2], c.alpha}
}

// A group is a table that triangles pick their looks from.
type group struct {
	tableRows
	// materials has one for each entry, where those are more than a colour.
	materials []*scene.Material
	textured  *scene.Material // goes with the UVs
	// loss is set if showing the group loses something, and tells of that.
	loss func(object string)
}

type tableRows struct {
	colors []color
	uvs    [][2]float32
}

func (t *tableRows) count() int { return max(len(t.colors), len(t.uvs)) }

func (t *tableRows) add(e xmltree.Element) error {
	switch e.Name() {
	case "color":
		c, ok := parseColor(e.Attr("color"))
		if !ok {
			return e.Malformed("the colour %q is not #RRGGBB or #RRGGBBAA", e.Attr("color"))
		}
		t.colors = append(plain.Room(t.colors, 1), c)
	case "tex2coord":
		t.uvs = append(plain.Room(t.uvs, 1), [2]float32{float32(e.FloatAttr("u", 0)), float32(1 - e.FloatAttr("v", 0))})
	}
	return nil
}

// readGroup returns nil for a resource that is no group.
func (p *part) readGroup(e xmltree.Element) (*group, error) {
	g := &group{}
	switch e.Name() {
	case "basematerials":
		for base := range e.Children("base") {
			c, ok := parseColor(base.Attr("displaycolor"))
			if !ok {
				p.log.WarnAbout(codeBadProperty, 1, nameOf(base), "The material {} has no display colour of the form #RRGGBB, and became white.")
			}
			m := scene.NewMaterial(nameOf(base))
			m.BaseColor = c.shown()
			g.colors, g.materials = append(g.colors, c), append(g.materials, m)
		}
	case "colorgroup":
		g.colors = p.table.colors
	case "texture2dgroup":
		g.uvs = p.table.uvs
		if err := p.addTexture(g, p.resources[e.IntAttr("texid", -1)]); err != nil {
			return nil, err
		}
	case "compositematerials":
		p.mix(g, e)
	case "multiproperties":
		p.layer(g, e)
	default:
		return nil, nil
	}
	for _, c := range g.colors {
		p.translucent = p.translucent || c.shown()[3] < 1
	}
	p.addDisplayProperties(g, e)
	return g, nil
}

func nameOf(e xmltree.Element) string { return strings.Clone(e.Attr("name")) }

// colorMaterial returns the one material of a plain colour.
func (r *reader) colorMaterial(c color) *scene.Material {
	if r.colors[c] == nil {
		r.colors[c] = scene.NewMaterial(fmt.Sprint("Colour ", len(r.colors)+1))
		r.colors[c].BaseColor = c.shown()
	}
	return r.colors[c]
}

var wrapModes = map[string]int{"mirror": scene.WrapMirror, "clamp": scene.WrapClamp, "none": scene.WrapClamp}

func (p *part) addTexture(g *group, e xmltree.Element) error {
	uri := strings.Clone(e.Attr("path"))
	g.textured = scene.NewMaterial(fileset.Stem(uri))
	g.textured.VertexColors = scene.ColorsTint
	entry := p.archive.entry(uri)
	if entry == "" {
		g.loss = func(object string) {
			p.log.Miss(uri)
			p.log.WarnAbout(codeBadProperty, 1, object, "The texture %q of {} is not in the package, and was left out. Export the model again.", uri)
		}
		return nil
	}
	if p.images[entry] == nil {
		data, err := p.files.ReadFile(entry)
		if err != nil {
			return p.inEntry(entry, err)
		}
		p.images[entry] = &scene.Image{Name: fileset.Stem(uri), Data: data}
	}
	texture := &scene.Texture{Image: p.images[entry]}
	texture.Sampler.WrapU, texture.Sampler.WrapV = wrapModes[e.Attr("tilestyleu")], wrapModes[e.Attr("tilestylev")]
	if e.Attr("filter") == "nearest" {
		const nearest = 9728
		texture.Sampler.MinFilter, texture.Sampler.MagFilter = nearest, nearest
	}
	// The alpha of a texture only blends layers.
	g.textured.Textures[scene.BaseColorSlot], g.textured.Alpha = texture, scene.AlphaOpaque
	return nil
}

func integers(text string) []int32 {
	values, _ := textscan.AppendInts(nil, []byte(text))
	return values
}

// mix gives a composite the mean of its base materials' colours, weighted by their shares.
func (p *part) mix(g *group, e xmltree.Element) {
	bases, indices := p.groups[e.IntAttr("matid", -1)], integers(e.Attr("matindices"))
	if bases == nil {
		return
	}
	for composite := range e.Children("composite") {
		shares, _ := textscan.AppendFloats[float64](nil, []byte(composite.Attr("values")))
		var sum color
		total := 0.0
		for i, share := range shares[:min(len(shares), len(indices))] {
			if index := int(indices[i]); index >= 0 && index < len(bases.colors) && share > 0 && vmath.Finite(share) {
				base := bases.colors[index]
				sum, total = color{sum.rgb.Add(base.rgb.Scale(share)), sum.alpha + base.shown()[3]*share}, total+share
			}
		}
		if total == 0 {
			sum, total = white, 1
		}
		g.colors = append(g.colors, color{sum.rgb.Scale(1 / total), sum.alpha / total})
	}
}

// addDisplayProperties gives the entries of a group the metalness and roughness that go with them.
func (p *part) addDisplayProperties(g *group, e xmltree.Element) {
	display := p.resources[e.IntAttr("displaypropertiesid", -1)]
	if !display.Exists() {
		return
	}
	if display.Name() != "pbmetallicdisplayproperties" && display.Name() != "pbspeculardisplayproperties" || g.textured != nil {
		g.loss = func(object string) {
			p.log.WarnAbout(codeNotApplied, 1, object, "The translucent or textured display properties of {} were not applied; only the colours were kept.")
		}
		return
	}
	entry := display.First()
	for i, c := range g.colors {
		if i == len(g.materials) {
			g.materials = append(g.materials, scene.NewMaterial(nameOf(entry)))
			g.materials[i].BaseColor = c.shown()
		}
		surface := material.Surface{Material: g.materials[i]}
		if entry.Name() == "pbspecular" {
			surface.SetGlossiness(entry.FloatAttr("glossiness", 0), nil)
		} else if entry.Exists() {
			surface.SetMetallic(entry.FloatAttr("metallicness", 0), nil)
			surface.SetRoughness(entry.FloatAttr("roughness", 1), nil)
		}
		entry = entry.Next()
	}
}
