package mesh

import (
	"math"
	"math/bits"
	"slices"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// Weld merges the vertices that are equal in every stream, and drops those that no index uses.
// The rest are put in order of first use. The geometry must have no morph targets.
func Weld(g *scene.Geometry) {
	count, indices := g.VertexCount(), g.EnsureIndices()
	w := welder{
		streams: g.Streams,
		table:   make([]int32, 1<<bits.Len(uint(count+count/2))),
		welded:  make([]int32, count),
		kept:    make([]int32, 0, count),
	}
	inBlocks(len(indices), func(from, to int) {
		for i, vertex := range indices[from:to] {
			if w.welded[vertex] == 0 {
				w.welded[vertex] = w.find(int(vertex))
			}
			indices[from+i] = uint32(w.welded[vertex] - 1)
		}
	})
	// Fresh memory is dear in WebAssembly, and vertices that stay in order only ever move down.
	inOrder := slices.IsSorted(w.kept)
	for i := range g.Streams {
		stream := &g.Streams[i]
		if inOrder {
			stream.Values = closeGaps(stream.Values, stream.Width, w.kept)
			continue
		}
		source := column{values: stream.Values, width: stream.Width, count: uint32(count)}
		stream.Values = source.gather(w.kept)
	}
}

func closeGaps(values []float32, width int, kept []int32) []float32 {
	inBlocks(len(kept), func(from, to int) {
		for from < to {
			end := from + 1
			for end < to && kept[end] == kept[end-1]+1 {
				end++
			}
			copy(values[from*width:end*width], values[int(kept[from])*width:])
			from = end
		}
	})
	return values[:len(kept)*width]
}

type welder struct {
	streams []scene.Stream
	table   []int32 // open addressing; 1 + a new vertex
	welded  []int32 // for each old vertex, 1 + its new one
	kept    []int32 // for each new vertex, its old one
}

func (w *welder) find(vertex int) int32 {
	var hash uint32
	for i := range w.streams {
		s := &w.streams[i]
		hash = hashValues(hash, s.Values[vertex*s.Width:][:s.Width])
	}
	mask := uint32(len(w.table) - 1)
	for slot := hash & mask; ; slot = (slot + 1) & mask {
		if w.table[slot] == 0 {
			w.kept = append(w.kept, int32(vertex))
			w.table[slot] = int32(len(w.kept))
			return w.table[slot]
		}
		if w.equal(vertex, int(w.kept[w.table[slot]-1])) {
			return w.table[slot]
		}
	}
}

func (w *welder) equal(a, b int) bool {
	for i := range w.streams {
		s := &w.streams[i]
		if !sameValues(s.Values[a*s.Width:][:s.Width], s.Values[b*s.Width:][:s.Width]) {
			return false
		}
	}
	return true
}

// sameValues takes -0 for 0, and one NaN for another, or vertices with a NaN would pile up in one slot.
func sameValues(a, b []float32) bool {
	for i, x := range a {
		if y := b[i]; x != y && (isNumber(x) || isNumber(y)) {
			return false
		}
	}
	return true
}

func isNumber(x float32) bool { return x >= 0 || x < 0 }

// hashValues gives the same hash to whatever sameValues takes for equal.
func hashValues(hash uint32, values []float32) uint32 {
	for _, value := range values {
		if value > 0 || value < 0 {
			hash ^= math.Float32bits(value)
		}
		hash = (hash ^ hash>>15 + 1) * 0x9E3779B1
	}
	return hash ^ hash>>16
}
