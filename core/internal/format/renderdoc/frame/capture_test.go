package frame

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	goimage "image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A model is a grid of quads whose triangles go counter-clockwise around its normals.
type model struct {
	positions, normals []vmath.Vec3
	uvs                [][2]float64
	indices            []uint16
}

type surface func(u, v float64) vmath.Vec3

func ground(u, v float64) vmath.Vec3 { return vmath.Vec3{10*u - 5, 0, 5 - 10*v} }

func banner(u, v float64) vmath.Vec3 { return vmath.Vec3{2 * u, v, 0} }

func rock(u, v float64) vmath.Vec3 {
	around, up := 6*u, 2.8*(v-0.5)
	return vmath.Vec3{math.Cos(around) * math.Cos(up), 0.6 * math.Sin(up), -0.8 * math.Sin(around) * math.Cos(up)}
}

func grid(s surface, across, down int) *model {
	m := &model{}
	for j := range down + 1 {
		for i := range across + 1 {
			u, v := float64(i)/float64(across), float64(j)/float64(down)
			m.positions, m.uvs = append(m.positions, s(u, v)), append(m.uvs, [2]float64{u, v})
			m.normals = append(m.normals, s(u+1e-6, v).Sub(s(u, v)).Cross(s(u, v+1e-6).Sub(s(u, v))).Normalize())
			if at, row := uint16(j*(across+1)+i), uint16(across+1); i < across && j < down {
				m.indices = append(m.indices, at, at+1, at+row+1, at, at+row+1, at+row)
			}
		}
	}
	return m
}

func at(x, y, z, turn float64, scale ...float64) vmath.Mat4 {
	size := vmath.One
	copy(size[:], scale)
	return vmath.Compose(vmath.Vec3{x, y, z}, vmath.AxisAngle(vmath.Vec3{0, 1, 0}, turn), size)
}

// A capture plays a renderer and the export script. It keeps what the scene should show, in its own world.
type capture struct {
	document
	data  []byte
	known map[string]int
	files fstest.MapFS
	eye   vmath.Mat4
	fov   float64
	// project takes the camera's space to the clip position.
	project func(p vmath.Vec3) [4]float64
	// state is what the next draw starts from.
	state call
	shown [][3]vmath.Vec3
}

const (
	colorTarget = iota
	depthTarget
	shadowTarget
)

func newCapture(api string) *capture {
	floats := func(name string, offset, count int) element {
		return element{Name: name, Offset: offset, Type: "Float", Count: count, Bytes: 4}
	}
	c := &capture{known: map[string]int{}, files: fstest.MapFS{}, fov: 47}
	c.eye = at(6, 4, 8, 0.6).Mul(vmath.Compose(vmath.Vec3{}, vmath.AxisAngle(vmath.Vec3{1, 0, 0}, -0.35), vmath.One))
	c.project = func(p vmath.Vec3) [4]float64 {
		focus := 1 / math.Tan(c.fov*math.Pi/360)
		return [4]float64{p[0] * focus / 1.6, p[1] * focus * sign(api != vulkan), -p[2]*1.001 - 0.25025, -p[2]}
	}
	c.API, c.Textures = api, []image{{Rendered: true}, {Rendered: true}, {Rendered: true}}
	c.Layouts = [][]element{
		{floats("_input0", 0, 3), floats("_input1", 12, 3), floats("_input2", 24, 2)},
		{floats("_output", 0, 4), floats("_output0", 16, 2)},
	}
	c.state = call{
		Shader: "main", Topology: "TriangleList", Cull: "Back", FrontCCW: true, Viewport: [4]float64{0, 0, 800, 500},
		DepthTest: true, DepthWrite: true, ColorWrite: true, ColorTargets: []int{colorTarget}, DepthTarget: new(depthTarget),
	}
	return c
}

func (c *capture) buffer(values any) int {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	if _, known := c.known[string(data)]; !known {
		c.known[string(data)] = len(c.Buffers)
		c.Buffers, c.data = append(c.Buffers, buffer{"buffers/0.bin", int64(len(c.data)), int64(len(data))}), append(c.data, data...)
	}
	return c.known[string(data)]
}

// texture adds an image whose pixels take the colours in turn.
func (c *capture) texture(name, format string, colors ...color.NRGBA) int {
	picture, file := goimage.NewNRGBA(goimage.Rect(0, 0, 8, 8)), fmt.Sprintf("textures/%d.png", len(c.Textures))
	for i := range 64 {
		picture.SetNRGBA(i%8, i/8, colors[i%len(colors)])
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture)
	c.files["f/"+file] = &fstest.MapFile{Data: encoded.Bytes()}
	c.Textures = append(c.Textures, image{Name: name, Format: format, File: file, Width: 8, Height: 8})
	return len(c.Textures) - 1
}

func float32s(values []float32, more ...float64) []float32 {
	for _, x := range more {
		values = append(values, float32(x))
	}
	return values
}

// A shader gives a vertex's place in the world.
type shader func(p vmath.Vec3) vmath.Vec3

func by(m vmath.Mat4) shader { return m.Point }

