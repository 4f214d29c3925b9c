package repair

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// usableTime leaves room to shift a time by another.
func usableTime(time float32) bool { return time > -largest/4 && time < largest/4 }

func repairKeys(clip *scene.Clip, log *diag.Log) {
	var start float32
	for _, channel := range clip.Channels {
		for _, time := range channel.Times {
			if time < start && usableTime(time) {
				start = time
			}
		}
	}
	if start < -1e-4 {
		log.WarnAbout("clip-shifted", 1, clip.Name, "Clip {} starts before time 0, which glTF forbids, and was moved to start at 0.")
	}
	for _, channel := range clip.Channels {
		if times := channel.Times; start < 0 || !rising(times) || !usableTime(times[0]) || !usableTime(times[len(times)-1]) {
			log.WarnAbout("key-dropped", retime(channel, start), clip.Name,
				"Keys of clip {} have a time that is not a number or not later than the key before, and were left out.")
		}
		if width := channel.KeyWidth() / 3; channel.Interpolation == scene.CubicSpline && len(channel.Times) == 1 {
			// glTF wants two keys for a spline. One key holds still however it is interpolated.
			channel.Interpolation, channel.Values = scene.Linear, channel.Values[width:2*width]
		}
		repairValues(channel, clip.Name, log)
	}
}

// retime counts from start, keeps the keys whose times rise, and returns how many it dropped.
func retime(c *scene.Channel, start float32) int {
	width := c.KeyWidth()
	times, values := make([]float32, 0, len(c.Times)), c.Values[:0] // other channels may share the old times
	for key, time := range c.Times {
		if usableTime(time) && (len(times) == 0 || time-start > times[len(times)-1]) {
			times, values = append(times, time-start), append(values, c.Values[key*width:][:width]...)
		}
	}
	dropped := len(c.Times) - len(times)
	c.Times, c.Values = times, values
	return dropped
}

func repairValues(c *scene.Channel, clipName string, log *diag.Log) {
	var rest float32
	if c.Path == scene.ScalePath {
		rest = 1
	}
	warnOfNonFinite(replaceNonFinite(c.Values, rest), clipName, log)
	if c.Path != scene.RotationPath {
		return
	}
	first, step, far := 0, 4, 0
	if c.Interpolation == scene.CubicSpline {
		first, step = 4, 12 // tangents have any length
	}
	for at := first; at < len(c.Values); at += step {
		x, y, z, w := float64(c.Values[at]), float64(c.Values[at+1]), float64(c.Values[at+2]), float64(c.Values[at+3])
		if excess := math.Abs(x*x + y*y + z*z + w*w - 1); excess > unitTolerance {
			vmath.Quat{x, y, z, w}.Normalize().Put(c.Values[at:])
			if excess > 2*roundingError {
				far++
			}
		}
	}
	warnOfRotations(far, clipName, log)
}
