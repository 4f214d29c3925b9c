package collada

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const linesPerCurve = 8

// readSpline makes lines along a spline's Bézier segments, or else through its control points.
func (r *reader) readSpline(spline element) []part {
	read := func(semantic string) []float32 {
		return r.vectors(r.sourceOf(inputOf(spline.Child("control_vertices"), semantic), spline), 3, 0)
	}
	points, in, out := read("POSITION"), read("IN_TANGENT"), read("OUT_TANGENT")
	count := len(points) / 3
	if count < 2 {
		return nil
	}
	segments := count - 1
	if closed := spline.Attr("closed"); closed == "true" || closed == "1" {
		segments++
	}
	path := append([]float32(nil), points[:3]...)
	for from := range segments {
		to := (from + 1) % count
		for step := 1; step < linesPerCurve && len(in) == len(points) && len(out) == len(points); step++ {
			t := float64(step) / linesPerCurve
			s := 1 - t
			point := vmath.At(points, from).Scale(s * s * s).Add(vmath.At(out, from).Scale(3 * s * s * t)).
				Add(vmath.At(in, to).Scale(3 * s * t * t)).Add(vmath.At(points, to).Scale(t * t * t))
			path = append(path, float32(point[0]), float32(point[1]), float32(point[2]))
		}
		path = append(path, points[3*to:][:3]...)
	}
	g := &scene.Geometry{Mode: scene.Lines, Streams: []scene.Stream{{Semantic: scene.Position, Width: 3, Values: path}}}
	g.Indices = mesh.UnstripLines(g.EnsureIndices(), false)
	return []part{{Part: mesh.Part{Geometry: g, Points: make([]int32, g.VertexCount())}}}
}
