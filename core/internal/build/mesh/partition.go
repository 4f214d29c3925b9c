package mesh

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// Partition divides a geometry by a key for each of its triangles, lines or points. If all keys are the same,
// the one piece is the geometry itself.
func Partition(g *scene.Geometry, keys []int) map[int]*scene.Geometry {
	if len(keys) > 0 && slices.Equal(keys[1:], keys[:len(keys)-1]) {
		return map[int]*scene.Geometry{keys[0]: g}
	}
	corners, indices := g.Mode.Corners(), map[int][]uint32{}
	for i, key := range keys {
		indices[key] = append(indices[key], g.EnsureIndices()[i*corners:][:corners]...)
	}
	pieces := make(map[int]*scene.Geometry, len(indices))
	for key, own := range indices {
		pieces[key] = pieceOf(g, own)
	}
	return pieces
}

// pieceOf returns the geometry of some indices, with just the vertices that they use.
func pieceOf(g *scene.Geometry, indices []uint32) *scene.Geometry {
	kept := slices.Compact(slices.Sorted(slices.Values(indices)))
	piece := &scene.Geometry{Mode: g.Mode, Indices: indices}
	for i, vertex := range indices {
		place, _ := slices.BinarySearch(kept, vertex)
		indices[i] = uint32(place)
	}
	for _, stream := range g.Streams {
		values := make([]float32, len(kept)*stream.Width)
		for place, vertex := range kept {
			if at := int(vertex) * stream.Width; at < len(stream.Values) {
				copy(values[place*stream.Width:][:stream.Width], stream.Values[at:])
			}
		}
		stream.Values = values
		piece.Streams = append(piece.Streams, stream)
	}
	for _, target := range g.Targets {
		var own scene.Target
		for entry, vertex := range target.Vertices {
			place, found := slices.BinarySearch(kept, vertex)
			if !found {
				continue
			}
			own.Vertices = append(own.Vertices, uint32(place))
			for kind, offsets := range target.Offsets() {
				if *offsets != nil {
					*own.Offsets()[kind] = append(*own.Offsets()[kind], (*offsets)[entry*3:][:3]...)
				}
			}
		}
		piece.Targets = append(piece.Targets, own)
	}
	return piece
}
