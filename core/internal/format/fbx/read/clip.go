package read

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/curve"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A clipReader bakes one take.
type clipReader struct {
	*reader
	takeTracks
	baker *curve.Baker
	clip  *scene.Clip
	// moved are the nodes whose transform the take may change.
	moved []*node
}

func (r *reader) readClips(fps float64) error {
	baker := curve.NewBaker(fps, r.FrameRate(), r.Size)
	for i, take := range r.Takes {
		c := clipReader{reader: r, takeTracks: tracksOf(take), baker: baker, clip: &scene.Clip{Name: take.Name}}
		baker.Start, baker.Stop = spanOf(take)
		c.bake()
		if err := baker.EndClip(take.Name, r.log); err != nil {
			return err
		}
		if len(c.clip.Channels) > 0 {
			r.scene.Clips = append(r.scene.Clips, c.clip)
		} else if len(take.Curves()) > 0 {
			r.log.WarnAbout("clip-empty", 1, take.Name, "The take {} changes no node or blend shape, and was left out.")
		}
		r.log.Progress(0.8 + 0.2*float64(i+1)/float64(len(r.Takes)))
	}
	return nil
}

// spanOf returns the take's start and end, or else those of its keys.
func spanOf(take *object.Take) (start, stop int64) {
	if take.Start < take.Stop {
		return take.Start, take.Stop
	}
	return curve.Span(take.Curves())
}

func (c *clipReader) bake() {
	var shapeSets []*shapeSet
	listed := map[*shapeSet]bool{}
	for _, address := range c.addresses {
		n, which := c.nodeOf[address.Object], term(slices.Index(termNames[:], address.Property))
		switch {
		case n != nil && which >= 0:
			c.move(n)
			n.tracks[which] = c.stacks[address]
		case address.Property == weightProperty && address.Object.Class == "Deformer":
			for _, set := range c.channels[address.Object] {
				if !listed[set] {
					listed[set], shapeSets = true, append(shapeSets, set)
				}
			}
		case address.Object.Class == "AnimationLayer", address.Object.Class == "Geometry":
			// A layer's weight is in its blend, and a geometry's properties repeat the weights of its shapes.
		case slices.ContainsFunc(c.stacks[address].appendCurves(nil), (*curve.Curve).Varies):
			c.log.WarnAbout("animation-dropped", 1, cmp.Or(address.Object.Name, address.Object.Kind)+"."+address.Property,
				"glTF animates only transforms and blend shapes, so the animation of {} was left out.")
		}
	}
	c.spreadScales()
	for _, n := range c.moved {
		c.bakeNode(n)
	}
	for _, n := range c.moved {
		n.tracks, n.totalMoves = nil, false
	}
	for _, set := range shapeSets {
		c.bakeWeights(set)
	}
}

func (c *clipReader) move(n *node) {
	if n.tracks == nil {
		n.tracks, c.moved = new([termCount]trackStack), append(c.moved, n)
		c.baker.Budget -= 64
	}
}

// spreadScales adds the nodes that make up for an ancestor's changing scale.
func (c *clipReader) spreadScales() {
	var pending []*node
	for _, n := range c.moved {
		if n.moves(scaling) {
			pending = append(pending, n)
		}
	}
	done := map[*node]bool{}
	for len(pending) > 0 {
		n := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; done[n] {
			continue
		}
		done[n], n.totalMoves = true, true
		c.baker.Budget -= len(n.children)
		for _, child := range n.children {
			if child.isCompensated() || child.undoesParentItself() {
				c.move(child)
			}
			if child.isCompensated() && child.source != nil {
				pending = append(pending, child)
			}
		}
	}
}

func (n *node) appendCurves(curves []*curve.Curve, first, last term) []*curve.Curve {
	for _, stack := range n.tracks[first : last+1] {
		curves = stack.appendCurves(curves)
	}
	return curves
}

