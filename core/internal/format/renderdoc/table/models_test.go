package table

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

type value [4]float64

func (v value) xyz() vmath.Vec3 { return vmath.Vec3(v[:3]) }

type vertex struct {
	position, normal, tangent vmath.Vec3
	sign                      float64
	uv                        [2]float64
	color, joints, weights    value
}

// A model is a mesh with known contents, and the rows that draw it. A row of -1 is a restart.
type model struct {
	vertices  []vertex
	triangles [][3]int
	rows      []int
}

// A shape gives the point at u and v, which run from 0 to 1.
type shape func(u, v float64) vmath.Vec3

func plane(u, v float64) vmath.Vec3 { return vmath.Vec3{2*u - 1, 2*v - 1, 0} }

func hills(u, v float64) vmath.Vec3 {
	return vmath.Vec3{3 * u, 2 * v, 0.4*math.Sin(5*u) + 0.3*math.Cos(4*v+u)}
}

func globe(u, v float64) vmath.Vec3 {
	around, up := 2*math.Pi*u, 2.8*(v-0.5)
	return vmath.Vec3{math.Cos(around) * math.Cos(up), math.Sin(around) * math.Cos(up), math.Sin(up)}
}

func ring(u, v float64) vmath.Vec3 {
	radius := 1.5 + 0.5*math.Cos(2*math.Pi*v)
	return vmath.Vec3{radius * math.Cos(2*math.Pi*u), radius * math.Sin(2*math.Pi*u), 0.5 * math.Sin(2*math.Pi*v)}
}

