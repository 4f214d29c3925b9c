package gltf

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"golang.org/x/image/bmp"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestGLBSurvivesTheOtherContainers(t *testing.T) {
	for _, glb := range [][]scene.File{mustWrite(t, fullScene(), "m", Binary), filesOf(testkit.Fixture(t, "gltf/blender_rig.glb"))} {
		original := mustLoad(t, glb)
		for _, container := range []Container{Embedded, Separate} {
			between, _ := mustRepack(t, glb, container)
			if image := original.ViewData(original.Images[0].BufferView); bytes.Contains(mustLoad(t, between).Data[0], image) {
				t.Error("the image is still in the buffer")
			}
			back, log := mustRepack(t, between, Binary)
			testkit.Warns(t, log)
			if asset := member(t, back, "asset"); strings.Count(asset, "meshferry") != 1 || !strings.Contains(asset, "Blender") && !strings.Contains(asset, "© nobody") {
				t.Errorf("the asset is %s", asset)
			}
			for _, key := range []string{"accessors", "meshes", "nodes", "materials", "animations", "extensions"} {
				testkit.Equal(t, member(t, back, key), member(t, glb, key))
			}
			result := mustLoad(t, back)
			testkit.Equal(t, fmt.Sprint(len(result.BufferViews), result.Images), fmt.Sprint(len(original.BufferViews), original.Images))
			for i := range original.BufferViews {
				testkit.Equal(t, string(result.ViewData(document.RefTo(i))), string(original.ViewData(document.RefTo(i))))
			}
			testkit.Validate(t, append(between, back...)...)
		}
	}
}

func TestImageInTheLastViewLeavesNoTrace(t *testing.T) {
	glb, _ := mustRepack(t, filesOf(textured(t, `{"uri": "a.png"}`), "a.png", string(onePixel(1, 1, 1))), Binary)
	separate, _ := mustRepack(t, glb, Separate)
	a := mustLoad(t, separate)
	testkit.Equal(t, len(a.BufferViews), "3")
	testkit.Equal(t, string(a.Data[0]), string(quadBuffer))
}

func TestUnknownContentStaysAsWritten(t *testing.T) {
	const odd = `{"ACME_x":{"big":12345678901234567890,"z":1.0,"uri":"data:,kept","a":"<\u00e9>"}}`
	files, log := mustRepack(t, filesOf(edited(t, `"scenes"`, `"extensions": `+odd+`, "scenes"`,
		`"byteLength": 12`, `"byteLength": 12, "extras": 5`, `"uri"`, `"name": "B", "uri"`)), Binary)
	testkit.Warns(t, log)
	testkit.Equal(t, member(t, files, "extensions"), odd)
	testkit.Equal(t, member(t, files, "buffers"), `[{"name":"B","byteLength":68}]`)
	testkit.Equal(t, string(mustLoad(t, files).BufferViews[1].Extras), "5")
}

func TestBuffersAreMergedAndMeshoptFollows(t *testing.T) {
	text := strings.NewReplacer(`"buffer": 0`, `"buffer": 2`, `"buffer": 1`, `"buffer": 0`,
		`"buffers": [`, `"buffers": [{"byteLength": 48, "extensions": {"EXT_meshopt_compression": {"fallback": true}}},
		{"byteLength": 3, "uri": "data:,a%20c"},`).Replace(edited(t, `{"buffer": 0, "byteLength": 48}`, meshoptView))
	text = strings.Replace(text, `"byteLength": 8}`, `"byteLength": 8}, {"buffer": 1, "byteLength": 3}`, 1)
	files, _ := mustRepack(t, filesOf(text), Binary)
	a := mustLoad(t, files)
	testkit.Equal(t, a.Data, fmt.Sprint([][]byte{append([]byte("a c\x00"), quadBuffer...), nil}))
	testkit.Equal(t, fmt.Sprint(a.BufferViews[0].Buffer.Index(), a.BufferViews[0].Extensions.EXT.Span), fmt.Sprint(1, document.Span{Buffer: document.RefTo(0), ByteOffset: 8, ByteLength: 40}))
	testkit.Equal(t, string(a.ViewData(document.RefTo(1))), string(quadBuffer[48:60]))
}

func textured(t testing.TB, images string) string {
	return edited(t, `"scenes"`, `"images": [`+images+`], "textures": [{"source": 0}], "materials": [{"normalTexture": {"index": 0}}], "scenes"`)
}

func TestImagesThatGLTFDoesNotAllow(t *testing.T) {
	var bitmap bytes.Buffer
	if err := bmp.Encode(&bitmap, &image.Gray{Pix: []byte{77}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}); err != nil {
		t.Fatal(err)
	}
	const flatNormal = "128 128 255"
	for uri, want := range map[string][2]string{
		"a.bmp": {"texture-converted", "77 77 77"}, "notes.txt": {"unreadable-texture", flatNormal}, "cut.png": {"unreadable-texture", flatNormal},
		"gone.png": {"missing-texture", flatNormal}, "https://example.com/b.png": {"missing-texture", flatNormal},
		"data:image/png;base64,!": {"unreadable-texture", flatNormal},
	} {
		t.Run(uri, func(t *testing.T) {
			files, log := mustRepack(t, filesOf(textured(t, `{"uri": "`+uri+`"}`),
				"a.bmp", bitmap.String(), "notes.txt", "private", "cut.png", string(onePixel(1, 1, 1)[:20])), Binary)
			testkit.Warns(t, log, want[0])
			a := mustLoad(t, files)
			picture, err := png.Decode(bytes.NewReader(a.ViewData(a.Images[0].BufferView)))
			if err != nil || bytes.Contains(files[0].Data, []byte("private")) {
				t.Fatal("the image is not a PNG: ", err)
			}
			r, g, b, _ := picture.At(0, 0).RGBA()
			testkit.Equal(t, fmt.Sprint(r>>8, g>>8, b>>8), want[1])
			testkit.Validate(t, files...)
		})
	}
}

