package optimize

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	cacheSize = 16
	// A vertex with more triangles than this gives them all at once, so that none is looked at too often.
	maxRevisited = 32
	none         = math.MaxUint32
)

// A spoke is a triangle as one of its corners sees it: its far edge runs from a to b.
type spoke struct{ triangle, a, b uint32 }

type vertexState struct {
	first, left uint32 // where its spokes start, and how many of them wait
	number      uint32 // 1 + its place in the new order, once it has one
	loaded      uint32 // when a GPU would last have put it in its cache
	// starts and ends are the spokes of the present pivot whose far edges do so at this vertex.
	starts, ends uint32
}

// An orderer gives out the triangles fan by fan, and numbers the vertices as they appear.
//
// For the codec, each fan turns about the vertex at which the last one ended. That lays strip along strip, so that
// nearly every corner is either new or one past the last old one, and vertices that follow each other are neighbours.
// For a GPU's cache, the pivot is the oldest vertex of the last fan that will stay in the cache throughout its own.
type orderer struct {
	vertices []vertexState
	spokes   []spoke
	done     []bool // by triangle
	twins    []uint32

	out, kept []uint32 // the new indices, and the old vertex of each new one
	recent    []uint32 // vertices that may have triangles left, latest last
	chain     []spoke
	rim       []uint32 // of the last fan, in the order of its triangles
	clock     uint32
}

// orderTriangles rewrites the indices, and returns the old vertex of each new one. If `mayJump`, parts
// that only touch follow one another; otherwise separate parts stay in their order.
func orderTriangles(g *scene.Geometry, forCodec, mayJump bool) []uint32 {
	o, total := newOrderer(g), len(g.Indices)
	if forCodec && mayJump && g.VertexCount() > total/4 { // without seams, a vertex is six corners
		o.twins = twinsOf(g.Values(scene.Position, 0))
	}
	pivot, entry := uint32(none), uint32(none)
	for unseen := uint32(0); len(o.out) < total; {
		if pivot == none {
			pivot, entry = o.restart(&unseen), none
		}
		if forCodec {
			o.fan(pivot, entry, false)
			pivot, entry = o.alongStrip()
		} else {
			o.fan(pivot, none, true)
			pivot = o.withinCache()
		}
	}
	g.Indices = o.out
	return o.kept
}

func newOrderer(g *scene.Geometry) *orderer {
	count := g.VertexCount()
	o := &orderer{
		vertices: make([]vertexState, count+1), spokes: make([]spoke, len(g.Indices)), done: make([]bool, len(g.Indices)/3),
		out: g.Indices[:0], kept: make([]uint32, 0, count), clock: cacheSize + 1,
	}
	for block := range slices.Chunk(g.Indices, blockSize) {
		o.count(block)
	}
	for v := range count {
		o.vertices[v+1].first += o.vertices[v].first
	}
	for at := 0; at < len(g.Indices); at += blockSize {
		o.list(uint32(at/3), g.Indices[at:min(at+blockSize, len(g.Indices))])
	}
	return o
}

//go:noinline
func (o *orderer) count(indices []uint32) {
	for _, v := range indices {
		o.vertices[v+1].first++
	}
}

//go:noinline
func (o *orderer) list(triangle uint32, indices []uint32) {
	add := func(corner, a, b uint32) {
		v := &o.vertices[corner]
		o.spokes[v.first+v.left] = spoke{triangle, a, b}
		v.left++
	}
	for ; len(indices) >= 3; indices, triangle = indices[3:], triangle+1 {
		add(indices[0], indices[1], indices[2])
		add(indices[1], indices[2], indices[0])
		add(indices[2], indices[0], indices[1])
	}
}

// fan gives out the pivot's triangles that hang together with its edge to `entry`, starting there, or all of them.
func (o *orderer) fan(pivot, entry uint32, all bool) {
	first, end := o.vertices[pivot].first, o.vertices[pivot+1].first
	seed := uint32(none)
	for i := first; i < end; i++ {
		if s := &o.spokes[i]; !o.done[s.triangle] {
			o.vertices[s.a].starts, o.vertices[s.b].ends = i, i
			if seed == none || s.a == entry || s.b == entry {
				seed = i
			}
		}
	}
	o.giveChain(pivot, seed, entry)
	for i := first; (all || end-first > maxRevisited) && i < end; i++ {
		if !o.done[o.spokes[i].triangle] {
			o.giveChain(pivot, i, none)
		}
	}
	if o.vertices[pivot].left > 0 {
		o.recent = append(o.recent, pivot)
	}
}

// follow takes the spokes from the seed on, each across an edge from the one before, in one direction.
func (o *orderer) follow(pivot uint32, s spoke, forward bool) {
	first, end := o.vertices[pivot].first, o.vertices[pivot+1].first
	for {
		next := o.vertices[s.a].ends
		if forward {
			next = o.vertices[s.b].starts
		}
		if next < first || next >= end || o.done[o.spokes[next].triangle] || forward && o.spokes[next].a != s.b || !forward && o.spokes[next].b != s.a {
			return
		}
		s = o.spokes[next]
		o.done[s.triangle], o.chain = true, append(o.chain, s)
	}
}

func (o *orderer) giveChain(pivot, seed, entry uint32) {
	s := o.spokes[seed]
	o.done[s.triangle], o.chain = true, append(o.chain[:0], s)
	o.follow(pivot, s, true)
	ahead := len(o.chain)
	if o.follow(pivot, s, false); len(o.chain) > ahead {
		slices.Reverse(o.chain[:ahead])
		slices.Reverse(o.chain)
	}
	from, to := o.chain[0].a, o.chain[len(o.chain)-1].b
	// Ending at a vertex that is already numbered leads on along the last strip.
	a, b := o.vertices[from].number, o.vertices[to].number
	forward := a == 0 || b != 0 && a > b
	if from == entry || to == entry {
		forward = from == entry
	}
	if forward {
		o.rim = append(o.rim[:0], from)
		for _, s := range o.chain {
			o.out, o.rim = append(o.out, o.use(pivot), o.use(s.a), o.use(s.b)), append(o.rim, s.b)
		}
		return
	}
	o.rim = append(o.rim[:0], to)
	for _, s := range slices.Backward(o.chain) {
		o.out, o.rim = append(o.out, o.use(s.b), o.use(pivot), o.use(s.a)), append(o.rim, s.a)
	}
}

// use counts one corner, and returns its vertex's new number.
func (o *orderer) use(vertex uint32) uint32 {
	v := &o.vertices[vertex]
	if v.left--; v.number == 0 {
		o.kept, o.recent = append(o.kept, vertex), append(o.recent, vertex)
		v.number = uint32(len(o.kept))
	}
	return v.number - 1
}
