package core

import (
	"bytes"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func pngOfPixels(pixels ...byte) string {
	return string(raster.EncodePNG(&image.NRGBA{Pix: pixels, Stride: len(pixels), Rect: image.Rect(0, 0, len(pixels)/4, 1)}))
}

// baseImages names the base colour image of each material, or "-".
func baseImages(s *scene.Scene) string {
	var names []string
	for _, m := range s.Materials() {
		if names = append(names, "-"); m.Textures[scene.BaseColorSlot] != nil {
			names[len(names)-1] = m.Textures[scene.BaseColorSlot].Image.Name
		}
	}
	return strings.Join(names, " ")
}

func TestAMissingFileStaysMissingAndLeavesTheColour(t *testing.T) {
	files := filesOf("m/a.obj", "mtllib a.mtl\nusemtl A\n"+triangleOBJ, "m/a.mtl", "newmtl A\nKd 0.5 0.5 0.5\nmap_Kd wood.png\n",
		"stone.png", pngOfPixels(9, 9, 9, 255))
	results := Convert(files, Options{}, "m/a.obj", "stone.png")
	s := readBack(t, results)
	if got := results[0].Report.MissingFiles; !slices.Equal(got, []string{"wood.png"}) || baseImages(s) != "-" {
		t.Errorf("missing %v with the image %s, want wood.png and none", got, baseImages(s))
	}
	if got := s.Materials()[0].BaseColor; got != [4]float64{0.5, 0.5, 0.5, 1} {
		t.Errorf("the colour is %v, want the library's", got)
	}
}

func TestAChoiceByNumberOutranksTheOthers(t *testing.T) {
	files := filesOf("a.obj", "usemtl Same\n"+triangleOBJ+"usemtl Other\nf 3/1 2/1 1/1\n", "b.obj", "usemtl Same\n"+triangleOBJ,
		"x/all.png", pngOfPixels(1, 0, 0, 255), "x/name.png", pngOfPixels(2, 0, 0, 255), "x/number.png", pngOfPixels(3, 0, 0, 255))
	choices := map[string]string{"baseColor": "x/all.png", "Same:baseColor": "x/name.png", "#2:baseColor": "x/number.png"}
	if got := baseImages(readBack(t, Convert(files, Options{Combine: true, Texture: choices}, "a.obj", "b.obj"))); got != "name all number" {
		t.Errorf("got %s, want name all number", got)
	}
}

func TestAChosenFileIsNoLooseImageButItsNamesakeIs(t *testing.T) {
	files := filesOf("a.obj", triangleOBJ, "x/t.png", pngOfPixels(1, 0, 0, 255), "y/t.png", pngOfPixels(2, 0, 0, 255))
	options := Options{Texture: map[string]string{"emissive": "x/t.png"}}
	if got := baseImages(readBack(t, Convert(files, options, "a.obj", "x/t.png"))); got != "-" {
		t.Errorf("the base colour is %s, want none", got)
	}
	s := readBack(t, Convert(files, options, "a.obj", "x/t.png", "y/t.png"))
	if base := s.Materials()[0].Textures[scene.BaseColorSlot]; base == nil || !bytes.Equal(base.Image.Data, files["y/t.png"].Data) {
		t.Errorf("the base colour is %v, want y/t.png", base)
	}
}

func TestNoOpacityOverridesACutOut(t *testing.T) {
	files := filesOf("a.obj", triangleOBJ, "leaf.png", pngOfPixels(0, 200, 0, 255, 0, 0, 0, 0))
	for choice, want := range map[string]scene.AlphaMode{"normal": scene.AlphaMask, "opacity": scene.AlphaOpaque} {
		if got := readBack(t, Convert(files, Options{Texture: map[string]string{choice: "none"}})).Materials()[0].Alpha; got != want {
			t.Errorf("with %s=none the alpha mode is %d, want %d", choice, got, want)
		}
	}
}

func TestAScansColoursShowOnlyWithoutItsTexture(t *testing.T) {
	files := filesOf("a.obj", strings.Replace(triangleOBJ, "v 0 0 0", "v 0 0 0 0.5 0.5 0.5", 1), "a.png", pngOfPixels(1, 0, 0, 255))
	for choice, want := range map[string]int{"normal": 0, "baseColor": 1} {
		if got := readBack(t, Convert(files, Options{Texture: map[string]string{choice: "none"}})).Geometries()[0].Sets(scene.Color); got != want {
			t.Errorf("with %s=none there are %d sets of colours, want %d", choice, got, want)
		}
	}
}

func TestABlockImageTurnsOnlyWithV(t *testing.T) {
	var images [][]byte
	for flipV, want := range map[string]bool{"auto": true, "no": false} {
		results := Convert(testdata, Options{FlipV: flipV}, "renderdoc/gl_list_vsin.csv", "renderdoc/images/gl_tex_bc1.dds")
		if got := slices.ContainsFunc(results[0].Report.Guesses, func(g Guess) bool { return g.Code == "block-image-turned" }); got != want {
			t.Errorf("with V %s, that the turn is reported is %v", flipV, got)
		}
		images = append(images, readBack(t, results).Images()[0].Data)
	}
	if bytes.Equal(images[0], images[1]) {
		t.Error("the image is the same either way")
	}
}
