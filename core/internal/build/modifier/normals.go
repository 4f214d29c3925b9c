package modifier

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// V8 optimises a WebAssembly function only between calls, so long loops run a block per call.
const blockSize = 2048

// areaVector is at a right angle to a face, and twice as long as its area.
func (m *Mesh) areaVector(start, end int32) (x, y, z float64) {
	// Spelled out in scalars, as copying vectors is slow in wasm.
	p := m.Positions
	origin, last := p[3*m.Corners[start]:][:3], p[3*m.Corners[start+1]:][:3]
	ax, ay, az := float64(last[0]-origin[0]), float64(last[1]-origin[1]), float64(last[2]-origin[2])
	for _, point := range m.Corners[start+2 : end] {
		next := p[3*point:][:3]
		bx, by, bz := float64(next[0]-origin[0]), float64(next[1]-origin[1]), float64(next[2]-origin[2])
		x, y, z = x+(ay*bz-az*by), y+(az*bx-ax*bz), z+(ax*by-ay*bx)
		ax, ay, az = bx, by, bz
	}
	return x, y, z
}

func unit(x, y, z float64) (_, _, _ float64) {
	square := x*x + y*y + z*z
	if !(square > 0) {
		return 0, 0, 0
	}
	scale := 1 / math.Sqrt(square)
	return x * scale, y * scale, z * scale
}

// faceNormals returns three values for each face. One without area faces along Z.
func (m *Mesh) faceNormals() []float32 {
	normals := make([]float32, 3*len(m.Ends))
	for face := range m.Ends {
		x, y, z := unit(m.areaVector(m.span(face)))
		if x == 0 && y == 0 && z == 0 {
			z = 1
		}
		normals[3*face], normals[3*face+1], normals[3*face+2] = float32(x), float32(y), float32(z)
	}
	return normals
}

// arcCosine is within 7e-5, which is ample for a weight: Abramowitz and Stegun, 4.4.45.
func arcCosine(cosine float64) float64 {
	x := math.Abs(cosine)
	if !(x < 1) {
		x = 1
	}
	angle := math.Sqrt(1-x) * (1.5707288 + x*(-0.2121144+x*(0.0742610-0.0187293*x)))
	if cosine < 0 {
		return math.Pi - angle
	}
	return angle
}

// sumNormals returns `count` unit normals, each the mean of the faces of the corners that `places` gives it, weighted
// by the corners' angles.
func (m *Mesh) sumNormals(places []int32, count int) []float32 {
	sums := make([]float32, 3*count)
	for from := 0; from < len(m.Ends); from += blockSize {
		m.addNormals(sums, places, from, min(from+blockSize, len(m.Ends)))
	}
	for block := range slices.Chunk(sums, 3*blockSize) {
		normalize(block)
	}
	return sums
}

func (m *Mesh) addNormals(sums []float32, places []int32, from, to int) {
	p := m.Positions
	for face := from; face < to; face++ {
		start, end := m.span(face)
		nx, ny, nz := unit(m.areaVector(start, end))
		corner := end - 1
		before, here := p[3*m.Corners[end-2]:][:3], p[3*m.Corners[corner]:][:3]
		ax, ay, az := float64(here[0]-before[0]), float64(here[1]-before[1]), float64(here[2]-before[2])
		arriving := ax*ax + ay*ay + az*az
		for next := start; next < end; next++ {
			after := p[3*m.Corners[next]:][:3]
			bx, by, bz := float64(after[0]-here[0]), float64(after[1]-here[1]), float64(after[2]-here[2])
			leaving, angle := bx*bx+by*by+bz*bz, math.Pi/2
			if product := arriving * leaving; product > 0 {
				// Never 0, so that a corner as sharp as a needle still gets its face's normal.
				angle = arcCosine(-(ax*bx+ay*by+az*bz)/math.Sqrt(product)) + 1e-6
			}
			sum := sums[3*places[corner]:][:3]
			sum[0], sum[1], sum[2] = sum[0]+float32(nx*angle), sum[1]+float32(ny*angle), sum[2]+float32(nz*angle)
			corner, here, ax, ay, az, arriving = next, after, bx, by, bz, leaving
		}
	}
}

