package flatten

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	// stepTime is how long a jump takes between linear keys, in seconds.
	stepTime = 0.001
	// A spline is cut into no more pieces between two keys, however far apart they are.
	mostPieces = 64
)

// FrameRate returns the usual rate on whose frames nearly all keys of the clips lie, or else 30.
func FrameRate(clips []*scene.Clip) float64 {
	rates := [...]float64{30, 24, 25, 60, 50, 48, 120}
	var hits [len(rates)]int
	keys := 0
	for _, clip := range clips {
		for _, channel := range clip.Channels {
			for _, time := range channel.Times[:min(len(channel.Times), 64)] {
				keys++
				for i, rate := range rates {
					if frame := float64(time) * rate; math.Abs(frame-math.Round(frame)) < 0.01 {
						hits[i]++
					}
				}
			}
		}
	}
	return rates[max(0, slices.IndexFunc(hits[:], func(count int) bool { return 10*count >= 9*keys }))]
}

// LinearTimes returns the times, in rising order, at which a channel must be sampled for linear interpolation to
// follow it: its keys, the moment before each jump, and the frames of a spline. They may be the channel's own slice.
func LinearTimes(c *scene.Channel, rate float64) []float32 {
	if c.Interpolation == scene.Linear {
		return c.Times
	}
	times := []float32{c.Times[0]}
	for i, to := range c.Times[1:] {
		from := c.Times[i]
		if c.Interpolation == scene.Step {
			times = append(times, max(to-stepTime, from/2+to/2))
		} else {
			pieces := min(max(math.Round(float64(to-from)*rate), 1), mostPieces)
			for piece := 1.0; piece < pieces; piece++ {
				times = append(times, from+float32(float64(to-from)*piece/pieces))
			}
		}
		times = append(times, to)
	}
	return slices.Compact(times)
}
