package document

import (
	"math"
	"strings"

	"github.com/meshferry/meshferry/core/internal/codec/draco"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A dracoDecoder gives the accessors of Draco primitives plain views.
type dracoDecoder struct {
	*checker
	streams map[Ref]*dracoStream // by the view that held each
}

// A dracoStream is decoded once, however many primitives draw it.
type dracoStream struct {
	*draco.Mesh
	view   Ref
	arrays map[int]Accessor // by the id of an attribute, or dracoIndices
}

const dracoIndices = -1

func (d *dracoDecoder) mesh(def *Mesh) {
	for i := range def.Primitives {
		p := &def.Primitives[i]
		if p.Extensions.Draco == nil || !d.must(p.Extensions.Draco.BufferView, "buffer view", len(d.BufferViews)) {
			continue
		}
		for _, name := range SortedKeys(p.Attributes) {
			d.must(p.Attributes[name], "accessor", len(d.Accessors))
		}
		if d.may(p.Indices, "accessor", len(d.Accessors)); d.err != nil {
			return
		}
		if stream := d.stream(p.Extensions.Draco.BufferView); stream != nil {
			d.primitive(p, stream)
		}
	}
}

func (d *dracoDecoder) stream(view Ref) *dracoStream {
	if d.streams[view] != nil {
		return d.streams[view]
	}
	data := d.ViewData(view)
	mesh, err := draco.Decode(data)
	if err != nil {
		d.failToDecode(err)
		return nil
	}
	size := 4 * len(mesh.Indices)
	for _, attribute := range mesh.Attributes {
		size += 4 * mesh.Points * attribute.Components
	}
	if !d.admit(size, len(data)) {
		return nil
	}
	if d.streams == nil {
		d.streams = map[Ref]*dracoStream{}
	}
	d.streams[view] = &dracoStream{mesh, view, map[int]Accessor{}}
	return d.streams[view]
}

func (d *dracoDecoder) primitive(p *Primitive, s *dracoStream) {
	ids := p.Extensions.Draco.Attributes
	var weights [][]float32
	for _, name := range SortedKeys(ids) {
		id, accessor := int(ids[name]), p.Attributes[name]
		if !accessor.Set() {
			continue
		}
		attribute := s.Attribute(id)
		if attribute == nil || attribute.Components < 1 || attribute.Components > 4 {
			d.fail("takes %q from attribute %d of its Draco data, which has none of 1 to 4 components by that number", Excerpt(name), id)
			return
		}
		if _, known := s.arrays[id]; !known {
			mendDirections(name, attribute)
			if strings.HasPrefix(name, SemanticNames[scene.Weights]) && attribute.Floats != nil && attribute.Components == 4 {
				weights = append(weights, attribute.Floats)
			}
			s.arrays[id] = d.attributeArray(s, attribute, d.Accessor(accessor), strings.HasPrefix(name, SemanticNames[scene.Joints]))
		}
		p.Attributes[name] = d.fill(accessor, s.arrays[id])
	}
	balanceWeights(weights)
	if s.Indices != nil {
		if _, known := s.arrays[dracoIndices]; !known {
			s.arrays[dracoIndices] = d.indexArray(s)
		}
		if p.Indices = d.fill(p.Indices, s.arrays[dracoIndices]); p.DrawMode() == ModeTriangleStrip {
			p.Mode = nil
		}
	}
}

// fill gives an accessor an array, and returns it or, if it has other data already, a new one.
func (d *dracoDecoder) fill(accessor Ref, array Accessor) Ref {
	if accessor.Set() {
		def := d.Accessor(accessor)
		array.Min, array.Max, array.Extras = def.Min, def.Max, def.Extras
		if !def.BufferView.Set() || def.BufferView == array.BufferView {
			*def = array
			return accessor
		}
	}
	d.Accessors = append(d.Accessors, array)
	return RefTo(len(d.Accessors) - 1)
}

// viewOf gives the first array of a stream the view that the stream leaves free.
func (d *dracoDecoder) viewOf(s *dracoStream, data []byte, stride int) Ref {
	view := View{Span: Span{ByteLength: Whole(len(data))}, ByteStride: Whole(stride), Decoded: data}
	if data == nil { // a stream of no points
		view.Decoded = []byte{}
	}
	if len(s.arrays) == 0 {
		d.BufferViews[s.view.Index()] = view
		return s.view
	}
	d.BufferViews = append(d.BufferViews, view)
	return RefTo(len(d.BufferViews) - 1)
}

func (d *dracoDecoder) indexArray(s *dracoStream) Accessor {
	def, data := Accessor{Type: ShapeNames[1], ComponentType: TypeUint32, Count: Whole(len(s.Indices))}, Recast[byte](s.Indices)
	if s.Points <= math.MaxUint16 {
		def.ComponentType, data = TypeUint16, packIntegers(s.Indices, 1, 2, 2)
	}
	def.BufferView = d.viewOf(s, data, 0)
	return def
}

// attributeArray keeps the type that the file declares for whole numbers, and floats as they are.
func (d *dracoDecoder) attributeArray(s *dracoStream, from *draco.Attribute, declared *Accessor, isJoints bool) Accessor {
	def := Accessor{Type: ShapeNames[from.Components], ComponentType: TypeFloat32, Count: Whole(s.Points)}
	size, data, stride := componentSize(declared.ComponentType), Recast[byte](from.Floats), 0
	switch {
	case from.Type == draco.Float32 && isJoints:
		def.ComponentType, stride = TypeUint16, Aligned(2*from.Components)
		data = packIntegers(from.Floats, from.Components, 2, stride)
	case from.Type == draco.Float32:
	case declared.ComponentType == TypeFloat32 || size == 0:
		data = Recast[byte](floatsOf(from))
	default:
		def.ComponentType, def.Normalized, stride = declared.ComponentType, declared.Normalized, Aligned(size*from.Components)
		data = packIntegers(from.Ints, from.Components, size, stride)
	}
	def.BufferView = d.viewOf(s, data, stride)
	return def
}
