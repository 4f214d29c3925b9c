package texture

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// said lists the codes of all messages.
func said(log *diag.Log) string {
	all := strings.Fields(codes(log))
	for _, guess := range log.Guesses {
		all = append(all, guess.Code)
	}
	for _, note := range log.Notes {
		all = append(all, note.Code)
	}
	return strings.Join(slices.Compact(all), " ")
}

func checkSaid(t *testing.T, what string, log *diag.Log, want string) {
	t.Helper()
	if got := said(log); got != want {
		t.Errorf("%s: the report has %q, want %q", what, got, want)
	}
}

// firstPixel returns white for an empty slot, which is how glTF reads one.
func firstPixel(t *testing.T, m *scene.Material, slot scene.Slot) rgba {
	t.Helper()
	if m.Textures[slot] == nil {
		return grey(255)
	}
	picture, err := raster.Decode(m.Textures[slot].Image.Data, raster.AsData)
	if err != nil {
		t.Fatal(err)
	}
	return rgba(picture.Pix)
}

// shown returns occlusion, roughness and metalness as bytes, with their factors.
func shown(t *testing.T, m *scene.Material) [3]byte {
	t.Helper()
	packed := firstPixel(t, m, scene.MetallicRoughnessSlot)
	return [3]byte{firstPixel(t, m, scene.OcclusionSlot)[0], byte(float64(packed[1])*m.Roughness + 0.5), byte(float64(packed[2])*m.Metallic + 0.5)}
}

func TestANameSaysWhichChannelHoldsWhat(t *testing.T) {
	for names, want := range map[string][3]byte{
		"x_OcclusionRoughnessMetallic x_ORM T_Rock_ARM_4k x_ao_rough_metal x_occlusionroughnessmetallic": {10, 20, 30},
		"x_MetallicRoughness x_RoughnessMetallic x_mr":                                                   {255, 20, 30},
		"x_RMA x_Roughness_Metallic_AO":                                                                  {30, 10, 20},
		"x_MRAO":                                                                                         {30, 20, 10},
		"x_MetallicSmoothness _MetallicGlossMap x_metallic_smoothness":                                   {255, 215, 10},
		"x_MaskMap":            {20, 215, 10},
		"x_SpecularSmoothness": {255, 215, 0},
		"rusty_metal_gloss":    {255, 225, 0},
		"rusty_metal_rough":    {255, 30, 0},
	} {
		for name := range strings.FieldsSeq(names) {
			files, m := fstest.MapFS{name + ".png": pngOf(rgba{10, 20, 30, 40})}, scene.NewMaterial("M")
			Assigner{Files: fileset.New(files), Log: &diag.Log{}}.Fill([]*scene.Material{m}, Loose{Files: []string{name + ".png"}})
			if bake(files, 0, m); shown(t, m) != want {
				t.Errorf("%s: occlusion, roughness and metalness are %v, want %v", name, shown(t, m), want)
			}
		}
	}
}

func TestAPackedImageInOneOfItsSlotsFillsTheOthers(t *testing.T) {
	files := fstest.MapFS{"x_ORM.png": pngOf(rgba{10, 20, 30, 255})}
	m := materialWith(map[scene.Slot]*scene.Texture{scene.RoughnessSlot: named("x_ORM.png")})
	m.Roughness = 1
	checkSaid(t, "ORM", bake(files, 0, m), "texture-channels")
	if got := shown(t, m); got != [3]byte{10, 20, 30} || m.Textures[scene.OcclusionSlot].Image != m.Textures[scene.MetallicRoughnessSlot].Image {
		t.Errorf("got %v from %v, want 10, 20 and 30 from one image", got, m.Textures)
	}
}

