package read

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
)

// An inheritMode is how a node takes on its parent's scale. In all modes that scale moves the node's origin.
type inheritMode int

const (
	inheritByAxis inheritMode = iota // along the node's own axes, so without shear
	inheritWhole                     // as in glTF
	inheritNone                      // not at all: Maya's segment scale compensation
)

func inheritModeOf(number float64) inheritMode {
	if number == 0 || number == 2 {
		return inheritMode(number)
	}
	return inheritWhole
}

// An inheritance expresses a node's mode in glTF's terms. While the parent's scale is the same on all
// axes, the node's own scale can make up for it. Otherwise the parent gets a compensator.
type inheritance struct {
	mode       inheritMode
	childModes [3]bool
	// source is the ancestor whose total scale multiplies the node's own, or nil.
	source *node
	// isUndone says that a child or the compensator divides by the node's scale, which must not be 0.
	isUndone bool
	// totalMoves says that the take being read changes the total scale, which is otherwise restTotal.
	totalMoves bool
	restTotal  vmath.Vec3
}

const smallestUndoneScale = 1e-5

func isEven(scale vmath.Vec3) bool {
	return math.Abs(scale[0]-scale[1])+math.Abs(scale[0]-scale[2]) <= 1e-4*math.Abs(scale[0])
}

// unevenlyScaled finds the models that some take scales differently along their axes.
func (r *reader) unevenlyScaled() map[*object.Object]bool {
	uneven := map[*object.Object]bool{}
	r.eachTrack(termNames[scaling], func(track *object.Track) {
		if n := r.nodeOf[track.Object]; n == nil || uneven[n.model] || !n.hasUnusualChild() {
			return
		}
		found := !isEven(track.At(0))
		for _, c := range track.Curves {
			if c.Varies() && r.afford(len(c.Keys())/64) {
				found = found || slices.ContainsFunc(c.Keys(), func(time int64) bool { return !isEven(track.At(time)) })
			}
		}
		uneven[track.Object] = found
	})
	return uneven
}

func (i *inheritance) hasUnusualChild() bool {
	return i.childModes[inheritByAxis] || i.childModes[inheritNone]
}

func (n *node) isCompensated() bool {
	return n.mode != inheritWhole && n.parent != nil && n.parent.compensator != nil
}

// settleInheritance needs the parent to be settled.
func (n *node) settleInheritance(becomesUneven bool) {
	if n.isCompensated() {
		if n.source = n.parent; n.mode == inheritNone {
			n.source = n.parent.source
		}
	}
	needsCompensator := n.hasUnusualChild() && (becomesUneven || n.source != nil || !isEven(n.rest[scaling]))
	n.isUndone = needsCompensator || n.childModes[inheritNone]
	if n.restTotal = n.ownScaleAt(0); n.source != nil {
		n.restTotal = n.restTotal.Mul(n.source.restTotal)
	}
	if needsCompensator {
		n.compensator = n.addChild("_unscaled")
		n.compensator.Scale = n.compensationAt(0)
	}
}

func (n *node) ownScaleAt(time int64) vmath.Vec3 {
	scale := n.value(scaling, time)
	for i := range scale {
		if n.isUndone && math.Abs(scale[i]) < smallestUndoneScale {
			scale[i] = smallestUndoneScale
		}
	}
	return scale
}

// totalScaleAt returns the node's own scale times what it inherits through compensators.
func (n *node) totalScaleAt(time int64) vmath.Vec3 {
	total := vmath.One
	for ; n != nil; n = n.source {
		if !n.totalMoves {
			return total.Mul(n.restTotal)
		}
		total = total.Mul(n.ownScaleAt(time))
	}
	return total
}

func (n *node) compensationAt(time int64) vmath.Vec3 {
	total := n.totalScaleAt(time)
	return vmath.Vec3{1 / total[0], 1 / total[1], 1 / total[2]}
}

func (n *node) undoesParentItself() bool {
	return n.mode == inheritNone && n.parent != nil && !n.isCompensated()
}

func (n *node) scaleAt(time int64) vmath.Vec3 {
	scale := n.totalScaleAt(time)
	if n.undoesParentItself() {
		return scale.Mul(n.parent.compensationAt(time))
	}
	return vmath.Vec3{scale[0] / n.folded, scale[1] / n.folded, scale[2] / n.folded}
}

func (n *node) translationAt(time int64) vmath.Vec3 {
	origin := n.originAt(time).Scale(n.outer)
	if n.isCompensated() {
		return origin.Mul(n.parent.totalScaleAt(time))
	}
	return origin
}
