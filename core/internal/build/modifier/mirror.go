package modifier

import (
	"math"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Mirror adds the mesh's reflection across one axis.
type Mirror struct {
	Axis int
	// Frame is where the mirror's axes are in the mesh's space.
	Frame vmath.Mat4
	// Merge joins a point with its reflection if they are nearer than MergeDistance.
	Merge         bool
	MergeDistance float64
	// Bisect first cuts away what is on the negative side, or with FlipBisect the positive one.
	Bisect, FlipBisect bool
	BisectDistance     float64
	// FlipUV mirrors U or V about the middle of the image, or with PerTile of each tile, and then adds FlipOffset.
	FlipUV             [2]bool
	PerTile            bool
	FlipOffset, Offset [2]float64
	// SwapGroups gives the reflection the vertex groups of the other side: "Arm.R" for "Arm.L".
	SwapGroups bool
}

// Growth implements Modifier.
func (Mirror) Growth(*Mesh) float64 { return 2 }

// Apply implements Modifier.
func (r Mirror) Apply(m *Mesh) *Mesh {
	toFrame, _ := r.Frame.Inverse()
	flip := vmath.Identity
	flip[5*r.Axis] = -1
	if r.Bisect {
		normal := r.Frame.ForNormals().Column(r.Axis).Normalize()
		if r.FlipBisect {
			normal = normal.Scale(-1)
		}
		m = m.bisected(r.Frame.Column(3), normal, r.BisectDistance)
	}
	b := newBuilder(m)
	b.addCopy(vmath.Identity, false)
	reflection := b.addCopy(r.Frame.Mul(flip).Mul(toFrame), true)
	b.mapUVs(reflection, r.reflectUV)
	if r.SwapGroups && b.Weights != nil {
		swapSides(b.Weights[reflection.point:], m.Groups)
	}
	if !r.Merge {
		return b.Mesh
	}
	targets := identity(b.PointCount())
	for point := range int32(reflection.point) {
		if image := point + int32(reflection.point); b.point(point).Sub(b.point(image)).Length() < r.MergeDistance {
			targets[image] = point
		}
	}
	return b.merged(targets, true)
}

func (r Mirror) reflectUV(axis int, value float64) float64 {
	switch {
	case r.FlipUV[axis] && r.PerTile:
		value = math.Ceil(value) - math.Mod(value, 1) + r.FlipOffset[axis]
	case r.FlipUV[axis]:
		value = 1 - value + r.FlipOffset[axis]
	}
	return value + r.Offset[axis]
}

// mapUVs changes the UVs from a part on.
func (b *builder) mapUVs(from part, change func(axis int, value float64) float64) {
	for _, layer := range b.Layers {
		for i := 2 * from.corner; layer.Semantic == scene.TexCoord && i < len(layer.Values); i++ {
			layer.Values[i] = float32(change(i%2, float64(layer.Values[i])))
		}
	}
}

func swapSides(weights [][]mesh.Influence, groups []string) {
	indexOf, others := map[string]int32{}, identity(len(groups))
	for i, name := range groups {
		indexOf[name] = int32(i)
	}
	for i, name := range groups {
		if other, found := indexOf[otherSide(name)]; found {
			others[i] = other
		}
	}
	for point := range weights {
		weights[point] = slices.Clone(weights[point])
		for i, influence := range weights[point] {
			weights[point][i].Joint = others[influence.Joint]
		}
	}
}

// otherSide follows the naming of bones: a letter with a separator, or a word, at either end, before any ".001".
func otherSide(name string) string {
	number := ""
	if stem := strings.TrimRight(name, "0123456789"); stem != name && strings.HasSuffix(stem, ".") {
		name, number = stem[:len(stem)-1], name[len(stem)-1:]
	}
	const separators, letters, opposites = ". -_", "lLrR", "rRlL"
	if last := len(name) - 1; last > 0 {
		if i := strings.IndexByte(letters, name[last]); i >= 0 && strings.IndexByte(separators, name[last-1]) >= 0 {
			return name[:last] + opposites[i:i+1] + number
		}
		if i := strings.IndexByte(letters, name[0]); i >= 0 && strings.IndexByte(separators, name[1]) >= 0 {
			return opposites[i:i+1] + name[1:] + number
		}
	}
	words := []string{"left", "right", "Left", "Right", "LEFT", "RIGHT"}
	for i, word := range words {
		if rest, found := strings.CutPrefix(name, word); found {
			return words[i^1] + rest + number
		}
		if rest, found := strings.CutSuffix(name, word); found {
			return rest + words[i^1] + number
		}
	}
	return name + number
}

// bisected keeps what is on the side of a plane that its normal points to. Points within the tolerance are on it.
func (m *Mesh) bisected(origin, normal vmath.Vec3, tolerance float64) *Mesh {
	t, b := m.topology(), newBuilder(m)
	heights, kept := make([]float64, m.PointCount()), make([]int32, m.PointCount())
	for point := range int32(len(heights)) {
		switch height := m.point(point).Sub(origin).Dot(normal); {
		case !(math.Abs(height) > max(tolerance, 0)):
			kept[point] = b.copyPoint(point)
		case height > 0:
			heights[point], kept[point] = height, b.copyPoint(point)
		default:
			heights[point] = height
		}
	}
	crossings := map[int32]int32{} // by edge
	for face := range m.Ends {
		start, end := m.span(face)
		points := m.Corners[start:end]
		if slices.ContainsFunc(points, func(p int32) bool { return heights[p] < 0 }) &&
			!slices.ContainsFunc(points, func(p int32) bool { return heights[p] > 0 }) {
			continue
		}
		for corner := start; corner < end; corner++ {
			from, to := t.ends(corner)
			if heights[from] >= 0 {
				b.copyCorner(corner, kept[from], m.edge(corner))
			}
			if !(heights[from] < 0 && heights[to] > 0 || heights[from] > 0 && heights[to] < 0) {
				continue
			}
			way := float32(heights[from] / (heights[from] - heights[to]))
			if _, known := crossings[t.edge[corner]]; !known {
				crossings[t.edge[corner]] = b.mixPoints(share{from, 1 - way}, share{to, way})
			}
			var edge Edge
			if heights[to] > 0 {
				edge = m.edge(corner)
			}
			b.mixCorners(crossings[t.edge[corner]], edge, share{corner, 1 - way}, share{t.next[corner], way})
		}
		b.endFace(int32(face))
	}
	return b.Mesh
}
