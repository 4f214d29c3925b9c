package read

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/curve"
	"github.com/meshferry/meshferry/core/internal/build/tree"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
	"github.com/meshferry/meshferry/core/internal/scene"
)

type clipMaker struct {
	*reader
	*curve.Baker
	clip  *scene.Clip
	still []*curve.Curve // one that never changes
	keyed *scene.Node    // the first that has a curve
}

func (r *reader) addClip(action sdna.Struct, roles []role, baker *curve.Baker) {
	const hasRange = 1 << 12
	still, _ := curve.FromKeys([]curve.Key{{}})
	m := clipMaker{reader: r, Baker: baker, clip: &scene.Clip{Name: action.Name(), Extras: r.extrasOf(action)}, still: []*curve.Curve{still}}
	var curves []*curve.Curve
	for _, part := range roles {
		if !r.afford(float64(len(part.all)+len(part.object.nodes)*(1+10*part.object.rig.size())), action.Name()) {
			return
		}
		if curves = append(curves, part.all...); part.hasSettings {
			r.warnOfSettings(part.object.Name())
		}
	}
	if len(curves) == 0 {
		return
	}
	if m.Start, m.Stop = curve.Span(curves); action.Flag("flag", hasRange) {
		m.Start = r.ticks(action.Float("frame_start"))
		m.Stop = max(m.Start, r.ticks(action.Float("frame_end")))
	}
	// An object that has the action twice, with two slots, plays the first.
	seen := map[role]bool{}
	for _, part := range roles {
		if key := (role{object: part.object, isShapes: part.isShapes}); !seen[key] {
			seen[key] = true
			m.addRole(part)
		}
	}
	// An action that only holds the rest pose is a clip too, which a game may blend to.
	if len(m.clip.Channels) == 0 && m.keyed != nil {
		held := curve.VectorSignal(m.still, 0, func(int64) vmath.Vec3 { return m.keyed.Translation })
		held.Width = len(m.keyed.Translation)
		if keys := m.Bake(held); keys.Times != nil {
			m.clip.Channels = []*scene.Channel{{Node: m.keyed, Path: scene.TranslationPath, Times: keys.Times, Values: keys.Values}}
		}
	}
	r.fail(baker.EndClip(m.clip.Name, r.log))
	if len(m.clip.Channels) > 0 {
		r.scene.Clips = append(r.scene.Clips, m.clip)
	}
}

func (m *clipMaker) addRole(part role) {
	o := part.object
	if part.isShapes {
		m.addWeights(o, part.shapes)
		return
	}
	for _, n := range o.nodes {
		if part.take.object != nil {
			m.addMotion(motion{&o.pose, part.take.object, n.frame, false}, n.out)
		}
	}
	for i := 0; len(part.bones) > 0 && i < o.rig.size(); i++ {
		b, nodes := o.rig.bones[i], make([]*scene.Node, len(o.nodes))
		for j, n := range o.nodes {
			nodes[j] = n.bones[i]
		}
		if b.inheritsPlainly() {
			m.addMotion(motion{part.poseOf(b), b.movedBy(part.bones[b.name]), b.frame, true}, nodes...)
		} else {
			m.addFreeBone(b, part, nodes)
		}
	}
}

// poseOf returns the pose of a bone where a role has no curve for it. That is the saved one, unless it is only what
// another action has left behind.
func (part *role) poseOf(b *bone) *pose {
	p := b.pose
	if b.isKeyed && !part.isActive {
		p.values = neutralPose.values
	}
	if b.flags&connected != 0 {
		p.values[location] = [4]float64{}
	}
	return &p
}

// movedBy drops the location of a bone that is joined to its parent.
func (b *bone) movedBy(t *track) *track {
	if t == nil || b.flags&connected == 0 {
		return t
	}
	held := *t
	held[location] = [4]*curve.Curve{}
	return &held
}

// A motion is how an object or a bone moves in its frame.
type motion struct {
	pose   *pose
	track  *track
	frame  frame
	isBone bool
}

