package gltf

import "github.com/meshferry/meshferry/core/internal/scene"

// pathWidths are the components of one element of a channel's values.
var pathWidths = [...]int{scene.TranslationPath: 3, scene.RotationPath: 4, scene.ScalePath: 3, scene.WeightsPath: 1}

func (w *writer) clip(clip *scene.Clip) {
	j := &w.animations.jsonText
	w.animations.add()
	j.name(clip.Name)
	j.array("channels")
	for i, channel := range clip.Channels {
		j.object("")
		j.int("sampler", i)
		j.object("target")
		j.int("node", w.nodeIndex[channel.Node])
		j.string("path", pathNames[channel.Path])
		j.endObject()
		j.endObject()
	}
	j.endArray()
	j.array("samplers")
	for _, channel := range clip.Channels {
		j.object("")
		j.int("input", w.times(channel.Times))
		j.int("output", w.floatAccessor(plainView, channel.Values, pathWidths[channel.Path], nil))
		if channel.Interpolation != scene.Linear {
			j.string("interpolation", interpolationNames[channel.Interpolation])
		}
		j.endObject()
	}
	j.endArray()
	w.extras(j, clip.Name, clip.Extras)
	j.endObject()
}

func (w *writer) times(times []float32) int {
	return once(&w.timesIndex, identityOf(times), func(identity[float32]) int {
		return w.floatAccessor(plainView, times, 1, &bounds{[3]float32{times[0]}, [3]float32{times[len(times)-1]}})
	})
}