func TestAStatedChannelMovesToWhereGLTFReadsIt(t *testing.T) {
	files := fstest.MapFS{"a.png": pngOf(rgba{10, 20, 30, 40})}
	in := func(channel scene.ImageChannel) *scene.Texture {
		texture := named("a.png")
		texture.Channel = channel
		return texture
	}
	m := materialWith(map[scene.Slot]*scene.Texture{
		scene.BaseColorSlot: named("a.png"), scene.OpacitySlot: in(scene.GreenChannel), scene.OcclusionSlot: in(scene.AlphaChannel),
	})
	sheen := in(scene.BlueChannel)
	m.Extensions = map[string]map[string]any{"KHR_materials_sheen": {"sheenRoughnessTexture": sheen}}
	bake(files, 0, m)
	checkPixels(t, m.Textures[scene.BaseColorSlot], rgba{10, 20, 30, 20})
	checkPixels(t, m.Textures[scene.OcclusionSlot], grey(40))
	checkPixels(t, sheen, rgba{30, 30, 30, 30})
}

var leansUp, leansDown = rgba{128, 191, 238, 255}, rgba{128, 64, 238, 255}

func TestADirectXNormalMapIsInverted(t *testing.T) {
	for names, want := range map[string]rgba{
		"x_NormalDX x_Normal_DirectX x_nor_dx_4k x_normaldx x_DX_Normal x_Normal_DX11 rock_dx": leansUp,
		"dx7_NormalGL dx7_Normal x_Normal_OpenGL dx_rock_normal index_normal":                  leansDown,
	} {
		for name := range strings.FieldsSeq(names) {
			m := materialWith(map[scene.Slot]*scene.Texture{scene.NormalSlot: named(name + ".png")})
			log := bake(fstest.MapFS{name + ".png": pngOf(leansDown)}, 0, m)
			if got := firstPixel(t, m, scene.NormalSlot); got != want {
				t.Errorf("%s: got %v, want %v", name, got, want)
			}
			checkSaid(t, name, log, map[rgba]string{leansUp: "normal-green-inverted"}[want])
		}
	}
	m := scene.NewMaterial("M")
	Assigner{Log: &diag.Log{}}.Fill([]*scene.Material{m}, Loose{Files: []string{"x_NormalDX.png", "x_NormalGL.png"}})
	if got := m.Textures[scene.NormalSlot]; got.Image.File != "x_NormalGL.png" || got.FlipGreen {
		t.Errorf("of a pair, %s was taken as %+v", got.Image.File, got)
	}
}

// waves returns the normal map of diagonal waves.
func waves() *image.NRGBA {
	pixels := white(image.Rect(0, 0, 128, 128))
	for i := range 128 * 128 {
		height := byte(128 + 127*math.Sin(float64(i%128+i/128)*math.Pi/4))
		copy(pixels.Pix[i*4:], []byte{height, height, height})
	}
	heightsToNormals(pixels)
	return pixels
}

