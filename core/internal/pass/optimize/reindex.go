package optimize

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// reindex merges the vertices that are equal, drops triangles that have lost their area by that, and orders the rest.
func reindex(u *use, forCodec bool) (dropped int) {
	g, targets, oldCount := u.Geometry, u.Targets, u.VertexCount()
	g.Faces = nil
	if len(targets) > 0 { // A stream stands in for the targets while the vertices move.
		g.Streams, g.Targets = append(g.Streams, morphClasses(targets, oldCount)), nil
	}
	if g.Mode == scene.Points {
		gather(g, orderPoints(g, &u.box))
		g.Indices = nil
	} else if mesh.Weld(g); g.Mode == scene.Triangles {
		dropped = dropCollapsed(g)
		gather(g, orderTriangles(g, forCodec, !blends(u)))
	}
	if last := len(g.Streams) - 1; len(targets) > 0 {
		g.Streams, g.Targets = g.Streams[:last], followClasses(targets, g.Streams[last].Values, oldCount)
	}
	return dropped
}

// blends tells whether the order of the geometry's parts may show.
func blends(u *use) bool {
	for m := range u.materials {
		if m.Alpha == scene.AlphaBlend {
			return true
		}
	}
	return false
}

// dropCollapsed leaves one triangle at least, as glTF has no empty primitive.
func dropCollapsed(g *scene.Geometry) (dropped int) {
	kept, all := 0, len(g.Indices)
	for block := range slices.Chunk(g.Indices, blockSize) {
		kept += copyWhole(g.Indices[kept:], block)
	}
	g.Indices = g.Indices[:max(kept, 3)]
	return (all - len(g.Indices)) / 3
}

//go:noinline
func copyWhole(dst, indices []uint32) (copied int) {
	for ; len(indices) >= 3; indices = indices[3:] {
		if a, b, c := indices[0], indices[1], indices[2]; a != b && b != c && c != a {
			dst[copied], dst[copied+1], dst[copied+2] = a, b, c
			copied += 3
		}
	}
	return copied
}

// gather makes the listed vertices the geometry's.
func gather(g *scene.Geometry, vertices []uint32) {
	for i := range g.Streams {
		stream := &g.Streams[i]
		values := make([]float32, len(vertices)*stream.Width)
		for at := 0; at < len(vertices); at += blockSize {
			gatherBlock(values[at*stream.Width:], stream.Values, stream.Width, vertices[at:min(at+blockSize, len(vertices))])
		}
		stream.Values = values
	}
}

//go:noinline
func gatherBlock(dst, values []float32, width int, vertices []uint32) {
	for i, vertex := range vertices {
		for k, value := range values[int(vertex)*width:][:width] {
			dst[i*width+k] = value
		}
	}
}

// A class is written as two numbers, since one float32 cannot count past 16 million.
const classBase = 1 << 16

// morphClasses gives each vertex the first one that all targets move the same way, as told by a 64-bit hash.
func morphClasses(targets []scene.Target, vertexCount int) scene.Stream {
	hashes := make([]uint64, vertexCount)
	for t := range targets {
		for semantic, offsets := range targets[t].Offsets() {
			for i := 0; i < len(*offsets); i += 3 {
				if offset, hash := (*offsets)[i:i+3], &hashes[targets[t].Vertices[i/3]]; !isZero(offset) {
					*hash = hashValues(hashValues(*hash, []float32{float32(t), float32(semantic)}), offset)
				}
			}
		}
	}
	firsts, classes := map[uint64]int{}, make([]float32, 0, 2*vertexCount)
	for vertex, hash := range hashes {
		first, known := firsts[hash]
		if !known {
			first, firsts[hash] = vertex, vertex
		}
		classes = append(classes, float32(first/classBase), float32(first%classBase))
	}
	return scene.Stream{Semantic: scene.Custom, Width: 2, Values: classes}
}

func isZero(values []float32) bool {
	return !slices.ContainsFunc(values, func(value float32) bool { return value != 0 })
}

// followClasses gives each new vertex the offsets of the old one that its class names, unless they are zero.
func followClasses(targets []scene.Target, classes []float32, oldCount int) []scene.Target {
	// The new vertices of each class are a linked list, counted from 1.
	heads, links := make([]uint32, oldCount), make([]uint32, len(classes)/2)
	for vertex := range links {
		head := &heads[int(classes[2*vertex])*classBase+int(classes[2*vertex+1])]
		links[vertex], *head = *head, uint32(vertex+1)
	}
	var moves []uint64 // a new vertex, and its place in the old target
	for t := range targets {
		old, target := targets[t], &targets[t]
		moves = moves[:0]
		for i, vertex := range old.Vertices {
			moved := func(offsets []float32) bool { return len(offsets) > 0 && !isZero(offsets[3*i:][:3]) }
			if moved(old.Positions) || moved(old.Normals) || moved(old.Tangents) {
				for link := heads[vertex]; link > 0; link = links[link-1] {
					moves = append(moves, uint64(link-1)<<32|uint64(i))
				}
			}
		}
		slices.Sort(moves)
		*target = scene.Target{Vertices: make([]uint32, len(moves))}
		places := make([]uint32, len(moves))
		for i, move := range moves {
			target.Vertices[i], places[i] = uint32(move>>32), uint32(move)
		}
		for semantic, offsets := range old.Offsets() {
			if !isZero(*offsets) {
				*target.Offsets()[semantic] = make([]float32, 3*len(places))
				gatherBlock(*target.Offsets()[semantic], *offsets, 3, places)
			}
		}
	}
	return targets
}
