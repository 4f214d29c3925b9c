package core

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// sheetOBJ is large enough to be worth compressing.
func sheetOBJ() string {
	const side = 30
	var text strings.Builder
	for i := range side * side {
		fmt.Fprintf(&text, "v %g %g %d\n", float64(i%side)/7, float64(i%5)/9, i/side)
		if i%side > 0 && i >= side {
			fmt.Fprintf(&text, "f %d %d %d %d\n", i+1, i, i-side, i-side+1)
		}
	}
	return text.String()
}

func convertAlone(t *testing.T, name, content string, options Options) Result {
	t.Helper()
	result := Convert(filesOf(name, content), options)[0]
	if result.Error != nil {
		t.Fatal(result.Error)
	}
	return result
}

func warningCodesOf(result Result) (codes []string) {
	for _, warning := range result.Report.Warnings {
		codes = append(codes, warning.Code)
	}
	return codes
}

func TestOptimizingReportsTheRealSizes(t *testing.T) {
	plain, small := convertAlone(t, "a.obj", sheetOBJ(), Options{}), convertAlone(t, "a.obj", sheetOBJ(), Options{Optimize: true})
	o := small.Report.Optimization
	testkit.Equal(t, o.Before.Total, fmt.Sprint(len(plain.Outputs[0].Data)))
	testkit.Equal(t, o.After.Total, fmt.Sprint(len(small.Outputs[0].Data)))
	if o.After.Geometry*3 > o.Before.Geometry || o.MaxError <= 0 || o.MaxError > 3e-3 || plain.Report.Optimization != nil {
		t.Errorf("the report is %+v, and %+v without the option", o, plain.Report.Optimization)
	}
	testkit.Equal(t, small.Report.Notes[len(small.Report.Notes)-1].Code, "optimized")
	testkit.Equal(t, small.Report.Counts.Triangles, fmt.Sprint(plain.Report.Counts.Triangles))
}

func TestCompressionComesAndGoesWithTheOptions(t *testing.T) {
	small := string(convertAlone(t, "a.obj", sheetOBJ(), Options{Optimize: true}).Outputs[0].Data)
	for _, c := range []struct {
		options    Options
		compressed bool
		warnings   string
	}{
		{Options{}, true, "[]"}, {Options{Scale: 2, Optimize: true}, true, "[]"}, {Options{Scale: 2}, false, "[decompressed]"},
		{Options{Decompress: true}, false, "[]"}, {Options{Optimize: true, Compression: "none"}, false, "[]"},
	} {
		result := convertAlone(t, "a.glb", small, c.options)
		if got := bytes.Contains(result.Outputs[0].Data, []byte("meshopt")); got != c.compressed {
			t.Errorf("with %+v, the result is compressed: %v", c.options, got)
		}
		testkit.Equal(t, warningCodesOf(result), c.warnings)
	}
	if other := convertAlone(t, "a.obj", sheetOBJ(), Options{Optimize: true, Format: "mesh"}); !slices.Contains(warningCodesOf(other), "optimize-needs-gltf") {
		t.Errorf("the warnings are %v", other.Report.Warnings)
	}
}

// showroom uses every kind of ratified extension that a scene carries.
func showroom() string {
	buffer, _ := binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0.25, 1, 0.25, 0, 1})
	picture := raster.EncodePNG(image.NewNRGBA(image.Rect(0, 0, 4, 4)))
	return `{"asset": {"version": "2.0", "extras": {"license": "CC0"}}, "extensionsUsed": ["EXT_mesh_gpu_instancing", "KHR_lights_punctual",
	"KHR_materials_clearcoat", "KHR_materials_variants", "KHR_node_visibility", "KHR_texture_transform"],
	"extensions": {"KHR_materials_variants": {"variants": [{"name": "Plain"}, {"name": "Coated"}]}, "KHR_lights_punctual": {"lights": [{"type": "point"}]}},
	"scenes": [{"nodes": [0, 1]}], "nodes": [
	{"name": "Row", "mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}}},
	{"name": "Spare", "mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}, "KHR_lights_punctual": {"light": 0}}}],
	"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0,
	"extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}}}]}],
	"materials": [{"name": "Plain"}, {"name": "Coated", "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatTexture":
	{"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0.25], "rotation": 0.5, "scale": [2, 3]}}}}}}],
	"textures": [{"source": 0}], "images": [{"uri": "data:image/png;base64,` + base64.StdEncoding.EncodeToString(picture) + `"}],
	"accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3, "min": [0, 0, 0], "max": [1, 1, 0]},
	{"bufferView": 0, "byteOffset": 36, "componentType": 5126, "type": "VEC2", "count": 3}, {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
	"bufferViews": [{"buffer": 0, "byteLength": 60}],
	"buffers": [{"byteLength": 60, "uri": "data:application/gltf-buffer;base64,` + base64.StdEncoding.EncodeToString(buffer) + `"}]}`
}

func TestExtensionsSurviveEveryOption(t *testing.T) {
	var outputs []scene.File
	for i, options := range []Options{
		{Rebuild: true}, {Scale: 2}, {Up: "z", Mirror: "x"}, {MaxTextureSize: 2}, {DoubleSided: true}, {FlipV: "yes"}, {Simplify: 0.5},
		{TextureFormat: "png"}, {Optimize: true}, {Optimize: true, Compression: "none"},
	} {
		glb := convertAlone(t, "a.gltf", showroom(), options).Outputs[0].Data
		for _, want := range []string{
			`"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION"`, `"KHR_node_visibility":{"visible":false}`, `"light":0`, `"clearcoatTexture"`, `"rotation"`,
			`"mappings":[{"material":1,"variants":[1]}]`, `"variants":[{"name":"Plain"},{"name":"Coated"}]`, `"extras":{"license":"CC0"}`,
		} {
			if !bytes.Contains(glb, []byte(want)) {
				t.Errorf("with %+v, the result lacks %s", options, want)
			}
		}
		outputs = append(outputs, scene.File{Name: fmt.Sprint(i, ".glb"), Data: glb})
	}
	testkit.Validate(t, outputs...)
}

func TestFlippingVFlipsTheTransformedUVs(t *testing.T) {
	firstUV := func(options Options) (u, v float64) {
		s := readBack(t, Convert(filesOf("a.gltf", showroom()), options))
		uv, transform := s.Geometries()[0].Values(scene.TexCoord, 0)[2:], s.Materials()[1].AllTextures()[0].Transform
		x, y := float64(uv[0])*transform.Scale[0], float64(uv[1])*transform.Scale[1]
		sin, cos := math.Sincos(transform.Rotation)
		return transform.Offset[0] + cos*x + sin*y, transform.Offset[1] - sin*x + cos*y
	}
	u, v := firstUV(Options{Rebuild: true})
	if gotU, gotV := firstUV(Options{FlipV: "yes"}); math.Abs(gotU-u)+math.Abs(gotV-(1-v)) > 1e-5 {
		t.Errorf("(%v, %v) became (%v, %v)", u, v, gotU, gotV)
	}
}
