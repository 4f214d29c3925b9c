package simplify

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// addPoints returns the point of every vertex of every sheet of a part.
func (s *surface) addPoints(index int32) [][]int32 {
	p, steps := s.parts[index], (1<<21)/max(s.parts[index].diagonal(&identity), 1e-30)
	pointOf, count := p.number(func(key []int32, k, vertex int) []int32 {
		return appendRounded(key, vecAt(p.sheets[k].Values(scene.Position, 0), vertex), steps)
	})
	pointOf, count, unfolds := p.separateFolds(pointOf, count, 1e4/max(p.size*s.unit, 1e-30))
	p.firstPoint, p.endPoint = int32(len(s.points)), int32(len(s.points))+count
	s.points = slices.Grow(s.points, int(count))
	for k, sh := range p.sheets {
		positions := sh.Values(scene.Position, 0)
		for vertex := range pointOf[k] {
			number := p.firstPoint + pointOf[k][vertex]
			if int(number) == len(s.points) {
				at := p.space.apply(vecAt(positions, vertex)).times(1 / s.unit)
				s.points = append(s.points, point{at: at, part: index, first: none, heir: number, pinned: unfolds(k, vertex)})
			}
			pointOf[k][vertex] = number
		}
	}
	return pointOf
}

// number gives the vertices of all sheets the same number if they have the same key.
func (p *part) number(appendKey func(key []int32, sheet, vertex int) []int32) (numberOf [][]int32, count int32) {
	vertices := 0
	for _, sh := range p.sheets {
		vertices += sh.VertexCount()
	}
	numbers := newNumbering(vertices)
	var key []int32
	for k, sh := range p.sheets {
		numberOf = append(numberOf, make([]int32, sh.VertexCount()))
		for vertex := range numberOf[k] {
			key = appendKey(key[:0], k, vertex)
			numberOf[k][vertex], _ = numbers.number(key)
		}
	}
	return numberOf, numbers.count
}

// separateFolds takes apart the places where an edge has no length at rest and some in a pose, as in what
// a morph grows out of nothing. No error can be weighed there, so those points are to be pinned.
func (p *part) separateFolds(placeOf [][]int32, places int32, steps float64) (pointOf [][]int32, points int32, unfolds func(sheet, vertex int) bool) {
	travels := make([][][trialPoses]vec, len(p.sheets))
	travel := func(k, vertex int) vec {
		if travels[k] == nil {
			travels[k] = p.sheets[k].travels()
		}
		return travels[k][vertex][0]
	}
	folded := make([]bool, places)
	for k, sh := range p.sheets {
		for c := 0; c < len(sh.Indices) && sh.moves(); c++ {
			second, _ := others(int32(c))
			if a, b := int(sh.Indices[c]), int(sh.Indices[second]); placeOf[k][a] == placeOf[k][b] && travel(k, a).sub(travel(k, b)).length()*steps > 2 {
				folded[placeOf[k][a]] = true
			}
		}
	}
	unfolds = func(k, vertex int) bool { return folded[placeOf[k][vertex]] }
	if !slices.Contains(folded, true) {
		return placeOf, places, unfolds
	}
	pointOf, points = p.number(func(key []int32, k, vertex int) []int32 {
		var apart vec
		if unfolds(k, vertex) {
			apart = travel(k, vertex)
		}
		return appendRounded(append(key, placeOf[k][vertex]), apart, steps)
	})
	return pointOf, points, unfolds
}
