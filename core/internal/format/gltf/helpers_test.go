package gltf

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var format = testkit.Format{File: "m.gltf", Reader: Read}

func setOf(files []scene.File) *fileset.Set {
	folder := fstest.MapFS{}
	for _, file := range files {
		folder[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return fileset.New(folder, ".")
}

// filesOf returns a main file and side files, which are given as name, content, name, content.
func filesOf(text string, side ...string) []scene.File {
	files := []scene.File{{Name: format.File, Data: []byte(text)}}
	for pair := range slices.Chunk(side, 2) {
		files = append(files, scene.File{Name: pair[0], Data: []byte(pair[1])})
	}
	return files
}

func mustWrite(t testing.TB, s *scene.Scene, name string, container Container) []scene.File {
	t.Helper()
	files, err := Write(s, name, container, &diag.Log{})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func loadAndRepack(files *fileset.Set, path string, container Container, log *diag.Log) ([]scene.File, scene.Summary, error) {
	file, err := Load(files, path, LoadOptions{}, log)
	if err != nil {
		return nil, scene.Summary{}, err
	}
	return Repack(file, "out", container)
}

func mustRepack(t testing.TB, files []scene.File, container Container) ([]scene.File, *diag.Log) {
	t.Helper()
	log := &diag.Log{}
	repacked, _, err := loadAndRepack(setOf(files), files[0].Name, container, log)
	if err != nil {
		t.Fatal(err)
	}
	return repacked, log
}

func mustLoad(t testing.TB, files []scene.File) *document.File {
	t.Helper()
	a, err := document.Load(setOf(files), files[0].Name, LoadOptions{}, &diag.Log{})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// member returns the text of a top-level member.
func member(t testing.TB, files []scene.File, key string) string {
	t.Helper()
	var root map[string]json.RawMessage
	if err := json.Unmarshal(mustLoad(t, files).Text, &root); err != nil {
		t.Fatal(err)
	}
	return string(root[key])
}

func pack(arrays ...any) []byte {
	var data []byte
	for _, array := range arrays {
		data, _ = binary.Append(data, binary.LittleEndian, array)
	}
	return data
}

func dataURI(data []byte) string {
	return "data:application/gltf-buffer;base64," + base64.StdEncoding.EncodeToString(data)
}

// documentWith returns glTF with one buffer, and the members that are given.
func documentWith(buffer []byte, members string) string {
	return fmt.Sprintf("{\"asset\": {\"version\": \"2.0\"},\n\"buffers\": [{\"byteLength\": %d, \"uri\": %q}],\n%s}\n", len(buffer), dataURI(buffer), members)
}

var quadBuffer = pack([]float32{0, 0, 0, 1, 0, 0, 0, 2, 0, 1, 2, 0}, []uint16{0, 1, 2, 2, 1, 3}, []float32{0, 1})

// quad has positions, indices and two key times, in accessors 0, 1 and 2.
var quad = documentWith(quadBuffer, `"bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12},
{"buffer": 0, "byteOffset": 60, "byteLength": 8}],
"accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4, "min": [0, 0, 0], "max": [1, 2, 0]},
{"bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": 6},
{"bufferView": 2, "componentType": 5126, "type": "SCALAR", "count": 2, "min": [0], "max": [1]}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
"nodes": [{"name": "Würfel", "mesh": 0}], "scenes": [{"nodes": [0]}]`)

// edited returns quad with replacements, which are given as old, new, old, new.
func edited(t testing.TB, changes ...string) string {
	t.Helper()
	text := quad
	for pair := range slices.Chunk(changes, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("there is no %s to replace", pair[0])
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return text
}

func rawExtras(text string) any { return json.RawMessage(text) }

func grid(vertexCount int) *scene.Geometry {
	g := &scene.Geometry{Streams: []scene.Stream{
		{Semantic: scene.Position, Width: 3}, {Semantic: scene.Normal, Width: 3}, {Semantic: scene.TexCoord, Width: 2},
	}}
	for i := range vertexCount {
		g.Streams[0].Values = append(g.Streams[0].Values, float32(i/2)*0.1, float32(i%2)*0.7, -0.3)
		g.Streams[1].Values = append(g.Streams[1].Values, 0, 0, 1)
		g.Streams[2].Values = append(g.Streams[2].Values, float32(i)/float32(vertexCount), float32(i%2))
		if i >= 2 {
			g.Indices = append(g.Indices, uint32(i-2), uint32(i-1), uint32(i))
		}
	}
	return g
}

func showing(geometries ...*scene.Geometry) *scene.Scene {
	s := &scene.Scene{}
	for i, g := range geometries {
		node := scene.NewNode(fmt.Sprint("Object", i))
		node.Mesh = &scene.Mesh{Name: node.Name, Primitives: []*scene.Primitive{{Geometry: g}}}
		s.Roots = append(s.Roots, node)
	}
	return s
}

func fullMaterial() *scene.Material {
	image := &scene.Image{Name: "wood & é", Data: onePixel(1, 2, 3), MIME: "image/png"}
	m := scene.NewMaterial(`"Lack" ❤`)
	m.BaseColor, m.Metallic, m.Emissive = [4]float64{0.5, 0.25, 1, 0.75}, 0.125, [3]float64{4, 2, 0}
	m.NormalScale, m.OcclusionStrength, m.Alpha, m.AlphaCutoff, m.DoubleSided = 2, 0.5, scene.AlphaMask, 0.25, true
	for slot := range scene.OpacitySlot {
		m.Textures[slot] = &scene.Texture{Image: image}
	}
	m.Textures[scene.BaseColorSlot] = &scene.Texture{
		Image: image, UVSet: 1, Sampler: scene.Sampler{WrapU: scene.WrapClamp, WrapV: scene.WrapMirror, MinFilter: 9987, MagFilter: 9728},
		Transform: &scene.UVTransform{Offset: [2]float64{0.5, 0}, Rotation: 1.5, Scale: [2]float64{2, 0}},
	}
	m.Extensions = map[string]map[string]any{
		"KHR_materials_clearcoat": {"clearcoatFactor": 0.5, "clearcoatNormalTexture": &scene.Texture{Image: image, NormalScale: new(0.5)}},
		"KHR_materials_sheen":     {"sheenColorFactor": []any{1.0, 0.5, 0.0}},
	}
	m.Number = 1
	m.Extras = rawExtras(`{"id":12345678901234567890}`)
	return m
}

func fullGeometry() *scene.Geometry {
	const count = 24
	g := grid(count)
	add := func(semantic scene.Semantic, name string, element ...float32) {
		g.Streams = append(g.Streams, scene.Stream{Semantic: semantic, Width: len(element), Values: slices.Repeat(element, count), Name: name})
	}
	add(scene.Tangent, "", 1, 0, 0, -1)
	add(scene.TexCoord, "", 0.5, 0.25)
	add(scene.Color, "", 1, 0.5, 0)
	add(scene.Color, "", 1, 0.5, 0, 0.5)
	add(scene.Joints, "", 1, 0, 0, 0)
	add(scene.Weights, "", 0.75, 0.25, 0, 0)
	add(scene.Custom, `_HE"AT`, 451)
	slices.SortStableFunc(g.Streams, func(a, b scene.Stream) int { return int(a.Semantic - b.Semantic) })
	g.Targets = []scene.Target{
		{Vertices: []uint32{3, 7}, Positions: []float32{1, 2, 3, 4, 5, 6}, Normals: []float32{0, 1, 0, 0, 0, 1}},
		{Vertices: (&scene.Geometry{Streams: g.Streams}).EnsureIndices(), Positions: slices.Repeat([]float32{1, -1, 2}, count)},
		{Vertices: []uint32{}},
	}
	return g
}

// fullScene uses all of the scene model, in the form that the reader gives it.
func fullScene() *scene.Scene {
	g, lines, points := fullGeometry(), grid(4), grid(3)
	lines.Mode, points.Mode, points.Indices = scene.Lines, scene.Points, nil
	s := showing(g, lines, points)
	s.Name, s.Copyright, s.Extras = "Stage", "© nobody", rawExtras(`[1]`)
	body, hip, knee := s.Roots[0], scene.NewNode("Hip"), scene.NewNode("Knee")
	body.Mesh.Primitives = append(body.Mesh.Primitives, &scene.Primitive{Geometry: g, Material: fullMaterial()})
	body.Mesh.TargetNames, body.Mesh.Weights, body.Weights = []string{"Few", "All", "None"}, []float32{0, 0.5, 0}, []float32{1, 0, 0}
	body.Mesh.Extras = map[string]json.RawMessage{"lod": json.RawMessage("2")}
	body.Skin = &scene.Skin{Name: "Rig", Joints: []*scene.Node{hip, knee}, InverseBinds: []vmath.Mat4{vmath.Identity, vmath.Scaling(2)}}
	hip.Children, hip.Extras = []*scene.Node{knee}, rawExtras(`{"b":1,"a":"<x>"}`)
	hip.Translation, hip.Rotation, hip.Scale = vmath.Vec3{6378137.125, 0.5, 0}, vmath.Quat{0.5, 0.5, -0.5, 0.5}, vmath.Vec3{0, 1, -2}
	hip.Camera = &scene.Camera{Name: "Eye", YFov: 0.7, Aspect: 1.5, Near: 0.1}
	knee.Camera = &scene.Camera{Orthographic: true, XMag: 2, YMag: 1, Far: 10, Extras: rawExtras("true")}
	hip.Light = &scene.Light{Name: "Lamp", Kind: scene.SpotLight, Color: [3]float64{1, 0.5, 0}, Intensity: 9, Range: 3, InnerCone: 0.1, OuterCone: 0.9}
	s.Alternates = []scene.Alternate{{Name: "Dots", Roots: []*scene.Node{s.Roots[2]}}}
	s.Roots[2] = hip
	s.Variants = []*scene.Variant{{Name: "Plain"}, {Name: "Lacquered", Extras: rawExtras("3")}}
	s.FileExtras, s.AssetExtras, knee.Hidden = rawExtras(`{"a":1}`), rawExtras(`{"license":"CC0"}`), true
	first := body.Mesh.Primitives[0]
	first.Mappings, first.Extras = []scene.Mapping{{Variant: s.Variants[1], Material: body.Mesh.Primitives[1].Material}}, rawExtras("[2]")
	times := []float32{0, 0.5}
	s.Clips = []*scene.Clip{{Name: "Walk", Extras: rawExtras(`{}`), Channels: []*scene.Channel{
		{Node: knee, Path: scene.RotationPath, Times: times, Values: []float32{0, 0, 0, 1, 1, 0, 0, 0}},
		{Node: hip, Path: scene.ScalePath, Interpolation: scene.Step, Times: times, Values: []float32{1, 1, 1, 2, 2, 2}},
		{Node: body, Path: scene.WeightsPath, Interpolation: scene.CubicSpline, Times: times, Values: slices.Repeat([]float32{0, 0.5, 1}, 6)},
	}}}
	return s
}

func sameScenes(t testing.TB, got, want *scene.Scene) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		gotText, _ := json.Marshal(got)
		wantText, _ := json.Marshal(want)
		at := 0
		for at < min(len(gotText), len(wantText)) && gotText[at] == wantText[at] {
			at++
		}
		t.Errorf("the scenes differ:\ngot  %.200s\nwant %.200s", gotText[max(at-80, 0):], wantText[max(at-80, 0):])
	}
}

func onePixel(r, g, b byte) []byte {
	return raster.EncodePNG(&image.NRGBA{Pix: []byte{r, g, b, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)})
}
