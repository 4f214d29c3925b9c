package gltf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestAccessorKinds(t *testing.T) {
	const sparse = `"sparse": {"count": 1, "indices": {"bufferView": 0, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 4}}`
	for _, c := range []struct {
		data           []byte
		view, accessor string
		want           string
	}{
		{pack([]float32{9, 1, 2, 9, 3, 4}), `"byteStride": 12,`, `"bufferView": 0, "byteOffset": 4, "componentType": 5126`, "[1 2 3 4]"},
		{pack([]int8{-128, 127, 9, 9, -127, 0}), `"byteStride": 4,`, `"bufferView": 0, "componentType": 5120, "normalized": true`, "[-1 1 -1 0]"},
		{pack([]uint8{255, 51, 0, 0}), "", `"bufferView": 0, "componentType": 5121, "normalized": true`, "[1 0.2 0 0]"},
		{pack([]int16{-32768, 32767, 0, 0}), "", `"bufferView": 0, "componentType": 5122, "normalized": true`, "[-1 1 0 0]"},
		{pack([]int16{-300, 7, 0, 1}), "", `"bufferView": 0.0, "componentType": 5.122e3`, "[-300 7 0 1]"},
		{pack([]uint16{65535, 0, 13107, 0}), "", `"bufferView": 0, "componentType": 5123, "normalized": true`, "[1 0 0.2 0]"},
		{pack([]uint32{70000, 1, 2, 3}), "", `"bufferView": 0, "componentType": 5125`, "[70000 1 2 3]"},
		{pack([]uint8{0}), "", `"componentType": 5126`, "[0 0 0 0]"},
		{pack([]uint8{1, 0, 0, 0, 5, 6}), "", `"componentType": 5121, ` + sparse, "[0 0 5 6]"},
		{pack([]uint8{1, 2, 3, 4, 5, 6}), "", `"bufferView": 0, "componentType": 5121, ` + sparse, "[1 2 5 6]"},
	} {
		a := mustLoad(t, filesOf(documentWith(c.data, fmt.Sprintf(
			`"bufferViews": [{%s "buffer": 0, "byteLength": %d}], "accessors": [{"type": "VEC2", "count": 2, %s}]`, c.view, len(c.data), c.accessor))))
		values, _ := a.Floats(document.RefTo(0))
		testkit.Equal(t, values, c.want)
	}
}

func TestModesBecomeLists(t *testing.T) {
	for mode, want := range map[int]string{
		document.ModePoints: "2 [0 1 2 3]", document.ModeLines: "1 [0 1 2 3]", document.ModeLineLoop: "1 [0 1 1 2 2 3 3 0]", document.ModeLineStrip: "1 [0 1 1 2 2 3]",
		document.ModeTriangleStrip: "0 [0 1 2 1 3 2]", document.ModeTriangleFan: "0 [0 1 2 0 2 3]",
	} {
		s, _ := format.Read(t, edited(t, `"indices": 1`, fmt.Sprint(`"mode": `, mode)))
		testkit.Equal(t, fmt.Sprint(s.Geometries()[0].Mode, s.Geometries()[0].Indices), want)
	}
}

func TestPrimitivesTakeTheirPartOfSharedVertices(t *testing.T) {
	s, _ := format.Read(t, edited(t,
		`"max": [1]}`, `"max": [1]}, {"bufferView": 1, "byteOffset": 6, "componentType": 5123, "type": "SCALAR", "count": 3},
		{"componentType": 5126, "type": "VEC3", "count": 4, "sparse": {"count": 2,
		"indices": {"bufferView": 1, "byteOffset": 8, "componentType": 5123}, "values": {"bufferView": 0, "byteOffset": 24}}}`,
		`"indices": 1}`, `"indices": 1, "targets": [{}]}, {"attributes": {"POSITION": 0}, "indices": 3, "targets": [{"POSITION": 4}]}`))
	part := s.Geometries()[1]
	testkit.Equal(t, testkit.Corners(part, scene.Position), "0 2 0, 1 0 0, 1 2 0")
	testkit.Equal(t, fmt.Sprint(part.VertexCount(), part.Targets), "3 [{[0 2] [0 2 0 1 2 0] [] []}]")
}

func TestMatrixIsDecomposed(t *testing.T) {
	s, log := format.Read(t, edited(t, `"mesh": 0`, `"mesh": 0, "matrix": [-2,0,0,0, 0,3,0,0, 0,0,4,0, 5,6,7,1]`))
	testkit.Equal(t, fmt.Sprint(s.Roots[0].Translation, s.Roots[0].Scale), "[5 6 7] [-2 3 4]")
	testkit.Warns(t, log)
}

