package read

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/format/gltf"
	"github.com/meshferry/meshferry/core/internal/pass/repair"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// everything is a small file with one of each feature.
func everything() *testkit.FBX {
	f, parent, take, layer := animated(0, 1)
	parent.Animate(layer, "Lcl Scaling", f.Curve(object.KeyCubic|object.KeyAuto, 0, 1, 0.5, 2).With(rec("Post-Extrapolation", rec("Type", testkit.Letter('M')))))
	body := f.Model("Body", prop("InheritType", 2), prop("RotationPivot", 1, 0, 0), prop("GeometricScaling", 2, 1, 1)).In(parent)
	body.Animate(f.Object("AnimationLayer", "", "", prop("Weight", 50)).In(take), "Lcl Rotation", f.Curve(object.KeyConstant, 0, 0, 0.5, 90))
	geometry := roof(f, uvSet("map", 0, 1, 2, 3), element("Smoothing", "ByPolygon", rec("Smoothing", []int32{1, 2})),
		element("Tangent", "AllSame", rec("Tangents", []float64{1, 0, 0})), element("Color", "AllSame", rec("Colors", []float64{1, 0, 0, 1})),
		element("Material", "ByPolygon", rec("Materials", []int32{0, -1}))).In(body).In(f.Model("Hidden", prop("Show", 0)))
	addCluster(f, parent, []int32{0, 1}, []float64{1, 0.5}).In(f.Object("Deformer", "", "Skin").In(geometry))
	channel := f.Object("Deformer", "Shape", "BlendShapeChannel").In(f.Object("Deformer", "", "BlendShape").In(geometry))
	shape(f, 1, vec{0, 1, 0}).In(channel.Animate(layer, "DeformPercent", f.Curve(object.KeyLinear, 0, 0, 1, 100)))
	image := texture(f, "a.png").On(f.Object("Material", "Paint", "").In(body), "DiffuseColor")
	f.Object("Video", "", "", rec("Content", []byte("image"))).In(image)
	f.Object("NodeAttribute", "", "Camera").In(parent)
	f.Object("NodeAttribute", "", "Light", prop("LightType", 2)).In(body)
	return f
}

func samples(t testing.TB) [][]byte {
	f := everything()
	return [][]byte{f.ASCII(), f.Binary(deflated), f.Binary(testkit.FBXEncoding{Version: 7400}), fixture(t, "version6.fbx"), fixture(t, "version5.fbx")}
}

// survive checks that a file is refused with a code, or gives a scene that can be written.
func survive(t *testing.T, data []byte) {
	s, log, err := tryRead(data, Options{})
	if err == nil {
		repair.Scene(s, log)
		_, err = gltf.Write(s, "model", gltf.Binary, log)
	}
	if fault, ok := errors.AsType[*diag.Error](err); err != nil && (!ok || fault.Code == diag.CodeInternal) {
		t.Errorf("not a refusal: %v", err)
	}
}

func TestFilesCutAnywhere(t *testing.T) {
	for _, data := range samples(t) {
		for cut := range data {
			survive(t, data[:cut])
		}
	}
}

func TestFilesWithChangedBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, data := range samples(t) {
		for range 300 {
			damaged := slices.Clone(data)
			for range 1 + random.IntN(3) {
				damaged[random.IntN(len(damaged))] = "\x00\x01\x7f\xff-09e"[random.IntN(8)]
			}
			survive(t, damaged)
		}
	}
}

// spoil replaces some numbers by awkward ones, which changing bytes seldom does.
func spoil(r *testkit.Record, random *rand.Rand) {
	awkward := []float64{0, -1, 1, 2, 3, 1e-30, 1e30, -1e300, 1 << 31, math.NaN(), math.Inf(1)}
	for i, value := range r.Values {
		if random.IntN(25) > 0 {
			continue
		}
		number := awkward[random.IntN(len(awkward))]
		switch v := value.(type) {
		case int, float64:
			r.Values[i] = number
		case int64:
			r.Values[i] = int64(random.IntN(25))
		case []float64:
			r.Values[i] = append(slices.Clone(v[:random.IntN(len(v))]), number)
		case []float32:
			r.Values[i] = []float64{number, awkward[random.IntN(len(awkward))]}
		case []int32, []int64:
			r.Values[i] = []float64{float64(random.IntN(9) - 4), number}
		}
	}
	for _, child := range r.Children {
		spoil(child, random)
	}
}

func spoiled(seed uint64) []byte {
	f := everything()
	spoil(f.Record, rand.New(rand.NewPCG(seed, 0)))
	return f.Binary(testkit.FBXEncoding{Version: 7400})
}

