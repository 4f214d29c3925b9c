package simplify

import "math"

// A foot is the nearest place on a triangle to some point.
type foot struct {
	triangle int32   // its first corner
	u, v     float64 // the shares of its second and third corners
	squared  float64 // distance
}

// footOn also tells whether the point is straight above the triangle.
func (s *surface) footOn(triangle int32, p vec) (f foot, above bool) {
	t := s.corners[triangle : triangle+3]
	origin := s.points[t[0].point].at
	b, c := s.points[t[1].point].at.sub(origin), s.points[t[2].point].at.sub(origin)
	p = p.sub(origin)
	bb, bc, cc, pb, pc := b.dot(b), b.dot(c), c.dot(c), p.dot(b), p.dot(c)
	u, v, whole := mul(cc, pb)-mul(bc, pc), mul(bb, pc)-mul(bc, pb), mul(bb, cc)-mul(bc, bc)
	switch above = u >= 0 && v >= 0 && u+v <= whole && whole > 0; {
	case above:
		u, v = u/whole, v/whole
	case v < 0 && (u >= 0 || pb > 0) && (u+v <= whole || pb < bb):
		u, v = share(pb, bb), 0
	case u < 0 && (u+v <= whole || pc < cc):
		u, v = 0, share(pc, cc)
	default:
		v = share(pc-pb+bb-bc, bb+cc-bc-bc)
		u = 1 - v
	}
	gap := p.sub(b.times(u)).sub(c.times(v))
	return foot{triangle, u, v, gap.dot(gap)}, above
}

// share is a fraction, held between 0 and 1.
func share(part, whole float64) float64 {
	if part <= 0 {
		return 0
	}
	if part >= whole {
		return 1
	}
	return part / whole
}

func (s *surface) facingOf(triangle int32) vec {
	t := s.corners[triangle : triangle+3]
	return facing(s.points[t[0].point].at, s.points[t[1].point].at, s.points[t[2].point].at)
}

// survivor returns the point that stands for one of the original.
func (s *surface) survivor(p int32) int32 {
	for s.points[p].heir != p {
		heir := s.points[p].heir
		s.points[p].heir, p = s.points[heir].heir, heir
	}
	return p
}

// search looks for a foot around a point, and then around the corners of the best triangle for as long as that
// helps. It is content with a squared distance of `enough`, or with a triangle straight below that faces `along`.
func (s *surface) search(p vec, start int32, along vec, enough float64) foot {
	const maxFans = 32
	best := foot{triangle: none, squared: math.MaxFloat64}
	visited := append(make([]int32, 0, maxFans), start)
	for around := start; ; {
		c := s.points[around].first
		for range 4 * maxTriangles {
			if c == none {
				break
			}
			f, above := s.footOn(3*int32(triangleOf(c)), p)
			if f.squared < best.squared {
				if best = f; f.squared <= enough || above && s.facingOf(f.triangle).dot(along) > 0 {
					return best
				}
			}
			c = s.corners[c].next
		}
		around = none
		for k := range int32(3) {
			if best.triangle != none && count(visited, s.corners[best.triangle+k].point) == 0 {
				around = s.corners[best.triangle+k].point
			}
		}
		if around == none || len(visited) == maxFans {
			return best
		}
		visited = append(visited, around)
	}
}

func (s *surface) before(p int32) vec { return s.points[p].at.sub(s.points[p].nudge) }

// greatestDistance is how far a point of the original, or the middle of a triangle, lies from the surface at most.
func (s *surface) greatestDistance() float64 {
	var greatest float64
	measure := func(at vec, near int32) {
		if f := s.search(at, s.survivor(near), vec{}, greatest); f.triangle != none {
			greatest = max(greatest, f.squared)
		}
	}
	for p := range int32(len(s.points)) {
		measure(s.before(p), p)
	}
	for at := 0; at < len(s.original); at += 3 {
		t := s.original[at : at+3]
		measure(s.before(t[0]).add(s.before(t[1])).add(s.before(t[2])).times(1.0/3), t[0])
	}
	return math.Sqrt(greatest)
}
