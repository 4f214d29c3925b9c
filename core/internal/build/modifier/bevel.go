package modifier

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// Measure is what the amount of a bevel measures.
type Measure int

// The measures.
const (
	Offset   Measure = iota // from the old edge to each new one
	Width                   // between the new edges
	Depth                   // from the old edge to the new face
	Percent                 // of the edges that lead away
	Absolute                // along the edges that lead away
)

// Bevel replaces edges by strips of faces, and the points where they meet by patches.
type Bevel struct {
	Amount   float64
	Measure  Measure
	Segments int
	// Profile is how far the middle of a strip reaches out: 0.25 is flat, 0.5 round and 1 square.
	Profile float64
	// PointsOnly cuts off points, and leaves the edges.
	PointsOnly bool
	// Edges are bevelled if their faces meet at more than Angle, if any. ByWeight scales the amount by each edge's
	// bevel weight instead, and Group takes the edges whose points are both in it.
	Angle    float64
	ByWeight bool
	Group    Group
	// Clamp lessens the amount, everywhere alike, until no edge is used up.
	Clamp bool
	// Slide keeps new points on the edges that lead away.
	Slide bool
	// HardenNormals keeps the old faces flat in shading.
	HardenNormals bool
	// Material is that of the new faces, or -1 for their neighbours'.
	Material int32
}

// Growth implements Modifier.
func (v Bevel) Growth(m *Mesh) float64 {
	segments, share := float64(max(v.Segments, 1)), 1.0
	// Many segments are usual where few edges get them, and only then is it worth counting those.
	if segments > 2 && !v.PointsOnly {
		b := &beveller{Bevel: v, m: m, t: m.topology(), normals: m.faceNormals()}
		b.Clamp, share = false, 0
		b.measure()
		for _, widths := range b.widths {
			if widths[0] > 0 {
				share += 1 / float64(len(b.widths))
			}
		}
	}
	return 2 + share*(segments+2)*(segments+2)
}

// A beveller makes the faces around one point at a time, and then the strips between them.
type beveller struct {
	Bevel
	*builder
	m       *Mesh
	t       *topology
	normals []float32 // of the old faces
	// widths has for each corner how far its edge moves into the face, at its start and at its end.
	widths  [][2]float64
	pointed []float64 // with PointsOnly, how far each point's edges are cut back
	section [][2]float64

	outlines [][]spot // for each corner, what takes its place in its face
	profiles [][]spot // for each bevelled corner, the end of its edge's strip, from right to left
	patches  []patch
}

// A spot is a new point, and where it takes its UVs and colours from.
type spot struct {
	point, host int32
	// sampled is the place in the plane of the host's face that has the values.
	sampled vmath.Vec3
	// onSeam says that the faces around the old point disagree, so that each new face has to choose one host.
	onSeam bool
	// normal is what hardening gives it, or zero.
	normal vmath.Vec3
}

type patch struct {
	spots []spot
	host  int32
}

// Apply implements Modifier.
func (v Bevel) Apply(m *Mesh) *Mesh {
	v.Segments, v.HardenNormals = max(v.Segments, 1), v.HardenNormals && m.SplitsNormals
	if !(v.Amount > 0) {
		return m
	}
	if v.HardenNormals && m.customNormals() == nil {
		m = SmoothByAngle{Angle: m.SharpAngle}.marked(m).WithNormals(make([]float32, 3*len(m.Corners)))
	}
	b := &beveller{
		Bevel: v, builder: newBuilder(m), m: m, t: m.topology(), normals: m.faceNormals(), section: sectionOf(v.Profile, 2*v.Segments),
		outlines: make([][]spot, len(m.Corners)), profiles: make([][]spot, len(m.Corners)),
	}
	b.measure()
	kept := make([]int32, m.PointCount()) // 1 + the copy of each point
	b.t.eachFan(nil, func(fan []int32, closed bool) {
		if point := m.Corners[fan[0]]; !b.cutBack(fan, closed) && kept[point] == 0 {
			kept[point] = b.copyPoint(point) + 1
		}
	})
	for face := range m.Ends {
		b.addOldFace(int32(face), kept)
	}
	for _, corner := range b.t.first {
		if b.profiles[corner] != nil && b.profiles[b.t.twin[corner]] != nil {
			b.addStrip(corner)
		}
	}
	for _, p := range b.patches {
		b.addNewFace(p.host, p.spots, nil)
	}
	if v.HardenNormals {
		b.evenOutNormals()
	}
	return b.Mesh
}

