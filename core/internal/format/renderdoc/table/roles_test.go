package table

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func scaled(of source, factor float64) source {
	return each(of, func(x float64) float64 { return x * factor })
}

func rounded(of source, factor float64) source { return each(scaled(of, factor), math.Round) }

func named(names string, sources ...source) []column {
	columns := anonymous(sources...)
	for i, name := range strings.Fields(names) {
		columns[i].name = name
	}
	return columns
}

func foldedNormals(v *vertex) []float64 {
	n := v.normal.Scale(1 / (math.Abs(v.normal[0]) + math.Abs(v.normal[1]) + math.Abs(v.normal[2])))
	if n[2] < 0 {
		return []float64{math.Copysign(1-math.Abs(n[1]), n[0]), math.Copysign(1-math.Abs(n[0]), n[1])}
	}
	return n[:2]
}

// corners gives a quad the UVs and the colours of its corners that tutorials do, which are whole numbers.
func corners(m *model) *model {
	for i := range m.vertices {
		v := &m.vertices[i]
		v.uv, v.color = [2]float64{float64(i & 1), float64(i >> 1 & 1)}, value{3: 1}
		v.color[i%3] = 1
	}
	return m
}

func TestRoles(t *testing.T) {
	torus, quad := grid(ring, 10, 8), corners(grid(plane, 1, 1))
	triangle := corners(grid(plane, 1, 1))
	triangle.rows = triangle.rows[:3]
	screen := func(v *vertex) []float64 { return []float64{400 + 120*v.position[0], 300 + 40*v.position[1]} }
	lightmap := func(v *vertex) []float64 { return []float64{v.uv[1] / 3, v.uv[0] / 2} }
	for name, c := range map[string]struct {
		*model
		columns []column
		want    string
	}{
		"shader's own names":    {torus, named("aPos aNormal a_uv inColor", positions, normals, uvs, colors), "position normal uv0 color0"},
		"dots in names":         {torus, named("in.var.POSITION in.var.NORMAL input.uv0", positions, normals, uvs), "position normal uv0"},
		"sets by number":        {torus, named("in_TEXCOORD1 in_POSITION0 in_TEXCOORD0", lightmap, positions, uvs), "uv1 position uv0"},
		"all named TEXCOORD":    {torus, named("TEXCOORD0 TEXCOORD1 TEXCOORD2 TEXCOORD3 TEXCOORD4", normals, positions, colors, uvs, tangents), "normal position color0 uv0 tangent"},
		"swapped directions":    {torus, named("POSITION NORMAL TANGENT", positions, tangents, normals), "position tangent normal"},
		"swapped position":      {torus, named("POSITION NORMAL", normals, positions), "normal position"},
		"UVs named position":    {torus, named("POSITION TEXCOORD NORMAL", uvs, positions, normals), "uv0 position normal"},
		"normals in a colour":   {torus, named("POSITION COLOR0 COLOR1", positions, asUnorm(normals), colors), "position normal color0"},
		"weights named normal":  {torus, named("POSITION NORMAL TEXCOORD1 TEXCOORD2", positions, weightsOf, jointsOf, normals), "position weights joints normal"},
		"bitangent first":       {torus, anonymous(positions, bitangents, leading(3, tangents), normals, uvs), "position - tangent normal uv0"},
		"two positions":         {torus, anonymous(positions, scaled(positions, 1.01), normals), "position - normal"},
		"morph offsets first":   {torus, anonymous(each(positions, func(x float64) float64 { return math.Sin(40*x) / 9 }), positions, normals), "- position normal"},
		"previous position":     {torus, named("aPrevPos aPos", scaled(positions, 1.01), positions), "- position"},
		"unit sphere":           {grid(globe, 9, 7), anonymous(positions, normals, uvs), "position normal uv0"},
		"two sets in one":       {torus, named("POSITION TEXCOORD0", positions, joined(uvs, lightmap)), "position - uv0 uv1"},
		"two unnamed sets":      {torus, anonymous(positions, joined(uvs, lightmap)), "position - uv0 uv1"},
		"padded set":            {torus, named("POSITION TEXCOORD0", positions, joined(uvs, always(0, 1))), "position - uv0 -"},
		"set of three":          {torus, named("aPos aTextureCoord", positions, joined(uvs, leading(1, colors))), "position - uv0"},
		"byte colours":          {torus, anonymous(rounded(colors, 255), positions, jointsOf, weightsOf), "color0 position joints weights"},
		"integer positions":     {torus, anonymous(uvs, rounded(positions, 8000), rounded(normals, 127)), "uv0 position normal"},
		"disabled attributes":   {torus, named("POSITION COLOR TEXCOORD NORMAL", positions, always(0, 0, 0, 1), always(0, 0), always(0, 0, 0)), "position - - -"},
		"instance's rows":       {torus, anonymous(always(1, 0, 0, 5), always(0, 1, 0, 2), always(0, 0, 1, 3), positions), "- - - position"},
		"weights alone":         {torus, named("POSITION BLENDWEIGHT", positions, weightsOf), "position -"},
		"flat quad":             {quad, anonymous(uvs, normals, positions, tangents), "uv0 normal position tangent"},
		"coloured quad":         {quad, anonymous(colors, positions, uvs), "color0 position uv0"},
		"red quad":              {quad, named("POSITION NORMAL COLOR TEXCOORD", positions, normals, always(1, 0, 0, 1), uvs), "position normal color0 uv0"},
		"blue quad":             {quad, named("POSITION COLOR", positions, always(0, 0, 1, 1)), "position color0"},
		"first triangle":        {triangle, anonymous(positions, leading(3, colors)), "position color0"},
		"user interface":        {quad, named("Position UV Color", screen, uvs, always(1, 1, 1, 0.5)), "position uv0 color0"},
		"unnamed interface":     {quad, anonymous(screen, uvs, colors), "position uv0 color0"},
		"sprites in one vector": {quad, named("vertex", joined(screen, uvs)), "- position uv0"},
		"padded unnamed set":    {torus, anonymous(positions, joined(uvs, always(0))), "position - uv0"},
		"UVs before a screen":   {quad, anonymous(uvs, screen), "uv0 position"},
	} {
		t.Run(name, func(t *testing.T) { read(t, Options{}, c.csv(true, c.columns...)).wantRoles(t, c.want) })
	}
}

