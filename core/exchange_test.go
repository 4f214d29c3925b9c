package core

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestColladaAnd3MFAnd3DSGiveTheSamePyramid(t *testing.T) {
	dae, threeMF, threeDS := testkit.Fixture(t, "exchange/pyramid.dae"), testkit.Fixture(t, "exchange/pyramid.3mf"), testkit.Fixture(t, "exchange/pyramid.3ds")
	files := filesOf("a.DAE", dae, "b.zae", testkit.Archive("b.dae", dae), "c.3mf", threeMF, "d.3ds", threeDS, "e.xml", dae, "f.dat", threeMF, "g.dat", threeDS)
	results := Convert(files, Options{})
	testkit.Equal(t, len(results), "7")
	var outputs []scene.File
	for i, result := range results {
		s := readBack(t, results[i:i+1])
		testkit.Spans(t, testkit.Rest(s), vmath.Vec3{0, 0, -4}, vmath.Vec3{2, 3, 0})
		testkit.Equal(t, fmt.Sprintf("%s in %s %v", testkit.Tree(s.Roots), s.Materials()[0].Name, s.Materials()[0].BaseColor), "Pyramid* in Red [1 0 0 1]")
		testkit.Equal(t, result.Report.Warnings, "[]")
		outputs = append(outputs, scene.File(result.Outputs[0]))
	}
	testkit.Validate(t, outputs...)
}

func TestExchangeFilesLeaveTheirNameToAnExportBesideThem(t *testing.T) {
	files := filesOf("a.dae", "x", "a.3ds", "x", "a.fbx", "x", "b.3mf", "x", "b.stl", "x", "c.blend", "x", "c.dae", "x")
	testkit.Equal(t, Open(files).Models(Options{}), fmt.Sprint([]Model{
		{Name: "a", Sources: []string{"a.fbx"}}, {Name: "b", Sources: []string{"b.stl"}}, {Name: "c", Sources: []string{"c.dae"}},
	}))
}

func TestAnExportKeepsItsNameWhateverTheCaseOrExtensionOfItsSource(t *testing.T) {
	dae := testkit.Fixture(t, "exchange/pyramid.dae")
	results := Convert(filesOf("Part.obj", triangleOBJ, "part.dae", dae, "a.obj", triangleOBJ, "a.xml", dae), Options{})
	testkit.Equal(t, len(results), "2")
	testkit.Equal(t, results[0].Name+" "+results[1].Name, "Part a")
	if !slices.ContainsFunc(results[0].Report.Notes, func(n Note) bool { return n.Code == "source-passed-over" && strings.Contains(n.Message, "part.dae") }) {
		t.Errorf("the notes %v do not name part.dae", results[0].Report.Notes)
	}
}

func TestAnEarlierResultDoesNotHideItsSource(t *testing.T) {
	glb := string(convertedTo(t, Options{}, "a.obj", triangleOBJ))
	gltf := string(convertedTo(t, Options{Format: "gltf"}, "a.obj", triangleOBJ))
	obj := string(convertedTo(t, Options{Format: "obj"}, "a.obj", triangleOBJ))
	files := filesOf("a.blend", "x", "a.glb", glb, "b.dae", "x", "b.gltf", gltf, "c.fbx", "x", "c.glb", glb,
		"d.zip", testkit.Fixture(t, "renderdoc/frames/yard_v1.zip"), "d.obj", obj, "d.glb", glb)
	var names []string
	for _, model := range Open(files).Models(Options{}) {
		names = append(names, model.Name+"="+model.Sources[0])
	}
	testkit.Equal(t, names, "[a=a.blend b=b.dae c_fbx=c.fbx c_glb=c.glb d=d.zip/frame.json]")
}

func TestNamesInACodePageThatTheFileDoesNotDeclare(t *testing.T) {
	for _, name := range []string{"pyramid.dae", "pyramid.3ds"} {
		files := filesOf(name, strings.ReplaceAll(testkit.Fixture(t, "exchange/"+name), "Pyramid", "\xbd\xf0\xd7\xd6\xcb\xfe1"))
		testkit.Equal(t, readBack(t, Convert(files, Options{Encoding: "gbk"})).Roots[0].Name, "金字塔1")
	}
}

// asMixamoCollada writes a scene's nodes and first clip as Mixamo does: in centimetres, with "_" for the ":" of
// a namespace, and a matrix for every frame.
func asMixamoCollada(s *scene.Scene, frames int) string {
	var animations strings.Builder
	var write func(nodes []*scene.Node, parent *scene.Node) string
	write = func(nodes []*scene.Node, parent *scene.Node) (text string) {
		for _, node := range nodes {
			local := func(pose *testkit.Pose) (rows string) {
				toParent, _ := pose.World(parent).Inverse()
				m := vmath.Scaling(100).Mul(toParent).Mul(pose.World(node)).Mul(vmath.Scaling(0.01))
				for i := range m {
					rows += fmt.Sprintf("%f ", m[i%4*4+i/4])
				}
				return rows
			}
			id, times, matrices := strings.ReplaceAll(node.Name, ":", "_"), "", ""
			for frame := range frames + 1 {
				times, matrices = times+fmt.Sprintf("%f ", float64(frame)/30), matrices+local(testkit.At(s, s.Clips[0], float64(frame)/30))
			}
			fmt.Fprintf(&animations, `<animation><source id="t"><float_array>%s</float_array></source><source id="m"><float_array>%s</float_array></source>
				<sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#m"/></sampler>
				<channel source="#s" target="%s/matrix"/></animation>`, times, matrices, id)
			text += fmt.Sprintf(`<node id="%s" type="JOINT"><matrix sid="matrix">%s</matrix>%s</node>`, id, local(testkit.Rest(s)), write(node.Children, node))
		}
		return text
	}
	nodes := write(s.Roots, nil)
	return `<COLLADA><asset><contributor><authoring_tool>COLLADA Mixamo exporter</authoring_tool></contributor><unit meter="0.01"/></asset>
		<library_animations>` + animations.String() + `</library_animations>
		<library_visual_scenes><visual_scene>` + nodes + `</visual_scene></library_visual_scenes></COLLADA>`
}

func TestAMixamoColladaClipMergesLikeItsFBX(t *testing.T) {
	robot, walk := testkit.Fixture(t, "rig/robot.fbx"), testkit.Fixture(t, "rig/walk.fbx")
	collada := asMixamoCollada(readBack(t, Convert(filesOf("walk.fbx", walk), Options{})), 15)
	merge := func(name, clip string) (*scene.Scene, *scene.Clip) {
		s := readBack(t, Convert(filesOf("robot.fbx", robot, name, clip), Options{Combine: true}))
		return s, s.Clips[len(s.Clips)-1]
	}
	want, wantClip := merge("Slow Walk.fbx", walk)
	got, gotClip := merge("Slow Walk.dae", collada)
	testkit.Equal(t, gotClip.Name, "Slow Walk")
	testkit.Equal(t, testkit.Tree(got.Roots), testkit.Tree(want.Roots))
	rest, wanted, moved := testkit.Rest(want).Points(), testkit.At(want, wantClip, 0.4).Points(), 0.0
	for i, point := range testkit.At(got, gotClip, 0.4).Points() {
		if moved = max(moved, point.Sub(rest[i]).Length()); point.Sub(wanted[i]).Length() > 1e-3 {
			t.Fatalf("vertex %d is at %v, want %v", i, point, wanted[i])
		}
	}
	if moved < 0.01 {
		t.Errorf("the clip moves the robot by only %v", moved)
	}
}
