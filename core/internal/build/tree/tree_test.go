package tree

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func TestPlaceReproducesAnyMatrix(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vector := func() vmath.Vec3 { return vmath.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
	for i := range 200 {
		m := vmath.FromColumns(vector(), vector(), vector(), vector())
		if i%2 == 0 {
			m = vmath.Compose(vector(), vmath.AxisAngle(vector().Normalize(), 1), vector())
		}
		node := scene.NewNode("n")
		inner := Place(node, m)
		if got := (&scene.Scene{Roots: []*scene.Node{node}}).Worlds()[inner]; !got.Near(m, 1e-9) {
			t.Fatalf("%v became %v", m, got)
		}
		if len(node.Children) != i%2 {
			t.Fatalf("%v took %d more nodes, want %d", m, len(node.Children), i%2)
		}
	}
}

func TestLookAtHasAnAnswerStraightUp(t *testing.T) {
	up := vmath.Vec3{0, 0, 1}
	for _, target := range []vmath.Vec3{{1, 0, 0}, up} {
		if m := LookAt(vmath.Vec3{}, target, up); m.Column(2) != target.Scale(-1) || m.Determinant() != 1 {
			t.Errorf("looking at %v gives %v", target, m)
		}
	}
}

func TestCheck(t *testing.T) {
	repeat := func(levels int32, times int) func(int32) []int32 {
		return func(object int32) (parts []int32) {
			for i := 0; i < times && object+1 < levels; i++ {
				parts = append(parts, object+1)
			}
			return parts
		}
	}
	for _, test := range []struct {
		name  string
		parts func(int32) []int32
		want  string
	}{
		{"shared parts", repeat(19, 2), "<nil>"},
		{"the longest chain", repeat(10000, 1), "<nil>"},
		{"a longer chain", repeat(10001, 1), "limit of 10000 levels"},
		{"doubling", repeat(200, 2), "limit of 1000000 nodes"},
		{"too many leaves", func(int32) []int32 { return slices.Repeat([]int32{Leaf}, MaxNodes) }, "limit of 1000000 nodes"},
		{"a cycle", func(object int32) []int32 { return []int32{object%3 + 1} }, `"1" contains an instance of itself`},
	} {
		err := Graph{test.parts, func(object int32) string { return fmt.Sprint(object) }}.Check([]int32{0})
		if !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s gives %v, want %s", test.name, err, test.want)
		}
	}
}
