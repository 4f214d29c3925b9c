package repair_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/repair"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var nan = float32(math.NaN())

// A sample is a sound scene with its parts at hand: a quad on the first of two joints, and a clip.
type sample struct {
	*scene.Scene
	node, hip, knee *scene.Node
	g               *scene.Geometry
	material        *scene.Material
	channel         *scene.Channel
}

func newSample(quads int) *sample {
	s := &sample{node: scene.NewNode("Body"), hip: scene.NewNode("Hip"), knee: scene.NewNode("Knee"), material: scene.NewMaterial("Paint")}
	s.g = &scene.Geometry{Indices: slices.Repeat([]uint32{0, 1, 2, 2, 1, 3}, quads), Streams: []scene.Stream{
		{Semantic: scene.Position, Width: 3, Values: slices.Repeat([]float32{1, 1, 1, 2, 1, 1, 1, 2, 1, 2, 2, 1}, quads)},
	}}
	for _, stream := range []scene.Stream{
		{Semantic: scene.Normal, Values: []float32{0, 0.6, 0.8}}, {Semantic: scene.Tangent, Values: []float32{1, 0, 0, 1}},
		{Semantic: scene.TexCoord, Values: []float32{0.5, 7}}, {Semantic: scene.Color, Values: []float32{0, 0.5, 1}},
		{Semantic: scene.Joints, Values: []float32{0, 0, 0, 0}}, {Semantic: scene.Weights, Values: []float32{1, 0, 0, 0}},
	} {
		stream.Width, stream.Values = len(stream.Values), slices.Repeat(stream.Values, 4*quads)
		s.g.Streams = append(s.g.Streams, stream)
	}
	s.node.Mesh = &scene.Mesh{Name: "Quad", Primitives: []*scene.Primitive{{Geometry: s.g, Material: s.material}}}
	s.node.Skin = &scene.Skin{Joints: []*scene.Node{s.hip, s.knee}, InverseBinds: []vmath.Mat4{vmath.Identity, vmath.Identity}}
	s.hip.Children = []*scene.Node{s.knee}
	s.channel = &scene.Channel{Node: s.knee, Times: []float32{0, 1, 2}, Values: []float32{1, 1, 1, 2, 2, 2, 3, 3, 3}}
	s.Scene = &scene.Scene{Roots: []*scene.Node{s.node, s.hip}, Clips: []*scene.Clip{{Name: "Walk", Channels: []*scene.Channel{s.channel}}}}
	return s
}

// put overwrites the start of a stream.
func (s *sample) put(semantic scene.Semantic, values ...float32) {
	copy(s.g.Values(semantic, 0), values)
}

// first returns the first vertex of a stream.
func (s *sample) first(semantic scene.Semantic) []float32 {
	return s.g.Values(semantic, 0)[:s.g.Stream(semantic, 0).Width]
}

// expect repairs the sample, and checks its warnings, given as code and count.
func (s *sample) expect(t *testing.T, warnings string) {
	t.Helper()
	var log diag.Log
	repair.Scene(s.Scene, &log)
	var got []any
	for _, warning := range log.Warnings() {
		got = append(got, warning.Code, warning.Count)
	}
	testkit.Equal(t, got, "["+warnings+"]")
}

func names(nodes []*scene.Node) (names []string) {
	for _, node := range nodes {
		names = append(names, node.Name)
	}
	return names
}

func TestSoundSceneStaysAsItIs(t *testing.T) {
	s := newSample(1)
	s.expect(t, "")
	testkit.Equal(t, testkit.Describe(s.Scene), testkit.Describe(newSample(1).Scene))
}

func TestFirstVertexIsRepaired(t *testing.T) {
	for _, c := range []struct {
		semantic       scene.Semantic
		values         []float32
		want, warnings string
	}{
		{scene.Normal, []float32{0, 0, 1.01}, "[0 0 1]", ""},
		{scene.Normal, []float32{0, 3e38, 0}, "[0 1 0]", "normal-length 1"},
		{scene.Normal, []float32{0, 0, 0}, "[0 0 1]", "normal-rebuilt 1"},
		{scene.Normal, []float32{nan, 1, 0}, "[0 0 1]", "normal-rebuilt 1"},
		{scene.Tangent, []float32{2, 0, 0, -0.5}, "[1 0 0 -1]", "tangent-length 1 tangent-sign 1"},
		{scene.Tangent, []float32{0, 0, 0, 1}, "[0 -0.8 0.6 1]", "tangent-rebuilt 1"},
		{scene.TexCoord, []float32{nan, 3}, "[0 3]", "non-finite-number 1"},
		{scene.Color, []float32{-1, 2, 1.00001}, "[0 1 1]", "color-clamped 2"},
		{scene.Weights, []float32{0.999, 0, 0, 0}, "[1 0 0 0]", ""},
		{scene.Weights, []float32{3, 0, 0, 0}, "[1 0 0 0]", "weight-sum 1"},
		{scene.Weights, []float32{0.5, 0.5, -1, nan}, "[1 0 0 0]", "weight-dropped 2 weight-merged 1"},
		{scene.Joints, []float32{2, 1, 0, 0}, "[0 0 0 0]", "weight-dropped 1 vertex-unweighted 1"},
	} {
		s := newSample(1)
		s.put(c.semantic, c.values...)
		s.expect(t, c.warnings)
		testkit.Equal(t, s.first(c.semantic), c.want)
	}
}

