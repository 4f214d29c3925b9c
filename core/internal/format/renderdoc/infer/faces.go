package infer

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

const sampledFaces = 256

// A face is a triangle with an area.
type face struct {
	corners [3]uint32
	points  [3]vmath.Vec3
	normal  vmath.Vec3
}

// newFace fails for corners that lie in a line or are not finite.
func newFace(corners []uint32, a, b, c vmath.Vec3) (face, bool) {
	u, v := b.Sub(a), c.Sub(a)
	cross := u.Cross(v)
	return face{[3]uint32(corners), [3]vmath.Vec3{a, b, c}, cross.Normalize()}, cross.Length() > 1e-4*u.Length()*v.Length()
}

// sampleFaces takes faces from all over a triangle list.
func sampleFaces(indices []uint32, positions []float32) []face {
	count := len(indices) / 3
	n := min(count, sampledFaces)
	faces := make([]face, 0, n)
	for i := range n {
		corners := indices[3*spread(i, n, count):]
		at := func(corner int) vmath.Vec3 { return vmath.At(positions, int(corners[corner])) }
		if f, ok := newFace(corners, at(0), at(1), at(2)); ok {
			faces = append(faces, f)
		}
	}
	return faces
}

// alignment returns the mean cosine between a direction and the faces' normals, and the mean of its size.
// Both are near 1 for normals and 0 for tangents; unrelated vectors give 0 and a half.
func (d *direction) alignment(faces []face) (signed, size float64) {
	counted := 0
	for i := range faces {
		f := &faces[i]
		corners := f.corners[:]
		if len(faces) > 32 {
			corners = corners[i%3:][:1]
		}
		for _, corner := range corners {
			if v := d.vector(corner); v != (vmath.Vec3{}) {
				cosine := v.Dot(f.normal)
				signed, size, counted = signed+cosine, size+math.Abs(cosine), counted+1
			}
		}
	}
	return ratio(signed, counted), ratio(size, counted)
}

// flatness is 1 when all faces look the same way, and falls as they spread.
func flatness(faces []face) float64 {
	var sum vmath.Vec3
	for i := range faces {
		sum = sum.Add(faces[i].normal)
	}
	return ratio(sum.Length(), len(faces))
}

// bestTurn returns the rotation or mirror that brings a direction closest to the faces' normals, or nil if the
// faces are too few or too alike to fix one.
func (d *direction) bestTurn(faces []face) *vmath.Mat4 {
	var columns [3]vmath.Vec3
	for i := range faces {
		for _, corner := range faces[i].corners {
			for c, x := range d.vector(corner) {
				columns[c] = columns[c].Add(faces[i].normal.Scale(ratio(x, 3*len(faces))))
			}
		}
	}
	turn := vmath.FromColumns(columns[0], columns[1], columns[2], vmath.Vec3{})
	if len(faces) < 8 || math.Abs(turn.Determinant()) < 1e-3 {
		return nil
	}
	// Averaging a matrix with its inverse transpose converges on the nearest orthogonal one.
	for range 20 {
		inverse, _ := turn.Inverse()
		for row := range 3 {
			for column := range 3 {
				turn[column*4+row] = (turn[column*4+row] + inverse[row*4+column]) / 2
			}
		}
	}
	return &turn
}

func middleOf(faces []face) (middle vmath.Vec3) {
	for i := range faces {
		middle = middle.Add(faces[i].points[0].Scale(ratio(1, len(faces))))
	}
	return middle
}

// bulge is positive when the faces on the whole look away from their centre.
func bulge(faces []face) (sum float64) {
	centre := middleOf(faces)
	for i := range faces {
		sum += faces[i].normal.Dot(faces[i].points[0].Sub(centre))
	}
	return sum
}

// alongU returns how closely a direction follows the way in which u grows across the faces, from 0 to 1.
func (d *direction) alongU(faces []face, uv *attribute) float64 {
	var sum float64
	for i := range faces {
		f := &faces[i]
		v0, v1, v2 := uv.at(f.corners[0])[1], uv.at(f.corners[1])[1], uv.at(f.corners[2])[1]
		way := f.points[1].Sub(f.points[0]).Scale(v2 - v0).Sub(f.points[2].Sub(f.points[0]).Scale(v1 - v0))
		sum += math.Abs(way.Normalize().Dot(d.vector(f.corners[0])))
	}
	return ratio(sum, len(faces))
}