func TestWhatHasNoSceneIsStillShown(t *testing.T) {
	for _, text := range []string{
		edited(t, `, "scenes": [{"nodes": [0]}]`, ""),
		edited(t, `"nodes": [{"name": "Würfel", "mesh": 0}], "scenes": [{"nodes": [0]}]`, `"nodes": []`),
	} {
		s, log := format.Read(t, text)
		testkit.Equal(t, len(s.Roots), "1")
		testkit.Warns(t, log)
	}
	s, log := format.Read(t, edited(t, `"mesh": 0}]`, `"mesh": 0, "skin": 0}, {"name": "Armature", "children": [2]}, {}], "skins": [{"joints": [2]}]`))
	testkit.Equal(t, s.Roots[1].Name, "Armature")
	testkit.Warns(t, log, "joint-adopted")
}

func TestInstancesAreNodesInASceneAndInstancesAgainInAFile(t *testing.T) {
	s, log := format.Read(t, edited(t, `"mesh": 0`, `"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "_ID": 0}}}`))
	testkit.Warns(t, log)
	last := s.Roots[0].Children[3]
	if testkit.Equal(t, last.Translation, "[1 2 0]"); s.Roots[0].Mesh != nil || last.Mesh == nil {
		t.Error("the mesh did not move from the node to its instances")
	}
	last.Scale[1] = 3
	files := mustWrite(t, s, "m", Binary)
	testkit.Equal(t, member(t, files, "nodes"),
		`[{"name":"Würfel","mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":2,"SCALE":3,"_ID":4}}}}]`)
	back, _ := format.Read(t, string(files[0].Data))
	sameScenes(t, back, s)
	testkit.Validate(t, files...)
}

func TestPointerToANodeIsAChannel(t *testing.T) {
	s, log := format.Read(t, edited(t, `"max": [1]}`, `"max": [1]}, {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2}`,
		`"scenes"`, `"animations": [{"samplers": [{"input": 2, "output": 3}], "channels": [
		{"sampler": 0, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/0/scale"}}}},
		{"sampler": 0, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/emissiveFactor"}}}}
		]}], "scenes"`))
	channel := s.Clips[0].Channels[0]
	testkit.Equal(t, fmt.Sprintln(channel.Node.Name, document.PathNames[channel.Path], channel.Values), "Würfel scale [0 0 0 1 0 0]\n")
	testkit.Warns(t, log, "channel-dropped")
}

func TestMaterialsOfOtherExporters(t *testing.T) {
	s, _ := format.Read(t, edited(t, `"indices": 1`, `"indices": 1, "material": 0`, `"scenes"`, `"images": [{"uri": "maps/a%20b.webp"}],
		"textures": [{"extensions": {"EXT_texture_webp": {"source": 0}}}], "materials": [{"extensions": {"KHR_materials_pbrSpecularGlossiness": {
		"glossinessFactor": 0.25, "diffuseTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"texCoord": 2}}}}}}], "scenes"`))
	base := s.Materials()[0].AllTextures()[0]
	testkit.Equal(t, fmt.Sprintf("%v %q", base.UVSet, base.Image.Paths), `2 ["maps/a b.webp" "maps/a%20b.webp"]`)
}

func TestLossesAreNamed(t *testing.T) {
	for _, c := range []struct{ old, replacement, code, subject string }{
		{`"scenes"`, `"extensionsUsed": ["KHR_xmp_json_ld"], "scenes"`, "extension-dropped", "KHR_xmp_json_ld"},
		{`"scenes"`, `"materials": [{}], "scenes"`, "unused-dropped", "materials"},
		{`"mesh": 0}`, `"mesh": 0}, {}`, "unused-dropped", "nodes"},
		{`"count": 6`, `"count": 6, "extras": {"a": 1}`, "extras-dropped", "accessors"},
		{`"POSITION": 0`, `"POSITION": 0, "BINORMAL": 0`, "attribute-dropped", "BINORMAL"},
		{`"POSITION": 0`, `"POSITION": 0, "TEXCOORD_0": 0`, "attribute-dropped", "TEXCOORD_0"},
		{`"indices": 1`, `"indices": 1, "targets": [{"COLOR_0": 0}]`, "morph-dropped", "COLOR_0"},
		{`"mesh": 0`, `"mesh": 0, "matrix": [1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1]`, "shear-dropped", "Würfel"},
	} {
		_, log := format.Read(t, edited(t, c.old, c.replacement))
		if testkit.Warns(t, log, c.code); !strings.Contains(fmt.Sprint(log.Warnings()), c.subject) {
			t.Errorf("%v does not name %s", log.Warnings(), c.subject)
		}
	}
}

const meshoptView = `{"buffer": 1, "byteLength": 48, "byteStride": 12, "extensions": {"EXT_meshopt_compression":
	{"buffer": 0, "byteOffset": 4, "byteLength": 40, "byteStride": 12, "count": 4, "mode": "ATTRIBUTES"}}}`

