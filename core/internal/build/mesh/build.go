package mesh

import (
	"cmp"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Part is the geometry of one group of polygons.
type Part struct {
	Group    int32
	Geometry *scene.Geometry
	Points   []int32 // the control point of each vertex
}

// Build triangulates the polygons, and makes one vertex for each distinct combination of a control point
// and attribute values. It returns a part for each group and mode, in that order.
func Build(p *Polygons, log *diag.Log) []Part {
	sorter := polygonSorter{Polygons: p}
	inBlocks(p.count(), sorter.sort)
	log.Warn("bad-polygon", sorter.dropped,
		"Dropped polygons that refer to vertices the mesh does not have. Export the model again.")
	order.Stable(sorter.batches, func(a, b *batch) int {
		return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.mode, b.mode))
	})

	b := builder{splitter: newSplitter(p, len(sorter.batches))}
	parts := make([]Part, len(sorter.batches))
	for i, batch := range sorter.batches {
		parts[i] = b.build(batch)
	}
	b.release()
	return parts
}

type batchKey struct {
	group int32
	mode  scene.Mode
}

// A batch is the polygons of one part, as runs of consecutive ones.
type batch struct {
	batchKey
	runs    []run
	indices int
}

type run struct{ from, to int32 }

type polygonSorter struct {
	*Polygons
	batches []*batch
	byKey   map[batchKey]*batch
	latest  *batch
	dropped int
}

func (s *polygonSorter) sort(from, to int) {
	for polygon := from; polygon < to; polygon++ {
		start, end := s.span(polygon)
		if !s.sound(start, end) {
			s.dropped++
			continue
		}
		key, indices := batchKey{}, 3*(end-start-2)
		if end-start < 3 {
			key.mode, indices = scene.Mode(3-(end-start)), end-start
		}
		if polygon < len(s.Groups) {
			key.group = s.Groups[polygon]
		}
		if s.latest == nil || s.latest.batchKey != key {
			s.switchTo(key)
		}
		b := s.latest
		b.indices += indices
		if last := len(b.runs) - 1; last >= 0 && int(b.runs[last].to) == polygon && polygon > from {
			b.runs[last].to++
		} else {
			b.runs = append(b.runs, run{int32(polygon), int32(polygon) + 1})
		}
	}
}

func (s *polygonSorter) switchTo(key batchKey) {
	// Most meshes have one batch, and need no map.
	if s.byKey == nil && s.latest != nil {
		s.byKey = map[batchKey]*batch{s.latest.batchKey: s.latest}
	}
	if s.latest = s.byKey[key]; s.latest == nil {
		s.latest = &batch{batchKey: key}
		s.batches = append(s.batches, s.latest)
		if s.byKey != nil {
			s.byKey[key] = s.latest
		}
	}
}

type builder struct {
	*splitter
	clipper earClipper
	faces   []scene.FaceRun
	faced   int // how many indices the faces cover
}

func (b *builder) build(batch *batch) Part {
	indices := make([]uint32, 0, batch.indices)
	b.faces, b.faced = nil, 0
	for _, run := range batch.runs {
		indices = b.addPolygons(indices, run)
	}
	if b.faces != nil {
		b.addFace(len(indices), len(indices))
	}
	streams, points := b.finish()
	return Part{batch.group, &scene.Geometry{Mode: batch.mode, Streams: streams, Indices: indices, Faces: b.faces}, points}
}

func (b *builder) addPolygons(indices []uint32, run run) []uint32 {
	p := b.polygons
	if p.Ends == nil {
		return append(indices, b.vertexOf(3*int(run.from), 3*int(run.to))...)
	}
	// The polygons of a run are sound, so their corners follow one another.
	base, _ := p.span(int(run.from))
	vertices := b.vertexOf(base, int(p.Ends[run.to-1]))
	for polygon := int(run.from); polygon < int(run.to); polygon++ {
		start, end := p.span(polygon)
		v := vertices[start-base : end-base]
		if len(v) <= 3 {
			for _, vertex := range v { //nolint:staticcheck // Appending a slice is a call, which costs more than three items.
				indices = append(indices, vertex)
			}
			continue
		}
		first := len(indices)
		switch {
		case len(v) > 4:
			indices = b.clipper.triangulate(indices, p.Positions, p.Corners[start:end], v)
		case splitsAtFirstCorner(p.Positions, p.Corners[start:end]):
			indices = append(indices, v[0], v[1], v[2], v[0], v[2], v[3])
		default:
			indices = append(indices, v[0], v[1], v[3], v[1], v[2], v[3])
		}
		b.addFace(first, len(indices))
	}
	return indices
}

// addFace records that a stretch of the indices is one polygon, and that those before it were triangles.
func (b *builder) addFace(from, to int) {
	if from > b.faced {
		b.faces = append(b.faces, scene.FaceRun{Count: int32(from-b.faced) / 3, Triangles: 1})
	}
	b.faced = to
	if last, triangles := len(b.faces)-1, int32(to-from)/3; last >= 0 && b.faces[last].Triangles == triangles {
		b.faces[last].Count++
	} else if triangles > 0 {
		b.faces = append(b.faces, scene.FaceRun{Count: 1, Triangles: triangles})
	}
}
