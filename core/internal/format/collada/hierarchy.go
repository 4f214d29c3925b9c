package collada

import (
	"cmp"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/tree"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	codeNoScene diag.Code = "collada-no-scene"
	codeHidden  diag.Code = "collada-hidden-shown"
)

// A definition is a <node>, which instances may put in the scene any number of times.
type definition struct {
	name   string
	stack  []step
	matrix vmath.Mat4
	// isSpelledOut says that the stack is a matrix, and then steps that say the same.
	isSpelledOut bool

	children []element // nodes, its own and those that it has instances of
	contents []*content
	copies   []*node
	inScope  map[*node]*node // each copy, by its scope
}

// A node is one copy of a definition.
type node struct {
	*definition
	element element
	// scope is the nearest copy above that was made by an instance, or nil.
	scope *node
	world vmath.Mat4
	// out has the transform, and inner what is left of it if it shears. Otherwise they are the same.
	out, inner *scene.Node
}

func (r *reader) define(e element) *definition {
	if d := r.definitions[e]; d != nil {
		return d
	}
	d := &definition{name: nameOf(e), matrix: vmath.Identity}
	r.definitions[e] = d
	for child := range e.Children("") {
		switch name := child.Name(); name {
		case "node":
			d.children = append(d.children, child)
		case "instance_node":
			if target := r.follow(child, "url", "node", "visual_scene"); target.Exists() {
				d.children = append(d.children, target)
			}
		case "instance_geometry", "instance_controller", "instance_camera", "instance_light":
			d.contents = append(d.contents, &content{instance: child})
		default:
			if stepWidths[name] > 0 {
				s := r.readStep(child)
				d.stack, d.matrix = append(d.stack, s), d.matrix.Mul(transformOf(s.kind, s.values))
			}
		}
	}
	showsSomething := len(d.children) > 0 || cmp.Or(e.Child("instance_geometry"), e.Child("instance_controller")).Exists()
	if visibility := extra(e, "visibility"); visibility.Text() != "" && !isTrue(visibility) && showsSomething {
		r.log.WarnAbout(codeHidden, 1, d.name, "The node {} was hidden in the program that wrote the file, and is shown. Delete it there to leave it out.")
	}
	return d
}

func (r *reader) readScene() {
	shown := r.follow(r.root.Child("scene", "instance_visual_scene"), "url", "visual_scene")
	for _, other := range r.root.Descendants("visual_scene") {
		if !shown.Exists() {
			shown = other
		} else if other != shown {
			r.log.WarnAbout(codeSkipped, 1, nameOf(other), "Only the file's main scene was read, not {}.")
		}
	}
	top := &node{definition: r.define(shown), element: shown, world: vmath.Identity, inner: &scene.Node{}}
	if r.fail(r.checkInstances(top.children)); r.fault != nil {
		return
	}
	r.expand(top)
	r.scene.Roots = top.inner.Children
	for i, n := range r.nodes {
		for _, c := range n.contents {
			r.addContent(n, c)
		}
		if r.log.Progress(parsingEnds + (nodesEnd-parsingEnds)*float64(i+1)/float64(len(r.nodes))); r.fault != nil {
			return
		}
	}
	if len(r.nodes) == 0 {
		r.showLibrary()
	}
}

func (r *reader) checkInstances(roots []element) error {
	numbers := func(elements []element) (list []int32) {
		for _, e := range elements {
			list = append(list, e.Number())
		}
		return list
	}
	return tree.Graph{
		Name: func(number int32) string { return r.define(r.root.Numbered(number)).name },
		Parts: func(number int32) []int32 {
			d := r.define(r.root.Numbered(number))
			parts := numbers(d.children)
			// Each thing that a node shows besides its first may need a node too.
			for range len(d.contents) - 1 {
				parts = append(parts, tree.Leaf)
			}
			return parts
		},
	}.Check(numbers(roots))
}

// expand makes the nodes below the scene, level by level.
func (r *reader) expand(top *node) {
	for next, parent := 0, top; ; next++ {
		for _, e := range parent.children {
			d := r.definitions[e]
			n := &node{definition: d, element: e, scope: parent.scope, world: parent.world.Mul(d.matrix), out: scene.NewNode(d.name)}
			if e.Parent() != parent.element {
				n.scope = n
			}
			n.inner = tree.Place(n.out, d.matrix)
			parent.inner.Children = append(parent.inner.Children, n.out)
			d.copies, r.nodes = append(d.copies, n), append(r.nodes, n)
		}
		if next == len(r.nodes) {
			return
		}
		parent = r.nodes[next]
	}
}

// copyFor returns the copy of a <node> that belongs with another node, or nil if the scene has none.
func (r *reader) copyFor(e element, other *node) *node {
	d := r.definitions[e]
	if d == nil || len(d.copies) == 0 {
		return nil
	}
	if d.inScope == nil && len(d.copies) > 1 {
		d.inScope = make(map[*node]*node, len(d.copies))
		for _, n := range d.copies {
			d.inScope[n.scope] = n
		}
	}
	if n := d.inScope[other.scope]; n != nil {
		return n
	}
	return d.copies[0]
}

// showLibrary gives a file without nodes one for each geometry.
func (r *reader) showLibrary() {
	for _, geometry := range r.root.Descendants("geometry") {
		if s := r.shapeOf(geometry); len(s.parts) > 0 {
			out := scene.NewNode(s.name)
			out.Mesh, out.Translation = r.meshOf(s, element{}), s.origin
			r.scene.Roots = append(r.scene.Roots, out)
		}
	}
	r.log.Warn(codeNoScene, len(r.scene.Roots), "The file has no scene, so every geometry is shown in its own coordinates.")
}
