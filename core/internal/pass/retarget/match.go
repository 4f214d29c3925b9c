package retarget

import (
	"maps"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const noBone = "none"

// A match pairs the nodes of a clip file with those of the character.
type match struct {
	from, to *rig
	partners map[*scene.Node]*scene.Node
	// named are the nodes that found their name, or were given a partner.
	named map[*scene.Node]bool
	// chosen is what the options say. A partner of nil leaves a node out.
	chosen map[*scene.Node]*scene.Node
}

func matchNames(from, to *rig, chosen map[*scene.Node]*scene.Node) *match {
	var best *match
	for spelling := range spellings {
		m := &match{from, to, map[*scene.Node]*scene.Node{}, map[*scene.Node]bool{}, chosen}
		if m.pairNamesakes(spelling); best == nil || m.matchedBones() > best.matchedBones() {
			best = m
		}
	}
	best.pairHolders()
	return best
}

func (m *match) pairNamesakes(spelling int) {
	taken := map[*scene.Node]bool{}
	for node, partner := range m.chosen {
		if taken[partner] = true; partner != nil {
			m.partners[node], m.named[node] = partner, true
		}
	}
	free := map[string][]*scene.Node{}
	for _, node := range m.to.nodes {
		if name := m.to.names[node].spelled[spelling]; name != "" && !taken[node] {
			free[name] = append(free[name], node)
		}
	}
	for _, node := range m.from.nodes {
		name := m.from.names[node].spelled[spelling]
		if _, isChosen := m.chosen[node]; !isChosen && len(free[name]) > 0 {
			m.partners[node], m.named[node], free[name] = free[name][0], true, free[name][1:]
		}
	}
}

// pairHolders pairs the objects that hold the skeletons, which are named freely and may carry the root motion.
func (m *match) pairHolders() {
	taken := map[*scene.Node]bool{}
	for _, partner := range m.partners {
		taken[partner] = true
	}
	for _, node := range slices.Backward(m.from.nodes) {
		parent, other := m.from.parents[node], m.to.parents[m.partners[node]]
		if _, isChosen := m.chosen[parent]; parent != nil && other != nil && m.partners[parent] == nil && !taken[other] && !isChosen {
			m.partners[parent], taken[other] = other, true
		}
	}
}

func (m *match) matchedBones() int { return len(m.from.bones) - len(m.unmatchedBones()) }

func (m *match) unmatchedBones() (names []string) {
	for _, bone := range m.from.bones {
		if !m.named[bone] {
			names = append(names, bone.Name)
		}
	}
	return names
}

// fits wants most of the smaller skeleton matched: a clip may drive fingers that the character lacks.
func (m *match) fits() bool {
	bones := len(m.from.bones)
	if joints := len(m.to.joints); joints > 0 {
		bones = min(bones, joints)
	}
	return m.matchedBones()*2 > bones
}

// find returns the node that an option means by a name, as it is or without its namespace.
func (r *rig) find(wanted string) *scene.Node {
	plain := strings.ToLower(wanted[strings.LastIndexAny(wanted, ":|")+1:])
	for _, is := range []func(*scene.Node) bool{
		func(node *scene.Node) bool { return node.Name == wanted && node.Mesh == nil },
		func(node *scene.Node) bool { return node.Name == wanted },
		func(node *scene.Node) bool { return r.names[node].spelled[withoutNamespace] == plain },
		func(node *scene.Node) bool {
			return r.names[node].spelled[withoutPrefix] == strings.Join(splitWords(plain), "")
		},
	} {
		if at := slices.IndexFunc(r.nodes, is); at >= 0 {
			return r.nodes[at]
		}
	}
	return nil
}

// bodies returns both skeletons as humanoids, or nil. A chosen pair tells the one what the other's names say.
func (m *match) bodies() (from, to *body) {
	from, to = m.from.namedBones(), m.to.namedBones()
	theirs := to.slots()
	for i, own := range from.slots() {
		if partner := m.chosen[*own]; partner != nil && *theirs[i] == nil {
			*theirs[i] = partner
		}
		for _, node := range m.from.nodes {
			if *own == nil && *theirs[i] != nil && m.chosen[node] == *theirs[i] {
				*own = node
			}
		}
	}
	if from, to = m.from.complete(*from), m.to.complete(*to); from == nil || to == nil {
		return nil, nil
	}
	return from, to
}

// A source is what a bone of the character turns with: one node, or a share of the way from another to it.
type source struct {
	node, before *scene.Node
	share        float64
}

// sources pairs bones by their role, where both rigs are humanoids, and the rest by name.
func (m *match) sources(from, to *body) map[*scene.Node]source {
	sources := map[*scene.Node]source{}
	var ownRoles, theirRoles map[*scene.Node]*scene.Node
	if from != nil {
		pairRoles(from, to, sources)
		ownRoles, theirRoles = from.anchors(), to.anchors()
	}
	for node, partner := range m.partners {
		_, hasRole := ownRoles[node]
		_, hasOther := theirRoles[partner]
		if m.named[node] && !hasRole && !hasOther && partner.Skin == nil && !isLens(partner) {
			sources[partner] = source{node: node}
		}
	}
	maps.DeleteFunc(sources, func(_ *scene.Node, s source) bool {
		_, isChosen := m.chosen[s.node]
		return isChosen
	})
	for _, node := range m.from.nodes {
		if partner := m.chosen[node]; partner != nil {
			sources[partner] = source{node: node}
		}
	}
	return sources
}

func pairRoles(from, to *body, sources map[*scene.Node]source) {
	theirs := to.slots()
	for i, own := range from.slots() {
		if *own != nil && *theirs[i] != nil {
			sources[*theirs[i]] = source{node: *own}
		}
	}
	spread(from.hips, from.spine, to.spine, sources)
	spread(from.chest(), from.neck, to.neck, sources)
	for side := range from.fingers {
		for finger, joints := range from.fingers[side] {
			theirs := to.fingers[side][finger]
			for i := range min(len(joints), len(theirs)) {
				sources[theirs[i]] = source{node: joints[i]}
			}
		}
	}
}

// spread shares the bend of a chain, which starts above `base`, among the bones of one that may have more or fewer.
func spread(base *scene.Node, from, to []*scene.Node, sources map[*scene.Node]source) {
	if len(from) == 0 {
		return
	}
	from = append([]*scene.Node{base}, from...)
	for i, bone := range to {
		place := (i + 1) * (len(from) - 1)
		if at, rest := place/len(to), place%len(to); rest == 0 {
			sources[bone] = source{node: from[at]}
		} else {
			sources[bone] = source{from[at+1], from[at], float64(rest) / float64(len(to))}
		}
	}
}

// warnUnmatched keeps quiet about a node that the options leave out.
func (m *match) warnUnmatched(node *scene.Node, log *diag.Log) {
	if partner, isChosen := m.chosen[node]; !isChosen || partner != nil {
		log.WarnAbout("bone-unmatched", 1, node.Name, "The character has no node for {}, so that animation is left out.")
	}
}
