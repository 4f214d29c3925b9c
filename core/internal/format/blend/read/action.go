package read

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/curve"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
)

// A binding is the part of an action that is for one datablock: from 4.4 on a slot, and before that all of it.
type binding struct {
	action sdna.Struct
	slot   int
}

// A take has the curves of a binding, by what they drive.
type take struct {
	object *track
	bones  map[string]*track
	shapes map[string]*curve.Curve
	all    []*curve.Curve
	// hasSettings says that it drives something else too.
	hasSettings bool
}

// bindingsOf lists a datablock's action and those in its NLA tracks, which is also where stashed ones are.
func (r *reader) bindingsOf(datablock sdna.Struct) []binding {
	animation := datablock.Ref("adt")
	if !animation.Exists() {
		return nil
	}
	var bindings []binding
	seen := map[binding]bool{}
	add := func(b binding) {
		if b.action.Exists() && !seen[b] {
			seen[b], bindings = true, append(bindings, b)
		}
	}
	add(binding{animation.Ref("action"), animation.Int("slot_handle")})
	add(binding{animation.Ref("tmpact"), animation.Int("tmp_slot_handle")}) // while a strip is being edited
	// A track holds strips, and so does a meta strip.
	for pending := animation.List("nla_tracks"); len(pending) > 0 && r.afford(costOfNode, datablock.Name()); pending = pending[1:] {
		add(stripBinding(pending[0]))
		pending = append(pending, pending[0].List("strips")...)
	}
	return bindings
}

func stripBinding(strip sdna.Struct) binding {
	return binding{strip.Ref("act"), strip.Int("action_slot_handle")}
}

// A cue is a binding at one time of its action.
type cue struct {
	binding
	time int64
}

// playingAtStart lists what gives a datablock its values at frame 0, each overriding those before.
func (r *reader) playingAtStart(datablock sdna.Struct) []cue {
	const tracksOff, mutedTrack, mutedStrip, holdsBothWays = 1 << 1, 1 << 2, 1 << 12, 0
	var cues []cue
	animation := datablock.Ref("adt")
	for _, track := range animation.List("nla_tracks") {
		strips := track.List("strips")
		if animation.Flag("flag", tracksOff) || track.Flag("flag", mutedTrack) || len(strips) == 0 {
			continue
		}
		if first := strips[0]; !first.Flag("flag", mutedStrip) && (first.Int("extendmode") == holdsBothWays || first.Float("start") == 0) {
			cues = append(cues, cue{stripBinding(first), r.ticks(first.Float("actstart"))})
		}
	}
	if action := animation.Ref("action"); action.Exists() {
		cues = append(cues, cue{binding: binding{action, animation.Int("slot_handle")}})
	}
	return cues
}

func (r *reader) ticks(frame float64) int64 {
	return min(curve.Ticks(frame/r.fps), curve.MaxTime)
}

// items returns what one of an action's arrays of pointers points to.
func items(owner sdna.Struct, array string) []sdna.Struct {
	return owner.Array(array).Refs(owner.Int(array + "_num"))
}

// curvesOf lists a binding's F-curves. An action with layers also has one slot's curves in the old place, for old versions.
func curvesOf(b binding) []sdna.Struct {
	layers := items(b.action, "layer_array")
	if len(layers) == 0 {
		return b.action.List("curves")
	}
	// Blender allows one layer of one strip so far.
	keyframes, strips := items(b.action, "strip_keyframe_data_array"), items(layers[0], "strip_array")
	if len(strips) == 0 || uint(strips[0].Int("data_index")) >= uint(len(keyframes)) {
		return nil
	}
	for _, bag := range items(keyframes[strips[0].Int("data_index")], "channelbag_array") {
		if bag.Int("slot_handle") == b.slot {
			return items(bag, "fcurve_array")
		}
	}
	return nil
}

func (r *reader) takeOf(b binding) *take {
	const mutedCurve, mutedGroup = 1 << 4, 1 << 4
	if r.takes[b] != nil {
		return r.takes[b]
	}
	t := &take{bones: map[string]*track{}, shapes: map[string]*curve.Curve{}}
	r.takes[b] = t
	for _, f := range curvesOf(b) {
		if !f.Flag("flag", mutedCurve) && !f.Ref("grp").Flag("flag", mutedGroup) && r.afford(costOfNode, b.action.Name()) {
			r.addCurve(t, f, b.action.Name())
		}
	}
	return t
}

func (r *reader) addCurve(t *take, f sdna.Struct, action string) {
	owner, name, field := splitPath(f.Text("rna_path"))
	which, component, gain := property(slices.Index(propertyNames[:], field)), f.Int("array_index"), 1.0
	if which == euler || which == deltaEuler {
		gain = 1 / vmath.RadiansPerDegree
	}
	c := r.curveOf(f, gain, action)
	if c == nil {
		return
	}
	isTransform := which >= 0 && component >= 0 && component < 4
	switch t.all = append(t.all, c); {
	case owner == "key_blocks" && field == "value":
		t.shapes[name] = c
	case owner == "pose.bones" && isTransform:
		if t.bones[name] == nil {
			t.bones[name] = &track{}
		}
		t.bones[name][which][component] = c
	case owner == "" && isTransform:
		if t.object == nil {
			t.object = &track{}
		}
		t.object[which][component] = c
	case c.Varies():
		t.hasSettings = true
	}
}

// splitPath takes apart `pose.bones["Arm"].location`. A path without a name is all field.
func splitPath(path string) (owner, name, field string) {
	owner, rest, found := strings.Cut(path, `["`)
	if !found {
		return "", "", path
	}
	var unescaped []byte
	for i := 0; i < len(rest); i++ {
		if rest[i] == '"' {
			return owner, string(unescaped), strings.TrimPrefix(rest[i+1:], "].")
		}
		if rest[i] == '\\' && i+1 < len(rest) {
			i++
		}
		unescaped = append(unescaped, rest[i])
	}
	return owner, "", ""
}
