package document

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
)

func (c *checker) node(def *Node) {
	c.may(def.Mesh, "mesh", len(c.Meshes))
	c.may(def.Skin, "skin", len(c.Skins))
	c.may(def.Camera, "camera", len(c.Cameras))
	c.may(def.Extensions.Light.Light, "light", len(c.Extensions.Lights.Lights))
	c.attributes(def.Extensions.Instancing.Attributes, 0)
	c.length("matrix", def.Matrix, 16)
	c.length("translation", def.Translation, 3)
	c.length("rotation", def.Rotation, 4)
	c.length("scale", def.Scale, 3)
	for _, child := range def.Children {
		if !c.must(child, "node", len(c.Nodes)) {
			return
		}
		if parent := c.Parents[child.Index()]; parent.Set() {
			c.fail("has node %d as a child, which is already a child of node %d", child.Index(), parent.Index())
		}
		c.Parents[child.Index()] = RefTo(c.index)
	}
}

func (c *checker) length(name diag.Template, values []float64, wanted int) {
	if values != nil && len(values) != wanted {
		c.fail("has a %s of %d numbers instead of %d", name, len(values), wanted)
	}
}

// hierarchy goes down level by level. As no node has two parents, those it never reaches hang in a cycle.
func (c *checker) hierarchy() {
	if c.err != nil {
		return
	}
	reached := make([]bool, len(c.Nodes))
	for depth, level := 1, c.parentless(); len(level) > 0; depth++ {
		if depth > diag.MaxHierarchyDepth {
			c.err = diag.OverLimit("the node hierarchy is deeper than the limit of %d levels", diag.MaxHierarchyDepth)
			return
		}
		var below []Ref
		for _, node := range level {
			reached[node.Index()] = true
			below = append(below, c.Nodes[node.Index()].Children...)
		}
		level = below
	}
	if c.index = slices.Index(reached, false); c.index >= 0 {
		c.fail("has a cycle among its ancestors")
	}
}

func (c *checker) scene(def *Scene) {
	listed := make(map[Ref]bool, len(def.Nodes))
	for _, root := range def.Nodes {
		if c.must(root, "node", len(c.Nodes)) && (listed[root] || c.Parents[root.Index()].Set()) {
			c.fail("lists node %d twice, or as a root although it has a parent", root.Index())
		}
		listed[root] = true
	}
}