func TestFilesWithAwkwardNumbersAndConnections(t *testing.T) {
	for seed := range uint64(300) {
		survive(t, spoiled(seed))
	}
}

func FuzzRead(f *testing.F) {
	for _, data := range append(samples(f), spoiled(1), spoiled(2)) {
		f.Add(data)
	}
	f.Fuzz(survive)
}

func TestCyclesAreBroken(t *testing.T) {
	f := testkit.NewFBX()
	tail, a, b, own := f.Model("Tail"), f.Model("A"), f.Model("B"), f.Model("Own")
	tail.In(a.In(b.In(a)))
	own.In(own).In(tail)
	s, log := read(t, f)
	equal(t, "roots and nodes", []int{len(s.Roots), len(s.Nodes())}, []int{2, 4})
	warned(t, log, "hierarchy-cycle", `"A", "Own"`)
	warned(t, log, "several-parents", "Own")
}

func chain(length int) *testkit.FBX {
	f := testkit.NewFBX()
	parent := f.Model("Root")
	for range length - 1 {
		parent = f.Model("Link", prop("InheritType", 0), prop("Lcl Scaling", 1, 1, 1)).In(parent)
	}
	return f
}

// withinMemory reads a file, and fails the test if that allocates more than so many MiB.
func withinMemory(t *testing.T, f *testkit.FBX, mebibytes uint64) error {
	t.Helper()
	data := f.Binary(testkit.FBXEncoding{Version: 7400})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, _, err := tryRead(data, Options{})
	runtime.ReadMemStats(&after)
	if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > mebibytes {
		t.Errorf("allocated %d MiB for a file of %d bytes", allocated, len(data))
	}
	return err
}

func refused(t *testing.T, err error, mention string) {
	t.Helper()
	if fault, ok := errors.AsType[*diag.Error](err); !ok || fault.Code != diag.CodeLimit || !strings.Contains(fault.Cause.String(), mention) {
		t.Errorf("got %v, want a limit on %s", err, mention)
	}
}

func TestTheDepthOfTheHierarchyIsLimited(t *testing.T) {
	equal(t, "at the limit", withinMemory(t, chain(diag.MaxHierarchyDepth), 64), nil)
	refused(t, withinMemory(t, chain(diag.MaxHierarchyDepth+1), 64), "10000 levels")
}

func TestFewObjectsCannotCombineToVeryMany(t *testing.T) {
	f := testkit.NewFBX()
	geometry, bone := f.Triangle(), f.Model("Bone")
	skin := f.Object("Deformer", "", "Skin").In(geometry)
	for range 4000 {
		geometry.In(f.Model("Instance"))
		addCluster(f, bone, []int32{0}, []float64{1}).In(skin)
	}
	refused(t, withinMemory(t, f, 400), "combine")
}

func TestManyNodesOnOneLongCurveAreRefused(t *testing.T) {
	f := testkit.NewFBX()
	_, layer := f.Take("Long", 0, 1e5)
	var keys []float64
	for i := range 100000 {
		keys = append(keys, float64(i), float64(i%2))
	}
	long := f.Curve(object.KeyLinear, keys...)
	for range 2000 {
		f.Model("Follower").Animate(layer, "Lcl Translation", long)
	}
	refused(t, withinMemory(t, f, 400), "samples")
}

func TestLargeScenesStayLinear(t *testing.T) {
	f := testkit.NewFBX()
	_, layer := f.Take("Talk", 0, 1)
	root, triangle := f.Model("Root"), f.Triangle()
	for range 50000 {
		triangle.In(f.Model("Node").In(root))
	}
	face, corners, groups := f.Model("Face"), []int32{}, []int32{}
	for i := range int32(5000) {
		texture(f, fmt.Sprint(i, ".png")).On(f.Object("Material", "", "").In(face), "DiffuseColor")
		corners, groups = append(corners, 0, 1, ^2), append(groups, i)
	}
	f.Mesh(make([]float64, 9), corners, element("Material", "ByPolygon", rec("Materials", groups))).In(face)
	deformer := f.Object("Deformer", "", "BlendShape").In(f.Triangle().In(f.Model("Mouth")))
	for i := range 500 {
		channel := f.Object("Deformer", "", "BlendShapeChannel").In(deformer)
		shape(f, 0, vec{0, 1, 0}).In(channel.Animate(layer, "DeformPercent", f.Curve(object.KeyCubic|object.KeyUser, 0, 0, float64(i+1)/500, 100)))
	}
	equal(t, "error", withinMemory(t, f, 256), nil)
}
