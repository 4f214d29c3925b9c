package optimize

import "math"

type influence struct{ joint, weight float32 }

// quantizeInfluences puts a vertex's strongest joints first, and counts those that keep a weight. Rounding the
// running sum makes the steps add up to exactly 1, and leaves each weight within a step of what it was.
func quantizeInfluences(joints, weights [][]float32, at int, sorted []influence) (count int) {
	for set := range weights {
		for i := at; i < at+4; i++ {
			if next := (influence{joints[set][i], weights[set][i]}); next.weight > 0 {
				sorted = append(sorted, next)
				for k := len(sorted) - 1; k > 0 && sorted[k-1].weight < next.weight; k-- {
					sorted[k], sorted[k-1] = sorted[k-1], next
				}
			}
			joints[set][i], weights[set][i] = 0, 0
		}
	}
	sum, given := 0.0, 0.0
	for i, next := range sorted {
		sum += float64(next.weight)
		reached := math.Floor(float64(sum*math.MaxUint8) + 0.5)
		if i == len(sorted)-1 {
			reached = math.MaxUint8
		}
		if reached > given {
			joints[count/4][at+count%4], weights[count/4][at+count%4] = next.joint, float32(reached-given)/math.MaxUint8
			given = reached
			count++
		}
	}
	return count
}

// keepSlots leaves each joint where the vertex before had it among the four of a set, so that the joints
// repeat and the weights change slowly.
func keepSlots(joints, weights []float32) {
	var before [4]influence
	for at := 0; at < len(joints); at += 4 {
		before = inSlotsOf(&before, (*[4]float32)(joints[at:]), (*[4]float32)(weights[at:]))
	}
}

func inSlotsOf(before *[4]influence, joints, weights *[4]float32) (placed [4]influence) {
	for i, weight := range weights {
		for slot, old := range before {
			if weight > 0 && old.weight > 0 && old.joint == joints[i] {
				placed[slot], weights[i] = influence{old.joint, weight}, 0
			}
		}
	}
	free := 0
	for i, weight := range weights {
		if weight > 0 {
			for placed[free].weight > 0 {
				free++
			}
			placed[free] = influence{joints[i], weight}
		}
	}
	for slot, next := range placed {
		joints[slot], weights[slot] = next.joint, next.weight
	}
	return placed
}
