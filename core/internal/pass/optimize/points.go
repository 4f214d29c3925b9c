package optimize

import (
	"math"
	"math/bits"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// orderPoints lists the points that are drawn along a Hilbert curve, so that neighbours in the file are close.
func orderPoints(g *scene.Geometry, box *scene.Box) []uint32 {
	points, positions, size := g.EnsureIndices(), g.Values(scene.Position, 0), box.Size()
	vertexBits := bits.Len(uint(g.VertexCount()))
	cellBits := min((64-vertexBits)/3, 16)
	perUnit := float64(int(1)<<cellBits-1) / max(size[0], size[1], size[2], math.SmallestNonzeroFloat32)
	keys := make([]uint64, len(points))
	for i, point := range points {
		keys[i] = cellOf(vmath.At(positions, int(point)).Sub(box.Min).Scale(perUnit), cellBits)<<vertexBits | uint64(point)
	}
	slices.Sort(keys)
	for i, key := range keys {
		points[i] = uint32(key & (1<<vertexBits - 1))
	}
	return points
}

// cellOf returns how far along the curve a place lies. The curve visits the octants of a cube in the order of a
// Gray code, and goes through each as through the whole, but turned and mirrored so that the ends meet.
func cellOf(place vmath.Vec3, cellBits int) (cell uint64) {
	var coordinates [3]uint
	for axis, value := range place {
		coordinates[axis] = uint(min(max(int64(value), 0), 1<<cellBits-1))
	}
	var entry, turn uint // the corner at which the curve enters the present cube, and how its axes are rotated
	for level := cellBits - 1; level >= 0; level-- {
		octant := (coordinates[0]>>level&1 | coordinates[1]>>level&1<<1 | coordinates[2]>>level&1<<2) ^ entry
		gray := (octant>>turn | octant<<(3-turn)) & 7
		step := gray ^ gray>>1 ^ gray>>2
		cell = cell<<3 | uint64(step)
		entry ^= (octantEntries[step]<<turn | octantEntries[step]>>(3-turn)) & 7
		turn = (turn + octantTurns[step]) % 3
	}
	return cell
}

var octantEntries, octantTurns = [8]uint{0, 0, 0, 3, 3, 6, 6, 5}, [8]uint{1, 2, 2, 0, 0, 2, 2, 1}
