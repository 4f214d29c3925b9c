package collada

import (
	"cmp"
	"slices"
	"sort"

	"github.com/meshferry/meshferry/core/internal/build/curve"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
)

const codeChannelRepeated diag.Code = "collada-channel-repeated"

// A take is channels that play together, from start to end unless those are equal.
type take struct {
	name       string
	channels   []*channel
	start, end float64
}

func (r *reader) readClips(fps float64) {
	channels := r.readChannels()
	if len(channels) == 0 || r.fault != nil {
		return
	}
	takes, loose := r.statedTakes(channels)
	if len(loose) > 0 {
		takes = append(takes, r.impliedTakes(loose)...)
	}
	baker := curve.NewBaker(fps, 0, len(r.data))
	var names fileset.Names
	for i, t := range takes {
		if t.name = names.Claim(t.name, ""); r.fault == nil {
			r.bake(t, baker)
		}
		r.log.Progress(nodesEnd + (1-nodesEnd)*float64(i+1)/float64(len(takes)))
	}
}

// statedTakes returns the file's <animation_clip> elements, and the channels that are in none.
func (r *reader) statedTakes(channels []*channel) (takes []take, loose []*channel) {
	taken := map[*channel]bool{}
	for _, clip := range r.root.Descendants("animation_clip") {
		t := take{name: nameOf(clip), start: clip.FloatAttr("start", 0), end: clip.FloatAttr("end", 0)}
		for instance := range clip.Children("instance_animation") {
			animation := r.follow(instance, "url", "animation")
			at := sort.Search(len(channels), func(i int) bool { return channels[i].Number() > animation.Number() })
			for ; at < len(channels) && animation.Contains(channels[at].element) && r.afford(8); at++ {
				t.channels, taken[channels[at]] = append(t.channels, channels[at]), true
			}
		}
		takes = append(takes, t)
	}
	return takes, slices.DeleteFunc(slices.Clone(channels), func(c *channel) bool { return taken[c] })
}

// impliedTakes has all channels play together, unless several drive the same thing. Those are separate actions,
// which Blender tells apart by the names of their animations, and others by the outermost ones.
func (r *reader) impliedTakes(channels []*channel) []take {
	drivers := map[address]int{}
	for _, c := range channels {
		drivers[c.address]++
	}
	if len(drivers) < len(channels) {
		for _, actionOf := range []func(*channel) string{
			func(c *channel) string { return nameOf(c.Parent()) },
			func(c *channel) string { return nameOf(r.outermost(c.Parent())) },
		} {
			if takes := splitActions(channels, drivers, actionOf); takes != nil {
				return takes
			}
		}
		r.log.Warn(codeChannelRepeated, len(channels)-len(drivers), "Several channels drive the same value at once, and the last of each was used. Export the actions as clips.")
	}
	if r.isFrom("mixamo") {
		return []take{{name: "mixamo.com", channels: channels}} // as in its FBX files
	}
	return []take{{name: r.scene.Name, channels: channels}}
}

func (r *reader) outermost(animation element) element {
	for animation.Parent().Name() == "animation" && r.afford(1) {
		animation = animation.Parent()
	}
	return animation
}

// splitActions returns nil unless no action drives anything twice, and each drives something that another does.
func splitActions(channels []*channel, drivers map[address]int, actionOf func(*channel) string) []take {
	type use struct {
		action string
		address
	}
	var takes []take
	placeOf, uses, competes := map[string]int{}, map[use]bool{}, map[string]bool{}
	for _, c := range channels {
		action := actionOf(c)
		if uses[use{action, c.address}] {
			return nil
		}
		if uses[use{action, c.address}] = true; drivers[c.address] > 1 {
			competes[action] = true
		}
		if placeOf[action] == 0 {
			takes = append(takes, take{name: cmp.Or(action, "animation")})
			placeOf[action] = len(takes)
		}
		t := &takes[placeOf[action]-1]
		t.channels = append(t.channels, c)
	}
	// With a channel to each, these are repeats within one action.
	if len(competes) < len(takes) || len(takes) == len(channels) && len(drivers) > 1 {
		return nil
	}
	return takes
}
