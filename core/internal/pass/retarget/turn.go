package retarget

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

var worldUp = vmath.Vec3{0, 1, 0}

// across returns the unit vector of what v has at a right angle to a unit axis.
func across(v, axis vmath.Vec3) vmath.Vec3 {
	if square := v.Sub(axis.Scale(v.Dot(axis))).Normalize(); square != (vmath.Vec3{}) {
		return square
	}
	return axis.Perpendicular()
}

// frame returns the rotation that takes Y along one direction, and Z as near to another as it then can.
func frame(along, front vmath.Vec3) vmath.Quat {
	if along = along.Normalize(); along == (vmath.Vec3{}) {
		along = worldUp
	}
	front = across(front, along)
	_, rotation, _ := vmath.FromColumns(along.Cross(front), along, front, vmath.Vec3{}).Decompose()
	return rotation
}

// swing returns the least rotation from one direction to another, and none if either is zero.
func swing(from, to vmath.Vec3) vmath.Quat {
	from, to = from.Normalize(), to.Normalize()
	if from.Dot(to) < -0.999999 {
		return vmath.AxisAngle(from.Perpendicular(), math.Pi)
	}
	axis := from.Cross(to)
	return vmath.Quat{axis[0], axis[1], axis[2], 1 + from.Dot(to)}.Normalize()
}

// twistOf returns the part of a rotation that is about a unit axis.
func twistOf(q vmath.Quat, axis vmath.Vec3) vmath.Quat {
	along := axis.Scale(axis.Dot(vmath.Vec3(q[:3])))
	return vmath.Quat{along[0], along[1], along[2], q[3]}.Normalize()
}

// isWithin tells whether two rotations differ by less than so many degrees.
func isWithin(a, b vmath.Quat, degrees float64) bool {
	return math.Abs(a.Dot(b)) > math.Cos(degrees*math.Pi/360)
}

// nearestAxis returns the axis of the world, or its opposite, that a direction is nearest to.
func nearestAxis(v vmath.Vec3) (axis vmath.Vec3) {
	best := 0
	for i := range v {
		if math.Abs(v[i]) > math.Abs(v[best]) {
			best = i
		}
	}
	axis[best] = math.Copysign(1, v[best])
	return axis
}

func turned(by vmath.Quat, m vmath.Mat4) vmath.Mat4 {
	return vmath.Compose(vmath.Vec3{}, by, vmath.One).Mul(m)
}

// localRotation returns the rotation that gives a node, with its own scale, the axes of a world transform.
func localRotation(node *scene.Node, intoParent, world vmath.Mat4) vmath.Quat {
	var axes [3]vmath.Vec3
	for i := range axes {
		axes[i] = intoParent.Direction(world.Column(i)).Scale(math.Copysign(1, node.Scale[i]))
	}
	_, rotation, _ := vmath.FromColumns(axes[0], axes[1], axes[2], vmath.Vec3{}).Decompose()
	return rotation
}
