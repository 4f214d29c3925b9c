package frame

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
)

// A program is what draws with one meaning of their attributes have in common.
type program struct {
	shader, topology string
	input, output    int // layouts; -1 for no input
}

// A shape is a mesh before the shader, which all its repeats and instances share.
type shape struct {
	// rows hold vertices that are numbered in the order of use, and firstRows says where each comes first.
	rows, firstRows []uint32
	// positions and hull are nil when only the outputs have positions.
	positions []float32
	hull      *hull
}

// An instance is one appearance of a shape.
type instance struct {
	*shape
	draw          *draw
	roles         *infer.Roles
	input, output *vertices // there may be no input
	// key tells meshes apart.
	key string
	// pose is nil when the shader deforms the mesh.
	pose *pose
}

func (in *instance) inputColumns() []column {
	if in.input == nil {
		return nil
	}
	return in.input.columns
}

// values decodes the attributes at some of the rows, each when it is first asked for. Inputs come first.
func (in *instance) values(rows []uint32) (infer.Values, error) {
	columns := slices.Concat(in.inputColumns(), in.output.columns)
	ofOutput, err := in.output.pick(rows)
	var ofInput []uint32
	if err == nil && in.input != nil {
		ofInput, err = in.input.pick(rows)
	}
	decoded := make([][]float32, len(columns))
	return func(group int) []float32 {
		if decoded[group] == nil && group < len(in.inputColumns()) {
			decoded[group] = columns[group].decode(nil, ofInput)
		} else if decoded[group] == nil {
			decoded[group] = columns[group].decode(nil, ofOutput)
		}
		return decoded[group]
	}, err
}

// clip returns the clip positions, which are valid until the next call.
func (r *reader) clip(in *instance) ([]float32, error) {
	picked, err := in.output.pick(in.firstRows)
	r.scratch = in.output.columns[0].decode(r.scratch, picked)
	return r.scratch, err
}

func (r *reader) reading(d *draw) reading {
	// Vulkan's y goes down, unless the viewport has a negative height.
	how := reading{up: sign(r.API != vulkan || d.Viewport[3] < 0), depth: 3}
	if d.view.orthographic {
		how.depth = 2
	}
	return how
}

// instancesOf fits the instances of draws. The largest go first, since roles show best in them.
func (r *reader) instancesOf(draws []*draw) map[*draw][]*instance {
	draws = slices.Clone(draws)
	order.Stable(draws, func(a, b *draw) int { return cmp.Compare(b.Outputs[0].Count, a.Outputs[0].Count) })
	instances := map[*draw][]*instance{}
	for i, d := range draws {
		r.log.Progress(0.3 + 0.3*float64(i)/float64(len(draws)))
		for number := 0; number < len(d.Outputs) && d.kind != failedDraw; number++ {
			if in, err := r.fit(d, &d.Outputs[number]); err != nil {
				d.fail(err)
				delete(instances, d)
			} else if in != nil {
				instances[d] = append(instances[d], in)
			}
		}
	}
	return instances
}

// fit returns nil for an instance that shows nothing.
func (r *reader) fit(d *draw, output *stage) (in *instance, err error) {
	in = &instance{draw: d}
	if output.Count == 0 {
		return nil, nil
	}
	if in.output, err = r.openOutput(output); err != nil {
		return nil, err
	}
	if r.rowsLeft -= int64(output.Count) + int64(in.output.held); r.rowsLeft < 0 {
		return nil, errTooLarge()
	}
	if d.Input != nil && d.Input.Count == output.Count {
		if in.input, err = r.open(d.Input); err != nil {
			return nil, err
		}
		if topologies[d.Topology].overlap > 0 {
			in.output.breaks = in.input
		}
	}
	if err := r.findShape(in); err != nil || in.shape == nil {
		return nil, err
	}
	clip, err := r.clip(in)
	if err == nil && in.hull != nil {
		in.pose = in.hull.fit(in.positions, clip, r.reading(d))
	}
	return in, err
}

