package read

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestACharacterMovesAsItDoesInBlender(t *testing.T) {
	var frames []struct {
		Time   float64
		Points []vec
	}
	if err := json.Unmarshal(fixture(t, "character.json"), &frames); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"character.fbx", "character-z-up-metres.fbx"} {
		s, log := readBytes(t, fixture(t, name))
		near(t, name+" size", testkit.Rest(s).Bounds().Size(), 0.4, 1.8, 0.2)
		for _, node := range s.Nodes() {
			near(t, name+" scale of "+node.Name, node.Scale, 1, 1, 1)
		}
		for _, frame := range frames {
			points := pointsAt(s, frame.Time)
			for _, want := range frame.Points {
				if !slices.ContainsFunc(points, func(point vec) bool { return point.Sub(want).Length() < 2e-4 }) {
					t.Errorf("%s: no vertex at %v after %v s", name, want, frame.Time)
				}
			}
		}
		equal(t, name+" channels, warnings and guesses", []int{len(s.Clips[0].Channels), len(log.Warnings()), len(log.Guesses)}, []int{4, 0, 0})
	}
}

func TestBlendersMaterialsAndAttributes(t *testing.T) {
	s, _ := readBytes(t, fixture(t, "stage.fbx"))
	floor := find(t, s, "Floor")
	near(t, "the scale that the user set", floor.Scale, 2, 2, 2)
	equal(t, "extras", floor.Extras, map[string]any{"health": 7.0, "tag": "wood"})

	gold, tiles := floor.Mesh.Primitives[0], floor.Mesh.Primitives[1]
	m := gold.Material
	near(t, "gold", []any{m.BaseColor, m.Metallic, m.Roughness, m.Emissive}, 1, 0.75, 0.25, 0.6, 0.9, 0.3, 0, 2, 0)
	near(t, "colour", gold.Values(scene.Color, 0)[:3], 0.5, 0.25, 0)
	near(t, "tangents", [][]float32{gold.Values(scene.Tangent, 0)[:4], tiles.Values(scene.Tangent, 0)[:4]}, 1, 0, 0, 1, -1, 0, 0, -1)

	equal(t, "slots", slotsOf(tiles.Material), "baseColor=color, roughness=rough")
	color := tiles.Material.Textures[scene.BaseColorSlot]
	near(t, "mapping", lookUp(color, 1, 0.25), -0.9, 2.2, 0)
	equal(t, "wrap and content", []any{color.Sampler.WrapU, string(color.Image.Data[1:4])}, []any{scene.WrapClamp, "PNG"})
}

func TestBlendersCameraAndLight(t *testing.T) {
	s, _ := readBytes(t, fixture(t, "stage.fbx"))
	camera, spot := find(t, s, "Camera"), find(t, s, "Spot")
	near(t, "camera", []any{camera.Translation, facing(s, camera), camera.Scale}, 0, 1, 5, 0, 0, -1, 0, 1, 0, 1, 1, 1)
	c := camera.Camera
	near(t, "lens", []float64{c.Aspect, 2 * math.Tan(c.YFov/2) * c.Aspect, c.Near, c.Far}, 16.0/9, 1, 0.25, 50)
	near(t, "spot", []any{spot.Translation, facing(s, spot)[0]}, 0, 3, 0, 0, -1, 0)
	l := spot.Light
	near(t, "light", []any{l.Color, l.Intensity, l.InnerCone, l.OuterCone}, 1, 0.5, 0, 20, math.Pi/12, math.Pi/6)
}
