package scene

import (
	"sort"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// IsSound tells whether the channel has keys, and the right number of values for them.
func (c *Channel) IsSound() bool {
	return c.Node != nil && len(c.Values) > 0 && len(c.Values) == len(c.Times)*c.KeyWidth()
}

// Sample puts the value at a time, in seconds, into `value`, which has the width of one. The channel must be sound.
func (c *Channel) Sample(time float32, value []float32) {
	slots := 1
	if c.Interpolation == CubicSpline {
		slots = 3
	}
	// The sides of a key are -1 for its in-tangent, 0 for its value and 1 for its out-tangent.
	part := func(key, side int) []float32 { return c.Values[(key*slots+slots/2+side)*len(value):][:len(value)] }

	next := sort.Search(len(c.Times), func(i int) bool { return c.Times[i] > time })
	key := max(next-1, 0)
	copy(value, part(key, 0))
	if next == 0 || next == len(c.Times) || c.Interpolation == Step || c.Times[key] == time {
		return
	}
	span := c.Times[next] - c.Times[key]
	t := (time - c.Times[key]) / span
	if c.Path == RotationPath && c.Interpolation == Linear {
		vmath.QuatAt(c.Values, key).Slerp(vmath.QuatAt(c.Values, next), float64(t)).Put(value)
		return
	}
	for i, to := range part(next, 0) {
		if c.Interpolation == CubicSpline {
			value[i] += (to-value[i])*t*t*(3-2*t) + span*t*(1-t)*((1-t)*part(key, 1)[i]-t*part(next, -1)[i])
		} else {
			value[i] += (to - value[i]) * t
		}
	}
}

// Span returns the times of the clip's first and last key.
func (c *Clip) Span() (start, end float32) {
	found := false
	for _, channel := range c.Channels {
		if len(channel.Times) == 0 {
			continue
		}
		if first := channel.Times[0]; !found || first < start {
			start, found = first, true
		}
		end = max(end, channel.Times[len(channel.Times)-1])
	}
	return start, end
}
