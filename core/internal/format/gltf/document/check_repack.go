package document

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// CheckForViewers finds the faults that reading into a scene gets past, but that repacking would hand to a viewer.
func (a *File) CheckForViewers() error {
	c := &checker{File: a}
	each(c, "accessor", a.Accessors, c.elements)
	each(c, "buffer view", a.BufferViews, c.bytes)
	each(c, "accessor", a.Accessors, c.alignment)
	each(c, "animation", a.Animations, c.keyCounts)
	return c.err
}

func (c *checker) elements(def *Accessor) {
	if def.Count == 0 || def.Sparse != nil && def.Sparse.Count == 0 {
		c.fail("has no elements, which glTF forbids; use %v to leave it out", diag.Flag("rebuild"))
	}
}

func (c *checker) bytes(def *View) {
	if def.ByteLength == 0 {
		c.fail("has no length, which glTF forbids; use %v to leave it out", diag.Flag("rebuild"))
	}
}

func (c *checker) alignment(def *Accessor) {
	if !def.BufferView.Set() {
		return
	}
	view, size := &c.BufferViews[def.BufferView.Index()], Whole(componentSize(def.ComponentType))
	if def.ByteOffset%size != 0 || view.ByteOffset%size != 0 || view.ByteStride%4 != 0 {
		c.fail("is misaligned: it has components of %d bytes at offset %d of a view with offset %d and stride %d",
			size, def.ByteOffset, view.ByteOffset, view.ByteStride)
	}
}

func (c *checker) keyCounts(def *Animation) {
	for _, channel := range def.Channels {
		path, node := slices.Index(PathNames[:], channel.Target.Path), channel.Target.Node
		if path < 0 || !node.Set() {
			continue
		}
		sampler := &def.Samplers[channel.Sampler.Index()]
		keys, values := int(c.Accessor(sampler.Input).Count), c.Accessor(sampler.Output)
		perKey := PathWidths[path]
		if scene.Path(path) == scene.WeightsPath {
			perKey = c.targetCount(c.Nodes[node.Index()].Mesh)
		}
		if sampler.Interpolation == InterpolationNames[scene.CubicSpline] {
			perKey *= 3
		}
		if numbers := int(values.Count) * values.Width(); numbers != keys*perKey {
			c.fail("has %d numbers for %d keys of %s, instead of %d", numbers, keys, PathNames[path], keys*perKey)
		}
	}
}
