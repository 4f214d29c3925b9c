package modifier

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// UVSmoothing says which points of a UV island keep their place when it is subdivided.
type UVSmoothing int

// Each from KeepCorners to KeepBorders keeps what the one before does.
const (
	KeepAll UVSmoothing = iota
	KeepCorners
	KeepJunctions
	KeepConcave
	KeepBorders
	KeepNothing
)

// Subdivide cuts each face into quads, Levels times over, and puts their points on a Catmull-Clark surface.
type Subdivide struct {
	Levels int
	// Simple leaves the shape as it is.
	Simple bool
	// ToLimit puts the points on the surface that endless subdivision would give, following creases for Quality levels.
	ToLimit bool
	Quality int
	Creases bool
	// KeepCorners pins the points that have only one face.
	KeepCorners   bool
	UVs           UVSmoothing
	CustomNormals bool
}

// Levels beyond those asked for only sharpen creases a little, so they are not worth more corners than this.
const mostCornersForCreases = 1 << 19

// Growth implements Modifier.
func (s Subdivide) Growth(*Mesh) float64 { return math.Ldexp(1, 2*max(0, min(s.Levels, 64))) }

// Apply implements Modifier.
func (s Subdivide) Apply(m *Mesh) *Mesh {
	if s.Levels <= 0 || len(m.Ends) == 0 {
		return m
	}
	if !s.CustomNormals {
		m = m.WithNormals(nil)
	}
	t := m.topology()
	cages := s.levelsOf(newCage(t, m.Ends, s.edgeSharpness(m), s.pointSharpness(m, m.Corners, m.PointCount(), s.KeepCorners)))
	out := *m
	out.Layers, out.Shapes, out.PointCreases = slices.Clone(m.Layers), nil, nil
	for _, c := range cages[:s.Levels] {
		out.divide(c)
	}
	out.Corners, out.Ends, out.Positions = cages[s.Levels].corners, cages[s.Levels].faceEnds, s.evaluate(cages, m.Positions, 3)
	for _, offsets := range m.Shapes {
		out.Shapes = append(out.Shapes, s.evaluate(cages, offsets, 3))
	}
	for i, layer := range m.Layers {
		if layer.Semantic == scene.TexCoord && s.UVs != KeepAll && !s.Simple {
			out.Layers[i].Values = s.smoothUVs(m, t, &layer)
			continue
		}
		for _, c := range cages[:s.Levels] {
			out.Layers[i].Values = dividedLayer(out.Layers[i], c.faceEnds)
		}
	}
	return &out
}

// sharpnessOf converts a crease. Its square makes the slider feel even.
func (s Subdivide) sharpnessOf(crease float32) float32 {
	if s.Simple {
		return everSharp
	}
	if !s.Creases || !(crease > 0) {
		return 0
	}
	return min(crease*crease, 1) * everSharp
}

func (s Subdivide) edgeSharpness(m *Mesh) func(corner int32) float32 {
	return func(corner int32) float32 { return s.sharpnessOf(m.edge(corner).Crease) }
}

// pointSharpness is for a cage that has these points at the mesh's corners.
func (s Subdivide) pointSharpness(m *Mesh, corners []int32, points int, keepCorners bool) []float32 {
	sharpness, faces := make([]float32, points), make([]int32, points)
	for corner, point := range corners {
		sharpness[point] = s.sharpnessOf(valueAt(m.PointCreases, m.Corners[corner]))
		faces[point]++
	}
	for point, count := range faces {
		if keepCorners && count == 1 {
			sharpness[point] = everSharp
		}
	}
	return sharpness
}

func (s Subdivide) levelsOf(first *cage) []*cage {
	cages := []*cage{first}
	for last := first; len(cages) <= s.Levels ||
		s.ToLimit && len(cages) <= s.Quality && len(last.corners) < mostCornersForCreases && last.isFading(); {
		isLastToFade := s.ToLimit && len(cages) >= s.Quality
		last = last.finer(func(sharpness float32) float32 {
			switch {
			case s.Simple:
				return everSharp
			case isLastToFade && sharpness < everSharp:
				return 0
			}
			return sharpness
		})
		cages = append(cages, last)
	}
	return cages
}

// evaluate returns the values at the points of the level asked for, which are the first points of any finer one.
func (s Subdivide) evaluate(cages []*cage, values []float32, width int) []float32 {
	last := len(cages) - 1
	for _, c := range cages[:last] {
		values = c.refine(values, width)
	}
	if s.ToLimit && !s.Simple {
		values = cages[last].limit(values, width)
	}
	return slices.Clip(values[:cages[s.Levels].points*width])
}

