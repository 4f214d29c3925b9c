package draco

import "slices"

// Corner k of triangle t is numbered 4t+k, so that shifts find both. Triangles and vertices count from 1:
// triangle 0 is what lies beyond a border, and nothing is opposite its corners.
const firstCorner = 4

func next(c int32) int32     { return c + 1 - 3*(c>>1&1) }
func previous(c int32) int32 { return c&^3 | 0b010010>>(c&3*2&7)&3 }

// A surface is triangles that know their neighbours.
type surface struct {
	vertex, opposite []int32 // by corner
	leftmost         []int32 // by vertex: the corner at which its fan starts
	border           []bool  // by vertex: its fan is open

	orders [2]*order // by traversal, once made
}

// left and right go to the next corner of the same vertex, and below firstCorner at a border.
func (s *surface) left(c int32) int32  { return next(s.opposite[next(c)]) }
func (s *surface) right(c int32) int32 { return previous(s.opposite[previous(c)]) }

// label numbers the vertices without gaps, and gives every corner its vertex. It succeeds only if each
// corner is in exactly one fan, which all later steps rely on.
func (s *surface) label() bool {
	clear(s.vertex)
	s.leftmost = append(s.leftmost[:1], slices.DeleteFunc(s.leftmost[1:], func(c int32) bool { return c == 0 })...)
	s.border = make([]bool, len(s.leftmost))
	corners := 0
	for v := 1; v < len(s.leftmost); v++ {
		size := s.labelFan(int32(v))
		if size == 0 {
			return false
		}
		corners += size
	}
	return corners == (len(s.vertex)-firstCorner)/4*3
}

// labelFan returns the size of the fan, or 0 if it runs into another.
func (s *surface) labelFan(v int32) (size int) {
	start := s.leftmost[v]
	for c := start; s.vertex[c] == 0; {
		s.vertex[c] = v
		size++
		if c = s.right(c); c == start || c < firstCorner {
			s.border[v] = c != start
			return size
		}
	}
	return 0
}

// cutLayers reads, for every inner edge, whether it is a seam of each layer. A layer without seams is the
// surface itself.
func (d *decoder) cutLayers(seams []flags) {
	s := d.surface
	for i := range seams {
		var cuts []int32
		for at := firstCorner; at < len(s.opposite); at += block {
			cuts = s.appendSeams(cuts, &seams[i], at, min(at+block, len(s.opposite)))
		}
		layer := s
		if len(cuts) > 0 && d.afford(len(s.vertex), 12) {
			layer = s.cutAlong(cuts)
		}
		if d.layers = append(d.layers, layer); !d.afford(len(s.vertex), 1) { // This bounds the time.
			return
		}
	}
}

func (s *surface) appendSeams(cuts []int32, seams *flags, from, to int) []int32 {
	for i, other := range s.opposite[from:to] {
		if c := int32(from + i); other > c && seams.next() {
			cuts = append(cuts, c)
		}
	}
	return cuts
}

// cutAlong returns the surface without the edges opposite some corners, and with a vertex for each piece of a fan.
// It has no leftmost corners.
func (s *surface) cutAlong(cuts []int32) *surface {
	cut := &surface{vertex: slices.Clone(s.vertex), opposite: slices.Clone(s.opposite), border: slices.Clone(s.border)}
	for _, c := range cuts {
		cut.opposite[c], cut.opposite[s.opposite[c]] = 0, 0
	}
	// Every seam starts a piece at each of its ends. The first to be cut from a closed fan keeps the vertex.
	for _, c := range cuts {
		for _, start := range [2]int32{previous(c), previous(s.opposite[c])} {
			if v := s.vertex[start]; !cut.border[v] {
				cut.border[v] = true
				continue
			}
			for corner := start; corner >= firstCorner; corner = cut.right(corner) {
				cut.vertex[corner] = int32(len(cut.border))
			}
			cut.border = append(cut.border, true)
		}
	}
	return cut
}

// numberPoints makes a point of every piece of a fan in which no layer changes, and writes the indices.
func (d *decoder) numberPoints() {
	if d.err != nil {
		return
	}
	s := d.surface
	cut := slices.DeleteFunc(slices.Clone(d.layers), func(layer *surface) bool { return layer == s })
	d.mesh.Indices = make([]uint32, (len(s.vertex)-firstCorner)/4*3)
	pointOf := make([]int32, len(s.leftmost)) // by vertex; -1 if it has several
	d.pointCorner = make([]int32, 0, len(s.leftmost))
	for v := 1; v < len(s.leftmost); v++ {
		pointOf[v] = int32(len(d.pointCorner))
		for _, layer := range cut {
			if layer.border[v] {
				pointOf[v] = -1
			}
		}
		if pointOf[v] < 0 {
			d.splitFan(v, cut)
		} else {
			d.pointCorner = append(d.pointCorner, s.leftmost[v])
		}
	}
	for at := firstCorner; at < len(s.vertex); at += block {
		spreadPoints(d.mesh.Indices[indexOf(int32(at)):], s.vertex[at:min(at+block, len(s.vertex))], pointOf)
	}
	d.mesh.Points = len(d.pointCorner)
}

// indexOf is the place of a corner in the list of indices.
func indexOf(c int32) int32 { return c - c>>2 - 3 }

func spreadPoints(indices []uint32, vertices, pointOf []int32) {
	for c, v := range vertices {
		if point := pointOf[v]; v > 0 && point >= 0 {
			indices[c-c>>2] = uint32(point)
		}
	}
}

func (d *decoder) splitFan(v int, cut []*surface) {
	s := d.surface
	start := s.leftmost[v]
	if !s.border[v] {
		start = s.afterFirstSeam(start, cut)
	}
	for c, before := start, int32(0); ; {
		for _, layer := range cut {
			if layer.vertex[c] != layer.vertex[before] {
				d.pointCorner = append(d.pointCorner, c)
				break
			}
		}
		d.mesh.Indices[indexOf(c)] = uint32(len(d.pointCorner) - 1)
		if c, before = s.right(c), c; c == start || c < firstCorner {
			return
		}
	}
}

// afterFirstSeam returns the corner of a closed fan at which the first layer that divides it changes.
func (s *surface) afterFirstSeam(start int32, cut []*surface) int32 {
	for _, layer := range cut {
		for c := s.right(start); c != start; c = s.right(c) {
			if layer.vertex[c] != layer.vertex[start] {
				return c
			}
		}
	}
	return start
}
