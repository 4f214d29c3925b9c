package scene

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// Descendants lists the roots and all below them, depth first, parents before children.
// It does not recurse, because a deep hierarchy would overflow the stack in WebAssembly.
func Descendants(roots []*Node) []*Node {
	nodes := make([]*Node, 0, len(roots))
	for pending := [][]*Node{roots}; len(pending) > 0; {
		siblings := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for i, node := range siblings {
			if nodes = append(nodes, node); len(node.Children) > 0 {
				pending = append(pending, siblings[i+1:], node.Children)
				break
			}
		}
	}
	return nodes
}

// Nodes lists every node once, those of alternate scenes last.
func (s *Scene) Nodes() []*Node {
	if len(s.Alternates) == 0 {
		return Descendants(s.Roots)
	}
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
	meshes := s.Meshes()
	primitives := make([]*Primitive, 0, len(meshes))
	for _, mesh := range meshes {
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
	materials := make([]*Material, 0, len(meshes))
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
	// A conversion collects dozens of times, and with thousands of objects a map made that a tenth of its time.
	// The table has 1 + each part's place. Go never moves what is on the heap, so an address serves as a hash.
	shift := bits.LeadingZeros64(uint64(2*len(owners)) | 1)
	table := make([]int32, 1<<(64-shift))
	for i, owner := range owners {
		part := partOf(owner)
		if part == nil {
			continue
		}
		at := uint64(uintptr(unsafe.Pointer(part))) * 0x9e3779b97f4a7c15 >> shift
		for table[at] != 0 && parts[table[at]-1] != part {
			at = (at + 1) & uint64(len(table)-1)
		}
		if parts == nil {
			parts = make([]*Part, 0, len(owners)-i)
		}
		if table[at] == 0 {
			parts = append(parts, part)
			table[at] = int32(len(parts))
		}
	}
	return parts
}
