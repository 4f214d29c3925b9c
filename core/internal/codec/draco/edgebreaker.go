package draco

// Edgebreaker describes a surface with one symbol for each triangle. Decoding grows patches: a symbol says
// how the next triangle joins the gate, which is one open edge of the newest patch.
const (
	closeFan  = iota // C: it also takes the next open edge, which closes the fan of the vertex between them
	joinTwo          // S: it joins two gates
	turnLeft         // L: it brings a new vertex, and its left edge stays open
	turnRight        // R: likewise, on the right
	newPatch         // E: it stands alone
)

// How the symbols are coded.
const (
	standardSymbols = 0
	valenceSymbols  = 2
)

// The valence coder has a run of symbols for each number of edges at the gate's vertex.
const leastValence, mostValence = 2, 7

// A handle is where a patch joins itself: an edge of one triangle is the second gate of a later joinTwo.
// Triangles are counted as the encoder did, from the last.
type handle struct {
	source, join int
	onRight      bool
}

// grower builds a surface from its symbols. While it works, only the two outer corners of a vertex's fan
// are sure to name that vertex; label puts the others right. Joining two vertices so takes constant time.
type grower struct {
	surface
	symbols, grown int
	gates          []int32 // the corner opposite each
	handles        []handle
	handleGates    map[int]int32
	joined         []int32 // vertices that became part of another

	plain     packedBits
	byValence [][]int32 // nil for standard symbols; each run is read from its end
	valence   []int32
	context   int
}

func (d *decoder) readEdgebreaker() {
	coding, vertices, faces, layers := d.byte(), d.count(), d.count(), d.byte()
	g := &grower{symbols: d.count(), handleGates: map[int]int32{}, context: -1}
	joins := d.count()
	// A closed patch, which has four triangles or more, ends with one that has no symbol.
	if faces < g.symbols || faces > g.symbols+g.symbols/3 || joins > g.symbols || vertices > 3*faces {
		d.damaged(partTriangles)
	}
	g.readHandles(d.input)
	if coding == standardSymbols {
		if g.plain.data = d.take(d.count()); (g.symbols+7)/8 > len(g.plain.data) {
			d.damaged(partTriangles)
		}
	} else if coding != valenceSymbols {
		d.damaged(partTriangles)
	}
	closed := d.readFlags()
	seams := make([]flags, layers)
	for i := range seams {
		seams[i] = d.readFlags()
	}
	if coding == valenceSymbols {
		g.readValenceRuns(d.input)
	}
	if !d.afford(faces, 48) || !d.afford(vertices+joins, 16) {
		return
	}
	g.vertex, g.opposite = make([]int32, firstCorner+4*faces), make([]int32, firstCorner+4*faces)
	g.leftmost, g.valence = make([]int32, 1, 1+vertices+joins), make([]int32, 1+vertices+joins)
	sound := true
	for sound && g.grown < g.symbols {
		sound = g.grow(min(g.grown+block, g.symbols))
	}
	sound = sound && g.closePatches(&closed)
	if sound && layers == 0 {
		g.fillGaps()
	}
	if !sound || !g.label() {
		d.damaged(partTriangles)
		return
	}
	d.surface = &g.surface
	d.cutLayers(seams)
	d.numberPoints()
}

func (g *grower) readHandles(in *input) {
	count := in.count()
	if !in.has(count, 2) {
		return
	}
	g.handles = make([]handle, count)
	source := 0
	for i := range g.handles {
		source += in.count()
		g.handles[i] = handle{source: source, join: source - in.count()}
		if source >= g.symbols || g.handles[i].join < 0 {
			in.damaged(partTriangles)
			return
		}
	}
	if sides := in.take((count + 7) / 8); in.err == nil {
		for i := range g.handles {
			g.handles[i].onRight = sides[i/8]>>(i%8)&1 == 1
		}
	}
}

func (g *grower) readValenceRuns(in *input) {
	g.byValence = make([][]int32, mostValence-leastValence+1)
	unread := g.symbols
	for i := range g.byValence {
		count := in.count()
		if unread -= count; unread < 0 {
			break
		}
		g.byValence[i] = in.readNumbers(count, 1)
	}
	if unread < 0 || unread > 1 { // The first symbol is not stored.
		in.damaged(partTriangles)
	}
}

// nextSymbol returns -1 if there is none.
func (g *grower) nextSymbol() int32 {
	switch {
	case g.byValence == nil:
		code := g.plain.peek()
		if code&1 == 0 {
			g.plain.at++
			return closeFan
		}
		g.plain.at += 3
		return joinTwo + int32(code>>1&3)
	case g.context < 0:
		return newPatch
	}
	run := g.byValence[g.context]
	if len(run) == 0 {
		return -1
	}
	g.byValence[g.context] = run[:len(run)-1]
	return run[len(run)-1]
}

