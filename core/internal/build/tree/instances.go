// Package tree helps readers whose files place objects by matrices, and let objects show other objects.
package tree

import "github.com/meshferry/meshferry/core/internal/diag"

// MaxNodes is the most nodes that instances may expand to.
const MaxNodes = 1_000_000

// Each node repeats its object's name in the output, so a long one counts as further nodes.
const nameBytesPerNode = 256

// Leaf is a part that makes a node, but is no object.
const Leaf = -1

// Graph is numbered objects that show one another.
type Graph struct {
	// Parts lists what an object shows, with repeats.
	Parts func(object int32) []int32
	// Name is what messages call an object.
	Name func(object int32) string
}

type visit struct {
	object int32
	parts  []int32 // that have not been counted
	extent
}

// An extent measures an object with all that it shows. One of no nodes is still being counted.
type extent struct{ nodes, levels int }

// Check refuses a graph in which an object below the roots shows itself, or whose expansion into a tree
// would be past the limits. It looks at each object once.
func (g Graph) Check(roots []int32) error {
	extents := map[int32]extent{Leaf: {1, 1}}
	path := []visit{{parts: roots}}
	for {
		top := &path[len(path)-1]
		if len(top.parts) == 0 {
			if len(path) == 1 {
				return nil
			}
			extents[top.object] = extent{top.nodes + 1 + len(g.Name(top.object))/nameBytesPerNode, top.levels + 1}
			path = path[:len(path)-1]
			continue
		}
		part := top.parts[0]
		known, seen := extents[part]
		switch {
		case !seen:
			extents[part] = extent{}
			path = append(path, visit{object: part, parts: g.Parts(part)})
			continue
		case known.nodes == 0:
			return diag.Malformed("%v contains an instance of itself, so the model has no end", diag.Names{g.Name(part)})
		}
		top.parts, top.nodes, top.levels = top.parts[1:], top.nodes+known.nodes, max(top.levels, known.levels)
		if top.nodes > MaxNodes {
			return diag.OverLimit("its instances expand to more than the limit of %d nodes; export fewer objects at a time", MaxNodes)
		}
		if top.levels > diag.MaxHierarchyDepth {
			return diag.OverLimit("its node hierarchy is deeper than the limit of %d levels", diag.MaxHierarchyDepth)
		}
	}
}
