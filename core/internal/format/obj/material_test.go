package obj

import (
	"fmt"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

const texturedTriangle = square + "vt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"

func look(m *scene.Material) string {
	return fmt.Sprintf("%s %.3g metallic %.3g roughness %.3g emissive %.3g", m.Name, m.BaseColor, m.Metallic, m.Roughness, m.Emissive)
}

func readMaterial(t *testing.T, library string) (*scene.Material, *diag.Log) {
	t.Helper()
	s, log := format.Read(t, "mtllib lib/a.mtl\n"+texturedTriangle, "lib/a.mtl", library)
	return s.Materials()[0], log
}

func TestMaterialValues(t *testing.T) {
	for _, c := range []struct{ statements, want, warning string }{
		{"", "m [1 1 1 1] metallic 0 roughness 0.5 emissive [0 0 0]", ""},
		{"KD 0.5", "[0.5 0.5 0.5 1]", ""},
		{"Kd 0 0 0\nmap_Kd a.png", "[1 1 1 1]", ""},
		{"Kd 1 0,5 7\nmap_Kd a.png", "[1 0.5 1 1]", ""},
		{"Tr 0.25", "[1 1 1 0.75]", ""},
		{"d -halo 0.5\nTr 0.25", "[1 1 1 0.5]", ""},
		{"d 0\nmap_d a.png", "[1 1 1 1]", ""},
		{"d 0", "[1 1 1 0]", "mtl-invisible"},
		{"Tr 1", "[1 1 1 1]", "mtl-transparency-as-opacity"},
		{"Ns 1000\nKa 1 1 1\nillum 3", "metallic 0 roughness 0 ", ""},
		{"Ns 1000\nKs 0 0 0", "roughness 1 ", ""},
		{"Ns 1000\nPr 0.3\nPm 0.6", "metallic 0.6 roughness 0.3", ""},
		{"Pr 0\nmap_Pr r.png\nmap_Pm m.png", "metallic 1 roughness 1", ""},
		{"Ke 0 0 0\nmap_Ke e.png", "emissive [1 1 1]", ""},
		{"Ke 4 2 0", "emissive [4 2 0]", ""},
		{"Kd spectral sun.rfl", "[1 1 1 1]", "mtl-unknown-statement"},
		{"Kd nan 0 0", "[1 1 1 1]", "mtl-unknown-statement"},
		{"aniso 0.5", "m", "mtl-anisotropy-dropped"},
		{"map_Kd a.png\nmap_Ka a.png", "m", ""},
		{"map_Ks s.png", "m", "mtl-map-dropped"},
		{"map_Kd -mm 0 2 a.png", "m", "mtl-map-option-dropped"},
	} {
		material, log := readMaterial(t, "newmtl m\n"+c.statements)
		if !strings.Contains(look(material), c.want) {
			t.Errorf("%q gives %s, want %s", c.statements, look(material), c.want)
		}
		testkit.Warns(t, log, strings.Fields(c.warning)...)
	}
}

func TestClearcoatAndSheen(t *testing.T) {
	material, _ := readMaterial(t, "newmtl m\nPc 0.5\nPcr 0.25\nPs 1\n")
	testkit.Equal(t, material.Extensions["KHR_materials_clearcoat"], "map[clearcoatFactor:0.5 clearcoatRoughnessFactor:0.25]")
	testkit.Equal(t, material.Extensions["KHR_materials_sheen"]["sheenColorFactor"], "[1 1 1]")
}

func TestMapsFillSlots(t *testing.T) {
	const maps = "newmtl m\nmap_Kd c.png\nmap_d c.png\nmap_Ns g.png\nrefl -type sphere r.png\nmap_Bump -bm 0.5 b.png\n"
	material, log := readMaterial(t, maps)
	textures := &material.Textures
	testkit.Equal(t, *textures[scene.BaseColorSlot].Image, fmt.Sprint(scene.Image{Name: "c", Paths: []string{"c.png"}, Referrer: "lib/a.mtl"}))
	if textures[scene.OpacitySlot].Image != textures[scene.BaseColorSlot].Image {
		t.Error("one file became two images")
	}
	if !textures[scene.RoughnessSlot].Invert {
		t.Error("a map of shininess is not inverted")
	}
	if !textures[scene.NormalSlot].MayBeHeight {
		t.Error("a bump map is taken for normals unseen")
	}
	testkit.Equal(t, material.NormalScale, "0.5")
	testkit.Warns(t, log, "mtl-map-dropped")

	material, log = readMaterial(t, "# Blender MTL File\n"+maps)
	if material.Textures[scene.RoughnessSlot].Invert {
		t.Error("Blender's map of roughness is inverted")
	}
	testkit.Equal(t, material.Textures[scene.MetallicSlot].Image.Name, "r")
	testkit.Warns(t, log)
}

func TestMapFileNames(t *testing.T) {
	for statement, want := range map[string]string{
		`wood  grain.png`:                       "wood  grain.png",
		`-s 1 1 1 -o 0 0 -blendu off 1 old.png`: "1 old.png",
		`-s 2 2.png`:                            "2.png",
		`"C:\My Maps\-s 1.png" -bm 1`:           `C:\My Maps\-s 1.png`,
		`-dark #2.png # a comment`:              "-dark #2.png",
		`-bm 1`:                                 "",
	} {
		testkit.Equal(t, parseMap(statement).file, want)
	}
}

func TestMapTransformIsInGLTFSpace(t *testing.T) {
	material, _ := readMaterial(t, "newmtl m\nmap_Kd -clamp on -s 2 0.5 1 -o 0.125 0.25 0 a.png\n")
	texture := material.Textures[scene.BaseColorSlot]
	testkit.Equal(t, texture.Sampler.WrapV, fmt.Sprint(scene.WrapClamp))
	// The MTL maps v = 1 to 0.75. From the top, that is 0 to 0.25.
	testkit.Equal(t, *texture.Transform, "{[0.125 0.25] 0 [2 0.5]}")
}

func TestFindingLibraries(t *testing.T) {
	side := []string{"a b.mtl", "", "c.mtl", "", "sub/d.mtl", "", "e.mtl f.mtl", "", "model.mtl", ""}
	for statement, want := range map[string]string{
		"mtllib a b.mtl c.mtl":         "[a b.mtl c.mtl] []",
		`mtllib "a b.mtl" "gone.mtl"`:  "[a b.mtl] [gone.mtl]",
		`mtllib C:\Work\sub\D.MTL`:     "[sub/d.mtl] []",
		"mtllib e.mtl f.mtl":           "[e.mtl f.mtl] []",
		"mtllib c.mtl\nmtllib ./c.mtl": "[c.mtl] []",
		"mtllib renamed.mtl":           "[model.mtl] []",
		"":                             "[model.mtl] []",
	} {
		_, log := format.Read(t, statement+"\n"+texturedTriangle, side...)
		testkit.Equal(t, fmt.Sprint(log.Used(), log.Missing()), want)
	}
}

func TestMaterialsThatAreNotDefined(t *testing.T) {
	s, log := format.Read(t, "mtllib gone.mtl\n"+texturedTriangle)
	testkit.Equal(t, len(s.Materials()), "0")
	testkit.Warns(t, log, "missing-material-library")

	const more = "usemtl other\nf 1 2 4\nusemtl (null)\nf 2 3 4\n"
	s, _ = format.Read(t, "mtllib gone.mtl\n"+texturedTriangle+more)
	testkit.Equal(t, []any{s.Materials()[0].Name, s.Materials()[1].Name, s.Primitives()[2].Material}, "[m other <nil>]")

	s, log = format.Read(t, texturedTriangle+more, "model.mtl", `newmtl "M"`)
	testkit.Equal(t, s.Materials()[0].Name, "M")
	testkit.Warns(t, log, "missing-material")

	s, _ = format.Read(t, "mtllib model.mtl\n"+square+"f 1 2 3\n", "model.mtl", "newmtl only")
	testkit.Equal(t, s.Materials()[0].Name, "only")
}
