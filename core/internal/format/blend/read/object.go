package read

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
)

// The ways of parenting that are more than following the parent's transform.
const (
	parentDeforms     = 4
	parentIsVertex    = 5
	parentIsTriangle  = 6
	parentIsBone      = 7
	kindsOfParentMask = 15
)

// An object is one of the file's objects at frame 0, with armatures at rest. Instances give it several nodes.
type object struct {
	sdna.Struct
	parent     *object
	parentBone *bone
	depth      int
	// Its transform is that of its parent or the bone, times base, times pose.
	base     vmath.Mat4
	pose     pose
	world    vmath.Mat4
	rig      *rig
	bindings []binding
	isShown  bool // by any of its nodes
	nodes    []*node
	// Once its mesh is made: the shape keys, and the transform from its vertices to the scene.
	shapes      *shapeKeys
	vertexSpace vmath.Mat4
}

// objectOf returns nil for what is no object.
func (r *reader) objectOf(s sdna.Struct) *object {
	var unknown []sdna.Struct
	for at := s; at.Type() == "Object" && r.objects[at] == nil; at = at.Ref("parent") {
		if unknown = append(unknown, at); len(unknown) > diag.MaxHierarchyDepth {
			if slices.Contains(unknown[:len(unknown)-1], at) {
				r.fail(diag.Malformed("the file is damaged: the object %v is its own parent", diag.Names{at.Name()}))
			}
			break
		}
	}
	for _, at := range slices.Backward(unknown) {
		if r.afford(costOfNode, at.Name()) {
			r.objects[at] = r.newObject(at)
		}
	}
	return r.objects[s]
}

func (r *reader) checkDepth(depth int) {
	if depth >= diag.MaxHierarchyDepth {
		r.fail(diag.OverLimit("its objects, bones and instances are nested deeper than the limit of %d levels", diag.MaxHierarchyDepth))
	}
}

func (r *reader) newObject(s sdna.Struct) *object {
	o := &object{Struct: s, parent: r.objects[s.Ref("parent")], base: vmath.Identity, pose: poseOf(s), bindings: r.bindingsOf(s)}
	for _, b := range r.playingAtStart(s) {
		o.pose.settle(r.takeOf(b.binding).object, b.time)
	}
	if s.Int("type") == armatureType {
		o.rig = r.rigOf(s)
	}
	above := vmath.Identity
	if o.parent != nil {
		o.depth, o.base, above = o.parent.depth+1, matrixOf(s, "parentinv"), o.parent.world
		r.checkDepth(o.depth)
		if o.parentKind() == parentIsBone && o.parent.rig != nil {
			o.parentBone = o.parent.rig.named[s.Text("parsubstr")]
		}
	}
	if b := o.parentBone; b != nil {
		above, o.base = above.Mul(b.rest), b.toChildren().Mul(o.base)
	}
	// Files up to 4.1 have the result of what is not evaluated here, which is as good while the object stands still.
	if s.Has("obmat") && len(o.bindings) == 0 && o.parentBone == nil && (hasConstraints(s) || o.followsGeometry()) {
		o.base, o.pose = inverse(above).Mul(matrixOf(s, "obmat")), neutralPose
	}
	o.world = above.Mul(o.base).Mul(o.pose.matrix(nil, 0))
	o.vertexSpace = o.world
	return o
}

func (o *object) parentKind() int { return o.Int("partype") & kindsOfParentMask }

func (o *object) followsGeometry() bool {
	const isPath = 1 << 3
	if o.parent == nil {
		return false
	}
	data := o.parent.Ref("data")
	return o.parentKind() == parentIsVertex || o.parentKind() == parentIsTriangle || data.Type() == "Curve" && data.Flag("flag", isPath)
}

// instanced returns the collection that the object is an instance of, if any.
func (o *object) instanced() sdna.Struct {
	const instancesCollection = 1 << 8
	if !o.Flag("transflag", instancesCollection) {
		return sdna.Struct{}
	}
	return o.Ref("dup_group")
}
