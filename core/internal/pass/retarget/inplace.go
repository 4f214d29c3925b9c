package retarget

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Hips that stay within this share of their height of a straight path are swaying, not travelling.
const mostSway = 0.08

// InPlace removes from every clip the horizontal travel of each skeleton's root, or of what moves where there is none.
func InPlace(s *scene.Scene, log *diag.Log) {
	r := newRig(s)
	trunks, hips := r.trunks()
	for _, clip := range s.Clips {
		byNode := map[*scene.Node]*scene.Channel{}
		for _, c := range clip.Channels {
			if c.Path == scene.TranslationPath && c.IsSound() && !isLens(c.Node) && varies(c) {
				byNode[c.Node] = c
			}
		}
		p := newPlayer(r, func(node *scene.Node) bool { return byNode[node] != nil })
		p.load(clip)
		var travel float64
		var drift vmath.Vec3
		movesAbove := map[*scene.Node]bool{}
		for _, node := range p.nodes {
			c := byNode[node]
			movesAbove[node] = movesAbove[r.parents[node]] || c != nil
			if c != nil && (trunks[node] || len(r.joints) == 0 && !movesAbove[r.parents[node]]) {
				walk := r.courseOf(c, p)
				travel += walk.drift().Length()
				if node == hips {
					drift = walk.drift()
				}
				walk.hold(node == hips && walk.sways())
			}
		}
		r.holdCompanions(p, byNode, hips, drift)
		if travel > 1e-3 {
			log.Note("travel-removed", "The clip %q travelled %.3g m, and now stays in place.", clip.Name, travel)
		}
	}
}

// trunks has the nodes from the top of the scene down to the hips, or to where a skeleton first branches.
func (r *rig) trunks() (trunks map[*scene.Node]bool, hips *scene.Node) {
	trunks = map[*scene.Node]bool{}
	var ends []*scene.Node
	if b := r.complete(*r.namedBones()); b != nil {
		hips, ends = b.hips, append(ends, b.hips)
	}
	leadsToJoints := map[*scene.Node]bool{}
	for _, node := range r.withAncestors(func(node *scene.Node) bool { return r.joints[node] }) {
		leadsToJoints[node] = true
	}
	for _, node := range r.nodes {
		if !r.joints[node] || r.joints[r.parents[node]] || r.holds(node, hips) || r.holds(r.parents[node], hips) && r.isBone(r.parents[node]) {
			continue
		}
		for {
			next := slices.DeleteFunc(slices.Clone(node.Children), func(child *scene.Node) bool { return !leadsToJoints[child] })
			if len(next) != 1 {
				break
			}
			node = next[0]
		}
		ends = append(ends, node)
	}
	for _, node := range ends {
		for ; node != nil && !trunks[node]; node = r.parents[node] {
			trunks[node] = true
		}
	}
	return trunks, hips
}

// holdCompanions stops the bones that hang beside the hips and went along with them, such as feet on controls.
func (r *rig) holdCompanions(p *player, byNode map[*scene.Node]*scene.Channel, hips *scene.Node, drift vmath.Vec3) {
	for _, node := range p.nodes {
		if c := byNode[node]; c != nil && drift.Length() > 1e-3 && !r.holds(hips, node) && !r.holds(node, hips) {
			if walk := r.courseOf(c, p); walk.drift().Sub(drift).Length() < drift.Length()/2 {
				walk.hold(true)
			}
		}
	}
}

// A course is where a channel takes its node in the world, key by key.
type course struct {
	channel *scene.Channel
	parents []vmath.Mat4
	points  []vmath.Vec3
}

func (r *rig) courseOf(c *scene.Channel, p *player) *course {
	if c.Interpolation == scene.CubicSpline {
		times := p.times(&scene.Clip{Channels: []*scene.Channel{c}})
		values := make([]float32, 3*len(times))
		for i, time := range times {
			c.Sample(time, values[i*3:][:3])
		}
		c.Interpolation, c.Times, c.Values = scene.Linear, times, values
	}
	walk := &course{channel: c}
	for _, time := range c.Times {
		p.seek(time)
		walk.parents, walk.points = append(walk.parents, p.world(r.parents[c.Node])), append(walk.points, p.at(c.Node))
	}
	return walk
}

func level(v vmath.Vec3) vmath.Vec3 { return vmath.Vec3{v[0], 0, v[2]} }

func (c *course) drift() vmath.Vec3 { return level(c.points[len(c.points)-1].Sub(c.points[0])) }

// straight returns how far an even walk from the start to the end has come at a key.
func (c *course) straight(key int) vmath.Vec3 {
	times := c.channel.Times
	return c.drift().Scale(float64((times[key] - times[0]) / (times[len(times)-1] - times[0])))
}

func (c *course) sways() bool {
	for key, point := range c.points {
		if level(point.Sub(c.points[0])).Sub(c.straight(key)).Length() > mostSway*c.points[0][1] {
			return false
		}
	}
	return true
}

// hold takes away all horizontal motion, or only the even part of it.
func (c *course) hold(keepsSway bool) {
	for key, point := range c.points {
		travel := level(point.Sub(c.points[0]))
		if keepsSway {
			travel = c.straight(key)
		}
		back, _ := c.parents[key].Inverse()
		back.Point(point.Sub(travel)).Put(c.channel.Values[key*3:])
	}
}
