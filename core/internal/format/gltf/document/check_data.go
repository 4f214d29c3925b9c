package document

import "slices"

const maxStride = 252

func (c *checker) view(def *View) {
	compressed, _ := def.Compressed()
	c.span(&def.Span, compressed == nil)
	if compressed != nil {
		c.span(&compressed.Span, true)
	}
	if def.ByteStride > maxStride {
		c.fail("has a stride of %d bytes, and glTF allows %d at most", def.ByteStride, maxStride)
	}
}

func (c *checker) span(span *Span, needsData bool) {
	if !c.must(span.Buffer, "buffer", len(c.Buffers)) {
		return
	}
	switch buffer, end := span.Buffer.Index(), span.ByteOffset+span.ByteLength; {
	case end > c.Buffers[buffer].ByteLength:
		c.fail("ends at byte %d of buffer %d, which has only %d", end, buffer, c.Buffers[buffer].ByteLength)
	case needsData && c.Data[buffer] == nil:
		c.fail("lies in buffer %d, which has no data", buffer)
	}
}

func (c *checker) accessorLayout(def *Accessor) {
	size := def.elementSize()
	switch {
	case size == 0:
		c.fail("has the unknown type %q or component type %d", Excerpt(def.Type), def.ComponentType)
	case c.may(def.BufferView, "buffer view", len(c.BufferViews)) && def.Count > 0:
		if c.stride(def) < size {
			c.fail("has elements of %d bytes, but their stride is %d", size, c.stride(def))
		}
		c.fits(def.BufferView, int(def.ByteOffset)+c.stride(def)*int(def.Count-1)+size)
	}
	if def.Sparse != nil && c.err == nil {
		c.sparse(def)
	}
}

func (c *checker) fits(view Ref, end int) {
	if !c.must(view, "buffer view", len(c.BufferViews)) {
		return
	}
	if length := int(c.BufferViews[view.Index()].ByteLength); end > length {
		c.fail("ends at byte %d of buffer view %d, which has only %d", end, view.Index(), length)
	}
}

func (c *checker) sparse(def *Accessor) {
	count, indices, values := int(def.Sparse.Count), &def.Sparse.Indices, &def.Sparse.Values
	if count > int(def.Count) || !isUnsigned(indices.ComponentType) {
		c.fail("has %d elements, but %d sparse ones with indices of component type %d", def.Count, count, indices.ComponentType)
	}
	c.fits(indices.BufferView, int(indices.ByteOffset)+count*componentSize(indices.ComponentType))
	c.fits(values.BufferView, int(values.ByteOffset)+count*def.elementSize())
	if c.err != nil || !c.readable(def) {
		return
	}
	if c.err = c.Spend(4 * count); c.err != nil {
		return
	}
	next := 0
	for _, place := range c.sparsePlaces(def) {
		if int(place) < next || int(place) >= int(def.Count) {
			c.fail("has the sparse index %d, which is out of order or past its %d elements", place, def.Count)
			return
		}
		next = int(place) + 1
	}
}

func (c *checker) mesh(def *Mesh) {
	for i := range def.Primitives {
		p := &def.Primitives[i]
		if p.DrawMode() > ModeTriangleFan {
			c.fail("has the unknown mode %d", p.DrawMode())
		}
		if len(p.Targets) != len(def.Primitives[0].Targets) {
			c.fail("has primitives with different numbers of morph targets")
		}
		c.may(p.Material, "material", len(c.Materials))
		if p.Extensions.Draco != nil {
			c.must(p.Extensions.Draco.BufferView, "buffer view", len(c.BufferViews))
		}
		for _, mapping := range p.Extensions.Variants.Mappings {
			c.must(mapping.Material, "material", len(c.Materials))
			for _, variant := range mapping.Variants {
				c.must(variant, "variant", len(c.Extensions.Variants.Variants))
			}
		}
		vertexCount := c.attributes(p.Attributes, 0)
		for _, target := range p.Targets {
			c.attributes(target, vertexCount)
		}
		if position := p.Attributes["POSITION"]; c.err == nil && position.Set() && c.Accessor(position).Type != "VEC3" {
			c.fail("has positions of type %s", c.Accessor(position).Type)
		}
		if c.may(p.Indices, "accessor", len(c.Accessors)) {
			c.vertexIndices(p.Indices, vertexCount)
		}
	}
}

// attributes returns the count that all attributes share. It must equal `count` unless that is 0.
// Accessors of no elements are passed over, as reading leaves them out.
func (c *checker) attributes(attributes map[string]Ref, count Whole) Whole {
	for _, name := range SortedKeys(attributes) {
		if !c.must(attributes[name], "accessor", len(c.Accessors)) {
			break
		}
		own := c.Accessor(attributes[name]).Count
		if own == 0 {
			continue
		}
		if count > 0 && own != count {
			c.fail("has %d values of %q, but %d of other attributes", own, Excerpt(name), count)
		}
		count = own
	}
	return count
}

func (c *checker) vertexIndices(indices Ref, vertexCount Whole) {
	def := c.Accessor(indices)
	if def.Type != "SCALAR" || !isUnsigned(def.ComponentType) {
		c.fail("has indices of type %s and component type %d", def.Type, def.ComponentType)
		return
	}
	if def.Count == 0 || vertexCount == 0 || !c.readable(def) || !def.BufferView.Set() && def.Sparse == nil {
		return // empty or compressed
	}
	highest, known := c.highestIndex[indices]
	if !known {
		var values []uint32
		if values, c.err = c.Indices(indices); c.err != nil {
			return
		}
		for block := range slices.Chunk(values, BlockSize) {
			highest = max(highest, slices.Max(block))
		}
		c.highestIndex[indices] = highest
	}
	if Whole(highest) >= vertexCount {
		c.fail("has the index %d, but only %d vertices", highest, vertexCount)
	}
}
