package read

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/tree"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A node is an object in the scene or in one instance of a collection. A hidden object has one only if a shown one needs it.
type node struct {
	out   *scene.Node
	in    *placement
	shown bool
	depth int
	frame frame
	// isSheared says that an extra node above it has a part of its transform.
	isSheared bool
	bones     []*scene.Node // in the order of the rig
}

// A placement is the scene, or one instance of a collection.
type placement struct {
	collection sdna.Struct
	holder     *node
	origin     *scene.Node // has the collection's objects
	nodeOf     map[*object]*node
}

// A frame is a transform that keeps shapes, so that it and a translation, rotation and scale make another such three.
type frame struct {
	origin   vmath.Vec3
	rotation vmath.Quat
	scale    float64
}

func frameOf(m vmath.Mat4) (f frame, keepsShapes bool) {
	sign := math.Copysign(1, m.Determinant())
	origin, rotation, scale := m.Mul(vmath.Scaling(sign)).Decompose()
	f = frame{origin, rotation, sign * scale[0]}
	return f, !tree.IsSheared(m) && slices.Max(scale[:])-slices.Min(scale[:]) <= 1e-5*scale[0]
}

func (f *frame) point(v vmath.Vec3) vmath.Vec3 {
	return f.origin.Add(f.rotation.Rotate(v.Scale(f.scale)))
}

func (r *reader) placeAll(members memberList) {
	membersOf, listed := map[sdna.Struct]memberList{{}: members}, slices.Clone(members.objects)
	for pending := []*placement{{}}; len(pending) > 0 && r.failure == nil; pending = pending[1:] {
		p := pending[0]
		if _, known := membersOf[p.collection]; !known {
			membersOf[p.collection] = r.collectionMembers(p.collection, sdna.Struct{})
			listed = append(listed, membersOf[p.collection].objects...)
		}
		members, p.nodeOf = membersOf[p.collection], map[*object]*node{}
		r.afford(float64(len(members.objects)), p.collection.Name())
		for _, s := range members.objects {
			if !members.shown[s] {
				continue
			}
			o := r.objectOf(s)
			n := r.place(p, o)
			if n == nil {
				return
			}
			n.shown, o.isShown = true, true
			if armature, _ := r.armatureOf(o); armature != nil {
				r.place(p, armature)
			}
			if collection := o.instanced(); collection.Exists() && r.mayInstance(p, collection) {
				pending = append(pending, &placement{collection: collection, holder: n, origin: originOf(collection, n.out)})
			}
		}
	}
	for _, s := range listed {
		if o := r.objects[s]; o == nil || !o.isShown {
			r.log.WarnAbout(objectHidden, 1, s.Name(), "The scene hides {}, which was left out. To keep an object, show it in Blender's viewport.")
		}
	}
}

// originOf returns the node at the origin of an instanced collection. Blender's export has only that one, under the
// instance's name; here the object keeps its own too, to turn about and to hold its children.
func originOf(collection sdna.Struct, instance *scene.Node) *scene.Node {
	offset := vectorOf(collection, "dupli_ofs")
	if offset == (vmath.Vec3{}) {
		return instance
	}
	origin := scene.NewNode(instance.Name)
	origin.Translation, instance.Children = offset.Scale(-1), append(instance.Children, origin)
	return origin
}

func (r *reader) mayInstance(p *placement, collection sdna.Struct) bool {
	for ; p.holder != nil && r.afford(1, collection.Name()); p = p.holder.in {
		if p.collection == collection {
			r.fail(diag.Malformed("the file is damaged: the collection %v holds an instance of itself", diag.Names{collection.Name()}))
		}
	}
	return r.failure == nil
}

// place returns the node of an object, which it makes after those of its parents. It is nil once reading has failed.
func (r *reader) place(p *placement, o *object) *node {
	var missing []*object
	for at := o; at != nil && p.nodeOf[at] == nil; at = at.parent {
		missing = append(missing, at)
	}
	for _, at := range slices.Backward(missing) {
		if !r.afford(float64(costOfNode*(1+at.rig.size())), at.Name()) {
			return nil
		}
		p.nodeOf[at] = r.newNode(p, at)
	}
	return p.nodeOf[o]
}

func (r *reader) newNode(p *placement, o *object) *node {
	n := &node{out: scene.NewNode(o.Name()), in: p}
	siblings, base := &r.scene.Roots, o.base
	switch parent := p.nodeOf[o.parent]; {
	case o.parentBone != nil:
		siblings, base, n.depth = &parent.bones[o.parentBone.index].Children, fromBoneAxes.Mul(base), parent.depth+o.parentBone.depth+2
	case parent != nil:
		siblings, n.depth = &parent.out.Children, parent.depth+1
	case p.holder != nil:
		siblings, n.depth = &p.origin.Children, p.holder.depth+2
	}
	r.checkDepth(n.depth)
	*siblings = append(*siblings, n.setTransform(base, o))
	n.bones = o.rig.addNodes(n.out)
	if o.nodes = append(o.nodes, n); len(o.nodes) == 1 {
		r.placed = append(r.placed, o)
	}
	return n
}

// setTransform returns the node to hang on the parent. That is an extra one if the base would shear the object, as the
// inverse of an unevenly scaled parent does.
func (n *node) setTransform(base vmath.Mat4, o *object) *scene.Node {
	top, keepsShapes := n.out, false
	if n.frame, keepsShapes = frameOf(base); !keepsShapes {
		if local := base.Mul(o.pose.matrix(nil, 0)); len(o.bindings) == 0 && !tree.IsSheared(local) {
			n.out.Translation, n.out.Rotation, n.out.Scale = local.Decompose()
			return top
		}
		upright, turn := tree.Unshear(base)
		top, n.frame = scene.NewNode(n.out.Name+"_parent_inverse"), frame{rotation: turn, scale: 1}
		top.Translation, top.Rotation, top.Scale = upright.Decompose()
		top.Children = []*scene.Node{n.out}
		n.depth, n.isSheared = n.depth+1, true
	}
	n.out.Translation = n.frame.point(o.pose.translation(nil, 0))
	n.out.Rotation = n.frame.rotation.Mul(o.pose.rotation(nil, 0))
	n.out.Scale = o.pose.scale(nil, 0).Scale(n.frame.scale)
	return top
}
