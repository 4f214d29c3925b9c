package write

import (
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

type keySampler struct {
	input, output int
	interpolation scene.Interpolation
}

func (w *writer) clip(clip *scene.Clip) {
	j := &w.animations.JSON
	w.animations.Add()
	j.name(clip.Name)
	samplers := make([]keySampler, 0, len(clip.Channels))
	var samplerIndex map[keySampler]int
	list := func(sampler keySampler) int {
		samplers = append(samplers, sampler)
		return len(samplers) - 1
	}
	j.Array("channels")
	for _, c := range clip.Channels {
		sampler := keySampler{w.times(c.Times), w.accessor(array{c.Values, document.PathWidths[c.Path], c.Storage, keyRole, false}), c.Interpolation}
		j.Object("")
		if w.Share {
			j.Int("sampler", Once(&samplerIndex, sampler, list))
		} else {
			j.Int("sampler", list(sampler))
		}
		j.Object("target")
		j.Int("node", w.nodeIndex[c.Node])
		j.String("path", document.PathNames[c.Path])
		j.EndObject()
		j.EndObject()
	}
	j.EndArray()
	j.Array("samplers")
	for _, sampler := range samplers {
		j.Object("")
		j.Int("input", sampler.input)
		j.Int("output", sampler.output)
		if sampler.interpolation != scene.Linear {
			j.String("interpolation", document.InterpolationNames[sampler.interpolation])
		}
		j.EndObject()
	}
	j.EndArray()
	w.extras(j, clip.Name, clip.Extras)
	j.EndObject()
}

func (w *writer) times(times []float32) int {
	return Once(&w.timesIndex, IdentityOf(times), func(Identity[float32]) int {
		return w.accessor(array{values: times, width: 1, role: keyRole, bounded: true})
	})
}
