package optimize

import (
	"math"
	"math/bits"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// orderPoints lists the points that are drawn along a Z-order curve, so that neighbours in the file are close.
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

// cellOf interleaves the bits of three coordinates.
func cellOf(place vmath.Vec3, cellBits int) (cell uint64) {
	for axis, value := range place {
		spread := uint64(min(max(int64(value), 0), 1<<cellBits-1))
		spread = (spread | spread<<16) & 0xff0000ff
		spread = (spread | spread<<8) & 0xf00f00f00f
		spread = (spread | spread<<4) & 0xc30c30c30c3
		spread = (spread | spread<<2) & 0x249249249249
		cell |= spread << axis
	}
	return cell
}
