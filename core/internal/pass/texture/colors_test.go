package texture

import (
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func TestVertexColoursStayUnlessTheyWouldSpoilTheLook(t *testing.T) {
	var (
		black = []float32{0, 0, 0, 1, 0, 0, 0, 1}
		mask  = []float32{1, 0, 0, 1, 0, 1, 0, 1}
		tint  = []float32{1, 0.2, 0.2, 1, 0.3, 0.3, 1, 1}
		dark  = slices.Concat(tint, black[:4])
		glass = []float32{1, 1, 1, 0.25, 1, 1, 1, 0.5}
		gone  = []float32{1, 1, 1, 0, 1, 1, 1, 0}
	)
	const unknown, scanned, opaque = scene.ColorsUnknown, scene.ColorsScanned, scene.AlphaOpaque
	for name, c := range map[string]struct {
		colors       []float32
		use          scene.ColorUse
		textured     bool
		alpha, after scene.AlphaMode
		sets         int
		said         string
	}{
		"black under a texture":  {black, unknown, true, opaque, opaque, 0, "colors-under-texture"},
		"a mask under a texture": {mask, unknown, true, opaque, opaque, 0, "colors-under-texture"},
		"a scan with a texture":  {tint, scanned, true, opaque, opaque, 0, "colors-under-texture"},
		"a tint":                 {tint, unknown, true, opaque, opaque, 2, ""},
		"a dark corner":          {dark, unknown, true, opaque, opaque, 2, "colors-tint-texture"},
		"black, as glTF states":  {black, scene.ColorsTint, true, opaque, opaque, 2, ""},
		"never painted":          {black, unknown, false, opaque, opaque, 0, "colors-all-black"},
		"pure colours alone":     {mask, unknown, false, opaque, opaque, 2, ""},
		"a scan's alpha":         {glass, scanned, false, opaque, scene.AlphaBlend, 2, "vertex-alpha-blends"},
		"a game's alpha":         {glass, unknown, false, opaque, opaque, 2, "vertex-alpha-unused"},
		"no alpha in a cut-out":  {gone, unknown, true, scene.AlphaMask, scene.AlphaMask, 0, "colors-invisible"},
	} {
		m, log := scene.NewMaterial("M"), &diag.Log{}
		if m.VertexColors, m.Alpha = c.use, c.alpha; c.textured {
			m.Textures[scene.BaseColorSlot] = named("a.png")
		}
		s, colors := sceneOf(m), scene.Stream{Semantic: scene.Color, Width: 4, Values: c.colors}
		g := &scene.Geometry{Streams: []scene.Stream{colors, colors}}
		s.Primitives()[0].Geometry = g
		SettleColors(s, log)
		if checkSaid(t, name, log, c.said); g.Sets(scene.Color) != c.sets || m.Alpha != c.after {
			t.Errorf("%s: %d sets and the alpha mode %d, want %d and %d", name, g.Sets(scene.Color), m.Alpha, c.sets, c.after)
		}
		if names := g.Streams[0].Name + g.Streams[1].Name; c.sets == 0 && names != "_COLOR_COLOR_1" {
			t.Errorf("%s: the sets are kept as %q", name, names)
		}
	}
}
