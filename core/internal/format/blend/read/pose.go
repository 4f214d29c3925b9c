package read

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/curve"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A property is one of the fields in which an object or a bone is moved.
type property int

const (
	location property = iota
	deltaLocation
	euler // in degrees
	deltaEuler
	quaternion // w first
	deltaQuaternion
	axisAngle // the angle first
	scaling
	deltaScaling
	propertyCount
)

// The properties by their names in the paths of F-curves, and the part of the transform that each is for.
var (
	propertyNames = [propertyCount]string{
		"location", "delta_location", "rotation_euler", "delta_rotation_euler", "rotation_quaternion", "delta_rotation_quaternion",
		"rotation_axis_angle", "scale", "delta_scale",
	}
	propertiesOf = [...][]property{
		scene.TranslationPath: {location, deltaLocation},
		scene.RotationPath:    {euler, deltaEuler, quaternion, deltaQuaternion, axisAngle},
		scene.ScalePath:       {scaling, deltaScaling},
	}
)

const quaternionMode, axisAngleMode = 0, -1

// The orders of the rotation modes from 1 on.
var eulerOrders = []vmath.EulerOrder{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}

// A track has the curves of one object or bone in one action.
type track [propertyCount][4]*curve.Curve

// curvesFor lists those that a part of the transform depends on. A nil track has none.
func (t *track) curvesFor(path scene.Path) []*curve.Curve {
	var curves []*curve.Curve
	for _, p := range propertiesOf[path] {
		for i := 0; t != nil && i < len(t[p]); i++ {
			if t[p][i] != nil {
				curves = append(curves, t[p][i])
			}
		}
	}
	return curves
}

// A pose is the values of the properties where no curve drives them.
type pose struct {
	values [propertyCount][4]float64
	mode   int
}

var neutralPose = pose{values: [propertyCount][4]float64{
	quaternion: {1}, deltaQuaternion: {1}, axisAngle: {0, 0, 1}, scaling: {1, 1, 1}, deltaScaling: {1, 1, 1},
}}

// poseOf reads an Object or a bPoseChannel.
func poseOf(s sdna.Struct) pose {
	p := neutralPose
	for i, field := range [propertyCount]string{"loc", "dloc", "rot", "drot", "quat", "dquat", "", "size", "dscale"} {
		s.Floats(field, p.values[i][:])
	}
	s.Floats("eul", p.values[euler][:])
	s.Floats("rotAngle", p.values[axisAngle][:1])
	s.Floats("rotAxis", p.values[axisAngle][1:])
	for axis := range 3 {
		p.values[euler][axis] /= vmath.RadiansPerDegree
		p.values[deltaEuler][axis] /= vmath.RadiansPerDegree
	}
	if p.mode = s.Int("rotmode"); !s.Has("rotmode") && s.Type() == "Object" {
		p.mode = 1
	}
	return p
}

func (p *pose) value(which property, t *track, time int64) [4]float64 {
	value := p.values[which]
	for i := 0; t != nil && i < len(value); i++ {
		if c := t[which][i]; c != nil {
			value[i] = c.At(time)
		}
	}
	return value
}

func (p *pose) vector(which property, t *track, time int64) vmath.Vec3 {
	value := p.value(which, t, time)
	return vmath.Vec3(value[:3])
}

// settle takes the values that a track has at a time.
func (p *pose) settle(t *track, time int64) {
	for which := range propertyCount {
		p.values[which] = p.value(which, t, time)
	}
}

func (p *pose) translation(t *track, time int64) vmath.Vec3 {
	return p.vector(location, t, time).Add(p.vector(deltaLocation, t, time))
}

func (p *pose) scale(t *track, time int64) vmath.Vec3 {
	return p.vector(scaling, t, time).Mul(p.vector(deltaScaling, t, time))
}

func (p *pose) rotation(t *track, time int64) vmath.Quat {
	switch p.mode {
	case quaternionMode:
		delta, q := p.value(deltaQuaternion, t, time), p.value(quaternion, t, time)
		return vmath.Quat{delta[1], delta[2], delta[3], delta[0]}.Normalize().Mul(vmath.Quat{q[1], q[2], q[3], q[0]}.Normalize())
	case axisAngleMode:
		v := p.value(axisAngle, t, time)
		return vmath.AxisAngle(vmath.Vec3(v[1:]).Normalize(), v[0]).Normalize()
	}
	order := eulerOrders[min(max(p.mode, 1), len(eulerOrders))-1]
	rotation := order.Rotation(p.vector(euler, t, time))
	if delta := p.vector(deltaEuler, t, time); delta != (vmath.Vec3{}) {
		return order.Rotation(delta).Mul(rotation)
	}
	return rotation
}

func (p *pose) matrix(t *track, time int64) vmath.Mat4 {
	return vmath.Compose(p.translation(t, time), p.rotation(t, time), p.scale(t, time))
}

// matrixOf reads a 4 by 4 matrix. One that was never set is the identity.
func matrixOf(s sdna.Struct, field string) vmath.Mat4 {
	var m vmath.Mat4
	if s.Floats(field, m[:]); m == (vmath.Mat4{}) {
		return vmath.Identity
	}
	return vmath.FromColumns(m.Column(0), m.Column(1), m.Column(2), m.Column(3))
}

func vectorOf(s sdna.Struct, field string) (v vmath.Vec3) {
	s.Floats(field, v[:])
	return v
}

// angleOf returns in radians one of the angles that files up to 2.69 have in degrees.
func angleOf(s sdna.Struct, field string) float64 {
	if s.File().Version < 270 {
		return s.Float(field) * vmath.RadiansPerDegree
	}
	return s.Float(field)
}

func inverse(m vmath.Mat4) vmath.Mat4 {
	inverted, _ := m.Inverse()
	return inverted
}

func shift(by vmath.Vec3) vmath.Mat4 { return vmath.Compose(by, vmath.NoRotation, vmath.One) }
