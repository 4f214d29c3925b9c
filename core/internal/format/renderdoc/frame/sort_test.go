package frame

import (
	"image/color"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var (
	red  = color.NRGBA{200, 30, 30, 255}
	gray = color.NRGBA{90, 90, 90, 255}
	flat = color.NRGBA{128, 128, 255, 255}
)

// busyFrame has a draw of each kind, at the events 10, 20 and so on.
func busyFrame() *capture {
	c, stone, place := newCapture("D3D11"), grid(rock, 6, 5), by(at(1, 1, 2, 0))
	shadow := c.pass(stone, by(at(5, 1, 2, 0)))
	shadow.ColorWrite, shadow.ColorTargets, shadow.DepthTarget, shadow.Viewport = false, nil, new(shadowTarget), [4]float64{0, 0, 2048, 2048}
	for i := range 5 {
		mirror := c.pass(stone, by(at(float64(i), -1, 2, 0)))
		mirror.ColorTargets, mirror.DepthTarget, mirror.Viewport = []int{7}, new(8), [4]float64{0, 0, 400, 250}
	}
	c.pass(stone, place).ColorWrite = false
	c.pass(stone, place)
	c.draw(grid(ground, 2, 2), by(vmath.Identity))
	c.draw(stone, place).Bindings = []binding{{"albedo", c.texture("", "", red)}}
	light := c.pass(stone, by(at(0, 0, 0, 0, 3, 3, 3)))
	light.DepthWrite, light.Blend, light.Bindings = false, [2]string{"One", "One"}, []binding{{"", depthTarget}}
	c.pass(stone)

	perspective := c.project
	c.project = func(p vmath.Vec3) [4]float64 { return [4]float64{p[0], p[1], -p[2], -p[2]} }
	c.pass(stone, place)
	c.project = func(p vmath.Vec3) [4]float64 { return [4]float64{p[0] / 9, p[1] / 9, 0, 1} }
	c.pass(grid(banner, 1, 1), place).DepthTest = false
	c.pass(grid(banner, 1, 1), place)
	c.project = perspective
	return c
}

func TestOnlyTheSceneIsTaken(t *testing.T) {
	c := busyFrame()
	o := c.read(t, Options{})
	testkit.Equal(t, o.kinds(), "shadow view view view view view depth repeat scene* scene* screen empty sky screen screen")
	c.wantWorld(t, o)
	o.wantSaid(t, "draws-left-out", "Took 2 of 15 draws, and left out 1 of a depth pre-pass, 1 of shadow passes, 1 of repeated passes, 3 full-screen")
	testkit.Equal(t, o.Draws[9].Triangles, "60")
}

func TestDrawsOption(t *testing.T) {
	for ranges, want := range map[string]string{
		"100": "draw_100 camera", "0-95": "draw_90 camera", "90， 100 ,": "draw_90 draw_100 camera", "70,90-110": "draw_70 draw_90 draw_100 camera",
		"20-30": "draw_20 draw_30 camera", "100,140": "draw_100 camera draw_140", "100,101-105": "draw_100 camera",
	} {
		o := busyFrame().read(t, Options{Draws: ranges})
		var names []string
		for _, node := range o.Scene.Roots {
			names = append(names, node.Name)
		}
		testkit.Equal(t, strings.Join(names, " "), want)
		testkit.Warns(t, o.log, map[string][]string{"100,140": {"frame-views"}, "100,101-105": {"no-such-draw"}}[ranges]...)
	}
	whole, part := busyFrame().read(t, Options{}), busyFrame().read(t, Options{Draws: "100"})
	if got, want := part.Scene.Roots[0].Local(), whole.Scene.Roots[1].Local(); got != want {
		t.Errorf("by itself the draw is at %v, and in the frame at %v", got, want)
	}
	for _, bad := range []string{"x", "80-10", "1-2-3", "-5"} {
		busyFrame().attempt(Options{Draws: bad}).wantRefusal(t, "bad-option", "like 10-80,95")
	}
	o := busyFrame().attempt(Options{Draws: "500"})
	o.wantRefusal(t, "empty", "among the events 10 to 150")
	testkit.Equal(t, len(o.Draws), "15")
}

func TestBacksAndFrontsOfGlassAreOneSurface(t *testing.T) {
	c := newCapture(openGL)
	c.state.Blend = [2]string{"SrcAlpha", "InvSrcAlpha"}
	c.draw(grid(rock, 6, 5), by(vmath.Identity)).Cull = "Front"
	c.pass(grid(rock, 6, 5), by(vmath.Identity))
	o := c.read(t, Options{})
	c.wantPicture(t, o)
	if m := o.Scene.Materials()[0]; !m.DoubleSided || m.Alpha != scene.AlphaBlend {
		t.Errorf("the material is %+v", m)
	}
}

func TestTexturesGoToSlots(t *testing.T) {
	c := newCapture("D3D11")
	paint, bumps, mask := c.texture("Texture 1", "BC1_UNORM", red), c.texture("Texture 2", "BC7_UNORM", flat), c.texture("Texture 3", "BC4_UNORM", gray)
	stone, named := c.texture("Texture 4", "BC1_SRGB", gray), c.texture("T_Rock_Emissive", "BC1_UNORM", red)
	cases := []struct {
		bindings []binding
		want     string
	}{
		{[]binding{{"_BumpMap", paint}, {"_MainTex", bumps}, {"shadow", shadowTarget}}, "baseColor=Texture 2 normal=Texture 1"},
		{[]binding{{"t0", mask}, {"t1", bumps}, {"t2", paint}}, "baseColor=Texture 1 normal=Texture 2"},
		{[]binding{{"t0", paint}, {"t1", stone}, {"t2", named}}, "baseColor=Texture 4 emissive=T_Rock_Emissive"},
		{[]binding{{"lightmap", paint}, {"t1", mask}}, "baseColor=Texture 3"},
		{[]binding{{"s0", paint}, {"m_texture", c.texture("Texture 5", "BC5_UNORM", red)}}, "baseColor=Texture 1 normal=Texture 5"},
	}
	for i, each := range cases {
		c.draw(grid(rock, 6, 5), by(at(float64(i), 0, 0, 0))).Bindings = each.bindings
		c.draw(grid(rock, 6, 5), by(at(float64(i), 2, 0, 0))).Bindings = each.bindings
	}
	o := c.read(t, Options{})
	testkit.Equal(t, len(o.Scene.Materials()), "5")
	for i, m := range o.Scene.Materials() {
		var slots []string
		for slot, texture := range m.Textures {
			if texture != nil {
				slots = append(slots, scene.SlotNames[slot]+"="+texture.Image.Name)
			}
		}
		testkit.Equal(t, strings.Join(slots, " "), cases[i].want)
	}
	testkit.Warns(t, o.log, "frame-texture-unused")
	o.wantSaid(t, "texture-slot", `"t1", "m_texture" were taken for normal maps`)
}

func TestTexturesWithoutUVs(t *testing.T) {
	c := newCapture(openGL)
	c.Layouts = [][]element{c.Layouts[0][:2], c.Layouts[1][:1]}
	c.draw(grid(rock, 6, 5), by(vmath.Identity)).Bindings = []binding{{"albedo", c.texture("", "", red)}}
	testkit.Warns(t, c.read(t, Options{}).log, "frame-no-uvs")
}
