package repack

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/format/gltf/write"
)

// Exporters align views to no more than this.
const maxPadding = 64

// A span is a stretch of bytes that the output's one buffer has to hold.
type span struct {
	source         int // a buffer, or past those an image, or past those a decoded view
	data           []byte
	offset, length int              // in data
	settle         func(offset int) // is told its place in the output
}

// planViews lists the spans of the views. All buffers with data become buffer 0; those without follow it.
func (p *repacker) planViews() {
	numbers := make([]int, len(p.Data))
	for i, used := range p.BuffersInUse() {
		if used && p.Data[i] == nil {
			p.placeholders = append(p.placeholders, i)
			numbers[i] = len(p.placeholders)
		}
	}
	p.viewSpans = make([]*span, len(p.rawViews))
	for i, view := range p.rawViews {
		def := &p.BufferViews[i]
		if def.Decoded != nil {
			p.viewSpans[i] = &span{len(p.Data) + len(p.Images) + i, def.Decoded, 0, len(def.Decoded), view.moveTo}
			p.spans = append(p.spans, p.viewSpans[i])
			continue
		}
		view.setInt("buffer", numbers[def.Buffer.Index()])
		if p.Data[def.Buffer.Index()] != nil {
			p.viewSpans[i] = p.plan(&def.Span, view.moveTo)
		}
		if compressed, name := def.Compressed(); compressed != nil {
			p.plan(&compressed.Span, func(offset int) {
				view.edit("extensions", func(extensions *rawObject) {
					extensions.edit(name, func(extension *rawObject) { extension.moveTo(offset) })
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
func (o *rawObject) moveTo(offset int) {
	if o.setInt("buffer", 0); offset > 0 || o.get("byteOffset") != nil {
		o.setInt("byteOffset", offset)
	}
}

// layOut places the spans. Those that overlap keep doing so, and all keep their alignment.
func (p *repacker) layOut() error {
	// An unknown extension may point into a buffer without a view, so the file's own buffers stay whole where
	// they can. Of any other file, only what views cover is taken: it may not be a buffer at all.
	for i, data := range p.Data {
		if !p.vacated[i] && !p.Buffers[i].InSideFile() {
			p.spans = append(p.spans, &span{i, data, 0, len(data), func(int) {}})
		}
	}
	spans := slices.DeleteFunc(p.spans, func(s *span) bool { return s.length == 0 })
	order.Stable(spans, func(a, b *span) int { return cmp.Or(a.source-b.source, a.offset-b.offset) })
	covered := make([]int, len(p.Data)) // by buffer, with room for padding
	for len(spans) > 0 {
		first, count := spans[0], 0
		start, end := first.offset, first.offset
		for ; count < len(spans) && spans[count].source == first.source && spans[count].offset <= end; count++ {
			end = max(end, spans[count].offset+spans[count].length)
		}
		if err := p.Spend(end - start); err != nil {
			return err
		}
		if first.source < len(covered) {
			covered[first.source] += end - start + maxPadding
		}
		place := p.Buffer.AddAt(start%4, first.data[start:end])
		for _, s := range spans[:count] {
			s.settle(place + s.offset - start)
		}
		spans = spans[count:]
	}
	for i, data := range p.Data {
		if p.Buffers[i].InSideFile() && !p.vacated[i] && covered[i] < len(data) {
			p.Log.WarnAbout("unused-dropped", 1, document.Spellings(p.Buffers[i].URI)[0], "Parts of the buffer {} that no view uses were left out.")
		}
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
	for _, i := range p.placeholders {
		p.rawBuffers[i].remove("uri")
		j.Raw("", p.rawBuffers[i].encode())
	}
	j.EndArray()
}

// mergedBuffer returns the name, extras and extensions of the first buffer with data that has each.
func (p *repacker) mergedBuffer() *rawObject {
	merged, has := &rawObject{}, map[string]bool{}
	for i, buffer := range p.rawBuffers {
		if p.Data[i] == nil {
			continue
		}
		buffer.remove("uri")
		buffer.remove("byteLength")
		buffer.dropExtensions(document.CompressionExtensions...) // it is more than a fallback now
		for _, m := range buffer.sorted() {
			if !has[m.key] {
				has[m.key] = true
				merged.add(m.key, m.value)
			} else if m.key != "name" {
				p.Log.Warn("extras-dropped", 1, "The buffers were merged into one, which keeps only the first of their extras and extensions.")
			}
		}
	}
	return merged
}
