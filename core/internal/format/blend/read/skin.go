package read

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/build/modifier"
	"github.com/meshferry/meshferry/core/internal/build/tree"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const armatureModifier = "ArmatureModifierData"

// armatureOf returns the armature that deforms a mesh object, if any, and the modifier that says so.
func (r *reader) armatureOf(o *object) (*object, sdna.Struct) {
	if o.Ref("data").Type() != "Mesh" {
		return nil, sdna.Struct{}
	}
	for _, settings := range enabledModifiers(o.Struct) {
		if settings.Type() == armatureModifier {
			if armature := r.objectOf(settings.Ref("object")); armature != nil && armature.rig.size() > 0 {
				return armature, settings
			}
		}
	}
	if o.parent != nil && o.parentKind() == parentDeforms && o.parent.rig.size() > 0 {
		return o.parent, sdna.Struct{}
	}
	return nil, sdna.Struct{}
}

// bind gives the vertices their joints, which are the rig's bones. It tells whether there is one more joint, the mesh's
// own node, for the vertices that no bone moves.
func (r *reader) bind(m *modifier.Mesh, parts []mesh.Part, g *rig, name string) (hasLoose bool) {
	joints := make([]int32, len(m.Groups))
	for group, name := range m.Groups {
		if joints[group] = -1; g.named[name] != nil && g.named[name].flags&deformsNothing == 0 {
			joints[group] = int32(g.named[name].index)
		}
	}
	most := 0
	for _, weights := range m.Weights {
		most = max(most, len(weights))
	}
	var influences []mesh.Influence
	for _, part := range parts {
		if !r.afford(float64(2*most*len(part.Points)), name) {
			break
		}
		mesh.SetInfluences(part.Geometry, func(vertex int) []mesh.Influence {
			influences = influences[:0]
			if m.Weights != nil {
				for _, weight := range m.Weights[part.Points[vertex]] {
					if joint := joints[weight.Joint]; joint >= 0 && weight.Weight > 0 {
						influences = append(influences, mesh.Influence{Joint: joint, Weight: weight.Weight})
					}
				}
			}
			if len(influences) == 0 {
				influences, hasLoose = append(influences, mesh.Influence{Joint: int32(len(g.bones)), Weight: 1}), true
			}
			return influences
		})
	}
	return hasLoose
}

func (r *reader) warnOfSkin(o, armature *object, settings sdna.Struct) {
	const envelopes, preservesVolume = 1 << 1, 1 << 2
	if settings.Flag("deformflag", preservesVolume) {
		r.log.WarnAbout(skinApproximated, 1, o.Name(), "glTF skins cannot preserve volume, so twisted joints of {} will look thinner.")
	}
	if settings.Flag("deformflag", envelopes) || settings.Text("defgrp_name") != "" {
		r.log.WarnAbout(skinApproximated, 1, o.Name(), "The skin of {} follows its bones' vertex groups alone, without envelopes or the modifier's "+
			"own group. In Blender, turn envelopes into weights with Weights > Assign from Bone Envelopes.")
	}
	if slices.ContainsFunc(o.bindings, func(b binding) bool { return r.takeOf(b).object != nil }) {
		r.log.WarnAbout(skinApproximated, 1, o.Name(), "In glTF only its bones move a skinned mesh, so {} does not follow its own keys. In Blender, animate the armature instead.")
	}
	if slices.ContainsFunc(armature.rig.bones, func(b *bone) bool { return b.isBendy && b.flags&deformsNothing == 0 }) {
		r.log.WarnAbout(skinApproximated, 1, armature.Name(), "glTF has no bendy bones, so those of {} stay straight.")
	}
}

// moveIntoArmature puts the transform of an armature's child into its vertices, unless something else needs it. glTF
// ignores the transform of a skinned node, but engines that bound or pick it do not.
func moveIntoArmature(o, armature *object, m *scene.Mesh) {
	if o.parent != armature || o.parentBone != nil || len(o.bindings) > 0 ||
		slices.ContainsFunc(o.nodes, func(n *node) bool { return n.isSheared || len(n.out.Children) > 0 }) {
		return
	}
	local := o.nodes[0].out.Local()
	for _, n := range o.nodes {
		n.out.Translation, n.out.Rotation, n.out.Scale = vmath.Vec3{}, vmath.NoRotation, vmath.One
	}
	if o.vertexSpace = armature.world; local.Near(vmath.Identity, 1e-7) {
		return
	}
	turn := local.ForNormals()
	turnNormal := func(v vmath.Vec3) vmath.Vec3 { return turn.Direction(v).Normalize() }
	for _, p := range m.Primitives {
		normals := p.Values(scene.Normal, 0)
		for _, target := range p.Targets {
			modifier.MapVectors(target.Positions, local.Direction)
			for i := range len(target.Normals) / 3 {
				rest := vmath.At(normals, int(target.Vertices[i]))
				turnNormal(rest.Add(vmath.At(target.Normals, i))).Sub(turnNormal(rest)).Put(target.Normals[3*i:])
			}
		}
		modifier.MapVectors(p.Values(scene.Position, 0), local.Point)
		if modifier.MapVectors(normals, turnNormal); local.Determinant() < 0 {
			mesh.FlipWinding(p.Geometry)
		}
	}
}

// skinOf makes the skin of one of an object's nodes.
func skinOf(o, armature *object, n *node, hasLoose bool) *scene.Skin {
	skin := &scene.Skin{Name: armature.Name(), Joints: slices.Clone(n.in.nodeOf[armature].bones)}
	for _, b := range armature.rig.bones {
		skin.InverseBinds = append(skin.InverseBinds, inverse(armature.world.Mul(b.rest).Mul(tree.ZUp)).Mul(o.vertexSpace))
	}
	if hasLoose {
		skin.Joints, skin.InverseBinds = append(skin.Joints, n.out), append(skin.InverseBinds, vmath.Identity)
	}
	return skin
}
