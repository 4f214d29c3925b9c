package frame

import (
	"cmp"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// The kinds of draw. Only those of the scene are taken unless others are asked for.
const (
	sceneDraw  = "scene"
	depthDraw  = "depth"
	shadowDraw = "shadow"
	repeatDraw = "repeat"
	screenDraw = "screen"
	skyDraw    = "sky"
	viewDraw   = "view"
	emptyDraw  = "empty"
	failedDraw = "failed"
)

const sampledRows = 12

// A topology has its name for the inference, and the rows that each triangle, line or point takes and shares.
type topology struct {
	name             string
	corners, overlap int
}

var topologies = map[string]topology{
	"TriangleList": {"triangles", 3, 0}, "TriangleStrip": {"strip", 3, 2}, "TriangleFan": {"fan", 3, 2},
	"LineList": {"lines", 2, 0}, "LineStrip": {"line-strip", 2, 1}, "LineLoop": {"line-strip", 2, 1}, "PointList": {"points", 1, 0},
}

// A draw is a call with what was concluded of it.
type draw struct {
	*call
	kind  string
	taken bool
	fault error
	// sample has clip positions of the first instance. Two draws with one sample show the same.
	sample [sampledRows][4]float32
	view   *view
}

// A view is the draws that one camera sees, as far as their targets and viewport tell.
type view struct {
	draws        []*draw
	orthographic bool
}

func (d *draw) fail(cause error) { d.kind, d.taken, d.fault = failedDraw, false, cause }

// sortDraws gives each draw its kind, and returns the view that makes the scene, or nil.
func (s *store) sortDraws(draws []*draw) *view {
	for _, d := range draws {
		s.inspect(d)
	}
	main := mainView(groupViews(draws), draws)
	mainDepth := map[int]bool{}
	for _, d := range draws {
		if d.kind == sceneDraw && d.view == main && d.DepthTarget != nil {
			mainDepth[*d.DepthTarget] = true
		}
	}
	for _, d := range draws {
		switch {
		case d.kind == depthDraw && d.view != main && d.DepthTarget != nil && !mainDepth[*d.DepthTarget]:
			d.kind = shadowDraw
		case d.kind == sceneDraw && d.view != main && d.view.orthographic:
			d.kind = screenDraw
		case d.kind == sceneDraw && d.view != main:
			d.kind = viewDraw
		}
	}
	s.markRepeats(draws)
	return main
}

// inspect settles what can be told of a draw by itself.
func (s *store) inspect(d *draw) {
	kind, known := topologies[d.Topology]
	switch {
	case d.Error != "":
		d.fail(diag.Unsupported("RenderDoc could not export it: %.200s", d.Error))
	case !slices.ContainsFunc(d.Outputs, func(output stage) bool { return output.Count >= max(kind.corners, 1) }) || d.Cull == "FrontAndBack" && kind.corners == 3:
		d.kind = emptyDraw
	case !known:
		d.fail(diag.Unsupported("its topology %.40q is not read", d.Topology))
	default:
		if err := s.takeSample(d); err != nil {
			d.fail(err)
		} else {
			d.kind = s.kindOf(d)
		}
	}
}

func (s *store) takeSample(d *draw) error {
	output, err := s.openOutput(&d.Outputs[slices.IndexFunc(d.Outputs, func(output stage) bool { return output.Count > 0 })])
	if err != nil {
		return err
	}
	picked, err := output.pick(output.someRows())
	values := output.columns[0].decode(nil, picked)
	for i := 0; len(values) > 0 && i < sampledRows; i++ {
		d.sample[i] = [4]float32(values[4*i%len(values):])
	}
	return err
}

func (d *draw) everywhere(test func(clip [4]float32) bool) bool {
	return !slices.ContainsFunc(d.sample[:], func(clip [4]float32) bool { return !test(clip) })
}

func (d *draw) isOrthographic() bool {
	return d.everywhere(func(clip [4]float32) bool { return math.Abs(float64(clip[3])-1) < 1e-6 })
}

func (s *store) kindOf(d *draw) string {
	// A light's volume has perspective, but only adds to the picture what it reads from other targets.
	readsOnlyTargets := len(d.Bindings) > 0 && s.materialTextures(d) == 0
	switch {
	case !d.ColorWrite:
		return depthDraw
	case d.isOrthographic() && !d.DepthTest, readsOnlyTargets && !d.DepthWrite && (d.isOrthographic() || d.Blend[1] == "One"):
		return screenDraw
	case !d.isOrthographic() && d.everywhere(func(clip [4]float32) bool { return clip[3] != 0 && (clip[2] == clip[3] || clip[2] == 0) }):
		return skyDraw
	}
	return sceneDraw
}

// materialTextures counts the bound textures that the frame does not render itself.
func (s *store) materialTextures(d *draw) (count int) {
	for _, b := range d.Bindings {
		if t := item(s.Textures, b.Texture); t != nil && !t.Rendered {
			count++
		}
	}
	return count
}

// groupViews joins draws that have one viewport and share their depth target or first colour target.
func groupViews(draws []*draw) (views []*view) {
	type key struct {
		viewport     [4]float64
		orthographic bool
		target       int
	}
	known := map[key]*view{}
	for _, d := range draws {
		if d.kind == failedDraw || d.kind == emptyDraw {
			continue
		}
		targets := slices.Clone(d.ColorTargets[:min(len(d.ColorTargets), 1)])
		if d.DepthTarget != nil {
			targets = slices.Insert(targets, 0, *d.DepthTarget)
		} else if len(targets) == 0 {
			targets = []int{-1}
		}
		for _, target := range targets {
			d.view = cmp.Or(d.view, known[key{d.Viewport, d.isOrthographic(), target}])
		}
		if d.view == nil {
			d.view = &view{orthographic: d.isOrthographic()}
			views = append(views, d.view)
		}
		d.view.draws = append(d.view.draws, d)
		for _, target := range targets {
			known[key{d.Viewport, d.view.orthographic, target}] = d.view
		}
	}
	return views
}

// mainView prefers perspective, the shape and size of the frame's last viewport, and many draws. Reflections
// and shadow maps come before the picture that needs them, so a tie goes to the later.
func mainView(views []*view, draws []*draw) (main *view) {
	screen := &call{}
	for _, d := range draws {
		if d.ColorWrite {
			screen = d.call
		}
	}
	var best float64
	for _, v := range views {
		shown := 0
		for _, d := range v.draws {
			if d.kind == sceneDraw {
				shown++
			}
		}
		c := v.draws[0].call
		score := math.Sqrt(float64(shown))
		if share := math.Abs(c.Viewport[2] * c.Viewport[3] / (screen.Viewport[2] * screen.Viewport[3])); vmath.Finite(share) {
			score *= min(max(share, 0.01), 1)
		}
		if math.Abs(c.aspect()/screen.aspect()-1) > 0.02 {
			score /= 4
		}
		if v.orthographic {
			score /= 1e4
		}
		if shown > 0 && score >= best {
			main, best = v, score
		}
	}
	return main
}

// markRepeats keeps, of the passes over one piece of geometry, the first of those with the most textures.
func (s *store) markRepeats(draws []*draw) {
	type key struct {
		sample          [sampledRows][4]float32
		rows, instances int
	}
	kept := map[key]*draw{}
	for _, d := range draws {
		if d.kind != sceneDraw {
			continue
		}
		k := key{d.sample, d.Outputs[0].Count, len(d.Outputs)}
		switch earlier := kept[k]; {
		case earlier == nil:
			kept[k] = d
		case s.materialTextures(d) > s.materialTextures(earlier):
			earlier.kind, kept[k] = repeatDraw, d
		default:
			// Glass is drawn back first, then front, which makes one surface with two sides.
			if d.kind = repeatDraw; d.Cull != earlier.Cull {
				earlier.Cull = noCull
			}
		}
	}
}

const noCull = "NoCull"

// triangles counts those of all instances, with the ones that only join strips.
func (d *draw) triangles() (count int) {
	if kind := topologies[d.Topology]; kind.corners == 3 {
		for _, output := range d.Outputs {
			count += min(max(output.Count-kind.overlap, 0), math.MaxInt32) / (3 - kind.overlap)
		}
	}
	return count
}
