package threeds

import (
	"cmp"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/tree"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// The chunks of the keyframer, and of a node.
const (
	objectNodeChunk = 0xB002
	lastNodeChunk   = 0xB007 // Those between are cameras, lights and their targets.

	nodeHeaderChunk    = 0xB010
	instanceNameChunk  = 0xB011
	pivotChunk         = 0xB013
	positionTrackChunk = 0xB020
	rotationTrackChunk = 0xB021
	scaleTrackChunk    = 0xB022
	hideTrackChunk     = 0xB029 // Those between are for lenses and morphs.
	nodeIDChunk        = 0xB030
)

const (
	noParent  = 0xFFFF
	groupName = "$$$DUMMY"
)

// A node is an entry of the keyframer.
type node struct {
	isObject                  bool
	object, instance          string
	id, parentID              int
	pivot                     vmath.Vec3
	position, rotation, scale track
	hasOtherMotion            bool

	children []int32
	isMirror bool // with its parents
	out      *scene.Node
}

func (n *node) name() string { return cmp.Or(n.instance, n.object) }

func (r *reader) readKeyframer(keyframer *chunk) {
	for parent := range keyframer.children {
		if parent.id < objectNodeChunk || parent.id > lastNodeChunk {
			continue
		}
		n := &node{isObject: parent.id == objectNodeChunk, id: len(r.nodes), parentID: noParent}
		r.nodes = append(r.nodes, n)
		for c := range parent.children {
			n.readField(c)
		}
	}
}

func (n *node) readField(c *chunk) {
	switch c.id {
	case nodeIDChunk:
		n.id = c.uint16()
	case nodeHeaderChunk:
		n.object = c.text()
		c.take(4) // flags for the editor
		n.parentID = c.uint16()
	case instanceNameChunk:
		n.instance = c.text()
	case pivotChunk:
		n.pivot = c.vector()
	case positionTrackChunk:
		n.position = readTrack(c)
	case rotationTrackChunk:
		n.rotation = readTrack(c)
	case scaleTrackChunk:
		n.scale = readTrack(c)
	default:
		if c.id > scaleTrackChunk && c.id <= hideTrackChunk && len(c.rest) >= trackHeaderSize {
			_, keys := readTrackHeader(c)
			n.hasOtherMotion = n.hasOtherMotion || keys > 1 || keys > 0 && c.id == hideTrackChunk
		}
	}
}

// link lists each node under its parent, and returns the roots. Of several with one id, the latest before it is meant.
func (r *reader) link() (roots []int32) {
	byID := map[int]*node{}
	for _, n := range r.nodes {
		byID[n.id] = cmp.Or(byID[n.id], n)
	}
	for i, n := range r.nodes {
		if parent := byID[n.parentID]; parent != nil && n.parentID != noParent {
			parent.children = append(parent.children, int32(i))
		} else {
			roots = append(roots, int32(i))
		}
		byID[n.id] = n
	}
	return roots
}

// placeObjects returns the keyframer's hierarchy, and then the objects that it does not name, where they are stored.
func (r *reader) placeObjects() ([]*scene.Node, error) {
	top := &node{children: r.link(), out: &scene.Node{}}
	graph := tree.Graph{Parts: func(i int32) []int32 { return r.nodes[i].children }, Name: func(i int32) string { return r.nodes[i].name() }}
	if err := graph.Check(top.children); err != nil {
		return nil, err
	}
	for pending := []*node{top}; len(pending) > 0; pending = pending[1:] {
		parent := pending[0]
		for _, i := range parent.children {
			n := r.nodes[i]
			n.out = scene.NewNode(n.name())
			n.out.Translation, n.out.Scale = n.position.first(vmath.Vec3{}), n.scale.first(vmath.One)
			if len(n.rotation.keys) > 0 {
				n.out.Rotation = n.rotation.keys[0].turn(1)
			}
			n.isMirror = parent.isMirror != (n.out.Local().Determinant() < 0)
			if n.isObject || len(n.children) > 0 {
				parent.out.Children = append(parent.out.Children, n.out)
			}
			pending = append(pending, n)
		}
	}
	if err := r.showObjects(); err != nil {
		return nil, err
	}
	for _, o := range r.objects {
		if !o.isBuilt {
			r.build(o, vmath.Identity)
			out := scene.NewNode(o.name)
			out.Mesh, top.out.Children = o.mesh, append(top.out.Children, out)
		}
	}
	return top.out.Children, nil
}

// showObjects gives the nodes their meshes. Names are cut to ten letters, so namesakes are taken in turn.
func (r *reader) showObjects() error {
	named := map[string][]*object{}
	for _, o := range r.objects {
		named[o.name] = append(named[o.name], o)
	}
	for i, n := range r.nodes {
		objects := named[n.object]
		switch {
		case n.out == nil:
			return diag.Malformed("its hierarchy has a cycle: no chain of parents leads from %v to the top", diag.Names{n.name()})
		case !n.isObject || n.object == groupName:
		case len(objects) == 0:
			r.log.WarnAbout(codeMeshMissing, 1, n.name(), "The node {} shows a mesh that is not in the file, and is empty.")
		default:
			r.show(objects[0], n)
			named[n.object] = objects[min(1, len(objects)-1):]
		}
		r.log.Progress(float64(i) / float64(len(r.nodes)))
	}
	return nil
}

// show undoes the mesh's matrix, so that the node can place it. A mesh whose matrix has no inverse stays where it is stored.
func (r *reader) show(o *object, n *node) {
	if !o.isBuilt {
		toNode, ok := o.matrix.Inverse()
		if !ok {
			return
		}
		// 3ds Max leaves a mirror out of the node's tracks, and means it to be along X.
		if toNode.Determinant() < 0 && !n.isMirror {
			toNode = vmath.Compose(vmath.Vec3{}, vmath.NoRotation, vmath.Vec3{-1, 1, 1}).Mul(toNode)
		}
		o.pivot = n.pivot
		r.build(o, vmath.Compose(n.pivot.Scale(-1), vmath.NoRotation, vmath.One).Mul(toNode))
	}
	holder := n.out
	if n.pivot != o.pivot {
		holder = scene.NewNode(n.name() + "_geometry")
		holder.Translation, n.out.Children = o.pivot.Sub(n.pivot), append(n.out.Children, holder)
	}
	holder.Mesh = o.mesh
}
