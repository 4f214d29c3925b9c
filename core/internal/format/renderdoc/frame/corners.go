package frame

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// square is the hull of a right angle, with its sides along x and y.
var square = &hull{rank: 2, points: [4]vmath.Vec3{1: {1, 0, 0}, 2: {0, 1, 0}}, axes: [3]vmath.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}

// cornersOf returns each corner of a few of a triangle list's triangles, as the pose that it would be if it were
// a right angle. Where no mesh is known before the shader, the corners of boxes and walls still show the lens.
func (r *reader) cornersOf(in *instance) (corners []*pose) {
	clip, err := r.clip(in)
	if err != nil || in.draw.Topology != "TriangleList" {
		return nil
	}
	how, count := r.reading(in.draw), len(in.rows)/3
	for i := range min(count, sampledTriangles) {
		rows := in.rows[3*(i*count/min(count, sampledTriangles)):][:3]
		if int(slices.Max(rows)) >= len(in.firstRows) {
			continue
		}
		for c := range rows {
			at := func(step int) vmath.Vec3 { return how.point(clip, int(rows[(c+step)%3])) }
			u, v := at(1).Sub(at(0)), at(2).Sub(at(0))
			if area := u.Cross(v).Length(); area > 0 && vmath.Finite(area) {
				corners = append(corners, &pose{square, vmath.FromColumns(u, v, vmath.Vec3{}, at(0)), slack * max(u.Length(), v.Length())})
			}
		}
	}
	return corners
}

// solveByCorners returns a lens under which at least half of the triangles have a right angle, with those
// corners. Triangles of one plane would have one under several lenses, so they do not suffice.
func solveByCorners(corners []*pose, aspect float64) (l lens, right []*pose) {
	l, found := solveLens(corners, aspect)
	if !found {
		return l, nil
	}
	inverse := l.inverse()
	var first vmath.Vec3
	spatial := false
	for _, p := range corners {
		u, v := inverse.Direction(p.matrix.Column(0)).Normalize(), inverse.Direction(p.matrix.Column(1)).Normalize()
		if math.Abs(u.Dot(v)) < 1e-3 {
			if right = append(right, p); len(right) == 1 {
				first = u.Cross(v)
			}
			spatial = spatial || math.Abs(first.Dot(u.Cross(v))) < 0.9
		}
	}
	if !spatial || 6*len(right) < len(corners) {
		return l, nil
	}
	return l, right
}
