package collada

import (
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/build/curve"
	"github.com/meshferry/meshferry/core/internal/diag"
)

const codeChannelDropped diag.Code = "collada-channel-dropped"

// wholeStack is the step of a channel that gives a node's transform, whatever its stack has.
const wholeStack = -1

// An address is the numbers that a channel drives: those of a node's step or a morph's weights, from a place on.
type address struct {
	node    *definition
	step    int
	weights element // their source
	first   int
}

// A channel has a curve for each number that it drives, or else poses.
type channel struct {
	element
	address
	sampler *sampler
	cell    []int // the two indices of a number of a matrix
	curves  []*curve.Curve
	poses   *poseTrack
}

var members = map[string]int{"X": 0, "Y": 1, "Z": 2, "ANGLE": 3}

// readChannels lists those that drive something in the scene, in the file's order.
func (r *reader) readChannels() []*channel {
	var channels []*channel
	for _, e := range r.root.Descendants("channel") {
		c := &channel{element: e, sampler: r.readSampler(e)}
		if c.sampler == nil || r.fault != nil {
			continue
		}
		if r.aim(c) {
			channels = append(channels, c)
		} else if c.sampler.varies() {
			r.log.WarnAbout(codeChannelDropped, 1, strings.Clone(e.Attr("target")),
				"glTF animates only the transforms and morph weights of the scene's nodes, so the animation of {} was left out.")
		}
	}
	placeCells(channels)
	for _, c := range channels {
		r.makeCurves(c)
	}
	return channels
}

// aim reads a target such as "arm/rotateZ.ANGLE", "arm/transform(3)(0)" or "face-weights(2)".
func (r *reader) aim(c *channel) bool {
	target := c.Attr("target")
	var indices []int
	for strings.HasSuffix(target, ")") && len(indices) < 2 {
		open := strings.LastIndexByte(target, '(')
		index, err := strconv.Atoi(target[open+1 : len(target)-1])
		if open < 0 || err != nil || index < 0 || index > len(r.data) {
			return false
		}
		target, indices = target[:open], slices.Insert(indices, 0, index)
	}
	if len(indices) == 2 {
		c.cell = indices
	} else if len(indices) == 1 {
		c.first = indices[0]
	}
	if slash := strings.LastIndexByte(target, '/'); slash >= 0 {
		if c.node = r.definitions[r.nodeAt(target[:slash])]; c.node != nil {
			return r.afford(len(c.node.stack)/8) && c.aimAtStep(target[slash+1:])
		}
		morph := r.byID(target[:slash], "controller").Child("morph")
		c.weights = r.sourceOf(inputOf(morph.Child("targets"), "MORPH_WEIGHT"), morph).element
	} else if c.weights = r.byID(target, "source"); !c.weights.Exists() {
		c.weights = r.byID(target, "float_array").Parent()
	}
	return c.weights.Parent().Name() == "morph"
}

// Blender escapes a name for XML before it makes a channel's target of it, but not before it makes the node's id.
var unescapeTwice = strings.NewReplacer("_amp_", "_", "_lt_", "_", "_gt_", "_", "_apos_", "_", "_quot_", "_")

// nodeAt follows an id, and then the sids of nodes below it.
func (r *reader) nodeAt(path string) element {
	if e := r.byID(path, "node"); e.Exists() {
		return e
	}
	steps := strings.Split(unescapeTwice.Replace(path), "/")
	e := r.byID(steps[0], "node", "visual_scene")
	for _, sid := range steps[1:] {
		candidates := r.all("node", "sid", sid)
		at := slices.IndexFunc(candidates, e.Contains)
		if !r.afford(len(candidates)/16) || at < 0 {
			return element{}
		}
		e = candidates[at]
	}
	return e
}

func (c *channel) aimAtStep(sid string) bool {
	find := func() int { return slices.IndexFunc(c.node.stack, func(s step) bool { return s.sid == sid }) }
	hasMember := false
	if dot := strings.LastIndexByte(sid, '.'); dot >= 0 && find() < 0 {
		if c.first, hasMember = members[strings.ToUpper(sid[dot+1:])]; !hasMember {
			return false
		}
		sid = sid[:dot]
	}
	if find() < 0 && slices.Contains(blenderSteps, sid) {
		c.node.spellOut()
	}
	if c.step = find(); c.step < 0 {
		// Exporters that bake matrices do not always give the node one to drive.
		c.step = wholeStack
		return c.sampler.width == 16 && c.first == 0 && c.cell == nil
	}
	driven := c.node.stack[c.step]
	if driven.kind == "rotate" && c.sampler.width == 1 && !hasMember && c.first == 0 {
		c.first = members["ANGLE"]
	}
	if c.cell != nil {
		return driven.kind == "matrix" && max(c.cell[0], c.cell[1]) < 4 && c.sampler.width == 1
	}
	return c.first+c.sampler.width <= len(driven.values)
}

// placeCells settles whether the two indices are row and column, as the specification has it, or column and row,
// as FCollada does. Only the first kind of file has anything but 0 in (0)(3), (1)(3) or (2)(3).
func placeCells(channels []*channel) {
	rowFirst := slices.ContainsFunc(channels, func(c *channel) bool {
		return c.cell != nil && c.cell[0] < 3 && c.cell[1] == 3 && slices.ContainsFunc(c.sampler.values, func(value float32) bool { return value != 0 })
	})
	for _, c := range channels {
		if c.cell != nil && rowFirst {
			c.first = 4*c.cell[0] + c.cell[1]
		} else if c.cell != nil {
			c.first = 4*c.cell[1] + c.cell[0]
		}
	}
}

func (r *reader) makeCurves(c *channel) {
	s, target := c.sampler, strings.Clone(c.Attr("target"))
	if c.sampler = nil; !r.afford(4 * s.width * len(s.times)) {
		return
	}
	if c.node != nil && s.width == 16 {
		if c.poses = r.poseTrackOf(s, target); c.poses != nil {
			c.curves = []*curve.Curve{c.poses.passed}
		}
		return
	}
	for place := range s.width {
		c.curves = append(c.curves, r.curveOf(s, place, target))
	}
}
