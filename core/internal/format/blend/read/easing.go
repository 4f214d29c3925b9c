package read

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/build/curve"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
)

// The easing functions, which are Robert Penner's.
const (
	back = iota + bezier + 1
	bounce
	circular
	cubic
	elastic
	exponential
	quadratic
	quartic
	quintic
	sine
)

// Which end of a segment is eased.
const (
	easeAutomatically = iota
	easeIn
	easeOut
	easeBoth
)

const maxEasingSteps = 1024

type easing struct {
	kind, ends int
	overshoot  float64
	// For elastic: the amplitude is in the curve's unit, and the period in seconds.
	amplitude, period float64
}

func (r *reader) easingOf(triple sdna.Struct, gain float64) easing {
	e := easing{
		kind: triple.Int("ipo"), ends: triple.Int("easing"), overshoot: triple.Float("back"),
		amplitude: triple.Float("amplitude") * gain, period: triple.Float("period") / r.fps,
	}
	if e.ends == easeAutomatically {
		if e.ends = easeIn; e.kind == back || e.kind == bounce || e.kind == elastic {
			e.ends = easeOut
		}
	}
	return e
}

// appendEased spells out a segment as straight lines, four to a frame.
func appendEased(keys []curve.Key, from curve.Key, to curve.Point, e easing, fps float64) []curve.Key {
	duration, change := to.Time-from.Time, to.Value-from.Value
	keys = append(keys, from)
	if !(duration > 0) || change == 0 {
		return keys
	}
	e.amplitude, e.period = e.amplitude/change, e.period/duration
	steps := min(4*math.Ceil(duration*fps-1e-6), maxEasingSteps)
	for step := 1.0; step < steps; step++ {
		keys = append(keys, curve.Key{Point: curve.Point{Time: from.Time + duration*step/steps, Value: from.Value + change*e.at(step/steps)}})
	}
	return keys
}

// at returns the share of the way that is done at a share of the time.
func (e easing) at(t float64) float64 {
	switch e.ends {
	case easeIn:
		return e.in(t)
	case easeOut:
		return 1 - e.in(1-t)
	}
	if e.overshoot *= 1.525; t < 0.5 {
		return e.in(2*t) / 2
	}
	return 1 - e.in(2-2*t)/2
}

func (e easing) in(t float64) float64 {
	switch e.kind {
	case back:
		return t * t * ((e.overshoot+1)*t - e.overshoot)
	case bounce:
		return 1 - bounced(1-t)
	case circular:
		return 1 - math.Sqrt(1-t*t)
	case elastic:
		return e.swing(1 - t)
	case exponential:
		return (decay(1-t) - decay(1)) / (1 - decay(1))
	case quadratic:
		return t * t
	case cubic:
		return t * t * t
	case quartic:
		return t * t * t * t
	case quintic:
		return t * t * t * t * t
	case sine:
		return 1 - math.Cos(t*math.Pi/2)
	}
	return t
}

// decay halves ten times. Exp2, unlike Exp, gives the same bits on every processor.
func decay(t float64) float64 { return math.Exp2(-10 * t) }

// bounced falls, and bounces three times to a quarter of the height before.
func bounced(t float64) float64 {
	const whole = 2.75 // the first fall takes 1
	t *= whole
	middle, half := 0.0, 1.0
	for t > middle+half && half > 0.125 {
		middle, half = middle+1.5*half, half/2
	}
	return 1 - half*half + (t-middle)*(t-middle)
}

// swing is how far a spring is from rest, at a time after it was let go at 1.
func (e easing) swing(t float64) float64 {
	period, amplitude := e.period, math.Abs(e.amplitude)
	if period == 0 {
		period = 0.3
	}
	if amplitude >= 1 {
		return amplitude * decay(t) * math.Sin(math.Asin(1/amplitude)+math.Copysign(2*math.Pi*t/period, e.amplitude))
	}
	// A smaller swing is reached within the first quarter of a period.
	if start := 4 * t / period; start < 1 {
		amplitude = amplitude*start + 1 - start
	}
	return amplitude * decay(t) * math.Cos(2*math.Pi*t/period)
}