func TestScaleDoesNotMatter(t *testing.T) {
	for _, scale := range []float64{1e-6, 1e-3, 1, 1e6, 1e20} {
		m := grid(ring, 8, 6).stripped(8, false).placed(vmath.NoRotation, scale, vmath.Vec3{})
		read(t, Options{}, m.csv(true, anonymous(uvs, normals, positions)...)).wantModel(t, m, scene.Normal, scene.TexCoord)
	}
}

func TestDirectionsAreDecoded(t *testing.T) {
	m := grid(ring, 10, 8)
	for name, of := range map[string]source{
		"octahedral": foldedNormals, "octahedral in 0 to 1": asUnorm(foldedNormals), "signed bytes": rounded(normals, 127),
		"shorts": rounded(normals, 32767), "not normalised": scaled(normals, 2.5),
	} {
		t.Run(name, func(t *testing.T) {
			read(t, Options{}, m.csv(true, anonymous(positions, uvs, of)...)).wantModel(t, m, scene.Normal, scene.TexCoord)
		})
	}
}

func TestBitangentSign(t *testing.T) {
	m := grid(ring, 10, 8)
	sign, xyz := func(v *vertex) []float64 { return []float64{v.sign} }, leading(3, tangents)
	for name, columns := range map[string][]column{
		"with the normal":  named("ATTRIBUTE0 ATTRIBUTE1 ATTRIBUTE2", positions, joined(xyz, always(1)), joined(normals, sign)),
		"from a bitangent": named("POSITION NORMAL TANGENT BINORMAL", positions, normals, xyz, bitangents),
	} {
		t.Run(name, func(t *testing.T) {
			o := read(t, Options{}, m.csv(true, columns...))
			o.wantModel(t, m, scene.Tangent)
			o.wantWarnings(t)
		})
	}
}

