// Package modifier has the steps of a modelling program's modifier stack, each a pass from one polygon mesh to
// the next, and the rules by which such a mesh is shaded. They follow what Blender's manual describes.
package modifier

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Modifier is one step of a stack.
type Modifier interface {
	// Growth returns how many times larger the result is at most, so that it can be refused before it is made.
	Growth(m *Mesh) float64
	// Apply returns the result, which may be m or share slices with it. It does not change m.
	Apply(m *Mesh) *Mesh
}

// Mesh is polygons of three corners or more. Every slice but Positions, Corners and Ends may be nil.
type Mesh struct {
	Positions []float32 // three per point
	Corners   []int32   // the point of each corner
	Ends      []int32   // where each face ends in Corners

	// For each point:
	Weights      [][]mesh.Influence // whose Joint is an index into Groups
	Shapes       [][]float32        // for each shape key, three offsets per point
	PointCreases []float32
	// For each face:
	Materials []int32
	Flat      []bool
	// For each corner:
	Edges  []Edge // the edge to the next corner
	Layers []Layer

	Groups []string // the names of the vertex groups
	// SplitsNormals says that sharp edges and custom normals count, and SharpAngle, unless it is Pi or more, that
	// faces which meet at a greater angle have a sharp edge.
	SplitsNormals bool
	SharpAngle    float64
}

// Edge is what is set on an edge. Creases and bevel weights run from 0 to 1.
type Edge struct {
	Crease, Bevel float32
	Sharp         bool
}

// Layer is UVs (with V from the bottom), colours or custom normals, for each corner. A zero normal is no custom one.
type Layer struct {
	Name     string
	Semantic scene.Semantic
	Width    int
	Values   []float32
}

func (l *Layer) at(corner int32) []float32 { return l.Values[int(corner)*l.Width:][:l.Width] }

// PointCount counts the points, used or not.
func (m *Mesh) PointCount() int { return len(m.Positions) / 3 }

// Size counts the numbers in the mesh, roughly.
func (m *Mesh) Size() int {
	size := len(m.Positions)*(1+len(m.Shapes)) + 6*len(m.Corners)
	for _, layer := range m.Layers {
		size += len(layer.Values)
	}
	for _, weights := range m.Weights {
		size += 6 + 2*len(weights)
	}
	return size
}

func (m *Mesh) point(point int32) vmath.Vec3 { return vmath.At(m.Positions, int(point)) }

func (m *Mesh) span(face int) (start, end int32) {
	if face > 0 {
		start = m.Ends[face-1]
	}
	return start, m.Ends[face]
}

func (m *Mesh) edge(corner int32) Edge { return valueAt(m.Edges, corner) }

// valueAt reads a slice that is nil when all its values are zero.
func valueAt[T any](values []T, i int32) (value T) {
	if values != nil {
		value = values[i]
	}
	return value
}

// customNormals returns the layer of custom normals, or nil.
func (m *Mesh) customNormals() *Layer {
	if i := slices.IndexFunc(m.Layers, isNormals); i >= 0 {
		return &m.Layers[i]
	}
	return nil
}

func isNormals(l Layer) bool { return l.Semantic == scene.Normal }

// WithNormals returns the mesh with these custom normals, three values for each corner, or for nil without any.
func (m *Mesh) WithNormals(normals []float32) *Mesh {
	out := *m
	if out.Layers = slices.DeleteFunc(slices.Clone(m.Layers), isNormals); normals != nil {
		out.Layers = append(out.Layers, Layer{Semantic: scene.Normal, Width: 3, Values: normals})
	}
	return &out
}

// Group limits a modifier to a vertex group. With no name, or one that the mesh lacks, it is no limit.
type Group struct {
	Name   string
	Invert bool
}

// Weights returns the weight of every point, or nil if the group is no limit.
func (g Group) Weights(m *Mesh) []float32 {
	index := int32(slices.Index(m.Groups, g.Name))
	if g.Name == "" || index < 0 || m.Weights == nil {
		return nil
	}
	weights := make([]float32, m.PointCount())
	for point, influences := range m.Weights {
		for _, influence := range influences {
			if influence.Joint == index {
				weights[point] = influence.Weight
			}
		}
		if g.Invert {
			weights[point] = 1 - weights[point]
		}
	}
	return weights
}

// sameSize is embedded by the modifiers that add no faces.
type sameSize struct{}

func (sameSize) Growth(*Mesh) float64 { return 1 }
