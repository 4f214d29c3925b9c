package flatten

import (
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// everything has each feature once.
func everything() *scene.Scene {
	m := scene.NewMaterial("m")
	m.Textures[scene.BaseColorSlot], m.Textures[scene.NormalSlot] = &scene.Texture{Sampler: scene.Sampler{WrapU: scene.WrapMirror}}, &scene.Texture{}
	m.DoubleSided, m.NormalScale = true, 2
	m.Extensions = map[string]map[string]any{"KHR_materials_sheen": {}, "KHR_materials_ior": {"ior": 2.0}}
	s, points, hidden := testkit.Character(), testkit.Grid(1, nil), scene.NewNode("hidden")
	body := testkit.Find(s, "body")
	p := body.Mesh.Primitives[0]
	p.Material, p.Mappings = m, []scene.Mapping{{Variant: &scene.Variant{Name: "red"}, Material: m}}
	for _, semantic := range []scene.Semantic{scene.Tangent, scene.TexCoord, scene.Color, scene.Color, scene.Custom} {
		p.Streams = append(p.Streams, scene.Stream{Semantic: semantic})
	}
	points.Mode, hidden.Hidden, body.Camera, body.Light = scene.Points, true, &scene.Camera{}, &scene.Light{}
	body.Mesh.Primitives = append(body.Mesh.Primitives, points)
	s.Roots, s.Alternates, s.Copyright = append(s.Roots, hidden), []scene.Alternate{{}}, "me"
	return s
}

func warnsOf(t *testing.T, capacity Capacity, codes ...string) {
	t.Helper()
	log := &diag.Log{}
	WarnOfLosses(everything(), "FORMAT", capacity, log)
	testkit.Warns(t, log, codes...)
}

func TestEveryLossIsNamedOnce(t *testing.T) {
	warnsOf(t, Capacity{}, "FORMAT-drops-animation", "FORMAT-drops-scene", "FORMAT-drops-metadata", "FORMAT-drops-hidden",
		"FORMAT-drops-hierarchy", "FORMAT-drops-skin", "FORMAT-drops-camera", "FORMAT-drops-light", "FORMAT-drops-variants",
		"FORMAT-drops-lines-and-points", "FORMAT-drops-normals", "FORMAT-drops-morphs", "FORMAT-drops-tangents", "FORMAT-drops-uvs",
		"FORMAT-drops-colors", "FORMAT-drops-attributes", "FORMAT-drops-material")
	warnsOf(t, Capacity{Holds: Everything &^ (UVSets | ColorSets | Textures | WrapModes | MaterialSettings)},
		"FORMAT-drops-uv-sets", "FORMAT-drops-color-sets", "FORMAT-drops-textures", "FORMAT-drops-wrap-mode", "FORMAT-drops-material")
	warnsOf(t, Capacity{Holds: Everything &^ (FurtherClips | MirroredWrap | Sidedness | NormalScale | Effects)},
		"FORMAT-drops-clips", "FORMAT-drops-wrap-mode", "FORMAT-drops-double-sided", "FORMAT-drops-normal-scale", "FORMAT-drops-effects")
	warnsOf(t, Capacity{Holds: Everything &^ Effects, Effects: []string{"ior", "sheen"}})
}

func TestStrippingLeavesWhatTheFormatHolds(t *testing.T) {
	s := everything()
	Strip(s, Capacity{Holds: Paint | Animation | MaterialSettings, Effects: []string{"ior"}})
	m := s.Materials()[0]
	testkit.Equal(t, len(s.Clips), "1")
	testkit.Equal(t, len(s.Primitives()), "1")
	testkit.Equal(t, s.Geometries()[0].Sets(scene.Normal), "0")
	testkit.Equal(t, s.Geometries()[0].Sets(scene.TexCoord), "1")
	testkit.Equal(t, m.Extensions, "map[KHR_materials_ior:map[ior:2]]")
	testkit.Equal(t, m.DoubleSided, "false")
}