// smoothUVs subdivides the islands of a layer as a surface of their own.
func (s Subdivide) smoothUVs(m *Mesh, t *topology, layer *Layer) []float32 {
	// An island ends where it folds over, too.
	areas := make([]float32, len(m.Ends))
	for corner, face := range t.face {
		from, to := layer.at(int32(corner)), layer.at(t.next[corner])
		areas[face] += float32((from[0] - to[0]) * (from[1] + to[1]))
	}
	corners, points := t.numberFans(func(corner int32) bool {
		twin := t.twin[corner]
		return !layer.matches(corner, t.next[twin]) || areas[t.face[corner]] > 0 != (areas[t.face[twin]] > 0)
	})
	values, islands := make([]float32, 2*points), make([]int32, m.PointCount())
	pointOf := slices.Repeat([]int32{-1}, points)
	for corner, point := range corners {
		if pointOf[point] < 0 {
			copy(values[2*point:], layer.at(int32(corner)))
			pointOf[point] = m.Corners[corner]
			islands[pointOf[point]]++
		}
	}
	own, sharpness := newTopology(corners, m.Ends, points), s.pointSharpness(m, corners, points, s.UVs != KeepNothing || s.KeepCorners)
	for corner, point := range corners {
		if own.twin[corner] >= 0 || s.UVs < KeepJunctions || s.UVs == KeepNothing {
			continue
		}
		meeting := islands[pointOf[point]]
		seamEnds := meeting == 1 && t.twin[corner] >= 0
		if s.UVs == KeepBorders || meeting > 2 || s.UVs == KeepConcave && seamEnds {
			sharpness[point] = everSharp
		}
	}
	cages := s.levelsOf(newCage(own, m.Ends, s.edgeSharpness(m), sharpness))
	values, corners = s.evaluate(cages, values, 2), cages[s.Levels].corners
	uvs := make([]float32, 2*len(corners))
	for corner, point := range corners {
		uvs[2*corner], uvs[2*corner+1] = values[2*point], values[2*point+1]
	}
	return uvs
}

// matches tells whether two corners have about the same values.
func (l *Layer) matches(a, b int32) bool {
	const tolerance = 1e-4
	other := l.at(b)
	for i, value := range l.at(a) {
		if difference := value - other[i]; difference > tolerance || difference < -tolerance {
			return false
		}
	}
	return true
}

// divide takes what is set on faces and edges, and the weights, to the next level.
func (m *Mesh) divide(c *cage) {
	m.Materials, m.Flat = gathered(m.Materials, c.face), gathered(m.Flat, c.face)
	if old := m.Edges; old != nil {
		m.Edges = make([]Edge, 4*len(old))
		eachQuarter(c.faceEnds, func(_, corner, before, _ int32, slots [4]int32) {
			m.Edges[slots[0]], m.Edges[slots[3]] = old[corner], old[before]
		})
	}
	if m.Weights == nil {
		return
	}
	weights := append(make([][]mesh.Influence, 0, c.points+len(c.first)+len(c.faceEnds)), m.Weights...)
	for _, corner := range c.first {
		from, to := c.ends(corner)
		weights = append(weights, mixWeights(m.Weights, []share{{from, 0.5}, {to, 0.5}}))
	}
	var shares []share
	start := int32(0)
	for _, end := range c.faceEnds {
		shares = shares[:0]
		for _, point := range c.corners[start:end] {
			shares = append(shares, share{point, 1 / float32(end-start)})
		}
		weights, start = append(weights, mixWeights(m.Weights, shares)), end
	}
	m.Weights = weights
}

func gathered[T any](values []T, items []int32) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(items))
	for i, item := range items {
		picked[i] = values[item]
	}
	return picked
}

// dividedLayer interpolates within each face.
func dividedLayer(layer Layer, ends []int32) []float32 {
	divided := Layer{Width: layer.Width, Values: make([]float32, 4*len(layer.Values))}
	var middle [4]float32
	eachQuarter(ends, func(face, corner, before, after int32, slots [4]int32) {
		if before > corner {
			middle = [4]float32{}
			for other := corner; other < ends[face]; other++ {
				for i, value := range layer.at(other) {
					middle[i] += value / float32(ends[face]-corner)
				}
			}
		}
		for i, value := range layer.at(corner) {
			divided.at(slots[0])[i], divided.at(slots[1])[i] = value, (value+layer.at(after)[i])/2
			divided.at(slots[2])[i], divided.at(slots[3])[i] = middle[i], (value+layer.at(before)[i])/2
		}
	})
	return divided.Values
}