func TestSkin(t *testing.T) {
	m := grid(hills, 6, 5)
	quarters := func(from int) source {
		return func(v *vertex) []float64 { return slices.Repeat([]float64{v.weights[from] / 4}, 4) }
	}
	for name, columns := range map[string][]column{
		"bytes":            anonymous(positions, rounded(weightsOf, 255), jointsOf),
		"last one implied": named("POSITION BLENDWEIGHT BLENDINDICES", positions, leading(1, weightsOf), jointsOf),
		"joints in 0 to 1": named("POSITION BLENDWEIGHT BLENDINDICES", positions, weightsOf, scaled(jointsOf, 1.0/255)),
		"two sets": named("POSITION BLENDINDICES0 BLENDWEIGHT0 BLENDINDICES1 BLENDWEIGHT1", positions,
			func(v *vertex) []float64 { return slices.Repeat(v.joints[:1], 4) }, quarters(0),
			func(v *vertex) []float64 { return slices.Repeat(v.joints[1:2], 4) }, quarters(1)),
	} {
		t.Run(name, func(t *testing.T) {
			o := read(t, Options{}, m.csv(true, columns...))
			o.wantModel(t, m, scene.Joints, scene.Weights)
			skin := o.Scene.Roots[0].Skin
			if len(skin.Joints) != 9 || skin.Joints[8].Name != "joint_8" || skin.InverseBinds[8] != vmath.Identity {
				t.Errorf("the skin has %d joints, want 9 with no transform", len(skin.Joints))
			}
		})
	}
}

func TestHugeJointNumberCostsItsWeight(t *testing.T) {
	m := grid(hills, 3, 3)
	m.vertices[5].joints[1] = 60000
	o := read(t, Options{}, m.csv(true, named("POSITION BLENDWEIGHT BLENDINDICES", positions, weightsOf, jointsOf)...))
	o.wantWarnings(t, "joint-range")
	if count := len(o.Scene.Roots[0].Skin.Joints); count != 7 {
		t.Errorf("%d joints, want 7", count)
	}
}

func TestIntegerUVs(t *testing.T) {
	m := grid(hills, 5, 5)
	o := read(t, Options{}, m.csv(true, named("POSITION TEXCOORD", positions, rounded(uvs, 2048))...))
	o.wantModel(t, m, scene.TexCoord)
	o.wantWarnings(t, "integer-uvs")
	testkit.Equal(t, o.guess("uv-scale").Value, "0.00048828125")

	o = read(t, Options{UVScale: 1.0 / 5000}, m.csv(true, named("POSITION TEXCOORD0 TEXCOORD1", positions, rounded(uvs, 5000), uvs)...))
	o.wantModel(t, m, scene.TexCoord)
	o.wantWarnings(t)
	if got := o.geometry().Values(scene.TexCoord, 1)[:2]; !near(got, m.vertices[m.rows[0]].uv[:], 1e-4) {
		t.Errorf("the set that has no integers became %v", got)
	}
}

func TestColumnOption(t *testing.T) {
	text := grid(ring, 8, 6).csv(true, named("POSITION NORMAL TEXCOORD0 TEXCOORD1 COLOR", positions, normals, joined(uvs, scaled(uvs, 2)), scaled(uvs, 3), colors)...)
	for _, c := range []struct {
		column map[string]string
		want   string
	}{
		{nil, "position normal - uv0 uv1 uv2 color0"},
		{map[string]string{"uv0": "texcoord0.ZW"}, "position normal - uv1 uv0 uv2 color0"},
		{map[string]string{"uv0": "TEXCOORD1", "uv2": "none"}, "position normal - - uv1 uv0 color0"},
		{map[string]string{"normal": "None", "color0": "none", "uv1": "none"}, "position - - uv0 - uv1 -"},
		{map[string]string{"color1": "TEXCOORD0"}, "position normal color1 uv0 color0"},
		{map[string]string{"color0": "NORMAL"}, "position color0 - uv0 uv1 uv2 -"},
	} {
		read(t, Options{Column: c.column}, text).wantRoles(t, c.want)
	}

	o := read(t, Options{Column: map[string]string{"position": "position.zxy"}}, text)
	if got := o.geometry().Values(scene.Position, 0)[:3]; !near(got, []float64{0.43301, 1.75, 0}, 1e-4) {
		t.Errorf("the swizzled position is %v", got)
	}
	for name, words := range map[string]string{"UV": "POSITION.xyz, NORMAL.xyz, TEXCOORD0.xyzw", "NORMAL.xw": "no such attribute", "NORMAL.x": "needs 2 components"} {
		attempt(Options{Column: map[string]string{"uv0": name}}, text).wantRefusal(t, diag.CodeBadOption, words)
	}
}

