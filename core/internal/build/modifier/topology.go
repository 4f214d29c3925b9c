package modifier

// A topology tells how the faces of a mesh join. A corner also stands for the edge from it to the next corner.
type topology struct {
	corners    []int32
	face       []int32 // of each corner
	next, prev []int32
	edge       []int32 // of each corner
	// twin is the corner that runs the other way along the same edge, or -1 unless there is just that one.
	twin        []int32
	first, uses []int32 // for each edge, a corner on it, and how many there are
}

func (m *Mesh) topology() *topology { return newTopology(m.Corners, m.Ends, m.PointCount()) }

func newTopology(corners, ends []int32, points int) *topology {
	count := len(corners)
	t := &topology{
		corners: corners, face: make([]int32, count), next: make([]int32, count), prev: make([]int32, count),
		edge: make([]int32, count), twin: make([]int32, count),
		first: make([]int32, 0, count/2+count/16), uses: make([]int32, 0, count/2+count/16),
	}
	start := int32(0)
	for face, end := range ends {
		for corner := start; corner < end; corner++ {
			t.face[corner], t.next[corner], t.prev[corner] = int32(face), corner+1, corner-1
		}
		t.next[end-1], t.prev[start], start = start, end-1, end
	}
	t.numberEdges(points)
	return t
}

// ends returns the points at which a corner's edge starts and ends.
func (t *topology) ends(corner int32) (from, to int32) {
	return t.corners[corner], t.corners[t.next[corner]]
}

// numberEdges visits the corners by their edge's lower point. Among those the higher point tells the edge, so no
// hash table is needed.
func (t *topology) numberEdges(points int) {
	// Until a corner is visited, its twin links it to the next corner of its lower point.
	heads := make([]int32, points)
	for corner := int32(len(t.corners)) - 1; corner >= 0; corner-- {
		low := min(t.corners[corner], t.corners[t.next[corner]])
		t.twin[corner], heads[low] = heads[low], corner+1
	}
	edgeTo := make([]int32, points) // 1 + the latest edge with that higher point
	for _, link := range heads {
		for known := int32(len(t.first)); link != 0; {
			corner := link - 1
			link, t.twin[corner] = t.twin[corner], -1
			high := max(t.corners[corner], t.corners[t.next[corner]])
			if edgeTo[high] <= known {
				t.first, t.uses = append(t.first, corner), append(t.uses, 0)
				edgeTo[high] = int32(len(t.first))
			}
			t.addUse(edgeTo[high]-1, corner)
		}
	}
}

func (t *topology) addUse(edge, corner int32) {
	t.edge[corner] = edge
	t.uses[edge]++
	switch first := t.first[edge]; {
	case t.uses[edge] == 2 && t.corners[first] != t.corners[corner]:
		t.twin[first], t.twin[corner] = corner, first
	case t.uses[edge] == 3 && t.twin[first] >= 0:
		t.twin[t.twin[first]], t.twin[first] = -1, -1
	}
}

// eachFan visits each run of corners around a point that no cut separates, counter-clockwise. Edges without a twin
// are cuts, and so is any for which isCut, if given, is true on either side. A closed fan starts at its lowest corner.
func (t *topology) eachFan(isCut func(corner int32) bool, visit func(fan []int32, closed bool)) {
	across := t.twin
	if isCut != nil {
		across = make([]int32, len(t.twin))
		for corner, twin := range t.twin {
			switch {
			case twin < 0:
				across[corner] = -1
			case int(twin) < corner:
			case isCut(int32(corner)) || isCut(twin):
				across[corner], across[twin] = -1, -1
			default:
				across[corner], across[twin] = twin, int32(corner)
			}
		}
	}
	seen := make([]bool, len(across))
	var fan []int32
	for _, closed := range []bool{false, true} {
		for start := range across {
			if seen[start] || !closed && across[start] >= 0 {
				continue
			}
			fan = fan[:0]
			for corner := int32(start); corner >= 0 && !seen[corner]; corner = across[t.prev[corner]] {
				fan, seen[corner] = append(fan, corner), true
			}
			visit(fan, closed)
		}
	}
}
