package modifier

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// The reader of .blend files compares these passes with Blender's results. Here is what must hold for any mesh.

// cube runs from the origin to (2, 2, 2).
func cube() *Mesh {
	return &Mesh{
		Positions: []float32{0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0, 0, 0, 2, 2, 0, 2, 2, 2, 2, 0, 2, 2},
		Corners:   []int32{3, 2, 1, 0, 4, 5, 6, 7, 0, 1, 5, 4, 1, 2, 6, 5, 2, 3, 7, 6, 3, 0, 4, 7},
		Ends:      []int32{4, 8, 12, 16, 20, 24}, SharpAngle: math.Pi,
	}
}

func volumeOf(m *Mesh) (volume float64) {
	for face := range m.Ends {
		start, end := m.span(face)
		x, y, z := m.areaVector(start, end)
		volume += m.point(m.Corners[start]).Dot(vmath.Vec3{x, y, z}) / 6
	}
	return volume
}

func TestSolidsStayClosedAndGetTheRightVolume(t *testing.T) {
	open := cube()
	open.Corners, open.Ends = open.Corners[:20], open.Ends[:5]
	const r = 0.5
	for name, c := range map[string]struct {
		from              *Mesh
		modifier          Modifier
		volume, tolerance float64
	}{
		"a mirror closes the open side": {open, Mirror{Frame: vmath.Identity, Merge: true, MergeDistance: 1e-3}, 16, 0},
		"a mirror that bisects":         {cube(), Mirror{Frame: vmath.Compose(vmath.Vec3{1.5, 0, 0}, vmath.NoRotation, vmath.One), Bisect: true, Merge: true, MergeDistance: 1e-3}, 4, 0},
		"an array":                      {cube(), Array{Count: 3, Relative: vmath.Vec3{2, 0, 0}, Step: vmath.Identity}, 24, 0},
		"an even shell":                 {cube(), Solidify{Thickness: 0.5, Offset: -1, Even: true}, 7, 1e-3},
		"a shell with a rim":            {open, Solidify{Thickness: 0.5, Offset: -1, Even: true, Rim: true}, 6.5, 1e-3},
		"triangles":                     {cube(), Triangulate{}, 8, 0},
		"a weld after a split":          {EdgeSplit{}.Apply(cube()), Weld{Distance: 1e-3}, 8, 0},
		"simple subdivision":            {cube(), Subdivide{Levels: 2, Simple: true}, 8, 0},
		"a chamfer":                     {cube(), Bevel{Amount: r, Segments: 1, Profile: 0.5}, 1 + 6*r + 6*r*r + 4*r*r*r/3, 0},
		"a round bevel":                 {cube(), Bevel{Amount: r, Segments: 15, Profile: 0.5}, 1 + 6*r + 3*math.Pi*r*r + 4*math.Pi*r*r*r/3, 0.04},
		"a clamped chamfer":             {cube(), Bevel{Amount: 9, Segments: 1, Profile: 0.5, Clamp: true}, 4.0 / 3, 0},
		"cut corners":                   {cube(), Bevel{Amount: r, Segments: 1, Profile: 0.5, PointsOnly: true}, 8 - 8*r*r*r/6, 0},
	} {
		m := c.modifier.Apply(c.from)
		if volume := volumeOf(m); math.Abs(volume-c.volume) > c.tolerance+1e-5 {
			t.Errorf("%s has the volume %.5f, want %.5f", name, volume, c.volume)
		}
		if corner := slices.Index(m.topology().twin, -1); corner >= 0 {
			t.Errorf("%s is open at corner %d", name, corner)
		}
	}
}

func TestAShapeKeyGivesWhatModifyingItsShapeWould(t *testing.T) {
	keyed, shaped := cube(), cube()
	keyed.Shapes = [][]float32{make([]float32, 24)}
	copy(keyed.Shapes[0][18:], []float32{1, 2, 3})
	copy(shaped.Positions[18:], []float32{3, 4, 5})
	for _, step := range []Modifier{Mirror{Axis: 1, Frame: vmath.Identity}, Array{Count: 2, Step: vmath.Scaling(2)}, Subdivide{Levels: 2, ToLimit: true}} {
		keyed, shaped = step.Apply(keyed), step.Apply(shaped)
	}
	for i, want := range shaped.Positions {
		if got := keyed.Positions[i] + keyed.Shapes[0][i]; math.Abs(float64(got-want)) > 1e-5 {
			t.Fatalf("value %d is %v, want %v", i, got, want)
		}
	}
}

func TestNamesHaveAnotherSide(t *testing.T) {
	for name, want := range map[string]string{
		"Arm.L": "Arm.R", "hand_r.001": "hand_l.001", "L-eye": "R-eye", "LeftFoot": "RightFoot", "wing right": "wing left", "Skull": "Skull", "L": "L", "": "",
	} {
		testkit.Equal(t, otherSide(name), want)
	}
}

