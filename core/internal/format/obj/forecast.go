package obj

import "github.com/meshferry/meshferry/core/internal/build/plain"

// A forecast makes room in lists for the rest of a file, at the rate they grew during the last chunk.
// Growing step by step would touch three times the memory, which takes longer than the parsing; room that
// stays unused is never touched.
type forecast[T any] struct {
	lists   []*[]T
	lengths []int
}

// Past this many items, a list doubles instead. WebAssembly has only 4 GiB of addresses.
const longestForecast = 1 << 24

func newForecast[T any](lists ...*[]T) forecast[T] {
	return forecast[T]{lists, make([]int, len(lists))}
}

func (f forecast[T]) update(chunksLeft float64) {
	const margin = 1.2
	for i, list := range f.lists {
		grown := margin * float64(len(*list)-f.lengths[i])
		f.lengths[i] = len(*list)
		if float64(cap(*list)-len(*list)) < grown*min(chunksLeft, 1) {
			*list = plain.Room(*list, int(min(grown*chunksLeft, longestForecast)))
		}
	}
}
