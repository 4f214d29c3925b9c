package frame

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

const (
	assumedFOV = 60.0
	// So many poses propose a lens, and so many judge each.
	maxProposers = 24
	maxJudges    = 128
)

// A lens is a projection without its depth range. Clip x is focus[0]·X + shift[0]·depth, and y likewise.
type lens struct {
	focus vmath.Vec3 // the last is the depth for one unit along the line of sight
	shift [2]float64
}

func lensOf(fov, aspect float64) lens {
	focus := 1 / math.Tan(fov*math.Pi/360)
	return lens{focus: vmath.Vec3{focus / aspect, focus, 1}}
}

func (l lens) fov() float64 { return 2 * math.Atan(1/l.focus[1]) }

func (l lens) aspect() float64 { return l.focus[1] / l.focus[0] }

// inverse takes the picture to the camera's space, which looks along -Z.
func (l lens) inverse() vmath.Mat4 {
	x, y := 1/l.focus[0], 1/l.focus[1]
	return vmath.FromColumns(vmath.Vec3{x, 0, 0}, vmath.Vec3{0, y, 0}, vmath.Vec3{-l.shift[0] * x, -l.shift[1] * y, -1 / l.focus[2]}, vmath.Vec3{})
}

// solveLens finds the perspective under which the most meshes are only turned and scaled. A stretched mesh
// proposes a wrong one, which the others do not bear out.
func solveLens(poses []*pose, aspect float64) (best lens, found bool) {
	judges := judgesOf(poses)
	var highest float64
	for _, p := range spread(poses, maxProposers) {
		for _, l := range p.propose(aspect) {
			if degrees := l.fov() * 180 / math.Pi; !(degrees > 0.5 && degrees < 175 && l.aspect() > 0.05 && l.aspect() < 20) {
				continue
			}
			score := l.agreement(judges)
			if math.Abs(l.aspect()/aspect-1) > 0.02 {
				score *= 0.4
			}
			if max(math.Abs(l.shift[0]), math.Abs(l.shift[1])) > 0.02 {
				score *= 0.4
			}
			if score > highest {
				best, highest = l, score
			}
		}
	}
	return best, highest > 0
}

func judgesOf(poses []*pose) (sides [][]vmath.Vec3) {
	for _, p := range spread(poses, maxJudges) {
		sides = append(sides, p.sides())
	}
	return sides
}

// propose returns the lenses that would explain a pose.
func (p *pose) propose(aspect float64) (lenses []lens) {
	sides := p.sides()
	if p.rank == 3 {
		// If the mesh is scaled evenly, the rows of its pose are the camera's axes, each times its focus.
		x, y, depth := p.row(0), p.row(1), p.row(2)
		shift := [2]float64{x.Dot(depth) / depth.Dot(depth), y.Dot(depth) / depth.Dot(depth)}
		focus := vmath.Vec3{x.Sub(depth.Scale(shift[0])).Length(), y.Sub(depth.Scale(shift[1])).Length(), depth.Length()}
		lenses = append(lenses, lens{focus.Scale(1 / focus[2]), shift})
	}
	// Otherwise the viewport gives the aspect, and the focus is what sets the sides at right angles. Two sides
	// are also of one length if their sum and difference are at right angles.
	pairs := [][2]vmath.Vec3{{sides[0], sides[1]}}
	if p.rank == 3 {
		pairs = append(pairs, [2]vmath.Vec3{sides[1], sides[2]}, [2]vmath.Vec3{sides[2], sides[0]})
	} else {
		lenses = append(lenses, squaring(aspect, pairs[0], [2]vmath.Vec3{sides[0].Add(sides[1]), sides[0].Sub(sides[1])}))
	}
	return append(lenses, squaring(aspect, pairs...))
}

func (p *pose) row(i int) vmath.Vec3 { return vmath.Vec3{p.matrix[i], p.matrix[4+i], p.matrix[8+i]} }

