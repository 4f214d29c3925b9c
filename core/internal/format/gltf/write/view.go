package write

import (
	"github.com/meshferry/meshferry/core/internal/codec/meshopt"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
)

// A role is what the data in a view is for.
type role uint8

const (
	vertexRole role = iota
	triangleRole
	sequenceRole // the indices of lines and points
	placeRole    // the indices of a sparse accessor
	offsetRole   // its values, and the attributes of instances
	bindRole     // the validator lets inverse bind matrices share a view with nothing else
	keyRole
	imageRole
)

// About as many bytes of JSON as it takes to call a view compressed.
const compressionOverhead = 140

// A viewKind is what the accessors of one view have in common. Sharing views keeps the JSON small.
type viewKind struct {
	role   role
	stride int
	filter string
}

type plannedView struct {
	Region
	viewKind
	index int
}

func (w *writer) newView(kind viewKind) *plannedView {
	view := &plannedView{viewKind: kind, index: len(w.views)}
	view.tight = w.Compress && kind.role == triangleRole // padding would be taken for a corner
	w.views = append(w.views, view)
	return view
}

func (w *writer) view(kind viewKind) *plannedView {
	if !w.Compress && kind.role != vertexRole { // only a codec needs elements of one size
		switch kind.stride = 0; {
		case kind.role == sequenceRole:
			kind.role = triangleRole
		case kind.role == placeRole, kind.role == keyRole && w.Sizes == nil:
			kind.role = offsetRole
		}
	}
	for _, view := range w.sharedViews {
		if view.viewKind == kind {
			return view
		}
	}
	w.sharedViews = append(w.sharedViews, w.newView(kind))
	return w.sharedViews[len(w.sharedViews)-1]
}

// placeViews gives every view its place in the buffer.
func (w *writer) placeViews() *List {
	j := &List{}
	for _, view := range w.views {
		j.Add()
		before := w.Buffer.Size
		if w.Compress && view.role != imageRole {
			w.compress(&j.JSON, view)
		} else {
			j.span(0, w.Buffer.reserve(view.Size, view.fill), view.Size)
		}
		w.Sizes.add(view.role, w.Buffer.Size-before)
		switch view.role {
		case triangleRole, sequenceRole:
			j.Int("target", document.TargetIndices)
		case vertexRole:
			j.Int("byteStride", view.stride)
			j.Int("target", document.TargetVertices)
		}
		j.EndObject()
	}
	return j
}

func (j *JSON) span(buffer, offset, length int) {
	j.Int("buffer", buffer)
	j.intUnlessZero("byteOffset", offset)
	j.Int("byteLength", length)
}

// compress writes the members of a view that lies in the placeholder buffer, unless it is smaller as it is.
func (w *writer) compress(j *JSON, view *plannedView) {
	layout := meshopt.Layout{Mode: meshopt.Attributes, Filter: view.filter, Stride: view.stride, Count: (view.Size + view.stride - 1) / view.stride}
	switch view.role {
	case triangleRole:
		layout.Mode = meshopt.Triangles
	case sequenceRole, placeRole:
		layout.Mode = meshopt.Indices
	}
	elements := make([]byte, layout.Count*layout.Stride)
	view.fill(elements)
	encoded := meshopt.Encode(elements, layout)
	if len(encoded)+compressionOverhead >= len(elements) {
		meshopt.ApplyFilter(elements, layout)
		j.span(0, w.Buffer.Add(elements), len(elements))
		return
	}
	j.span(1, w.placeholderSize, len(elements))
	w.placeholderSize += document.Aligned(len(elements))
	w.openExtension(j, document.ExtensionMeshoptEXT)
	w.extensions[document.ExtensionMeshoptEXT] = true
	j.span(0, w.Buffer.Add(encoded), len(encoded))
	j.Int("byteStride", layout.Stride)
	j.Int("count", layout.Count)
	j.String("mode", layout.Mode)
	if layout.Filter != "" {
		j.String("filter", layout.Filter)
	}
	closeExtension(j)
}

func (w *writer) buffers(j *JSON) {
	if w.Buffer.Size == 0 {
		return
	}
	j.Array("buffers")
	j.Object("")
	w.DescribeBuffer(j)
	j.EndObject()
	if w.placeholderSize > 0 {
		j.Object("")
		j.Int("byteLength", w.placeholderSize)
		w.openExtension(j, document.ExtensionMeshoptEXT)
		j.flag("fallback", true)
		closeExtension(j)
		j.EndObject()
	}
	j.EndArray()
}

// Sizes is the bytes of an asset's data by kind, before any base64.
type Sizes struct{ Geometry, Animation, Images int }

func (s *Sizes) add(kind role, size int) {
	switch {
	case s == nil:
	case kind == keyRole:
		s.Animation += size
	case kind == imageRole:
		s.Images += size
	default:
		s.Geometry += size
	}
}