func TestRefusalForLackOfAPositionStillListsTheAttributes(t *testing.T) {
	text := grid(globe, 4, 4).csv(true, named("NORMAL TEXCOORD", normals, uvs)...)
	o := attempt(Options{}, text)
	o.wantRefusal(t, diag.CodeMalformed, "--column position=NAME")
	if got := o.Attributes[testPaths[0]]; len(got) != 2 || got[1].Name != "TEXCOORD" || got[1].Samples[0] != "0.03, 0.27" {
		t.Errorf("attributes are %v", got)
	}
	read(t, Options{Column: map[string]string{"position": "TEXCOORD"}}, text).wantRoles(t, "normal position")
}

func TestV(t *testing.T) {
	m := grid(hills, 2, 2)
	for names, wantOpenGL := range map[string]bool{
		"POSITION TEXCOORD": false, "position texcoord0": false, "ATTRIBUTE0 ATTRIBUTE4": false, "_input0 _input1": false,
		"in.var.POSITION in.var.TEXCOORD0": false, "in_POSITION0 in_TEXCOORD0": true, "attr0 attr3": true, "Position UV": true,
	} {
		for option, flipped := range map[string]bool{"": wantOpenGL, "auto": wantOpenGL, "yes": true, "no": false} {
			o := read(t, Options{FlipV: option}, m.csv(true, named(names, positions, uvs)...))
			want := m.vertices[m.rows[0]].uv
			if flipped {
				want[1] = 1 - want[1]
			}
			if got := o.geometry().Values(scene.TexCoord, 0)[:2]; !near(got, want[:], 1e-5) || o.OpenGL != wantOpenGL {
				t.Errorf("%s with %q: got %v and OpenGL %v, want %v", names, option, got, o.OpenGL, want)
			}
		}
	}
}

func TestPresets(t *testing.T) {
	m := grid(ring, 8, 6)
	mirrored := func(of source) source {
		return func(v *vertex) []float64 { return []float64{-of(v)[0], of(v)[1], of(v)[2]} }
	}
	zUp := func(of source) source {
		return func(v *vertex) []float64 { return []float64{of(v)[0], of(v)[2], of(v)[1]} }
	}
	unreal := named("ATTRIBUTE0 ATTRIBUTE2", scaled(zUp(positions), 100), zUp(normals))
	read(t, Options{Preset: "unreal"}, m.csv(true, unreal[0])).wantModel(t, m)
	for engine, columns := range map[string][]column{
		"unity": named("in_POSITION0 in_NORMAL0", mirrored(positions), mirrored(normals)), "unreal": unreal,
	} {
		read(t, Options{Preset: engine}, m.csv(true, columns...)).wantModel(t, m, scene.Normal)
		if advice := read(t, Options{}, m.csv(true, columns...)).guess("preset").Text.String(); !strings.Contains(advice, "--preset "+engine) {
			t.Errorf("%s is not suggested: %q", engine, advice)
		}
	}
}

func TestSetsAreReportedAsTheOutputNumbersThem(t *testing.T) {
	text := grid(hills, 3, 3).csv(true, named("POSITION TEXCOORD COLOR", positions, uvs, colors)...)
	o := read(t, Options{Column: map[string]string{"uv1": "TEXCOORD", "color2": "COLOR"}}, text)
	o.wantRoles(t, "position uv0 color0")
	o.wantWarnings(t, "set-renumbered", "set-renumbered")
}

func TestRoleThatNoNameStatesIsAGuess(t *testing.T) {
	o := read(t, Options{}, grid(hills, 3, 3).csv(true, anonymous(positions)...))
	testkit.Equal(t, o.guess("column-role").Value, "position=_input0")
}

func TestWeightsWithoutJointsAreReported(t *testing.T) {
	read(t, Options{}, grid(hills, 3, 3).csv(true, named("POSITION BLENDWEIGHT", positions, weightsOf)...)).wantWarnings(t, "weights-without-joints")
}
