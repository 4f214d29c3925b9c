package texture

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

type rgba = [4]byte

// stripes is one row of the colours.
func stripes(colors ...rgba) *image.NRGBA {
	pixels := image.NewNRGBA(image.Rect(0, 0, len(colors), 1))
	for i, c := range colors {
		copy(pixels.Pix[i*4:], c[:])
	}
	return pixels
}

func pngOf(colors ...rgba) *fstest.MapFile {
	return &fstest.MapFile{Data: raster.EncodePNG(stripes(colors...))}
}

func grey(value byte) rgba { return rgba{value, value, value, 255} }

var (
	red  = rgba{200, 10, 10, 255}
	flat = rgba{128, 128, 255, 255}
)

func named(file string) *scene.Texture {
	return &scene.Texture{Image: &scene.Image{Paths: []string{file}, Referrer: "model.fbx"}}
}

func materialWith(textures map[scene.Slot]*scene.Texture) *scene.Material {
	m := scene.NewMaterial("M")
	for slot, t := range textures {
		m.Textures[slot] = t
	}
	return m
}

func sceneOf(materials ...*scene.Material) *scene.Scene {
	node := scene.NewNode("")
	node.Mesh = &scene.Mesh{}
	for _, m := range materials {
		node.Mesh.Primitives = append(node.Mesh.Primitives, &scene.Primitive{Material: m})
	}
	return &scene.Scene{Roots: []*scene.Node{node}}
}

func bake(files fstest.MapFS, maxSize int, materials ...*scene.Material) *diag.Log {
	s, set, log := sceneOf(materials...), fileset.New(files), &diag.Log{}
	Locate(s, set)
	Interpret(materials, log)
	if err := Bake(s, set, maxSize, log); err != nil {
		panic(err)
	}
	return log
}

