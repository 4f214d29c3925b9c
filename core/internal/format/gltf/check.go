package gltf

import (
	"fmt"
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// A checker finds the first fault in the structure of an asset. Faults in its values are left to repair.
type checker struct {
	*asset
	kind  string // of the item being checked
	index int
	err   error

	highestIndex map[ref]uint32 // by accessor
}

// check makes sure that every index and offset in the asset can be followed. Each step relies on those before it.
func (a *asset) check() error {
	c := &checker{asset: a, highestIndex: map[ref]uint32{}}
	a.parents = make([]ref, len(a.Nodes))
	each(c, "buffer view", a.BufferViews, c.view)
	each(c, "accessor", a.Accessors, c.accessorLayout)
	each(c, "image", a.Images, c.image)
	each(c, "texture", a.Textures, c.texture)
	each(c, "material", a.Materials, c.material)
	each(c, "mesh", a.Meshes, c.mesh)
	each(c, "node", a.Nodes, c.node)
	c.hierarchy()
	each(c, "scene", a.Scenes, c.scene)
	each(c, "skin", a.Skins, c.skin)
	each(c, "animation", a.Animations, c.animation)
	if c.err == nil && a.Scene.index() >= len(a.Scenes) {
		return diag.Malformed("the default scene is scene %d, but there are only %d", a.Scene.index(), len(a.Scenes))
	}
	return c.err
}

func each[Def any](c *checker, kind string, defs []Def, check func(*Def)) {
	for i := 0; i < len(defs) && c.err == nil; i++ {
		c.kind, c.index = kind, i
		check(&defs[i])
	}
}

// fail records a fault of the current item, unless one is known.
func (c *checker) fail(format string, args ...any) {
	if c.err == nil {
		c.err = diag.Malformed("%s %d %s", c.kind, c.index, fmt.Sprintf(format, args...))
	}
}

// may checks an optional index, and tells whether it can be followed.
func (c *checker) may(r ref, kind string, count int) bool {
	if r.index() >= count {
		c.fail("refers to %s %d, but there are only %d", kind, r.index(), count)
	}
	return r.set() && c.err == nil
}

// must is may for an index that has to be there.
func (c *checker) must(r ref, kind string, count int) bool {
	if !r.set() {
		c.fail("does not say which %s it uses", kind)
	}
	return c.may(r, kind, count)
}

func (c *checker) image(def *imageDef) {
	c.may(def.BufferView, "buffer view", len(c.BufferViews))
}

func (c *checker) texture(def *textureDef) {
	c.may(def.Source, "image", len(c.Images))
	c.may(def.Sampler, "sampler", len(c.Samplers))
	for _, format := range imageFormats {
		c.may(def.sourceIn(format.extension), "image", len(c.Images))
	}
}

func (c *checker) material(def *materialDef) {
	for _, use := range def.slots() {
		if use != nil {
			c.must(use.Index, "texture", len(c.Textures))
		}
	}
	var highest ref
	for name, members := range def.Extensions {
		for key, text := range members {
			if use := textureUseIn(key, text); use != nil && isMaterialExtension(name) {
				highest = max(highest, use.Index)
			}
		}
	}
	c.may(highest, "texture", len(c.Textures))
}

func (c *checker) skin(def *skinDef) {
	for _, joint := range def.Joints {
		c.must(joint, "node", len(c.Nodes))
	}
	c.may(def.Skeleton, "node", len(c.Nodes))
	if c.may(def.InverseBindMatrices, "accessor", len(c.Accessors)) {
		if matrices := c.accessor(def.InverseBindMatrices); matrices.Type != "MAT4" || int(matrices.Count) < len(def.Joints) {
			c.fail("has %d joints, but its bind matrices are %d of type %s", len(def.Joints), matrices.Count, matrices.Type)
		}
	}
}

func (c *checker) animation(def *animationDef) {
	for _, sampler := range def.Samplers {
		if c.must(sampler.Input, "accessor", len(c.Accessors)) && c.must(sampler.Output, "accessor", len(c.Accessors)) {
			times, values := c.accessor(sampler.Input), c.accessor(sampler.Output)
			if columns, _ := values.shape(); times.Type != "SCALAR" || columns > 1 && values.ComponentType != typeFloat32 {
				c.fail("has times of type %s and values of type %s", times.Type, values.Type)
			} else if values.Count%times.Count != 0 {
				c.fail("has %d values for %d keys", values.Count, times.Count)
			}
		}
	}
	for _, channel := range def.Channels {
		c.must(channel.Sampler, "sampler", len(def.Samplers))
		c.may(channel.Target.Node, "node", len(c.Nodes))
	}
}

func sortedKeys[Value any](members map[string]Value) []string {
	keys := slices.AppendSeq(make([]string, 0, len(members)), maps.Keys(members))
	slices.Sort(keys)
	return keys
}
