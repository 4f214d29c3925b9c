package repair_test

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/png"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/gltf"
	"github.com/meshferry/meshferry/core/internal/pass/optimize"
	"github.com/meshferry/meshferry/core/internal/pass/repair"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var hostileScenes = flag.Int("scenes", 300, "how many random scenes to repair")

func TestAnySceneBecomesValid(t *testing.T) {
	var outputs []scene.File
	for seed := range *hostileScenes {
		s := newChaos(seed).scene()
		var first, second diag.Log
		repair.Scene(s, &first)
		mesh.Summarize(s)
		files, err := gltf.Write(s, fmt.Sprint("seed", seed), gltf.Container(seed%3), &first)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		outputs = append(outputs, files...)
		repair.Scene(s, &second)
		for _, warning := range second.Warnings() {
			if warning.Code != "weights-dropped" { // of a mesh that got them by sharing geometry with a skinned one
				t.Fatalf("seed %d: a repaired scene needs another repair: %v", seed, warning)
			}
		}
	}
	testkit.Validate(t, outputs...)
}

func TestAnyRepairedSceneStaysValidWhenOptimized(t *testing.T) {
	var outputs []scene.File
	for seed := range *hostileScenes / 2 {
		s, log, compress := newChaos(seed).scene(), &diag.Log{}, seed%5 > 0
		repair.Scene(s, log)
		optimize.Scene(s, optimize.Options{Compress: compress, Size: mesh.Summarize(s).Size.Length()}, log)
		files, err := gltf.WriteOptions{Share: true, Compress: compress}.Write(s, "m", gltf.Binary, log)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		// The validator cannot see into compressed data.
		file, err := gltf.Load(fileset.New(fstest.MapFS{"m.glb": {Data: files[0].Data}}), "m.glb", gltf.LoadOptions{Decompress: true}, log)
		if err == nil {
			files, _, err = gltf.Repack(file, fmt.Sprint("seed", seed), gltf.Binary)
		}
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		outputs = append(outputs, files...)
	}
	testkit.Validate(t, outputs...)
}

// chaos makes scenes that keep only the scene model's rule of a hierarchy without cycles.
type chaos struct {
	*rand.Rand
	oddness int // one value in so many is odd
	nodes   []*scene.Node
}

func newChaos(seed int) *chaos {
	return &chaos{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), oddness: []int{4, 15, 60, 400}[seed%4]}
}

func (c *chaos) odd() bool { return c.IntN(c.oddness) == 0 }

func oneOf[T any](c *chaos, choices ...T) T { return choices[c.IntN(len(choices))] }

func several[T any](c *chaos, most int, build func() T) []T {
	var items []T
	for range c.IntN(most + 1) {
		items = append(items, build())
	}
	return items
}

func (c *chaos) number() float64 {
	if c.odd() {
		return oneOf(c, math.NaN(), math.Inf(1), math.Inf(-1), 1e300, -1e39, 3e38, -3e38, 1e-44, 1e-320, -1, 1+1e-7, math.Pi/2, 7)
	}
	return oneOf(c, 0, 1, c.Float64(), c.Float64(), c.Float64())
}

func (c *chaos) fill(values ...*float64) {
	for _, value := range values {
		*value = c.number()
	}
}

func (c *chaos) vector() vmath.Vec3 { return vmath.Vec3{c.number(), c.number(), c.number()} }

// about returns a count, or now and then a wrong one.
func (c *chaos) about(count int) int {
	if c.IntN(c.oddness*c.oddness) == 0 {
		return max(count+c.IntN(5)-2, 0)
	}
	return count
}

func (c *chaos) floats(count int) []float32 {
	values := make([]float32, c.about(count))
	for i := range values {
		values[i] = float32(c.number())
	}
	return values
}

func (c *chaos) name() string { return oneOf(c, "", "a", "_A", "\"\\\n", "\xff❤", "../x y%") }

