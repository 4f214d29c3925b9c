package frame

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// A stance is how a mesh stands in the camera's space.
type stance struct {
	axes   [3]vmath.Vec3
	origin vmath.Vec3
	size   float64
	// signed marks the axes that are a mesh's own. A flat one's normal, or a side of a corner, could point either way.
	signed [3]bool
}

func stancesOf(poses []*pose, l lens) (stances []stance) {
	for _, p := range spread(poses, maxJudges) {
		m, ok := p.transform(l.inverse(), false)
		if !ok {
			continue
		}
		s := stance{origin: m.Column(3), size: m.Direction(p.points[1].Sub(p.points[0])).Length()}
		for axis := range s.axes {
			s.axes[axis] = m.Column(axis).Normalize()
			s.signed[axis] = p.rank == 3 || p.hull != square && math.Abs(p.axes[2][axis]) < 0.5
		}
		stances = append(stances, s)
	}
	return stances
}

func (s *stance) has(direction vmath.Vec3) bool {
	return slices.ContainsFunc(s.axes[:], func(axis vmath.Vec3) bool { return math.Abs(axis.Dot(direction)) > 0.9999 })
}

func count(stances []stance, direction vmath.Vec3) (n int) {
	for i := range stances {
		if stances[i].has(direction) {
			n++
		}
	}
	return n
}

// findUp returns the world's up in the camera's space: an axis that the meshes share, and that the camera does not
// lean sideways from. It points down the picture only if that may be stored upside down.
func findUp(stances []stance, mayBeFlipped bool) (up vmath.Vec3, found bool) {
	var highest float64
	for _, s := range spread(stances, maxProposers) {
		for i, axis := range s.axes {
			sharers, level := count(stances, axis), math.Abs(axis[0]) < 0.005
			if !level && (sharers < 3 || math.Abs(axis[0]) > 0.7) {
				continue
			}
			for _, way := range []float64{1, -1} {
				v, positive := axis.Scale(way), way > 0 && s.signed[i]
				flipped := v[1] < -1e-3
				if flipped && (!mayBeFlipped || !positive) {
					continue
				}
				// Cameras look ahead or down rather than up, and meshes are mostly made with +Y or +Z up.
				score := 3*float64(sharers)/float64(len(stances)) + math.Abs(v[1]) + v[2]/2 +
					points(level, 1) + points(positive, 0.3) + points(i == 1, 0.1) - points(flipped, 0.25)
				if score > highest {
					up, highest = v, score
				}
			}
		}
	}
	return up, highest > 0
}

func points(there bool, worth float64) float64 {
	if there {
		return worth
	}
	return 0
}

// worldOf returns the transform from the camera's space to a world with that up. Its other axes and its origin
// are those of the largest among the upright meshes that face the commonest way, which is mostly the ground.
func worldOf(stances []stance, up vmath.Vec3) vmath.Mat4 {
	var right, origin vmath.Vec3
	var best [2]float64
	for _, s := range stances {
		if !s.has(up) {
			continue
		}
		axis := s.axes[slices.IndexFunc(s.axes[:], func(axis vmath.Vec3) bool { return math.Abs(axis.Dot(up)) < 0.5 })]
		if rank := [2]float64{float64(count(stances, axis)), s.size}; slices.Compare(rank[:], best[:]) > 0 {
			right, origin, best = axis.Sub(up.Scale(axis.Dot(up))).Normalize(), s.origin, rank
		}
	}
	world, _ := vmath.FromColumns(right, up, right.Cross(up), origin).Inverse()
	return world
}
