package read

import (
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func (r *reader) clip(def *document.Animation) *scene.Clip {
	clip := &scene.Clip{Name: def.Name, Extras: extrasOf(def.Extras)}
	for i := range def.Channels {
		node, property := r.animated(&def.Channels[i].Target)
		path := slices.Index(document.PathNames[:], property)
		if node == nil || path < 0 {
			r.Log.WarnAbout("channel-dropped", 1, document.Excerpt(property),
				"The animation of {} was left out: only the transforms and morph weights of nodes in a scene are carried.")
			continue
		}
		if last := len(node.Children) - 1; scene.Path(path) == scene.WeightsPath && last >= 0 && node.Children[last].Instance {
			node = node.Children[last] // which has the mesh now
		}
		sampler := &def.Samplers[def.Channels[i].Sampler.Index()]
		channel := &scene.Channel{
			Node: node, Path: scene.Path(path), Times: r.sharedValues(sampler.Input), Values: r.values(sampler.Output),
			Interpolation: scene.Interpolation(max(slices.Index(document.InterpolationNames[:], sampler.Interpolation), 0)),
		}
		if len(channel.Times) == 0 || len(channel.Values) != len(channel.Times)*channel.KeyWidth() {
			r.Log.WarnAbout("channel-dropped", 1, def.Name, "Channels of clip {} do not have one value for each key, and were left out.")
			continue
		}
		clip.Channels = append(clip.Channels, channel)
	}
	return clip
}

// animated returns the node and property of a target, also when KHR_animation_pointer spells them.
// The node is nil if the target is anything else, or in no scene.
func (r *reader) animated(target *document.Target) (*scene.Node, string) {
	index, property := target.Node.Index(), target.Path
	if pointer := target.Extensions.Pointer.Pointer; pointer != "" {
		number, rest, _ := strings.Cut(strings.TrimPrefix(pointer, "/nodes/"), "/")
		parsed, err := strconv.ParseUint(number, 10, 31)
		if err != nil || !slices.Contains(document.PathNames[:], rest) {
			return nil, pointer
		}
		index, property = int(parsed), rest
	}
	if index < 0 || index >= len(r.nodes) || !r.shown[r.nodes[index]] {
		return nil, property
	}
	return r.nodes[index], property
}
