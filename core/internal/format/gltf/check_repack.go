package gltf

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// checkForViewers finds the faults that reading into a scene gets past, but that repacking would hand to a viewer.
func (a *asset) checkForViewers() error {
	c := &checker{asset: a}
	each(c, "accessor", a.Accessors, c.alignment)
	each(c, "animation", a.Animations, c.keyCounts)
	return c.err
}

func (c *checker) alignment(def *accessorDef) {
	if !def.BufferView.set() {
		return
	}
	view, size := &c.BufferViews[def.BufferView.index()], whole(componentSize(def.ComponentType))
	if def.ByteOffset%size != 0 || view.ByteOffset%size != 0 || view.ByteStride%4 != 0 {
		c.fail("is misaligned: it has components of %d bytes at offset %d of a view with offset %d and stride %d",
			size, def.ByteOffset, view.ByteOffset, view.ByteStride)
	}
}

func (c *checker) keyCounts(def *animationDef) {
	for _, channel := range def.Channels {
		path, node := slices.Index(pathNames[:], channel.Target.Path), channel.Target.Node
		if path < 0 || !node.set() {
			continue
		}
		sampler := &def.Samplers[channel.Sampler.index()]
		keys, values := int(c.accessor(sampler.Input).Count), c.accessor(sampler.Output)
		perKey := pathWidths[path]
		if scene.Path(path) == scene.WeightsPath {
			perKey = c.targetCount(c.Nodes[node.index()].Mesh)
		}
		if sampler.Interpolation == interpolationNames[scene.CubicSpline] {
			perKey *= 3
		}
		if numbers := int(values.Count) * values.width(); numbers != keys*perKey {
			c.fail("has %d numbers for %d keys of %s, instead of %d", numbers, keys, pathNames[path], keys*perKey)
		}
	}
}

func (a *asset) targetCount(mesh ref) int {
	if !mesh.set() || len(a.Meshes[mesh.index()].Primitives) == 0 {
		return 0
	}
	return len(a.Meshes[mesh.index()].Primitives[0].Targets)
}
