package infer

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
)

const (
	sampledVertices = 256
	shownVertices   = 3
	// blockSize is how many items a hot function takes per call: a browser only optimises what is called often.
	// For the same reason, such functions must not be inlined.
	blockSize = 1024
)

// A value is one vertex's components of an attribute. Those that it lacks are 0.
type value [4]float64

func (v value) xyz() vmath.Vec3 { return vmath.Vec3{v[0], v[1], v[2]} }

func (v value) sum() float64 { return v[0] + v[1] + v[2] + v[3] }

// An attribute is a group of columns, such as NORMAL.x to NORMAL.z, or a part of one, such as TEXCOORD0.zw.
type attribute struct {
	name, path string
	says       meaning
	// isOutput is set for what a shader computed, as opposed to what a vertex buffer holds.
	isOutput bool
	// group is its place among the groups of its stage.
	group int

	values  []float32 // of the whole table
	stride  int
	columns []int

	// sample holds the finite values among vertices from all over the table; low, high and whole describe them.
	sample    []value
	low, high value
	whole     bool
	varies    [4]bool
	// encoding is how the values make unit vectors, or nil.
	encoding *encoding

	parts []*attribute
	role  string
	// reason holds the sentences that say why it has its role, or none.
	reason []diag.Text
}

// explain replaces the reason.
func (a *attribute) explain(template diag.Template, args ...any) {
	a.reason = []diag.Text{diag.Say(template, args...)}
}

// explainOnce gives a reason unless there is one.
func (a *attribute) explainOnce(template diag.Template) {
	if a.reason == nil {
		a.explain(template)
	}
}

func (a *attribute) wholeReason() diag.Text { return diag.Join("%v %v", a.reason...) }

func (a *attribute) width() int { return len(a.columns) }

func (a *attribute) vertices() int { return len(a.values) / a.stride }

func (a *attribute) constant() bool { return a.varies == [4]bool{} }

func (a *attribute) at(vertex uint32) (v value) {
	row := a.values[int(vertex)*a.stride:]
	for i, column := range a.columns {
		v[i] = float64(row[column])
	}
	return v
}

// spread returns the i-th of n places among count, in order. The steps are uneven, so that they do not fall in
// with a pattern in the data, such as the four corners of quads.
func spread(i, n, count int) int {
	from, to := i*count/n, (i+1)*count/n
	return from + (i*i*7+i/3)%(to-from)
}

// profile measures the values.
func (a *attribute) profile() {
	count := a.vertices()
	n := min(count, sampledVertices)
	a.sample, a.whole = make([]value, 0, n), true
	for i := range n {
		v := a.at(uint32(spread(i, n, count)))
		if !vmath.Finite(v.sum()) {
			continue
		}
		if len(a.sample) == 0 {
			a.low, a.high = v, v
		}
		a.sample = append(a.sample, v)
		for c, x := range v {
			a.low[c], a.high[c] = min(a.low[c], x), max(a.high[c], x)
			a.whole = a.whole && x == math.Trunc(x)
		}
	}
	for c, column := range a.columns {
		a.varies[c] = a.low[c] != a.high[c]
		// A sample can miss the few vertices that are painted or bound differently.
		for from := 0; from < count && !a.varies[c] && len(a.sample) > 0; from += blockSize {
			a.varies[c] = differs(a.values[from*a.stride+column:min(from+blockSize, count)*a.stride], a.stride, float32(a.low[c]))
		}
	}
	a.encoding = unitEncoding(a)
}

//go:noinline
func differs(values []float32, stride int, from float32) bool {
	for i := 0; i < len(values); i += stride {
		if x := values[i]; x != from && vmath.Finite(x) {
			return true
		}
	}
	return false
}

// share returns the part of the sample that passes a test.
func (a *attribute) share(test func(value) bool) float64 {
	passed := 0
	for _, v := range a.sample {
		if test(v) {
			passed++
		}
	}
	return ratio(float64(passed), len(a.sample))
}

func ratio(sum float64, count int) float64 { return sum / float64(max(count, 1)) }

// within reports whether every sampled component lies in a range.
func (a *attribute) within(low, high float64) bool {
	return slices.Min(a.low[:]) >= low && slices.Max(a.high[:]) <= high
}

// inByteSteps reports whether the values are what bytes become when they are read as 0 to 1.
func (a *attribute) inByteSteps() bool {
	return !a.whole && a.within(0, 1) && a.share(func(v value) bool {
		return !slices.ContainsFunc(v[:], func(x float64) bool { return math.Abs(x*255-math.Round(x*255)) > 0.02 })
	}) == 1
}

// part returns the components that a swizzle such as "zw" picks, or nil if the attribute lacks one of them.
func (a *attribute) part(swizzle string) *attribute {
	p := &attribute{name: a.name + ".", path: a.path, says: a.says, isOutput: a.isOutput, group: a.group, values: a.values, stride: a.stride}
	for _, letter := range strings.ToLower(swizzle) {
		c := strings.IndexRune("xyzwrgba", letter) % 4
		if c < 0 || c >= a.width() || p.width() == 4 {
			return nil
		}
		p.name, p.columns = p.name+"xyzw"[c:c+1], append(p.columns, a.columns[c])
	}
	if p.width() == 0 {
		return nil
	}
	if slices.Equal(p.columns, a.columns) {
		return a
	}
	if known := slices.IndexFunc(a.parts, func(other *attribute) bool { return other.name == p.name }); known >= 0 {
		return a.parts[known]
	}
	p.profile()
	a.parts = append(a.parts, p)
	return p
}

// free reports whether the attribute has values, and neither it nor a part of it has a role.
func (a *attribute) free() bool {
	return len(a.sample) > 0 && a.role == "" && !slices.ContainsFunc(a.parts, func(p *attribute) bool { return p.role != "" })
}

// gather copies the first components of every vertex. Those that the attribute lacks are 0.
func (a *attribute) gather(width int) []float32 {
	count := a.vertices()
	gathered := make([]float32, count*width)
	for from := 0; from < count; from += blockSize {
		to := min(from+blockSize, count)
		for c, column := range a.columns[:min(width, a.width())] {
			copyColumn(gathered[from*width+c:to*width], width, a.values[from*a.stride+column:], a.stride)
		}
	}
	return gathered
}

//go:noinline
func copyColumn(to []float32, toStride int, from []float32, fromStride int) {
	for i, j := 0, 0; i < len(to); i, j = i+toStride, j+fromStride {
		to[i] = from[j]
	}
}

// report describes the attribute with the values of its first vertices.
func (a *attribute) report() Attribute {
	samples := make([]string, min(a.vertices(), shownVertices))
	for vertex := range samples {
		v, cells := a.at(uint32(vertex)), make([]string, a.width())
		for c := range cells {
			cells[c] = strconv.FormatFloat(v[c], 'g', -1, 32)
		}
		samples[vertex] = strings.Join(cells, ", ")
	}
	return Attribute{Name: a.name, Samples: samples, Role: a.role, Reason: a.wholeReason()}
}