func (m *clipMaker) addMotion(o motion, nodes ...*scene.Node) {
	m.addChannels(nodes,
		curve.VectorSignal(o.track.curvesFor(scene.TranslationPath), curve.MetresTolerance, func(time int64) vmath.Vec3 {
			return o.frame.point(o.pose.translation(o.track, time))
		}),
		curve.RotationSignal(o.track.curvesFor(scene.RotationPath), func(time int64) vmath.Quat {
			rotation := o.frame.rotation.Mul(o.pose.rotation(o.track, time))
			if o.isBone {
				return rotation.Mul(boneTurn)
			}
			return rotation
		}),
		curve.VectorSignal(o.track.curvesFor(scene.ScalePath), curve.ScaleTolerance, func(time int64) vmath.Vec3 {
			scale := o.pose.scale(o.track, time).Scale(o.frame.scale)
			if o.isBone {
				scale[1], scale[2] = scale[2], scale[1]
			}
			return scale
		}))
}

func (m *clipMaker) addChannels(nodes []*scene.Node, translation, rotation, scale *curve.Signal) {
	// What has no curve may still be posed, and then needs a channel that holds it.
	for _, signal := range []*curve.Signal{translation, rotation, scale} {
		if len(signal.Curves) == 0 {
			signal.Curves = m.still
		} else if m.keyed == nil {
			m.keyed = nodes[0]
		}
	}
	m.AddChannel(m.clip, scene.TranslationPath, translation, nodes[0].Translation[:], nodes...)
	m.AddChannel(m.clip, scene.RotationPath, rotation, nodes[0].Rotation[:], nodes...)
	m.AddChannel(m.clip, scene.ScalePath, scale, nodes[0].Scale[:], nodes...)
}

// addFreeBone is for a bone that does not follow its parent in everything, and so has to undo some of the parent's motion.
func (m *clipMaker) addFreeBone(b *bone, part role, nodes []*scene.Node) {
	var chain []*bone
	var poses []*pose
	var curves []*curve.Curve
	for at := b; at != nil; at = at.parent {
		chain, poses = append(chain, at), append(poses, part.poseOf(at))
		for path := range propertiesOf {
			curves = append(curves, part.bones[at.name].curvesFor(scene.Path(path))...)
		}
	}
	if !m.afford(float64(100*len(chain)), b.name) {
		return
	}
	local := func(time int64) (vmath.Vec3, vmath.Quat, vmath.Vec3) {
		m.Budget -= len(chain)
		parent, own := vmath.Identity, vmath.Identity
		for i, at := range slices.Backward(chain) {
			parent, own = own, at.posed(own, poses[i], part.bones[at.name], time)
		}
		if b.parent != nil {
			parent = parent.Mul(tree.ZUp)
		}
		return inverse(parent).Mul(own).Mul(tree.ZUp).Decompose()
	}
	m.addChannels(nodes,
		curve.VectorSignal(curves, curve.MetresTolerance, func(time int64) vmath.Vec3 { translation, _, _ := local(time); return translation }),
		curve.RotationSignal(curves, func(time int64) vmath.Quat { _, rotation, _ := local(time); return rotation }),
		curve.VectorSignal(curves, curve.ScaleTolerance, func(time int64) vmath.Vec3 { _, _, scale := local(time); return scale }))
}

func (m *clipMaker) addWeights(o *object, curveOf map[string]*curve.Curve) {
	shapes := o.shapes.shapes
	signal, curves, rest := &curve.Signal{Tolerance: curve.WeightTolerance}, make([]*curve.Curve, len(shapes)), make([]float64, len(shapes))
	for i, shape := range shapes {
		if curves[i], rest[i] = curveOf[shape.name], shape.value; curves[i] != nil {
			signal.Curves = append(signal.Curves, curves[i])
		}
	}
	signal.At = func(time int64, weights []float64) {
		for i, c := range curves {
			if weights[i] = rest[i]; c != nil {
				weights[i] = shapes[i].clamp(c.At(time))
			}
		}
	}
	var nodes []*scene.Node
	for _, n := range o.nodes {
		if n.shown {
			nodes = append(nodes, n.out)
		}
	}
	m.AddChannel(m.clip, scene.WeightsPath, signal, rest, nodes...)
}
