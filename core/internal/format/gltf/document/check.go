package document

import (
	"github.com/meshferry/meshferry/core/internal/diag"
)

// A checker finds the first fault in the structure of an asset. Faults in its values are left to repair.
type checker struct {
	*File
	kind  diag.Template // of the item being checked
	index int
	err   error

	highestIndex           map[Ref]uint32 // by accessor
	streamBytes, fileBytes int64          // of the compressed streams so far, and of all that was read
}

// check makes sure that every index and offset in the asset can be followed. Each step relies on those before it.
func (a *File) check() error {
	c := &checker{File: a, highestIndex: map[Ref]uint32{}, fileBytes: a.loaded}
	a.Parents = make([]Ref, len(a.Nodes))
	each(c, "buffer view", a.BufferViews, c.view)
	if a.Decompressed {
		each(c, "buffer view", a.BufferViews, c.decodeMeshopt)
		each(c, "mesh", a.Meshes, (&dracoDecoder{checker: c}).mesh)
	}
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
	if c.err == nil && a.Scene.Index() >= len(a.Scenes) {
		return diag.Malformed("the default scene is scene %d, but there are only %d", a.Scene.Index(), len(a.Scenes))
	}
	return c.err
}

func each[Def any](c *checker, kind diag.Template, defs []Def, check func(*Def)) {
	for i := 0; i < len(defs) && c.err == nil; i++ {
		c.kind, c.index = kind, i
		check(&defs[i])
	}
}

// fail records a fault of the current item, unless one is known.
func (c *checker) fail(fault diag.Template, args ...any) {
	if c.err == nil {
		c.err = diag.Malformed("%v %d %v", c.kind, c.index, diag.Say(fault, args...))
	}
}

// may checks an optional index, and tells whether it can be followed.
func (c *checker) may(r Ref, kind diag.Template, count int) bool {
	if r.Index() >= count {
		c.fail("refers to %s %d, but there are only %d", kind, r.Index(), count)
	}
	return r.Set() && c.err == nil
}

// must is may for an index that has to be there.
func (c *checker) must(r Ref, kind diag.Template, count int) bool {
	if !r.Set() {
		c.fail("does not say which %s it uses", kind)
	}
	return c.may(r, kind, count)
}

func (c *checker) image(def *Image) {
	c.may(def.BufferView, "buffer view", len(c.BufferViews))
}

func (c *checker) texture(def *Texture) {
	c.may(def.Source, "image", len(c.Images))
	c.may(def.Sampler, "sampler", len(c.Samplers))
	for _, format := range ImageFormats {
		c.may(def.SourceIn(format.Extension), "image", len(c.Images))
	}
}

func (c *checker) material(def *Material) {
	for _, use := range def.Slots() {
		if use != nil {
			c.must(use.Index, "texture", len(c.Textures))
		}
	}
	var highest Ref
	for name, members := range def.Extensions {
		for key, text := range members {
			if use := TextureUseIn(key, text); use != nil && IsMaterialExtension(name) {
				highest = max(highest, use.Index)
			}
		}
	}
	c.may(highest, "texture", len(c.Textures))
}

func (c *checker) skin(def *Skin) {
	for _, joint := range def.Joints {
		c.must(joint, "node", len(c.Nodes))
	}
	c.may(def.Skeleton, "node", len(c.Nodes))
	if c.may(def.InverseBindMatrices, "accessor", len(c.Accessors)) {
		if matrices := c.Accessor(def.InverseBindMatrices); matrices.Type != "MAT4" || int(matrices.Count) < len(def.Joints) {
			c.fail("has %d joints, but its bind matrices are %d of type %s", len(def.Joints), matrices.Count, matrices.Type)
		}
	}
}

func (c *checker) animation(def *Animation) {
	for _, sampler := range def.Samplers {
		if c.must(sampler.Input, "accessor", len(c.Accessors)) && c.must(sampler.Output, "accessor", len(c.Accessors)) {
			times, values := c.Accessor(sampler.Input), c.Accessor(sampler.Output)
			if columns, _ := values.Shape(); times.Type != "SCALAR" || columns > 1 && values.ComponentType != TypeFloat32 {
				c.fail("has times of type %s and values of type %s", times.Type, values.Type)
			} else if times.Count > 0 && values.Count%times.Count != 0 {
				c.fail("has %d values for %d keys", values.Count, times.Count)
			}
		}
	}
	for _, channel := range def.Channels {
		c.must(channel.Sampler, "sampler", len(def.Samplers))
		c.may(channel.Target.Node, "node", len(c.Nodes))
	}
}
