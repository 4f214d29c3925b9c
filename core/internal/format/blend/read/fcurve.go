package read

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/build/curve"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
)

// The interpolations of a BezTriple. Those after bezier are easing functions.
const (
	constant = iota
	linear
	bezier
)

// curveOf returns an F-curve with its values times a gain, or nil if it has no keys.
func (r *reader) curveOf(f sdna.Struct, gain float64, action string) *curve.Curve {
	triples, samples, count := f.Array("bezt"), f.Array("fpt"), f.Int("totvert")
	if !r.afford(float64(16*max(0, min(count, triples.Len()+samples.Len()))), action) {
		return nil
	}
	point := func(xy []float32) curve.Point {
		return curve.Point{Time: float64(xy[0]) / r.fps, Value: float64(xy[1]) * gain}
	}
	var keys []curve.Key
	for baked := samples.Field("vec", 2, count).Floats(); len(baked) > 0; baked = baked[2:] {
		keys = append(keys, curve.Key{Point: point(baked)})
	}
	points, interpolations := triples.Field("vec", 9, count).Floats(), triples.Field("ipo", 1, count).Ints()
	for i, interpolation := range interpolations[:min(len(interpolations), len(points)/9)] {
		key := curve.Key{In: point(points[9*i:]), Point: point(points[9*i+3:]), Out: point(points[9*i+6:])}
		switch {
		case interpolation == constant:
			key.Interpolation = curve.Hold
		case interpolation == bezier:
			key.Interpolation = curve.Cubic
		case interpolation > bezier && 9*(i+1) < len(points) && r.afford(16*maxEasingSteps, action):
			keys = appendEased(keys, key, point(points[9*i+12:]), r.easingOf(triples.At(i), gain), r.fps)
			continue
		}
		keys = append(keys, key)
	}
	for i := 1; i < len(keys); i++ {
		shortenHandles(&keys[i-1], &keys[i])
	}
	c, _ := curve.FromKeys(keys)
	if c != nil {
		r.extend(c, f, action)
	}
	return c
}

// shortenHandles keeps the handles of a segment within its time, and their slopes as they are.
func shortenHandles(from, to *curve.Key) {
	shorten := func(handle *curve.Point, key curve.Point) {
		if share := (to.Time - from.Time) / math.Abs(handle.Time-key.Time); share < 1 {
			*handle = curve.Point{Time: key.Time + share*(handle.Time-key.Time), Value: key.Value + share*(handle.Value-key.Value)}
		}
	}
	shorten(&from.Out, from.Point)
	shorten(&to.In, to.Point)
}

// extend says how a curve goes on past its keys.
func (r *reader) extend(c *curve.Curve, f sdna.Struct, action string) {
	const keepsSlope, cycles, disabled, muted = 1, 4, 1, 1 << 3
	if f.Int("extend") == keepsSlope {
		c.Before.Mode, c.After.Mode = curve.KeepSlope, curve.KeepSlope
	}
	for _, m := range f.List("modifiers") {
		switch {
		case m.Flag("flag", disabled|muted):
		case m.Int("type") == cycles:
			settings := m.Array("data").As("FMod_Cycles").At(0)
			setCycles(&c.Before, settings.Int("before_mode"), settings.Int("before_cycles"))
			setCycles(&c.After, settings.Int("after_mode"), settings.Int("after_cycles"))
		default:
			r.log.WarnAbout(animationSkipped, 1, action, "Of the modifiers on F-curves only Cycles is evaluated, so the action {} follows its keys alone. "+
				"In Blender, use Object > Animation > Bake Action.")
		}
	}
}

func setCycles(e *curve.Extrapolation, mode, count int) {
	if modes := []curve.Mode{curve.Repeat, curve.Accumulate, curve.Mirror}; mode >= 1 && mode <= len(modes) {
		if *e = (curve.Extrapolation{Mode: modes[mode-1], Cycles: int64(count)}); count <= 0 {
			e.Cycles = -1
		}
	}
}
