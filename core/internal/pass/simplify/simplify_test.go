package simplify

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// grid lays n by n quads over the unit square of UVs, and places them.
func grid(n int, place func(u, v float64) vec) *scene.Geometry {
	g := &scene.Geometry{Streams: []scene.Stream{{Semantic: scene.Position, Width: 3}, {Semantic: scene.TexCoord, Width: 2}}}
	for i := range n + 1 {
		for j := range n + 1 {
			u, v := float64(i)/float64(n), float64(j)/float64(n)
			at, a := place(u, v), uint32(i*(n+1)+j)
			g.Streams[0].Values = append(g.Streams[0].Values, float32(at.x), float32(at.y), float32(at.z))
			g.Streams[1].Values = append(g.Streams[1].Values, float32(u), float32(v))
			if b := a + uint32(n+1); i < n && j < n {
				g.Indices = append(g.Indices, a, b, b+1, a, b+1, a+1)
			}
		}
	}
	return g
}

func flat(u, v float64) vec { return vec{u, v, 0} }

func torus(u, v float64) vec {
	reach := 1 + 0.4*math.Cos(2*math.Pi*v)
	return vec{reach * math.Cos(2*math.Pi*u), reach * math.Sin(2*math.Pi*u), 0.4 * math.Sin(2*math.Pi*v)}
}

func addStream(g *scene.Geometry, semantic scene.Semantic, width int, valuesAt func(at vec) []float32) {
	stream := scene.Stream{Semantic: semantic, Width: width}
	for vertex := range g.VertexCount() {
		stream.Values = append(stream.Values, valuesAt(vecAt(g.Streams[0].Values, vertex))...)
	}
	g.Streams = append(g.Streams, stream)
}

func nodeOf(geometries ...*scene.Geometry) *scene.Node {
	node := scene.NewNode("thing")
	node.Mesh = &scene.Mesh{Name: "thing"}
	for _, g := range geometries {
		node.Mesh.Primitives = append(node.Mesh.Primitives, &scene.Primitive{Geometry: g})
	}
	return node
}

func run(ratio float64, nodes ...*scene.Node) (Result, *diag.Log) {
	log := &diag.Log{}
	return Scene(&scene.Scene{Roots: nodes}, ratio, log), log
}

// openEdges counts the edges, by place, that have no twin running the other way.
func openEdges(geometries ...*scene.Geometry) (open int) {
	edges := map[[6]int32]int{}
	for _, g := range geometries {
		for triangle := range slices.Chunk(g.Indices, 3) {
			a, b, c := corners(g.Streams[0].Values, triangle)
			for _, ends := range [][2]vec{{a, b}, {b, c}, {c, a}} {
				edges[[6]int32(appendRounded(appendRounded(nil, ends[0], 9973), ends[1], 9973))]++
			}
		}
	}
	for e, times := range edges {
		open += max(times-edges[[6]int32{e[3], e[4], e[5], e[0], e[1], e[2]}], 0)
	}
	return open
}

// areas returns the area of a geometry as seen along z, and in its texture.
func areas(g *scene.Geometry) (seen, textured float64) {
	uvs := g.Values(scene.TexCoord, 0)
	uv := func(i uint32) vec { return vec{x: float64(uvs[2*i]), y: float64(uvs[2*i+1])} }
	for t := range slices.Chunk(g.Indices, 3) {
		seen += math.Abs(facing(corners(g.Streams[0].Values, t)).z) / 2
		textured += math.Abs(facing(uv(t[0]), uv(t[1]), uv(t[2])).z) / 2
	}
	return seen, textured
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %g, want %g within %g", what, got, want, within)
	}
}

