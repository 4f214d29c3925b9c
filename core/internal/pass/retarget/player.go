package retarget

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	// Bones that each turn evenly do not do so together, so sparse keys get others between them.
	sampleRate = 30
	// Keys nearer than this, in seconds, count as one.
	leastGap = 1.0 / 250
	// mostAdded keeps a clip of two keys, years apart, from filling the memory.
	mostAdded = 20000
)

// A player poses some nodes of a rig as a clip has them.
type player struct {
	nodes    []*scene.Node // parents first
	place    map[*scene.Node]int
	parents  []int // or -1
	channels [][3]*scene.Channel
	worlds   []vmath.Mat4
}

func newPlayer(r *rig, wanted func(*scene.Node) bool) *player {
	p := &player{nodes: r.withAncestors(wanted), place: map[*scene.Node]int{nil: -1}}
	for i, node := range p.nodes {
		p.place[node], p.parents = i, append(p.parents, p.place[r.parents[node]])
	}
	p.worlds = make([]vmath.Mat4, len(p.nodes))
	return p
}

func (p *player) load(clip *scene.Clip) {
	p.channels = make([][3]*scene.Channel, len(p.nodes))
	for _, c := range clip.Channels {
		if at, plays := p.place[c.Node]; plays && c.Path <= scene.ScalePath && c.IsSound() {
			p.channels[at][c.Path] = c
		}
	}
}

func (p *player) seek(time float32) {
	var value [4]float32
	for i, node := range p.nodes {
		translation, rotation, scale := node.Translation, node.Rotation, node.Scale
		if c := p.channels[i][scene.TranslationPath]; c != nil {
			c.Sample(time, value[:3])
			translation = vmath.At(value[:], 0)
		}
		if c := p.channels[i][scene.RotationPath]; c != nil {
			c.Sample(time, value[:])
			rotation = vmath.QuatAt(value[:], 0).Normalize()
		}
		if c := p.channels[i][scene.ScalePath]; c != nil {
			c.Sample(time, value[:3])
			scale = vmath.At(value[:], 0)
		}
		if p.worlds[i] = vmath.Compose(translation, rotation, scale); p.parents[i] >= 0 {
			p.worlds[i] = p.worlds[p.parents[i]].Mul(p.worlds[i])
		}
	}
}

func (p *player) world(node *scene.Node) vmath.Mat4 {
	if node == nil {
		return vmath.Identity
	}
	return p.worlds[p.place[node]]
}

func (p *player) at(node *scene.Node) vmath.Vec3 { return p.world(node).Column(3) }

// times lists the moments at which the loaded clip must be sampled, from its start to its end.
func (p *player) times(clip *scene.Clip) []float32 {
	start, end := clip.Span()
	var keys []float32
	seen := map[*float32]bool{} // Channels share their times.
	for _, channels := range p.channels {
		for _, c := range channels {
			if c != nil && !seen[&c.Times[0]] {
				seen[&c.Times[0]], keys = true, append(keys, c.Times...)
			}
		}
	}
	slices.Sort(keys)
	longest := max(1.0/sampleRate, float64(end-start)/mostAdded)
	times := []float32{start}
	for _, key := range append(keys, end) {
		last := times[len(times)-1]
		if key != end && !(key-last >= leastGap && end-key >= leastGap) || !(key > last && vmath.Finite(key-last)) {
			continue
		}
		steps := math.Ceil(float64(key-last)/longest - 0.3) // A clip at 24 frames a second keeps its own.
		for step := 1.0; step < steps; step++ {
			times = append(times, last+float32(float64(key-last)*step/steps))
		}
		times = append(times, key)
	}
	return slices.Compact(times)
}
