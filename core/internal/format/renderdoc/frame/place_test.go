package frame

import (
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestSceneComesBackOnEveryAPI(t *testing.T) {
	for api, wantUV := range map[string]string{openGL: "[1.5 0.75]", vulkan: "[1.5 0.25]", "D3D11": "[1.5 0.25]"} {
		t.Run(api, func(t *testing.T) {
			c := newCapture(api).yard()
			o := c.read(t, Options{})
			c.wantWorld(t, o)
			testkit.Warns(t, o.log)
			o.wantSaid(t, "field-of-view", "47.00 degrees and an aspect of 1.6000")
			o.wantSaid(t, "frame-up", "4 of 4")
			testkit.Equal(t, len(o.Scene.Meshes()), "2")
			// The shader tiles the UVs; this is the middle of the ground.
			testkit.Equal(t, o.Scene.Geometries()[0].Values(scene.TexCoord, 0)[4:6], wantUV)
			if got := o.Scene.Roots[2].Scale; got.Sub(vmath.Vec3{1, 3, 0.5}).Length() > 1e-3 {
				t.Errorf("the stretched rock has the scale %v", got)
			}
			if near := o.camera().Camera.Near; api != openGL && math.Abs(near-0.25) > 1e-3 {
				t.Errorf("the near plane is at %g, want 0.25", near)
			}
		})
	}
}

func TestLensFromOneMesh(t *testing.T) {
	for name, c := range map[string]struct {
		*model
		place vmath.Mat4
	}{
		"solid":           {grid(rock, 6, 5), at(0, 0, 0, 1)},
		"stretched":       {grid(rock, 6, 5), at(0, 0, 0, 1, 1, 2, 3)},
		"stretched up":    {grid(rock, 6, 5), at(0, 0, 0, 1, 1, 2, 1)},
		"flat":            {grid(ground, 1, 1), at(0, 0, 0, 0.6)},
		"flat, stretched": {grid(ground, 1, 1), at(0, 0, 0, 0, 2, 1, 0.5)},
	} {
		t.Run(name, func(t *testing.T) {
			frame := newCapture(openGL)
			frame.draw(c.model, by(c.place))
			frame.wantPicture(t, frame.read(t, Options{}))
		})
	}
}

func TestOffCentreLens(t *testing.T) {
	c := newCapture("D3D12")
	centred := c.project
	c.project = func(p vmath.Vec3) [4]float64 {
		clip := centred(p)
		return [4]float64{clip[0] + 0.2*clip[3], clip[1] - 0.001*clip[3], 0.1, clip[3]}
	}
	c.wantWorld(t, c.yard().read(t, Options{}))
}

func TestLensThatNothingShowsIsAssumed(t *testing.T) {
	c := newCapture(openGL)
	c.eye = at(0, 0, 5, 0)
	c.draw(grid(banner, 1, 1), by(vmath.Identity))
	testkit.Warns(t, c.read(t, Options{}).log, "assumed-projection")
	o := c.read(t, Options{Options: infer.Options{FOV: 47}})
	c.wantPicture(t, o)
	testkit.Warns(t, o.log)
}

func TestLensFromRightAnglesWhereThereIsNoInput(t *testing.T) {
	c := newCapture(vulkan)
	c.draw(grid(ground, 2, 2), by(vmath.Identity)).Input = nil
	c.draw(grid(banner, 2, 2), by(vmath.Identity)).Input = nil
	o := c.read(t, Options{})
	c.wantPicture(t, o)
	o.wantSaid(t, "field-of-view", "47.00 degrees, which gives most triangles a right angle")
}

func TestPictureStoredUpsideDown(t *testing.T) {
	c := newCapture("D3D11")
	upright := c.project
	c.project = func(p vmath.Vec3) [4]float64 { return upright(p.Mul(vmath.Vec3{1, -1, 1})) }
	c.yard()
	for i := range c.Draws {
		c.Draws[i].FrontCCW = false
	}
	o := c.read(t, Options{})
	c.wantWorld(t, o)
	o.wantSaid(t, "frame-flipped", "upside down")
}

func TestUpWithOtherCamerasAndWorlds(t *testing.T) {
	pitched := func(heading, pitch, roll float64) vmath.Mat4 {
		turn := vmath.AxisAngle(vmath.Vec3{1, 0, 0}, pitch).Mul(vmath.AxisAngle(vmath.Vec3{0, 0, 1}, roll))
		return at(0, 0, 0, heading).Mul(vmath.Compose(vmath.Vec3{}, turn, vmath.One)).Mul(at(0, 0, 15, 0))
	}
	zUp := vmath.Mat4{0: 1, 6: -1, 9: 1, 15: 1}
	for name, eye := range map[string]vmath.Mat4{
		"level": pitched(0, 0, 0), "steep": pitched(0, -1.1, 0), "from below": pitched(1, 0.4, 0), "rolled": pitched(0.5, -0.3, 0.2),
	} {
		for world, made := range map[string]vmath.Mat4{"Y up": vmath.Identity, "Z up": zUp} {
			c := newCapture(openGL)
			c.eye = eye
			for i := range 4 {
				c.draw(grid(rock, 6, 5), by(at(float64(2*i), 0, 0, float64(i)).Mul(made)))
			}
			o := c.read(t, Options{})
			c.wantPicture(t, o)
			for axis := range 3 {
				if got, want := o.camera().Local().Column(axis)[1], eye.Column(axis)[1]; math.Abs(got-want) > 1e-3 {
					t.Errorf("%s, %s: the camera's axis %d rises by %.3f, want %.3f", name, world, axis, got, want)
				}
			}
		}
	}
}

func TestMirroredMeshesKeepTheirFronts(t *testing.T) {
	c := newCapture("D3D11").yard()
	c.state.FrontCCW = false
	c.draw(grid(rock, 6, 5), by(at(0, 3, 0, 1, -1, 1, 1)))
	c.draw(grid(banner, 2, 2), by(at(0, 5, 0, 1, -1, 1, 1)))
	c.draw(grid(banner, 8, 2), func(p vmath.Vec3) vmath.Vec3 { return vmath.Vec3{-p[0], p[1], 0.2 * math.Sin(3*p[0])} })
	o := c.read(t, Options{})
	c.wantPicture(t, o)
	testkit.Equal(t, len(o.Scene.Geometries()), "4")
}

func TestOneMeshSeenFromBothSides(t *testing.T) {
	c := newCapture(openGL).yard()
	c.pass(grid(rock, 6, 5), by(at(0, 3, 0, 0))).Cull = "Front"
	roots := c.read(t, Options{}).Scene.Roots
	if outside, inside := facing(roots[2].Mesh.Primitives[0].Geometry), facing(roots[3].Mesh.Primitives[0].Geometry); outside != 1 || inside != -1 {
		t.Errorf("the faces look along the normals by %g and, with the fronts culled, by %g", outside, inside)
	}
}

func TestBentAndShearedMeshesArePosed(t *testing.T) {
	c := newCapture(openGL).yard()
	c.draw(grid(banner, 24, 2), func(p vmath.Vec3) vmath.Vec3 { return vmath.Vec3{math.Sin(p[0]), p[1], math.Cos(p[0])} })
	c.draw(grid(rock, 6, 5), by(at(0, 4, 0, 0, 3, 1, 1).Mul(at(0, 0, 0, 0.7))))
	one := grid(rock, 30, 20)
	c.draw(one, func(p vmath.Vec3) vmath.Vec3 { return p.Scale(1 + points(p == one.positions[317], 0.1)) })
	o := c.read(t, Options{})
	c.wantWorld(t, o)
	o.wantSaid(t, "draws-posed", "3 of the draws")
	g := o.Scene.Roots[3].Mesh.Primitives[0].Geometry
	for vertex := range g.VertexCount() {
		p, normal := vmath.At(g.Values(scene.Position, 0), vertex), vmath.At(g.Values(scene.Normal, 0), vertex)
		if normal.Dot(vmath.Vec3{p[0], 0, p[2]}) < 0.998 {
			t.Fatalf("on a cylinder, the normal at %v is %v", p, normal)
		}
	}
}

// withOutput gives the last draw one more output of three numbers.
func (c *capture) withOutput(name string, values []vmath.Vec3, change shader) {
	var floats []float32
	for _, v := range values {
		changed := change(v)
		floats = float32s(floats, changed[:]...)
	}
	output := &c.Draws[len(c.Draws)-1].Outputs[0]
	layout := append(slices.Clone(c.Layouts[output.Layout]), element{Name: name, Stream: len(output.Streams), Type: "Float", Count: 3, Bytes: 4})
	output.Layout, c.Layouts = len(c.Layouts), append(c.Layouts, layout)
	output.Streams = append(output.Streams, stream{c.buffer(floats), 12})
}

func TestWorldPositionShowsTheCameraOfASkinnedMesh(t *testing.T) {
	c, m := newCapture("D3D11"), grid(rock, 9, 7)
	bend := func(p vmath.Vec3) vmath.Vec3 { return p.Add(vmath.Vec3{p[1] * p[1], 0, 0}) }
	c.draw(m, bend)
	c.withOutput("TEXCOORD3", m.positions, bend)
	c.wantWorld(t, c.read(t, Options{}))
}

func TestNormalsThatOnlyTheOutputHasAreTurnedBack(t *testing.T) {
	c, m := newCapture("D3D11"), grid(rock, 12, 9)
	c.Layouts[0] = c.Layouts[0][:1]
	for i := range 2 {
		place := at(float64(3*i), 0, 0, float64(i+1))
		c.draw(m, by(place))
		c.withOutput("TEXCOORD3", m.normals, place.Direction)
	}
	o := c.read(t, Options{})
	c.wantPicture(t, o)
	if all := o.Scene.Geometries(); len(all) != 1 || all[0].Sets(scene.Normal) != 1 || all[0].Sets(scene.TexCoord) != 1 {
		t.Errorf("want one mesh with normals and UVs, got %d and the roles %v", len(all), o.Attributes)
	}
}

func TestViewWithoutPerspective(t *testing.T) {
	c := newCapture(openGL)
	c.project = func(p vmath.Vec3) [4]float64 { return [4]float64{p[0] / 8, p[1] / 5, -p[2]/20 - 1, 1} }
	o := c.yard().read(t, Options{})
	c.wantWorld(t, o)
	o.wantSaid(t, "frame-size", "at their own")
	if lens := o.camera().Camera; !lens.Orthographic || math.Abs(lens.XMag-8) > 1e-3 || math.Abs(lens.Far-40) > 1e-2 {
		t.Errorf("the camera is %+v", lens)
	}
}

func TestTopologies(t *testing.T) {
	for topology, want := range map[string]string{
		"TriangleStrip": "0 [0 1 2 1 3 2 4 5 6]", "TriangleFan": "0 [0 1 2 0 2 3 4 5 6]", "LineStrip": "1 [0 1 1 2 2 3 4 5 5 6]",
		"LineLoop": "1 [0 1 1 2 2 3 3 0 4 5 5 6 6 4]",
	} {
		c, m := newCapture(vulkan).yard(), grid(banner, 3, 3)
		m.indices = []uint16{0, 1, 4, 5, 0xffff, 10, 11, 14}
		d := c.pass(m, by(at(0, 2, 0, 0)))
		d.Topology, d.Input.Indices.Restart = topology, new(uint32(0xffff))
		// RenderDoc may give the output a vertex where the input restarts.
		d.Outputs[0].Indices = &indices{Buffer: c.buffer([]uint16{0, 1, 4, 5, 15, 10, 11, 14}), Bytes: 2}
		g := c.read(t, Options{}).Scene.Roots[3].Mesh.Primitives[0]
		testkit.Equal(t, fmt.Sprint(g.Mode, g.Indices), want)
	}
}

func TestColourThatOnlyASmallerMeshVariesIsFound(t *testing.T) {
	c := newCapture(openGL)
	c.Layouts[0] = append(c.Layouts[0], element{Name: "_input3", Stream: 1, Type: "UNorm", Count: 4, Bytes: 1})
	for i, m := range []*model{grid(rock, 9, 9), grid(rock, 6, 5)} {
		var colors []byte
		for vertex := range m.positions {
			colors = append(colors, byte(i*vertex*37), byte(i*vertex*11), byte(i*vertex*5), 255)
		}
		input := c.draw(m, by(at(float64(3*i), 0, 0, 0))).Input
		input.Streams = append(input.Streams, stream{c.buffer(colors), 4})
	}
	all := c.read(t, Options{}).Scene.Geometries()
	testkit.Equal(t, []int{all[0].Sets(scene.Color), all[1].Sets(scene.Color)}, "[0 1]")
}

func TestColumnOption(t *testing.T) {
	o := newCapture(openGL).yard().read(t, Options{Options: infer.Options{Column: map[string]string{"normal": "none", "uv0": "_input2", "color0": "absent"}, FlipV: "no"}})
	g := o.Scene.Geometries()[0]
	testkit.Equal(t, g.Sets(scene.Normal), "0")
	testkit.Equal(t, g.Values(scene.TexCoord, 0)[4:6], "[0.5 0.5]")
	if !slices.ContainsFunc(o.log.Warnings(), func(w diag.Warning) bool { return w.Code == "column-unused" }) {
		t.Errorf("the warnings are %v", o.log.Warnings())
	}
}

var saveIn = flag.String("save-in", "", "a folder that gets the benchmark's frame, to time it in the page")

func BenchmarkRead(b *testing.B) {
	c := newCapture("D3D11")
	for i := range 2000 {
		lumpy := func(u, v float64) vmath.Vec3 { return rock(u, v).Scale(1 + 0.1*math.Sin(9*u+float64(i))) }
		c.pass(grid(lumpy, 25, 20), by(at(float64(i%50), 0, -float64(i/50), float64(i))))
	}
	files := c.export()
	if *saveIn != "" {
		if err := os.CopyFS(*saveIn, c.files); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Read(files, "f/frame.json", Options{}, &diag.Log{}); err != nil {
			b.Fatal(err)
		}
	}
}
