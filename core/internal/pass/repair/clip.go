package repair

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

type property struct {
	node *scene.Node
	path scene.Path
}

func repairClips(s *scene.Scene, nodes []*scene.Node, log *diag.Log) {
	if len(s.Clips) == 0 {
		return
	}
	present := setOf(nodes)
	s.Clips = slices.DeleteFunc(s.Clips, func(clip *scene.Clip) bool {
		dropChannels(clip, present, log)
		repairKeys(clip, log)
		repairExtras(&clip.Extras, clip.Name, log)
		if len(clip.Channels) == 0 {
			log.WarnAbout("empty-clip", 1, clip.Name, "Clip {} animates nothing, and was left out.")
		}
		return len(clip.Channels) == 0
	})
}

func dropChannels(clip *scene.Clip, present set[*scene.Node], log *diag.Log) {
	driven := make(set[property], len(clip.Channels))
	clip.Channels = slices.DeleteFunc(clip.Channels, func(c *scene.Channel) bool {
		switch {
		case !present.has(c.Node) || c.KeyWidth() == 0:
			log.WarnAbout("channel-dropped", 1, clip.Name, "Clip {} animates nodes or morph targets that the model lacks. Those channels were left out.")
		case !slices.ContainsFunc(c.Times, usableTime) || len(c.Values) != len(c.Times)*c.KeyWidth():
			log.WarnAbout("channel-dropped", 1, clip.Name, "Channels of clip {} have no keys, or not one value for each key, and were left out.")
		case !driven.add(property{c.Node, c.Path}):
			log.WarnAbout("channel-repeated", 1, clip.Name, "Clip {} animates the same property twice. The first channel was kept.")
		default:
			return false
		}
		return true
	})
}
