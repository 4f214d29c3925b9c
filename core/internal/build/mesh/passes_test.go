package mesh

import (
	"math"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func positions(values ...float32) *scene.Geometry {
	return &scene.Geometry{Streams: []scene.Stream{{Semantic: scene.Position, Width: 3, Values: values}}}
}

func TestWeldMergesByValueAndDropsTheUnused(t *testing.T) {
	nan, negativeZero := float32(math.NaN()), float32(math.Copysign(0, -1))
	g := positions(9, 9, 9, 0, 0, 0, negativeZero, 0, 0, nan, 1, 1, nan, 1, 1, 0, 0, 0)
	g.Streams = append(g.Streams, scene.Stream{Semantic: scene.Custom, Width: 1, Values: []float32{0, 0, 0, 0, 0, 1}})
	g.Indices = []uint32{5, 1, 2, 3, 4, 1}
	Weld(g)
	if !slices.Equal(g.Indices, []uint32{0, 1, 1, 2, 2, 1}) || !slices.Equal(g.Streams[1].Values, []float32{1, 0, 0}) {
		t.Errorf("got %v", g)
	}
}

func TestStripsAndFansKeepTheirWinding(t *testing.T) {
	got := slices.Concat(Unstrip([]uint32{0, 1, 2, 3, 3, 4, 4, 5, 6}), Unfan([]uint32{0, 1, 2, 3}), UnstripLines([]uint32{0, 1, 2}, true))
	if want := []uint32{0, 1, 2, 1, 3, 2, 4, 5, 6, 0, 1, 2, 0, 2, 3, 0, 1, 1, 2, 2, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestSmoothingDecidesWhetherARoofHasARidge(t *testing.T) {
	hardRidge := []bool{1: true, 7: true}
	for name, c := range map[string]struct {
		smoothing Smoothing
		vertices  int
	}{
		"default":       {Smoothing{}, 6},
		"one group":     {Smoothing{Groups: []int32{3, 3}}, 6},
		"two groups":    {Smoothing{Groups: []int32{1, 3}}, 8},
		"shared bit":    {Smoothing{Groups: []int32{1, 3}, Bitmask: true}, 6},
		"flat":          {Smoothing{Groups: []int32{0, 0}}, 8},
		"hard edge":     {Smoothing{HardEdges: hardRidge}, 8},
		"no hard edges": {Smoothing{HardEdges: make([]bool, 8)}, 6},
	} {
		p := &Polygons{
			Positions: []float32{-1, 0, 0, 0, 0, 1, 0, 1, 1, -1, 1, 0, 1, 0, 0, 1, 1, 0},
			Corners:   []int32{0, 1, 2, 3, 1, 4, 5, 2}, Ends: []int32{4, 8},
		}
		p.Attributes = []Attribute{SmoothNormals(p, c.smoothing)}
		g := Build(p, &diag.Log{})[0].Geometry
		want := map[int]vmath.Vec3{6: {0, 0, 1}, 8: vmath.Vec3{-1, 0, 1}.Normalize()}[c.vertices]
		if ridge := vmath.At(g.Values(scene.Normal, 0), 1); g.VertexCount() != c.vertices || ridge.Dot(want) < 0.99999 {
			t.Errorf("%s: %d vertices, ridge normal %v", name, g.VertexCount(), ridge)
		}
	}
}

func TestInfluencesAreRankedAndTrimmed(t *testing.T) {
	g := positions(0, 0, 0)
	SetInfluences(g, func(int) []Influence {
		return []Influence{{1, 1}, {2, 4}, {1, 1}, {3, 0}, {4, 8}, {5, 1}, {6, 1}, {7, -1}}
	})
	joints := slices.Concat(g.Values(scene.Joints, 0), g.Values(scene.Joints, 1))
	if !slices.Equal(joints, []float32{4, 2, 1, 5, 6, 0, 0, 0}) || g.Values(scene.Weights, 0)[0] != 0.5 {
		t.Errorf("got %v", g.Streams)
	}
	trimmed := LimitInfluences(g, 2)
	if trimmed != 1 || g.Sets(scene.Weights) != 1 || !slices.Equal(g.Values(scene.Weights, 0), []float32{2.0 / 3, 1.0 / 3, 0, 0}) {
		t.Errorf("trimmed %d to %v", trimmed, g.Streams)
	}
}

func TestPlacedAppliesMorphsSkinsAndMirrors(t *testing.T) {
	g := positions(0, 0, 0, 1, 0, 0, 0, 1, 0)
	g.Targets = []scene.Target{{Vertices: []uint32{2}, Positions: []float32{0, 2, 0}}}
	node, bone := scene.NewNode("mesh"), scene.NewNode("bone")
	node.Mesh = &scene.Mesh{Primitives: []*scene.Primitive{{Geometry: g}}, Weights: []float32{0.5}}
	node.Scale[0], bone.Translation[2] = -3, 4
	s := &scene.Scene{Roots: []*scene.Node{node, bone}}
	placed := Placed(g, node, s.Worlds())
	if !slices.Equal(placed.Streams[0].Values, []float32{0, 0, 0, -3, 0, 0, 0, 2, 0}) || !slices.Equal(placed.Indices, []uint32{0, 2, 1}) {
		t.Errorf("got %v", placed)
	}

	node.Skin = &scene.Skin{Joints: []*scene.Node{node, bone}, InverseBinds: []vmath.Mat4{vmath.Identity, vmath.Identity}}
	SetInfluences(g, func(vertex int) []Influence { return []Influence{{int32(vertex % 2), 1}} })
	want := scene.Summary{Counts: scene.Counts{Nodes: 2, Meshes: 1, Vertices: 3, Triangles: 1, Joints: 2, Morphs: 1}, Size: vmath.Vec3{1, 2, 4}}
	if got := Summarize(s); got != want {
		t.Errorf("got %v", got)
	}
}
