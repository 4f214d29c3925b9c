package simplify

import "github.com/meshferry/meshferry/core/internal/scene"

// A vertex of the result takes its values from two of the original.
type vertex struct {
	shading, body int32
	position      vec
	normal        vec // of a faceted sheet
}

// store puts what remains into the scene's geometries. One that has not changed keeps its vertices and polygons.
func (s *surface) store() {
	for _, sh := range s.sheets {
		if sh.remaining > 0 && s.hasChanged(sh) {
			vertices := s.storeIndices(sh)
			for i := range sh.Streams {
				sh.storeStream(&sh.Streams[i], vertices)
			}
			sh.Faces = nil
		}
	}
}

func (s *surface) hasChanged(sh *sheet) bool {
	for c := 3 * sh.firstTriangle; c < 3*sh.endTriangle; c++ {
		if p := s.corners[c].point; s.gone[c/3] || p != s.original[c] || s.points[p].nudge != (vec{}) {
			return true
		}
	}
	return false
}

func (s *surface) storeIndices(sh *sheet) (vertices []vertex) {
	positions, normals := sh.Values(scene.Position, 0), sh.Values(scene.Normal, 0)
	numbers, indices := newNumbering(3*sh.remaining), make([]uint32, 0, 3*sh.remaining)
	var key []int32
	for triangle := sh.firstTriangle; triangle < sh.endTriangle; triangle++ {
		if s.gone[triangle] {
			continue
		}
		var three [3]vertex
		t := s.corners[3*triangle:][:3]
		for k, c := range t {
			w := &s.wedges[c.wedge]
			three[k] = vertex{shading: w.shading, body: w.body, position: vecAt(positions, int(w.body))}
			if nudge := s.points[c.point].nudge; nudge != (vec{}) {
				three[k].position = three[k].position.add(sh.part.space.solve(nudge.times(s.unit)))
			}
		}
		var normal vec
		if sh.faceted {
			if normal = facing(three[0].position, three[1].position, three[2].position).unit(); normal == (vec{}) {
				normal = vecAt(normals, int(three[0].shading))
			}
		}
		for k := range three {
			key = appendRounded(append(key[:0], t[k].wedge), normal, 1024)
			number, isNew := numbers.number(key)
			if three[k].normal = normal; isNew {
				vertices = append(vertices, three[k])
			}
			indices = append(indices, uint32(number))
		}
	}
	if len(sh.Targets) > 0 {
		placeOf := make([]int32, sh.VertexCount())
		for i := range sh.Targets {
			sh.Targets[i] = gatherTarget(sh.Targets[i], vertices, placeOf)
		}
	}
	sh.Indices = indices
	return vertices
}

func (sh *sheet) storeStream(stream *scene.Stream, vertices []vertex) {
	width := stream.Width
	values := make([]float32, len(vertices)*width)
	for i := range vertices {
		v, target := &vertices[i], values[i*width:][:width]
		switch semantic := stream.Semantic; {
		case semantic == scene.Position:
			v.position.put(target)
		case semantic == scene.Normal && sh.faceted:
			v.normal.put(target)
		case semantic == scene.Normal || semantic == scene.Tangent:
			copy(target, stream.Values[int(v.shading)*width:])
		default:
			copy(target, stream.Values[int(v.body)*width:])
		}
	}
	stream.Values = values
}

// gatherTarget needs a zero in placeOf for every old vertex, and leaves it so.
func gatherTarget(old scene.Target, vertices []vertex, placeOf []int32) scene.Target {
	for i, v := range old.Vertices {
		placeOf[v] = int32(i + 1)
	}
	target := old
	target.Vertices = nil
	for i := range vertices {
		if placeOf[vertices[i].body] > 0 || placeOf[vertices[i].shading] > 0 {
			target.Vertices = append(target.Vertices, uint32(i))
		}
	}
	for semantic, offsets := range target.Offsets() {
		if *offsets == nil {
			continue
		}
		gathered := make([]float32, 3*len(target.Vertices))
		for i, v := range target.Vertices {
			source := vertices[v].shading
			if scene.Semantic(semantic) == scene.Position {
				source = vertices[v].body
			}
			if place := int(placeOf[source]); place > 0 {
				copy(gathered[3*i:], (*offsets)[3*place-3:3*place])
			}
		}
		*offsets = gathered
	}
	for _, v := range old.Vertices {
		placeOf[v] = 0
	}
	return target
}
