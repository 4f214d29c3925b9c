package optimize

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/codec/meshopt"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// terrain returns a bumpy square of side×side vertices and of length 1, with its triangles shuffled.
func terrain(side int) *scene.Geometry {
	var positions, normals, uvs []float32
	var triangles [][]uint32
	for i := range side * side {
		x, z := float32(i%side)/float32(side-1), float32(i/side)/float32(side-1)
		positions, uvs = append(positions, x, float32(math.Sin(float64(9*x*z)))/10, z), append(uvs, x, z)
		normals = append(normals, 0, 0, 0)
		vmath.Vec3{float64(x), 1, float64(-z)}.Normalize().Put(normals[3*i:])
		if a, b := uint32(i), uint32(i+side); i%side < side-1 && i/side < side-1 {
			triangles = append(triangles, []uint32{a, b, a + 1}, []uint32{a + 1, b, b + 1})
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(triangles), func(i, j int) { triangles[i], triangles[j] = triangles[j], triangles[i] })
	return &scene.Geometry{Indices: slices.Concat(triangles...), Streams: []scene.Stream{
		{Semantic: scene.Position, Width: 3, Values: positions}, {Semantic: scene.Normal, Width: 3, Values: normals},
		{Semantic: scene.TexCoord, Width: 2, Values: uvs},
	}}
}

func showing(geometries ...*scene.Geometry) *scene.Scene {
	s := &scene.Scene{}
	for i, g := range geometries {
		node := scene.NewNode(fmt.Sprint("Object", i))
		node.Mesh = &scene.Mesh{Name: node.Name, Primitives: []*scene.Primitive{{Geometry: g}}}
		s.Roots = append(s.Roots, node)
	}
	return s
}

func run(s *scene.Scene, compress bool) (float64, *diag.Log) {
	log := &diag.Log{}
	return Scene(s, Options{Compress: compress, Size: mesh.Summarize(s).Size.Length()}, log), log
}

// faces lists the triangles by their corners' positions and first morph offsets, whatever their order and first corner.
func faces(g *scene.Geometry) (all []string) {
	for triangle := range slices.Chunk(g.Indices, 3) {
		var corners []string
		for _, vertex := range triangle {
			corner := fmt.Sprint(vmath.At(g.Values(scene.Position, 0), int(vertex)))
			for _, target := range g.Targets {
				if at, moves := slices.BinarySearch(target.Vertices, vertex); moves {
					corner += fmt.Sprint(vmath.At(target.Positions, at))
				}
			}
			corners = append(corners, corner)
		}
		first := slices.Index(corners, slices.Min(corners))
		all = append(all, fmt.Sprint(slices.Concat(corners[first:], corners[:first])))
	}
	slices.Sort(all)
	return all
}

func TestOrderingKeepsEveryFaceOfAnySoup(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 60 {
		g := terrain(2 + i%7)
		for range random.IntN(150) { // which makes edges with many faces, and vertices with many fans
			for _, vertex := range random.Perm(g.VertexCount())[:3] {
				g.Indices = append(g.Indices, uint32(vertex))
			}
		}
		g.Targets = []scene.Target{{Vertices: []uint32{1, 3}, Positions: []float32{1, 2, 3, 4, 5, 6}}}
		want := faces(g)
		reindex(&use{Geometry: g}, i%2 == 0)
		testkit.Equal(t, faces(g), fmt.Sprint(want))
	}
}

func TestCollapsedTrianglesAreCountedInTheReport(t *testing.T) {
	_, log := run(showing(terrain(3)), true)
	testkit.Equal(t, log.Notes, "[]")

	g := terrain(3)
	g.Indices = append(g.Indices, 0, 0, 1, 4, 5, 4)
	_, log = run(showing(g), true)
	testkit.Equal(t, len(g.Indices)/3, "8")
	testkit.Equal(t, log.Notes[0].Code, "triangles-collapsed")
	testkit.Equal(t, log.Notes[0].Text, "Triangles that have no area, or none after rounding, were left out: 2.")
}

func TestOrderSuitsTheCodecOrTheCache(t *testing.T) {
	g := terrain(60)
	run(showing(g), true)
	indices, _ := binary.Append(nil, binary.LittleEndian, g.Indices)
	if size := len(meshopt.Encode(indices, meshopt.Layout{Mode: meshopt.Triangles, Count: len(g.Indices), Stride: 4})); size > len(g.Indices)/3*11/10 {
		t.Errorf("%d triangles take %d bytes", len(g.Indices)/3, size)
	}

	g = terrain(60)
	run(showing(g), false)
	var loaded []uint32
	for _, vertex := range g.Indices {
		if !slices.Contains(loaded[max(len(loaded)-cacheSize, 0):], vertex) {
			loaded = append(loaded, vertex)
		}
	}
	if perTriangle := float64(3*len(loaded)) / float64(len(g.Indices)); perTriangle > 0.7 {
		t.Errorf("a GPU loads %.2f vertices for each triangle", perTriangle)
	}
}

func TestVerticesThatMorphApartAreNotMerged(t *testing.T) {
	for offset, want := range map[float32]string{0: "3", 1: "4"} {
		g := &scene.Geometry{
			Streams: []scene.Stream{{Semantic: scene.Position, Width: 3, Values: slices.Repeat([]float32{0, 0, 0, 1, 0, 0, 0, 1, 0}, 2)}},
			Targets: []scene.Target{{Vertices: []uint32{4}, Positions: []float32{0, 0, offset}}},
		}
		run(showing(g), true)
		testkit.Equal(t, g.VertexCount(), want)
	}
}

func TestReportedErrorIsTheTrueOneInMetres(t *testing.T) {
	g := terrain(20)
	before, s := slices.Clone(g.Values(scene.Position, 0)), showing(g)
	s.Roots[0].Scale = vmath.Vec3{100, 100, 100}
	reported, _ := run(s, true)
	farthest := 0.0
	for i := range len(before) / 3 {
		nearest := math.Inf(1)
		for k := range g.VertexCount() {
			nearest = min(nearest, vmath.At(before, i).Sub(vmath.At(g.Values(scene.Position, 0), k)).Length())
		}
		farthest = max(farthest, 100*nearest)
	}
	if math.Abs(reported-farthest) > 1e-6 || farthest == 0 || farthest > 1e-4*143 {
		t.Errorf("the error is reported as %v m, and is %v m", reported, farthest)
	}
}

func TestTinyMeshBesideAHugeOneKeepsItsShape(t *testing.T) {
	tiny, huge := terrain(10), terrain(3)
	for i := range huge.Streams[0].Values {
		huge.Streams[0].Values[i] *= 1e5
	}
	run(showing(tiny, huge), true)
	testkit.Equal(t, tiny.VertexCount(), "100")
}

func TestUVsKeepTheirPlaceUnderTiling(t *testing.T) {
	s := showing(terrain(8), terrain(9))
	m := scene.NewMaterial("")
	m.Textures[scene.BaseColorSlot] = &scene.Texture{Image: &scene.Image{}, Transform: &scene.UVTransform{Scale: [2]float64{4, 4}}}
	textured, plain := s.Primitives()[0], s.Primitives()[1]
	textured.Mappings = []scene.Mapping{{Variant: &scene.Variant{}, Material: m}}
	_, log := run(s, true)
	testkit.Warns(t, log, "unused-dropped")
	testkit.Equal(t, plain.Sets(scene.TexCoord), "0")
	for _, u := range textured.Values(scene.TexCoord, 0) {
		if off := math.Abs(float64(u)-math.Round(float64(u)*7)/7) * 4; off > 5e-4 {
			t.Fatalf("%v is off by %v of the texture", u, off)
		}
	}
}

func TestEqualThingsAreSharedAndNamedMaterialsAreNot(t *testing.T) {
	s := showing(terrain(3), terrain(3), terrain(3), terrain(4))
	for i, name := range []string{"Red", "Red", "Also red", "Red"} {
		s.Primitives()[i].Material = scene.NewMaterial(name)
	}
	last := s.Roots[3]
	last.Mesh.Primitives = append(last.Mesh.Primitives, &scene.Primitive{Geometry: terrain(5), Material: scene.NewMaterial("Red")})
	last.Children = []*scene.Node{scene.NewNode(""), scene.NewNode("Socket")}
	run(s, false)
	testkit.Equal(t, fmt.Sprintf("%d nodes, %d meshes, %d geometries, %d materials", len(s.Nodes()), len(s.Meshes()), len(s.Geometries()), len(s.Materials())),
		"5 nodes, 3 meshes, 2 geometries, 2 materials")
	testkit.Equal(t, last.Mesh.Primitives[0].VertexCount(), "37") // 16 and 25, which share their corners
}

func TestWeightsAddUpInBytes(t *testing.T) {
	g := &scene.Geometry{Streams: []scene.Stream{
		{Semantic: scene.Joints, Width: 4, Values: []float32{1, 2, 3, 4}}, {Semantic: scene.Joints, Width: 4, Values: []float32{5, 0, 0, 0}},
		{Semantic: scene.Weights, Width: 4, Values: []float32{0.0005, 0.333, 0.333, 0.1}}, {Semantic: scene.Weights, Width: 4, Values: []float32{0.2335, 0, 0, 0}},
	}}
	quantizeColorsAndWeights(g)
	testkit.Equal(t, len(g.Streams), "2")
	testkit.Equal(t, g.Values(scene.Joints, 0), "[2 3 5 4]")
	testkit.Equal(t, g.Values(scene.Weights, 0), fmt.Sprint([]float32{85.0 / 255, 85.0 / 255, 59.0 / 255, 26.0 / 255}))
}

func TestCurveThroughPointsNeverJumps(t *testing.T) {
	var path [512]vmath.Vec3
	for i := range path {
		place := vmath.Vec3{float64(i & 7), float64(i >> 3 & 7), float64(i >> 6)}
		path[cellOf(place, 3)] = place
	}
	for i := range path[1:] {
		if path[i].Sub(path[i+1]).Length() != 1 {
			t.Fatalf("step %d goes from %v to %v", i, path[i], path[i+1])
		}
	}
}

func keyed(node *scene.Node, path scene.Path, frames int, value func(time float64) []float32) *scene.Channel {
	c := &scene.Channel{Node: node, Path: path}
	for frame := range frames + 1 {
		c.Times, c.Values = append(c.Times, float32(frame)/60), append(c.Values, value(float64(frame)/60)...)
	}
	return c
}

func swing(time float64) []float32 {
	value := make([]float32, 4)
	vmath.AxisAngle(vmath.Vec3{0, 0.6, 0.8}, 4*math.Sin(time)).Put(value)
	return value
}

func still(float64) []float32 { return []float32{1, 1, 1} }

func TestReducedKeysStayCloseToTheMotion(t *testing.T) {
	s := showing(terrain(3))
	node := s.Roots[0]
	spline := &scene.Channel{Node: node, Path: scene.TranslationPath, Interpolation: scene.CubicSpline, Times: []float32{0, 4},
		Values: []float32{0, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 0, 5, 0, 0, 0, 0, 0}}
	turn, original := keyed(node, scene.RotationPath, 600, swing), keyed(node, scene.RotationPath, 600, swing)
	s.Clips = []*scene.Clip{{Channels: []*scene.Channel{turn, spline, keyed(node, scene.ScalePath, 600, still)}}}
	run(s, true)
	testkit.Equal(t, len(s.Clips[0].Channels), "2")
	testkit.Equal(t, spline.Times, "[0 4]")
	if len(turn.Times) > 301 {
		t.Errorf("%d of 601 keys are left", len(turn.Times))
	}
	for i, time := range original.Times {
		got, want := vmath.QuatAt(testkit.Sample(turn, float64(time)), 0), vmath.QuatAt(original.Values, i)
		if moved := got.Rotate(vmath.Vec3{1, 0, 1}).Sub(want.Rotate(vmath.Vec3{1, 0, 1})).Length(); moved > 2e-3 {
			t.Fatalf("at %v s, a corner is off by %v", time, moved)
		}
	}
}

func TestClipOfOnePoseKeepsItsLength(t *testing.T) {
	for compress, want := range map[bool]string{true: "1", false: "2"} {
		s := showing(terrain(3), terrain(4))
		grow := func(time float64) []float32 { return []float32{1, float32(1 + time), 1} }
		s.Clips = []*scene.Clip{
			{Channels: []*scene.Channel{keyed(s.Roots[0], scene.ScalePath, 120, still), keyed(s.Roots[1], scene.ScalePath, 120, still)}},
			{Channels: []*scene.Channel{keyed(s.Roots[1], scene.ScalePath, 60, grow)}},
		}
		run(s, compress)
		testkit.Equal(t, s.Clips[0].Channels[0].Times, "[0 2]")
		testkit.Equal(t, len(s.Clips[0].Channels), want)
		testkit.Equal(t, s.Clips[1].Channels[0].Values, "[1 1 1 1 2 1]")
	}
}

func BenchmarkScan(b *testing.B) {
	g := terrain(512)
	reindex(&use{Geometry: g}, false)
	for b.Loop() {
		run(showing(g.Clone()), true)
	}
}

func BenchmarkKeys(b *testing.B) {
	for b.Loop() {
		s := showing(terrain(3))
		s.Clips = []*scene.Clip{{}}
		for range 65 {
			s.Roots[0].Children = append(s.Roots[0].Children, scene.NewNode("Bone"))
			s.Clips[0].Channels = append(s.Clips[0].Channels, keyed(s.Roots[0].Children[len(s.Roots[0].Children)-1], scene.RotationPath, 900, swing))
		}
		run(s, true)
	}
}