func (b *beveller) normalAt(corner int32) vmath.Vec3 {
	return vmath.At(b.normals, int(b.t.face[corner]))
}

// measure chooses the edges, and works out their widths.
func (b *beveller) measure() {
	m, t, weights := b.m, b.t, b.Group.Weights(b.m)
	b.widths = make([][2]float64, len(m.Corners))
	if b.PointsOnly {
		b.measurePoints(weights)
		return
	}
	isSteep := m.steeperThan(t, b.Angle+1e-6)
	for corner := range int32(len(m.Corners)) {
		from, to := t.ends(corner)
		if t.twin[corner] < 0 || b.Angle > 0 && !isSteep(corner) || weights != nil && min(weights[from], weights[to]) < 0.5 {
			continue
		}
		amount := b.Amount
		if b.ByWeight {
			amount *= float64(max(m.edge(corner).Bevel, m.edge(t.twin[corner]).Bevel))
		}
		if amount > 0 {
			b.widths[corner] = [2]float64{b.width(amount, corner, corner, t.prev[corner]), b.width(amount, corner, t.next[corner], t.next[corner])}
		}
	}
	if b.Clamp {
		b.clamp()
	}
}

// clamp narrows all bevels until none uses up an edge. One that runs in line with an edge that stays uses that up at
// any width, so that in Blender, and here, the whole bevel shrinks to nothing.
func (b *beveller) clamp() {
	const inLine = 1e-7
	m, t, isCut := b.m, b.t, make([]bool, b.m.PointCount())
	for corner, point := range m.Corners {
		isCut[point] = isCut[point] || b.widths[corner][0] > 0
	}
	scale := 1.0
	for corner := range int32(len(m.Corners)) {
		from, to := t.ends(corner)
		// An edge gets shorter at a corner when it and its neighbour there move into the face.
		usedUp := func(at int32, own, neighbour float64) float64 {
			sin, cos := math.Sincos(m.cornerAngle(t, at))
			if sin < 10*inLine && (!isCut[from] || !isCut[to] || cos > 0 || math.Abs(neighbour-own) < 1e-4*own) {
				return 0
			}
			return (neighbour + cos*own) / max(sin, inLine)
		}
		used := usedUp(corner, b.widths[corner][0], b.widths[t.prev[corner]][1]) + usedUp(t.next[corner], b.widths[corner][1], b.widths[t.next[corner]][0])
		if length := m.along(t, corner).Length(); used*scale > length && length > 0 {
			scale = length / used
		}
	}
	for corner, widths := range b.widths {
		b.widths[corner] = [2]float64{widths[0] * scale, widths[1] * scale}
	}
}

// Below this sine, two edges count as being in line.
const straight = 0.02

// width converts an amount for the end of an edge that is at a corner, where another edge leads away.
func (b *beveller) width(amount float64, edge, corner, away int32) float64 {
	const least = 1e-12 // keeps the edge among the bevelled ones
	sin, cos := math.Sincos(angleBetween(b.normalAt(edge), b.normalAt(b.t.twin[edge])) / 2)
	switch b.Measure {
	case Width:
		amount /= 2 * max(cos, 0.01)
	case Depth:
		amount /= max(sin, 0.01)
	case Percent:
		amount *= b.m.along(b.t, away).Length() / 100 * math.Sin(b.m.cornerAngle(b.t, corner))
	case Absolute:
		amount *= math.Sin(b.m.cornerAngle(b.t, corner))
	}
	return max(amount, least)
}

func (b *beveller) measurePoints(weights []float32) {
	b.pointed = make([]float64, b.m.PointCount())
	for point := range b.pointed {
		if b.pointed[point] = b.Amount; weights != nil {
			b.pointed[point] *= float64(weights[point])
		}
	}
	scale := 1.0
	for _, corner := range b.t.first {
		from, to := b.t.ends(corner)
		if used := b.pointed[from] + b.pointed[to]; b.Clamp && b.Measure != Percent && used > 0 {
			scale = min(scale, b.m.along(b.t, corner).Length()/used)
		}
	}
	for point := range b.pointed {
		b.pointed[point] *= scale
	}
}

