package edit

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A rig is a scene's hierarchy at rest.
type rig struct {
	scene   *scene.Scene
	nodes   []*scene.Node // parents first
	parents map[*scene.Node]*scene.Node
	worlds  map[*scene.Node]vmath.Mat4 // nil, the parent of the roots, has the identity
	byName  map[string][]*scene.Node
}

func newRig(s *scene.Scene) *rig {
	r := &rig{s, s.Nodes(), map[*scene.Node]*scene.Node{}, s.Worlds(), map[string][]*scene.Node{}}
	r.worlds[nil] = vmath.Identity
	for _, node := range r.nodes {
		name := boneName(node)
		r.byName[name] = append(r.byName[name], node)
		for _, child := range node.Children {
			r.parents[child] = node
		}
	}
	return r
}

// boneName is a name without its namespace, so that "mixamorig1:Hips" matches "Hips".
func boneName(node *scene.Node) string {
	return strings.ToLower(node.Name[strings.LastIndexAny(node.Name, ":|")+1:])
}

// A rigMatch pairs the nodes of a clip file with those of the character.
type rigMatch struct {
	from, to *rig
	partners map[*scene.Node]*scene.Node
	// bones are the clip file's nodes by which the fit is judged; named are those that found their name.
	bones []*scene.Node
	named map[*scene.Node]bool
	// The character's bone offsets over the clip file's: in the world, and in the parent bone's own space.
	sizeRatio, offsetRatio float64
	sameProportions        bool
	// turn takes the axes of the character's bones to the clip file's; sameAxes says that it fits.
	turn     vmath.Mat4
	sameAxes bool
}

func matchRigs(from, to *rig) *rigMatch {
	m := &rigMatch{from: from, to: to, partners: map[*scene.Node]*scene.Node{}, named: map[*scene.Node]bool{}, bones: bonesOf(from)}
	taken, uses := map[*scene.Node]bool{}, map[string]int{}
	for _, node := range from.nodes {
		name := boneName(node)
		if namesakes := to.byName[name]; name != "" && uses[name] < len(namesakes) {
			m.partners[node], m.named[node] = namesakes[uses[name]], true
			taken[m.partners[node]] = true
			uses[name]++
		}
	}
	// The object that holds a skeleton is named freely, and may carry the root motion.
	for _, node := range slices.Backward(from.nodes) {
		parent, other := from.parents[node], to.parents[m.partners[node]]
		if parent != nil && other != nil && m.partners[parent] == nil && !taken[other] {
			m.partners[parent], taken[other] = other, true
		}
	}
	m.measure()
	return m
}

// bonesOf returns the joints and animated nodes, or, in a file without meshes, every node.
func bonesOf(r *rig) []*scene.Node {
	isBone := r.scene.Joints()
	for _, clip := range r.scene.Clips {
		for _, channel := range clip.Channels {
			isBone[channel.Node] = isBone[channel.Node] || channel.Path != scene.WeightsPath
		}
	}
	onlySkeleton := !hasMesh(r.scene)
	return slices.DeleteFunc(slices.Clone(r.nodes), func(node *scene.Node) bool {
		if node.Camera != nil || node.Light != nil {
			return true
		}
		return !isBone[node] && (!onlySkeleton || r.parents[node] == nil)
	})
}

func (m *rigMatch) matchedBones() int { return len(m.bones) - len(m.unmatchedBones()) }

func (m *rigMatch) unmatchedBones() (names []string) {
	for _, bone := range m.bones {
		if !m.named[bone] {
			names = append(names, bone.Name)
		}
	}
	return names
}

// fits wants most of the smaller skeleton matched: a clip may drive fingers that the character lacks.
func (m *rigMatch) fits() bool {
	bones := len(m.bones)
	if joints := len(m.to.scene.Joints()); joints > 0 {
		bones = min(bones, joints)
	}
	return m.matchedBones()*2 > bones
}

// measure compares the offsets between bones, which hardly depend on the pose that a file was saved in.
func (m *rigMatch) measure() {
	var sizes, offsets []float64
	var measured []*scene.Node
	for _, bone := range m.bones {
		parent, partner := m.from.parents[bone], m.partners[bone]
		// The offset of a bone without a bone above it is where the character stands, not a length.
		if partner == nil || m.from.parents[parent] == nil || m.partners[parent] != m.to.parents[partner] {
			continue
		}
		own, other := m.from.worlds[parent], m.to.worlds[m.partners[parent]]
		size := other.Direction(partner.Translation).Length() / own.Direction(bone.Translation).Length()
		if offset := partner.Translation.Length() / bone.Translation.Length(); isRatio(size) && isRatio(offset) {
			sizes, offsets, measured = append(sizes, size), append(offsets, offset), append(measured, bone)
		}
	}
	m.findTurn(measured)
	m.sizeRatio, m.offsetRatio = median(sizes), median(offsets)
	differing := 0
	for _, offset := range offsets {
		if ratio := offset / m.offsetRatio; ratio < 0.99 || ratio > 1.01 {
			differing++
		}
	}
	m.sameProportions = differing*4 <= len(offsets)
}

func isRatio(x float64) bool { return x > 1e-6 && x < 1e6 }

// median is 1 when there are no ratios, or when they differ from it only by rounding.
func median(ratios []float64) float64 {
	if len(ratios) == 0 {
		return 1
	}
	if middle := slices.Sorted(slices.Values(ratios))[len(ratios)/2]; middle < 0.9999 || middle > 1.0001 {
		return middle
	}
	return 1
}
