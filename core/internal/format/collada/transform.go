package collada

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/tree"
)

// stepWidths counts the numbers of each kind of transform.
var stepWidths = map[string]int{"matrix": 16, "translate": 3, "rotate": 4, "scale": 3, "lookat": 9, "skew": 7}

// A step is one transform of a node's stack. The last is applied first.
type step struct {
	kind, sid string
	values    []float64
}

func (r *reader) readStep(e element) step {
	s := step{kind: e.Name(), sid: e.Attr("sid"), values: r.numbers(e)}
	if width := stepWidths[s.kind]; len(s.values) != width {
		r.fail(e.Malformed("<%s> has %d numbers instead of %d", s.kind, len(s.values), width))
		s.values = make([]float64, width)
	}
	return s
}

// matrixOf reads 16 numbers, row by row.
func matrixOf[T float32 | float64](rows []T) (m vmath.Mat4) {
	for i, value := range rows[:12] {
		m[i%4*4+i/4] = float64(value)
	}
	m[15] = 1
	return m
}

func transformOf(kind string, v []float64) vmath.Mat4 {
	first := vmath.Vec3(v)
	switch kind {
	case "matrix":
		return matrixOf(v)
	case "translate":
		return vmath.Compose(first, vmath.NoRotation, vmath.One)
	case "scale":
		return vmath.Compose(vmath.Vec3{}, vmath.NoRotation, first)
	case "rotate":
		// Without an axis, the quaternion has no vector, and gives the identity.
		return vmath.Compose(vmath.Vec3{}, vmath.AxisAngle(first.Normalize(), v[3]*vmath.RadiansPerDegree), vmath.One)
	case "lookat":
		return tree.LookAt(first, vmath.Vec3(v[3:]), vmath.Vec3(v[6:]))
	}
	return skew(v[0]*vmath.RadiansPerDegree, vmath.Vec3(v[1:]), vmath.Vec3(v[4:]).Normalize())
}

// skew is RenderMan's: it slides points along a direction, by as much as turns another vector through an angle.
func skew(angle float64, turned, along vmath.Vec3) vmath.Mat4 {
	across := turned.Sub(along.Scale(turned.Dot(along))).Normalize()
	lean := math.Atan2(turned.Dot(along), turned.Dot(across))
	slide := along.Scale(math.Tan(lean+angle) - math.Tan(lean))
	axis := func(i int) vmath.Vec3 { return vmath.Identity.Column(i).Add(slide.Scale(across[i])) }
	return vmath.FromColumns(axis(0), axis(1), axis(2), vmath.Vec3{})
}

// blenderSteps are the sids of the stack that Blender has for an object.
var blenderSteps = []string{"location", "rotationZ", "rotationY", "rotationX", "scale"}

// spellOut adds Blender's steps to a stack of one matrix, which they take over from. Its channels address them
// even when it has written the matrix instead.
func (d *definition) spellOut() {
	if len(d.stack) != 1 || d.stack[0].kind != "matrix" {
		return
	}
	translation, rotation, scale := d.matrix.Decompose()
	degrees := vmath.XYZ.Angles(rotation)
	d.isSpelledOut = true
	d.stack = append(d.stack,
		step{"translate", blenderSteps[0], translation[:]},
		step{"rotate", blenderSteps[1], []float64{0, 0, 1, degrees[2]}},
		step{"rotate", blenderSteps[2], []float64{0, 1, 0, degrees[1]}},
		step{"rotate", blenderSteps[3], []float64{1, 0, 0, degrees[0]}},
		step{"scale", blenderSteps[4], scale[:]})
}
