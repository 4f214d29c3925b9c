package read

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/curve"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
)

// A role is what one action does to one object.
type role struct {
	object *object
	*take
	isShapes bool
	isActive bool // the action that the object plays in Blender
}

// A cast has the roles of each action.
type cast struct {
	actions []sdna.Struct
	roles   map[sdna.Struct][]role
}

func (c *cast) add(action sdna.Struct, part role) {
	if c.roles[action] == nil {
		c.actions = append(c.actions, action)
	}
	c.roles[action] = append(c.roles[action], part)
	for i := 0; len(part.bones) > 0 && i < part.object.rig.size(); i++ {
		b := part.object.rig.bones[i]
		b.isKeyed = b.isKeyed || part.bones[b.name] != nil
	}
}

// readClips makes a clip of each action that an object of the scene can play.
func (r *reader) readClips() {
	c := cast{roles: map[sdna.Struct][]role{}}
	for _, o := range r.placed {
		for _, b := range o.bindings {
			r.afford(float64(o.rig.size()), o.Name())
			c.add(b.action, role{object: o, take: r.takeOf(b), isActive: b.action == o.Ref("adt").Ref("action")})
		}
		for i := 0; o.shapes != nil && i < len(o.shapes.bindings); i++ {
			c.add(o.shapes.bindings[i].action, role{object: o, take: r.takeOf(o.shapes.bindings[i]), isShapes: true})
		}
		r.warnOfPose(o)
	}
	r.castUnassigned(&c)
	// Blender shows and exports whole frames only.
	baker := curve.NewBaker(cmp.Or(r.options.FPS, r.fps), r.fps, int(r.file.Size()))
	for _, action := range c.actions {
		if r.failure == nil {
			r.addClip(action, c.roles[action], baker)
		}
	}
}

// castUnassigned gives each action that no object of the scene has to the armature with most of its bones. Characters keep
// their other actions like that.
func (r *reader) castUnassigned(c *cast) {
	armatures := slices.DeleteFunc(slices.Clone(r.placed), func(o *object) bool { return o.rig == nil })
	for _, action := range r.file.All("AC") {
		if c.roles[action] != nil || action.IsStandIn() {
			continue
		}
		slots, most := items(action, "slot_array"), 0
		if len(slots) == 0 {
			slots = []sdna.Struct{{}}
		}
		var best role
		isForOthers := true
		for _, slot := range slots {
			t := r.takeOf(binding{action, slot.Int("handle")})
			isForOthers = isForOthers && t.object == nil && len(t.bones)+len(t.shapes) == 0
			for _, o := range armatures {
				if !r.afford(float64(1+len(t.bones)), action.Name()) {
					return
				}
				if count := t.bonesIn(o.rig); count > most {
					best, most = role{object: o, take: t}, count
				}
			}
		}
		if most > 0 {
			c.add(action, best)
		} else if !isForOthers {
			r.log.WarnAbout(actionUnused, 1, action.Name(),
				"No object that is shown uses the action {}, so it was left out. To keep it, stash it on an object in Blender's Action Editor.")
		}
	}
}

func (t *take) bonesIn(g *rig) (count int) {
	for name := range t.bones {
		if g.named[name] != nil {
			count++
		}
	}
	return count
}

// warnOfPose is for an armature that Blender shows in a pose which no clip has.
func (r *reader) warnOfPose(o *object) {
	const showsRest = 1
	if o.rig == nil || len(o.bindings) > 0 || o.Ref("data").Flag("flag", showsRest) {
		return
	}
	if slices.ContainsFunc(o.rig.bones, func(b *bone) bool { return !vmath.Identity.Near(b.pose.matrix(nil, 0), 1e-4) }) {
		r.log.WarnAbout(poseSkipped, 1, o.Name(),
			"The armature {} is at rest, not in the pose that it was saved in. To keep the pose as a clip, key it in Blender.")
	}
}