func (n *node) appendTotalScaleCurves(curves []*curve.Curve) []*curve.Curve {
	for ; n != nil && n.totalMoves; n = n.source {
		curves = append(n.appendCurves(curves, scaling, scaling), nil) // The nil counts the step as work.
	}
	return curves
}

func (c *clipReader) bakeNode(n *node) {
	if c.baker.Budget < 0 {
		return
	}
	c.bakeTranslation(n)
	turning := curve.RotationSignal(n.appendCurves(nil, preRotation, postRotation), n.rotationAt)
	if n.movesSimply(preRotation, postRotation) {
		turning.Gain = vmath.RadiansPerDegree
		if n.moves(rotation) && !n.moves(preRotation) && !n.moves(postRotation) && n.aim == nil {
			turning.At = n.plainTurn()
		}
	}
	c.baker.AddChannel(c.clip, scene.RotationPath, turning, n.out.Rotation[:], n.out)
	c.bakeScale(n)
}

func (c *clipReader) bakeTranslation(n *node) {
	signal := curve.VectorSignal(n.appendCurves(nil, translation, scalingPivot), c.lengthTolerance(n), n.translationAt)
	if n.hasPivots() {
		signal.Curves = n.appendCurves(signal.Curves, preRotation, scaling)
	}
	if n.isCompensated() {
		signal.Curves = n.parent.appendTotalScaleCurves(signal.Curves)
	} else if !n.hasPivots() && n.movesSimply(translation, rotationOffset) {
		signal.Gain = n.outer
	}
	c.baker.AddChannel(c.clip, scene.TranslationPath, signal, n.out.Translation[:], n.out)
}

func (c *clipReader) bakeScale(n *node) {
	tolerance := func(out *scene.Node) float64 { return curve.ScaleTolerance * min(1, out.Scale.Length()) }
	signal := curve.VectorSignal(n.appendTotalScaleCurves(nil), tolerance(n.out), n.scaleAt)
	if out := n.compensator; out != nil {
		c.baker.AddChannel(c.clip, scene.ScalePath, curve.VectorSignal(signal.Curves, tolerance(out), n.compensationAt), out.Scale[:], out)
	}
	if n.undoesParentItself() {
		signal.Curves = n.parent.appendTotalScaleCurves(signal.Curves)
	} else if n.source == nil && n.movesSimply(scaling, scaling) {
		signal.Gain = 1 / n.folded
	}
	c.baker.AddChannel(c.clip, scene.ScalePath, signal, n.out.Scale[:], n.out)
}

// lengthTolerance converts curve.MetresTolerance to the space of the node's translation.
func (c *clipReader) lengthTolerance(n *node) float64 {
	metres := c.space.metres * c.space.folded
	if n.parent != nil {
		metres *= max(n.parent.world.Column(0).Length(), n.parent.world.Column(1).Length(), n.parent.world.Column(2).Length(), 1e-2)
	}
	return curve.MetresTolerance / metres
}

func (c *clipReader) bakeWeights(set *shapeSet) {
	signal := &curve.Signal{Tolerance: curve.WeightTolerance, Gain: 1.0 / 100}
	stacks := make([]trackStack, len(set.channels))
	for i, channel := range set.channels {
		stacks[i] = c.stacks[object.Address{Object: channel.Object, Property: weightProperty}]
		signal.Curves = stacks[i].appendCurves(signal.Curves)
		if len(stacks[i]) > 0 && (!stacks[i].isSimple() || len(channel.stops) > 2 || channel.stops[1].percent != 100) {
			signal.Gain = 0
		}
	}
	signal.At = func(time int64, weights []float64) {
		set.weigh(weights, func(i int) float64 {
			return stacks[i].at(time, vmath.Vec3{set.channels[i].percent}, translation, vmath.XYZ)[0]
		})
	}
	c.baker.Budget -= len(set.names)
	c.baker.AddChannel(c.clip, scene.WeightsPath, signal, set.restWeights(), set.holders...)
}
