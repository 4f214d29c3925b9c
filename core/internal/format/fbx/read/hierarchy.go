package read

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A node is a model of the file, and what it has become.
type node struct {
	transform
	model     *object.Object
	parent    *node
	children  []*node
	depth     int
	placement placement
	hiddenIn  string // the alternate scene that gets what it shows, or ""

	out   *scene.Node
	world vmath.Mat4 // of out, at rest
	// Lengths in the node's own space are multiplied by inner, and its translation by outer. Its scale is
	// divided by folded. All are 1 unless a root's scale is folded away.
	inner, outer, folded float64
	// compensator is a child that undoes the node's scale, for children that do not simply inherit it.
	compensator *scene.Node
	// holder and lamp show the mesh and the light. Each is out, a child of it, or nil.
	holder, lamp *scene.Node
}

// readHierarchy lists the nodes. A model with several parents keeps the first.
func (r *reader) readHierarchy() error {
	var all []*node
	r.nodeOf = map[*object.Object]*node{}
	for _, o := range r.Objects {
		if o.Class == "Model" && !isViewport(o) {
			n := &node{model: o, placement: placementOf(o)}
			n.readTransform(o)
			all, r.nodeOf[o] = append(all, n), n
		}
	}
	for _, n := range all {
		if n.parent = r.nodeOf[n.model.Owner("Model")]; n.parent != nil {
			n.parent.children = append(n.parent.children, n)
			n.parent.childModes[n.mode] = true
		}
		if slices.ContainsFunc(n.model.Owners, n.isSecondParent) {
			r.log.WarnAbout("several-parents", 1, n.model.Name, "The node {} has several parents, and appears only under the first. Turn instanced groups into copies before you export.")
		}
	}
	for _, n := range all {
		if n.parent == nil {
			r.listTree(n)
		}
	}
	for _, n := range all {
		if n.depth == 0 {
			r.listTree(r.breakCycle(n))
		}
		if n.depth > diag.MaxHierarchyDepth {
			return diag.OverLimit("its node hierarchy is deeper than the limit of %d levels", diag.MaxHierarchyDepth)
		}
	}
	return nil
}

func (n *node) isSecondParent(owner object.Link) bool {
	return owner.Class == "Model" && owner.Property == "" && n.parent != nil && owner.Object != n.parent.model
}

// isViewport recognises the cameras of the editor's own views, which older exporters add to every file.
func isViewport(o *object.Object) bool {
	return o.Kind == "CameraSwitcher" || o.Kind == "Camera" && strings.HasPrefix(o.Name, "Producer ")
}

func (r *reader) listTree(root *node) {
	root.depth = 1
	r.nodes = append(r.nodes, root)
	for i := len(r.nodes) - 1; i < len(r.nodes); i++ {
		for _, child := range r.nodes[i].children {
			child.depth = r.nodes[i].depth + 1
			r.nodes = append(r.nodes, child)
		}
	}
}

// breakCycle makes a root of a node in the cycle that lies above one that no root leads to.
func (r *reader) breakCycle(n *node) *node {
	for ; n.depth == 0; n = n.parent {
		n.depth = -1
	}
	n.parent.children = slices.DeleteFunc(n.parent.children, func(child *node) bool { return child == n })
	n.parent = nil
	r.log.WarnAbout("hierarchy-cycle", 1, n.model.Name, "The node {} is its own ancestor, and was made a root. Check where it is.")
	return n
}

// placeNodes makes the nodes of the scene, at rest.
func (r *reader) placeNodes() {
	uneven := r.unevenlyScaled()
	for _, n := range r.nodes {
		n.out = scene.NewNode(n.model.Name)
		n.out.Extras = extrasOf(n.model)
		n.settleInheritance(uneven[n.model])
		n.out.Translation, n.out.Rotation, n.out.Scale = n.translationAt(0), n.rotationAt(0), n.scaleAt(0)
		switch n.world = n.out.Local(); {
		case n.parent == nil:
			r.scene.Roots = append(r.scene.Roots, n.out)
		case n.isCompensated():
			above := n.parent.compensator
			above.Children = append(above.Children, n.out)
			n.world = n.parent.world.Mul(above.Local()).Mul(n.world)
		default:
			n.parent.out.Children = append(n.parent.out.Children, n.out)
			n.world = n.parent.world.Mul(n.world)
		}
	}
	r.markHidden()
}

func (n *node) addChild(suffix string) *scene.Node {
	child := scene.NewNode(n.model.Name + suffix)
	n.out.Children = append(n.out.Children, child)
	return child
}

// extrasOf returns the properties that a user added to an object, or nil.
func extrasOf(o *object.Object) any {
	var extras map[string]any
	for _, p := range o.Properties() {
		if !p.IsCustom {
			continue
		}
		var value any
		switch {
		case p.Count == 0:
			value = p.Text()
		case strings.EqualFold(p.Type, "bool"):
			value = p.Numbers[0] != 0
		case p.Count >= 3 && (strings.HasPrefix(p.Type, "Vector") || strings.HasPrefix(p.Type, "Color")):
			value = slices.Clone(p.Numbers[:p.Count])
		default:
			value = p.Numbers[0] // Any others are its limits.
		}
		if extras == nil {
			extras = map[string]any{}
		}
		extras[strings.Clone(p.Name)] = value
	}
	if extras == nil {
		return nil
	}
	return extras
}
