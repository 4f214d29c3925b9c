package retarget

import (
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A transfer carries motion between two skeletons by how each bone has turned in the world since standing.
type transfer struct {
	*match
	// own and their stance are the clip file's and the character's. They have no body unless both are humanoids.
	own, their *stance
	sources    map[*scene.Node]source
	// facing takes the clip file's directions to the character's, and size its lengths.
	facing vmath.Quat
	size   float64

	// driving has the clip file's nodes that turn a bone of the character, or lie above one that does, and sliding
	// those that its clips move from their place.
	driving, sliding map[*scene.Node]bool

	player *player
	links  []link // the character's nodes that are posed, each after those it depends on
}

// A link is how one node of the character is posed.
type link struct {
	node        *scene.Node
	parent      int
	translation vmath.Vec3 // when standing
	rotation    vmath.Quat

	// A node with a source has the axes of `matched`, turned as the source has turned.
	source  *source
	matched vmath.Mat4
	// anchor is the link that the node keeps its place on, where the file hangs it from another, or -1.
	anchor int
	offset vmath.Vec3
	// travels is set for a node that goes where its source goes.
	travels bool
	twist   *twist
}

func newTransfer(m *match, own, their *stance, size float64) *transfer {
	t := &transfer{match: m, own: own, their: their, sources: m.sources(own.body, their.body), facing: vmath.NoRotation, size: size}
	t.driving, t.sliding = map[*scene.Node]bool{}, map[*scene.Node]bool{}
	for _, s := range t.sources {
		for node := s.node; node != nil && !t.driving[node]; node = m.from.parents[node] {
			t.driving[node] = true
		}
	}
	for _, clip := range m.from.scene.Clips {
		for _, c := range clip.Channels {
			t.sliding[c.Node] = t.sliding[c.Node] || c.Path == scene.TranslationPath && departs(c)
		}
	}
	wanted := maps.Clone(t.driving)
	if own.body != nil {
		t.facing, t.size = their.frame().Mul(own.frame().Inverse()), their.leg()/own.leg()
		for bone := range own.anchors() {
			wanted[bone] = true
		}
	}
	t.player = newPlayer(m.from, func(node *scene.Node) bool { return wanted[node] })
	t.link()
	return t
}

func (t *transfer) link() {
	aims, anchors := t.aims(), map[*scene.Node]*scene.Node{}
	if t.their.body != nil {
		anchors = t.their.anchors()
	}
	twists := t.twists(aims)
	place, drivenAbove := map[*scene.Node]int{nil: -1}, map[*scene.Node]*scene.Node{}
	for _, node := range t.order(anchors, twists) {
		parent := t.to.parents[node]
		back, _ := t.their.pose[parent].Inverse()
		l := link{
			node: node, parent: place[parent], anchor: -1, twist: twists[node],
			translation: back.Point(t.their.at(node)), rotation: localRotation(node, back, t.their.pose[node]),
		}
		if _, isAimed := aims[node]; !isAimed {
			if aims[node] = aims[parent]; parent == nil {
				aims[node] = vmath.NoRotation
			}
		}
		l.matched = turned(aims[node], t.their.pose[node])
		drivenAbove[node] = drivenAbove[parent]
		if s, isDriven := t.sources[node]; isDriven {
			anchor, hasRole := anchors[node]
			l.source, drivenAbove[node] = &s, node
			if at, isPlaced := place[anchor]; anchor != nil && isPlaced && !t.hangsFrom(anchor, drivenAbove[parent], node) {
				back, _ := t.their.pose[anchor].Inverse()
				l.anchor, l.offset = at, back.Point(t.their.at(node))
			}
			l.travels = !hasRole && t.sliding[s.node] && (t.their.body == nil || !t.to.holds(t.their.hips, node))
		}
		place[node], t.links = len(t.links), append(t.links, l)
	}
}

// hangsFrom tells whether a bone moves with its anchor anyway. A Biped's thighs, for one, hang from its spine.
func (t *transfer) hangsFrom(anchor, drivenAbove, bone *scene.Node) bool {
	return t.to.holds(anchor, bone) && (drivenAbove == nil || t.to.holds(drivenAbove, anchor) || t.to.names[drivenAbove].side != middle)
}

// order lists the nodes that are driven or stand otherwise than they rest, each after its parent and its anchor.
func (t *transfer) order(anchors map[*scene.Node]*scene.Node, twists map[*scene.Node]*twist) (ordered []*scene.Node) {
	pending := t.to.withAncestors(func(node *scene.Node) bool {
		_, isDriven := t.sources[node]
		_, hasRole := anchors[node]
		return isDriven || hasRole || twists[node] != nil || t.to.joints[node] && t.their.pose[node] != t.to.worlds[node]
	})
	done := map[*scene.Node]bool{nil: true}
	for waits := true; len(pending) > 0; {
		before := len(pending)
		pending = slices.DeleteFunc(pending, func(node *scene.Node) bool {
			if done[t.to.parents[node]] && (done[anchors[node]] || !waits) {
				done[node], ordered = true, append(ordered, node)
			}
			return done[node]
		})
		// An anchor below its own bone can never come first.
		waits = len(pending) < before
	}
	return ordered
}
