package collada

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/curve"
	"github.com/meshferry/meshferry/core/internal/build/tree"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const codeShearDropped diag.Code = "collada-shear-dropped"

// A motion is the channels of one take that drive one node or one morph.
type motion struct {
	node    *definition
	byStep  map[int][]*channel
	curves  []*curve.Curve
	unturn  vmath.Mat4 // what the node's inner one does, undone
	sheared bool
}

func (r *reader) bake(t take, baker *curve.Baker) {
	var motions []*motion
	var curves []*curve.Curve
	motionOf := map[address]*motion{}
	for _, c := range t.channels {
		owner := address{node: c.node, weights: c.weights}
		if motionOf[owner] == nil {
			motionOf[owner] = &motion{node: c.node, byStep: map[int][]*channel{}}
			motions = append(motions, motionOf[owner])
		}
		m := motionOf[owner]
		own := slices.DeleteFunc(slices.Clone(c.curves), func(c *curve.Curve) bool { return c == nil })
		if r.afford(len(c.curves)) && len(own) > 0 {
			m.byStep[c.step], m.curves, curves = append(m.byStep[c.step], c), append(m.curves, own...), append(curves, own...)
		}
	}
	baker.Start, baker.Stop = curve.Span(curves)
	if start, stop := curve.Ticks(t.start), curve.Ticks(t.end); start < stop && stop <= curve.MaxTime {
		baker.Start, baker.Stop = start, stop
	}
	clip := &scene.Clip{Name: t.name}
	for _, m := range motions {
		if m.node != nil && len(m.node.copies) > 0 {
			r.bakeNode(m, clip, baker)
		}
	}
	for _, morph := range r.morphs {
		if m := motionOf[address{weights: morph.source}]; r.afford(1) && m != nil {
			m.bakeWeights(morph, clip, baker)
		}
	}
	if r.fail(baker.EndClip(t.name, r.log)); len(clip.Channels) > 0 {
		r.scene.Clips = append(r.scene.Clips, clip)
	}
}

// drive puts into values what some channels make of them at a time.
func drive(values []float64, channels []*channel, time int64) {
	for _, c := range channels {
		for i, numbers := range c.curves {
			if numbers != nil && c.poses == nil && c.first+i < len(values) {
				values[c.first+i] = numbers.At(time)
			}
		}
	}
}

// at evaluates the node's whole stack.
func (m *motion) at(time int64) vmath.Mat4 {
	if whole := m.byStep[wholeStack]; whole != nil {
		return whole[len(whole)-1].poses.at(time).Mul(m.unturn)
	}
	from, to := 0, len(m.node.stack)
	if m.node.isSpelledOut && m.byStep[0] != nil {
		to = 1
	} else if m.node.isSpelledOut {
		from = 1
	}
	matrix := vmath.Identity
	for i, s := range m.node.stack[from:to] {
		channels := m.byStep[from+i]
		if last := len(channels) - 1; last >= 0 && channels[last].poses != nil {
			matrix = matrix.Mul(channels[last].poses.at(time))
			continue
		}
		var values [16]float64
		drive(values[:copy(values[:], s.values)], channels, time)
		matrix = matrix.Mul(transformOf(s.kind, values[:]))
	}
	return matrix.Mul(m.unturn)
}

func (r *reader) bakeNode(m *motion, clip *scene.Clip, baker *curve.Baker) {
	first := m.node.copies[0]
	if m.unturn = vmath.Identity; first.inner != first.out {
		m.unturn, _ = first.inner.Local().Inverse()
	}
	nodes := make([]*scene.Node, len(m.node.copies))
	for i, n := range m.node.copies {
		nodes[i] = n.out
	}
	baker.Budget -= len(nodes)
	// The nils count the steps of a long stack as work.
	curves := slices.Concat(m.curves, make([]*curve.Curve, len(m.node.stack)/4))
	// The tolerance is in the parent's units, which its scale may make longer than the file's.
	unit := r.metres * max(first.world.Column(0).Length()/max(first.out.Scale.Length(), 1e-9), 1e-2)
	baker.AddChannel(clip, scene.TranslationPath, curve.VectorSignal(curves, curve.MetresTolerance/unit, func(time int64) vmath.Vec3 {
		return m.at(time).Column(3)
	}), first.out.Translation[:], nodes...)
	baker.AddChannel(clip, scene.RotationPath, curve.RotationSignal(curves, func(time int64) vmath.Quat {
		_, rotation, _ := m.at(time).Decompose()
		return rotation
	}), first.out.Rotation[:], nodes...)
	baker.AddChannel(clip, scene.ScalePath, curve.VectorSignal(curves, curve.ScaleTolerance*min(1, first.out.Scale.Length()), func(time int64) vmath.Vec3 {
		matrix := m.at(time)
		m.sheared = m.sheared || tree.IsSheared(matrix)
		_, _, scale := matrix.Decompose()
		return scale
	}), first.out.Scale[:], nodes...)
	if m.sheared {
		r.log.WarnAbout(codeShearDropped, 1, m.node.name, "glTF cannot animate a shear, so {} moves without it. Scale it evenly before you export.")
	}
}

func (m *motion) bakeWeights(morph *morph, clip *scene.Clip, baker *curve.Baker) {
	signal := &curve.Signal{Curves: m.curves, Tolerance: curve.WeightTolerance, Gain: 1, At: func(time int64, weights []float64) {
		copy(weights, morph.weights)
		drive(weights, m.byStep[0], time)
	}}
	baker.AddChannel(clip, scene.WeightsPath, signal, morph.weights, morph.holders...)
}
