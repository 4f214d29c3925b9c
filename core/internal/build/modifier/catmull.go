package modifier

// A sharpness is the number of levels for which an edge or a point stays sharp. This one never wears off.
const everSharp = 10

func worn(sharpness float32) float32 {
	if sharpness >= everSharp {
		return sharpness
	}
	return max(sharpness-1, 0)
}

// A cage is the faces and creases of one level of a Catmull-Clark surface, with the semi-sharp creases of DeRose,
// Kass and Truong. The points of the next level are those of this one, then one for each edge, then one for each face.
type cage struct {
	*topology
	faceEnds                      []int32
	points                        int
	edgeSharpness, pointSharpness []float32
	stars                         []star
}

// A star is the edges at a point.
type star struct {
	edges     int32
	now, next crease // at this level and the one after
	// fading is the mean sharpness of what is sharp now but not at the next level.
	fading float32
}

// A crease is the sharp edges at a point. With two the point follows their curve, and with more it stays put.
type crease struct {
	count int32
	ends  [2]int32
}

func (c *crease) add(end int32) {
	c.ends[c.count%2] = end
	c.count++
}

const pinned = 3 // sharp edges

// newCage takes the sharpness of each corner's edge and of each point, which it keeps.
func newCage(t *topology, ends []int32, edgeSharpness func(corner int32) float32, pointSharpness []float32) *cage {
	c := &cage{
		topology: t, faceEnds: ends, points: len(pointSharpness), pointSharpness: pointSharpness,
		edgeSharpness: make([]float32, len(t.first)), stars: make([]star, len(pointSharpness)),
	}
	fading := make([]float32, c.points)
	for edge, corner := range t.first {
		sharpness := float32(everSharp)
		if twin := t.twin[corner]; twin >= 0 {
			sharpness = max(edgeSharpness(corner), edgeSharpness(twin))
		}
		c.edgeSharpness[edge] = sharpness
		from, to := t.ends(corner)
		for range 2 {
			s := &c.stars[from]
			if s.edges++; sharpness > 0 {
				if s.now.add(to); sharpness > 1 {
					s.next.add(to)
				} else {
					s.fading, fading[from] = s.fading+sharpness, fading[from]+1
				}
			}
			from, to = to, from
		}
	}
	for point, sharpness := range pointSharpness {
		s := &c.stars[point]
		if s.edges == 0 || sharpness > 1 {
			s.now.count, s.next.count = pinned, pinned
		} else if sharpness > 0 {
			s.now.count, s.fading, fading[point] = pinned, s.fading+sharpness, fading[point]+1
		}
		s.fading /= max(fading[point], 1)
	}
	return c
}

// isFading tells whether some crease will yet wear off.
func (c *cage) isFading() bool {
	for _, list := range [][]float32{c.edgeSharpness, c.pointSharpness} {
		for _, sharpness := range list {
			if sharpness > 0 && sharpness < everSharp {
				return true
			}
		}
	}
	return false
}

// eachQuarter visits the quads of the next level, one for each corner. A quad's corners are at the old corner, on its
// edge, in the middle and on the edge before, and `slots` says which is which: a quad's quarters lie as it does.
func eachQuarter(ends []int32, visit func(face, corner, before, after int32, slots [4]int32)) {
	start := int32(0)
	for face, end := range ends {
		for corner := start; corner < end; corner++ {
			before, after, turn := corner-1, corner+1, int32(0)
			if corner == start {
				before = end - 1
			}
			if after == end {
				after = start
			}
			if end-start == 4 {
				turn = corner - start
			}
			first := 4 * corner
			visit(int32(face), corner, before, after, [4]int32{first + turn, first + (turn+1)&3, first + (turn+2)&3, first + (turn+3)&3})
		}
		start = end
	}
}

