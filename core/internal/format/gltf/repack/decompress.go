package repack

import (
	"cmp"
	"strconv"

	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
)

// forgetCompression brings the JSON of a decompressed file in line with its decoded views.
func (p *repacker) forgetCompression() error {
	if !p.Decompressed {
		return nil
	}
	p.unlist("extensionsUsed", document.CompressionExtensions...)
	p.unlist("extensionsRequired", document.CompressionExtensions...)
	for i := range p.Data {
		p.vacated[i] = true
	}
	for i, raw := range p.rawViews {
		if def := &p.BufferViews[i]; def.Decoded != nil {
			raw.dropExtensions(document.CompressionExtensions...)
			raw.setInt("byteLength", len(def.Decoded))
			if raw.remove("byteStride"); def.ByteStride > 0 {
				raw.setInt("byteStride", int(def.ByteStride))
			}
		}
	}
	var failure error
	return cmp.Or(
		p.editEach("meshes", len(p.Meshes), p.restateMesh),
		p.editEach("accessors", len(p.Accessors), func(i int, raw *rawObject) {
			failure = cmp.Or(failure, p.restateAccessor(&p.Accessors[i], raw))
		}),
		failure)
}

func (p *repacker) restateAccessor(def *document.Accessor, raw *rawObject) error {
	isDecoded := func(view document.Ref) bool { return view.Set() && p.BufferViews[view.Index()].Decoded != nil }
	if isDecoded(def.BufferView) {
		raw.setInt("bufferView", def.BufferView.Index())
		raw.setInt("componentType", int(def.ComponentType))
		raw.setInt("count", int(def.Count))
		raw.set("type", def.Type)
		if def.ByteOffset == 0 {
			raw.remove("byteOffset")
		}
		if raw.remove("normalized"); def.Normalized {
			raw.set("normalized", true)
		}
	} else if def.Sparse == nil || !isDecoded(def.Sparse.Values.BufferView) {
		return nil
	}
	err := p.RestateBounds(def)
	if def.Min != nil {
		raw.set("min", def.Min)
		raw.set("max", def.Max)
	}
	return err
}

func (p *repacker) restateMesh(index int, raw *rawObject) {
	defs, primitives := p.Meshes[index].Primitives, objectsOf(raw.get("primitives"))
	for i, primitive := range primitives[:min(len(primitives), len(defs))] {
		def := &defs[i]
		if def.Extensions.Draco == nil || primitive == nil {
			continue
		}
		primitive.dropExtensions(document.ExtensionDraco)
		primitive.edit("attributes", func(attributes *rawObject) {
			for name, accessor := range def.Attributes {
				attributes.add(name, strconv.AppendInt(nil, int64(accessor.Index()), 10))
				p.target(accessor, document.TargetVertices)
			}
		})
		if def.Indices.Set() {
			primitive.setInt("indices", def.Indices.Index())
			p.target(def.Indices, document.TargetIndices)
		}
		if def.Mode == nil {
			primitive.remove("mode")
		}
	}
	if len(primitives) > 0 {
		raw.put("primitives", encodeAll(primitives))
	}
}

// target says what the decoded view of an accessor is for.
func (p *repacker) target(accessor document.Ref, target int) {
	if view := p.Accessor(accessor).BufferView; view.Set() && p.BufferViews[view.Index()].Decoded != nil {
		p.rawViews[view.Index()].setInt("target", target)
	}
}
