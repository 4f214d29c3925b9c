package texture

import (
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/scene"
)

func TestADecalIsLaidOverItsBackdropInLinearLight(t *testing.T) {
	decal := named("a.png")
	decal.Backdrop = &[3]float64{0, 0, 1}
	m := materialWith(map[scene.Slot]*scene.Texture{scene.BaseColorSlot: decal})
	bake(fstest.MapFS{"a.png": pngOf(red, rgba{9, 9, 9, 0}, rgba{255, 0, 0, 128})}, 0, m)
	checkPixels(t, m.Textures[scene.BaseColorSlot], red, rgba{0, 0, 255, 255}, rgba{188, 0, 187, 255})
}
