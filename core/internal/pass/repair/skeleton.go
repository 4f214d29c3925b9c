package repair

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func isSkinned(node *scene.Node) bool { return node.Skin != nil }

// adoptJoints makes every joint of a skin a distinct node of the model.
func adoptJoints(s *scene.Scene, nodes []*scene.Node, log *diag.Log) {
	present, seen := setOf(nodes), set[*scene.Skin]{}
	for i := 0; i < len(nodes); i++ { // an adopted node may have a skin of its own
		skin := nodes[i].Skin
		if skin == nil || !seen.add(skin) {
			continue
		}
		separateJoints(skin, present, nodes[i].Name, log)
		adopted := 0
		for _, joint := range skin.Joints {
			if !present.has(joint) {
				nodes = adopt(joint, nodes, present)
				s.Roots = append(s.Roots, joint)
				adopted++
			}
		}
		log.WarnAbout("joint-adopted", adopted, nodes[i].Name, "Joints that move {} were not part of the scene, and were added to it.")
	}
	dropNestedRoots(s, nodes)
}

// adopt lists a node and those below it that are new.
func adopt(root *scene.Node, nodes []*scene.Node, present set[*scene.Node]) []*scene.Node {
	present.add(root)
	nodes = append(nodes, root)
	for i := len(nodes) - 1; i < len(nodes); i++ {
		for _, child := range nodes[i].Children {
			if present.add(child) {
				nodes = append(nodes, child)
			}
		}
	}
	return nodes
}

// dropNestedRoots unlists the roots whose parent was adopted after them.
func dropNestedRoots(s *scene.Scene, nodes []*scene.Node) {
	children := make(set[*scene.Node], len(nodes))
	for _, node := range nodes {
		for _, child := range node.Children {
			children.add(child)
		}
	}
	for _, roots := range rootLists(s) {
		*roots = slices.DeleteFunc(*roots, children.has)
	}
}

// separateJoints lets a child stand in for a joint that is listed again, perhaps with another bind matrix.
func separateJoints(skin *scene.Skin, present set[*scene.Node], owner string, log *diag.Log) {
	listed, repeats := make(set[*scene.Node], len(skin.Joints)), 0
	for i, joint := range skin.Joints {
		if joint == nil {
			skin.Joints[i] = scene.NewNode("")
		} else if !listed.add(joint) {
			skin.Joints[i] = scene.NewNode(joint.Name + "_repeat")
			joint.Children = append(joint.Children, skin.Joints[i])
			if present.has(joint) {
				present.add(skin.Joints[i])
			}
			repeats++
		}
	}
	log.WarnAbout("joint-repeated", repeats, owner,
		"The skin of {} lists a joint more than once, which glTF forbids. Each repeat became a child of that joint, and moves with it.")
}

func rootLists(s *scene.Scene) []*[]*scene.Node {
	lists := []*[]*scene.Node{&s.Roots}
	for i := range s.Alternates {
		lists = append(lists, &s.Alternates[i].Roots)
	}
	return lists
}

// A forest finds the root above any node, also after roots were put under new ones.
type forest map[*scene.Node]*scene.Node

func (f forest) root(node *scene.Node) *scene.Node {
	for f[node] != nil {
		if above := f[f[node]]; above != nil {
			f[node] = above
		}
		node = f[node]
	}
	return node
}

// joinSkeletons gives the joints of each skin one root, in every scene that shows the skin.
func joinSkeletons(s *scene.Scene, nodes []*scene.Node, log *diag.Log) {
	skinned := slices.DeleteFunc(slices.Clone(nodes), func(node *scene.Node) bool { return node.Skin == nil })
	if len(skinned) == 0 {
		return
	}
	trees := make(forest, len(nodes))
	for _, node := range nodes {
		for _, child := range node.Children {
			trees[child] = node
		}
	}
	seen, added := set[*scene.Skin]{}, set[*scene.Node]{}
	for _, node := range skinned {
		if seen.add(node.Skin) && trees.join(node.Skin.Joints, added) {
			log.WarnAbout("skeleton-joined", 1, node.Name,
				"The joints that move {} have no common root, which glTF requires, so one was added above them. Nothing moves.")
		}
	}
	needs, pairs := map[*scene.Node][]*scene.Node{}, set[[2]*scene.Node]{}
	for _, node := range skinned {
		if root, skeleton := trees.root(node), trees.root(node.Skin.Joints[0]); pairs.add([2]*scene.Node{root, skeleton}) {
			needs[root] = append(needs[root], skeleton)
		}
	}
	for _, roots := range rootLists(s) {
		*roots = trees.closure(*roots, needs, log)
	}
}

// join puts the trees of the joints under one added node, and tells whether there were several.
func (f forest) join(joints []*scene.Node, added set[*scene.Node]) bool {
	joined := false
	for _, joint := range joints[1:] {
		top, other := f.root(joints[0]), f.root(joint)
		if top == other {
			continue
		}
		joined = true
		if added.has(other) && len(other.Children) > len(top.Children) || !added.has(top) && added.has(other) {
			top, other = other, top
		}
		if !added.has(top) {
			common := scene.NewNode("Skeleton")
			added.add(common)
			common.Children, f[top], top = []*scene.Node{top}, common, common
		}
		if f[other] = top; added.has(other) {
			top.Children = append(top.Children, other.Children...)
		} else {
			top.Children = append(top.Children, other)
		}
	}
	return joined
}

// closure returns the present roots above the former ones, and those that their skins need.
func (f forest) closure(former []*scene.Node, needs map[*scene.Node][]*scene.Node, log *diag.Log) []*scene.Node {
	var roots []*scene.Node
	listed := set[*scene.Node]{}
	for _, node := range former {
		if root := f.root(node); listed.add(root) {
			roots = append(roots, root)
		}
	}
	for i := 0; i < len(roots); i++ {
		for _, skeleton := range needs[roots[i]] {
			if listed.add(skeleton) {
				roots = append(roots, skeleton)
				log.WarnAbout("joint-adopted", 1, skeleton.Name, "A scene shows a skin without its skeleton {}, which was added to it.")
			}
		}
	}
	return roots
}
