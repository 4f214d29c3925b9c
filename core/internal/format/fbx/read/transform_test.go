package read

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var orderNames = []string{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"}

func randomVector(random *rand.Rand, size float64) vec {
	// Few digits, which ASCII gives back exactly.
	number := func() float64 { return math.Round((2*random.Float64()-1)*size*1000) / 1000 }
	return vec{number(), number(), number()}
}

// glide animates a property along a straight line over one second.
func glide(f *testkit.FBX, model, layer *testkit.FBXObject, property string, from, to vec) {
	var curves []*testkit.FBXObject
	for i := range from {
		curves = append(curves, f.Curve(object.KeyLinear, 0, from[i], 1, to[i]))
	}
	model.With(vectorProp(property, from)).Animate(layer, property, curves...)
}

func TestTheWholeTransformRuleAtRestAndInMotion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for number, order := range orderNames {
		f := testkit.NewFBX()
		_, layer := f.Take("Move", 0, 1)
		model := f.Model("Thing", prop("RotationActive", 1), prop("RotationOrder", number))
		f.Triangle().In(model)
		var from, to [termCount]vec
		for which, name := range termNames {
			size := map[bool]float64{false: 0.2, true: 170}[term(which) >= preRotation && term(which) <= postRotation]
			from[which], to[which] = randomVector(random, size), randomVector(random, size)
			glide(f, model, layer, name, from[which], to[which])
		}
		s, _ := read(t, f)
		for _, time := range []float64{0, 0.3, 0.5, 1} {
			v := func(which term) vec { return from[which].Scale(1 - time).Add(to[which].Scale(time)) }
			want := product(moved(v(translation)), moved(v(rotationOffset)), moved(v(rotationPivot)),
				turned("xyz", v(preRotation)), turned(order, v(rotation)), inverse(turned("xyz", v(postRotation))), inverse(moved(v(rotationPivot))),
				moved(v(scalingOffset)), moved(v(scalingPivot)), scaled(v(scaling)), inverse(moved(v(scalingPivot))))
			near(t, order, testkit.At(s, s.Clips[0], time).Points(), triangleUnder(want))
			if time == 0 {
				near(t, order+" at rest", testkit.Rest(s).Points(), triangleUnder(want))
			}
		}
	}
}

func TestOrderAndPreRotationNeedRotationActive(t *testing.T) {
	f := testkit.NewFBX()
	f.Triangle().In(f.Model("Thing", prop("RotationOrder", 5), prop("PreRotation", 90, 0, 0), prop("Lcl Rotation", 10, 20, 30)))
	s, _ := read(t, f)
	near(t, "points", testkit.Rest(s).Points(), triangleUnder(turned("xyz", vec{10, 20, 30})))
}

func TestEulerAnglesSurviveARoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, order := range orders {
		for round := range 20 {
			degrees := randomVector(random, 180)
			if round < 2 {
				degrees[order[1]] = float64(90 - 180*round)
			}
			q := order.Rotation(degrees)
			dot := order.Rotation(order.Angles(q)).Dot(q)
			near(t, "likeness", dot*dot, 1)
		}
	}
}

func TestScaleInheritance(t *testing.T) {
	turn, offset, own := turned("xyz", vec{20, 30, 40}), vec{1, 0.5, 0}, vec{1, 0.5, 0.7}
	for _, ends := range [][2]vec{{{2, 2, 2}, {0.5, 0.5, 0.5}}, {{1, 2, 3}, {2, 1, 1}}, {{1, 1, 1}, {1, 3, 1}}} {
		for mode := range 3 {
			f := testkit.NewFBX()
			_, layer := f.Take("Grow", 0, 1)
			parent := f.Model("Parent")
			glide(f, parent, layer, "Lcl Scaling", ends[0], ends[1])
			child := f.Model("Child", prop("InheritType", mode), vectorProp("Lcl Translation", offset),
				prop("Lcl Rotation", 20, 30, 40), vectorProp("Lcl Scaling", own)).In(parent)
			f.Triangle().In(f.Model("Grandchild", prop("InheritType", mode), prop("Lcl Rotation", 20, 30, 40)).In(child))
			s, _ := read(t, f)
			for _, time := range []float64{0, 0.4, 1} {
				above := ends[0].Scale(1 - time).Add(ends[1].Scale(time))
				want := [...]vmath.Mat4{
					inheritByAxis: product(turn, turn, scaled(above), scaled(own)),
					inheritWhole:  product(scaled(above), turn, scaled(own), turn),
					inheritNone:   product(turn, turn),
				}[mode]
				near(t, "points", testkit.At(s, s.Clips[0], time).Points(), triangleUnder(moved(above.Mul(offset)).Mul(want)))
			}
			if isEven(ends[1]) && testkit.Find(s, "Parent_unscaled") != nil {
				t.Errorf("mode %d: an even scale needs no extra node", mode)
			}
		}
	}
}

