package simplify

import "github.com/meshferry/meshferry/core/internal/scene"

// weighTriangle gives the points of a triangle its plane, and their wedges the slopes of its channels.
func (s *surface) weighTriangle(t *[3]corner) {
	origin := s.points[t[0].point].at
	u, v := s.points[t[1].point].at.sub(origin), s.points[t[2].point].at.sub(origin)
	normal := u.cross(v)
	doubled := normal.length()
	// The slopes across a needle are noise.
	if doubled <= 1e-6*(u.dot(u)+v.dot(v)) {
		return
	}
	normal = normal.times(1 / doubled)
	share := doubled / 6
	shape, looks := quadric{area: float32(share)}, quadric{area: float32(share)}
	shape.addSquare(normal, share)
	alongU, alongV := v.cross(normal).times(1/doubled), normal.cross(u).times(1/doubled)
	a, b, c := s.channelsOf(t[0].wedge), s.channelsOf(t[1].wedge), s.channelsOf(t[2].wedge)
	for k := range a {
		slope := alongU.times(float64(b[k].value - a[k].value)).add(alongV.times(float64(c[k].value - a[k].value)))
		looks.addSquare(slope, share)
		x, y, z := float32(slope.x*share), float32(slope.y*share), float32(slope.z*share)
		a[k].x, a[k].y, a[k].z = a[k].x+x, a[k].y+y, a[k].z+z
		b[k].x, b[k].y, b[k].z = b[k].x+x, b[k].y+y, b[k].z+z
		c[k].x, c[k].y, c[k].z = c[k].x+x, c[k].y+y, c[k].z+z
	}
	for k := range t {
		s.points[t[k].point].shape.add(&shape)
		s.wedges[t[k].wedge].looks.add(&looks)
	}
}

// A spoke is an edge as one of its points sees it.
type spoke struct {
	to        int32
	triangles int32
	// The corners of its first two triangles, here and at the far end.
	near, far [2]int32
}

// isBorder is also true where a fin meets a surface.
func (s *spoke) isBorder() bool { return s.triangles&1 == 1 }

// A star is the triangles and edges around one point.
type star struct {
	fan    []int32
	spokes []spoke
	slot   []int32 // by point: its place among the spokes, if that spoke leads to it
}

func (st *star) spokeTo(p int32) *spoke {
	if at := int(st.slot[p]); at < len(st.spokes) && st.spokes[at].to == p {
		return &st.spokes[at]
	}
	return nil
}

func (s *surface) gather(st *star, p int32) {
	st.fan, st.spokes = s.fan(st.fan[:0], p), st.spokes[:0]
	for _, c := range st.fan {
		second, third := others(c)
		for far := second; ; far = third {
			to := s.corners[far].point
			if sp := st.spokeTo(to); sp != nil {
				sp.triangles, sp.near[1], sp.far[1] = sp.triangles+1, c, far
			} else {
				st.slot[to] = int32(len(st.spokes))
				st.spokes = append(st.spokes, spoke{to, 1, [2]int32{c, c}, [2]int32{far, far}})
			}
			if far == third {
				break
			}
		}
	}
}

// How much the line of an edge counts beside a square of surface on it. An edge between materials shows
// like a border; other seams and creases are also guarded by the channels.
const borderWeight, seamWeight = 0.5, 0.03

// weighEdges makes it costly to move a border, seam or crease sideways, and returns the points on borders.
func (s *surface) weighEdges() (onBorder []bool) {
	onBorder = make([]bool, len(s.points))
	st := &star{slot: make([]int32, len(s.points))}
	for p := range s.points {
		onBorder[p] = s.weighSpokes(st, int32(p))
	}
	return onBorder
}

func (s *surface) weighSpokes(st *star, p int32) (onBorder bool) {
	s.gather(st, p)
	here := &s.points[p]
	for i := range st.spokes {
		sp := &st.spokes[i]
		a, b := &s.wedges[s.corners[sp.near[0]].wedge], &s.wedges[s.corners[sp.near[1]].wedge]
		if a == b && sp.triangles == 2 {
			continue
		}
		// The edge stands for a strip of surface. That of an outline must not get thin because the original is dense.
		edge := s.points[sp.to].at.sub(here.at)
		weight, width := seamWeight, edge.length()
		if sp.isBorder() || a.kind != b.kind {
			width = max(width, s.parts[here.part].spacing/2)
		}
		if onBorder = onBorder || sp.isBorder(); sp.isBorder() || a.sheet != b.sheet {
			weight = borderWeight
		}
		for _, c := range sp.near {
			second, third := others(c)
			normal := facing(here.at, s.points[s.corners[second].point].at, s.points[s.corners[third].point].at)
			here.shape.addSquare(edge.cross(normal).unit(), weight*edge.length()*width/2)
		}
	}
	return onBorder
}

// Past this many, further instances are not searched for borders that meet.
const maxPlacedBorders = 4_000_000

// pinJoints holds the borders at which one mesh continues another, such as a neck or the edge of a tile of
// terrain. They would come apart otherwise.
func (s *surface) pinJoints(onBorder []bool) {
	type placed struct {
		point, instance int32
		key             [3]int32
	}
	var all []placed
	instance := int32(0)
	if len(s.parts) == 1 && len(s.parts[0].places) == 1 {
		return
	}
	for _, p := range s.parts {
		points, locals := s.borderOf(p, onBorder)
		for k := 0; k < len(p.places) && (k == 0 || len(all) < maxPlacedBorders); k++ {
			instance++
			for i, local := range locals {
				all = append(all, placed{point: points[i], instance: instance})
				appendRounded(all[len(all)-1].key[:0], p.places[k].linear.apply(local).add(p.places[k].origin), (1<<16)/s.unit)
			}
		}
	}
	places, first := newNumbering(len(all)), []placed(nil)
	for _, here := range all {
		if number, isNew := places.number(here.key[:]); isNew {
			first = append(first, here)
		} else if other := first[number]; other.instance != here.instance {
			s.points[here.point].pinned, s.points[other.point].pinned = true, true
		}
	}
}

// borderOf returns the points on a part's borders, with their places in its own space.
func (s *surface) borderOf(p *part, onBorder []bool) (points []int32, locals []vec) {
	for i := p.firstPoint; i < p.endPoint; i++ {
		if onBorder[i] {
			w := &s.wedges[s.corners[s.points[i].first].wedge]
			points, locals = append(points, i), append(locals, vecAt(s.sheets[w.sheet].Values(scene.Position, 0), int(w.body)))
		}
	}
	return points, locals
}
