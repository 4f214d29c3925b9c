package modifier

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Array repeats the mesh, each copy one step from the last.
type Array struct {
	// Count is the number of copies. If it is 0, there are as many as start within Length.
	Count  int
	Length float64
	// A step is Constant, plus Relative times the size of the mesh, and then Step.
	Constant, Relative vmath.Vec3
	Step               vmath.Mat4
	// Merge joins the points of neighbouring copies within MergeDistance, and MergeEnds those of the last and first too.
	Merge, MergeEnds bool
	MergeDistance    float64
	UVStep           [2]float64
	// The caps, if any, stand one step before the first copy and after the last.
	StartCap, EndCap *Mesh
}

func (a Array) plan(m *Mesh) (step vmath.Mat4, count float64) {
	var box scene.Box
	for point := range int32(m.PointCount()) {
		box.Add(m.point(point))
	}
	step = vmath.Compose(a.Constant.Add(a.Relative.Mul(box.Max.Sub(box.Min))), vmath.NoRotation, vmath.One).Mul(a.Step)
	const slack = 1e-6
	if distance := step.Column(3).Length(); a.Count == 0 && distance > slack {
		return step, max(1, math.Floor((a.Length+slack)/distance+1))
	}
	return step, float64(max(a.Count, 1))
}

// Growth implements Modifier.
func (a Array) Growth(m *Mesh) float64 {
	_, count := a.plan(m)
	for _, end := range []*Mesh{a.StartCap, a.EndCap} {
		if end != nil {
			count += float64(end.Size()*(1+len(m.Shapes)+len(m.Layers))) / float64(m.Size()+1)
		}
	}
	return count
}

// Apply implements Modifier.
func (a Array) Apply(m *Mesh) *Mesh {
	if m.PointCount() == 0 {
		return m
	}
	step, count := a.plan(m)
	b, place := newBuilder(m), vmath.Identity
	var parts []part
	for i := range int(count) {
		parts = append(parts, b.addCopy(place, false))
		if a.UVStep != [2]float64{} {
			b.mapUVs(parts[i], func(axis int, value float64) float64 { return value + float64(i)*a.UVStep[axis] })
		}
		place = place.Mul(step)
	}
	last := len(parts) - 1
	var joints [][2]int // of a part, and the one that it merges into
	for i := range last {
		joints = append(joints, [2]int{i + 1, i})
	}
	if a.MergeEnds && last > 0 {
		joints = append(joints, [2]int{last, 0})
	}
	if back, _ := step.Inverse(); a.StartCap != nil {
		b.from = a.StartCap.conformedTo(m)
		joints, parts = append(joints, [2]int{len(parts), 0}), append(parts, b.addCopy(back, false))
	}
	if a.EndCap != nil {
		b.from = a.EndCap.conformedTo(m)
		joints, parts = append(joints, [2]int{len(parts), last}), append(parts, b.addCopy(place, false))
	}
	if !a.Merge {
		return b.Mesh
	}
	return a.join(b.Mesh, append(parts, b.here()), joints)
}

func (a Array) join(m *Mesh, parts []part, joints [][2]int) *Mesh {
	targets, near := identity(m.PointCount()), newGrid(m, a.MergeDistance)
	for _, joint := range joints {
		clear(near.cells)
		for point := parts[joint[1]].point; point < parts[joint[1]+1].point; point++ {
			near.add(int32(point))
		}
		for point := int32(parts[joint[0]].point); int(point) < parts[joint[0]+1].point; point++ {
			if target := near.nearest(m.point(point)); target >= 0 && targets[point] == point {
				targets[point] = root(targets, target)
			}
		}
	}
	return m.merged(targets, false)
}

// conformedTo returns the mesh with just the layers, shapes and vertex groups of another.
func (m *Mesh) conformedTo(other *Mesh) *Mesh {
	out := *m
	out.Layers, out.Shapes, out.Weights, out.PointCreases = slices.Clone(other.Layers), nil, nil, nil
	for i, layer := range out.Layers {
		if own := slices.IndexFunc(m.Layers, func(l Layer) bool {
			return l.Name == layer.Name && l.Semantic == layer.Semantic && l.Width == layer.Width
		}); own >= 0 {
			out.Layers[i] = m.Layers[own]
		} else if layer.Semantic == scene.Color {
			out.Layers[i].Values = slices.Repeat([]float32{1}, layer.Width*len(m.Corners))
		} else {
			out.Layers[i].Values = make([]float32, layer.Width*len(m.Corners))
		}
	}
	for range other.Shapes {
		out.Shapes = append(out.Shapes, make([]float32, len(m.Positions)))
	}
	if other.PointCreases != nil {
		out.PointCreases = make([]float32, m.PointCount())
		copy(out.PointCreases, m.PointCreases)
	}
	if other.Weights != nil {
		out.Weights = m.weightsIn(other.Groups)
	}
	return &out
}

// weightsIn returns the weights in those of the mesh's groups that are among some others.
func (m *Mesh) weightsIn(groups []string) [][]mesh.Influence {
	indexOf := map[string]int32{}
	for i, name := range groups {
		indexOf[name] = int32(i)
	}
	weights := make([][]mesh.Influence, m.PointCount())
	for point, influences := range m.Weights {
		for _, influence := range influences {
			if group, found := indexOf[m.Groups[influence.Joint]]; found {
				weights[point] = append(weights[point], mesh.Influence{Joint: group, Weight: influence.Weight})
			}
		}
	}
	return weights
}
