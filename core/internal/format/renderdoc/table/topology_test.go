package table

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func generated(count int, point func(i int) vmath.Vec3) *model {
	points := make([]vmath.Vec3, count)
	for i := range points {
		points[i] = point(i)
	}
	return through(points...)
}

// cube draws rows of the corners of a cube, whose bits are their x, y and z.
func cube(rows ...int) *model {
	m := generated(8, func(i int) vmath.Vec3 { return vmath.Vec3{float64(i & 1), float64(i >> 1 & 1), float64(i >> 2)} })
	m.rows = rows
	return m
}

// sprites draws a line of quads, with the rows of each in the given order.
func sprites(count int, gap float64, order ...int) *model {
	m := generated(4*count, func(i int) vmath.Vec3 {
		return vmath.Vec3{float64(i/4)*(8+gap) + float64(i&1)*8, float64(i>>1&1) * 12, 0}
	})
	m.rows = nil
	for quad := range count {
		for _, corner := range order {
			m.rows = append(m.rows, max(4*quad+corner, -1)|min(corner, 0))
		}
	}
	return m
}

func wireframe(m *model, repeatEdges bool) *model {
	seen := map[[2]int]bool{}
	m.rows = nil
	for _, t := range m.triangles {
		for i, from := range t {
			if to := t[(i+1)%3]; repeatEdges || !seen[[2]int{to, from}] {
				m.rows, seen[[2]int{from, to}] = append(m.rows, from, to), true
			}
		}
	}
	return m
}

func TestTopologyFromPositionsAlone(t *testing.T) {
	r := seeded(7)
	scatter := func(int) vmath.Vec3 { return randomVector(r).Scale(5) }
	spiral := func(i int) vmath.Vec3 {
		return vmath.Vec3{math.Cos(float64(i) / 4), math.Sin(float64(i) / 4), float64(i) / 50}
	}
	var start vmath.Vec3
	hairs := func(i int) vmath.Vec3 {
		if i%2 == 0 {
			start = scatter(i)
		}
		return start.Add(randomVector(r).Scale(0.2))
	}
	sparse := grid(ring, 6, 6)
	sparse.triangles = nil
	for range 60 {
		sparse.triangles = append(sparse.triangles, [3]int(r.Perm(len(sparse.vertices))))
	}
	sparse.listed()
	unused := grid(hills, 4, 4)
	unused.rows = append(unused.rows, make([]int, 300)...)
	twoSided := grid(hills, 5, 5)
	twoSided.rows = append(twoSided.rows, grid(hills, 5, 5).clockwise().rows...)
	curves := generated(60, spiral)
	curves.rows = slices.Insert(curves.rows, 30, -1)
	joinedQuads := sprites(9, 3, 0, 0, 1, 2, 3, 3)
	joinedQuads.rows = joinedQuads.rows[1:]

	for name, c := range map[string]struct {
		*model
		want string
	}{
		"one point":                         {cube(1), "points"},
		"one line":                          {cube(0, 7), "lines"},
		"one triangle":                      {cube(0, 1, 2), "triangles"},
		"quad as a list":                    {cube(0, 1, 2, 2, 1, 3), "triangles"},
		"quad as a list round a hub":        {cube(0, 1, 3, 0, 3, 2), "triangles"},
		"quad with mixed winding":           {cube(0, 1, 2, 1, 2, 3), "triangles"},
		"quad as a strip":                   {cube(0, 1, 2, 3), "strip"},
		"quad as a fan":                     {cube(0, 1, 3, 2), "fan"},
		"two quads as a strip":              {grid(plane, 2, 1).stripped(2, false), "strip"},
		"tetrahedron":                       {cube(0, 2, 1, 0, 1, 4, 0, 4, 2, 1, 2, 4), "triangles"},
		"cube as one strip":                 {cube(6, 7, 4, 5, 1, 7, 3, 6, 2, 4, 0, 1, 2, 3), "strip"},
		"cube's edges in loops":             {cube(0, 1, 1, 3, 3, 2, 2, 0, 4, 5, 5, 7, 7, 6, 6, 4, 0, 4, 1, 5, 2, 6, 3, 7), "lines"},
		"cube's edges by axis":              {cube(0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7), "lines"},
		"three axes":                        {cube(0, 1, 0, 2, 0, 4), "lines"},
		"text":                              {sprites(20, 1, 0, 1, 2, 2, 1, 3), "triangles"},
		"tiles that touch":                  {sprites(20, 0, 0, 1, 2, 2, 1, 3), "triangles"},
		"quads joined by degenerates":       {joinedQuads, "strip"},
		"quads between restarts":            {sprites(9, 3, 0, 1, 2, 3, -1), "strip"},
		"fans between restarts":             {sprites(9, 3, 0, 1, 3, 2, -1), "fan"},
		"a row of separate triangles":       {sprites(12, 1, 0, 1, 2), "triangles"},
		"two separate triangles":            {sprites(2, 9, 0, 1, 2), "triangles"},
		"scattered triangles":               {grid(ring, 9, 9).faceted(scatter), "triangles"},
		"large list in random order":        {grid(globe, 90, 90).shuffled(r), "triangles"},
		"list that shares few edges nearby": {sparse, "triangles"},
		"list with an unused end":           {unused, "triangles"},
		"two-sided list":                    {twoSided, "triangles"},
		"long strips with restarts":         {grid(ring, 301, 7).stripped(301, true), "strip"},
		"long strips with degenerates":      {grid(hills, 80, 41).stripped(80, false), "strip"},
		"wireframe":                         {wireframe(grid(ring, 9, 6), false), "lines"},
		"outlines of triangles":             {wireframe(grid(hills, 6, 6), true), "lines"},
		"hairs":                             {generated(600, hairs), "lines"},
		"spiral":                            {generated(90, spiral), "line-strip"},
		"curves between restarts":           {curves, "line-strip"},
		"cloud":                             {generated(600, scatter), "points"},
		"small cloud":                       {generated(60, scatter), "points"},
		"scanned grid":                      {generated(900, func(i int) vmath.Vec3 { return hills(float64(i%30)/30, float64(i/30)/30) }), "points"},
	} {
		if got := read(t, Options{}, c.csv(true, column{"POSITION", positions})).guess("topology"); got.Value != c.want {
			t.Errorf("%s: want %s. %s", name, c.want, got.Text.String())
		}
	}
}

