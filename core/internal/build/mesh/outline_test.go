package mesh

import (
	"fmt"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func TestSourcePolygonsSurviveTriangulation(t *testing.T) {
	build := func() *scene.Geometry {
		return Build(&Polygons{
			Positions: []float32{0, 0, 0, 4, 0, 0, 4, 4, 0, 2, 1, 0, 0, 4, 0, 0, 0, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1},
			Corners:   []int32{0, 1, 2, 3, 4, 0, 1, 5, 5, 6, 7, 8, 1, 2, 3, 0, 6, 7, 8},
			Ends:      []int32{5, 8, 12, 16, 19},
		}, &diag.Log{})[0].Geometry
	}
	check := func(what string, g *scene.Geometry, want string) {
		got := ""
		for outline := range Outlines(g) {
			least := 0
			for i := range outline {
				if outline[i] < outline[least] {
					least = i
				}
			}
			got += fmt.Sprint(append(append([]uint32{}, outline[least:]...), outline[:least]...))
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", what, got, want)
		}
	}
	check("as built", build(), "[0 1 2 3 4][0 1 5][5 6 7 8][0 1 2 3][6 7 8]")

	flipped := build()
	FlipWinding(flipped)
	check("flipped", flipped, "[0 4 3 2 1][0 5 1][5 8 7 6][0 3 2 1][6 8 7]")

	stale := &scene.Geometry{Indices: []uint32{0, 1, 2, 0, 2, 3}, Faces: []scene.FaceRun{{Count: 2, Triangles: 2}}}
	check("with triangles dropped", stale, "[0 1 2][0 2 3]")
	apart := &scene.Geometry{Indices: []uint32{0, 1, 2, 3, 4, 5, 0, 2, 6}, Faces: []scene.FaceRun{{Count: 1, Triangles: 3}}}
	check("without one border", apart, "[0 1 2][3 4 5][0 2 6]")
}
