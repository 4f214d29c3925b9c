package modifier

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// Solidify gives a surface thickness: it adds a shell that faces the other way, and a rim between their borders.
type Solidify struct {
	Thickness float64
	// Offset runs from -1, which puts the shell behind the surface, to 1, which moves the surface out.
	Offset float64
	// Even keeps the thickness at sharp corners, and FineNormals weighs the faces at a point by their edges.
	Even, FineNormals bool
	Rim, OnlyRim      bool
	Flip              bool
	// Clamp, unless it is 0, thins the shell at edges that are shorter than so many thicknesses.
	Clamp float64
	// Group scales the thickness, down to LeastShare at a weight of 0.
	Group      Group
	LeastShare float64
	// The offsets are added to the materials of the new faces, up to LastMaterial.
	ShellMaterial, RimMaterial, LastMaterial int32
	InnerCrease, OuterCrease, RimCrease      float32
}

// Growth implements Modifier.
func (Solidify) Growth(*Mesh) float64 { return 4 }

// Apply implements Modifier.
func (s Solidify) Apply(m *Mesh) *Mesh {
	t, b := m.topology(), newBuilder(m)
	steps, points := s.steps(m, t), int32(m.PointCount())
	front := (s.Offset + 1) / 2 * s.Thickness
	back := front - s.Thickness
	// Whichever of the two sides is further along the normals faces that way.
	if s.Thickness < 0 != s.Flip {
		front, back = back, front
	}
	for _, distance := range []float64{front, back} {
		for point := range points {
			b.movedPoint(point, m.point(point).Add(steps[point].Scale(distance)))
		}
	}
	b.copyFaces(0, false)
	if !s.Rim || !s.OnlyRim {
		s.addShell(b, points)
	}
	if s.Rim {
		s.addRim(b, t, points)
	}
	return b.Mesh
}

func (s Solidify) addShell(b *builder, firstPoint int32) {
	shell := b.here()
	b.copyFaces(firstPoint, true)
	if normals := b.customNormals(); normals != nil {
		MapVectors(normals.Values[3*shell.corner:], func(v vmath.Vec3) vmath.Vec3 { return v.Scale(-1) })
	}
	if s.ShellMaterial != 0 && b.Materials == nil {
		b.Materials = make([]int32, len(b.Ends))
	}
	for face := shell.face; s.ShellMaterial != 0 && face < len(b.Ends); face++ {
		b.Materials[face] = s.shifted(b.Materials[face], s.ShellMaterial)
	}
}

func (s Solidify) shifted(material, offset int32) int32 {
	return max(0, min(material+offset, s.LastMaterial))
}

func (s Solidify) addRim(b *builder, t *topology, shell int32) {
	m, rim := b.from, b.here()
	for corner := range int32(len(m.Corners)) {
		if t.uses[t.edge[corner]] != 1 {
			continue
		}
		from, to := t.ends(corner)
		outer, inner, side := m.edge(corner), m.edge(corner), Edge{Crease: s.RimCrease}
		outer.Crease, inner.Crease = min(outer.Crease+s.OuterCrease, 1), min(inner.Crease+s.InnerCrease, 1)
		b.copyCorner(t.next[corner], to, outer)
		b.copyCorner(corner, from, side)
		b.copyCorner(corner, shell+from, inner)
		b.copyCorner(t.next[corner], shell+to, side)
		b.endFaceWith(s.shifted(valueAt(m.Materials, t.face[corner]), s.RimMaterial), valueAt(m.Flat, t.face[corner]))
	}
	if normals := b.customNormals(); normals != nil {
		clear(normals.Values[3*rim.corner:])
	}
}

// steps returns for each point how it moves for a thickness of 1.
func (s Solidify) steps(m *Mesh, t *topology) []vmath.Vec3 {
	faceNormals, normals := m.faceNormals(), m.pointNormals()
	if s.FineNormals {
		normals = m.normalsByEdges(t, faceNormals)
	}
	count := m.PointCount()
	stretches, angles, shortest := make([]float64, count), make([]float64, count), make([]float64, count)
	for point := range shortest {
		shortest[point] = math.Inf(1)
	}
	for corner := range int32(len(m.Corners)) {
		from, to := t.ends(corner)
		length := m.along(t, corner).Length()
		shortest[from], shortest[to] = min(shortest[from], length), min(shortest[to], length)
		if s.Even {
			angle := m.cornerAngle(t, corner)
			cosine := math.Abs(vmath.At(normals, int(from)).Dot(vmath.At(faceNormals, int(t.face[corner]))))
			if angles[from] += angle; cosine < 1e-8 {
				cosine = 1
			}
			stretches[from] += angle / cosine
		}
	}
	steps, weights := make([]vmath.Vec3, count), s.Group.Weights(m)
	for point := range steps {
		length := 1.0
		if angles[point] > 0 {
			length = stretches[point] / angles[point]
		}
		if weights != nil {
			length *= s.LeastShare + float64(weights[point])*(1-s.LeastShare)
		}
		if reach := s.Clamp * math.Abs(s.Thickness); shortest[point] < reach {
			length *= shortest[point] / reach
		}
		steps[point] = vmath.At(normals, point).Scale(length)
	}
	return steps
}

// normalsByEdges weighs each edge by how sharp it is, so that dividing a flat face does not change a normal.
func (m *Mesh) normalsByEdges(t *topology, faceNormals []float32) []float32 {
	normals := make([]float32, len(m.Positions))
	for _, corner := range t.first {
		normal, weight := vmath.At(faceNormals, int(t.face[corner])), 1.0
		if twin := t.twin[corner]; twin >= 0 {
			other := vmath.At(faceNormals, int(t.face[twin]))
			normal, weight = normal.Add(other).Normalize(), angleBetween(normal, other)+1e-6
		}
		from, to := t.ends(corner)
		for _, point := range []int32{from, to} {
			vmath.At(normals, int(point)).Add(normal.Scale(weight)).Put(normals[3*point:])
		}
	}
	normalize(normals)
	return normals
}
