package testkit

import (
	"slices"
	"sort"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Sample returns the value of a channel at a time, in seconds.
func Sample(c *scene.Channel, time float64) []float32 {
	slots := 1
	if c.Interpolation == scene.CubicSpline {
		slots = 3
	}
	width := len(c.Values) / len(c.Times) / slots
	// The sides of a key are -1 for its in-tangent, 0 for its value and 1 for its out-tangent.
	part := func(key, side int) []float32 { return c.Values[(key*slots+slots/2+side)*width:][:width] }

	next := sort.Search(len(c.Times), func(i int) bool { return c.Times[i] > float32(time) })
	key := max(next-1, 0)
	value := slices.Clone(part(key, 0))
	if next == 0 || next == len(c.Times) || c.Interpolation == scene.Step {
		return value
	}
	span := c.Times[next] - c.Times[key]
	t := (float32(time) - c.Times[key]) / span
	for i, to := range part(next, 0) {
		if c.Interpolation == scene.CubicSpline {
			value[i] += (to-value[i])*t*t*(3-2*t) + span*t*(1-t)*((1-t)*part(key, 1)[i]-t*part(next, -1)[i])
		} else {
			value[i] += (to - value[i]) * t
		}
	}
	if c.Path == scene.RotationPath && c.Interpolation == scene.Linear {
		vmath.QuatAt(c.Values, key).Slerp(vmath.QuatAt(c.Values, next), float64(t)).Put(value)
	}
	return value
}
