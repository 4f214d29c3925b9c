package texture

import (
	"bytes"
	"image"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func TestColoursShrinkInLinearLightAndDataAsItIs(t *testing.T) {
	m := materialWith(map[scene.Slot]*scene.Texture{scene.EmissiveSlot: named("a.png"), scene.MetallicRoughnessSlot: named("a.png")})
	sheen := named("a.png")
	m.Extensions = map[string]map[string]any{"KHR_materials_sheen": {"sheenColorTexture": sheen}}
	bake(fstest.MapFS{"a.png": pngOf(grey(0), grey(255))}, 1, m)
	checkPixels(t, m.Textures[scene.EmissiveSlot], grey(188))
	checkPixels(t, sheen, grey(188))
	checkPixels(t, m.Textures[scene.MetallicRoughnessSlot], grey(128))
}

func TestAFloatingPointOpacityStaysLinear(t *testing.T) {
	m := materialWith(map[scene.Slot]*scene.Texture{scene.OpacitySlot: named("a.hdr"), scene.EmissiveSlot: named("sun.hdr")})
	const header = "#?RGBE\n\n-Y 1 +X 1\n"
	log := bake(fstest.MapFS{"a.hdr": {Data: []byte(header + "\x80\x80\x80\x80")}, "sun.hdr": {Data: []byte(header + "\x80\x80\x80\x85")}}, 0, m)
	checkPixels(t, m.Textures[scene.BaseColorSlot], rgba{255, 255, 255, 128})
	checkSaid(t, "the sun", log, "texture-reduced")
}

func TestAKTX2OfAGLTFPassesThrough(t *testing.T) {
	data := []byte("\xabKTX 20\xbb\r\n\x1a\n\x00\x00\x00\x00\x01\x00\x00\x00\x04\x00\x00\x00\x04\x00\x00\x00")
	for maxSize, want := range map[int]string{0: "", 4: "", 2: "texture-not-shrunk"} {
		m, log := materialWith(map[scene.Slot]*scene.Texture{scene.BaseColorSlot: {Image: &scene.Image{Data: data}, Exact: true}}), &diag.Log{}
		err := Target{maxSize, true}.Bake(sceneOf(m), nil, log)
		if got := m.Textures[scene.BaseColorSlot].Image; err != nil || got.MIME != raster.KTX2 || !bytes.Equal(got.Data, data) {
			t.Errorf("got %v, %v", got, err)
		}
		checkSaid(t, "KTX2", log, want)
	}
}

func TestPlainRoughnessMapsShareTheLargeMetallicOne(t *testing.T) {
	metal := &scene.Image{Data: raster.EncodePNG(white(image.Rect(0, 0, 256, 256)))}
	var materials []*scene.Material
	for value := range byte(3) {
		rough := &scene.Image{Data: pngOf(grey(value), grey(value)).Data}
		materials = append(materials, materialWith(map[scene.Slot]*scene.Texture{scene.MetallicSlot: {Image: metal}, scene.RoughnessSlot: {Image: rough}}))
		materials[value].Roughness, materials[value].Metallic = 1, 1
	}
	bake(nil, 0, materials...)
	if images, got := sceneOf(materials...).Images(), shown(t, materials[2]); len(images) != 1 || got != [3]byte{255, 2, 255} {
		t.Errorf("%d images show %v, want one and a roughness of 2", len(images), got)
	}
}

// flatTGA has runs for a square image, which makes a file of a few bytes for each thousand pixels.
func flatTGA(side int) *fstest.MapFile {
	header := []byte{2: 11, 12: byte(side), byte(side >> 8), byte(side), byte(side >> 8), 8, 0}
	return &fstest.MapFile{Data: append(header, bytes.Repeat([]byte{255, 9}, side*side/128+1)...)}
}

func TestTooManyPixelsAreRefusedAndTooWideAnImageLeftOut(t *testing.T) {
	files := fileset.New(fstest.MapFS{"huge.tga": flatTGA(16384), "wide.png": {Data: raster.EncodePNG(white(image.Rect(0, 0, 16385, 1)))}})
	bakeOne := func(file string) (*diag.Log, error) {
		log := &diag.Log{}
		return log, Bake(sceneOf(materialWith(map[scene.Slot]*scene.Texture{scene.NormalSlot: {Image: &scene.Image{File: file}}})), files, 0, log)
	}
	if _, err := bakeOne("huge.tga"); err == nil || diag.InFile("", err).Code != diag.CodeLimit || !strings.Contains(err.Error(), `"huge.tga"`) {
		t.Errorf("got %v, want a refusal that names the image", err)
	}
	if log, err := bakeOne("wide.png"); err != nil || !strings.Contains(log.Warnings()[0].Text.String(), "Scale it down") {
		t.Errorf("got %v and %v, want the advice to scale it down", err, log.Warnings())
	}
}