// squaring returns the lens that brings pairs of directions closest to right angles. It is the zero lens if they
// have too little depth to tell.
func squaring(aspect float64, pairs ...[2]vmath.Vec3) lens {
	var acrossSquares, products, depthSquares float64
	for _, pair := range pairs {
		a, b := pair[0].Normalize(), pair[1].Normalize()
		across, inDepth := a[0]*b[0]*aspect*aspect+a[1]*b[1], a[2]*b[2]
		acrossSquares, products, depthSquares = acrossSquares+across*across, products-across*inDepth, depthSquares+inDepth*inDepth
	}
	if depthSquares < 1e-8 || products <= 0 {
		return lens{}
	}
	focus := math.Sqrt(acrossSquares / products)
	return lens{focus: vmath.Vec3{focus / aspect, focus, 1}}
}

// agreement counts the meshes whose sides the lens leaves at right angles, and again those that it leaves of one
// length. The closer, the more each counts.
func (l lens) agreement(meshes [][]vmath.Vec3) (score float64) {
	inverse := l.inverse()
	closeness := func(miss float64) float64 {
		if miss < 0.01 {
			return 1 - miss/0.01
		}
		return 0
	}
	for _, sides := range meshes {
		var skew, stretch float64
		for i, side := range sides {
			a, b := inverse.Direction(side), inverse.Direction(sides[(i+1)%len(sides)])
			skew, stretch = max(skew, math.Abs(a.Normalize().Dot(b.Normalize()))), max(stretch, math.Abs(a.Length()/b.Length()-1))
		}
		score += float64(len(sides)) * closeness(skew) * (1 + closeness(stretch))
	}
	return score
}

// solveParallel finds a projection without perspective. That hides the view's size, so most meshes are taken to
// have their own.
func solveParallel(poses []*pose, aspect float64) (best lens, found bool) {
	judges := judgesOf(poses)
	var highest float64
	for _, p := range spread(poses, maxProposers) {
		l := lens{focus: vmath.Vec3{p.row(0).Length(), p.row(1).Length(), p.row(2).Length()}}
		if p.rank == 2 && l.focus[2] < 1e-9*l.focus[0] {
			l.focus[2] = l.focus[1]
		}
		score, inverse := l.agreement(judges), l.inverse()
		for _, sides := range judges {
			score += points(math.Abs(inverse.Direction(sides[0]).Length()-1) < 1e-3, 1)
		}
		if score > highest && l.focus[0]*l.focus[1]*l.focus[2] > 0 {
			best, highest = l, score
		}
	}
	if highest == 0 {
		return lens{focus: vmath.Vec3{1 / aspect, 1, 1}}, false
	}
	return best, true
}

// spread returns at most so many items from all over a list, at uneven steps that do not fall in with a pattern.
func spread[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	some := make([]T, most)
	for i := range some {
		some[i] = items[i*len(items)/most+i%(len(items)/most)]
	}
	return some
}

// nearPlane returns the distance at which the view starts. Clip z is a linear function of w, and reaches one of
// its limits there: -w or 0, or w where depth is reversed.
func nearPlane(draws []*draw, fromMinusW bool) float64 {
	near, far := [4]float32{3: math.MaxFloat32}, [4]float32{3: -math.MaxFloat32}
	for _, d := range draws {
		for _, clip := range d.sample {
			if clip[3] < near[3] && d.kind != skyDraw {
				near = clip
			}
			if clip[3] > far[3] && d.kind != skyDraw {
				far = clip
			}
		}
	}
	slope := (float64(far[2]) - float64(near[2])) / (float64(far[3]) - float64(near[3]))
	offset, limit := float64(near[2])-slope*float64(near[3]), 0.0
	if offset > 0 {
		limit = 1
	} else if fromMinusW {
		limit = -1
	}
	if distance := offset / (limit - slope); distance > 1e-6 && distance < float64(far[3]) {
		return distance
	}
	return min(0.1, max(float64(far[3])/100, 1e-6))
}
