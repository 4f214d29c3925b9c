package curve

import (
	"math"
	"slices"
)

// A stretch with more frames than this is sampled at its keys, and then only as finely as it needs.
const maxFrames = 1 << 16

// gap returns the shortest time between two samples, which is what a step takes. It is too short to
// see, yet long enough to survive as float32 seconds.
func (b *Baker) gap(time int64) int64 { return max(Second/20000, (time-b.Start)>>18) }

// planKeys lists the times that the curves call for, from Start to Stop and at least half a gap apart.
// It returns the stretch in which anything moves.
func (b *Baker) planKeys(curves []*Curve) (from, to int64) {
	b.plan = append(b.plan[:0], b.Start, b.Stop)
	from, to = b.Stop, b.Start
	var previous *Curve
	for _, c := range curves {
		first, last := c.times[0], c.times[len(c.times)-1]
		if c.Before.moves() || b.FixedRate {
			first = b.Start
		}
		if c.After.moves() || b.FixedRate {
			last = b.Stop
		}
		from, to = min(from, first), max(to, last)
		if b.Budget -= len(c.times); b.Budget < 0 {
			return from, to
		}
		if previous == nil || !c.keyedLike(previous) {
			planned := len(b.plan)
			b.planCurve(c)
			b.mergePlan(planned)
		}
		previous = c
	}
	from, to = b.clamp(from), b.clamp(to)
	b.plan = append(b.plan, from, to)
	b.mergePlan(len(b.plan) - 2)
	b.spacePlan()
	return from, to
}

func (b *Baker) clamp(time int64) int64 { return min(max(time, b.Start), b.Stop) }

// keyedLike tells whether a curve needs no times but those of another, as is usual for x, y and z.
func (c *Curve) keyedLike(other *Curve) bool {
	return c.isPlain() && slices.Equal(c.times, other.times)
}

// isPlain tells whether a curve is straight lines between its keys, without a jump or a repeat.
func (c *Curve) isPlain() bool {
	return c.segments == nil && !c.hasTwinKeys && !c.Before.repeats() && !c.After.repeats()
}

func (b *Baker) planCurve(c *Curve) {
	if c.isPlain() && !b.FixedRate {
		first, _ := slices.BinarySearch(c.times, b.Start)
		end, _ := slices.BinarySearch(c.times, b.Stop)
		b.plan = append(b.plan, c.times[first:end]...)
		return
	}
	add := func(time int64, jumpsBefore, jumpsAfter bool) {
		if jumpsBefore {
			b.plan = append(b.plan, b.clamp(time-b.gap(time)))
		}
		if jumpsBefore || jumpsAfter || !b.FixedRate {
			b.plan = append(b.plan, b.clamp(time))
		}
		if jumpsAfter {
			b.plan = append(b.plan, b.clamp(time+b.gap(time)))
		}
	}
	last := len(c.times) - 1
	for key, time := range c.times {
		add(time, c.jumps(key-1, Hold) || key == 0 && c.Before.repeats(), c.jumps(key, HoldNext) || key == last && c.After.repeats())
	}
	stepped := slices.ContainsFunc(c.segments, func(s segment) bool { return s.kind >= Hold })
	addRepeated := func(time int64) bool {
		jumps := stepped || (time-c.times[0])%c.period() == 0
		add(time, jumps, jumps)
		b.Budget--
		b.allowance -= 3
		b.starved = b.starved || b.allowance < 0
		return b.allowance >= 0
	}
	c.repetitions(c.Before, 0, b.Stop, b.Start, addRepeated)
	c.repetitions(c.After, last, b.Start, b.Stop, addRepeated)
}

// jumps tells whether the segment after a key is a step of that kind.
func (c *Curve) jumps(key int, kind Interpolation) bool {
	if key < 0 || key+1 >= len(c.times) || c.values[key] == c.values[key+1] {
		return false
	}
	return c.times[key] == c.times[key+1] || c.segments != nil && c.segments[key].kind == kind
}

// mergePlan sorts the times that were added to so many sorted ones in among them, and drops repeats.
func (b *Baker) mergePlan(sorted int) {
	earlier, added := b.plan[:sorted], b.plan[sorted:]
	for i := 1; i < len(added); i++ {
		if added[i] < added[i-1] {
			slices.Sort(added)
			break
		}
	}
	merged, count, taken := slices.Grow(b.merged[:0], len(b.plan))[:len(b.plan)], 0, 0
	for _, time := range added {
		for ; taken < len(earlier) && earlier[taken] <= time; taken, count = taken+1, count+1 {
			merged[count] = earlier[taken]
		}
		if merged[count-1] != time { // The first is Start, which none is before.
			merged[count], count = time, count+1
		}
	}
	merged = append(merged[:count], earlier[taken:]...)
	b.plan, b.merged = merged, b.plan
	b.Budget -= len(b.plan) / 16
}

func (b *Baker) spacePlan() {
	spaced := b.plan[:1]
	for _, time := range b.plan[1:] {
		if time-spaced[len(spaced)-1] > b.gap(time)/2 {
			spaced = append(spaced, time)
		}
	}
	if len(spaced) > 1 {
		spaced[len(spaced)-1] = b.Stop
	}
	b.plan = spaced
}

// planFrames adds the frames between two times, except those that a planned time is next to.
func (b *Baker) planFrames(from, to int64) {
	if from >= to {
		return
	}
	step, limit := float64(Second)/b.Rate, min(maxFrames, b.allowance/4)
	if b.FixedRate {
		limit = b.allowance
	}
	if frames := float64(to-from) / step; frames > float64(limit) {
		step = float64(to-from) / float64(max(limit/16, 1))
		b.starved = b.starved || b.FixedRate
	}
	frame := math.Ceil(float64(from-b.Start) / step)
	merged := b.merged[:0]
	merged = append(merged, b.plan[0])
	for _, planned := range b.plan[1:] {
		for ; frame*step < float64(min(planned, to)-b.Start); frame++ {
			time := b.Start + int64(frame*step+0.5)
			if gap := b.gap(time); time-merged[len(merged)-1] > gap && planned-time > gap {
				merged = append(merged, time)
				b.allowance--
			}
		}
		merged = append(merged, planned)
	}
	b.plan, b.merged = merged, b.plan
}