func TestMissingImageLeavesItsExtension(t *testing.T) {
	text := strings.Replace(textured(t, `{"uri": "a.webp"}`), `[{"source": 0}]`,
		`[{"extensions": {"EXT_texture_webp": {"source": 0}}}], "extensionsUsed": ["EXT_texture_webp"]`, 1)
	files, log := mustRepack(t, filesOf(text), Binary)
	testkit.Equal(t, member(t, files, "textures"), `[{"source":0}]`)
	testkit.Equal(t, log.Missing(), "[a.webp]")
	testkit.Validate(t, files...)
}

func TestImageFileNamedTwiceIsStoredOnce(t *testing.T) {
	source := filesOf(textured(t, `{"uri": "a.png"}, {"uri": "./a.png"}`), "a.png", string(onePixel(1, 1, 1)))
	glb, _ := mustRepack(t, source, Binary)
	testkit.Equal(t, member(t, glb, "images"), `[{"mimeType":"image/png","bufferView":3},{"mimeType":"image/png","bufferView":3}]`)
	separate, _ := mustRepack(t, source, Separate)
	testkit.Equal(t, member(t, separate, "images"), `[{"mimeType":"image/png","uri":"out_a.png"},{"mimeType":"image/png","uri":"out_a.png"}]`)
}

func TestImageOfAnUnknownExtensionStays(t *testing.T) {
	files, log := mustRepack(t, filesOf(edited(t, `"scenes"`, `"images": [{"uri": "data:,acme", "mimeType": "image/x-acme"}], "scenes"`)), Binary)
	testkit.Warns(t, log)
	testkit.Equal(t, string(mustLoad(t, files).ViewData(document.RefTo(3))), "acme")
}

func TestSummaryAgreesWithTheScene(t *testing.T) {
	text := testkit.Fixture(t, "gltf/blender_rig.glb")
	s, log := format.Read(t, text)
	testkit.Warns(t, log)
	_, got, _ := loadAndRepack(setOf(filesOf(text)), format.File, Binary, &diag.Log{})
	want := mesh.Summarize(s)
	testkit.Equal(t, got.Counts, fmt.Sprint(want.Counts))
	testkit.Equal(t, fmt.Sprintf("%.3f", got.Size), "[1.000 2.000 1.000]")
}

func TestBytesThatNoViewUsesAreNotTaken(t *testing.T) {
	secret := strings.Repeat("private ", 40)
	for name, text := range map[string]string{
		"an unused buffer": edited(t, `"}],`, `"}, {"uri": "notes.txt", "byteLength": 320}],`),
		"around a view": edited(t, `"}],`, `"}, {"uri": "notes.txt", "byteLength": 320}],`,
			`"byteLength": 8}`, `"byteLength": 8}, {"buffer": 1, "byteOffset": 7, "byteLength": 1}`),
	} {
		files, log := mustRepack(t, filesOf(text, "notes.txt", secret), Binary)
		if testkit.Warns(t, log, "unused-dropped"); bytes.Contains(files[0].Data, []byte("ate")) {
			t.Errorf("%s: the output has bytes of the side file", name)
		}
		testkit.Equal(t, len(mustLoad(t, files).Buffers), "1")
	}
	_, log := format.Read(t, edited(t, `"}],`, `"}, {"uri": "notes.txt", "byteLength": 320}, {"uri": "gone.bin", "byteLength": 1}],`), "notes.txt", secret)
	testkit.Equal(t, append(log.Used(), log.Missing()...), "[]")
}

func TestSpecularGlossinessGetsAFallback(t *testing.T) {
	const glossy = `{"extensions": {"KHR_materials_pbrSpecularGlossiness": {"glossinessFactor": 0.75, `
	files, log := mustRepack(t, filesOf(edited(t, `"scenes"`, `"extensionsUsed": ["KHR_materials_pbrSpecularGlossiness"],
		"extensionsRequired": ["KHR_materials_pbrSpecularGlossiness"], "materials": [`+
		glossy+`"diffuseFactor": [1, 0, 0, 1]}}}, `+glossy+`"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.5, 0]}}}], "scenes"`)), Binary)
	testkit.Warns(t, log, "spec-gloss-fallback")
	a := mustLoad(t, files)
	for i, want := range []string{"colour [1 0 0 1], metallic 0, roughness 0.25", "colour [1 0.5 0 1], metallic 1, roughness 0.25"} {
		pbr := a.Materials[i].PBR
		testkit.Equal(t, fmt.Sprintf("colour %v, metallic %v, roughness %v", *pbr.BaseColorFactor, *pbr.MetallicFactor, *pbr.RoughnessFactor), want)
		testkit.Equal(t, document.SortedKeys(a.Materials[i].Extensions), "[KHR_materials_pbrSpecularGlossiness]")
	}
	testkit.Equal(t, a.ExtensionsRequired, "[]")
	testkit.Validate(t, files...)
}