func TestSceneRefusesAnUnknownRequiredExtension(t *testing.T) {
	format.Refuses(t, edited(t, `"scenes"`, `"extensionsRequired": ["ACME_warp"], "scenes"`), diag.CodeUnsupported, "ACME_warp")
}

func TestAccessorsOfNoElementsAreLeftOut(t *testing.T) {
	withEmpty := func(changes ...string) string {
		return edited(t, append(changes, `"byteLength": 8}`, `"byteLength": 8}, {"buffer": 0, "byteOffset": 68, "byteLength": 0}`, `"max": [1]}`,
			`"max": [1]}, {"bufferView": 3, "componentType": 5126, "type": "VEC3", "count": 0}, {"bufferView": 3, "componentType": 5123, "type": "SCALAR", "count": 0}`)...)
	}
	for _, c := range [][3]string{
		{`"indices": 1}`, `"indices": 1}, {"attributes": {"POSITION": 3}, "indices": 1}`, "empty-mesh"},
		{`"indices": 1}`, `"indices": 1}, {"attributes": {"POSITION": 0}, "indices": 4}`, "empty-mesh"},
		{`"POSITION": 0`, `"POSITION": 0, "NORMAL": 3`, "attribute-dropped"},
		{`"scenes"`, `"animations": [{"samplers": [{"input": 4, "output": 3}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}], "scenes"`,
			"channel-dropped"},
	} {
		s, log := format.Read(t, withEmpty(c[0], c[1]))
		testkit.Warns(t, log, c[2])
		testkit.Equal(t, len(s.Geometries()), "1")
		repacking.Refuses(t, withEmpty(c[0], c[1]), diag.CodeMalformed, "no elements, which glTF forbids; use --rebuild")
	}
}

func TestSecondFormatLastsAsLongAsTheFirst(t *testing.T) {
	const ktx2 = "\xabKTX 20\xbb\r\n\x1a\n"
	s, log := format.Read(t, edited(t, `"indices": 1`, `"indices": 1, "material": 0`, `"scenes"`,
		`"images": [{"mimeType": "image/png", "uri": "`+dataURI(onePixel(1, 2, 3))+`"}, {"uri": "a.ktx2"}], "materials": [{"emissiveTexture": {"index": 0}}],
		"textures": [{"source": 0, "extensions": {"KHR_texture_basisu": {"source": 1}}}], "scenes"`), "a.ktx2", ktx2+strings.Repeat("\x00", 80))
	testkit.Warns(t, log)
	files := mustWrite(t, s, "m", Binary)
	testkit.Equal(t, member(t, files, "textures"), `[{"source":0,"extensions":{"KHR_texture_basisu":{"source":1}}}]`)
	testkit.Equal(t, member(t, files, "extensionsRequired"), "")

	s.Images()[0].Data = onePixel(3, 2, 1)
	files, _ = Write(s, "m", Binary, log)
	testkit.Equal(t, member(t, files, "textures"), `[{"source":0}]`)
	testkit.Warns(t, log, "texture-dropped")
}

func TestTextVariantsGiveTheSameModel(t *testing.T) {
	want, _ := format.Read(t, quad)
	variants := testkit.Variants(quad)
	variants["escapes"] = strings.NewReplacer("/", `\/`, "ü", `\u00fc`).Replace(quad)
	variants["no padding"] = strings.Replace(quad, `="`, `"`, 1)
	variants["upper case URI"] = edited(t, "data:application/gltf-buffer;base64", "DATA:;BASE64")
	for name, text := range variants {
		t.Run(name, func(t *testing.T) {
			got, _ := format.Read(t, text)
			sameScenes(t, got, want)
			if !Sniff([]byte(text), int64(len(text))) {
				t.Error("it is not taken for glTF")
			}
			repacked, _ := mustRepack(t, filesOf(text), Binary)
			got, _ = format.Read(t, string(repacked[0].Data))
			sameScenes(t, got, want)
		})
	}
}

func TestBufferFileIsFoundHoweverItIsSpelled(t *testing.T) {
	for uri, file := range map[string]string{"a%20%E2%9D%A4.bin": "a ❤.bin", "100%.bin": "100%.bin", "a%20b.bin": "a%20b.bin", "DATA.BIN": "sub/data.bin"} {
		_, log := format.Read(t, edited(t, dataURI(quadBuffer), uri), file, string(quadBuffer))
		testkit.Equal(t, log.Used(), "["+file+"]")
	}
}

func TestSniffLeavesOtherText(t *testing.T) {
	for _, text := range []string{"", `{"name": "x", "version": "1.0"}`, "v 0 0 0\n# \"accessors\""} {
		if Sniff([]byte(text), int64(len(text))) {
			t.Errorf("%q is taken for glTF", text)
		}
	}
}
