package collada

import (
	"fmt"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestUnitsAndAxes(t *testing.T) {
	for _, test := range []struct {
		asset, guess string
		low, high    vmath.Vec3
	}{
		{"", "", vmath.Vec3{}, vmath.Vec3{1, 2, 3}},
		{`<unit meter="0,01"/><up_axis> Z_UP </up_axis>`, "", vmath.Vec3{0, 0, -0.02}, vmath.Vec3{0.01, 0.03, 0}},
		{`<up_axis>X_UP</up_axis>`, "", vmath.Vec3{-2, 0, 0}, vmath.Vec3{0, 1, 3}},
		{`<unit meter="0"/>`, "unit", vmath.Vec3{}, vmath.Vec3{1, 2, 3}},
		{`<up_axis>up</up_axis>`, "up-axis", vmath.Vec3{}, vmath.Vec3{1, 2, 3}},
	} {
		s, log := format.Read(t, document("<asset>"+test.asset+"</asset>"+triangle, nodeOf("n", shown)))
		testkit.Spans(t, testkit.Rest(s), test.low, test.high)
		guessed := ""
		for _, guess := range log.Guesses {
			guessed += guess.Code
		}
		testkit.Equal(t, guessed, test.guess)
	}
}

func TestTheTransformStack(t *testing.T) {
	// Where the corner at (0, 2, 0) goes.
	for stack, want := range map[string]vmath.Vec3{
		`<translate>10 0 0</translate><rotate>0 0 2 90</rotate><scale>1 3 1</scale>`: {4, 0, 0},
		`<matrix>1 0 0 5  0 0 -1 6  0 1 0 7  0 0 0 1</matrix>`:                       {5, 6, 9},
		`<scale>3 1 1</scale><rotate>0 0 1 30</rotate>`:                              {-3, 1.7320508, 0},
		`<lookat>1 1 1  1 0 1  1 0 0</lookat>`:                                       {3, 1, 1},
		`<skew>45  0 1 0  1 0 0</skew>`:                                              {2, 2, 0},
		`<rotate>0 0 0 90</rotate><scale>1 -1 1</scale>`:                             {0, -2, 0},
	} {
		s, _ := format.Read(t, document(triangle, nodeOf("n", stack, shown)))
		if got := testkit.Rest(s).Points()[1]; got.Sub(want).Length() > 1e-6 {
			t.Errorf("%s gives %v, want %v", stack, got, want)
		}
	}
}

func TestInstancedNodesShareMeshes(t *testing.T) {
	instance := `<instance_node url="#my%20part"/>`
	s, log := format.Read(t, document(triangle+`<library_nodes>`+nodeOf("my part", `<translate>0 10 0</translate>`, shown, shown)+`</library_nodes>`,
		nodeOf("g", instance)+nodeOf("b", `<translate>10 0 0</translate>`, instance)))
	testkit.Equal(t, testkit.Tree(s.Roots), "g(my part*(g*)) b(my part*(g*))")
	testkit.Equal(t, len(s.Meshes()), "1")
	testkit.Spans(t, testkit.Rest(s), vmath.Vec3{0, 10, 0}, vmath.Vec3{11, 12, 3})
	testkit.Warns(t, log)
}

func TestCamerasAndLights(t *testing.T) {
	s, log := format.Read(t, document(triangle+`<library_cameras>
		<camera id="wide"><optics><technique_common><perspective><xfov>90</xfov><aspect_ratio>2</aspect_ratio><znear>1</znear></perspective></technique_common></optics></camera>
		<camera id="flat"><optics><technique_common><orthographic><xmag>6</xmag><ymag>2</ymag></orthographic></technique_common></optics></camera></library_cameras>
		<library_lights><light id="spot"><technique_common><spot><color>10 0 0</color><falloff_angle>60</falloff_angle></spot></technique_common></light>
		<light id="sky"><technique_common><ambient><color>1 1 1</color></ambient></technique_common></light></library_lights>`,
		nodeOf("n", shown, `<instance_camera url="#wide"/><instance_camera url="#flat"/><instance_light url="#spot"/><instance_light url="#sky"/>`)))
	wide, flat, light := s.Roots[0].Camera, testkit.Find(s, "flat").Camera, s.Roots[0].Light
	testkit.Equal(t, fmt.Sprintf("fov %.3g aspect %v", wide.YFov, wide.Aspect), "fov 0.927 aspect 2")
	testkit.Equal(t, fmt.Sprintf("%v by %v", flat.XMag, flat.YMag), "6 by 2")
	testkit.Equal(t, fmt.Sprintf("%s %v x%v %.3g", light.Kind, light.Color, light.Intensity, light.OuterCone), "spot [1 0 0] x10 0.524")
	testkit.Warns(t, log, "collada-skipped")
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	for _, test := range []struct{ libraries, inNode, code, words string }{
		{geometry("spare", "", ""), "", "collada-unused-geometry", "spare"},
		{"", `<instance_node url="#gone"/>`, "collada-broken-link", "#gone"},
		{"", `<instance_geometry url="parts/arm.dae#g"/>`, "collada-external", "parts/arm.dae"},
		{"", `<extra><technique profile="FCOLLADA"><visibility>0</visibility></technique></extra>`, "collada-hidden-shown", `"n"`},
		{"", `<asset><unit meter="2"/></asset>`, "collada-skipped", "unit"},
		{`<library_physics_models><physics_model id="body"/></library_physics_models>`, "", "collada-skipped", "body"},
		{`<library_visual_scenes><visual_scene id="second"/></library_visual_scenes>`, "", "collada-skipped", "second"},
		{`<library_geometries><geometry id="solid"><brep/></geometry></library_geometries>`, `<instance_geometry url="a.dae#solid"/>`, "collada-skipped", "B-rep"},
	} {
		_, log := format.Read(t, document(triangle+test.libraries, nodeOf("n", shown, test.inNode)))
		if testkit.Warns(t, log, test.code); !strings.Contains(fmt.Sprint(log.Warnings()), test.words) {
			t.Errorf("the warnings %v lack %q", log.Warnings(), test.words)
		}
	}
	s, log := format.Read(t, "<COLLADA>"+triangle+"</COLLADA>")
	testkit.Equal(t, testkit.Tree(s.Roots), "g*")
	testkit.Warns(t, log, "collada-no-scene")
}

func TestFilesSavedOtherwiseReadTheSame(t *testing.T) {
	text := strings.Replace(document(triangle, `<node name="椅子">`+shown+`</node>`), "0 2 0", "0 2.5 0", 1)
	clean, _ := format.Read(t, text)
	variants := testkit.Variants(text)
	variants["decimal commas"] = strings.Replace(text, "2.5", "2,5", 1)
	variants["markup in a list"] = strings.Replace(text, "0 2.5 0", "0 <!-- 7 --><![CDATA[2.5]]>&#32;0", 1)
	variants["GBK"] = `<?xml version="1.0" encoding="GBK"?>` + strings.Replace(text, "椅子", "\xd2\xce\xd7\xd3", 1)
	for name, variant := range variants {
		if s, _ := format.Read(t, variant); testkit.Describe(s) != testkit.Describe(clean) || !Sniff([]byte(variant), 0) {
			t.Errorf("with %s it is not recognised, or is\n%s", name, testkit.Describe(s))
		}
	}
}

func TestRefusals(t *testing.T) {
	whole := document(triangle, nodeOf("n", shown))
	for cut := len("<COLLADA>"); cut < len(whole); cut++ {
		format.Refuses(t, whole[:cut], diag.CodeMalformed, "cut short")
	}
	var doubling, rereading strings.Builder
	for level := range 60 {
		instance := fmt.Sprintf(`<instance_node url="#n%d"/>`, level+1)
		doubling.WriteString(nodeOf(fmt.Sprint("n", level), instance, instance))
	}
	rereading.WriteString(geometry("g", strings.Repeat("1 2 3 ", 50_000), ""))
	for i := range 500 {
		fmt.Fprintf(&rereading, `<controller id="c%d"><skin source="#g"/></controller><node id="n%[1]d"><instance_controller url="#c%[1]d"/></node>`, i)
	}
	format.Refuses(t, "<svg/>", diag.CodeMalformed, "its root element is <svg>")
	format.Refuses(t, document("", nodeOf("n")), diag.CodeEmpty, "no geometry")
	format.Refuses(t, document("", nodeOf("n", `<instance_node url="b.dae#x"/>`)), diag.CodeUnsupported, "other files, such as b.dae")
	format.Refuses(t, strings.Replace(whole, "0 2 0", "0,2,0", 1), diag.CodeMalformed, `line 2: <float_array> has "0,2,0" where a number should be`)
	format.Refuses(t, `<!DOCTYPE COLLADA [<!ENTITY two "2">]>`+strings.Replace(whole, "0 2 0", "0 &two; 0", 1), diag.CodeMalformed, `has "&two;"`)
	format.Refuses(t, strings.Replace(whole, `offset="0"`, `offset="2000000000"`, 1), diag.CodeMalformed, "offset is past the limit")
	format.Refuses(t, document(triangle, nodeOf("n", "<matrix>1 0</matrix>", shown)), diag.CodeMalformed, "2 numbers instead of 16")
	format.Refuses(t, document(triangle, nodeOf("a", nodeOf("b", `<instance_node url="#a"/>`))), diag.CodeMalformed, `"a" contains an instance of itself`)
	format.Refuses(t, document(`<controller id="c"><skin source="#c"/></controller>`, nodeOf("n", `<instance_controller url="#c"/>`)), diag.CodeMalformed, "its own source")
	format.Refuses(t, document("<library_nodes>"+doubling.String()+"</library_nodes>", nodeOf("n", `<instance_node url="#n0"/>`)), diag.CodeLimit, "1000000 nodes")
	format.Refuses(t, document("", strings.Repeat("<node>", 10001)+strings.Repeat("</node>", 10001)), diag.CodeLimit, "10000 levels")
	format.Refuses(t, document("", rereading.String()), diag.CodeLimit, "for a file of its size")
	format.Refuses(t, testkit.Archive("a.txt", ""), diag.CodeMalformed, "without a .dae")
}

var seeds = []string{
	skinned("<skeleton>#hip</skeleton>", "hip knee", animation("", "knee/spin.ANGLE", 1, "0 90", "BEZIER", "0 0 0.5 90", "0.5 0 1 90")),
	morphed("NORMALIZED", animation("", "weights(0)", 1, "0 1", "STEP")),
	painted("", `<phong><diffuse><texture texture="sampler" texcoord="uv"/></diffuse><transparency><float>0.5</float></transparency></phong>`),
	document(geometry("g", squares, "<polygons>"+byVertex+"<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph></polygons><polylist>"+byVertex+"<vcount>3</vcount><p>0 1 2</p></polylist>")+
		animation("", "n/m", 16, identity+" "+identity, "LINEAR"), nodeOf("n", `<matrix sid="m">`+identity+`</matrix>`, shown)),
}

// A sound file may have only a skeleton or a camera, which testkit takes for a fault.
func survives(t *testing.T, text string) {
	if s, _, err := format.Try(text); err != nil || len(s.Geometries()) > 0 {
		format.Survives(t, text)
	}
}

func TestDamageIsSurvived(t *testing.T) {
	for _, seed := range seeds {
		for damaged := range testkit.DamagedXML(seed) {
			survives(t, damaged)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(survives)
}
