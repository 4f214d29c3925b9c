package mesh

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Square holes in a grid line up with one another and with the border, which is what cuts go wrong on.
func TestHolesLeaveExactlyTheRestOfAPolygon(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 300 {
		var positions []float32
		var points []int32
		var ends []int
		sin, cos := math.Sincos(float64(trial%3) * 0.7)
		addSquare := func(x, y, size float64, reversed bool) {
			corners := [][2]float64{{x, y}, {x + size, y}, {x + size, y + size}, {x, y + size}}
			if reversed {
				slices.Reverse(corners)
			}
			for _, c := range corners {
				points = append(points, int32(len(points)))
				positions = append(positions, float32(c[0]*cos-c[1]*sin), float32(c[0]*sin+c[1]*cos), 0)
			}
			ends = append(ends, len(points))
		}
		addSquare(0, 0, 17, false)
		want := 17.0 * 17
		for cell := range 16 {
			if size := float64(random.IntN(4)); size > 0 {
				addSquare(float64(1+cell%4*4), float64(1+cell/4*4), size, random.IntN(2) == 0)
				want -= size * size
			}
		}
		polygons := &Polygons{Positions: positions}
		for _, place := range JoinHoles(positions, points, ends) {
			polygons.Corners = append(polygons.Corners, points[place])
		}
		polygons.Ends = []int32{int32(len(polygons.Corners))}
		g, area := Build(polygons, &diag.Log{})[0].Geometry, 0.0
		for v := range slices.Chunk(g.Indices, 3) {
			area += areaVector(g.Values(scene.Position, 0), []int32{int32(v[0]), int32(v[1]), int32(v[2])}).Length() / 2
		}
		if math.Abs(area-want) > 1e-3 {
			t.Errorf("trial %d: the triangles cover %v, want %v", trial, area, want)
		}
	}
}