func TestFacesOfBadVerticesGo(t *testing.T) {
	s := newSample(1)
	s.put(scene.Position, float32(math.Inf(1)))
	s.g.Indices = append(s.g.Indices, 1, 2, 4, 1)
	s.expect(t, "face-dropped 2 non-finite-position 1")
	testkit.Equal(t, fmt.Sprint(s.g.Indices, s.first(scene.Position)), "[2 1 3] [1 2 1]")
}

func TestEmptyMeshLeavesItsNode(t *testing.T) {
	s := newSample(1)
	s.g.Indices = []uint32{}
	s.expect(t, "empty-mesh 1")
	testkit.Equal(t, fmt.Sprint(names(s.Roots), s.node.Mesh, s.node.Skin), "[Body Hip] <nil> <nil>")
}

func TestSkinAndWeightsNeedEachOther(t *testing.T) {
	s := newSample(1)
	s.node.Skin = nil
	s.expect(t, "weights-dropped 1")
	testkit.Equal(t, s.g.Sets(scene.Joints)+s.g.Sets(scene.Weights), "0")

	s.node.Skin = &scene.Skin{Joints: []*scene.Node{s.hip}}
	s.expect(t, "skin-dropped 1")
	testkit.Equal(t, s.node.Skin, "<nil>")
}

func TestJointsGetOneRootInTheScene(t *testing.T) {
	s := newSample(1)
	s.hip.Children = nil
	s.expect(t, "joint-adopted 1 skeleton-joined 1")
	testkit.Equal(t, fmt.Sprint(names(s.Roots), names(s.Roots[1].Children)), "[Body Skeleton] [Hip Knee]")

	s = newSample(1)
	s.Alternates = []scene.Alternate{{Roots: []*scene.Node{s.node}}}
	s.expect(t, "joint-adopted 1")
	testkit.Equal(t, names(s.Alternates[0].Roots), "[Body Hip]")
}

func TestRepeatedJointBecomesAChild(t *testing.T) {
	s := newSample(1)
	s.node.Skin.Joints[1] = s.hip
	s.expect(t, "joint-repeated 1")
	testkit.Equal(t, fmt.Sprint(names(s.node.Skin.Joints), names(s.hip.Children)), "[Hip Hip_repeat] [Knee Hip_repeat]")
}

func TestKeysAreRetimedWithoutTouchingSharedTimes(t *testing.T) {
	s, times := newSample(1), []float32{-1, -1, 2}
	s.channel.Times = times
	other := &scene.Channel{Node: s.hip, Path: scene.RotationPath, Times: []float32{0}, Values: []float32{0, 0, 2, 0}}
	s.Clips[0].Channels = append(s.Clips[0].Channels, other, &scene.Channel{Node: s.knee, Times: []float32{0}, Values: []float32{9, 9, 9}})
	s.Clips = append(s.Clips, &scene.Clip{Channels: []*scene.Channel{{Node: scene.NewNode("Elsewhere")}}})
	s.expect(t, "channel-repeated 1 clip-shifted 1 key-dropped 1 rotation-length 1 channel-dropped 1 empty-clip 1")
	testkit.Equal(t, fmt.Sprint(times, s.channel.Times, s.channel.Values, other.Times, other.Values, len(s.Clips)),
		"[-1 -1 2] [0 3] [1 1 1 3 3 3] [1] [0 0 1 0] 1")
}

func TestTexturesGetTheirUVs(t *testing.T) {
	s := newSample(1)
	s.g.Streams = slices.DeleteFunc(s.g.Streams, func(stream scene.Stream) bool { return stream.Semantic == scene.TexCoord })
	s.material.Textures[scene.BaseColorSlot] = &scene.Texture{Image: &scene.Image{Data: []byte{1}, MIME: "image/png"}, UVSet: 2}
	s.expect(t, "uv-set-missing 1 uv-missing 1")
	testkit.Equal(t, fmt.Sprint(s.material.Textures[scene.BaseColorSlot].UVSet, s.first(scene.TexCoord)), "0 [0 0]")
}

