package scene

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// Counts says how much a model holds. Geometry that several nodes show counts once.
type Counts struct {
	Nodes, Meshes, Vertices, Triangles, Materials, Textures, Joints, Morphs, Clips int
}

// Summary is what a report says about a model as a whole.
type Summary struct {
	Counts Counts
	Size   vmath.Vec3 // of the default scene's bounding box at rest, in metres
}

// Box is an axis-aligned bounding box. The zero value is empty.
type Box struct {
	Min, Max vmath.Vec3
	filled   bool
}

// Add grows the box to hold a point.
func (b *Box) Add(point vmath.Vec3) {
	if !b.filled {
		*b = Box{point, point, true}
	}
	for axis, value := range point {
		b.Min[axis], b.Max[axis] = math.Min(b.Min[axis], value), math.Max(b.Max[axis], value)
	}
}

// AddTransformed grows the box to hold the eight corners of another under a transform.
func (b *Box) AddTransformed(low, high vmath.Vec3, transform vmath.Mat4) {
	ends := [2]vmath.Vec3{low, high}
	for corner := range 8 {
		b.Add(transform.Point(vmath.Vec3{ends[corner&1][0], ends[corner>>1&1][1], ends[corner>>2][2]}))
	}
}

// Size returns the lengths of the box's sides.
func (b *Box) Size() vmath.Vec3 { return b.Max.Sub(b.Min) }
