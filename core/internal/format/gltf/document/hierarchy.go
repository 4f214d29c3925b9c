package document

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Hierarchy returns the nodes with their transforms and children only.
func (a *File) Hierarchy() []*scene.Node {
	nodes := make([]*scene.Node, len(a.Nodes))
	for i := range a.Nodes {
		def, node := &a.Nodes[i], scene.NewNode(a.Nodes[i].Name)
		if def.Matrix != nil {
			node.Translation, node.Rotation, node.Scale = vmath.Mat4(def.Matrix).Decompose()
		}
		copy(node.Translation[:], def.Translation)
		copy(node.Rotation[:], def.Rotation)
		copy(node.Scale[:], def.Scale)
		nodes[i] = node
	}
	for i, node := range nodes {
		node.Children = Pick(nodes, a.Nodes[i].Children)
	}
	return nodes
}

// Pick returns the nodes that references stand for.
func Pick(nodes []*scene.Node, refs []Ref) []*scene.Node {
	var picked []*scene.Node
	for _, r := range refs {
		picked = append(picked, nodes[r.Index()])
	}
	return picked
}

// DefaultScene returns the scene that a viewer shows and its index. Without scenes, that is all nodes.
func (a *File) DefaultScene() (*Scene, int) {
	if len(a.Scenes) == 0 {
		return &Scene{Nodes: a.parentless()}, -1
	}
	index := max(a.Scene.Index(), 0)
	return &a.Scenes[index], index
}

func (a *File) parentless() []Ref {
	var roots []Ref
	for i, parent := range a.Parents {
		if !parent.Set() {
			roots = append(roots, RefTo(i))
		}
	}
	return roots
}

func (a *File) targetCount(mesh Ref) int {
	if !mesh.Set() || len(a.Meshes[mesh.Index()].Primitives) == 0 {
		return 0
	}
	return len(a.Meshes[mesh.Index()].Primitives[0].Targets)
}
