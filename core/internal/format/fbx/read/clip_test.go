package read

import (
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func pointsAt(s *scene.Scene, time float64) []vec { return testkit.At(s, s.Clips[0], time).Points() }

// animated starts a file with a triangle and a take.
func animated(start, stop float64) (f *testkit.FBX, model, take, layer *testkit.FBXObject) {
	f = testkit.NewFBX()
	model = f.Model("Thing")
	f.Triangle().In(model)
	take, layer = f.Take("Take", start, stop)
	return f, model, take, layer
}

func TestClipsStartAtZeroAndHoldOnlyWhatLeavesTheRestPose(t *testing.T) {
	f, model, _, layer := animated(10, 12)
	model.Animate(layer, "Lcl Translation", f.Curve(object.KeyLinear, 9, 0, 13, 4))
	model.Animate(layer, "Lcl Scaling", f.Curve(object.KeyLinear, 10, 1, 11, 1.0000001, 12, 1))
	_, pose := f.Take("Pose", 0, 1)
	model.Animate(pose, "Lcl Rotation", f.Curve(object.KeyLinear, 0, 90))
	_, still := f.Take("Still", 0, 1)
	model.Animate(still, "Lcl Rotation", f.Curve(object.KeyLinear, 0, 0)).Animate(still, "Visibility", f.Curve(object.KeyConstant, 0, 0, 1, 1))
	s, log := read(t, f)

	equal(t, "clips and channels", []int{len(s.Clips), len(s.Clips[0].Channels)}, []int{2, 1})
	near(t, "times", s.Clips[0].Channels[0].Times, 0, 2)
	near(t, "start", pointsAt(s, 0), triangleUnder(moved(vec{1, 0, 0})))
	near(t, "constant pose", testkit.At(s, s.Clips[1], 0.5).Points(), triangleUnder(turned("x", vec{90, 0, 0})))
	warned(t, log, "clip-empty", "Still")
	warned(t, log, "animation-dropped", "Thing.Visibility")
}

func TestStepsStaySharp(t *testing.T) {
	f, model, _, layer := animated(0, 1)
	model.Animate(layer, "Lcl Translation", f.Curve(object.KeyConstant, 0, 0, 0.51, 5), f.Curve(object.KeyLinear, 0, 0, 1, 1))
	model.Animate(layer, "Lcl Scaling", f.Curve(object.KeyConstant, 0, 1, 0.51, 2))
	s, _ := read(t, f)
	near(t, "before", pointsAt(s, 0.5099)[0], 1, 0.5099, 0)
	near(t, "at the key", pointsAt(s, 0.51)[0], 7, 0.51, 0)
	equal(t, "a channel of steps alone", s.Clips[0].Channels[1].Interpolation, scene.Step)
}

func TestSpinsFasterThanTheFrameRateKeepTheirDirection(t *testing.T) {
	f, model, _, layer := animated(0, 0.1)
	model.Animate(layer, "Lcl Rotation", nil, f.Curve(object.KeyLinear, 0, 0, 0.1, 1080))
	s, _ := read(t, f)
	for _, time := range []float64{0.004, 0.02, 0.05, 0.093} {
		near(t, "points", pointsAt(s, time), triangleUnder(turned("y", vec{0, 10800 * time, 0})))
	}
	values := s.Clips[0].Channels[0].Values
	for key := 1; key < len(values)/4; key++ {
		if vmath.QuatAt(values, key).Dot(vmath.QuatAt(values, key-1)) <= 0 {
			t.Errorf("key %d has the other sign", key)
		}
	}
}

func TestBakedAnglesThatWrapTakeTheShortWay(t *testing.T) {
	f, model, _, layer := animated(0, 1.0/30)
	model.Animate(layer, "Lcl Rotation", f.Curve(object.KeyLinear, 0, 178, 1.0/30, -178))
	s, _ := read(t, f)
	near(t, "between the frames", pointsAt(s, 1.0/60), triangleUnder(turned("x", vec{180, 0, 0})))
}

func TestFPSSetsTheOnlyRate(t *testing.T) {
	f, model, _, layer := animated(0, 1)
	model.Animate(layer, "Lcl Translation", f.Curve(object.KeyCubic|object.KeyUser, 0, 0, 0.9, 1))
	s, _, err := tryRead(f.ASCII(), Options{FPS: 4})
	if err != nil {
		t.Fatal(err)
	}
	near(t, "times", s.Clips[0].Channels[0].Times, 0, 0.25, 0.5, 0.75, 1)
}

func TestLayersBlend(t *testing.T) {
	half, quarter := turned("x", vec{90, 0, 0}), turned("y", vec{0, 45, 0})
	for name, c := range map[string]struct {
		properties []*testkit.Record
		want       vmath.Mat4
	}{
		"additive": {nil, product(moved(vec{4, 0, 0}), half, quarter, scaled(vec{8, 1, 1}))},
		"by channel": {
			[]*testkit.Record{prop("RotationAccumulationMode", 1), prop("ScaleAccumulationMode", 1)},
			product(moved(vec{4, 0, 0}), quarter, half, scaled(vec{8.5, 1.5, 1.5}.Add(vec{1.5, 0, 0}))),
		},
		"override": {
			[]*testkit.Record{prop("BlendMode", 1), prop("RotationAccumulationMode", 1)},
			product(moved(vec{3, 0, 0}), turned("xy", vec{45, 45, 0}), scaled(vec{5.6569, 1, 1})),
		},
		"muted": {[]*testkit.Record{prop("Mute", 1)}, product(moved(vec{2, 0, 0}), half, scaled(vec{2, 1, 1}))},
	} {
		f, model, take, base := animated(0, 1)
		upper := f.Object("AnimationLayer", "Upper", "", c.properties...).In(take)
		upper.Animate(base, "Weight", f.Curve(object.KeyLinear, 0, 0, 1, 100))
		constant := func(value float64) *testkit.FBXObject { return f.Curve(object.KeyLinear, 0, value) }
		model.Animate(base, "Lcl Translation", constant(2)).Animate(base, "Lcl Rotation", constant(90)).Animate(base, "Lcl Scaling", constant(2))
		model.Animate(upper, "Lcl Translation", constant(4)).Animate(upper, "Lcl Rotation", nil, constant(90)).Animate(upper, "Lcl Scaling", constant(16))
		s, _ := read(t, f)
		near(t, name, pointsAt(s, 0.5), triangleUnder(c.want))
	}
}

func TestInBetweenShapesTakeTurns(t *testing.T) {
	f := testkit.NewFBX()
	_, layer := f.Take("Take", 0, 1)
	channel := f.Object("Deformer", "blink", "BlendShapeChannel", rec("FullWeights", []float64{25, 100}))
	channel.In(f.Object("Deformer", "", "BlendShape").In(f.Triangle().In(f.Model("A")).In(f.Model("B"))))
	shape(f, 0, vec{0, 1, 0}).In(channel)
	shape(f, 0, vec{0, 0, 3}).In(channel)
	channel.Animate(layer, "DeformPercent", f.Curve(object.KeyLinear, 0, 0, 1, 100))
	s, _ := read(t, f)
	equal(t, "names", s.Meshes()[0].TargetNames, []string{"blink@25", "blink"})
	for time, want := range map[float64]vec{0.125: {1, 0.5, 0}, 0.25: {1, 1, 0}, 0.75: {1, 1.0 / 3, 2}, 1: {1, 0, 3}} {
		points := pointsAt(s, time)
		near(t, "both instances", []vec{points[0], points[3]}, want, want)
	}
}

func TestADayLongTakeNeedsFewKeys(t *testing.T) {
	f, model, _, layer := animated(0, 86400)
	model.Animate(layer, "Lcl Translation", f.Curve(object.KeyCubic|object.KeyUser, 0, 0, 86400, 1))
	s, log := read(t, f)
	near(t, "a quarter through", pointsAt(s, 21600)[0], 1.15625, 0, 0)
	if keys := len(s.Clips[0].Channels[0].Times); keys > 1000 || len(log.Warnings()) > 0 {
		t.Errorf("%d keys, %v", keys, log.Warnings())
	}
}

func TestAClipAloneGivesItsSkeleton(t *testing.T) {
	f := testkit.NewFBX()
	_, layer := f.Take("mixamo.com", 0, 0)
	spine := f.Model("mixamorig:Spine").In(f.Model("mixamorig:Hips"))
	spine.Animate(layer, "Lcl Translation", f.Curve(object.KeyLinear, 2, 0, 5, 1))
	s, _ := read(t, f)
	channel := s.Clips[0].Channels[0]
	equal(t, "names", []string{s.Roots[0].Name, channel.Node.Name, s.Clips[0].Name}, []string{"mixamorig:Hips", "mixamorig:Spine", "mixamo.com"})
	near(t, "the span of the keys", channel.Times, 0, 3)
}
