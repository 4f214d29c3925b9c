package mesh

import "github.com/meshferry/meshferry/core/internal/scene"

// Unstrip turns a triangle strip into a list, without the triangles that repeat an index to join strips.
func Unstrip(strip []uint32) []uint32 {
	list := make([]uint32, 0, 3*max(len(strip)-2, 0))
	for i := 0; i+2 < len(strip); i++ {
		a, b, c := strip[i], strip[i+1+i%2], strip[i+2-i%2]
		if a != b && b != c && c != a {
			list = append(list, a, b, c)
		}
	}
	return list
}

// Unfan turns a triangle fan into a list.
func Unfan(fan []uint32) []uint32 {
	list := make([]uint32, 0, 3*max(len(fan)-2, 0))
	for i := 1; i+1 < len(fan); i++ {
		list = append(list, fan[0], fan[i], fan[i+1])
	}
	return list
}

// UnstripLines turns a line strip, or a loop if closed, into a list.
func UnstripLines(strip []uint32, closed bool) []uint32 {
	list := make([]uint32, 0, 2*len(strip))
	for i := 0; i+1 < len(strip); i++ {
		list = append(list, strip[i], strip[i+1])
	}
	if closed && len(strip) > 1 {
		list = append(list, strip[len(strip)-1], strip[0])
	}
	return list
}

// FlipWinding swaps the front and back of every triangle. Normals stay.
func FlipWinding(g *scene.Geometry) {
	if g.Mode != scene.Triangles {
		return
	}
	indices := g.EnsureIndices()
	for i := 0; i+2 < len(indices); i += 3 {
		indices[i+1], indices[i+2] = indices[i+2], indices[i+1]
	}
}
