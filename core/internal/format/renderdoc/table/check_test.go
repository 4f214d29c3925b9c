package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
	"github.com/meshferry/meshferry/core/internal/scene"
)

type Options = infer.Options

// An outcome is all that reading gave.
type outcome struct {
	*infer.Model
	log *diag.Log
	err error
}

var testPaths = []string{"fbx_draw.csv", "output.csv"}

func filesOf(texts ...string) *fileset.Set {
	files := fstest.MapFS{}
	for i, text := range texts {
		files[testPaths[i]] = &fstest.MapFile{Data: []byte(text)}
	}
	return fileset.New(files, ".")
}

// attempt reads one table, or a VS Input and its VS Output.
func attempt(options Options, texts ...string) outcome {
	o := outcome{log: &diag.Log{}}
	o.Model, o.err = Read(filesOf(texts...), testPaths[:len(texts)], options, o.log)
	return o
}

func read(t testing.TB, options Options, texts ...string) outcome {
	t.Helper()
	o := attempt(options, texts...)
	if o.err != nil {
		t.Fatal(o.err)
	}
	return o
}

func (o outcome) geometry() *scene.Geometry { return o.Scene.Geometries()[0] }

// roles lists the attributes' roles in order, with "-" for none.
func (o outcome) roles() string {
	var roles []string
	for _, path := range testPaths {
		for _, a := range o.Attributes[path] {
			roles = append(roles, cmp.Or(a.Role, "-"))
		}
	}
	return strings.Join(roles, " ")
}

func (o outcome) guess(code string) diag.Guess {
	for _, g := range o.log.Guesses {
		if g.Code == code {
			return g
		}
	}
	return diag.Guess{}
}

func (o outcome) wantRoles(t *testing.T, want string) {
	t.Helper()
	if got := o.roles(); got != want {
		t.Errorf("roles are %q, want %q", got, want)
	}
}

func (o outcome) wantWarnings(t *testing.T, codes ...string) {
	t.Helper()
	var got []string
	for _, w := range o.log.Warnings() {
		got = append(got, w.Code)
	}
	if !slices.Equal(got, codes) {
		t.Errorf("warnings are %v, want %v", o.log.Warnings(), codes)
	}
}

func (o outcome) wantRefusal(t *testing.T, code, words string) {
	t.Helper()
	if refusal, ok := errors.AsType[*diag.Error](o.err); !ok || refusal.Code != code || !strings.Contains(refusal.Cause.String(), words) {
		t.Errorf("got %v, want a refusal as %s with %q", o.err, code, words)
	}
}

// wantModel checks that the geometry has exactly the model's triangles, and its values in each of the semantics.
func (o outcome) wantModel(t *testing.T, m *model, semantics ...scene.Semantic) {
	t.Helper()
	if err := compare(o.geometry(), m, semantics); err != nil {
		t.Errorf("%v (roles %s; %s)", err, o.roles(), o.guess("topology").Text.String())
	}
}

var truths = map[scene.Semantic]source{
	scene.Position: positions, scene.Normal: normals, scene.Tangent: tangents, scene.TexCoord: uvs,
	scene.Color: colors, scene.Weights: weightsOf,
	scene.Joints: func(v *vertex) []float64 { return []float64{v.joints[0], math.Ceil(v.weights[1]) * v.joints[1], 0, 0} },
}

func compare(g *scene.Geometry, m *model, semantics []scene.Semantic) error {
	if g.Mode != scene.Triangles || len(g.Indices) != 3*len(m.triangles) {
		return fmt.Errorf("mode %d with %d indices, want %d triangles", g.Mode, len(g.Indices), len(m.triangles))
	}
	var size float64
	for _, v := range m.vertices {
		size = max(size, v.position.Sub(m.vertices[0].position).Length())
	}
	matches := func(index uint32, v *vertex) bool {
		if vmath.At(g.Values(scene.Position, 0), int(index)).Sub(v.position).Length() > 1e-3*size+2e-5 {
			return false
		}
		for _, semantic := range semantics {
			stream, want := g.Stream(semantic, 0), truths[semantic](v)
			if stream == nil || !near(stream.Values[int(index)*stream.Width:][:stream.Width], want, 0.03) {
				return false
			}
		}
		return true
	}
	left := slices.Clone(m.triangles)
	for corners := range slices.Chunk(g.Indices, 3) {
		at := slices.IndexFunc(left, func(t [3]int) bool {
			return slices.ContainsFunc([]int{0, 1, 2}, func(by int) bool {
				return matches(corners[0], &m.vertices[t[by]]) && matches(corners[1], &m.vertices[t[(by+1)%3]]) && matches(corners[2], &m.vertices[t[(by+2)%3]])
			})
		})
		if at < 0 {
			return fmt.Errorf("the triangle of vertices %v is not in the model", corners)
		}
		left = slices.Delete(left, at, at+1)
	}
	return nil
}

func near(got []float32, want []float64, tolerance float64) bool {
	return slices.EqualFunc(got, want, func(x float32, y float64) bool { return math.Abs(float64(x)-y) <= tolerance })
}
