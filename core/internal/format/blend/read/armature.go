package read

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/tree"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const armatureType = 25

// The flags of a bone.
const (
	connected         = 1 << 4
	hinged            = 1 << 9 // does not inherit rotation
	deformsNothing    = 1 << 12
	inheritsNoScale   = 1 << 15
	movesAsParent     = 1 << 22 // its location is not in its own axes
	parentsRelatively = 1 << 23
)

// The ways to inherit scale, other than fully.
const (
	averageScale = 2
	noScale      = 3
	legacyScale  = 4
)

// Turning the scene to Y up would turn each bone's own axes too. Joints are turned back, so that they point along Y
// as in Blender and its exports.
var (
	boneTurn     = vmath.AxisAngle(vmath.Vec3{1, 0, 0}, -math.Pi/2)
	fromBoneAxes = inverse(tree.ZUp)
)

// A rig is the bones of an armature object, parents first.
type rig struct {
	bones []*bone
	named map[string]*bone
}

type bone struct {
	name         string
	parent       *bone
	index, depth int
	rest         vmath.Mat4 // in the armature's space
	length       float64
	flags        int
	scaleMode    int
	isKeyed      bool // in some action
	isBendy      bool
	pose         pose
	frame        frame // of its node
	extras       any
}

func (g *rig) size() int {
	if g == nil {
		return 0
	}
	return len(g.bones)
}

func (r *reader) rigOf(armature sdna.Struct) *rig {
	type visit struct {
		sdna.Struct
		parent *bone
	}
	g, channels := &rig{named: map[string]*bone{}}, map[string]sdna.Struct{}
	for _, channel := range armature.Ref("pose").List("chanbase") {
		channels[channel.Text("name")] = channel
	}
	var pending []visit
	add := func(children []sdna.Struct, parent *bone) {
		for _, child := range slices.Backward(children) {
			pending = append(pending, visit{child, parent})
		}
	}
	add(armature.Ref("data").List("bonebase"), nil)
	for seen := map[sdna.Struct]bool{}; len(pending) > 0 && r.afford(costOfNode, armature.Name()); {
		v := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[v.Struct] {
			continue
		}
		seen[v.Struct] = true
		b := r.newBone(v.Struct, v.parent, channels[v.Text("name")])
		b.index, g.bones, g.named[b.name] = len(g.bones), append(g.bones, b), b
		add(v.List("childbase"), b)
	}
	return g
}

func (r *reader) newBone(s sdna.Struct, parent *bone, channel sdna.Struct) *bone {
	b := &bone{
		name: s.Text("name"), parent: parent, rest: matrixOf(s, "arm_mat"), length: s.Float("length"), flags: s.Int("flag"),
		scaleMode: s.Int("inherit_scale_mode"), isBendy: s.Int("segments") > 1, pose: poseOf(channel),
		extras: r.propertiesOf(s.Ref("prop"), channel.Ref("prop")),
	}
	if b.flags&inheritsNoScale != 0 && !s.Has("inherit_scale_mode") {
		b.scaleMode = noScale
	}
	base := b.rest
	if parent != nil {
		b.depth, base = parent.depth+1, fromBoneAxes.Mul(b.fromParent())
		r.checkDepth(b.depth)
	} else {
		b.flags &^= connected
	}
	b.frame, _ = frameOf(base)
	b.frame.scale = 1
	return b
}

// fromParent returns the bone's transform at rest, in its parent's space.
func (b *bone) fromParent() vmath.Mat4 {
	if b.parent == nil {
		return b.rest
	}
	return inverse(b.parent.rest).Mul(b.rest)
}

// toChildren returns where in the bone's space objects hang on it.
func (b *bone) toChildren() vmath.Mat4 {
	if b.flags&parentsRelatively != 0 {
		return inverse(b.rest)
	}
	return shift(vmath.Vec3{0, b.length, 0})
}

func (g *rig) addNodes(armature *scene.Node) []*scene.Node {
	if g == nil {
		return nil
	}
	nodes := make([]*scene.Node, len(g.bones))
	for i, b := range g.bones {
		nodes[i] = scene.NewNode(b.name)
		nodes[i].Translation, nodes[i].Rotation, nodes[i].Extras = b.frame.origin, b.frame.rotation.Mul(boneTurn), b.extras
		parent := armature
		if b.parent != nil {
			parent = nodes[b.parent.index]
		}
		parent.Children = append(parent.Children, nodes[i])
	}
	return nodes
}

// inheritsPlainly tells whether the bone follows its parent as a glTF node does.
func (b *bone) inheritsPlainly() bool {
	ignoresParent := b.flags&hinged != 0 || b.scaleMode >= averageScale && b.scaleMode <= legacyScale
	return b.flags&movesAsParent == 0 && (b.parent == nil || !ignoresParent)
}

// posed returns the bone's transform in the armature's space, given its parent's.
func (b *bone) posed(parent vmath.Mat4, p *pose, t *track, time int64) vmath.Mat4 {
	offset, travel := b.fromParent(), p.translation(t, time)
	switch {
	case b.flags&connected != 0:
		travel = vmath.Vec3{}
	case b.flags&movesAsParent == 0:
		travel = offset.Direction(travel)
	}
	inherited := parent
	if b.parent != nil && !b.inheritsPlainly() {
		_, rotation, scale := parent.Decompose()
		if b.flags&hinged != 0 {
			_, rotation, _ = b.parent.rest.Decompose()
		}
		switch b.scaleMode {
		case averageScale:
			scale = vmath.One.Scale(math.Cbrt(math.Abs(parent.Determinant())))
		case noScale, legacyScale:
			scale = vmath.One
		}
		inherited = vmath.Compose(vmath.Vec3{}, rotation, scale)
	}
	m := inherited.Mul(offset).Mul(vmath.Compose(vmath.Vec3{}, p.rotation(t, time), p.scale(t, time)))
	return vmath.FromColumns(m.Column(0), m.Column(1), m.Column(2), parent.Point(offset.Column(3).Add(travel)))
}