func TestAClosedSurfaceStaysClosedAndItsSeamsHold(t *testing.T) {
	g := grid(60, torus)
	g.Faces = []scene.FaceRun{{Count: 3600, Triangles: 2}}
	result, log := run(0.2, nodeOf(g))
	testkit.Warns(t, log)
	testkit.Equal(t, log.Notes[0].Code, "simplified")
	testkit.Equal(t, result.After, "1440")
	testkit.Equal(t, len(g.Indices)/3, "1440")
	testkit.Equal(t, g.Faces, "[]")
	testkit.Equal(t, openEdges(g), "0")
	_, textured := areas(g)
	near(t, "the area in the texture", textured, 1, 1e-5)

	// Without fitting, every chord would cut inside the tube.
	var sum, worst float64
	for triangle := range slices.Chunk(g.Indices, 3) {
		a, b, c := corners(g.Streams[0].Values, triangle)
		at := a.add(b).times(0.2).add(c.times(0.6))
		off := math.Hypot(math.Hypot(at.x, at.y)-1, at.z) - 0.4
		sum, worst = sum+off, max(worst, math.Abs(off))
	}
	near(t, "the mean height above the true torus", sum/1440, 0, 0.003)
	near(t, "the reported error", result.Error, worst, worst/2)
}

func TestTheErrorIsInMetres(t *testing.T) {
	small, large := nodeOf(grid(30, torus)), nodeOf(grid(30, torus))
	large.Scale = vmath.Vec3{64, 64, 64}
	a, _ := run(0.3, small)
	b, _ := run(0.3, large)
	near(t, "the error of a node 64 times the size", b.Error, 64*a.Error, 1e-9)
	if !reflect.DeepEqual(small.Mesh, large.Mesh) {
		t.Error("the node's scale changes the result")
	}
}

func TestAFlatSheetKeepsItsOutline(t *testing.T) {
	g := grid(20, flat)
	result, _ := run(0.001, nodeOf(g))
	testkit.Equal(t, result.After, "2")
	seen, _ := areas(g)
	near(t, "the area", seen, 1, 1e-6)
	near(t, "the error", result.Error, 0, 1e-9)
}

func TestMaterialsOfAMeshStayJoined(t *testing.T) {
	halves := []*scene.Geometry{
		grid(30, func(u, v float64) vec { return torus(u/2, v) }),
		grid(30, func(u, v float64) vec { return torus(0.5+u/2, v) }),
	}
	result, _ := run(0.2, nodeOf(halves...))
	testkit.Equal(t, result.After, "720")
	testkit.Equal(t, openEdges(halves...), "0")
}

func TestTheOutlineOfAMaterialOnAFlatFaceIsKept(t *testing.T) {
	wave := func(v float64) float64 { return 0.5 + 0.1*math.Sin(4*math.Pi*v) }
	left := grid(60, func(u, v float64) vec { return vec{u * wave(v), v, 0} })
	right := grid(60, func(u, v float64) vec { return vec{wave(v) + u*(1-wave(v)), v, 0} })
	left.Streams, right.Streams = left.Streams[:1], right.Streams[:1]
	run(0.004, nodeOf(left, right))
	for v := 0.01; v < 1; v += 0.03 {
		inside, outside := valueAt(left, vec{wave(v) - 0.015, v, 0}, one), valueAt(left, vec{wave(v) + 0.015, v, 0}, one)
		if math.IsNaN(inside) || !math.IsNaN(outside) {
			t.Errorf("at %.2f, the outline has moved by more than 0.015", v)
		}
	}
}

func one(uint32) float32 { return 1 }

func TestMeshesThatMeetStayJoined(t *testing.T) {
	a, b := grid(30, func(u, v float64) vec { return torus(u/2, v) }), grid(30, func(u, v float64) vec { return torus(0.5+u*u/2, v) })
	result, _ := run(0.2, nodeOf(a), nodeOf(b))
	testkit.Equal(t, result.After, "720")
	testkit.Equal(t, openEdges(a, b), "0")
}

// valueAt interpolates one number of every vertex of a flat sheet.
func valueAt(g *scene.Geometry, at vec, of func(vertex uint32) float32) float64 {
	for t := range slices.Chunk(g.Indices, 3) {
		a, b, c := corners(g.Streams[0].Values, t)
		if u, v, w := facing(at, b, c).z, facing(a, at, c).z, facing(a, b, at).z; min(u, v, w) >= 0 {
			return (u*float64(of(t[0])) + v*float64(of(t[1])) + w*float64(of(t[2]))) / (u + v + w)
		}
	}
	return math.NaN()
}

