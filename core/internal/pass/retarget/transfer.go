package retarget

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A moment is the character at one time, link by link.
type moment struct {
	*transfer
	place        map[*scene.Node]int
	standing     []vmath.Quat // undoes the standing rotation of each of the player's nodes
	turns        []vmath.Quat // how those have turned since, in the character's directions
	worlds       []vmath.Mat4
	translations []vmath.Vec3
	rotations    []vmath.Quat
}

func (t *transfer) newMoment() *moment {
	count := len(t.links)
	m := &moment{
		transfer: t, place: map[*scene.Node]int{}, turns: make([]vmath.Quat, len(t.player.nodes)),
		worlds: make([]vmath.Mat4, count), translations: make([]vmath.Vec3, count), rotations: make([]vmath.Quat, count),
	}
	for i, l := range t.links {
		m.place[l.node] = i
	}
	for _, node := range t.player.nodes {
		m.standing = append(m.standing, t.facing.Mul(t.own.rotation(node)).Inverse())
	}
	return m
}

// carry makes a clip of the clip file drive the character.
func (t *transfer) carry(clip *scene.Clip, log *diag.Log) {
	t.player.load(clip)
	times, m := t.player.times(clip), t.newMoment()
	ground := t.groundOf(times)
	translations, rotations := make([][]float32, len(t.links)), make([][]float32, len(t.links))
	for i := range t.links {
		translations[i], rotations[i] = make([]float32, 3*len(times)), make([]float32, 4*len(times))
	}
	for key, time := range times {
		t.player.seek(time)
		m.pose(ground)
		for i, rotation := range m.rotations {
			if key > 0 && rotation.Dot(vmath.QuatAt(rotations[i], key-1)) < 0 {
				rotation = rotation.Scale(-1)
			}
			m.translations[i].Put(translations[i][key*3:])
			rotation.Put(rotations[i][key*4:])
		}
	}

	channels := t.leftOver(clip, log)
	ends := slices.Compact([]float32{times[0], times[len(times)-1]})
	for i, l := range t.links {
		for path, values := range [][]float32{scene.TranslationPath: translations[i], scene.RotationPath: rotations[i]} {
			c := &scene.Channel{Node: l.node, Path: scene.Path(path), Times: times, Values: values}
			if !varies(c) {
				c.Times, c.Values = ends, slices.Repeat(values[:c.KeyWidth()], len(ends))
				// One channel stays in any case, to give the clip its length.
				if isRest(c) && (len(channels) > 0 || i < len(t.links)-1) {
					continue
				}
			}
			channels = append(channels, c)
		}
	}
	clip.Channels = channels
}

// varies overlooks the rounding of the way through world space.
func varies(c *scene.Channel) bool {
	width := c.KeyWidth()
	if c.Interpolation == scene.CubicSpline {
		return channelMoves(c)
	}
	for i, value := range c.Values {
		if start := float64(c.Values[i%width]); math.Abs(float64(value)-start) > 1e-5*max(1, math.Abs(start)) {
			return true
		}
	}
	return false
}

// leftOver keeps the channels of blend shapes, and warns of motion that has no way to the character.
func (t *transfer) leftOver(clip *scene.Clip, log *diag.Log) (kept []*scene.Channel) {
	travelling := map[*scene.Node]bool{}
	for _, l := range t.links {
		if l.source != nil && l.travels {
			travelling[l.source.node] = true
		}
	}
	for _, c := range clip.Channels {
		switch {
		case !c.IsSound():
		case c.Path == scene.WeightsPath && t.partners[c.Node] != nil:
			if reorderWeights(c, t.partners[c.Node], log) {
				kept = append(kept, c)
			}
		case !varies(c):
		case c.Path > scene.ScalePath || !t.driving[c.Node]:
			t.warnUnmatched(c.Node, log)
		case c.Path == scene.ScalePath && departs(c),
			c.Path == scene.TranslationPath && !travelling[c.Node] && !t.from.holds(c.Node, t.ownHips()) && departs(c):
			log.WarnAbout("bone-stretch-dropped", 1, c.Node.Name,
				"The character keeps its own proportions, so the sliding and scaling of {} is left out. Use %v to copy it.", diag.Flag("retarget", "no"))
		}
	}
	return kept
}

func (t *transfer) ownHips() *scene.Node {
	if t.own.body == nil {
		return nil
	}
	return t.own.hips
}

// departs tells whether a channel takes a node visibly from its offset or scale at rest: by a twentieth.
func departs(c *scene.Channel) bool {
	rest, value := c.Node.Scale, make([]float32, 3)
	if c.Path == scene.TranslationPath {
		rest = c.Node.Translation
	}
	return c.IsSound() && slices.ContainsFunc(c.Times, func(time float32) bool {
		c.Sample(time, value)
		return vmath.At(value, 0).Sub(rest).Length() > rest.Length()/20+1e-4
	})
}

func (m *moment) turnOf(s source) vmath.Quat {
	turn := m.turns[m.player.place[s.node]]
	if s.before != nil {
		return m.turns[m.player.place[s.before]].Slerp(turn, s.share)
	}
	return turn
}

// pose poses the character as the player has the source.
func (m *moment) pose(ground *ground) {
	for i, world := range m.player.worlds {
		_, rotation, _ := world.Decompose()
		m.turns[i] = m.facing.Mul(rotation).Mul(m.standing[i])
	}
	m.turnBones()
	if ground != nil {
		m.moveHips(ground.shift(m))
	}
}

func (m *moment) parentOf(l *link) vmath.Mat4 {
	if l.parent < 0 {
		return vmath.Identity
	}
	return m.worlds[l.parent]
}

func (m *moment) turnBones() {
	for i := range m.links {
		l := &m.links[i]
		parent := m.parentOf(l)
		translation, rotation := l.translation, l.rotation
		if l.source != nil || l.twist != nil {
			back, _ := parent.Inverse()
			rotation = localRotation(l.node, back, turned(m.turnFor(l), l.matched))
			if l.anchor >= 0 {
				translation = back.Point(m.worlds[l.anchor].Point(l.offset))
			} else if l.travels {
				moved := m.facing.Rotate(m.player.at(l.source.node).Sub(m.own.at(l.source.node))).Scale(m.size)
				translation = back.Point(m.their.at(l.node).Add(moved))
			}
		}
		m.translations[i], m.rotations[i] = translation, rotation
		m.worlds[i] = parent.Mul(vmath.Compose(translation, rotation, l.node.Scale))
	}
}

func (m *moment) turnFor(l *link) vmath.Quat {
	if l.twist == nil {
		return m.turnOf(*l.source)
	}
	lower, end := m.turnOf(m.sources[l.twist.lower]), m.turnOf(m.sources[l.twist.end])
	roll := twistOf(lower.Inverse().Mul(end), l.twist.axis)
	return lower.Mul(vmath.NoRotation.Slerp(roll, l.twist.share))
}

// moveHips shifts the hips, and with them the bones that keep their place on the body but hang elsewhere.
func (m *moment) moveHips(shift vmath.Vec3) {
	hips := m.place[m.their.hips]
	for i := range m.links {
		l := &m.links[i]
		parent := m.parentOf(l)
		if i == hips || l.anchor >= 0 {
			back, _ := parent.Inverse()
			m.translations[i] = back.Point(m.worlds[i].Column(3).Add(shift))
		}
		m.worlds[i] = parent.Mul(vmath.Compose(m.translations[i], m.rotations[i], l.node.Scale))
	}
}
