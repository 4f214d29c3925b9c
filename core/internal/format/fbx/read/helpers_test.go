package read

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var (
	rec, prop, element = testkit.R, testkit.P, testkit.LayerElement
	deflated           = testkit.FBXEncoding{Version: 7500, Deflate: true}
)

type vec = vmath.Vec3

func tryRead(data []byte, options Options) (*scene.Scene, *diag.Log, error) {
	log := &diag.Log{}
	s, err := Read(fileset.New(fstest.MapFS{"model.fbx": {Data: data}}, "."), "model.fbx", options, log)
	return s, log, err
}

func readBytes(t testing.TB, data []byte) (*scene.Scene, *diag.Log) {
	t.Helper()
	s, log, err := tryRead(data, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s, log
}

// read reads a file as ASCII and as binary, which must agree.
func read(t *testing.T, f *testkit.FBX) (*scene.Scene, *diag.Log) {
	t.Helper()
	s, log := readBytes(t, f.Binary(deflated))
	if text, _ := readBytes(t, f.ASCII()); !reflect.DeepEqual(s, text) {
		t.Error("ASCII and binary give different scenes")
	}
	return s, log
}

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	return []byte(testkit.Fixture(t, "fbx/"+name))
}

func find(t *testing.T, s *scene.Scene, name string) *scene.Node {
	t.Helper()
	node := testkit.Find(s, name)
	if node == nil {
		t.Fatalf("no node %q", name)
	}
	return node
}

func flatten(value reflect.Value) []float64 {
	if value.CanFloat() {
		return []float64{value.Float()}
	}
	if value.CanInt() {
		return []float64{float64(value.Int())}
	}
	if value.Kind() == reflect.Interface {
		return flatten(value.Elem())
	}
	var numbers []float64
	for i := range value.Len() {
		numbers = append(numbers, flatten(value.Index(i))...)
	}
	return numbers
}

// near compares numbers, or lists of them at any depth.
func near(t *testing.T, what string, got any, want ...any) {
	t.Helper()
	isNear := func(a, b float64) bool { return math.Abs(a-b) < 1e-3 }
	if !slices.EqualFunc(flatten(reflect.ValueOf(got)), flatten(reflect.ValueOf(want)), isNear) {
		t.Errorf("%s: got %.4v, want %.4v", what, got, want)
	}
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func warned(t *testing.T, log *diag.Log, code, mention string) {
	t.Helper()
	if !slices.ContainsFunc(log.Warnings(), func(w diag.Warning) bool { return w.Code == code && strings.Contains(w.Text.String(), mention) }) {
		t.Errorf("no %s warning about %s in %v", code, mention, log.Warnings())
	}
}

// The matrices from which tests work out the transform rule on their own.

func moved(v vec) vmath.Mat4  { return vmath.Compose(v, vmath.NoRotation, vmath.One) }
func scaled(v vec) vmath.Mat4 { return vmath.Compose(vec{}, vmath.NoRotation, v) }

// turned turns about the axes in an order such as "zxy".
func turned(order string, degrees vec) vmath.Mat4 {
	m := vmath.Identity
	for _, letter := range order {
		var axis vec
		axis[letter-'x'] = 1
		m = vmath.Compose(vec{}, vmath.AxisAngle(axis, degrees[letter-'x']*math.Pi/180), vmath.One).Mul(m)
	}
	return m
}

func inverse(m vmath.Mat4) vmath.Mat4 {
	m, _ = m.Inverse()
	return m
}

func product(matrices ...vmath.Mat4) vmath.Mat4 {
	m := vmath.Identity
	for _, next := range matrices {
		m = m.Mul(next)
	}
	return m
}

func vectorProp(name string, v vec) *testkit.Record { return prop(name, v[0], v[1], v[2]) }

// triangleUnder returns the corners of testkit's triangle under a transform.
func triangleUnder(m vmath.Mat4) []vec {
	return []vec{m.Point(vec{1, 0, 0}), m.Point(vec{0, 1, 0}), m.Point(vec{0, 0, 1})}
}
