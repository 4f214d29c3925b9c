package repack

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/format/gltf/write"
)

// A span is a stretch of bytes that the output's one buffer has to hold.
type span struct {
	source         int // a buffer, or past those an image
	data           []byte
	offset, length int              // in data
	settle         func(offset int) // is told its place in the output
}

// planViews lists the spans of the views. All buffers with data become buffer 0; those without follow it.
func (p *repacker) planViews() {
	numbers, next := make([]int, len(p.Data)), 1
	for i, data := range p.Data {
		if data == nil {
			numbers[i] = next
			next++
		}
	}
	p.viewSpans = make([]*span, len(p.rawViews))
	for i, view := range p.rawViews {
		def := &p.BufferViews[i]
		view.setInt("buffer", numbers[def.Buffer.Index()])
		if p.Data[def.Buffer.Index()] != nil {
			p.viewSpans[i] = p.plan(&def.Span, view.moveTo)
		}
		if compressed, name := def.Compressed(); compressed != nil {
			p.plan(compressed, func(offset int) {
				view.edit("extensions", func(extensions rawObject) {
					extensions.edit(name, func(extension rawObject) { extension.moveTo(offset) })
				})
			})
		}
	}
}

func (p *repacker) plan(def *document.Span, settle func(offset int)) *span {
	source := def.Buffer.Index()
	p.spans = append(p.spans, &span{source, p.Data[source], int(def.ByteOffset), int(def.ByteLength), settle})
	return p.spans[len(p.spans)-1]
}

// moveTo points a view at an offset in buffer 0.
func (o rawObject) moveTo(offset int) {
	if o.setInt("buffer", 0); offset > 0 || o["byteOffset"] != nil {
		o.setInt("byteOffset", offset)
	}
}

// layOut places the spans. Those that overlap keep doing so, and all keep their alignment.
func (p *repacker) layOut() error {
	// An unknown extension may point into a buffer without a view, so buffers stay whole where they can.
	for i, data := range p.Data {
		if !p.vacated[i] {
			p.spans = append(p.spans, &span{i, data, 0, len(data), func(int) {}})
		}
	}
	spans := slices.DeleteFunc(p.spans, func(s *span) bool { return s.length == 0 })
	order.Stable(spans, func(a, b *span) int { return cmp.Or(a.source-b.source, a.offset-b.offset) })
	for len(spans) > 0 {
		first, count := spans[0], 0
		start, end := first.offset&^3, first.offset
		for ; count < len(spans) && spans[count].source == first.source && spans[count].offset <= end; count++ {
			end = max(end, spans[count].offset+spans[count].length)
		}
		if err := p.Spend(end - start); err != nil {
			return err
		}
		place := p.Buffer.Add(first.data[start:end])
		for _, s := range spans[:count] {
			s.settle(place + s.offset - start)
		}
		spans = spans[count:]
	}
	return nil
}

func (p *repacker) writeBuffers(j *write.JSON) {
	if p.Buffer.Size == 0 {
		return
	}
	j.Array("buffers")
	j.Object("")
	p.mergedBuffer().writeMembers(j)
	p.DescribeBuffer(j)
	j.EndObject()
	for i, buffer := range p.rawBuffers {
		if p.Data[i] == nil {
			delete(buffer, "uri")
			j.Raw("", buffer.encode())
		}
	}
	j.EndArray()
}

// mergedBuffer returns the name, extras and extensions of the first buffer with data that has each.
func (p *repacker) mergedBuffer() rawObject {
	merged := rawObject{}
	for i, buffer := range p.rawBuffers {
		if p.Data[i] == nil {
			continue
		}
		delete(buffer, "uri")
		delete(buffer, "byteLength")
		buffer.edit("extensions", func(extensions rawObject) { // it is more than a fallback now
			delete(extensions, document.ExtensionMeshoptEXT)
			delete(extensions, document.ExtensionMeshoptKHR)
		})
		for key, value := range buffer {
			if merged[key] == nil {
				merged[key] = value
			} else if key != "name" {
				p.Log.Warn("extras-dropped", 1, "The buffers were merged into one, which keeps only the first of their extras and extensions.")
			}
		}
	}
	return merged
}
