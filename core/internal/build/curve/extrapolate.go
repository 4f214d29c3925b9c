package curve

// Extrapolation is how a curve goes on past its first or last key. The zero value holds that key's value.
type Extrapolation struct {
	Mode Mode
	// Cycles is how often a repeating mode repeats. A negative number is for ever.
	Cycles int64
}

// Mode is a kind of extrapolation.
type Mode uint8

// The modes.
const (
	KeepValue Mode = iota
	Repeat
	Mirror     // every other cycle runs backwards
	Accumulate // each cycle starts at the value where the last ended
	KeepSlope
)

func (e Extrapolation) repeats() bool {
	return e.Cycles != 0 && (e.Mode == Repeat || e.Mode == Mirror || e.Mode == Accumulate)
}

func (e Extrapolation) moves() bool { return e.Mode == KeepSlope || e.repeats() }

func (c *Curve) period() int64 { return c.times[len(c.times)-1] - c.times[0] }

// extrapolate returns the value at a distance outside the key at one end.
func (c *Curve) extrapolate(e Extrapolation, end int, distance int64) float64 {
	period, value := c.period(), float64(c.values[end])
	if period == 0 || !e.moves() {
		return value
	}
	other, outward := len(c.times)-1-end, int64(1)
	if end == 0 {
		outward = -1
	}
	if e.Mode == KeepSlope {
		return value + c.endSlope(end)*Seconds(outward*distance)
	}
	cycle, into := distance/period, distance%period
	if e.Cycles > 0 && cycle >= e.Cycles {
		cycle, into = e.Cycles-1, period
	}
	if e.Mode == Mirror && cycle%2 == 0 {
		into = period - into
	}
	repeated := c.within(c.times[other] + outward*into)
	if e.Mode == Accumulate {
		repeated += float64(cycle+1) * (value - float64(c.values[other]))
	}
	return repeated
}

func (c *Curve) endSlope(end int) float64 {
	key := max(end-1, 0)
	switch {
	case c.segments == nil || c.segments[key].kind == Linear:
		return c.secant(key, key+1)
	case c.segments[key].kind != Cubic:
		return 0
	case end == 0:
		return c.segments[key].leaving.Slope
	}
	return c.segments[key].arriving.Slope
}

// repetitions yields the times of the keys as they repeat beyond one end, as far as a limit.
func (c *Curve) repetitions(e Extrapolation, end int, near, far int64, yield func(time int64) bool) {
	period, outward := c.period(), int64(1)
	if period == 0 || !e.repeats() {
		return
	}
	if end == 0 {
		outward = -1
	}
	edge, origin := c.times[end], c.times[len(c.times)-1-end]
	for cycle := max(0, outward*(near-edge)/period); cycle*period < outward*(far-edge); cycle++ {
		if e.Cycles > 0 && cycle >= e.Cycles {
			return
		}
		for _, time := range c.times {
			into := outward * (time - origin)
			if e.Mode == Mirror && cycle%2 == 0 {
				into = period - into
			}
			if !yield(edge + outward*(cycle*period+into)) {
				return
			}
		}
	}
}
