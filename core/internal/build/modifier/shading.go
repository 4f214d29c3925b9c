package modifier

import (
	"cmp"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// SmoothByAngle makes all faces smooth, and sharp the edges at which they meet at more than an angle.
type SmoothByAngle struct {
	sameSize
	Angle float64
	// IgnoreSharpness drops what was sharp or flat before.
	IgnoreSharpness bool
}

// Apply implements Modifier.
func (s SmoothByAngle) Apply(m *Mesh) *Mesh {
	out := s.marked(m)
	out.Flat, out.SplitsNormals = nil, true
	return out
}

// marked returns the mesh with a mark on each edge at which shading stops, for whatever reason.
func (s SmoothByAngle) marked(m *Mesh) *Mesh {
	t := m.topology()
	isSharp := m.shadingCuts(t, s.Angle)
	if s.IgnoreSharpness {
		isSharp = m.steeperThan(t, s.Angle)
	}
	out := *m
	out.Edges = make([]Edge, len(m.Corners))
	copy(out.Edges, m.Edges)
	for corner, twin := range t.twin {
		out.Edges[corner].Sharp = twin >= 0 && (isSharp(int32(corner)) || isSharp(twin))
	}
	return &out
}

// EdgeSplit takes faces apart along some edges.
type EdgeSplit struct {
	Angle float64 // Pi or more splits no edge by its angle
	Sharp bool
}

// Growth implements Modifier.
func (EdgeSplit) Growth(m *Mesh) float64 { return 1 + float64(len(m.Corners)/max(m.PointCount(), 1)) }

// Apply implements Modifier.
func (s EdgeSplit) Apply(m *Mesh) *Mesh {
	t, b := m.topology(), newBuilder(m)
	isSteep := m.steeperThan(t, s.Angle)
	b.Corners = make([]int32, len(m.Corners))
	t.eachFan(func(corner int32) bool { return s.Angle <= 0 || s.Sharp && m.edge(corner).Sharp || isSteep(corner) },
		func(fan []int32, _ bool) {
			point := b.copyPoint(m.Corners[fan[0]])
			for _, corner := range fan {
				b.Corners[corner] = point
			}
		})
	b.Ends, b.Materials, b.Flat, b.Edges, b.Layers = m.Ends, m.Materials, m.Flat, m.Edges, m.Layers
	return b.Mesh
}

// WeightedNormal sets custom normals in which large faces or wide corners count most.
type WeightedNormal struct {
	sameSize
	ByArea, ByAngle bool
	// Weight runs from 1 to 100. Above 50 the largest faces count yet more, and below it less.
	Weight int
	// Threshold is the difference up to which faces rank the same.
	Threshold float64
	KeepSharp bool
	Group     Group
}

// Apply implements Modifier.
func (w WeightedNormal) Apply(m *Mesh) *Mesh {
	if !m.SplitsNormals {
		return m
	}
	t, faceNormals := m.topology(), m.faceNormals()
	places, count := m.Corners, m.PointCount()
	if w.KeepSharp {
		places, count = t.numberFans(m.shadingCuts(t, w.angleOf(m)))
	}
	type tally struct {
		sum          vmath.Vec3
		size, factor float64
	}
	tallies, bias := make([]tally, count), w.bias()
	sizes, ranking := w.rank(m, t)
	for _, corner := range ranking {
		at, size := &tallies[places[corner]], sizes[corner]
		if at.factor == 0 {
			at.size, at.factor = size, 1
		} else if at.size-size > w.Threshold {
			at.size, at.factor = size, max(1e-100, min(at.factor/bias, 1e100))
		}
		at.sum = at.sum.Add(vmath.At(faceNormals, int(t.face[corner])).Scale(size * at.factor))
	}
	normals, weights := make([]float32, 3*len(m.Corners)), w.Group.Weights(m)
	before := m.cornerNormals(weights != nil)
	for corner, point := range m.Corners {
		if weights == nil || weights[point] > 0 {
			tallies[places[corner]].sum.Normalize().Put(normals[3*corner:])
		} else {
			copy(normals[3*corner:][:3], before[3*corner:])
		}
	}
	return m.WithNormals(normals)
}

// angleOf returns the angle above which the mesh's edges are sharp, which custom normals override.
func (WeightedNormal) angleOf(m *Mesh) float64 {
	if m.customNormals() != nil {
		return math.Pi
	}
	return m.SharpAngle
}

// bias is how many times less a face counts than the next larger one.
func (w WeightedNormal) bias() float64 {
	const neutral = 50
	switch {
	case w.Weight >= 100:
		return math.MaxInt16
	case w.Weight <= 1:
		return 1.0 / math.MaxInt16
	case w.Weight > neutral+2:
		return float64(w.Weight-neutral) / 2
	}
	return float64(w.Weight) / neutral
}

// rank returns the size of each corner, and the corners with the largest first.
func (w WeightedNormal) rank(m *Mesh, t *topology) (sizes []float64, ranking []int32) {
	sizes, ranking = make([]float64, len(m.Corners)), make([]int32, len(m.Corners))
	for face := range m.Ends {
		start, end := m.span(face)
		area := 1.0
		if w.ByArea {
			x, y, z := m.areaVector(start, end)
			area = vmath.Vec3{x, y, z}.Length() / 2
		}
		for corner := start; corner < end; corner++ {
			if sizes[corner], ranking[corner] = area, corner; w.ByAngle {
				sizes[corner] *= m.cornerAngle(t, corner)
			}
		}
	}
	if w.bias() != 1 {
		order.Stable(ranking, func(a, b int32) int { return cmp.Compare(sizes[b], sizes[a]) })
	}
	return sizes, ranking
}

// cornerNormals returns, if they are wanted, the normals that a mesh which splits its normals has at each corner.
func (m *Mesh) cornerNormals(wanted bool) []float32 {
	if !wanted {
		return nil
	}
	if custom := m.customNormals(); custom != nil {
		return slices.Clone(custom.Values)
	}
	computed, fanOf := m.fanNormals(m.topology(), m.SharpAngle)
	normals := make([]float32, 0, 3*len(fanOf))
	for _, fan := range fanOf {
		normals = append(normals, computed[3*fan:3*fan+3]...)
	}
	return normals
}
