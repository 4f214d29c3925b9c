package collada

import (
	"fmt"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// skinned binds the triangle 10 along X. Its corners follow the hip, the knee at (10, 1, 0), and nothing.
func skinned(skeleton, joints, libraries string) string {
	return document(triangle+libraries+`<library_controllers><controller id="c"><skin source="#g">
		<bind_shape_matrix>1 0 0 10 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>`+names("j", joints)+
		floats("b", 16, identity+" 1 0 0 -10 0 1 0 -1 0 0 1 0 0 0 0 1")+floats("w", 1, "1 0.5")+
		`<joints>`+in("JOINT", "j", 0)+in("INV_BIND_MATRIX", "b", 0)+`</joints><vertex_weights>`+in("WEIGHT", "w", 0)+in("JOINT", "j", 1)+
		`<vcount>1 1 0</vcount><v>0 0 1 1</v></vertex_weights></skin></controller></library_controllers>`,
		`<node id="other" sid="shin"><translate>0 50 0</translate></node>`+
			nodeOf("hip", `<node id="knee" sid="shin"><translate>10 1 0</translate><rotate sid="spin">0 0 1 0</rotate></node>`)+
			nodeOf("body", `<translate>0 0 70</translate><instance_controller url="#c">`, skeleton, `</instance_controller>`))
}

func expectPoints(t *testing.T, pose *testkit.Pose, want ...vmath.Vec3) {
	t.Helper()
	for i, got := range pose.Points()[:len(want)] {
		if !(got.Sub(want[i]).Length() < 5e-3) {
			t.Errorf("point %d is at %.4g, want %v", i, got, want[i])
		}
	}
}

func TestSkins(t *testing.T) {
	bend := animation("", "knee/spin.ANGLE", 1, "0 90", "LINEAR")
	for skeleton, joints := range map[string]string{"<skeleton>#hip</skeleton>": "hip shin", "": "hip knee"} {
		s, log := format.Read(t, skinned(skeleton, joints, bend))
		expectPoints(t, testkit.Rest(s), vmath.Vec3{11, 0, 0}, vmath.Vec3{10, 2, 0}, vmath.Vec3{10, 0, 3})
		expectPoints(t, testkit.At(s, s.Clips[0], 1), vmath.Vec3{11, 0, 0}, vmath.Vec3{9, 1, 0}, vmath.Vec3{10, 0, 3})
		testkit.Warns(t, log)
	}
	s, log := format.Read(t, skinned("", "hip gone", ""))
	expectPoints(t, testkit.Rest(s), vmath.Vec3{11, 0, 0}, vmath.Vec3{10, 2, 0})
	testkit.Warns(t, log, "collada-joint-missing")
	format.Refuses(t, skinned("", "hip left knee", ""), diag.CodeMalformed, "3 joints but 2 bind matrices")
}

func TestEachInstanceOfACharacterHasItsOwnSkeleton(t *testing.T) {
	text := strings.NewReplacer(`<visual_scene id="scene">`, `<node id="hero">`, `</visual_scene>`, `</node><visual_scene id="scene">`+
		nodeOf("a", `<instance_node url="#hero"/>`)+nodeOf("b", `<translate>0 0 100</translate><instance_node url="#hero"/>`)+`</visual_scene>`).Replace(skinned("", "hip knee", ""))
	s, _ := format.Read(t, text)
	testkit.Equal(t, testkit.Rest(s).Points()[4], "[10 2 100]")
}

func morphed(method, libraries string) string {
	return document(triangle+geometry("tall", "1 0 0 0 6 0 0 0 3", "")+libraries+`<library_controllers><controller id="c"><morph source="#g" method="`+method+`">`+
		names("targets", "tall")+floats("weights", 1, "0.5")+`<targets>`+in("MORPH_TARGET", "targets", 0)+in("MORPH_WEIGHT", "weights", 0)+
		`</targets></morph></controller></library_controllers>`, nodeOf("n", `<instance_controller url="#c"/>`))
}

func TestMorphs(t *testing.T) {
	s, log := format.Read(t, morphed("", animation("", "weights(0)", 1, "0 1", "LINEAR")))
	expectPoints(t, testkit.Rest(s), vmath.Vec3{1, 0, 0}, vmath.Vec3{0, 4, 0})
	expectPoints(t, testkit.At(s, s.Clips[0], 0.25), vmath.Vec3{1, 0, 0}, vmath.Vec3{0, 3, 0})
	testkit.Equal(t, s.Meshes()[0].TargetNames, "[tall]")
	testkit.Equal(t, s.Geometries()[0].Targets[0].Vertices, "[1]")
	testkit.Warns(t, log)

	s, _ = format.Read(t, morphed("RELATIVE", ""))
	expectPoints(t, testkit.Rest(s), vmath.Vec3{1.5, 0, 0}, vmath.Vec3{0, 5, 0})

	s, log = format.Read(t, strings.Replace(morphed("", ""), "0 6 0 0 0 3", "0 6 0 0 0 3 9 9 9", 1))
	expectPoints(t, testkit.Rest(s), vmath.Vec3{1, 0, 0}, vmath.Vec3{0, 2, 0})
	testkit.Warns(t, log, "collada-morph-mismatch")
}

const stack = `<translate sid="at">0 0 0</translate><rotate sid="spin">0 0 1 0</rotate><matrix sid="m.1">` + identity + `</matrix><scale sid="size">1 1 1</scale>`

func moving(libraries string) string {
	return document(triangle+libraries, nodeOf("n.001", stack, shown))
}

func TestChannels(t *testing.T) {
	halfTurn := identity + " 0 -1 0 8 1 0 0 0 0 0 1 0 0 0 0 1"
	// Where the corner at (1, 0, 0) is half way through.
	for _, test := range []struct {
		animation string
		want      vmath.Vec3
	}{
		{animation("", "n.001/at", 3, "0 0 0 2 4 6", "LINEAR"), vmath.Vec3{2, 2, 3}},
		{animation("", "n.001/at.Y", 1, "1 5", "STEP"), vmath.Vec3{1, 1, 0}},
		{animation("", "n.001/size(0)", 1, "1 5", "LINEAR"), vmath.Vec3{3, 0, 0}},
		{animation("", "n.001/spin.ANGLE", 1, "0 900", "LINEAR"), vmath.Vec3{0, 1, 0}},
		{animation("", "n.001/m.1", 16, halfTurn, "LINEAR"), vmath.Vec3{4.7071, 0.7071, 0}},
		{animation("", "n.001/baked", 1, halfTurn, "LINEAR"), vmath.Vec3{4.7071, 0.7071, 0}},
		{animation("", "n.001/m.1(3)(1)", 1, "0 4", "LINEAR"), vmath.Vec3{1, 2, 0}},
		{animation("", "n.001/m.1(1)(3)", 1, "0 4", "LINEAR"), vmath.Vec3{1, 2, 0}},
		{animation("", "n.001/at.Z", 1, "0 0", "BEZIER", "0 0 0.6667 4", "0.3333 4 1 0"), vmath.Vec3{1, 0, 3}},
		{animation("", "n.001/at.Z", 1, "0 0", "BEZIER", "0 4", "4 0"), vmath.Vec3{1, 0, 3}},
		{animation("", "n.001/at.Z", 1, "0 0", "HERMITE", "1 0 1 -12", "1 12 1 0"), vmath.Vec3{1, 0, 3}},
	} {
		s, log := format.Read(t, moving(test.animation))
		if len(s.Clips) != 1 {
			t.Fatalf("%s gives %d clips and %v", test.animation, len(s.Clips), log.Warnings())
		}
		expectPoints(t, testkit.At(s, s.Clips[0], 0.5), test.want)
		testkit.Warns(t, log)
	}
}

func TestBlendersChannelsDriveAMatrixThatTheyDoNotName(t *testing.T) {
	node := nodeOf("A_B", `<matrix sid="transform">0 -1 0 0 1 0 0 7 0 0 1 0 0 0 0 1</matrix>`, shown)
	s, log := format.Read(t, document(triangle+animation("", "A_amp_B/location.X", 1, "0 8", "LINEAR"), node))
	expectPoints(t, testkit.At(s, s.Clips[0], 0.5), vmath.Vec3{4, 8, 0})
	testkit.Warns(t, log)
}

func TestBlendersShapeKeysNeedNoInstance(t *testing.T) {
	s, log := format.Read(t, strings.Replace(morphed("", writtenBy("Blender 3.4.1")), `<instance_controller url="#c"/>`, shown, 1))
	testkit.Equal(t, s.Meshes()[0].TargetNames, "[tall]")
	testkit.Warns(t, log)
}

func clipNames(s *scene.Scene) (list []string) {
	for _, clip := range s.Clips {
		list = append(list, fmt.Sprint(clip.Name, ":", len(clip.Channels)))
	}
	return list
}

func TestClips(t *testing.T) {
	slide := func(attributes string) string { return animation(attributes, "n.001/at.X", 1, "0 8", "LINEAR") }
	grow := func(attributes string) string { return animation(attributes, "n.001/size.Y", 1, "1 2", "LINEAR") }
	late := `<library_animation_clips><animation_clip name="late" start="0.5" end="1"><instance_animation url="#s"/></animation_clip></library_animation_clips>`
	for _, test := range []struct{ libraries, want, warning string }{
		{slide("") + grow(""), "[a:2]", ""},
		{writtenBy("COLLADA Mixamo exporter") + slide(""), "[mixamo.com:1]", ""},
		{slide(`id="s"`) + grow("") + late, "[late:1 a:1]", ""},
		{slide(`name="Walk"`) + grow(`name="Walk"`) + slide(`name="Run"`), "[Walk:2 Run:1]", ""},
		{slide(`id="1"`) + grow(`id="2"`) + slide(`id="3"`), "[a:2]", "collada-channel-repeated"},
		{animation("", "lamp/color.R", 1, "0 1", "LINEAR") + animation("", "n.001/visibility", 1, "1 1", "STEP"), "[]", "collada-channel-dropped"},
		{strings.Replace(slide(""), "0 8", "8 NaN", 1), "[a:1]", "collada-keys-dropped"},
		{animation("", "n.001/m.1(1)(0)", 1, "0 1", "LINEAR"), "[a:2]", "collada-shear-dropped"},
	} {
		s, log := format.Read(t, moving(test.libraries))
		testkit.Equal(t, clipNames(s), test.want)
		testkit.Warns(t, log, strings.Fields(test.warning)...)
	}
	s, _ := format.Read(t, moving(slide(`id="s"`)+late))
	expectPoints(t, testkit.At(s, s.Clips[0], 0.25), vmath.Vec3{7, 0, 0})
}
