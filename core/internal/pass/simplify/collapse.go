package simplify

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// Points with more triangles are left alone until they have fewer, which bounds the time of a step.
const maxTriangles = 100

// toleranceFor returns the error that a collapse may leave, as a share of its part's size. The error of a smooth
// surface grows as its triangles get fewer, and who asks for very few expects that.
func toleranceFor(ratio float64) float64 { return 0.01 * math.Sqrt(max(1, 0.25/ratio)) }

// All errors decide what goes first, but those of normals, UVs, colours and motion count less against the tolerance.
const looksShare = 0.28

type collapser struct {
	*surface
	queue
	star

	// Triangles as stored, and as drawn by all nodes. Both must come down to their share.
	before, stored, drawn int
	storedGoal, drawnGoal int

	hindered []bool // by point: its cheapest collapse is not allowed as its neighbours stand
	costs    []float64
	moves    []move
	farFan   []int32
	tips     []int32
}

// A move is what a collapse does with one wedge of the point that goes.
type move struct {
	from, to int32
	// keepsShading says that the wedge lives on at the other point, with the rest of `to`: it lies beyond a
	// crease, and no wedge there has its normal.
	keepsShading bool
}

func newCollapser(s *surface, ratio float64) *collapser {
	c := &collapser{surface: s, hindered: make([]bool, len(s.points))}
	c.slot, c.levelOf = make([]int32, len(s.points)), make([]int16, len(s.points))
	drawn := 0
	for _, sh := range s.sheets {
		all, kept := len(sh.Indices)/3, sh.remaining
		if kept == 0 {
			kept = all
		}
		c.before, drawn = c.before+all, drawn+all*len(sh.part.places)
		c.stored, c.drawn = c.stored+kept, c.drawn+kept*len(sh.part.places)
	}
	c.storedGoal, c.drawnGoal = int(ratio*float64(c.before)), int(ratio*float64(drawn))
	return c
}

func (c *collapser) run(log *diag.Log) {
	for p := range c.points {
		c.levelOf[p] = none
		c.weigh(int32(p))
		if best := c.cheapest(); best != none {
			c.put(int32(p), levelOf(c.costs[best]))
		} else {
			c.hindered[p] = true
		}
	}
	for steps := 0; c.stored > c.storedGoal || c.drawn > c.drawnGoal; steps++ {
		p := c.take()
		if p == none {
			return
		}
		c.try(p)
		if steps%4096 == 0 {
			log.Progress(float64(c.before-c.stored) / float64(c.before-c.storedGoal))
		}
	}
}

// try collapses a point if its turn has come. Its cost may have risen while it waited.
func (c *collapser) try(p int32) {
	c.weigh(p)
	c.hindered[p] = false
	for best := c.cheapest(); best != none; best = c.cheapest() {
		if level := levelOf(c.costs[best]); level > c.current {
			c.put(p, level)
			return
		}
		if sp := &c.spokes[best]; c.keepsTopology(p, sp) && c.keepsFacing(c.star.fan, sp.to, c.points[sp.to].at) {
			c.collapse(p, sp)
			return
		}
		c.costs[best], c.hindered[p] = math.Inf(1), true
	}
	c.hindered[p] = true
}

func (c *collapser) cheapest() int {
	best, least := none, math.MaxFloat32
	for i, cost := range c.costs {
		if cost < least {
			best, least = i, cost
		}
	}
	return best
}

// weigh gathers a point's star, and the cost of a collapse along each spoke.
func (c *collapser) weigh(p int32) {
	here := &c.points[p]
	if c.costs = c.costs[:0]; here.pinned || here.triangles > maxTriangles {
		return
	}
	c.gather(&c.star, p)
	borders := 0
	for i := range c.spokes {
		if c.spokes[i].isBorder() {
			borders++
		}
	}
	c.listWedges()
	for i := range c.spokes {
		cost := math.Inf(1)
		if sp := &c.spokes[i]; (borders == 0 || borders == 2 && sp.isBorder()) && c.matchWedges(sp) {
			cost = c.cost(here, sp)
		}
		c.costs = append(c.costs, cost)
	}
}

func (c *collapser) cost(here *point, sp *spoke) float64 {
	step := c.points[sp.to].at.sub(here.at)
	shape, _, _, _ := here.shape.at(step)
	sum, area := max(shape, 0), float64(here.shape.area)
	for _, m := range c.moves {
		sum += wedgeError(&c.wedges[m.from].looks, c.channelsOf(m.from), c.channelsOf(m.to), m.kept(), step)
	}
	if shape+mul(looksShare, sum-shape) > c.parts[here.part].tolerance*area && area > 0 {
		return math.Inf(1)
	}
	// Where nothing else decides, short edges go first, so that flat faces keep well-shaped triangles.
	return sum + mul(1e-7*area, step.dot(step))
}

func (c *collapser) collapse(p int32, sp *spoke) {
	here, there := &c.points[p], &c.points[sp.to]
	step := there.at.sub(here.at)
	here.shape.moveTo(step)
	there.shape.add(&here.shape)
	c.matchWedges(sp)
	for i := range c.moves {
		c.apply(&c.moves[i], step)
	}
	for _, at := range c.star.fan {
		second, third := others(at)
		a, b := c.corners[second].point, c.corners[third].point
		own := &c.corners[at]
		if a == sp.to || b == sp.to {
			sh := c.sheets[c.wedges[own.wedge].sheet]
			c.gone[triangleOf(at)] = true
			c.points[a].triangles--
			c.points[b].triangles--
			sh.remaining, c.stored, c.drawn = sh.remaining-1, c.stored-1, c.drawn-len(sh.part.places)
			continue
		}
		if m := c.moveOf(own.wedge); !m.keepsShading {
			own.wedge = m.to
		}
		own.point, own.next = sp.to, there.first
		there.first, there.triangles = at, there.triangles+1
	}
	here.first, here.triangles, here.heir = none, 0, sp.to
	for i := range c.spokes {
		if neighbour := c.spokes[i].to; c.hindered[neighbour] {
			c.put(neighbour, 0)
		}
	}
}
