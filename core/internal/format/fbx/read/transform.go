package read

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
)

// A term is one of the properties that make up a node's transform:
//
//	T · Roffset · Rpivot · Rpre · R · Rpost⁻¹ · Rpivot⁻¹ · Soffset · Spivot · S · Spivot⁻¹
//
// The product is always a scale, a rotation and a translation, as glTF needs.
type term int

const (
	translation term = iota
	rotationOffset
	rotationPivot
	scalingOffset
	scalingPivot
	preRotation
	rotation
	postRotation
	scaling
	termCount
)

var termNames = [termCount]string{
	"Lcl Translation", "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot",
	"PreRotation", "Lcl Rotation", "PostRotation", "Lcl Scaling",
}

// A transform evaluates the terms of a node, at rest or in the take being read.
type transform struct {
	rest  [termCount]vmath.Vec3
	order vmath.EulerOrder
	// isOriented says that the rotation order and the pre- and post-rotation apply.
	isOriented bool
	pre, post  vmath.Quat // at rest
	// aim, if set, turns the node further, for its camera or light.
	aim *vmath.Quat
	inheritance
	// tracks is nil while the node is at rest.
	tracks *[termCount]trackStack
}

func (t *transform) readTransform(model *object.Object) {
	for i, name := range termNames[:scaling] {
		t.rest[i] = model.Vector(name, vmath.Vec3{})
	}
	t.rest[scaling] = model.Vector(termNames[scaling], vmath.One)
	t.order, t.pre, t.post = vmath.XYZ, vmath.NoRotation, vmath.NoRotation
	if t.isOriented = model.Is("RotationActive") && !model.Is("RotationSpaceForLimitOnly"); t.isOriented {
		t.order = orderOf(model.Number("RotationOrder", 0))
		t.pre, t.post = vmath.XYZ.Rotation(t.rest[preRotation]), vmath.XYZ.Rotation(t.rest[postRotation])
	}
	t.mode = inheritModeOf(model.Number("InheritType", 0))
}

func (t *transform) moves(which term) bool { return t.tracks != nil && len(t.tracks[which]) > 0 }

func (t *transform) value(which term, time int64) vmath.Vec3 {
	switch {
	case !t.moves(which):
		return t.rest[which]
	case t.tracks[which].isSimple():
		return t.tracks[which][0].At(time)
	}
	return t.tracks[which].at(time, t.rest[which], which, t.order)
}

// movesSimply tells whether no term in a range takes more than its own curves to evaluate.
func (t *transform) movesSimply(first, last term) bool {
	for _, stack := range t.tracks[first : last+1] {
		if len(stack) > 0 && !stack.isSimple() {
			return false
		}
	}
	return true
}

func (t *transform) turnAt(time int64) vmath.Quat {
	q := t.order.Rotation(t.value(rotation, time))
	if !t.isOriented {
		return q
	}
	pre, post := t.pre, t.post
	if t.moves(preRotation) || t.moves(postRotation) {
		pre, post = vmath.XYZ.Rotation(t.value(preRotation, time)), vmath.XYZ.Rotation(t.value(postRotation, time))
	}
	return pre.Mul(q).Mul(post.Inverse())
}

func (t *transform) rotationAt(time int64) vmath.Quat {
	if t.aim != nil {
		return t.turnAt(time).Mul(*t.aim)
	}
	return t.turnAt(time)
}

// plainTurn is rotationAt where one track alone turns the node, as for nearly every bone. It spares five calls a key.
func (t *transform) plainTurn() func(time int64, value []float64) {
	track, post := t.tracks[rotation][0].Track, t.post.Inverse()
	return func(time int64, value []float64) {
		q := (*vmath.Quat)(value)
		if *q = t.order.Rotation(track.At(time)); t.isOriented {
			*q = t.pre.Mul(*q).Mul(post)
		}
	}
}

// hasPivots tells whether rotating or scaling the node can move its origin.
func (t *transform) hasPivots() bool {
	for which := rotationPivot; which <= scalingPivot; which++ {
		if t.rest[which] != (vmath.Vec3{}) || t.moves(which) {
			return true
		}
	}
	return false
}

// originAt returns where the node's origin is in its parent's space.
func (t *transform) originAt(time int64) vmath.Vec3 {
	origin := t.value(translation, time).Add(t.value(rotationOffset, time))
	if !t.hasPivots() {
		return origin
	}
	turnsAbout, growsFrom := t.value(rotationPivot, time), t.value(scalingPivot, time)
	scaled := t.value(scalingOffset, time).Add(growsFrom).Sub(growsFrom.Mul(t.value(scaling, time)))
	return origin.Add(turnsAbout).Add(t.turnAt(time).Rotate(scaled.Sub(turnsAbout)))
}

// A placement is a model's geometric transform, which moves its geometry but not its children.
type placement struct{ translation, rotation, scale vmath.Vec3 }

var inPlace = placement{scale: vmath.One}

func placementOf(model *object.Object) placement {
	return placement{
		model.Vector("GeometricTranslation", vmath.Vec3{}), model.Vector("GeometricRotation", vmath.Vec3{}),
		model.Vector("GeometricScaling", vmath.One),
	}
}

func (p placement) matrix() vmath.Mat4 {
	return vmath.Compose(p.translation, vmath.XYZ.Rotation(p.rotation), p.scale)
}

// orders are the values of RotationOrder.
var orders = [...]vmath.EulerOrder{vmath.XYZ, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}

func orderOf(number float64) vmath.EulerOrder {
	if number >= 0 && number < float64(len(orders)) {
		return orders[int(number)]
	}
	return vmath.XYZ
}
