package simplify

import "math"

// A queue hands out points by rising cost. Costs within an eighth of an octave count as equal, which makes
// every step take constant time.
type queue struct {
	levels  [1 << 11][]int32
	current int // no lower level has points
	taken   int // of the current level
	// levelOf is where each point waits, or none. Its entries in other levels are out of date.
	levelOf []int16
}

func levelOf(cost float64) int { return int(math.Float32bits(float32(cost)) >> 20 & (1<<11 - 1)) }

func (q *queue) put(p int32, level int) {
	if level = max(level, q.current); int(q.levelOf[p]) != level {
		q.levels[level], q.levelOf[p] = append(q.levels[level], p), int16(level)
	}
}

// take returns none when the queue is empty.
func (q *queue) take() int32 {
	for q.current < len(q.levels) {
		level := q.levels[q.current]
		if q.taken == len(level) {
			q.levels[q.current] = nil
			q.current, q.taken = q.current+1, 0
			continue
		}
		p := level[q.taken]
		if q.taken++; int(q.levelOf[p]) == q.current {
			q.levelOf[p] = none
			return p
		}
	}
	return none
}