// pass adds a draw that is not expected in the scene, with an instance for each shader.
func (c *capture) pass(m *model, shaders ...shader) *call {
	var input []float32
	for i, p := range m.positions {
		input = float32s(input, slices.Concat(p[:], m.normals[i][:], m.uvs[i][:])...)
	}
	d, rows := c.state, &indices{Buffer: c.buffer(m.indices), Bytes: 2}
	d.Event = 10 * (len(c.Draws) + 1)
	d.Input = &stage{len(m.indices), 0, rows, []stream{{c.buffer(input), 32}}}
	view, _ := c.eye.Inverse()
	for _, move := range shaders {
		var output []float32
		for i, p := range m.positions {
			clip := c.project(view.Point(move(p)))
			output = float32s(output, append(clip[:], 3*m.uvs[i][0], m.uvs[i][1]/2)...)
		}
		d.Outputs = append(d.Outputs, stage{len(m.indices), 1, rows, []stream{{c.buffer(output), 24}}})
	}
	c.Draws = append(c.Draws, d)
	return &c.Draws[len(c.Draws)-1]
}

// draw adds a draw of the scene.
func (c *capture) draw(m *model, shaders ...shader) *call {
	for _, move := range shaders {
		for corners := range slices.Chunk(m.indices, 3) {
			t := [3]vmath.Vec3{move(m.positions[corners[0]]), move(m.positions[corners[1]]), move(m.positions[corners[2]])}
			if !c.state.FrontCCW {
				t[1], t[2] = t[2], t[1]
			}
			c.shown = append(c.shown, t)
		}
	}
	return c.pass(m, shaders...)
}

// yard draws the ground, which fixes the world, and rocks on it.
func (c *capture) yard() *capture {
	c.draw(grid(ground, 2, 2), by(vmath.Identity))
	c.draw(grid(rock, 6, 5), by(at(1, 1, 2, 0)), by(at(-2, 1, 0, 1, 2, 2, 2)))
	c.draw(grid(rock, 6, 5), by(at(3, 1, -2, 2.5, 1, 3, 0.5)))
	return c
}

func (c *capture) json() string {
	text, _ := json.Marshal(struct {
		Format  string
		Version int
		document
	}{formatName, 1, c.document})
	return string(text)
}

func (c *capture) export() *fileset.Set {
	c.files["f/frame.json"] = &fstest.MapFile{Data: []byte(c.json())}
	if c.data != nil {
		c.files["f/buffers/0.bin"] = &fstest.MapFile{Data: c.data}
	}
	return fileset.New(c.files, ".")
}

type outcome struct {
	*Frame
	log *diag.Log
	err error
}

func (c *capture) attempt(options Options) outcome {
	o := outcome{log: &diag.Log{}}
	o.Frame, o.err = Read(c.export(), "f/frame.json", options, o.log)
	return o
}

func (c *capture) read(t *testing.T, options Options) outcome {
	t.Helper()
	o := c.attempt(options)
	if o.err != nil {
		t.Fatal(o.err)
	}
	return o
}

// kinds lists each draw's kind, with a star if it was taken.
func (o outcome) kinds() string {
	var kinds []string
	for _, d := range o.Draws {
		kinds = append(kinds, d.Kind+map[bool]string{true: "*"}[d.Taken])
	}
	return strings.Join(kinds, " ")
}

// said returns the guesses and notes of a code.
func (o outcome) said(code string) (text string) {
	for _, g := range o.log.Guesses {
		if g.Code == code {
			text += g.Text.String()
		}
	}
	for _, n := range o.log.Notes {
		if n.Code == code {
			text += n.Text.String()
		}
	}
	return text
}

func (o outcome) wantSaid(t *testing.T, code, words string) {
	t.Helper()
	if !strings.Contains(o.said(code), words) {
		t.Errorf("%s says %q, want %q", code, o.said(code), words)
	}
}

func (o outcome) camera() *scene.Node {
	return o.Scene.Roots[slices.IndexFunc(o.Scene.Roots, func(n *scene.Node) bool { return n.Camera != nil })]
}

// wantPicture checks the triangles with their winding and normals, as the scene's camera sees them.
func (c *capture) wantPicture(t *testing.T, o outcome) {
	t.Helper()
	worlds := o.Scene.Worlds()
	view, _ := worlds[o.camera()].Inverse()
	toWorld, left := c.eye.Mul(view), slices.Clone(c.shown)
	for _, node := range o.Scene.Nodes() {
		if node.Mesh == nil {
			continue
		}
		g := mesh.Placed(node.Mesh.Primitives[0].Geometry, node, worlds)
		if g.Stream(scene.Normal, 0) != nil && facing(g) != 1 {
			t.Errorf("the normals of %s do not look the way its faces do", node.Name)
		}
		for corners := range slices.Chunk(g.Indices, 3) {
			near := func(corner int, p vmath.Vec3) bool {
				return toWorld.Point(vmath.At(g.Values(scene.Position, 0), int(corners[corner%3]))).Sub(p).Length() < 5e-3
			}
			found := slices.IndexFunc(left, func(want [3]vmath.Vec3) bool {
				return slices.ContainsFunc([]int{0, 1, 2}, func(i int) bool { return near(i, want[0]) && near(i+1, want[1]) && near(i+2, want[2]) })
			})
			if found < 0 {
				t.Fatalf("the triangle %v of %s was not drawn so; %s", corners, node.Name, o.said("field-of-view"))
			}
			left = slices.Delete(left, found, found+1)
		}
	}
	if len(left) > 0 {
		t.Errorf("%d triangles are missing; the draws are %s", len(left), o.kinds())
	}
}

// wantWorld also checks that the scene has the renderer's own axes and origin.
func (c *capture) wantWorld(t *testing.T, o outcome) {
	t.Helper()
	c.wantPicture(t, o)
	if got := o.camera().Local(); !got.Near(c.eye, 5e-3) {
		t.Errorf("the camera is at %.3f, want %.3f", got, c.eye)
	}
}
