package optimize

// alongStrip chooses the last vertex of the rim that has triangles left, and its neighbour there.
func (o *orderer) alongStrip() (pivot, entry uint32) {
	for i := len(o.rim) - 1; i >= 0; i-- {
		if o.vertices[o.rim[i]].left > 0 {
			return o.rim[i], o.rim[max(i-1, 1-i)]
		}
	}
	return none, none
}

// withinCache follows Tipsify (Sander, Nehab and Barczak, 2007).
func (o *orderer) withinCache() uint32 {
	for _, vertex := range o.rim {
		if v := &o.vertices[vertex]; o.clock-v.loaded > cacheSize {
			v.loaded, o.clock, o.recent = o.clock, o.clock+1, append(o.recent, vertex)
		}
	}
	pivot, best := uint32(none), -1
	for _, vertex := range o.rim {
		v := &o.vertices[vertex]
		age := int(o.clock - v.loaded)
		if age+2*int(v.left) > cacheSize {
			age = 0
		}
		if v.left > 0 && age > best {
			pivot, best = vertex, age
		}
	}
	return pivot
}

// restart goes back to the latest vertex with triangles left. With none, the part is finished, and the next is
// one that touches its end, or else the first that is left.
func (o *orderer) restart(unseen *uint32) uint32 {
	for len(o.recent) > 0 {
		vertex := o.recent[len(o.recent)-1]
		if o.recent = o.recent[:len(o.recent)-1]; o.vertices[vertex].left > 0 {
			return vertex
		}
	}
	const lookBack, maxTwins = 8, 16
	for i := len(o.kept) - 1; o.twins != nil && i >= max(len(o.kept)-lookBack, 0); i-- {
		for twin, tries := o.twins[o.kept[i]], 0; twin != o.kept[i] && tries < maxTwins; twin, tries = o.twins[twin], tries+1 {
			if o.vertices[twin].left > 0 {
				return twin
			}
		}
	}
	for o.vertices[*unseen].left == 0 {
		*unseen++
	}
	return *unseen
}

// twinsOf links the vertices at each position into a ring.
func twinsOf(positions []float32) []uint32 {
	twins, firsts := make([]uint32, len(positions)/3), make(map[uint64]uint32, len(positions)/9)
	for i := range twins {
		vertex, hash := uint32(i), hashValues(0, positions[3*i:][:3])
		if first, known := firsts[hash]; known {
			twins[vertex], twins[first] = twins[first], vertex
		} else {
			twins[vertex], firsts[hash] = vertex, vertex
		}
	}
	return twins
}
