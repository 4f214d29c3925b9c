package table

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func fixture(t testing.TB, name string) string {
	t.Helper()
	return testkit.Fixture(t, "renderdoc/"+name)
}

// capturedModel returns what the real captures drew, in glTF's terms.
func capturedModel(t *testing.T) *model {
	var truth struct {
		Triangles []int `json:"triangle_list"`
		Vertices  []struct{ Position, Normal, Tangent, Color, UV0 value }
	}
	if err := json.Unmarshal([]byte(fixture(t, "truth.json")), &truth); err != nil {
		t.Fatal(err)
	}
	m := &model{}
	for _, v := range truth.Vertices {
		m.vertices = append(m.vertices, vertex{
			position: v.Position.xyz(), normal: v.Normal.xyz(), tangent: v.Tangent.xyz(), sign: v.Tangent[3],
			uv: [2]float64{v.UV0[0], 1 - v.UV0[1]}, color: value{v.Color[0] / 255, v.Color[1] / 255, v.Color[2] / 255, v.Color[3] / 255},
		})
	}
	for corners := range slices.Chunk(truth.Triangles, 3) {
		m.triangles = append(m.triangles, [3]int(corners))
	}
	return m
}

func TestCapturedInputs(t *testing.T) {
	for name, warnings := range map[string][]string{
		"list": nil, "basevertex": nil, "nonindexed": nil, "strip_restart": nil, "strip_degenerate": nil,
		"instanced1": {"unused-columns"},
		"packed":     {"integer-uvs", "unused-columns"},
		"oddvalues":  {"out-of-range", "non-finite-position", "non-finite-values"},
	} {
		t.Run(name, func(t *testing.T) {
			o := read(t, Options{}, fixture(t, "gl_"+name+"_vsin.csv"))
			o.wantModel(t, capturedModel(t), scene.Normal, scene.Tangent, scene.TexCoord, scene.Color)
			o.wantWarnings(t, warnings...)
			if count := o.geometry().VertexCount(); count != 20 {
				t.Errorf("%d vertices, want 20", count)
			}
		})
	}
}

func TestCapturedOutputs(t *testing.T) {
	turn := vmath.AxisAngle(vmath.Vec3{0, 1, 0}, 0.5)
	want := capturedModel(t).placed(turn, 1, vmath.Vec3{-1, -0.6, -3})
	read(t, Options{}, fixture(t, "gl_list_vsout.csv")).wantModel(t, want, scene.Normal, scene.Tangent, scene.TexCoord, scene.Color)
	unprojected := read(t, Options{FOV: 50, Aspect: 16.0 / 9}, fixture(t, "gl_gs_gsout.csv"))
	// The draw was a strip, whose joins stay in the list as triangles without area.
	g := unprojected.geometry()
	g.Indices = slices.Concat(slices.DeleteFunc(slices.Collect(slices.Chunk(g.Indices, 3)), func(c []uint32) bool {
		return c[0] == c[1] || c[1] == c[2] || c[2] == c[0]
	})...)
	unprojected.wantModel(t, want, scene.TexCoord)

	o := read(t, Options{}, fixture(t, "gl_list_vsin.csv"), fixture(t, "gl_list_vsout.csv"))
	o.wantModel(t, capturedModel(t), scene.Normal, scene.Tangent, scene.TexCoord, scene.Color)
	if note := o.log.Notes[1].Text.String(); !strings.Contains(note, "--fov 50.00 --aspect 1.7778") {
		t.Errorf("the note is %q", note)
	}
}

func TestNames(t *testing.T) {
	node := read(t, Options{}, fixture(t, "gl_list_vsin.csv")).Scene.Roots[0]
	if material := node.Mesh.Primitives[0].Material; node.Name != "draw" || node.Mesh.Name != "draw" || material.Name != "M_draw" {
		t.Errorf("the names are %q, %q and %q", node.Name, node.Mesh.Name, material.Name)
	}
}
