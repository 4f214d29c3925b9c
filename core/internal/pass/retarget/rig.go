package retarget

import (
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A pose has the world transform of each node. That of nil, the parent of the roots, is the identity.
type pose map[*scene.Node]vmath.Mat4

func (p pose) at(node *scene.Node) vmath.Vec3 { return p[node].Column(3) }

func (p pose) line(from, to *scene.Node) vmath.Vec3 { return p.at(to).Sub(p.at(from)) }

func (p pose) rotation(node *scene.Node) vmath.Quat {
	_, rotation, _ := p[node].Decompose()
	return rotation
}

// A rig is a scene's hierarchy at rest.
type rig struct {
	scene   *scene.Scene
	nodes   []*scene.Node // parents first
	parents map[*scene.Node]*scene.Node
	worlds  pose
	joints  map[*scene.Node]bool
	// bones are the nodes by which a fit is judged.
	bones []*scene.Node
	names map[*scene.Node]*name
	// A node's descendants follow it in `nodes`, up to its end.
	index, end map[*scene.Node]int
}

func newRig(s *scene.Scene) *rig {
	r := &rig{
		scene: s, nodes: s.Nodes(), parents: map[*scene.Node]*scene.Node{}, worlds: s.Worlds(), joints: s.Joints(),
		index: map[*scene.Node]int{}, end: map[*scene.Node]int{},
	}
	r.worlds[nil] = vmath.Identity
	for i, node := range slices.Backward(r.nodes) {
		r.index[node], r.end[node] = i, i+1
		for _, child := range node.Children {
			r.parents[child], r.end[node] = node, max(r.end[node], r.end[child])
		}
	}
	r.bones = r.findBones()
	r.names = readNames(r.nodes, r.bones)
	return r
}

// findBones returns the joints and animated nodes, or, in a file without meshes, every node.
func (r *rig) findBones() []*scene.Node {
	isBone := maps.Clone(r.joints)
	for _, clip := range r.scene.Clips {
		for _, channel := range clip.Channels {
			isBone[channel.Node] = isBone[channel.Node] || channel.Path != scene.WeightsPath
		}
	}
	onlySkeleton := !hasMesh(r.scene)
	return slices.DeleteFunc(slices.Clone(r.nodes), func(node *scene.Node) bool {
		return isLens(node) || !isBone[node] && (!onlySkeleton || r.parents[node] == nil)
	})
}

func (r *rig) isBone(node *scene.Node) bool {
	_, found := slices.BinarySearchFunc(r.bones, r.index[node], func(bone *scene.Node, at int) int { return r.index[bone] - at })
	return found
}

func isLens(node *scene.Node) bool { return node.Camera != nil || node.Light != nil }

// subtree lists a node and all below it.
func (r *rig) subtree(node *scene.Node) []*scene.Node { return r.nodes[r.index[node]:r.end[node]] }

// holds tells whether a node is another or lies above it.
func (r *rig) holds(above, node *scene.Node) bool {
	return above != nil && node != nil && r.index[above] <= r.index[node] && r.index[node] < r.end[above]
}

// fork returns the lowest node that holds both, if there is one.
func (r *rig) fork(a, b *scene.Node) *scene.Node {
	for a != nil && !r.holds(a, b) {
		a = r.parents[a]
	}
	return a
}

// between lists, from the top, the nodes above `to` that do not hold `from`.
func (r *rig) between(from, to *scene.Node) (chain []*scene.Node) {
	for node := r.parents[to]; node != nil && !r.holds(node, from); node = r.parents[node] {
		chain = append(chain, node)
	}
	slices.Reverse(chain)
	return chain
}

// withAncestors lists the wanted nodes and those above them, parents first.
func (r *rig) withAncestors(wanted func(*scene.Node) bool) []*scene.Node {
	needed := map[*scene.Node]bool{}
	for _, node := range slices.Backward(r.nodes) {
		if needed[node] || wanted(node) {
			needed[node], needed[r.parents[node]] = true, true
		}
	}
	return slices.DeleteFunc(slices.Clone(r.nodes), func(node *scene.Node) bool { return !needed[node] })
}