// On a flat sheet the shape asks for nothing, so only a ridge in some other value can keep vertices there.
func TestWhatOnlyAttributesShowIsKept(t *testing.T) {
	ridge := func(at vec) float32 { return float32(max(0, 1-math.Abs(at.x-0.4)*10)) }
	cases := map[string]func(*scene.Geometry, *scene.Node) func(uint32) float32{
		"colour": func(g *scene.Geometry, _ *scene.Node) func(uint32) float32 {
			addStream(g, scene.Color, 3, func(at vec) []float32 { return []float32{ridge(at), 0, 0} })
			return func(v uint32) float32 { return g.Values(scene.Color, 0)[3*v] }
		},
		"morph": func(g *scene.Geometry, _ *scene.Node) func(uint32) float32 {
			g.Targets = make([]scene.Target, 2)
			for v := range g.VertexCount() {
				if height := ridge(vecAt(g.Streams[0].Values, v)); height > 0 {
					for i, sign := range []float32{1, -1} {
						g.Targets[i].Vertices = append(g.Targets[i].Vertices, uint32(v))
						g.Targets[i].Positions = append(g.Targets[i].Positions, 0, 0, sign*height)
					}
				}
			}
			return func(v uint32) float32 {
				if i, found := slices.BinarySearch(g.Targets[0].Vertices, v); found {
					return g.Targets[0].Positions[3*i+2]
				}
				return 0
			}
		},
		"skin": func(g *scene.Geometry, node *scene.Node) func(uint32) float32 {
			node.Children = []*scene.Node{scene.NewNode("a"), scene.NewNode("b")}
			node.Skin = &scene.Skin{Joints: node.Children, InverseBinds: []vmath.Mat4{vmath.Identity, vmath.Identity}}
			addStream(g, scene.Joints, 4, func(vec) []float32 { return []float32{0, 1, 0, 0} })
			addStream(g, scene.Weights, 4, func(at vec) []float32 { return []float32{ridge(at), 1 - ridge(at), 0, 0} })
			return func(v uint32) float32 { return g.Values(scene.Weights, 0)[4*v] }
		},
	}
	for name, prepare := range cases {
		g := grid(40, flat)
		node := nodeOf(g)
		read := prepare(g, node)
		result, _ := run(0.04, node)
		near(t, name+": the number of triangles", float64(result.After), 128, 2)
		for x := 0.013; x < 1; x += 0.05 {
			at := vec{x, 0.3 + x/2, 0}
			near(t, name, valueAt(g, at, read), float64(ridge(at)), 0.05)
		}
	}
}

func TestWhatAMorphGrowsFromNothingSurvives(t *testing.T) {
	g, grown := grid(20, flat), grid(3, torus)
	target := scene.Target{Positions: grown.Streams[0].Values}
	for range grown.VertexCount() {
		target.Vertices = append(target.Vertices, uint32(g.VertexCount()))
		g.Streams[0].Values, g.Streams[1].Values = append(g.Streams[0].Values, 0.5, 0.5, -1), append(g.Streams[1].Values, 0, 0)
	}
	for _, index := range grown.Indices {
		g.Indices = append(g.Indices, target.Vertices[index])
	}
	g.Targets = []scene.Target{target}
	run(0.1, nodeOf(g))
	morphed := 0
	for _, index := range g.Indices {
		if slices.Contains(g.Targets[0].Vertices, index) {
			morphed++
		}
	}
	testkit.Equal(t, morphed/3, "18")
}

func facetedTorus() *scene.Geometry {
	smooth := grid(40, torus)
	g := &scene.Geometry{Streams: []scene.Stream{{Semantic: scene.Position, Width: 3}, {Semantic: scene.Normal, Width: 3}}}
	for triangle := range slices.Chunk(smooth.Indices, 3) {
		n := facing(corners(smooth.Streams[0].Values, triangle)).unit()
		for _, v := range triangle {
			g.Streams[0].Values = append(g.Streams[0].Values, smooth.Streams[0].Values[3*v:3*v+3]...)
			g.Streams[1].Values = append(g.Streams[1].Values, float32(n.x), float32(n.y), float32(n.z))
		}
	}
	return g
}