// findShape gives the instance the shape of an earlier one with the same vertices, or else a new one.
func (r *reader) findShape(in *instance) error {
	p := program{in.draw.Shader, in.draw.Topology, -1, in.output.Layout}
	if in.input != nil {
		p.input = in.input.Layout
	}
	for _, roles := range r.roles[p] {
		in.key = in.keyFor(roles)
		if in.shape = r.shapes[in.key]; in.shape != nil {
			in.roles = roles
			return nil
		}
	}
	rows, firstRows, err := in.output.number()
	if in.shape = nil; err != nil || len(firstRows) == 0 {
		return err
	}
	if in.draw.Topology == "LineLoop" {
		rows = closeLoops(rows)
	}
	s := &shape{rows: rows, firstRows: firstRows}
	values, err := in.values(firstRows)
	if err != nil {
		return err
	}
	if known := slices.IndexFunc(r.roles[p], func(roles *infer.Roles) bool { return roles.Serve(values) }); known >= 0 {
		in.roles = r.roles[p][known]
	} else {
		if in.roles, err = r.learn(in, s, values); in.roles == nil {
			return err
		}
		// The newest go first: they were needed because the earlier ones did not do.
		r.roles[p] = slices.Insert(r.roles[p][:min(len(r.roles[p]), maxRolesKept-1)], 0, in.roles)
	}
	if s.positions = in.roles.Positions(values); s.positions != nil {
		s.hull = newHull(s.positions)
	}
	in.key = in.keyFor(in.roles)
	in.shape = cmp.Or(r.shapes[in.key], s)
	r.shapes[in.key] = in.shape
	return nil
}

const maxRolesKept = 4

// keyFor names the mesh that the roles make of an instance. Equal buffers have one number. An output is seldom
// in an equal buffer, as the clip position lies between its values, so a sample of those stands for it.
func (in *instance) keyFor(roles *infer.Roles) string {
	from, inputs := cmp.Or(in.input, in.output), in.inputColumns()
	key := appendInts([]byte(in.draw.Topology), from.Count)
	if from.Indices != nil {
		key = appendInts(key, from.Indices.Buffer, from.Indices.Bytes, int(from.Indices.First))
	}
	for _, use := range roles.Uses() {
		key = appendInts(append(key, use.Role...), use.Columns...)
		if use.Group < len(inputs) {
			c := inputs[use.Group]
			key = append(appendInts(key, in.input.Streams[c.Stream].Buffer, c.stride, c.Offset, c.Bytes), c.Type+c.Packing...)
			continue
		}
		c := in.output.columns[use.Group-len(inputs)]
		if use.Role == "position" {
			key = appendInts(key, in.output.Streams[c.Stream].Buffer)
		}
		picked, _ := in.output.pick(in.output.someRows()) // A cut buffer is reported when all of it is read.
		for vertex := range slices.Chunk(c.decode(nil, picked), c.width()) {
			for _, component := range use.Columns {
				key = appendInts(key, int(math.Float32bits(vertex[component])))
			}
		}
	}
	return string(key)
}

func appendInts(key []byte, numbers ...int) []byte {
	for _, number := range numbers {
		key = binary.AppendVarint(key, int64(number))
	}
	return key
}

// learn returns no roles if nothing of the draw can be seen.
func (r *reader) learn(in *instance, s *shape, values infer.Values) (*infer.Roles, error) {
	st := infer.Stage{Path: r.index, Rows: slices.Clone(s.rows), Vertices: len(s.firstRows)}
	for i, c := range slices.Concat(in.inputColumns(), in.output.columns) {
		group := infer.Group{Name: cmp.Or(c.Name, fmt.Sprint("attribute", i)), Columns: []int{0, 1, 2, 3}[:c.width()], Values: values(i), IsOutput: i >= len(in.inputColumns())}
		if group.IsOutput && slices.ContainsFunc(in.inputColumns(), func(input column) bool { return strings.EqualFold(input.Name, c.Name) }) {
			group.Name = "out:" + group.Name
		}
		st.Groups = append(st.Groups, group)
	}
	options := r.options.Options
	options.Topology = topologies[in.draw.Topology].name
	roles, err := infer.NewDraw(st).Learn(options, r.log)
	if isEmpty(err) {
		return nil, nil
	}
	if err == nil {
		r.learned = append(r.learned, roles)
	}
	return roles, err
}

func isEmpty(err error) bool { return err != nil && diag.InFile("", err).Code == diag.CodeEmpty }

// closeLoops repeats the first row of each run at its end.
func closeLoops(rows []uint32) (closed []uint32) {
	for len(rows) > 0 {
		end := slices.Index(rows, infer.Restart)
		if end < 0 {
			end = len(rows)
		}
		closed = append(append(closed, rows[:end]...), rows[0], infer.Restart)
		rows = rows[min(end+1, len(rows)):]
	}
	return closed
}
