package modifier

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
)

// A builder makes a mesh whose points, corners and faces are copies or mixtures of another's.
type builder struct {
	*Mesh
	from *Mesh
}

// A share is one ingredient of a mixture.
type share struct {
	item   int32
	weight float32
}

func newBuilder(from *Mesh) *builder {
	out := &Mesh{
		Shapes: make([][]float32, len(from.Shapes)), Layers: slices.Clone(from.Layers),
		Groups: from.Groups, SplitsNormals: from.SplitsNormals, SharpAngle: from.SharpAngle,
	}
	for i := range out.Layers {
		out.Layers[i].Values = nil
	}
	return &builder{out, from}
}

func (b *builder) copyPoints() {
	for point := range b.from.PointCount() {
		b.copyPoint(int32(point))
	}
}

func (b *builder) copyPoint(point int32) int32 {
	from := b.from
	b.Positions = append(b.Positions, from.Positions[3*point:3*point+3]...)
	for i, offsets := range from.Shapes {
		b.Shapes[i] = append(b.Shapes[i], offsets[3*point:3*point+3]...)
	}
	if from.Weights != nil {
		b.Weights = append(b.Weights, from.Weights[point])
	}
	if from.PointCreases != nil {
		b.PointCreases = append(b.PointCreases, from.PointCreases[point])
	}
	return int32(b.PointCount() - 1)
}

// movedPoint copies a point to another place.
func (b *builder) movedPoint(point int32, to vmath.Vec3) int32 {
	added := b.copyPoint(point)
	to.Put(b.Positions[3*added:])
	return added
}

func (b *builder) mixPoints(shares ...share) int32 {
	from := b.from
	b.Positions = appendMix(b.Positions, from.Positions, 3, shares)
	for i, offsets := range from.Shapes {
		b.Shapes[i] = appendMix(b.Shapes[i], offsets, 3, shares)
	}
	if from.Weights != nil {
		b.Weights = append(b.Weights, mixWeights(from.Weights, shares))
	}
	if from.PointCreases != nil {
		b.PointCreases = appendMix(b.PointCreases, from.PointCreases, 1, shares)
	}
	return int32(b.PointCount() - 1)
}

func appendMix(dst, values []float32, width int, shares []share) []float32 {
	for component := range width {
		var sum float32
		for _, s := range shares {
			sum += float32(values[int(s.item)*width+component] * s.weight)
		}
		dst = append(dst, sum)
	}
	return dst
}

func mixWeights(weights [][]mesh.Influence, shares []share) []mesh.Influence {
	// A vertex that is in more groups than this keeps the first; mixing must not take time by the square.
	const most = 256
	mixed := make([]mesh.Influence, 0, len(weights[shares[0].item]))
	for _, s := range shares {
		for _, influence := range weights[s.item] {
			influence.Weight *= s.weight
			if at := slices.IndexFunc(mixed, func(other mesh.Influence) bool { return other.Joint == influence.Joint }); at >= 0 {
				mixed[at].Weight += influence.Weight
			} else if len(mixed) < most {
				mixed = append(mixed, influence)
			}
		}
	}
	return mixed
}

// copyCorner adds a corner at a point of the new mesh.
func (b *builder) copyCorner(corner, point int32, edge Edge) {
	for i := range b.Layers {
		b.Layers[i].Values = append(b.Layers[i].Values, b.from.Layers[i].at(corner)...)
	}
	b.addCorner(point, edge)
}

func (b *builder) mixCorners(point int32, edge Edge, shares ...share) {
	for i, layer := range b.from.Layers {
		b.Layers[i].Values = appendMix(b.Layers[i].Values, layer.Values, layer.Width, shares)
	}
	b.addCorner(point, edge)
}

func (b *builder) addCorner(point int32, edge Edge) {
	b.Edges = appendSparse(b.Edges, len(b.Corners), edge)
	b.Corners = append(b.Corners, point)
}

// appendSparse adds to a slice of `count` values that stays nil while all are zero.
func appendSparse[T comparable](values []T, count int, value T) []T {
	var zero T
	if values == nil && value == zero {
		return nil
	}
	if values == nil {
		values = make([]T, count)
	}
	return append(values, value)
}

// endFace makes a face of the corners since the last, with the material and shading of an old one.
func (b *builder) endFace(like int32) {
	b.endFaceWith(valueAt(b.from.Materials, like), valueAt(b.from.Flat, like))
}

func (b *builder) endFaceWith(material int32, flat bool) {
	b.Materials, b.Flat = appendSparse(b.Materials, len(b.Ends), material), appendSparse(b.Flat, len(b.Ends), flat)
	b.Ends = append(b.Ends, int32(len(b.Corners)))
}

// copyFaces adds all faces, on the copy of the points that starts at firstPoint. A reversed face keeps its first corner.
func (b *builder) copyFaces(firstPoint int32, reversed bool) {
	from := b.from
	for face := range from.Ends {
		start, end := from.span(face)
		for i := range end - start {
			corner, edge := start+i, start+i
			if reversed {
				corner, edge = start+(end-start-i)%(end-start), end-1-i
			}
			b.copyCorner(corner, firstPoint+from.Corners[corner], from.edge(edge))
		}
		b.endFace(int32(face))
	}
}

// A part is where one copy of a mesh starts in the result.
type part struct{ point, corner, face int }

func (b *builder) here() part { return part{b.PointCount(), len(b.Corners), len(b.Ends)} }

// addCopy adds the whole mesh, transformed.
func (b *builder) addCopy(transform vmath.Mat4, reversed bool) part {
	added := b.here()
	b.copyPoints()
	b.copyFaces(int32(added.point), reversed)
	if transform == vmath.Identity {
		return added
	}
	MapVectors(b.Positions[3*added.point:], transform.Point)
	for _, offsets := range b.Shapes {
		MapVectors(offsets[3*added.point:], transform.Direction)
	}
	if normals := b.customNormals(); normals != nil {
		turn := transform.ForNormals()
		MapVectors(normals.Values[3*added.corner:], func(v vmath.Vec3) vmath.Vec3 { return turn.Direction(v).Normalize() })
	}
	return added
}

// MapVectors changes each triple of values in place.
func MapVectors(values []float32, change func(vmath.Vec3) vmath.Vec3) {
	for i := range len(values) / 3 {
		change(vmath.At(values, i)).Put(values[3*i:])
	}
}