func (c *chaos) extras() any {
	return oneOf[any](c, nil, nil, 3, map[string]any{}, map[string]any{"x": c.number(), "y": []any{c.vector(), c.name()}})
}

func (c *chaos) scene() *scene.Scene {
	s := &scene.Scene{Name: c.name(), Extras: c.extras(), Alternates: make([]scene.Alternate, c.IntN(3))}
	for range 1 + c.IntN(12) {
		node := scene.NewNode(c.name())
		switch place := c.IntN(6); {
		case place < 3 && len(c.nodes) > 0:
			parent := oneOf(c, c.nodes...)
			parent.Children = append(parent.Children, node)
		case place == 3 && len(s.Alternates) > 0:
			s.Alternates[0].Roots = append(s.Alternates[0].Roots, node)
		case !c.odd():
			s.Roots = append(s.Roots, node)
		}
		c.nodes = append(c.nodes, node)
	}
	materials, geometries := append(several(c, 2, c.material), nil), append(several(c, 3, c.geometry), c.geometry())
	meshes := append(several(c, 4, func() *scene.Mesh {
		return &scene.Mesh{
			Name: c.name(), Extras: c.extras(), Weights: c.floats(c.IntN(3)), TargetNames: several(c, 2, c.name),
			Primitives: several(c, 3, func() *scene.Primitive {
				return &scene.Primitive{Geometry: oneOf(c, geometries...), Material: oneOf(c, materials...)}
			}),
		}
	}), nil)
	skins := append(several(c, 3, c.skin), nil)
	for _, node := range c.nodes {
		node.Mesh, node.Skin = oneOf(c, meshes...), oneOf(c, skins...)
		c.furnish(node)
	}
	s.Clips = several(c, 2, func() *scene.Clip { return &scene.Clip{Name: c.name(), Channels: several(c, 6, c.channel)} })
	return s
}

func (c *chaos) furnish(node *scene.Node) {
	node.Translation, node.Scale, node.Weights, node.Extras = c.vector(), c.vector(), c.floats(c.IntN(3)), c.extras()
	c.fill(&node.Rotation[0], &node.Rotation[1], &node.Rotation[2], &node.Rotation[3])
	if camera := (&scene.Camera{Orthographic: c.IntN(2) == 0}); c.IntN(3) == 0 {
		c.fill(&camera.YFov, &camera.Aspect, &camera.XMag, &camera.YMag, &camera.Near, &camera.Far)
		node.Camera = camera
	}
	if light := (&scene.Light{Kind: oneOf(c, "spot", "spot", "point", "directional", "area"), Color: c.vector()}); c.IntN(3) == 0 {
		c.fill(&light.Intensity, &light.Range, &light.InnerCone, &light.OuterCone)
		node.Light = light
	}
}

func (c *chaos) geometry() *scene.Geometry {
	g, count := &scene.Geometry{Mode: scene.Mode(c.IntN(3))}, oneOf(c, 0, 1, 3, 6, 40)
	add := func(semantic scene.Semantic, width int) []float32 {
		values := c.floats(count * width)
		g.Streams = append(g.Streams, scene.Stream{Semantic: semantic, Width: c.about(width), Values: values, Name: c.name()})
		return values
	}
	add(scene.Position, 3)
	for range c.IntN(8) {
		semantic := scene.Semantic(c.IntN(int(scene.Custom) + 1))
		add(semantic, []int{3, 3, 4, 2, 3 + c.IntN(2), 4, 4, 1 + c.IntN(4)}[semantic])
	}
	for range c.IntN(3) {
		joints := add(scene.Joints, 4)
		for i := range joints {
			joints[i] *= 5
		}
		add(scene.Weights, 4)
	}
	g.Indices = several(c, 12, func() uint32 { return uint32(c.about(c.IntN(max(count, 1)))) })
	g.Targets = several(c, 2, func() scene.Target {
		var target scene.Target
		for vertex, step := 0, oneOf(c, 1, 2, 30); vertex < count; vertex += step {
			target.Vertices = append(target.Vertices, uint32(c.about(vertex)))
		}
		for _, offsets := range target.Offsets() {
			*offsets = oneOf(c, nil, c.floats(3*len(target.Vertices)))
		}
		return target
	})
	return g
}