func TestAChildOutlivesItsParentsZeroScale(t *testing.T) {
	f := testkit.NewFBX()
	f.Triangle().In(f.Model("Child", prop("InheritType", 2)).In(f.Model("Parent", prop("Lcl Scaling", 0, 0, 0))))
	s, _ := read(t, f)
	near(t, "points", testkit.Rest(s).Points(), triangleUnder(vmath.Identity))
}

func TestGeometricTransformsMoveOnlyTheirOwnInstance(t *testing.T) {
	f := testkit.NewFBX()
	alone := f.Model("Alone", prop("GeometricTranslation", 5, 0, 0), prop("GeometricRotation", 0, 0, 90))
	f.Triangle(element("Normal", "AllSame", rec("Normals", []float64{1, 0, 0}))).In(alone)
	shared := f.Triangle()
	shared.In(f.Model("Plain").In(alone)).In(f.Model("Mirrored", prop("GeometricScaling", -1, 1, 1)))
	s, _ := read(t, f)

	pose, baked := testkit.Rest(s), find(t, s, "Alone")
	near(t, "baked", pose.PointsOf(baked), triangleUnder(product(moved(vec{5, 0, 0}), turned("z", vec{0, 0, 90}))))
	near(t, "baked normal", baked.Mesh.Primitives[0].Values(scene.Normal, 0)[:3], 0, 1, 0)
	near(t, "child", pose.PointsOf(find(t, s, "Plain")), triangleUnder(vmath.Identity))
	near(t, "instance", pose.PointsOf(find(t, s, "Mirrored_geometry")), triangleUnder(scaled(vec{-1, 1, 1})))
	equal(t, "meshes", len(s.Meshes()), 2)
}

func TestUnitsAndAxesAreBakedIn(t *testing.T) {
	f := testkit.NewFBX()
	f.Settings.Add(prop("UnitScaleFactor", 2.54), prop("UpAxis", 2), prop("FrontAxis", 1), prop("FrontAxisSign", -1))
	f.Triangle().In(f.Model("Thing", prop("Lcl Translation", 0, 0, 100)))
	s, log := read(t, f)
	near(t, "points", testkit.Rest(s).Points(), vec{0.0254, 2.54, 0}, vec{0, 2.54, -0.0254}, vec{0, 2.5654, 0})
	near(t, "transform", s.Roots[0].Local(), moved(vec{0, 2.54, 0}))
	equal(t, "guesses", len(log.Guesses), 0)
}

func TestMissingUnitsAndAxesAreGuesses(t *testing.T) {
	f := testkit.NewFBX()
	f.Settings.Children = nil
	f.Triangle().In(f.Model("Thing", prop("Lcl Translation", 0, 100, 0)))
	s, log := read(t, f)
	near(t, "place", s.Roots[0].Translation, 0, 1, 0)
	equal(t, "options", []string{log.Guesses[0].Option, log.Guesses[1].Option}, []string{"scale", "up"})
}

func TestScalesThatConvertUnitsAreFoldedAway(t *testing.T) {
	f := testkit.NewFBX()
	shared := f.Triangle()
	var want []vec
	for _, factor := range []float64{100, 100, 1, 0.01} {
		root := f.Model("Root", prop("Lcl Translation", 3, 0, 0), prop("Lcl Scaling", factor, factor, factor))
		shared.In(f.Model("Child", prop("Lcl Translation", 0, 2, 0)).In(root))
		want = append(want, triangleUnder(product(moved(vec{3, 0, 0}), scaled(vmath.One.Scale(factor)), moved(vec{0, 2, 0})))...)
	}
	s, _ := read(t, f)
	near(t, "points", testkit.Rest(s).Points(), want)
	for _, node := range s.Nodes() {
		near(t, "scale", node.Scale, 1, 1, 1)
	}
}
