package core

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestTextureFormat(t *testing.T) {
	pixels := image.NewNRGBA(image.Rect(0, 0, 64, 64))
	for i := range pixels.Pix {
		if pixels.Pix[i] = uint8(i/256*3 + rand.New(rand.NewPCG(uint64(i), 1)).IntN(11)); i%4 == 3 {
			pixels.Pix[i] = 255
		}
	}
	files := filesOf("a.obj", "mtllib a.mtl\nusemtl m\n"+triangleOBJ, "a.mtl", "newmtl m\nmap_Kd a.png\n", "a.png", string(raster.EncodePNG(pixels)))
	plain := filesOf("a.glb", string(Convert(files, Options{})[0].Outputs[0].Data))
	for format, want := range map[string]string{"keep": raster.PNG, "webp": raster.WebP, "jpeg": raster.JPEG, "png": raster.PNG} {
		testkit.Equal(t, raster.MIME(readBack(t, Convert(files, Options{TextureFormat: format})).Images()[0].Data), want)
		testkit.Equal(t, raster.MIME(readBack(t, Convert(plain, Options{TextureFormat: format})).Images()[0].Data), want)
	}

	warnings := Convert(files, Options{Format: "mesh", TextureFormat: "webp"})[0].Report.Warnings
	if !slices.ContainsFunc(warnings, func(w Warning) bool { return w.Code == "image-format-unfit" }) {
		t.Errorf("WebP for a format without it gives the warnings %v", warnings)
	}
}