func TestHardEdgesDoNotStopIt(t *testing.T) {
	for _, c := range []struct {
		name   string
		spoil  float32 // one vertex with another normal, and the mesh is no longer all facets
		cosine float64
	}{{"facets", 0, 0.99999}, {"creases", 0.1, 0.9}} {
		g := facetedTorus()
		g.Streams[1].Values[0] -= c.spoil
		result, _ := run(0.25, nodeOf(g))
		testkit.Equal(t, result.After, "800")
		testkit.Equal(t, openEdges(g), "0")
		for triangle := range slices.Chunk(g.Indices, 3) {
			face := facing(corners(g.Streams[0].Values, triangle)).unit()
			if cosine := face.dot(vecAt(g.Streams[1].Values, int(triangle[1])).unit()); cosine < c.cosine {
				t.Fatalf("%s: a normal has the cosine %g with its face, want %g", c.name, cosine, c.cosine)
			}
		}
	}
}

func TestWhatCannotGoIsReported(t *testing.T) {
	shattered := facetedTorus()
	calls := 0
	addStream(shattered, scene.TexCoord, 2, func(vec) []float32 {
		calls++
		return []float32{float32(calls) / 1000, 0}
	})
	before := slices.Clone(shattered.Streams[0].Values)
	cloud := grid(3, flat)
	cloud.Mode, cloud.Indices = scene.Points, nil
	result, log := run(0.5, nodeOf(shattered, cloud))
	testkit.Warns(t, log, "simplify-skipped", "simplify-stopped")
	testkit.Equal(t, result.After, "3200")
	testkit.Equal(t, cloud.VertexCount(), "16")
	if !slices.Equal(shattered.Streams[0].Values, before) {
		t.Error("a geometry that lost nothing has changed")
	}
}

func TestASmallPartBesideALargeOneKeepsItsShape(t *testing.T) {
	small := nodeOf(grid(12, torus))
	small.Scale = vmath.Vec3{0.001, 0.001, 0.001}
	run(0.25, nodeOf(grid(60, torus)), small)
	if left := small.Mesh.Primitives[0].IndexCount() / 3; left < 150 {
		t.Errorf("%d of its 288 triangles remain", left)
	}
}

// FuzzScene joins few places in any way, which gives every kind of non-manifold and degenerate mesh.
func FuzzScene(f *testing.F) {
	f.Add([]byte{0, 0, 0, 1, 1, 1}, 0.5)
	f.Add([]byte{0, 1, 4, 0, 4, 1, 0, 1, 4, 1, 4, 5, 1, 5, 2, 0, 1, 9, 4, 5, 9, 0, 1, 2}, 0.01)
	f.Add([]byte{0, 1, 4, 1, 0, 21, 4, 1, 21, 0, 4, 21}, 1e-300)
	f.Fuzz(func(t *testing.T, data []byte, ratio float64) {
		if len(data) < 6 || !(ratio > 0) {
			return
		}
		var halves []*scene.Geometry
		for half := range slices.Chunk(data[:len(data)/6*6], len(data)/6*3) {
			g := grid(4, func(u, v float64) vec { return vec{min(u, 0.75), v, u * v * float64(data[0]&1)} })
			g.Indices = nil
			for _, b := range half {
				g.Indices = append(g.Indices, uint32(b%25))
			}
			halves = append(halves, g)
		}
		result, _ := run(ratio, nodeOf(halves...))
		for _, g := range halves {
			if len(g.Indices) < 3 || int(slices.Max(g.Indices)) >= g.VertexCount() {
				t.Fatalf("the indices %v are left for %d vertices", g.Indices, g.VertexCount())
			}
			if !vmath.Finite(slices.Max(g.Streams[0].Values)) || !vmath.Finite(result.Error) {
				t.Fatalf("the positions are %v, with the error %g", g.Streams[0].Values, result.Error)
			}
		}
		if left := (len(halves[0].Indices) + len(halves[1].Indices)) / 3; ratio < 1 && left != result.After {
			t.Fatalf("%d triangles are left, and %d reported", left, result.After)
		}
	})
}

func BenchmarkScene(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		g := grid(360, func(u, v float64) vec {
			return torus(u, v).times(1 + 0.02*math.Sin(40*math.Pi*u)*math.Sin(14*math.Pi*v))
		})
		addStream(g, scene.Normal, 3, func(at vec) []float32 {
			n := at.sub(vec{at.x, at.y, 0}.unit()).unit()
			return []float32{float32(n.x), float32(n.y), float32(n.z)}
		})
		b.StartTimer()
		run(0.25, nodeOf(g))
	}
}
