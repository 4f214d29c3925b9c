package draco

// The traversals that put the values of an attribute in order.
const (
	depthFirst = iota
	bestPredictedFirst
)

// An order is the sequence in which a traversal meets the vertices of a surface. Attributes store their
// values in it, and those on the same surface share it.
type order struct {
	*surface
	corners []int32 // by value: where the traversal met its vertex
	valueOf []int32 // by vertex

	parallelograms [][3]int32 // by value, once made
}

// valueAt returns the place of a corner's value.
func (o *order) valueAt(c int32) int32 { return o.valueOf[o.vertex[c]] }

// unmet is the value of a vertex that comes later than any other.
const unmet = 1<<31 - 1

type walker struct {
	*order
	done []bool // by triangle
	// pending holds corners through whose opposite edge to enter a triangle; the lower the rank, the sooner.
	pending [3][]int32
	rank    int
	seen    []bool // by vertex: a triangle that could predict it is pending
}

func (s *surface) orderBy(traversal int) *order {
	if s.orders[traversal] != nil {
		return s.orders[traversal]
	}
	o := &order{surface: s, corners: make([]int32, 0, len(s.border)-1), valueOf: make([]int32, len(s.border))}
	for v := range o.valueOf {
		o.valueOf[v] = unmet
	}
	w := walker{order: o, done: make([]bool, len(s.vertex)/4)}
	w.done[0] = true
	advance := w.spiral
	if traversal == bestPredictedFirst {
		advance, w.seen = w.advanceByRank, make([]bool, len(s.border))
	}
	for triangle := range w.done {
		if w.done[triangle] {
			continue
		}
		start := int32(4 * triangle)
		w.meet(start + 1)
		w.meet(start + 2)
		w.push(start, 0)
		for c := w.pop(); c != 0; c = w.pop() {
			advance(c)
		}
	}
	s.orders[traversal] = o
	return o
}

// meet tells whether the vertex of a corner is new, and if so gives it the next value.
func (o *order) meet(c int32) bool {
	value := &o.valueOf[o.vertex[c]]
	if *value != unmet {
		return false
	}
	*value, o.corners = int32(len(o.corners)), append(o.corners, c)
	return true
}

func (w *walker) push(c int32, rank int) {
	w.pending[rank], w.rank = append(w.pending[rank], c), min(w.rank, rank)
}

// pop returns the next corner whose triangle is not done, or 0.
func (w *walker) pop() int32 {
	for w.rank < len(w.pending) {
		stack := w.pending[w.rank]
		if len(stack) == 0 {
			w.rank++
			continue
		}
		c := stack[len(stack)-1]
		if w.pending[w.rank] = stack[:len(stack)-1]; !w.done[c>>2] {
			return c
		}
	}
	return 0
}

// spiral goes from triangle to triangle, to the right where it can, for one block at most.
func (w *walker) spiral(c int32) {
	done, opposite, vertex, border := w.done, w.opposite, w.vertex, w.border
	for range block {
		done[c>>2] = true
		right := opposite[next(c)]
		if w.meet(c) && !border[vertex[c]] {
			c = right
			continue
		}
		switch left := opposite[previous(c)]; {
		case !done[right>>2]:
			if c = right; !done[left>>2] {
				w.push(left, 0)
			}
		case !done[left>>2]:
			c = left
		default:
			return
		}
	}
	w.push(c, 0)
}

// advanceByRank prefers triangles that bring no vertex, and then those whose vertex two triangles predict.
func (w *walker) advanceByRank(c int32) {
	w.done[c>>2] = true
	w.meet(c)
	for _, side := range [2]int32{w.opposite[previous(c)], w.opposite[next(c)]} {
		if w.done[side>>2] {
			continue
		}
		switch v := w.vertex[side]; {
		case w.valueOf[v] != unmet:
			w.push(side, 0)
		case w.seen[v]:
			w.push(side, 1)
		default:
			w.seen[v] = true
			w.push(side, 2)
		}
	}
}