func checkPixels(t *testing.T, texture *scene.Texture, want ...rgba) {
	t.Helper()
	got, err := raster.Decode(texture.Image.Data, raster.AsData)
	if err != nil || !bytes.Equal(got.Pix, stripes(want...).Pix) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func codes(log *diag.Log) string {
	var all []string
	for _, warning := range log.Warnings() {
		all = append(all, warning.Code)
	}
	return strings.Join(all, " ")
}

func TestImagesPassThroughAndAreStoredOnce(t *testing.T) {
	jpeg := raster.EncodeJPEG(stripes(red))
	files := fstest.MapFS{"a/t.png": pngOf(red), "b/t.png": pngOf(flat), "photo.jpg": {Data: jpeg}}
	first := materialWith(map[scene.Slot]*scene.Texture{scene.BaseColorSlot: named(`C:\a\t.png`), scene.EmissiveSlot: named("photo.jpg")})
	second := materialWith(map[scene.Slot]*scene.Texture{scene.BaseColorSlot: named(`C:\b\t.png`), scene.OcclusionSlot: {Image: &scene.Image{Data: jpeg}}})
	log := bake(files, 0, first, second)
	photo := first.Textures[scene.EmissiveSlot].Image
	if photo != second.Textures[scene.OcclusionSlot].Image || !bytes.Equal(photo.Data, jpeg) || photo.MIME != raster.JPEG || photo.Name != "photo" {
		t.Errorf("photo is %v", photo)
	}
	checkPixels(t, first.Textures[scene.BaseColorSlot], red)
	checkPixels(t, second.Textures[scene.BaseColorSlot], flat)
	if !slices.Equal(log.Used(), []string{"a/t.png", "photo.jpg", "b/t.png"}) || codes(log) != "" || first.Alpha != scene.AlphaOpaque {
		t.Errorf("used %v, warnings %v, alpha %v", log.Used(), codes(log), first.Alpha)
	}
}

func TestBadImagesCostOnlyTheirSlot(t *testing.T) {
	m := materialWith(map[scene.Slot]*scene.Texture{scene.BaseColorSlot: named("passwords.txt"), scene.EmissiveSlot: named(`D:\glow.png`), scene.MetallicSlot: named("cut.png")})
	m.Emissive, m.Metallic = [3]float64{1, 1, 1}, 1
	log := bake(fstest.MapFS{"passwords.txt": {Data: []byte("not an image, and long enough")}, "cut.png": {Data: pngOf(red).Data[:40]}}, 0, m)
	if len(m.AllTextures()) != 0 || m.Emissive[0] != 0 || m.Metallic != 0 {
		t.Errorf("got %v", m)
	}
	if codes(log) != "unreadable-texture unreadable-texture missing-texture" || !slices.Equal(log.Missing(), []string{`D:\glow.png`}) || len(log.Used()) > 0 {
		t.Errorf("warnings %v, missing %v, used %v", log.Warnings(), log.Missing(), log.Used())
	}
}

func TestOpacityBecomesAlpha(t *testing.T) {
	empty, half := rgba{200, 10, 10, 0}, rgba{200, 10, 10, 128}
	files := fstest.MapFS{"c.png": pngOf(red), "cutout.png": pngOf(grey(0), grey(255)), "glass.png": pngOf(half), "leaf.png": pngOf(empty, red)}
	for _, c := range []struct {
		color, opacity string
		invert         bool
		mode           scene.AlphaMode
		want           []rgba
	}{
		{"c.png", "cutout.png", false, scene.AlphaMask, []rgba{empty, red}},
		{"c.png", "cutout.png", true, scene.AlphaMask, []rgba{red, empty}},
		{"c.png", "glass.png", true, scene.AlphaBlend, []rgba{half}},
		{"leaf.png", "leaf.png", true, scene.AlphaMask, []rgba{empty, red}},
		{"c.png", "c.png", false, scene.AlphaOpaque, []rgba{red}},
		{"c.png", "gone.png", false, scene.AlphaOpaque, []rgba{red}},
		{"gone.png", "glass.png", false, scene.AlphaBlend, []rgba{{255, 255, 255, 128}}},
	} {
		m := materialWith(map[scene.Slot]*scene.Texture{scene.BaseColorSlot: named(c.color), scene.OpacitySlot: named(c.opacity)})
		m.Textures[scene.OpacitySlot].Invert = c.invert
		bake(files, 0, m)
		checkPixels(t, m.Textures[scene.BaseColorSlot], c.want...)
		if m.Alpha != c.mode || m.Textures[scene.OpacitySlot] != nil {
			t.Errorf("%v: mode %v", c, m.Alpha)
		}
	}
}

func TestRoughnessAndMetalnessShareAnImage(t *testing.T) {
	files := fstest.MapFS{"gloss.png": pngOf(grey(55), grey(155)), "metal.png": pngOf(grey(7))}
	both := materialWith(map[scene.Slot]*scene.Texture{scene.RoughnessSlot: named("gloss.png"), scene.MetallicSlot: named("metal.png")})
	both.Textures[scene.RoughnessSlot].Invert, both.Textures[scene.MetallicSlot].UVSet = true, 1
	alone := materialWith(map[scene.Slot]*scene.Texture{scene.MetallicSlot: named("metal.png")})
	if log := bake(files, 0, both, alone); codes(log) != "texture-mapping-merged" {
		t.Errorf("warnings %v", log.Warnings())
	}
	checkPixels(t, both.Textures[scene.MetallicRoughnessSlot], rgba{255, 200, 7, 255}, rgba{255, 100, 7, 255})
	checkPixels(t, alone.Textures[scene.MetallicRoughnessSlot], rgba{255, 255, 7, 255})
}

func TestNormalMapsAreCompleted(t *testing.T) {
	for _, c := range []struct {
		stored, want []rgba
		warning      string
	}{
		{[]rgba{flat}, []rgba{flat}, ""},
		{[]rgba{{204, 128, 0, 255}, {51, 128, 0, 255}}, []rgba{{204, 128, 229, 255}, {51, 128, 229, 255}}, "normal-z-rebuilt"},
		{[]rgba{{255, 128, 128, 204}, {255, 128, 128, 51}}, []rgba{{204, 128, 229, 255}, {51, 128, 229, 255}}, "normal-z-rebuilt"},
		{[]rgba{grey(0), grey(128), grey(255)}, []rgba{{128, 128, 255, 255}, {126, 128, 255, 255}, {128, 128, 255, 255}}, "height-to-normal"},
	} {
		m := materialWith(map[scene.Slot]*scene.Texture{scene.NormalSlot: named("n.png")})
		m.Textures[scene.NormalSlot].MayBeHeight = true
		if log := bake(fstest.MapFS{"n.png": pngOf(c.stored...)}, 0, m); codes(log) != c.warning {
			t.Errorf("%v: warnings %v", c.stored, log.Warnings())
		}
		checkPixels(t, m.Textures[scene.NormalSlot], c.want...)
	}
}

func TestShrinkingAveragesEachChannelApart(t *testing.T) {
	m := materialWith(map[scene.Slot]*scene.Texture{scene.BaseColorSlot: named("t.png")})
	if log := bake(fstest.MapFS{"t.png": pngOf(rgba{100, 0, 0, 0}, rgba{200, 0, 0, 0}, red, red)}, 2, m); codes(log) != "texture-shrunk" {
		t.Errorf("warnings %v", log.Warnings())
	}
	checkPixels(t, m.Textures[scene.BaseColorSlot], rgba{160, 0, 0, 0}, red)
}

func TestSlotByName(t *testing.T) {
	for slot, names := range map[scene.Slot]string{
		scene.BaseColorSlot:         "rock_diff_2k metal_plate_albedo T_Rock_D RockBaseColor wall_col camera_diffuse wood_diffuse_1024x1024 _MainTex",
		scene.NormalSlot:            "rock_n rock-nrm RockNormalMap rock_nm_01 rock_nor_gl_4k",
		scene.MetallicRoughnessSlot: "Rock_MetallicRoughness rock_ORM",
		scene.RoughnessSlot:         "rock_rough",
		scene.OcclusionSlot:         "rock_AO",
		otherMap:                    "rock_spec rock_height",
		renderTarget:                "color_1920x1200 R8G8B8A8_UNORM tex2d_41 _CameraColorTexture ColorAttachment0 ShadowMap scene_depth GBuffer_normals",
		unnamed:                     "metal_door column knight_texture a 1234",
	} {
		for name := range strings.FieldsSeq(names) {
			if got, word := slotByName(name); got != slot {
				t.Errorf("%s: slot %d by %q, want %d", name, got, word, slot)
			}
		}
	}
}

func TestLooseImagesFindTheirSlots(t *testing.T) {
	files := fstest.MapFS{"1.png": pngOf(flat), "2.png": pngOf(grey(9)), "3.png": pngOf(red)}
	for _, c := range []struct {
		loose Loose
		want  string
	}{
		{Loose{Files: []string{"x_d.exr", "textures/x_d.png", "x_n.dds", "x_n.png", "depth.png"}}, "baseColor=textures/x_d.png normal=x_n.png"},
		{Loose{Files: []string{"1.png", "2.png", "3.png"}}, "normal=1.png baseColor=3.png"},
		{Loose{Files: []string{"1.png"}}, "baseColor=1.png"},
		{Loose{Files: []string{"old_metal.png"}, Owner: "old_metal"}, "baseColor=old_metal.png"},
		{Loose{Files: []string{"tex2d_7.png"}}, ""},
		{Loose{Files: []string{"tex2d_7.png"}, Chosen: true}, "baseColor=tex2d_7.png"},
		{Loose{Files: []string{"this.png", "that.png"}}, ""},
	} {
		log := &diag.Log{}
		Assigner{Files: fileset.New(files), Log: log}.Fill([]*scene.Material{scene.NewMaterial("M")}, c.loose)
		var got []string
		for _, guess := range log.Guesses {
			got = append(got, guess.Value)
		}
		if slices.Equal(c.loose.Files, []string{"tex2d_7.png"}) && !c.loose.Chosen {
			checkSaid(t, "tex2d_7.png", log, "render-target-skipped")
		}
		if strings.Join(got, " ") != c.want || c.want == "" && codes(log) == "" {
			t.Errorf("%v: got %v, warnings %v", c.loose, got, codes(log))
		}
	}
}

func TestChoicesOverrideAndEmptySlots(t *testing.T) {
	a, b := materialWith(map[scene.Slot]*scene.Texture{scene.NormalSlot: named("n.png")}), scene.NewMaterial("ns:B")
	a.BaseColor[0] = 0.2
	assigner := Assigner{fileset.New(fstest.MapFS{"t/all.png": {}, "own.png": {}}),
		map[string]string{"baseColor": "all.png", "ns:B:baseColor": "own.png", "normal": "none", "C:opacity": "own.png"}, "model.fbx", &diag.Log{}}
	err := assigner.Apply([]*scene.Material{a, b})
	if err != nil || a.Textures[0].Image.File != "t/all.png" || b.Textures[0].Image.File != "own.png" || a.BaseColor[0] != 1 ||
		a.Textures[scene.NormalSlot] != nil || codes(assigner.Log) != "texture-option-unused" {
		t.Errorf("got %v and %v, %v, %v", a, b, err, codes(assigner.Log))
	}
	assigner.Choices = map[string]string{"normal": "gone.png"}
	if err := assigner.Apply(nil); err == nil || !strings.Contains(err.Error(), "gone.png") {
		t.Errorf("a missing file gave %v", err)
	}
}

// BenchmarkFourTGAs sets the whole pipeline beside the PNG encoding alone.
func BenchmarkFourTGAs(b *testing.B) {
	const side = 4096
	files := fstest.MapFS{}
	for n, name := range []string{"0.tga", "1.tga", "2.tga", "3.tga"} {
		data := make([]byte, 18+side*side*3)
		data[2], data[16] = 2, 24
		binary.LittleEndian.PutUint32(data[12:], side<<16|side)
		for i := range side * side * 3 {
			data[18+i] = byte(i/3%side/16 + i/3/side/(8+n) + int(uint32(i)*2654435761>>13*uint32(i)>>30))
		}
		files[name] = &fstest.MapFile{Data: data}
	}
	b.Run("whole", func(b *testing.B) {
		for b.Loop() {
			var materials []*scene.Material
			for name := range files {
				materials = append(materials, materialWith(map[scene.Slot]*scene.Texture{scene.BaseColorSlot: named(name)}))
			}
			bake(files, 0, materials...)
		}
	})
	b.Run("encoding", func(b *testing.B) {
		for b.Loop() {
			for _, file := range files {
				b.StopTimer()
				picture, _ := raster.Decode(file.Data, raster.AsColor)
				b.StartTimer()
				raster.EncodePNG(picture.NRGBA)
			}
		}
	})
}
