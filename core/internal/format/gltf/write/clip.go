package write

import (
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func (w *writer) clip(clip *scene.Clip) {
	j := &w.animations.JSON
	w.animations.Add()
	j.name(clip.Name)
	j.Array("channels")
	for i, channel := range clip.Channels {
		j.Object("")
		j.Int("sampler", i)
		j.Object("target")
		j.Int("node", w.nodeIndex[channel.Node])
		j.String("path", document.PathNames[channel.Path])
		j.EndObject()
		j.EndObject()
	}
	j.EndArray()
	j.Array("samplers")
	for _, channel := range clip.Channels {
		j.Object("")
		j.Int("input", w.times(channel.Times))
		j.Int("output", w.floatAccessor(plainView, channel.Values, document.PathWidths[channel.Path], nil))
		if channel.Interpolation != scene.Linear {
			j.String("interpolation", document.InterpolationNames[channel.Interpolation])
		}
		j.EndObject()
	}
	j.EndArray()
	w.extras(j, clip.Name, clip.Extras)
	j.EndObject()
}

func (w *writer) times(times []float32) int {
	return Once(&w.timesIndex, IdentityOf(times), func(Identity[float32]) int {
		return w.floatAccessor(plainView, times, 1, &bounds{[3]float32{times[0]}, [3]float32{times[len(times)-1]}})
	})
}
