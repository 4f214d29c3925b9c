package mesh

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func outline(xy ...float32) *Polygons {
	p := &Polygons{Ends: []int32{int32(len(xy) / 2)}}
	for point := range slices.Chunk(xy, 2) {
		p.Corners = append(p.Corners, int32(len(p.Corners)))
		p.Positions = append(p.Positions, point[0], point[1], 0)
	}
	return p
}

func star(corners int, radius func(i int) float64) *Polygons {
	var xy []float32
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
		r := radius(i)
		xy = append(xy, float32(cos*r), float32(sin*r))
	}
	return outline(xy...)
}

// checkCovers wants triangles that all face as the polygon does and add up to its area.
func checkCovers(t *testing.T, name string, p *Polygons) {
	t.Helper()
	g, whole := Build(p, &diag.Log{})[0].Geometry, areaVector(p.Positions, p.Corners)
	var sum float64
	for triangle := range slices.Chunk(g.Indices, 3) {
		area := areaVector(g.Values(scene.Position, 0), []int32{int32(triangle[0]), int32(triangle[1]), int32(triangle[2])})
		sum += math.Abs(area.Dot(whole.Normalize()))
	}
	if len(g.Indices) != 3*(len(p.Corners)-2) || math.Abs(sum/whole.Length()-1) > 1e-6 {
		t.Errorf("%s: %d triangles of area %g, want %d of %g", name, len(g.Indices)/3, sum, len(p.Corners)-2, whole.Length())
	}
}

func TestPolygonsAreCoveredExactly(t *testing.T) {
	for name, xy := range map[string][]float32{
		"dart":           {0, 0, 2, 1, 0, 2, 1, 1},
		"L":              {0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2},
		"straight edges": {0, 0, 1, 0, 2, 0, 3, 0, 3, 1, 2, 1, 1, 1, 0, 1},
		"repeated point": {0, 0, 2, 0, 2, 1, 1, 1, 1, 1, 1, 2, 0, 2},
		"keyhole":        {0, 0, 4, 0, 4, 4, 0, 4, 0, 0, 1, 1, 1, 3, 3, 3, 3, 1, 1, 1},
		"spiral":         {0, 0, 5, 0, 5, 5, 1, 5, 1, 2, 3, 2, 3, 3, 2, 3, 2, 4, 4, 4, 4, 1, 0, 1},
	} {
		for start := range len(xy) / 2 {
			p := outline(slices.Concat(xy[start*2:], xy[:start*2])...)
			checkCovers(t, name, p)
			slices.Reverse(p.Corners)
			checkCovers(t, name+" reversed", p)
		}
	}
}

func TestRandomBentStarsAreCovered(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		p := star(4+r.IntN(60), func(int) float64 { return 0.5 + r.Float64() })
		turn := vmath.AxisAngle(vmath.Vec3{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}.Normalize(), r.Float64()*6)
		for i := range p.Corners {
			turn.Rotate(vmath.At(p.Positions, i).Add(vmath.Vec3{2: r.Float64() * 1e-7})).Put(p.Positions[i*3:])
		}
		checkCovers(t, "star", p)
	}
}

func TestHugePolygonsAreCovered(t *testing.T) {
	checkCovers(t, "circle", star(100_000, func(int) float64 { return 1 }))
	checkCovers(t, "gear", star(100_000, func(i int) float64 { return float64(1 + i%2) }))
}

func TestTangledOutlinesStillGiveTheirTriangles(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, value := range []func() float32{r.Float32, func() float32 { return 0 }, func() float32 { return float32(math.NaN()) }} {
		xy := make([]float32, 2*2000)
		for i := range xy {
			xy[i] = value()
		}
		if got := len(Build(outline(xy...), &diag.Log{})[0].Geometry.Indices); got != 3*1998 {
			t.Errorf("got %d indices", got)
		}
	}
}

func TestPointsSplitOnlyWhereValuesDiffer(t *testing.T) {
	p := &Polygons{
		Positions: []float32{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0},
		Corners:   []int32{0, 1, 2, 0, 2, 3, 0, 1, 9, 1, 3, 2},
		Ends:      []int32{3, 6, 9, 11, 12},
		Groups:    []int32{7, 7, 7, 7, 1},
		Attributes: []Attribute{
			{Stream: scene.Stream{Semantic: scene.TexCoord, Width: 2, Values: []float32{0, 0, 1, 0, 1, 1, 0, 0, 5, 5}}, Domain: PerCorner, Index: []int32{0, 1, 2, 3, 4, -1}},
			{Stream: scene.Stream{Semantic: scene.Normal, Width: 3, Values: []float32{0, 0, 1}}, Domain: Uniform},
		},
	}
	var log diag.Log
	parts := Build(p, &log)
	if len(parts) != 3 || parts[0].Geometry.Mode != scene.Points || parts[2].Geometry.Mode != scene.Lines || log.Warnings()[0].Count != 1 {
		t.Fatalf("parts %v, warnings %v", parts, log.Warnings())
	}
	g := parts[1].Geometry
	if !slices.Equal(parts[1].Points, []int32{0, 1, 2, 2, 3}) || !slices.Equal(g.Indices, []uint32{0, 1, 2, 0, 3, 4}) ||
		!slices.Equal(g.Values(scene.TexCoord, 0), []float32{0, 0, 1, 0, 1, 1, 5, 5, 0, 0}) || g.Values(scene.Normal, 0)[14] != 1 {
		t.Errorf("points %v, geometry %v", parts[1].Points, g)
	}
}

func TestAPointWithManyVerticesStillSharesThem(t *testing.T) {
	const faces = 40_000
	p := &Polygons{Positions: make([]float32, 9), Corners: slices.Repeat([]int32{0, 1, 2}, faces)}
	shade := Attribute{Stream: scene.Stream{Semantic: scene.Custom, Width: 1}, Domain: PerPolygon}
	for face := range faces {
		shade.Values = append(shade.Values, float32(face%(faces/2)))
	}
	p.Attributes = []Attribute{shade}
	if got := Build(p, &diag.Log{})[0].Geometry.VertexCount(); got != 3*faces/2 {
		t.Errorf("got %d vertices", got)
	}
}

func BenchmarkBuild(b *testing.B) {
	const side = 256
	p := &Polygons{}
	normals := Attribute{Stream: scene.Stream{Semantic: scene.Normal, Width: 3}, Domain: PerCorner}
	for i := range int32(side * side) {
		p.Positions = append(p.Positions, float32(i%side), float32(i/side), 0)
		if i%side > 0 && i/side > 0 {
			p.Corners = append(p.Corners, i-side-1, i-side, i, i-1)
			p.Ends = append(p.Ends, int32(len(p.Corners)))
			normals.Values = append(normals.Values, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1)
		}
	}
	uvs := Attribute{Stream: scene.Stream{Semantic: scene.TexCoord, Width: 2, Values: p.Positions}, Domain: PerCorner, Index: p.Corners}
	p.Attributes = []Attribute{normals, uvs}
	for b.Loop() {
		Build(p, &diag.Log{})
	}
}

func BenchmarkHugePolygon(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	p := star(100_000, func(int) float64 { return 1 + r.Float64() })
	for b.Loop() {
		Build(p, &diag.Log{})
	}
}
