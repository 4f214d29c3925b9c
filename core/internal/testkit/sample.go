package testkit

import "github.com/meshferry/meshferry/core/internal/scene"

// Sample returns the value of a channel at a time, in seconds.
func Sample(c *scene.Channel, time float64) []float32 {
	width := len(c.Values) / len(c.Times)
	if c.Interpolation == scene.CubicSpline {
		width /= 3
	}
	value := make([]float32, width)
	c.Sample(float32(time), value)
	return value
}