func TestNormalsSettleWhatPositionsCannot(t *testing.T) {
	r := seeded(3)
	heap := generated(300, func(int) vmath.Vec3 { return randomVector(r) })
	for i := range 100 {
		heap.triangles = append(heap.triangles, [3]int{3 * i, 3*i + 1, 3*i + 2})
	}
	heap = heap.faceted(inPlace)
	read(t, Options{}, heap.csv(false, anonymous(normals, positions)...)).wantModel(t, heap, scene.Normal)

	cloud := grid(globe, 29, 19)
	cloud.rows = r.Perm(len(cloud.vertices))
	o := read(t, Options{}, cloud.placed(vmath.NoRotation, 3, vmath.Vec3{}).csv(false, anonymous(positions, normals, colors)...))
	o.wantRoles(t, "position normal color0")
	if o.geometry().Mode != scene.Points {
		t.Error(o.guess("topology").Text.String())
	}
}

func TestTopologyOption(t *testing.T) {
	text := cube(0, 1, 3, 2, 6, 4).csv(true, column{"POSITION", positions})
	for name, want := range map[string][]uint32{
		"triangles": {0, 1, 2, 3, 4, 5}, "strip": {0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4}, "fan": {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5},
		"lines": {0, 1, 2, 3, 4, 5}, "line-strip": {0, 1, 1, 2, 2, 3, 3, 4, 4, 5}, "points": {0, 1, 2, 3, 4, 5},
	} {
		o := read(t, Options{Topology: name}, text)
		if got := o.geometry().Indices; !slices.Equal(got, want) || o.guess("topology").Code != "" {
			t.Errorf("%s gives %v, want %v and no guess", name, got, want)
		}
	}
}

func TestListThatLostItsEndStaysAList(t *testing.T) {
	m := grid(hills, 6, 6)
	m.rows, m.triangles = m.rows[:len(m.rows)-2], m.triangles[:len(m.triangles)-1]
	o := read(t, Options{}, m.csv(true, column{"POSITION", positions}))
	o.wantModel(t, m)
	o.wantWarnings(t, "leftover-rows")
}

func TestEdgesOfAMeshAreLinesInAnyOrder(t *testing.T) {
	byEnds := func(a, b [2]int) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) }
	orders := map[string]func(edges [][2]int){
		"as the faces have them": func([][2]int) {},
		"sorted":                 func(edges [][2]int) { slices.SortFunc(edges, byEnds) },
		"sorted, low end first": func(edges [][2]int) {
			for i, e := range edges {
				edges[i] = [2]int{min(e[0], e[1]), max(e[0], e[1])}
			}
			slices.SortFunc(edges, byEnds)
		},
		"by direction": func(edges [][2]int) {
			length := func(e [2]int) int { return max(e[0]-e[1], e[1]-e[0]) }
			slices.SortStableFunc(edges, func(a, b [2]int) int { return length(b) - length(a) })
		},
		"shuffled": func(edges [][2]int) {
			seeded(2).Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
		},
	}
	for order, arrange := range orders {
		for shapeName, s := range map[string]shape{"plane": plane, "globe": globe, "ring": ring} {
			for _, across := range []int{4, 9, 24} {
				for _, diagonals := range []bool{true, false} {
					if diagonals && (order == "sorted" || order == "by direction") {
						continue // On a regular grid, these rows are also a sound list or strip.
					}
					m := wireframe(grid(s, across, across-1), false)
					var edges [][2]int
					for e := range slices.Chunk(m.rows, 2) {
						if diagonals || max(e[0]-e[1], e[1]-e[0]) != across+2 {
							edges = append(edges, [2]int(e))
						}
					}
					arrange(edges)
					m.rows = nil
					for _, e := range edges {
						m.rows = append(m.rows, e[:]...)
					}
					for _, columns := range [][]column{named("POSITION", positions), named("POSITION NORMAL TEXCOORD", positions, normals, uvs)} {
						if got := read(t, Options{}, m.csv(true, columns...)).guess("topology"); got.Value != "lines" {
							t.Errorf("%s, %s of %d, diagonals %v, %d attributes: %s", order, shapeName, across, diagonals, len(columns), got.Text)
						}
					}
				}
			}
		}
	}
}

func TestOutlinesWithNormalsAreLines(t *testing.T) {
	o := read(t, Options{}, wireframe(grid(globe, 9, 6), true).csv(true, named("POSITION NORMAL", positions, normals)...))
	if got := o.guess("topology"); got.Value != "lines" {
		t.Error(got.Text)
	}
}

func TestRowsWithoutAPatternAreReported(t *testing.T) {
	r := seeded(7)
	read(t, Options{}, generated(100, func(int) vmath.Vec3 { return randomVector(r) }).csv(true, column{"POSITION", positions})).wantWarnings(t, "unsure-topology")
}
