package retarget

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/scene"
)

const jointsOfAFinger = 3

// A body says which of a rig's nodes are which bones of a humanoid.
type body struct {
	hips, head  *scene.Node
	spine, neck []*scene.Node
	arms, legs  [2]limb // by side
	fingers     [2][fingerCount][]*scene.Node
}

// A limb's base is a collarbone, and its tip the toes. Either may be missing.
type limb struct{ base, upper, lower, end, tip *scene.Node }

func (b *body) limbs() []*limb {
	return []*limb{&b.arms[left], &b.arms[right], &b.legs[left], &b.legs[right]}
}

// slots lists the places of the bones that every body has one of at most, in the same order for all.
func (b *body) slots() []**scene.Node {
	slots := []**scene.Node{&b.hips, &b.head}
	for _, l := range b.limbs() {
		slots = append(slots, &l.base, &l.upper, &l.lower, &l.end, &l.tip)
	}
	return slots
}

// isWhole tells whether the body has what it takes to stand.
func (b *body) isWhole() bool {
	return b.hips != nil && !slices.ContainsFunc(b.limbs(), func(l *limb) bool { return l.upper == nil || l.lower == nil || l.end == nil })
}

// top is the highest bone of the trunk.
func (b *body) top() *scene.Node {
	trunk := slices.Concat([]*scene.Node{b.hips}, b.spine, b.neck)
	if b.head != nil {
		return b.head
	}
	return trunk[len(trunk)-1]
}

func (b *body) chest() *scene.Node {
	if len(b.spine) > 0 {
		return b.spine[len(b.spine)-1]
	}
	return b.hips
}

// anchors gives each bone the one that it hangs from in a human, which need not be its parent in the file.
func (b *body) anchors() map[*scene.Node]*scene.Node {
	anchors := map[*scene.Node]*scene.Node{b.hips: nil}
	hang := func(above *scene.Node, chain ...*scene.Node) {
		for _, bone := range chain {
			if _, known := anchors[bone]; bone != nil && !known {
				anchors[bone], above = above, bone
			}
		}
	}
	hang(b.hips, slices.Concat(b.spine, b.neck, []*scene.Node{b.head})...)
	for side := range b.arms {
		arm, leg := b.arms[side], b.legs[side]
		hang(b.chest(), arm.base, arm.upper, arm.lower, arm.end)
		hang(b.hips, leg.upper, leg.lower, leg.end, leg.tip)
		for _, finger := range b.fingers[side] {
			hang(arm.end, finger...)
		}
	}
	return anchors
}

// namedBones finds the bones that names tell. complete finds the rest from them.
func (r *rig) namedBones() *body {
	byPart := map[[2]int][]*scene.Node{}
	// Joints come first, since controls and meshes may have the same names.
	for _, wanted := range []bool{true, false} {
		for _, node := range r.nodes {
			if name := r.names[node]; r.joints[node] == wanted && !isLens(node) && (wanted || node.Mesh == nil || len(r.joints) == 0) {
				key := [2]int{int(name.side), int(name.part())}
				byPart[key] = append(byPart[key], node)
			}
		}
	}
	named := func(side side) func(part) []*scene.Node {
		return func(part part) []*scene.Node { return byPart[[2]int{int(side), int(part)}] }
	}
	b := &body{head: first(named(middle)(headPart)), hips: first(named(middle)(hipsPart))}
	for _, node := range named(middle)(hipsPart) {
		if r.holds(node, b.hips) {
			b.hips = node
		}
	}
	for _, side := range []side{left, right} {
		arm := r.findLimb(named(side), upperArmPart, eitherArmPart, forearmPart, handPart)
		// Where a wrist leads to a hand, the hand is what holds things.
		if hand := r.below(arm.end, named(side)(handPart)); hand != nil && r.parents[hand] == arm.end && r.names[arm.end].words[0] == "wrist" {
			arm.end = hand
		}
		leg := r.findLimb(named(side), thighPart, eitherLegPart, shinPart, footPart)
		leg.tip = r.below(leg.end, named(side)(toePart))
		b.arms[side], b.legs[side] = arm, leg
	}
	return b
}

func first(nodes []*scene.Node) *scene.Node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[0]
}