// finer returns the next level, whose sharpnesses `settle` has the last word on.
func (c *cage) finer(settle func(sharpness float32) float32) *cage {
	firstEdge, firstFace := int32(c.points), int32(c.points+len(c.first))
	corners, ends := make([]int32, 4*len(c.corners)), make([]int32, len(c.corners))
	sharpness := make([]float32, len(corners))
	eachQuarter(c.faceEnds, func(face, corner, before, _ int32, slots [4]int32) {
		corners[slots[0]], corners[slots[1]] = c.corners[corner], firstEdge+c.edge[corner]
		corners[slots[2]], corners[slots[3]] = firstFace+face, firstEdge+c.edge[before]
		sharpness[slots[0]], sharpness[slots[3]] = worn(c.edgeSharpness[c.edge[corner]]), worn(c.edgeSharpness[c.edge[before]])
		ends[corner] = 4*corner + 4
	})
	points := make([]float32, int(firstFace)+len(c.faceEnds))
	copy(points, c.pointSharpness)
	for point, old := range points {
		points[point] = settle(worn(old))
	}
	return newCage(newTopology(corners, ends, len(points)), ends, func(corner int32) float32 { return settle(sharpness[corner]) }, points)
}

// refine returns the values of the next level's points.
func (c *cage) refine(values []float32, width int) []float32 {
	refined := make([]float32, (c.points+len(c.first)+len(c.faceEnds))*width)
	for component := range width {
		old, all := channel{values[min(component, len(values)):], width}, channel{refined[min(component, len(refined)):], width}
		c.refineFaces(old, all)
		c.refineEdges(old, all)
		c.refinePoints(old, all)
	}
	return refined
}

// A channel is one component of some values.
type channel struct {
	values []float32
	width  int
}

func (c channel) at(i int32) *float32 { return &c.values[int(i)*c.width] }

// refineFaces also starts each point's sum of what surrounds it, which refineEdges completes.
func (c *cage) refineFaces(old, refined channel) {
	start, firstFace := int32(0), int32(c.points+len(c.first))
	for face, end := range c.faceEnds {
		var middle float32
		for _, point := range c.corners[start:end] {
			middle += *old.at(point)
		}
		middle /= float32(end - start)
		*refined.at(firstFace + int32(face)) = middle
		for _, point := range c.corners[start:end] {
			*refined.at(point) += middle
		}
		start = end
	}
}

func (c *cage) refineEdges(old, refined channel) {
	firstFace := int32(c.points + len(c.first))
	for edge, corner := range c.first {
		from, to := c.ends(corner)
		*refined.at(from) += *old.at(to)
		*refined.at(to) += *old.at(from)
		value := (*old.at(from) + *old.at(to)) / 2
		if sharpness := c.edgeSharpness[edge]; sharpness < 1 {
			faces := (*refined.at(firstFace + c.face[corner]) + *refined.at(firstFace + c.face[c.twin[corner]])) / 2
			value += float32((faces - value) / 2 * (1 - sharpness))
		}
		*refined.at(int32(c.points + edge)) = value
	}
}

func (c *cage) refinePoints(old, refined channel) {
	for point := range int32(c.points) {
		s, here := &c.stars[point], *old.at(point)
		edges := float32(max(s.edges, 1))
		smooth := here + (*refined.at(point)/edges-2*here)/edges
		value := s.next.moved(old, here, smooth, 8)
		if s.fading > 0 {
			value += float32((s.now.moved(old, here, smooth, 8) - value) * s.fading)
		}
		*refined.at(point) = value
	}
}

// moved returns where a point goes. On a crease, each of its two neighbours has one of `parts` in that.
func (c *crease) moved(old channel, here, smooth, parts float32) float32 {
	switch {
	case c.count < 2:
		return smooth
	case c.count == 2:
		return here + (*old.at(c.ends[0])+*old.at(c.ends[1])-2*here)/parts
	}
	return here
}

// limit returns where the points of a cage of quads would end after all levels.
func (c *cage) limit(values []float32, width int) []float32 {
	limits := make([]float32, len(values))
	for component := range min(width, len(values)) {
		old, sums := channel{values[component:], width}, channel{limits[component:], width}
		for corner, point := range c.corners {
			next := c.next[corner]
			*sums.at(point) += 4**old.at(c.corners[next]) + *old.at(c.corners[c.next[next]]) - float32(5**old.at(point))
		}
		for point := range int32(c.points) {
			s, here := &c.stars[point], *old.at(point)
			edges := float32(max(s.edges, 1))
			*sums.at(point) = s.now.moved(old, here, here+*sums.at(point)/(edges*(edges+5)), 6)
		}
	}
	return limits
}
