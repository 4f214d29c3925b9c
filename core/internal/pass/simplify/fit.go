package simplify

import "math"

const fitRounds = 3

// A sample is the middle of an original triangle, above a new one.
type sample struct {
	triangle   int32
	u, v, area float32
	height     float32
}

// A pull is what the samples around a point ask of it: stiffness × nudge = force.
type pull struct {
	stiffness quadric
	force     vec
}

// fit nudges the points so that the new triangles pass through the middle of the old ones, instead of
// cutting every bulge short. Points move across the surface, not along it, so their UVs and weights stay right.
func (s *surface) fit() {
	st := &star{slot: make([]int32, len(s.points))}
	pulls := make([]pull, len(s.points))
	for p := range s.points {
		s.gather(st, int32(p)) // It also clears the fan of what is gone, as search expects.
		for i := range st.spokes {
			s.points[p].pinned = s.points[p].pinned || st.spokes[i].isBorder()
		}
	}
	samples := make([]sample, 0, len(s.gone))
	for triangle := range s.gone {
		samples = s.appendSample(samples, s.original[3*triangle:][:3])
	}
	for range fitRounds {
		clear(pulls)
		for i := range samples {
			s.addPull(pulls, &samples[i])
		}
		for p := range s.points {
			s.nudge(int32(p), &pulls[p], st)
		}
	}
}

func (s *surface) appendSample(samples []sample, points []int32) []sample {
	a, b, c := s.points[points[0]].at, s.points[points[1]].at, s.points[points[2]].at
	middle, along := a.add(b).add(c).times(1.0/3), facing(a, b, c)
	f := s.search(middle, s.survivor(points[0]), along, -1)
	if f.triangle == none {
		return samples
	}
	normal := s.facingOf(f.triangle).unit()
	area := normal.dot(along)
	if area <= 0 {
		return samples
	}
	height := middle.sub(s.points[s.corners[f.triangle].point].at).dot(normal)
	return append(samples, sample{f.triangle, float32(f.u), float32(f.v), float32(area), float32(height)})
}

func (s *surface) addPull(pulls []pull, at *sample) {
	t, normal := s.corners[at.triangle:][:3], s.facingOf(at.triangle).unit()
	shares := [3]float64{1 - float64(at.u) - float64(at.v), float64(at.u), float64(at.v)}
	height := float64(at.height)
	for k := range shares {
		height -= mul(shares[k], s.points[t[k].point].nudge.dot(normal))
	}
	for k := range shares {
		p, weight := &pulls[t[k].point], mul(shares[k], float64(at.area))
		p.stiffness.addSquare(normal, weight)
		p.force = p.force.add(normal.times(weight * height))
	}
}

func (s *surface) nudge(p int32, by *pull, st *star) {
	here, q := &s.points[p], &by.stiffness
	total := float64(q.xx + q.yy + q.zz)
	if here.pinned || total == 0 {
		return
	}
	// The damping keeps a point from sliding along a surface that hardly bends.
	const damping = 0.05
	scale := 1 / total
	m := matrix{
		vec{float64(q.xx), float64(q.xy), float64(q.xz)}.times(scale).add(vec{x: damping}),
		vec{float64(q.xy), float64(q.yy), float64(q.yz)}.times(scale).add(vec{y: damping}),
		vec{float64(q.xz), float64(q.yz), float64(q.zz)}.times(scale).add(vec{z: damping}),
	}
	step := m.solve(by.force.times(scale))
	// What is flat or unchanged stays exactly so.
	if step.length() < 1e-6*s.parts[here.part].size {
		return
	}
	st.fan = s.fan(st.fan[:0], p)
	nudge := here.nudge.add(step)
	if reach := maxNudge * s.meanEdge(st.fan); nudge.length() > reach {
		nudge = nudge.unit().times(reach)
	}
	if slide := s.slide(st.fan, nudge); slide > maxSlide {
		nudge = nudge.times(maxSlide / slide)
	}
	if to := s.before(p).add(nudge); s.keepsFacing(st.fan, none, to) {
		here.at, here.nudge = to, nudge
	}
}

// maxNudge is a share of a point's edges. A piece with few triangles left would grow spikes to keep its volume.
const maxNudge = 0.07

func (s *surface) meanEdge(fan []int32) (sum float64) {
	for _, c := range fan {
		second, _ := others(c)
		sum += s.points[s.corners[second].point].at.sub(s.points[s.corners[c].point].at).length()
	}
	return sum / float64(len(fan))
}

// At a sharp edge, what is across one face is along the other. Its texture may slide by this much of a UV.
const maxSlide = 1.0 / 1500

// slide returns how far a step of a fan's point drags any of its textures.
func (s *surface) slide(fan []int32, step vec) (greatest float64) {
	for _, c := range fan {
		w := &s.wedges[s.corners[c].wedge]
		channels := s.channelsOf(s.corners[c].wedge)
		for k, scale := range s.sheets[w.sheet].uvScales {
			if weight := scale * float64(w.looks.area); weight > 0 {
				greatest = max(greatest, math.Abs(channels[k].slope().dot(step))/weight)
			}
		}
	}
	return greatest
}
