package frame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/texture"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	// An image of no more pixels than this is an engine's stand-in for a map that a material does not have.
	placeholderPixels = 16
	// Decoding is slow, and a shader's own textures come before the lookup tables that all share.
	maxInspected = 4
)

// A palette holds what draws share of their looks.
type palette struct {
	materials map[string]*scene.Material
	images    map[*image]*scene.Image
	looks     map[*image]texture.Look
	guessed   map[string][]string // names of bindings, by the slot that their content gave them
}

func newPalette() palette {
	return palette{map[string]*scene.Material{}, map[*image]*scene.Image{}, map[*image]texture.Look{}, map[string][]string{}}
}

// materialOf returns the one material of all draws with these textures and states.
func (r *reader) materialOf(d *draw, g *scene.Geometry) *scene.Material {
	doubleSided, blends := d.Cull == noCull && g.Mode == scene.Triangles, d.Blend[1] == "InvSrcAlpha"
	hasUVs, key := g.Sets(scene.TexCoord) > 0, []byte(nil)
	for _, b := range d.Bindings {
		if t := item(r.Textures, b.Texture); t != nil && !t.Rendered {
			key = append(appendInts(key, b.Texture), b.Name...)
		}
	}
	key = fmt.Append(key, doubleSided, blends, hasUVs)
	if known := r.materials[string(key)]; known != nil {
		return known
	}
	m := scene.NewMaterial(fmt.Sprint("M_draw_", d.Event))
	if m.DoubleSided = doubleSided; hasUVs {
		r.bind(m, d.Bindings)
	} else if r.materialTextures(d) > 0 {
		r.log.WarnAbout("frame-no-uvs", 1, m.Name, "The meshes with {} have no UVs, so they go without their textures. If an attribute holds UVs, name it with %v.",
			diag.Flag("column", "uv0=NAME"))
	}
	if blends {
		m.Alpha = scene.AlphaBlend
	}
	r.materials[string(key)] = m
	return m
}

// bind puts textures in slots by the binding's name, by the texture's own, or else by what they hold.
func (r *reader) bind(m *scene.Material, bindings []binding) {
	var nameless []binding
	for _, b := range bindings {
		t := item(r.Textures, b.Texture)
		if t == nil || t.Rendered || t.Presented || r.imageOf(t, b) == nil {
			continue
		}
		names := []string{withoutPrefix(b.Name), t.Name}
		switch name := slices.IndexFunc(names, texture.NamesUse); {
		case name < 0:
			nameless = append(nameless, b)
		case !texture.Place(m, names[name], r.images[t]):
			r.warnUnused(b)
		}
	}
	// An sRGB format marks a colour.
	rank := func(b binding) float64 {
		t := &r.Textures[b.Texture]
		return points(t.Width*t.Height <= placeholderPixels, 2) + points(!strings.Contains(t.Format, "SRGB"), 1)
	}
	order.Stable(nameless, func(a, b binding) int { return cmp.Compare(rank(a), rank(b)) })
	var gray []binding
	for i, b := range nameless {
		look := texture.Gray
		switch t := &r.Textures[b.Texture]; {
		case strings.HasPrefix(t.Format, "BC5"):
			look = texture.Normals
		case strings.Contains(t.Format, "SRGB"), len(nameless) == 1 && m.Textures[scene.BaseColorSlot] == nil:
			look = texture.Colorful
		case i < maxInspected:
			look = r.lookOf(t)
		}
		if look == texture.Gray {
			gray = append(gray, b)
		} else {
			r.guessSlot(m, b, look == texture.Normals)
		}
	}
	for _, b := range gray {
		r.guessSlot(m, b, false)
	}
}

// withoutPrefix drops the letter that marks a variable's kind, as in "s0" or "m_texture". In a file's name, it
// would stand for specular or metallic.
func withoutPrefix(name string) string {
	if len(name) == 1 || len(name) > 1 && !unicode.IsLower(rune(name[1])) && unicode.IsLower(rune(name[0])) {
		return name[1:]
	}
	return name
}

func (r *reader) guessSlot(m *scene.Material, b binding, isNormalMap bool) {
	slot := scene.SlotNames[scene.BaseColorSlot]
	if isNormalMap {
		slot = scene.SlotNames[scene.NormalSlot]
	}
	if !texture.Place(m, slot, r.images[&r.Textures[b.Texture]]) {
		r.warnUnused(b)
	} else if name := r.nameOf(b); !slices.Contains(r.guessed[slot], name) {
		r.guessed[slot] = append(r.guessed[slot], name)
	}
}

func (r *reader) reportSlots() {
	for _, slot := range scene.SlotNames {
		if names := r.guessed[slot]; len(names) > 0 {
			r.log.Guess("texture-slot", "texture", "", "The textures bound as %v were taken for %s maps by their format and pixels, as their names do not tell.", diag.Names(names), slot)
		}
	}
}

func (r *reader) nameOf(b binding) string { return cmp.Or(b.Name, r.Textures[b.Texture].Name) }

func (r *reader) warnUnused(b binding) {
	r.log.WarnAbout("frame-texture-unused", 1, r.nameOf(b), "Found no material slot for the textures bound as {}. The flat ones are in the export, and %v gives one a slot.", diag.Flag("texture"))
}

func (r *reader) lookOf(t *image) texture.Look {
	if _, known := r.looks[t]; !known {
		r.looks[t] = texture.LookOf(r.files, r.images[t].File)
	}
	return r.looks[t]
}

// imageOf returns nil for a texture that the export lacks, and says so.
func (r *reader) imageOf(t *image, b binding) *scene.Image {
	if known, isKnown := r.images[t]; isKnown {
		return known
	}
	r.images[t] = nil
	switch {
	case t.Error != "":
		r.log.WarnAbout("frame-texture-missing", 1, t.Name, "RenderDoc could not save the textures {} (%.200s), so the materials go without.", t.Error)
	case t.File == "":
		r.warnUnused(b)
	default:
		if file, err := r.locate(t.File); err != nil {
			r.log.WarnAbout("frame-texture-missing", 1, t.File, "The export lacks {}, so the materials go without. Export the frame again.")
		} else {
			r.images[t] = &scene.Image{Name: t.Name, File: file}
		}
	}
	return r.images[t]
}