// tangle has faces that repeat points, edges with many faces, points on top of each other, and perhaps numbers that are none.
func tangle(random *rand.Rand) *Mesh {
	points := 1 + random.IntN(9)
	m := &Mesh{Groups: []string{"a.L", "a.R"}, SplitsNormals: true, SharpAngle: 1}
	numbers := func(count int) (values []float32) {
		for range count {
			if values = append(values, float32(random.IntN(4)-1)); random.IntN(300) == 0 {
				values[len(values)-1] = float32([]float64{math.NaN(), math.Inf(1), 3e38}[random.IntN(3)])
			}
		}
		return values
	}
	for range 1 + random.IntN(7) {
		for range 3 + random.IntN(3) {
			m.Corners = append(m.Corners, random.Int32N(int32(points)))
			m.Edges = append(m.Edges, Edge{random.Float32(), float32(random.IntN(2)), random.IntN(4) == 0})
		}
		m.Ends, m.Flat, m.Materials = append(m.Ends, int32(len(m.Corners))), append(m.Flat, random.IntN(4) == 0), append(m.Materials, random.Int32N(2))
	}
	for range points {
		m.Weights = append(m.Weights, []mesh.Influence{{Joint: random.Int32N(2), Weight: random.Float32()}})
	}
	m.Positions, m.Shapes, m.PointCreases = numbers(3*points), [][]float32{numbers(3 * points)}, numbers(points)
	m.Layers = []Layer{{"UV", scene.TexCoord, 2, numbers(2 * len(m.Corners))}}
	if random.IntN(2) == 0 {
		m = m.WithNormals(m.DecodeNormals(slices.Repeat([]int32{9000, -700}, len(m.Corners))))
	}
	return m
}

func anyModifier(random *rand.Rand) Modifier {
	flip := func() bool { return random.IntN(2) == 0 }
	group := Group{Name: []string{"", "a.L"}[random.IntN(2)], Invert: flip()}
	return []Modifier{
		Mirror{Axis: random.IntN(3), Frame: vmath.Identity, Merge: flip(), MergeDistance: 0.1, Bisect: flip(), SwapGroups: true},
		Array{Count: 2, Relative: vmath.Vec3{1}, Step: vmath.Identity, Merge: flip(), MergeEnds: flip(), MergeDistance: 1, EndCap: cube()},
		Subdivide{Levels: 1, ToLimit: flip(), Quality: 2, Creases: flip(), UVs: UVSmoothing(random.IntN(6)), CustomNormals: flip()},
		Solidify{Thickness: 0.1, Even: flip(), FineNormals: flip(), Rim: flip(), OnlyRim: flip(), Group: group, ShellMaterial: 1},
		Bevel{Amount: 0.2, Measure: Measure(random.IntN(5)), Segments: 1 + random.IntN(3), Profile: random.Float64(), ByWeight: flip(), Clamp: flip(), Slide: flip(), HardenNormals: flip()},
		Bevel{Amount: 0.2, Segments: 1 + random.IntN(3), PointsOnly: true, Group: group, Clamp: flip()},
		Weld{Distance: 1, Connected: flip(), Group: group}, EdgeSplit{Angle: 1, Sharp: flip()}, Triangulate{Quads: Diagonal(random.IntN(5))},
		WeightedNormal{ByArea: flip(), ByAngle: flip(), Weight: 70, KeepSharp: flip(), Group: group}, SmoothByAngle{Angle: 1},
	}[random.IntN(11)]
}

// faultOf says how a mesh breaks the rules of its type, if it does.
func faultOf(m *Mesh) string {
	for face := range m.Ends {
		if start, end := m.span(face); end-start < 3 || slices.ContainsFunc(m.Corners[start:end], func(p int32) bool { return p < 0 || int(p) >= m.PointCount() }) {
			return fmt.Sprint("the face ", m.Corners[start:end])
		}
	}
	lengths := [][2]int{
		{len(m.Weights), m.PointCount()}, {len(m.PointCreases), m.PointCount()}, {len(m.Shapes[0]), len(m.Positions)},
		{len(m.Materials), len(m.Ends)}, {len(m.Flat), len(m.Ends)}, {len(m.Edges), len(m.Corners)},
	}
	for _, layer := range m.Layers {
		lengths = append(lengths, [2]int{len(layer.Values) + 1, layer.Width*len(m.Corners) + 1})
	}
	if slices.ContainsFunc(lengths, func(l [2]int) bool { return l[0] != 0 && l[0] != l[1] }) {
		return fmt.Sprint("the lengths ", lengths)
	}
	return ""
}

func TestAnyStackLeavesAnyMeshSoundAndItsInputAlone(t *testing.T) {
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 1))
		m, before := tangle(random), tangle(rand.New(rand.NewPCG(seed, 1)))
		for first, i := m, 0; i < 3 && len(m.Ends) > 0; i++ {
			step := anyModifier(random)
			most := step.Growth(m) * float64(len(m.Corners))
			if m = step.Apply(m); faultOf(m) != "" || float64(len(m.Corners)) > 2*most+24 {
				t.Fatalf("seed %d: %T%+v gives %d corners for %v, with %s", seed, step, step, len(m.Corners), most, faultOf(m))
			}
			// What holds NaN is never deeply equal, but prints alike.
			if m.Normals(); !reflect.DeepEqual(first, before) && fmt.Sprint(first) != fmt.Sprint(before) {
				t.Fatalf("seed %d: %T has changed its input", seed, step)
			}
		}
	}
}
