package simplify

// keepsTopology refuses a collapse that would pinch the surface, close a hole, or leave nothing of a piece or
// of a material. It leaves the fan of the far point in farFan.
func (c *collapser) keepsTopology(p int32, sp *spoke) bool {
	here, there := &c.points[p], &c.points[sp.to]
	isTetrahedron := here.triangles == 3 && there.triangles == 3 && len(c.spokes) == 3
	if left := here.triangles + there.triangles - 2*sp.triangles; left > 4*maxTriangles || left == 0 || isTetrahedron {
		return false
	}
	for _, at := range sp.near {
		if c.sheets[c.wedges[c.corners[at].wedge].sheet].remaining <= int(sp.triangles) {
			return false
		}
	}
	// The only neighbours that both points may have are the tips of the triangles between them.
	c.farFan, c.tips = c.surface.fan(c.farFan[:0], sp.to), c.tips[:0]
	for _, at := range c.farFan {
		second, third := others(at)
		if a, b := c.corners[second].point, c.corners[third].point; a == p || b == p {
			c.tips = append(c.tips, a^b^p)
		}
	}
	for _, tip := range c.tips {
		if c.points[tip].triangles <= count(c.tips, tip) {
			return false
		}
	}
	for _, at := range c.farFan {
		second, third := others(at)
		a, b := c.corners[second].point, c.corners[third].point
		if c.spokeTo(a) != nil && count(c.tips, a) == 0 || c.spokeTo(b) != nil && count(c.tips, b) == 0 {
			return false
		}
	}
	return true
}

func count(points []int32, p int32) (times int32) {
	for _, other := range points {
		if other == p {
			times++
		}
	}
	return times
}

// keepsFacing tells whether a fan's point can go to a place without turning a triangle over, or nearly so.
// Triangles that have the point `merged` do not count.
func (s *surface) keepsFacing(fan []int32, merged int32, to vec) bool {
	const leastCosine = 0.25
	for _, at := range fan {
		second, third := others(at)
		a, b := s.corners[second].point, s.corners[third].point
		if a == merged || b == merged {
			continue
		}
		start := s.points[a].at
		base := s.points[b].at.sub(start)
		before, after := base.cross(s.points[s.corners[at].point].at.sub(start)), base.cross(to.sub(start))
		was, is, agreement := before.dot(before), after.dot(after), before.dot(after)
		// A needle faces nowhere: one that is there may become anything, and no other may become one.
		if needle := 1e-10 * squared(base.dot(base)); was > needle && (is <= needle || agreement <= 0 || squared(agreement) < leastCosine*leastCosine*was*is) {
			return false
		}
	}
	return true
}

func (m move) kept() int {
	if m.keepsShading {
		return normalChannels
	}
	return 0
}

func (c *collapser) moveOf(w int32) *move {
	for i := range c.moves {
		if c.moves[i].from == w {
			return &c.moves[i]
		}
	}
	return nil
}

func (c *collapser) listWedges() {
	c.moves = c.moves[:0]
	for _, at := range c.star.fan {
		if w := c.corners[at].wedge; c.moveOf(w) == nil {
			c.moves = append(c.moves, move{from: w})
		}
	}
}

// matchWedges finds the wedge at the far end of a spoke for each at this end. There is none if the spoke
// leaves a seam, and so seams only ever shorten along themselves.
func (c *collapser) matchWedges(sp *spoke) bool {
	near, far := c.corners[sp.near[0]].wedge, c.corners[sp.far[0]].wedge
	otherNear, otherFar := c.corners[sp.near[1]].wedge, c.corners[sp.far[1]].wedge
	kind, otherKind := c.wedges[near].kind, c.wedges[otherNear].kind
	if kind == otherKind && c.wedges[far].kind != c.wedges[otherFar].kind {
		return false
	}
	for i := range c.moves {
		m := &c.moves[i]
		switch own := c.wedges[m.from].kind; {
		case m.from == near, m.from != otherNear && own == kind:
			m.to = far
		case own == otherKind:
			m.to = otherFar
		default:
			return false
		}
		m.keepsShading = m.from != near && m.from != otherNear
	}
	return true
}

// apply hands what a wedge has gathered to the one that takes its place.
func (c *collapser) apply(m *move, step vec) {
	from, own := &c.wedges[m.from], c.channelsOf(m.from)
	for i := 0; i < len(c.farFan) && m.keepsShading; i++ {
		if w := c.corners[c.farFan[i]].wedge; c.wedges[w].kind == c.wedges[m.to].kind && shadeAlike(own, c.channelsOf(w)) {
			m.to, m.keepsShading = w, false
		}
	}
	to, other := &c.wedges[m.to], c.channelsOf(m.to)
	moveWedge(&from.looks, own, other, m.kept(), step)
	if m.keepsShading {
		from.kind, from.body = to.kind, to.body
		return
	}
	to.looks.add(&from.looks)
	for k := range own {
		a, b := &own[k], &other[k]
		b.x, b.y, b.z, b.offset = b.x+a.x, b.y+a.y, b.z+a.z, b.offset+a.offset
	}
}

// shadeAlike tells whether two wedges have normals within about three degrees.
func shadeAlike(a, b []channel) bool {
	first := vec{float64(a[0].value), float64(a[1].value), float64(a[2].value)}
	return first.dot(vec{float64(b[0].value), float64(b[1].value), float64(b[2].value)}) >= 0.9986*first.dot(first)
}
