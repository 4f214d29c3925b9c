package scene

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// Descendants lists the roots and all below them, depth first, parents before children.
// It does not recurse, because a deep hierarchy would overflow the stack in WebAssembly.
func Descendants(roots []*Node) []*Node {
	var nodes []*Node
	pending := slices.Clone(roots)
	slices.Reverse(pending)
	for len(pending) > 0 {
		node := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		nodes = append(nodes, node)
		for _, child := range slices.Backward(node.Children) {
			pending = append(pending, child)
		}
	}
	return nodes
}

// Nodes lists every node once, those of alternate scenes last.
func (s *Scene) Nodes() []*Node {
	roots := slices.Clone(s.Roots)
	for _, alternate := range s.Alternates {
		roots = append(roots, alternate.Roots...)
	}
	return Descendants(distinct(roots))
}

// Worlds returns the transform of every node at rest, relative to the scene.
func (s *Scene) Worlds() map[*Node]vmath.Mat4 {
	nodes := s.Nodes()
	worlds := make(map[*Node]vmath.Mat4, len(nodes))
	for _, node := range nodes {
		world, hasParent := worlds[node]
		if !hasParent {
			world = node.Local()
			worlds[node] = world
		}
		for _, child := range node.Children {
			worlds[child] = world.Mul(child.Local())
		}
	}
	return worlds
}

// Meshes lists every mesh once, in the order of the nodes.
func (s *Scene) Meshes() []*Mesh {
	return collect(s.Nodes(), func(node *Node) *Mesh { return node.Mesh })
}

// Skins lists every skin once.
func (s *Scene) Skins() []*Skin {
	return collect(s.Nodes(), func(node *Node) *Skin { return node.Skin })
}

// Joints returns the set of nodes that are a joint of some skin.
func (s *Scene) Joints() map[*Node]bool {
	joints := map[*Node]bool{}
	for _, skin := range s.Skins() {
		for _, joint := range skin.Joints {
			joints[joint] = true
		}
	}
	return joints
}

// Primitives lists the primitives of every mesh.
func (s *Scene) Primitives() []*Primitive {
	var primitives []*Primitive
	for _, mesh := range s.Meshes() {
		primitives = append(primitives, mesh.Primitives...)
	}
	return primitives
}

// Geometries lists every geometry once.
func (s *Scene) Geometries() []*Geometry {
	return collect(s.Primitives(), func(primitive *Primitive) *Geometry { return primitive.Geometry })
}

// Materials lists once every material that a primitive uses, in any variant.
func (s *Scene) Materials() []*Material { return MaterialsOf(s.Meshes()) }

// MaterialsOf is Scene.Materials for some meshes.
func MaterialsOf(meshes []*Mesh) []*Material {
	var materials []*Material
	for _, mesh := range meshes {
		for _, primitive := range mesh.Primitives {
			materials = primitive.appendMaterials(materials)
		}
	}
	return distinct(materials)
}

// Images lists once every image that a material uses.
func (s *Scene) Images() []*Image {
	var textures []*Texture
	for _, material := range s.Materials() {
		textures = append(textures, material.AllTextures()...)
	}
	return collect(textures, func(texture *Texture) *Image { return texture.Image })
}

func distinct[T any](items []*T) []*T {
	return collect(items, func(item *T) *T { return item })
}

// collect returns the distinct non-nil parts of the owners, in order.
func collect[Owner, Part any](owners []Owner, partOf func(Owner) *Part) []*Part {
	var parts []*Part
	seen := make(map[*Part]bool, min(len(owners), 1<<13)) // Growing it costs more than filling it.
	for _, owner := range owners {
		if part := partOf(owner); part != nil && !seen[part] {
			seen[part] = true
			parts = append(parts, part)
		}
	}
	return parts
}