func pipe(u, v float64) vmath.Vec3 {
	return vmath.Vec3{0.3 * math.Cos(2*math.Pi*u), 0.3 * math.Sin(2*math.Pi*u), 4 * v}
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func randomVector(r *rand.Rand) vmath.Vec3 {
	return vmath.Vec3{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}
}

// grid covers a shape with quads, drawn as a list.
func grid(s shape, across, down int) *model {
	m, r := &model{}, seeded(1)
	for j := range down + 1 {
		for i := range across + 1 {
			const step = 1e-5
			u, v := float64(i)/float64(across), float64(j)/float64(down)
			du, dv := s(u+step, v).Sub(s(u-step, v)), s(u, v+step).Sub(s(u, v-step))
			share, first := math.Round(255*(0.55+0.45*r.Float64()))/255, float64(j%9)
			m.vertices = append(m.vertices, vertex{
				position: s(u, v), normal: du.Cross(dv).Normalize(), tangent: du.Normalize(), sign: float64(1 - 2*(j%2)),
				uv: [2]float64{0.03 + 0.9*u, 0.07 + 0.8*v}, joints: value{first, first + 1 + float64(i%3)}, weights: value{share, 1 - share},
				color: value{float64(r.IntN(256)) / 255, float64(r.IntN(256)) / 255, float64(r.IntN(256)) / 255, 1},
			})
			if at := j*(across+1) + i; i < across && j < down {
				m.triangles = append(m.triangles, [3]int{at + across + 1, at, at + across + 2}, [3]int{at + across + 2, at, at + 1})
			}
		}
	}
	return m.listed()
}

func (m *model) listed() *model {
	m.rows = nil
	for _, t := range m.triangles {
		m.rows = append(m.rows, t[:]...)
	}
	return m
}

// stripped draws a grid as strips, which restarts or degenerate triangles join.
func (m *model) stripped(across int, restarts bool) *model {
	m.rows = nil
	for start := 0; start+across+1 < len(m.vertices); start += across + 1 {
		if start > 0 && restarts {
			m.rows = append(m.rows, -1)
		} else if start > 0 {
			m.rows = append(m.rows, m.rows[len(m.rows)-1], start+across+1)
		}
		for i := range across + 1 {
			m.rows = append(m.rows, start+across+1+i, start+i)
		}
	}
	return m
}

// faceted gives each triangle vertices of its own with its normal, and moves it.
func (m *model) faceted(move func(triangle int) vmath.Vec3) *model {
	flat := &model{}
	for i, t := range m.triangles {
		a, b, c := m.vertices[t[0]].position, m.vertices[t[1]].position, m.vertices[t[2]].position
		normal, by := b.Sub(a).Cross(c.Sub(a)).Normalize(), move(i)
		for _, corner := range t {
			v := m.vertices[corner]
			v.position, v.normal, v.tangent = v.position.Add(by), normal, v.tangent.Sub(normal.Scale(normal.Dot(v.tangent))).Normalize()
			flat.vertices = append(flat.vertices, v)
		}
		flat.triangles = append(flat.triangles, [3]int{3 * i, 3*i + 1, 3*i + 2})
	}
	return flat.listed()
}

func inPlace(int) vmath.Vec3 { return vmath.Vec3{} }

func (m *model) shuffled(r *rand.Rand) *model {
	r.Shuffle(len(m.triangles), func(i, j int) { m.triangles[i], m.triangles[j] = m.triangles[j], m.triangles[i] })
	for i, t := range m.triangles {
		by := r.IntN(3)
		m.triangles[i] = [3]int{t[by], t[(by+1)%3], t[(by+2)%3]}
	}
	return m.listed()
}

// clockwise reverses the rows of a list, whose triangles must still come back as they were.
func (m *model) clockwise() *model {
	slices.Reverse(m.rows)
	return m
}

func (m *model) placed(turn vmath.Quat, scale float64, shift vmath.Vec3) *model {
	for i := range m.vertices {
		v := &m.vertices[i]
		v.position, v.normal, v.tangent = turn.Rotate(v.position).Add(shift).Scale(scale), turn.Rotate(v.normal), turn.Rotate(v.tangent)
	}
	return m
}

// through makes a model whose rows are these points.
func through(points ...vmath.Vec3) *model {
	m := &model{}
	for i, p := range points {
		m.vertices, m.rows = append(m.vertices, vertex{position: p}), append(m.rows, i)
	}
	return m
}

// A column is an attribute as a test writes it.
type column struct {
	name string
	of   func(v *vertex) []float64
}

func positions(v *vertex) []float64  { return v.position[:] }
func normals(v *vertex) []float64    { return v.normal[:] }
func tangents(v *vertex) []float64   { return append(v.tangent[:], v.sign) }
func bitangents(v *vertex) []float64 { return numbers(v.normal.Cross(v.tangent).Scale(v.sign)) }
func uvs(v *vertex) []float64        { return v.uv[:] }
func colors(v *vertex) []float64     { return v.color[:] }
func jointsOf(v *vertex) []float64   { return v.joints[:] }
func weightsOf(v *vertex) []float64  { return v.weights[:] }

func numbers(v vmath.Vec3) []float64 { return v[:] }

type source = func(*vertex) []float64

func always(values ...float64) source { return func(*vertex) []float64 { return values } }

func joined(a, b source) source {
	return func(v *vertex) []float64 { return slices.Concat(a(v), b(v)) }
}

func leading(n int, of source) source { return func(v *vertex) []float64 { return of(v)[:n] } }

func each(of source, change func(float64) float64) source {
	return func(v *vertex) []float64 {
		values := slices.Clone(of(v))
		for i, x := range values {
			values[i] = change(x)
		}
		return values
	}
}

func asBytes(of source) source {
	return each(of, func(x float64) float64 { return math.Round((x + 1) * 127.5) })
}

func asUnorm(of source) source { return each(asBytes(of), func(x float64) float64 { return x / 255 }) }

func asMisprinted(of source) source {
	return func(v *vertex) []float64 {
		values := each(of, func(x float64) float64 { return math.Mod(math.Round(x*511)+1024, 1024) / 1023 })(v)
		if len(values) == 4 {
			values[3] = math.Mod(of(v)[3]+4, 4) / 3
		}
		return values
	}
}

// printed writes a number as RenderDoc does.
func printed(x float64) string {
	if size := math.Abs(x); size > 0 && (size < 1e-5 || size >= 1e7) {
		return strconv.FormatFloat(x, 'E', 5, 32)
	}
	return strconv.FormatFloat(float64(float32(x)), 'f', 5, 64)
}

// csv writes the model. A draw that is not indexed has the row's number as IDX.
func (m *model) csv(indexed bool, columns ...column) string {
	var text strings.Builder
	text.WriteString("VTX, IDX")
	width := 0
	for _, c := range columns {
		for i := range c.of(&m.vertices[0]) {
			fmt.Fprintf(&text, ", %s.%c", c.name, "xyzw"[i])
			width++
		}
	}
	for row, index := range m.rows {
		if index < 0 {
			fmt.Fprintf(&text, "\n%d, --%s", row, strings.Repeat(",  Restart", width))
			continue
		}
		v := &m.vertices[index]
		if !indexed {
			index = row
		}
		fmt.Fprintf(&text, "\n%d, %d", row, index)
		for _, c := range columns {
			for _, x := range c.of(v) {
				text.WriteString(", " + printed(x))
			}
		}
	}
	return text.String() + "\n"
}

// anonymous names the sources as a stripped Vulkan shader does.
func anonymous(sources ...source) []column {
	columns := make([]column, len(sources))
	for i, of := range sources {
		columns[i] = column{fmt.Sprint("_input", i), of}
	}
	return columns
}