func TestWhatLiesInANormalSlotIsJudgedByItsPixels(t *testing.T) {
	brick, mortar, inverted := rgba{150, 70, 50, 255}, rgba{200, 190, 170, 255}, waves()
	invertChannel(inverted, scene.GreenChannel)
	for name, c := range map[string]struct {
		pixels  *image.NRGBA
		texture scene.Texture
		said    string
		want    rgba
	}{
		"colours as a bump map":   {stripes(brick, mortar), scene.Texture{MayBeHeight: true}, "height-to-normal", flat},
		"colours as normals":      {stripes(brick, mortar), scene.Texture{}, "normal-map-doubtful", brick},
		"grey as normals":         {stripes(grey(90)), scene.Texture{}, "height-to-normal", flat},
		"a baked atlas as a bump": {stripes(leansUp, grey(0), grey(0)), scene.Texture{MayBeHeight: true}, "", leansUp},
		"two channels":            {stripes(rgba{128, 191, 0, 255}), scene.Texture{}, "normal-z-rebuilt", leansUp},
		"two channels in a glTF":  {stripes(rgba{128, 191, 0, 255}), scene.Texture{Exact: true}, "", rgba{128, 191, 0, 255}},
		"two channels, inverted":  {stripes(rgba{127, 64, 0, 255}), scene.Texture{FlipRed: true, FlipGreen: true}, "normal-z-rebuilt", leansUp},
		"object space":            {stripes(flat, rgba{128, 128, 0, 255}, rgba{54, 54, 54 + 147, 255}, rgba{201, 54, 54, 255}), scene.Texture{}, "normal-map-dropped", grey(255)},
		"green up":                {waves(), scene.Texture{}, "", rgba(waves().Pix)},
		"green down":              {inverted, scene.Texture{}, "normal-green-down", rgba(inverted.Pix)},
	} {
		c.texture.Image = &scene.Image{Data: raster.EncodePNG(c.pixels)}
		m := materialWith(map[scene.Slot]*scene.Texture{scene.NormalSlot: &c.texture})
		checkSaid(t, name, bake(nil, 0, m), c.said)
		if got := firstPixel(t, m, scene.NormalSlot); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
	sky := materialWith(map[scene.Slot]*scene.Texture{scene.BaseColorSlot: named("a.png"), scene.NormalSlot: named("a.png")})
	checkSaid(t, "the colour map again", bake(fstest.MapFS{"a.png": pngOf(rgba{150, 150, 0, 255})}, 0, sky), "height-to-normal")
}

func TestOnlyAClearCutOutIsTakenForOne(t *testing.T) {
	hole, gloss := rgba{200, 10, 10, 0}, rgba{200, 10, 10, 90}
	for name, c := range map[string]struct {
		pixels []rgba
		stated scene.AlphaMode
		want   scene.AlphaMode
		said   string
	}{
		"a leaf":        {[]rgba{red, hole}, scene.AlphaAuto, scene.AlphaMask, "alpha-cut-out"},
		"gloss":         {[]rgba{red, gloss}, scene.AlphaAuto, scene.AlphaOpaque, "alpha-unused"},
		"a small mask":  {append(slices.Repeat([]rgba{hole}, 30), red), scene.AlphaAuto, scene.AlphaOpaque, "alpha-unused"},
		"stated opaque": {[]rgba{red, hole}, scene.AlphaOpaque, scene.AlphaOpaque, ""},
	} {
		m := materialWith(map[scene.Slot]*scene.Texture{scene.BaseColorSlot: named("a.png")})
		m.Alpha = c.stated
		if checkSaid(t, name, bake(fstest.MapFS{"a.png": pngOf(c.pixels...)}, 0, m), c.said); m.Alpha != c.want {
			t.Errorf("%s: the alpha mode is %d, want %d", name, m.Alpha, c.want)
		}
	}
}

func TestSpecularGlossinessIsRestated(t *testing.T) {
	m := scene.NewMaterial("M")
	m.Metallic, m.Extensions = 1, map[string]map[string]any{"KHR_materials_pbrSpecularGlossiness": {
		"diffuseFactor": []any{1.0, 0.5, 0.0, 1.0}, "glossinessFactor": 0.5,
		"diffuseTexture": named("d.png"), "specularGlossinessTexture": named("s.png"),
	}}
	checkSaid(t, "M", bake(fstest.MapFS{"d.png": pngOf(red), "s.png": pngOf(rgba{9, 8, 7, 200})}, 0, m), "spec-gloss-converted")
	checkPixels(t, m.Textures[scene.BaseColorSlot], red)
	checkPixels(t, m.Extensions["KHR_materials_specular"]["specularColorTexture"].(*scene.Texture), rgba{9, 8, 7, 200})
	if got := shown(t, m); got != [3]byte{255, 155, 0} || m.BaseColor != [4]float64{1, 0.5, 0, 1} || len(m.Extensions) != 2 {
		t.Errorf("got %v, the colour %v and the extensions %v", got, m.BaseColor, m.Extensions)
	}
}

func TestABindingsNameFindsItsSlot(t *testing.T) {
	m, image := scene.NewMaterial("M"), &scene.Image{}
	if !Place(m, "_BumpMap", image) || m.Textures[scene.NormalSlot] == nil {
		t.Errorf("_BumpMap gave %v", m.Textures)
	}
	for _, name := range []string{"_NormalMap", "lightmap", "tex0"} {
		if Place(m, name, image) {
			t.Errorf("%s found a free slot", name)
		}
	}
	for name, want := range map[string]bool{"_MainTex": true, "lightmap": true, "_ShadowMap": true, "Texture 31": false, "2D Color Attachment 214": false} {
		if got := NamesUse(name); got != want {
			t.Errorf("that %s names a use is %v, want %v", name, got, want)
		}
	}
}