func (b *beveller) addOldFace(face int32, kept []int32) {
	for corner, end := b.m.span(int(face)); corner < end; corner++ {
		edge, outline := b.m.edge(corner), b.outlines[corner]
		if b.profiles[corner] != nil {
			edge = Edge{}
		}
		if outline == nil {
			b.copyCorner(corner, kept[b.m.Corners[corner]]-1, edge)
		}
		for i, s := range outline {
			if s.onSeam || len(outline) > 1 {
				s.host, s.sampled = corner, b.point(s.point)
			}
			if s.normal = b.normalAt(corner); i < len(outline)-1 {
				b.addSpot(s, Edge{})
			} else {
				b.addSpot(s, edge)
			}
		}
	}
	b.endFace(face)
}

func (b *beveller) addStrip(corner int32) {
	twin, count := b.t.twin[corner], b.Segments
	near, far := b.profiles[corner], b.profiles[twin]
	for k := range count {
		// The hosts are the corners, at both ends, of the face that this segment is nearer to.
		here, there := b.t.next[twin], twin
		if 2*k >= count || 2*k+1 == count && b.outranks(corner, twin) {
			here, there = corner, b.t.next[corner]
		}
		spots := []spot{near[k], far[count-k], far[count-k-1], near[k+1]}
		for i := range spots {
			spots[i].normal = b.normalBetween(b.normalAt(twin), b.normalAt(corner), k+i/2)
		}
		b.addNewFace(here, spots, []int32{here, there, there, here})
	}
}

// outranks tells which of two corners' faces a new face in the middle takes after: the one with the lower material, or
// else the one that lies lower on Z, X or Y.
func (b *beveller) outranks(corner, other int32) bool {
	rank := func(face int32) []float64 {
		start, end := b.m.span(int(face))
		var low vmath.Vec3
		// A few corners tell well enough, and keep a large face from being summed up for each of its edges.
		stride := 1 + (end-start)/64
		for at := start; at < end; at += stride {
			low = low.Add(b.m.point(b.m.Corners[at]))
		}
		low = low.Scale(1 / float64((end-start+stride-1)/stride))
		return []float64{float64(valueAt(b.m.Materials, face)), low[2], low[0], low[1]}
	}
	return slices.Compare(rank(b.t.face[corner]), rank(b.t.face[other])) < 0
}

// addNewFace takes, unless they are all `host`, the corners that the spots have their values from if they are on a seam.
func (b *beveller) addNewFace(host int32, spots []spot, hosts []int32) {
	for i, s := range spots {
		if s.onSeam {
			if s.host = host; hosts != nil {
				s.host = hosts[i]
			}
		}
		b.addSpot(s, Edge{})
	}
	material := b.Material
	if material < 0 {
		material = valueAt(b.m.Materials, b.t.face[host])
	}
	b.endFaceWith(material, valueAt(b.m.Flat, b.t.face[host]))
}

// addSpot continues the host's face to the spot, as the plane through its corner and the two next to that.
func (b *beveller) addSpot(s spot, edge Edge) {
	m, t := b.m, b.t
	offset, normal := s.sampled.Sub(m.point(m.Corners[s.host])), b.normalAt(s.host)
	after, before := t.next[s.host], t.prev[s.host]
	reach := func(corner int32) vmath.Vec3 { return m.point(m.Corners[corner]).Sub(m.point(m.Corners[s.host])) }
	if reach(after).Normalize().Cross(reach(before).Normalize()).Length() < straight {
		before = t.prev[before]
	}
	var toAfter, toBefore float32
	if area := reach(after).Cross(reach(before)).Dot(normal); math.Abs(area) > 1e-4*reach(after).Length()*reach(before).Length() {
		toAfter, toBefore = float32(offset.Cross(reach(before)).Dot(normal)/area), float32(reach(after).Cross(offset).Dot(normal)/area)
	}
	b.mixCorners(s.point, edge, share{s.host, 1 - toAfter - toBefore}, share{after, toAfter}, share{before, toBefore})
	if b.HardenNormals {
		s.normal.Put(b.customNormals().at(int32(len(b.Corners) - 1)))
	}
}
