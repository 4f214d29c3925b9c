package read

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/modifier"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
)

// The caps of an array are meshes with modifiers, and so may have caps. This many levels are followed.
const maxCapDepth = 4

// These only say how an object takes part in a simulation of others.
var inertModifiers = []string{"CollisionModifierData", "SurfaceModifierData"}

func enabledModifiers(object sdna.Struct) []sdna.Struct {
	const inViewport = 1
	return slices.DeleteFunc(object.List("modifiers"), func(settings sdna.Struct) bool {
		return !settings.Sub("modifier").Flag("mode", inViewport) || slices.Contains(inertModifiers, settings.Type())
	})
}

// A step is one modifier of an object.
type step struct {
	*reader
	sdna.Struct
	object *object
	data   sdna.Struct
	depth  int
}

// evaluate returns an object's mesh with its modifiers applied. Armatures are left to the skin.
func (r *reader) evaluate(o *object, data sdna.Struct, isSkinned bool, depth int) *cage {
	stack := enabledModifiers(o.Struct)
	changes := slices.ContainsFunc(stack, func(settings sdna.Struct) bool { return settings.Type() != armatureModifier })
	c := r.readCage(o, data, needs{edges: changes, weights: isSkinned || depth > 0 || slices.ContainsFunc(stack, namesGroup)})
	_, skin := r.armatureOf(o)
	for _, settings := range stack {
		if settings == skin || !r.afford(costOfNode, o.Name()) {
			continue
		}
		s := step{r, settings, o, data, depth}
		for _, m := range s.modifiers() {
			if len(c.Ends) > 0 && r.affordStep(m.Growth(c.Mesh), c.Size(), o.Name()) {
				c.Mesh = m.Apply(c.Mesh)
			}
		}
	}
	return c
}

func namesGroup(settings sdna.Struct) bool { return settings.Text("defgrp_name") != "" }

func (s *step) label() string { return s.object.Name() + " > " + s.Sub("modifier").Text("name") }

// modifiers returns the passes that do what the step does, or warns that there are none.
func (s *step) modifiers() []modifier.Modifier {
	var m modifier.Modifier
	switch strings.TrimSuffix(s.Type(), "ModifierData") {
	case "Mirror":
		return s.mirrors()
	case "Array":
		m = s.array()
	case "Subsurf":
		m = s.subdivision()
	case "Multires":
		m = s.multires()
	case "Solidify":
		m = s.solidify()
	case "Bevel":
		m = s.bevel()
	case "EdgeSplit":
		m = s.edgeSplit()
	case "Triangulate":
		m = modifier.Triangulate{Quads: modifier.Diagonal(s.Int("quad_method")), LeastCorners: s.Int("min_vertices")}
	case "Weld":
		m = modifier.Weld{Distance: s.Float("merge_dist"), Connected: s.Int("mode") == 1, Group: s.group("flag", 1)}
	case "WeightedNormal":
		m = s.weightedNormal()
	case "Nodes":
		m = s.nodes()
	case "Armature":
		if armature := s.objectOf(s.Ref("object")); armature != nil && armature.rig.size() > 0 {
			s.log.WarnAbout(modifierSkipped, 1, s.label(), "glTF allows one skin for a mesh, so the armature modifier {} was left out. In Blender, join the armatures.")
		}
	default:
		s.log.WarnAbout(modifierSkipped, 1, s.label(), "The modifier {} is of a kind that is not evaluated, and was left out. In Blender, apply it.")
	}
	if m == nil {
		return nil
	}
	return []modifier.Modifier{m}
}

// approximate warns if the modifier has a setting that is not followed.
func (s *step) approximate(isSet bool, setting string) {
	if isSet {
		s.log.WarnAbout(modifierApproximated, 1, s.label()+" > "+setting,
			"The modifier setting {} is not evaluated, so the mesh differs from Blender's. For the same mesh, apply the modifier in Blender.")
	}
}

func (s *step) group(field string, inverted int) modifier.Group {
	return modifier.Group{Name: s.Text("defgrp_name"), Invert: s.Flag(field, inverted)}
}

// placeOf returns where the object that a field points to is, in the space of the modifier's own.
func (s *step) placeOf(field string) vmath.Mat4 {
	other := s.objectOf(s.Ref(field))
	if other == nil {
		return vmath.Identity
	}
	return inverse(s.object.world).Mul(other.world)
}

func (s *step) capOf(field string) *modifier.Mesh {
	o := s.objectOf(s.Ref(field))
	if o == nil || o == s.object || o.Ref("data").Type() != "Mesh" || s.depth == maxCapDepth {
		return nil
	}
	// A face of the cap takes the slot in which the array has the same material, or else the first.
	end := *s.evaluate(o, o.Ref("data"), false, s.depth+1).Mesh
	theirs, _ := materialSlots(o.Struct, o.Ref("data"))
	ours, _ := materialSlots(s.object.Struct, s.data)
	slotOf, slots := map[sdna.Struct]int32{}, make([]int32, len(end.Ends))
	for slot, material := range slices.Backward(ours) {
		slotOf[material] = int32(slot)
	}
	copy(slots, end.Materials)
	for face, slot := range slots {
		if slots[face] = 0; slot >= 0 && int(slot) < len(theirs) {
			slots[face] = slotOf[theirs[slot]]
		}
	}
	end.Materials = slots
	return &end
}

// nodes knows Smooth by Angle, which is a bundled group of geometry nodes. 4.1 names it Auto Smooth in files that it upgrades.
func (s *step) nodes() modifier.Modifier {
	group := s.Array("node_group").At(0)
	if !group.Exists() {
		return nil
	}
	if name, _, _ := strings.Cut(group.Name(), "."); name != "Smooth by Angle" && name != "Auto Smooth" {
		s.log.WarnAbout(modifierSkipped, 1, s.label(), "Geometry nodes are not evaluated, so the modifier {} was left out. In Blender, apply it.")
		return nil
	}
	// It has one input of each type. Their identifiers differ by version, and some versions put each in a group.
	smooth := modifier.SmoothByAngle{Angle: 30 * vmath.RadiansPerDegree}
	pending := []sdna.Struct{s.Sub("settings").Ref("properties"), s.Sub("modifier").Ref("system_properties")}
	for seen := 0; len(pending) > 0 && seen < 100; seen, pending = seen+1, pending[1:] {
		switch p := pending[0]; {
		case p.Int("type") == groupProperty:
			pending = append(pending, p.Sub("data").List("group")...)
		case p.Int("type") == floatProperty || p.Int("type") == doubleProperty:
			smooth.Angle = numberOf(p)
		case p.Int("type") == boolProperty && !strings.HasSuffix(p.Text("name"), "use_attribute"):
			smooth.IgnoreSharpness = smooth.IgnoreSharpness || numberOf(p) != 0
		}
	}
	return smooth
}