func (c *chaos) skin() *scene.Skin {
	skin := &scene.Skin{Joints: several(c, 6, func() *scene.Node { return oneOf(c, c.nodes...) })}
	for range c.about(len(skin.Joints)) {
		matrix := vmath.FromColumns(c.vector(), c.vector(), c.vector(), c.vector())
		matrix[15] = oneOf(c, 1, c.number())
		skin.InverseBinds = append(skin.InverseBinds, matrix)
	}
	return skin
}

func (c *chaos) channel() *scene.Channel {
	channel := &scene.Channel{
		Node: oneOf(c, c.nodes...), Path: scene.Path(c.IntN(4)), Interpolation: scene.Interpolation(c.IntN(3)), Times: c.floats(c.IntN(5)),
	}
	width := []int{3, 4, 3, 1 + c.IntN(2)}[channel.Path] * []int{1, 1, 3}[channel.Interpolation]
	channel.Values = c.floats(width * len(channel.Times))
	return channel
}

func (c *chaos) texture() *scene.Texture {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 1, 1)))
	return &scene.Texture{
		Image: oneOf(c, nil, &scene.Image{}, &scene.Image{Name: c.name(), Data: encoded.Bytes(), MIME: "image/png"}),
		UVSet: oneOf(c, 0, 0, 1, 2, -1, 1<<30), Sampler: scene.Sampler{WrapU: oneOf(c, 0, 5, scene.WrapClamp), MagFilter: oneOf(c, 0, 9987)},
		Transform:   oneOf(c, nil, &scene.UVTransform{Offset: [2]float64{c.number()}, Rotation: c.number(), Scale: [2]float64{c.number()}}),
		NormalScale: oneOf(c, nil, new(c.number())),
	}
}

func (c *chaos) material() *scene.Material {
	m := &scene.Material{Name: c.name(), Emissive: c.vector(), Alpha: scene.AlphaMode(c.IntN(4)), Extras: c.extras()}
	c.fill(&m.BaseColor[0], &m.BaseColor[3], &m.Metallic, &m.Roughness, &m.NormalScale, &m.OcclusionStrength, &m.AlphaCutoff)
	for slot := range scene.OpacitySlot {
		m.Textures[slot] = oneOf(c, nil, c.texture())
	}
	members := map[string][]string{
		"anisotropy": {"anisotropyStrength", "anisotropyRotation", "anisotropyTexture"}, "dispersion": {"dispersion"}, "ior": {"ior"},
		"clearcoat": {"clearcoatFactor", "clearcoatRoughnessFactor", "clearcoatNormalTexture"}, "unlit": {"x"},
		"iridescence": {"iridescenceFactor", "iridescenceIor", "iridescenceThicknessMinimum", "iridescenceThicknessMaximum"},
		"sheen":       {"sheenColorFactor", "sheenRoughnessFactor"}, "specular": {"specularFactor", "specularColorFactor", "specularTexture"},
		"transmission": {"transmissionFactor"}, "volume": {"thicknessFactor", "attenuationDistance", "attenuationColor"},
		"pbrSpecularGlossiness": {"diffuseFactor", "specularFactor", "glossinessFactor", "diffuseTexture"},
	}
	m.Extensions = map[string]map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if c.IntN(3) > 0 {
			continue
		}
		extension := map[string]any{}
		for _, key := range members[name] {
			if extension[key] = oneOf[any](c, c.number(), c.number(), c.vector(), "text"); strings.HasSuffix(key, "Texture") {
				extension[key] = c.texture()
			}
		}
		m.Extensions["KHR_materials_"+name] = extension
	}
	return m
}