// grow adds triangles until there are `end`. The first corner of each is opposite the next gate.
func (g *grower) grow(end int) bool {
	for ; g.grown < end; g.grown++ {
		c, symbol := int32(firstCorner+4*g.grown), g.nextSymbol()
		sound := false
		switch {
		case symbol == newPatch:
			sound = g.startPatch(c)
		case len(g.gates) == 0:
		case symbol == closeFan:
			sound = g.closeFan(c)
		case symbol == turnRight:
			sound = g.turn(c + 2)
		case symbol == turnLeft:
			sound = g.turn(c + 1)
		case symbol == joinTwo:
			sound = g.joinTwo(c)
		}
		if !sound {
			return false
		}
		g.gates[len(g.gates)-1] = c
		g.context = int(min(max(g.valence[g.vertex[c+1]], leastValence), mostValence)) - leastValence
		for last := len(g.handles) - 1; last >= 0 && g.handles[last].source == g.symbols-1-g.grown; last-- {
			gate := c + 2
			if g.handles[last].onRight {
				gate = c + 1
			}
			g.handleGates[g.handles[last].join], g.handles = gate, g.handles[:last]
		}
	}
	return true
}

// glue makes the edges opposite an old corner and a new one the same edge, if the old is still open.
func (g *grower) glue(old, c int32) bool {
	open := old >= firstCorner && g.opposite[old] == 0
	g.opposite[old], g.opposite[c] = c, old
	return open
}

// addVertex gives a corner a vertex of its own, if the declared number allows.
func (g *grower) addVertex(c int32) bool {
	v := len(g.leftmost)
	if v == len(g.valence) {
		return false
	}
	g.leftmost = append(g.leftmost, c)
	g.vertex[c], g.valence[v] = int32(v), 2
	return true
}

func (g *grower) startPatch(c int32) bool {
	g.gates = append(g.gates, c)
	return g.addVertex(c) && g.addVertex(c+1) && g.addVertex(c+2)
}

func (g *grower) turn(tip int32) bool {
	gate := g.gates[len(g.gates)-1]
	right, left := g.vertex[previous(gate)], g.vertex[next(gate)]
	g.vertex[next(tip)], g.vertex[previous(tip)] = right, left
	g.leftmost[right] = next(tip)
	g.valence[right]++
	g.valence[left]++
	return g.glue(gate, tip) && g.addVertex(tip)
}

// nextOpen returns the corner opposite the open edge that follows the one opposite c.
func (g *grower) nextOpen(c int32) int32 { return next(g.leftmost[g.vertex[next(c)]]) }

func (g *grower) closeFan(c int32) bool {
	gate := g.gates[len(g.gates)-1]
	other := g.nextOpen(gate)
	return g.bridge(c, g.vertex[next(gate)], g.vertex[next(other)], g.vertex[previous(gate)]) &&
		g.glue(gate, c+1) && g.glue(other, c+2)
}

// bridge sets the vertices of a triangle whose only new edge is the one opposite c.
func (g *grower) bridge(c, tip, from, to int32) bool {
	g.vertex[c], g.vertex[c+1], g.vertex[c+2] = tip, from, to
	g.leftmost[to] = c + 2
	g.valence[from]++
	g.valence[to]++
	return tip != from && tip != to
}

func (g *grower) joinTwo(c int32) bool {
	last := len(g.gates) - 1
	second := g.gates[last]
	if gate, isHandle := g.handleGates[g.symbols-1-g.grown]; isHandle {
		g.gates[last] = gate
	} else if g.gates = g.gates[:last]; last == 0 {
		return false
	}
	first := g.gates[len(g.gates)-1]
	kept, gone := g.vertex[previous(first)], g.vertex[next(second)]
	if kept == gone || !g.bridge(c, kept, g.vertex[next(first)], g.vertex[previous(second)]) {
		return false
	}
	g.valence[kept] += g.valence[gone]
	g.leftmost[kept], g.leftmost[gone] = g.leftmost[gone], 0
	g.vertex[g.leftmost[kept]] = kept
	g.joined = append(g.joined, gone)
	return g.glue(first, c+2) && g.glue(second, c+1)
}

// closePatches adds the last triangle of every patch that the encoder began away from any border.
func (g *grower) closePatches(closed *flags) bool {
	c := int32(firstCorner + 4*g.grown)
	for i := len(g.gates) - 1; i >= 0; i-- {
		if !closed.next() {
			continue
		}
		second := g.nextOpen(g.gates[i])
		third := g.nextOpen(second)
		if int(c) == len(g.vertex) || !g.glue(g.gates[i], c) || !g.glue(second, c+1) || !g.glue(third, c+2) {
			return false
		}
		c += 4
	}
	return int(c) == len(g.vertex)
}

// fillGaps moves the last vertices into the places of those that were joined to others. This is how the
// points of a mesh without layers are numbered.
func (g *grower) fillGaps() {
	last := int32(len(g.leftmost) - 1)
	for _, gap := range g.joined {
		for last > gap && g.leftmost[last] == 0 {
			last--
		}
		if last > gap {
			g.leftmost[gap], g.leftmost[last] = g.leftmost[last], 0
		}
	}
}
