package infer

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// Restart stands for a row that ends a strip.
const Restart = math.MaxUint32

// Stage is the vertices of a draw before or after the vertex shader, as a reader found them.
type Stage struct {
	Path   string
	Groups []Group
	// Rows holds the vertex at each place of the draw, or Restart.
	Rows     []uint32
	Vertices int
	// Values holds Stride numbers for one vertex after another. One that is missing is NaN.
	Values []float32
	Stride int
	// Incomplete is set when the draw has more rows than these.
	Incomplete bool
}

// Group is an attribute's name, and the places of its one to four components among a vertex's values.
type Group struct {
	Name    string
	Columns []int
	// Values, if set, are the attribute's own, with nothing between them, and stand for the stage's.
	Values []float32
	// IsOutput marks what a reader knows to be computed by the shader. The first of those is the clip position.
	IsOutput bool
}

// Draw is a VS Input, a VS Output or both, with the attributes measured.
type Draw struct {
	path       string
	attributes []*attribute
	rows       []uint32
	vertices   int
	incomplete bool
	api        string
}

// NewDraw measures a stage. A name that comes twice is numbered, so that each attribute can be chosen.
func NewDraw(s Stage) *Draw {
	d := &Draw{path: s.Path, rows: s.Rows, vertices: s.Vertices, incomplete: s.Incomplete}
	uses := map[string]int{}
	for i, g := range s.Groups {
		a := &attribute{name: g.Name, path: s.Path, says: meaningOf(g.Name), values: s.Values, stride: s.Stride, columns: g.Columns}
		if a.group, a.isOutput = i, g.IsOutput; g.Values != nil {
			a.values, a.stride = g.Values, len(g.Columns)
		}
		key := strings.ToLower(g.Name)
		if uses[key]++; uses[key] > 1 {
			a.name = fmt.Sprintf("%s#%d", g.Name, uses[key])
		}
		a.profile()
		d.attributes = append(d.attributes, a)
	}
	d.api = graphicsAPI(d.attributes)
	return d
}

// SettleStage decides whether a stage that came alone is a VS Output.
func (d *Draw) SettleStage() {
	isOutput := d.IsVSOutput()
	for _, a := range d.attributes {
		a.isOutput = isOutput
	}
}

// Join adds the attributes of a VS Output to its VS Input, row by row. A name that both have gets "out:" in front.
func (d *Draw) Join(output *Draw) error {
	if output.api != openGL || len(d.attributes) == 0 || d.api == direct3D {
		d.api = output.api
	}
	if !output.IsVSOutput() {
		return diag.Errorf(diag.CodeMismatch, "%s does not start with a clip position, so it is not its VS Output; convert them one by one", diag.File(output.path))
	}
	if rows := min(len(d.rows), len(output.rows)); d.incomplete && len(d.rows) == rows || output.incomplete && len(output.rows) == rows {
		d.rows, output.rows, d.incomplete = d.rows[:rows], output.rows[:rows], true
	}
	if !slices.EqualFunc(d.rows, output.rows, func(a, b uint32) bool { return a == Restart == (b == Restart) }) {
		return diag.Errorf(diag.CodeMismatch, "its %d rows do not line up with the %d of %s, so they are not the VS Input and VS Output of one draw; convert them one by one",
			len(d.rows), len(output.rows), diag.File(output.path))
	}
	from, stride := output.attributes[0].values, output.attributes[0].stride
	values := make([]float32, d.vertices*stride)
	for row, vertex := range d.rows {
		if vertex != Restart {
			copy(values[int(vertex)*stride:][:stride], from[int(output.rows[row])*stride:])
		}
	}
	for _, a := range output.attributes {
		if slices.ContainsFunc(d.attributes, func(other *attribute) bool { return strings.EqualFold(other.name, a.name) }) {
			a.name = "out:" + a.name
		}
		a.values, a.isOutput = values, true
		a.profile()
	}
	d.attributes = append(d.attributes, output.attributes...)
	return nil
}