func normalize(values []float32) {
	for v := values; len(v) >= 3; v = v[3:] {
		x, y, z := unit(float64(v[0]), float64(v[1]), float64(v[2]))
		if x == 0 && y == 0 && z == 0 {
			z = 1
		}
		v[0], v[1], v[2] = float32(x), float32(y), float32(z)
	}
}

func (m *Mesh) pointNormals() []float32 { return m.sumNormals(m.Corners, m.PointCount()) }

// steeperThan returns a test of whether the faces on a corner's edge, which has a twin, meet at more than an angle.
func (m *Mesh) steeperThan(t *topology, angle float64) func(corner int32) bool {
	if angle >= math.Pi-1e-6 {
		return func(int32) bool { return false }
	}
	normals, cosine := m.faceNormals(), math.Cos(angle)
	return func(corner int32) bool {
		return vmath.At(normals, int(t.face[corner])).Dot(vmath.At(normals, int(t.face[t.twin[corner]]))) < cosine
	}
}

// shadingCuts returns a test of whether shading stops at a corner's edge.
func (m *Mesh) shadingCuts(t *topology, angle float64) func(corner int32) bool {
	isSteep := m.steeperThan(t, angle)
	return func(corner int32) bool {
		return m.edge(corner).Sharp || valueAt(m.Flat, t.face[corner]) || isSteep(corner)
	}
}

// numberFans returns the fan of each corner.
func (t *topology) numberFans(isCut func(corner int32) bool) (fanOf []int32, count int) {
	fanOf = make([]int32, len(t.corners))
	t.eachFan(isCut, func(fan []int32, _ bool) {
		for _, corner := range fan {
			fanOf[corner] = int32(count)
		}
		count++
	})
	return fanOf, count
}

// Normals returns the normals that the mesh is shaded with.
func (m *Mesh) Normals() mesh.Attribute {
	a := mesh.Attribute{Stream: scene.Stream{Semantic: scene.Normal, Width: 3}, Domain: mesh.PerCorner}
	someFlat := slices.Contains(m.Flat, true)
	hasCuts := m.SharpAngle < math.Pi || someFlat || slices.ContainsFunc(m.Edges, func(e Edge) bool { return e.Sharp })
	switch custom := m.customNormals(); {
	case m.SplitsNormals && custom != nil:
		a.Values = m.completeNormals(custom.Values)
	case someFlat && !slices.Contains(m.Flat, false):
		a.Domain, a.Values = mesh.PerPolygon, m.faceNormals()
	case m.SplitsNormals && hasCuts:
		a.Values, a.Index = m.fanNormals(m.topology(), m.SharpAngle)
	case someFlat:
		a.Values, a.Index = m.mixedNormals()
	default:
		a.Domain, a.Values = mesh.PerPoint, m.pointNormals()
	}
	return a
}

func (m *Mesh) fanNormals(t *topology, angle float64) (normals []float32, fanOf []int32) {
	fanOf, count := t.numberFans(m.shadingCuts(t, angle))
	return m.sumNormals(fanOf, count), fanOf
}

// mixedNormals gives smooth faces their points' normals, in which the flat faces have a share too.
func (m *Mesh) mixedNormals() (normals []float32, index []int32) {
	index = slices.Clone(m.Corners)
	for face, flat := range m.Flat {
		for corner, end := m.span(face); flat && corner < end; corner++ {
			index[corner] = int32(m.PointCount() + face)
		}
	}
	return append(m.pointNormals(), m.faceNormals()...), index
}

// completeNormals returns custom normals as unit vectors, with computed ones in place of zeros.
func (m *Mesh) completeNormals(custom []float32) []float32 {
	complete := slices.Clone(custom)
	var computed []float32
	var fanOf []int32
	for corner := range m.Corners {
		if normal := complete[3*corner:][:3]; normal[0] == 0 && normal[1] == 0 && normal[2] == 0 {
			if computed == nil {
				computed, fanOf = m.fanNormals(m.topology(), math.Pi)
			}
			copy(normal, computed[3*fanOf[corner]:])
		}
	}
	normalize(complete)
	return complete
}