func TestUnknownSamplerModesAreReset(t *testing.T) {
	s := newSample(1)
	texture := &scene.Texture{Image: &scene.Image{Data: []byte{1}, MIME: "image/png"}, Sampler: scene.Sampler{WrapU: 7, WrapV: scene.WrapClamp}}
	s.material.Textures[scene.BaseColorSlot] = texture
	s.expect(t, "sampler-reset 1")
	testkit.Equal(t, texture.Sampler, fmt.Sprint(scene.Sampler{WrapV: scene.WrapClamp}))
}

func TestCustomAttributesGetLegalNames(t *testing.T) {
	s := newSample(1)
	for _, name := range []string{"_WIND", "WIND"} {
		s.g.Streams = append(s.g.Streams, scene.Stream{Semantic: scene.Custom, Name: name, Width: 1, Values: make([]float32, 4)})
	}
	s.expect(t, "attribute-renamed 1")
	testkit.Equal(t, []string{s.g.Streams[7].Name, s.g.Streams[8].Name}, "[_WIND _WIND_8]")
}

func TestMorphWeightsMatchTheTargets(t *testing.T) {
	s := newSample(1)
	s.g.Targets = make([]scene.Target, 2)
	s.node.Mesh.Weights = []float32{0.5}
	s.expect(t, "morph-count 1")
	testkit.Equal(t, s.node.Mesh.Weights, "[0.5 0]")
}

func TestProjectiveBindMatrixIsMadeAffine(t *testing.T) {
	s := newSample(1)
	s.node.Skin.InverseBinds[1][3] = 2
	s.expect(t, "bind-matrix-reset 1")
	testkit.Equal(t, s.node.Skin.InverseBinds[1], fmt.Sprint(vmath.Identity))
}

func TestAnisotropyNeedsTangents(t *testing.T) {
	s := newSample(1)
	s.g.Streams = slices.DeleteFunc(s.g.Streams, func(stream scene.Stream) bool { return stream.Semantic == scene.Tangent })
	s.material.Extensions = map[string]map[string]any{"KHR_materials_anisotropy": {"anisotropyStrength": 0.5}}
	s.expect(t, "tangents-missing 1")
	testkit.Equal(t, s.material.Extensions, "map[]")
}

func TestFactorsAreClamped(t *testing.T) {
	s := newSample(1)
	s.material.BaseColor[0], s.material.Roughness, s.material.Emissive[0] = 2, math.NaN(), 50
	s.material.Extensions = map[string]map[string]any{"KHR_materials_sheen": {"sheenColorFactor": [3]float32{2, 0, 0.5}, "sheenRoughnessFactor": "x"}}
	s.expect(t, "factor-clamped 4")
	testkit.Equal(t, fmt.Sprint(s.material.BaseColor, s.material.Roughness, s.material.Emissive, s.material.Extensions),
		"[1 1 1 1] 0.5 [50 0 0] map[KHR_materials_sheen:map[sheenColorFactor:[1 0 0.5]]]")
}

func TestNodesCamerasAndLights(t *testing.T) {
	s := newSample(1)
	s.hip.Translation[0], s.hip.Scale[1], s.hip.Rotation, s.hip.Extras = 1e39, math.NaN(), vmath.Quat{}, map[string]any{"a": math.Inf(1), "b": 2}
	s.hip.Camera = &scene.Camera{YFov: 1, Near: 2, Far: 1}
	s.hip.Light = &scene.Light{Kind: scene.SpotLight, Color: [3]float64{4, 2, 0}, Intensity: 10, InnerCone: 0.5, OuterCone: 3}
	s.expect(t, "non-finite-number 3 rotation-length 1 camera-reset 1 light-clamped 1")
	if s.hip.Local() != vmath.Identity {
		t.Errorf("the hip's transform is %v, want none", s.hip.Local())
	}
	testkit.Equal(t, fmt.Sprint(s.hip.Extras, s.hip.Camera.Far), "map[a:<nil> b:2] 0")
	testkit.Equal(t, fmt.Sprint(s.hip.Light.Color, s.hip.Light.Intensity, s.hip.Light.OuterCone/math.Pi), "[1 0.5 0] 40 0.5")
}

func BenchmarkScene(b *testing.B) {
	for _, size := range [][2]int{{1, 125_000}, {2000, 25}, {50_000, 2}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], 4*size[1]), func(b *testing.B) {
			s := newSample(size[1]).Scene
			for range size[0] - 1 {
				other := newSample(size[1])
				other.node.Skin, other.g.Streams = nil, other.g.Streams[:5]
				s.Roots = append(s.Roots, other.node)
			}
			for b.Loop() {
				repair.Scene(s, &diag.Log{})
			}
		})
	}
}