// below returns the first of the candidates that lies under a node.
func (r *rig) below(above *scene.Node, candidates []*scene.Node) *scene.Node {
	if at := slices.IndexFunc(candidates, func(node *scene.Node) bool { return node != above && r.holds(above, node) }); at >= 0 {
		return candidates[at]
	}
	return nil
}

// findLimb settles that "LeftLeg" is the shin under a "LeftUpLeg", and the thigh above a "LeftKnee".
func (r *rig) findLimb(named func(part) []*scene.Node, upper, either, lower, end part) (l limb) {
	l.upper = first(slices.Concat(named(upper), named(either)))
	if l.lower = r.below(l.upper, slices.Concat(named(lower), named(either))); l.lower == nil {
		l.lower = first(named(lower))
	}
	if l.upper == nil {
		l.upper = r.parents[l.lower]
	}
	// A foot may hang from the root, where a control moves it.
	if l.end = r.below(l.lower, named(end)); l.end == nil {
		l.end = first(named(end))
	}
	if l.end == nil {
		l.end = r.nextJoint(l.lower)
	}
	return l
}

// nextJoint returns a bone's first child that is a bone too.
func (r *rig) nextJoint(bone *scene.Node) *scene.Node {
	if bone == nil {
		return nil
	}
	if at := slices.IndexFunc(bone.Children, func(child *scene.Node) bool { return !r.names[child].isHelper && child.Mesh == nil }); at >= 0 {
		return bone.Children[at]
	}
	return nil
}

// complete returns the body with the bones that the hierarchy tells, or nil if it is no humanoid.
func (r *rig) complete(b body) *body {
	pelvis, chest := r.fork(b.legs[left].upper, b.legs[right].upper), r.fork(b.arms[left].upper, b.arms[right].upper)
	if trunk := r.fork(pelvis, chest); trunk != nil && !r.holds(b.hips, trunk) && (b.hips == nil || r.isNearThighs(trunk, &b)) {
		b.hips = trunk
	}
	if !b.isWhole() {
		return nil
	}
	if b.head == nil && chest != nil {
		// Rigify numbers its spine up to the head.
		for _, node := range r.subtree(chest)[1:] {
			if r.names[node].part() == spinePart {
				b.head = node
			}
		}
	}
	r.findTrunk(&b, chest)
	for side := range b.arms {
		arm, leg := &b.arms[side], &b.legs[side]
		if parent := r.parents[arm.upper]; arm.base == nil && parent != nil && r.names[parent].side != middle {
			arm.base = parent
		}
		if leg.tip == nil && len(leg.end.Children) == 1 {
			leg.tip = r.nextJoint(leg.end)
		}
		b.fingers[side] = r.findFingers(arm.end)
	}
	return &b
}

// isNearThighs tells a pelvis from a root on the floor.
func (r *rig) isNearThighs(node *scene.Node, b *body) bool {
	leg := b.legs[left]
	return leg.lower != nil && r.worlds.line(node, leg.upper).Length() < r.worlds.line(leg.upper, leg.lower).Length()*1.2
}

func (r *rig) findTrunk(b *body, chest *scene.Node) {
	var chain []*scene.Node
	switch {
	case b.head != nil:
		chain = r.between(b.hips, b.head)
	case chest != nil && !r.holds(chest, b.hips):
		chain = append(r.between(b.hips, chest), chest)
	}
	chain = slices.DeleteFunc(chain, func(node *scene.Node) bool { return r.names[node].part() == hipsPart })
	neck := slices.IndexFunc(chain, func(node *scene.Node) bool { return r.names[node].part() == neckPart })
	if neck < 0 {
		if neck = slices.Index(chain, chest) + 1; neck == 0 {
			neck = len(chain)
		}
	}
	b.spine, b.neck = chain[:neck:neck], chain[neck:]
}

func (r *rig) findFingers(hand *scene.Node) (fingers [fingerCount][]*scene.Node) {
	for _, node := range r.subtree(hand)[1:] {
		finger := r.names[node].finger()
		if finger < 0 || node.Mesh != nil {
			continue
		}
		if joints := fingers[finger]; len(joints) == 0 || len(joints) < jointsOfAFinger && r.parents[node] == joints[len(joints)-1] {
			fingers[finger] = append(joints, node)
		}
	}
	return fingers
}
