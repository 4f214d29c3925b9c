package table

import (
	"math"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// The tests' camera has a field of view of 40 degrees and an aspect of 1.5, and a model's space is the world's.
var (
	cameraTurn  = vmath.AxisAngle(vmath.Vec3{1, 2, 0.5}.Normalize(), 0.9)
	cameraShift = vmath.Vec3{0.5, -0.3, -9}
)

func inView(v *vertex) []float64 { return numbers(cameraTurn.Rotate(v.position).Add(cameraShift)) }

func viewNormals(v *vertex) []float64 { return numbers(cameraTurn.Rotate(v.normal)) }

func clipped(v *vertex) []float64 {
	p, focus := inView(v), 1/math.Tan(20*math.Pi/180)
	return []float64{p[0] * focus / 1.5, p[1] * focus, -1.002*p[2] - 0.2, -p[2]}
}

func screenPositions(v *vertex) []float64 {
	c := clipped(v)
	return []float64{(c[0] + c[3]) / 2, (c[1] + c[3]) / 2, c[2], c[3]}
}

func toCamera(v *vertex) []float64 {
	return numbers(cameraTurn.Inverse().Rotate(cameraShift.Scale(-1)).Sub(v.position))
}

func inShadowMap(v *vertex) []float64 {
	p := vmath.AxisAngle(vmath.Vec3{0, 1, 0}, 0.6).Rotate(v.position).Mul(vmath.Vec3{0.1, 0.1, 0.01})
	return []float64{p[0] + 0.5, p[1] + 0.5, p[2] - 0.5, 1}
}

func TestWorldPositionIsFoundAmongOtherOutputs(t *testing.T) {
	m := grid(ring, 9, 7)
	for _, clip := range []string{"SV_POSITION", "_output0", "POSITION"} {
		o := read(t, Options{}, m.csv(true, named(clip+" TEXCOORD0 TEXCOORD1 TEXCOORD2 TEXCOORD3 TEXCOORD4 TEXCOORD5",
			clipped, screenPositions, toCamera, inShadowMap, joined(positions, leading(1, uvs)), normals, uvs)...))
		o.wantRoles(t, "- - - - position normal uv0")
		o.wantModel(t, m, scene.Normal, scene.TexCoord)
	}
}

func TestFlatOutputs(t *testing.T) {
	m := grid(plane, 1, 1).placed(vmath.AxisAngle(vmath.Vec3{1, 0, 0}, 0.4), 2, vmath.Vec3{})
	read(t, Options{}, m.csv(true, named("SV_POSITION TEXCOORD0 TEXCOORD1 TEXCOORD2", clipped, uvs, positions, normals)...)).wantRoles(t, "- uv0 position normal")
	read(t, Options{}, m.csv(true, named("SV_POSITION TEXCOORD0 TEXCOORD1", clipped, leading(3, colors), inView)...)).wantRoles(t, "- - position")
	read(t, Options{}, m.csv(true, named("SV_POSITION TEXCOORD0 COLOR", clipped, joined(uvs, always(0)), colors)...)).wantRoles(t, "position - uv0 color0")

	o := read(t, Options{Aspect: 2}, m.csv(true, named("gl_Position", joined(scaled(positions, 0.25), always(1)))...))
	o.wantWarnings(t, "orthographic-output")
	if p := m.vertices[m.rows[0]].position; !near(o.geometry().Values(scene.Position, 0)[:3], []float64{p[0] / 2, p[1] / 4, p[2] / 4}, 1e-4) {
		t.Errorf("positions are %v", o.geometry().Values(scene.Position, 0))
	}
}

func TestUnprojection(t *testing.T) {
	want := grid(globe, 14, 10).placed(cameraTurn, 1, cameraShift)
	for name, of := range map[string]source{"in view space": viewNormals, "in world space": normals} {
		t.Run(name, func(t *testing.T) {
			text := grid(globe, 14, 10).csv(true, named("SV_POSITION TEXCOORD0 NORMAL", clipped, uvs, of)...)
			o := read(t, Options{FOV: 40, Aspect: 1.5}, text)
			o.wantModel(t, want, scene.Normal, scene.TexCoord)
			o.wantWarnings(t)
			read(t, Options{FOV: 40}, text).wantWarnings(t, "assumed-projection")
		})
	}
}

func TestPairFillsInWhatTheInputLacks(t *testing.T) {
	m := grid(ring, 14, 10).clockwise()
	input := m.csv(true, named("POSITION COLOR", positions, colors)...)
	o := read(t, Options{}, input, m.csv(true, named("SV_POSITION COLOR TEXCOORD0 TEXCOORD1", clipped, scaled(colors, 0.5), uvs, viewNormals)...))
	o.wantRoles(t, "position color0 - - uv0 normal")
	o.wantModel(t, m, scene.Normal, scene.TexCoord, scene.Color)
	o.wantWarnings(t)
	if note := o.log.Notes[1].Text.String(); !strings.Contains(note, "--fov 40.00 --aspect 1.5000") {
		t.Errorf("the note is %q", note)
	}
	if name := o.Attributes[testPaths[1]][1].Name; name != "out:COLOR" {
		t.Errorf("the output's colour is called %q", name)
	}
	attempt(Options{}, input, grid(ring, 3, 3).csv(true, column{"SV_POSITION", clipped})).wantRefusal(t, diag.CodeMismatch, "840 rows")
}

func TestPairOfAFlatMeshImpliesNoFieldOfView(t *testing.T) {
	m := grid(plane, 3, 3)
	o := read(t, Options{}, m.csv(true, column{"POSITION", positions}), m.csv(true, column{"SV_POSITION", clipped}))
	if code := o.log.Notes[1].Code; code != "no-field-of-view" {
		t.Errorf("the note is %v", o.log.Notes[1])
	}
}

func TestInputWithoutAttributesTakesTheOutputs(t *testing.T) {
	m := grid(hills, 4, 4)
	read(t, Options{}, m.csv(true), m.csv(true, named("SV_POSITION WORLDPOS", clipped, positions)...)).wantModel(t, m)
}

func TestPair(t *testing.T) {
	files, paths := fstest.MapFS{}, []string{}
	add := func(path string, across int, c column) {
		files[path], paths = &fstest.MapFile{Data: []byte(grid(hills, across, 9).csv(true, c))}, append(paths, path)
	}
	input, output := column{"POSITION", positions}, column{"SV_POSITION", clipped}
	add("a_VSOut.csv", 2, output)
	add("a_VSIn.csv", 2, input)
	add("b output.csv", 2, output)
	add("b-input.csv", 2, input)
	add("first.csv", 30, input)
	add("second.csv", 30, output)
	add("c_in.csv", 4, input)
	add("c_out.csv", 5, output)
	add("elsewhere/c_out.csv", 4, output)
	paths = append(paths, "missing.csv")
	want := [][]string{
		{"a_VSIn.csv", "a_VSOut.csv"}, {"b-input.csv", "b output.csv"}, {"first.csv", "second.csv"},
		{"c_in.csv"}, {"c_out.csv"}, {"elsewhere/c_out.csv"}, {"missing.csv"},
	}
	if got := Pair(fileset.New(files, "."), paths); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOutputWithoutNormalsLooksOutward(t *testing.T) {
	lens := Options{FOV: 40, Aspect: 1.5}
	yDown := func(v *vertex) []float64 {
		return []float64{clipped(v)[0], -clipped(v)[1], clipped(v)[2], clipped(v)[3]}
	}
	for name, s := range map[string]shape{"closed": globe, "with a hole": ring, "open": plane} {
		want := grid(s, 12, 9).placed(cameraTurn, 1, cameraShift)
		for _, clip := range []column{{"SV_POSITION", clipped}, {"gl_Position", clipped}, {"_output0", yDown}} {
			t.Run(name+" "+clip.name, func(t *testing.T) {
				read(t, lens, grid(s, 12, 9).csv(true, clip)).wantModel(t, want)
				o := read(t, lens, grid(s, 12, 9).clockwise().csv(true, clip))
				o.wantModel(t, want)
				if why := o.guess("winding").Text.String(); !strings.Contains(why, "reversed") {
					t.Errorf("the guess is %q", why)
				}
				if got, want := o.guess("clip-y-down").Option == "mirror", clip.name == "_output0"; got != want {
					t.Errorf("negating Y is reported: %v, want %v", got, want)
				}
			})
		}
	}
}

func TestDotsInOutputsAreOpenGLsOrVulkans(t *testing.T) {
	m := grid(hills, 2, 2)
	for names, wantOpenGL := range map[string]bool{
		"gl_Position VS_OUT.TexCoords": true, "gl_PerVertex.gl_Position Block.uv": true,
		"gl_Position out.var.TEXCOORD0": false, "gl_PerVertex_var.gl_Position uv": false, "_sig12._child0 uv": false,
	} {
		output := m.csv(true, named(names, clipped, uvs)...)
		for _, texts := range [][]string{{output}, {m.csv(true, named("aPos aUV", positions, uvs)...), output}} {
			if o := read(t, Options{}, texts...); o.OpenGL != wantOpenGL || o.guess("flip-v").Value == "yes" != wantOpenGL {
				t.Errorf("%s in %d files: %s", names, len(texts), o.guess("flip-v").Text)
			}
		}
	}
}

func TestAssumedLensAndPresetOfAnOutputAreReported(t *testing.T) {
	o := read(t, Options{Preset: "unreal"}, grid(globe, 5, 5).csv(true, column{"SV_POSITION", clipped}))
	if fov, aspect := o.guess("field-of-view").Value, o.guess("aspect").Value; fov != "60" || aspect != "1.777778" {
		t.Errorf("the guesses are %q and %q", fov, aspect)
	}
	if code := o.log.Notes[0].Code; code != "preset-unit-only" {
		t.Errorf("the note is %s", code)
	}
}
