package collada

import (
	"fmt"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

const (
	imageFile = "<init_from>wood.png</init_from>"
	binding   = `<instance_material symbol="symbol" target="#m"><bind_vertex_input semantic="uv" input_set="5"/></instance_material>`
	woodMap   = `<texture texture="sampler" texcoord="uv"/>`
)

func bound(bindings string) string {
	return `<instance_geometry url="#g"><bind_material><technique_common>` + bindings + `</technique_common></bind_material></instance_geometry>`
}

// painted has a triangle with the UV sets 1 and 5.
func painted(tool, technique string) string {
	return document(writtenBy(tool)+`<library_images><image id="wood">`+imageFile+`</image><image id="mask"><init_from>mask.png</init_from></image></library_images>
		<library_effects><effect id="m"><profile_COMMON>
		<newparam sid="surface"><surface><init_from>wood</init_from></surface></newparam>
		<newparam sid="sampler"><sampler2D><source>surface</source><wrap_s>CLAMP</wrap_s></sampler2D></newparam>
		<newparam sid="new"><sampler2D><instance_image url="#wood"/></sampler2D></newparam>
		<newparam sid="amount"><float>0.25</float></newparam><newparam sid="tint"><float4>1 1 1 1</float4></newparam>
		<technique>`+technique+`</technique></profile_COMMON></effect></library_effects>
		<library_materials><material id="m" name="Paint"><instance_effect url="#m"><setparam ref="tint"><float4>0 1 0 1</float4></setparam></instance_effect></material></library_materials>`+
		geometry("g", "1 0 0 0 2 0 0 0 3", floats("uv", 2, "0 0 1 0 0 1")+`<triangles material="symbol">`+byVertex+
			`<input semantic="TEXCOORD" source="#uv" set="1"/><input semantic="TEXCOORD" source="#uv" set="5"/><p>0 1 2</p></triangles>`),
		nodeOf("n", bound(binding)))
}

func phong(properties string) string { return "<phong>" + properties + "</phong>" }

func TestShadingModels(t *testing.T) {
	grey := "<diffuse><color>0.5 0.5 0.5 1</color></diffuse>"
	for _, test := range []struct{ tool, technique, want string }{
		{"SketchUp 15", "<lambert>" + grey + "</lambert>", "[0.21 0.21 0.21 1] glow [0 0 0] rough 1 map[]"},
		{"Blender 3.4", phong(grey + "<emission><color>2 0 0 1</color></emission><specular><color>1 1 1 1</color></specular><shininess><float>30</float></shininess>"),
			"[0.5 0.5 0.5 1] glow [2 0 0] rough 0.5 map[]"},
		{"", `<blinn><diffuse><param ref="tint"/></diffuse></blinn>`, "[0 1 0 1] glow [0 0 0] rough 1 map[]"},
		{"", "<constant><emission><color>0 0 1 1</color></emission></constant>", "[0 0 1 1] glow [0 0 0] rough 0.5 map[KHR_materials_unlit:map[]]"},
		{"SketchUp 15", `<constant><transparent opaque="A_ONE"><color>0 0 0 1</color></transparent></constant>`, "[0 0 0 1] glow [0 0 0] rough 0.5 map[KHR_materials_unlit:map[]]"},
	} {
		s, log := format.Read(t, painted(test.tool, test.technique))
		m := s.Materials()[0]
		testkit.Equal(t, fmt.Sprintf("%.2g glow %.2g rough %.2g %v", m.BaseColor, m.Emissive, m.Roughness, m.Extensions), test.want)
		testkit.Warns(t, log)
	}
	_, log := format.Read(t, strings.ReplaceAll(painted("", phong("")), "profile_COMMON", "profile_GLSL"))
	testkit.Warns(t, log, "collada-shader-dropped")
}

func TestEachExportersTransparency(t *testing.T) {
	for _, test := range []struct{ tool, mode, color, amount, want, warning string }{
		{"Maya", "A_ONE", "0 0 0 1", "<float>1</float>", "1", ""},
		{"Blender 3.4", "A_ONE", "0 0 0 0.5", "", "0.5", ""},
		{"Blender 2.79", "", "", "<float>0.3</float>", "0.3", ""},
		{"", "", "1 1 1 0.5", `<param ref="amount"/>`, "0.125", ""},
		{"Mixamo", "RGB_ZERO", "0 0 0 1", "<float>1</float>", "1", ""},
		{"SketchUp 15", "RGB_ZERO", "0.25 0.25 0.25 1", "", "0.75", ""},
		{"", "A_ZERO", "1 1 1 0.25", "<float>1</float>", "0.75", ""},
		{"", "RGB_ONE", "0.5 0.5 0.5 1", "<float>0.5</float>", "0.25", ""},
		{"Unheard of", "", "1 1 1 1", "<float>0</float>", "1", ""},
		{"Google SketchUp 6.0.515", "", "1 1 1 1", "<float>0.25</float>", "0.75", ""},
		{"VCGLib | MeshLab", "", "0 0 0 1", "<float>1</float>", "1", ""},
		{"FBX COLLADA exporter", "RGB_ZERO", "1 1 1 1", "<float>1</float>", "1", "collada-invisible-material"},
	} {
		properties := ""
		if test.color != "" {
			properties = `<transparent opaque="` + test.mode + `"><color>` + test.color + `</color></transparent>`
		}
		if test.amount != "" {
			properties += "<transparency>" + test.amount + "</transparency>"
		}
		s, log := format.Read(t, painted(test.tool, phong(properties)))
		if got := fmt.Sprintf("%.3g", s.Materials()[0].BaseColor[3]); got != test.want {
			t.Errorf("%s from %s has an opacity of %s, want %s", properties, test.tool, got, test.want)
		}
		testkit.Warns(t, log, strings.Fields(test.warning)...)
	}
}

func TestOpacityMaps(t *testing.T) {
	for _, test := range []struct{ tool, image, inverted string }{{"Maya", "mask", "true"}, {"Maya", "wood", "false"}, {"FBX COLLADA exporter", "mask", "false"}} {
		s, _ := format.Read(t, painted(test.tool, phong(`<diffuse>`+woodMap+`</diffuse><transparent opaque="RGB_ZERO"><texture texture="`+test.image+`"/></transparent>`)))
		testkit.Equal(t, s.Materials()[0].Textures[scene.OpacitySlot].Invert, test.inverted)
	}
}

func TestTexturesAndExtras(t *testing.T) {
	s, log := format.Read(t, painted("", phong(`<diffuse><texture texture="sampler" texcoord="uv"><extra><technique profile="MAYA">
		<repeatU>2</repeatU><offsetV>0.25</offsetV><mirrorV>TRUE</mirrorV></technique></extra></texture></diffuse>
		<specular><texture texture="mask"/></specular><emission><texture texture="nowhere"/></emission>`)+
		`<extra><technique profile="FCOLLADA"><double_sided>1</double_sided><bump><texture texture="new" texcoord="other"/></bump></technique></extra>`))
	m := s.Materials()[0]
	color, bump := m.Textures[scene.BaseColorSlot], m.Textures[scene.NormalSlot]
	testkit.Equal(t, *color.Transform, "{[0 -0.25] 0 [2 1]}")
	testkit.Equal(t, color.Sampler, fmt.Sprint(scene.Sampler{WrapU: scene.WrapClamp, WrapV: scene.WrapMirror}))
	testkit.Equal(t, []int{color.UVSet, bump.UVSet, len(s.Images())}, "[1 0 1]")
	if !bump.MayBeHeight || !m.DoubleSided {
		t.Errorf("the material is %+v, and its bump map %+v", m, bump)
	}
	testkit.Warns(t, log, "collada-broken-link", "collada-texture-dropped")
}

func TestBindings(t *testing.T) {
	text := painted("", phong("<diffuse>"+woodMap+"</diffuse>"))
	for bindings, want := range map[string]string{
		binding: "[1 1]",
		strings.Replace(binding, `"5"`, `"1"`, 1):            "[1 0]",
		strings.Replace(binding, `"5"`, `"9"`, 1):            "[1 0]",
		`<instance_material symbol="misspelt" target="#m"/>`: "[1 0]",
	} {
		s, _ := format.Read(t, strings.Replace(text, "</visual_scene>", nodeOf("second", bound(bindings))+"</visual_scene>", 1))
		var sets []int
		for _, node := range s.Roots {
			sets = append(sets, node.Mesh.Primitives[0].Material.Textures[scene.BaseColorSlot].UVSet)
		}
		testkit.Equal(t, sets, want)
		testkit.Equal(t, len(s.Geometries()), "1")
	}
}

func TestLooseEdgesDoNotTakeTheOnlyMaterial(t *testing.T) {
	s, _ := format.Read(t, strings.Replace(painted("", phong("")), "</mesh>", "<lines>"+byVertex+"<p>0 1</p></lines></mesh>", 1))
	if faces, edges := s.Primitives()[0], s.Primitives()[1]; faces.Material == nil || edges.Material != nil {
		t.Errorf("the faces have the material %v, and the edges %v", faces.Material, edges.Material)
	}
}

func TestImages(t *testing.T) {
	text := painted("", phong("<diffuse>"+woodMap+"</diffuse>"))
	for written, want := range map[string]string{
		`<init_from>file:///C:\My%20Art\a.png</init_from>`:        `[C:\My Art\a.png C:\My%20Art\a.png] ""`,
		`<init_from>file://./100%.png</init_from>`:                `[./100%.png] ""`,
		`<init_from> <ref>../a&amp;b.tga</ref> </init_from>`:      `[../a&b.tga] ""`,
		`<init_from><hex format="PNG">41 42 43</hex></init_from>`: `[] "ABC"`,
	} {
		s, _ := format.Read(t, strings.Replace(text, imageFile, written, 1))
		testkit.Equal(t, fmt.Sprintf("%v %q", s.Images()[0].Paths, s.Images()[0].Data), want)
	}
}

func TestArchives(t *testing.T) {
	text := painted("", phong("<diffuse>"+woodMap+"</diffuse>"))
	s, log := format.Read(t, testkit.Archive("manifest.xml", "<dae_root>./in/my%20model.dae#scene</dae_root>",
		"first.dae", "", "in/my model.dae", text, "in/Wood.PNG", "pixels"))
	testkit.Equal(t, string(s.Images()[0].Data), "pixels")
	testkit.Warns(t, log, "collada-skipped")

	s, log = format.Read(t, testkit.Archive("models/only.DAE", text, "images/wood.png", "pixels"))
	testkit.Equal(t, string(s.Images()[0].Data), "pixels")
	testkit.Warns(t, log)
}
