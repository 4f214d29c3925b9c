package read

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
)

// A domain is what a layer has a value for, numbered as in Attribute.domain.
type domain int

const (
	onPoints domain = iota
	onEdges
	onFaces
	onCorners
	onOldFaces // the triangles and quads of 2.62 and before
	domainCount
)

// The fields of a Mesh that hold each domain's CustomData and its size.
var (
	layerFields = [domainCount]string{"vdata", "edata", "pdata", "ldata", "fdata"}
	countFields = [domainCount]string{"totvert", "totedge", "totpoly", "totloop", "totface"}
)

// The types of CustomData layers.
const (
	weightsLayer      = 2
	oldUVLayer        = 5
	oldColorLayer     = 6
	floatLayer        = 10
	intLayer          = 11
	loopUVLayer       = 16
	byteColorLayer    = 17
	shortPairLayer    = 22
	bevelWeightLayer  = 29
	creaseLayer       = 30
	customNormalLayer = 41
	intPairLayer      = 46
	floatColorLayer   = 47
	floatTripleLayer  = 48
	floatPairLayer    = 49
	boolLayer         = 50
	otherLayer        = -1
)

// From 5.0 on, an Attribute numbers the same types in another way.
var layerTypes = map[int]int{
	0: boolLayer, 2: shortPairLayer, 3: intLayer, 4: intPairLayer, 5: floatLayer, 6: floatPairLayer, 7: floatTripleLayer,
	9: byteColorLayer, 10: floatColorLayer,
}

// A layer is one attribute of a mesh, in whichever generation of storage. Its data is not read until it is asked for.
type layer struct {
	name   string
	kind   int
	domain domain
	count  int
	holder sdna.Struct // has the pointer to the data
	// isSingle says that one value stands for all, and rendered which of the layers of this kind renders use.
	isSingle bool
	rendered int
}

// A storedMesh is a Mesh with its layers.
type storedMesh struct {
	sdna.Struct
	counts [domainCount]int
	layers []layer
}

func newStoredMesh(s sdna.Struct) *storedMesh {
	m := &storedMesh{Struct: s}
	for d := range domainCount {
		m.counts[d] = max(0, s.Int(countFields[d]))
		data := s.Sub(layerFields[d])
		records := data.Array("layers")
		for i := range min(records.Len(), data.Int("totlayer")) {
			l := records.At(i)
			m.layers = append(m.layers, layer{name: l.Text("name"), kind: l.Int("type"), domain: d, count: m.counts[d], holder: l, rendered: l.Int("active_rnd")})
		}
	}
	storage := s.Sub("attribute_storage")
	records := storage.Array("dna_attributes")
	for i := range min(records.Len(), storage.Int("dna_attributes_num")) {
		a := records.At(i)
		kind, known := layerTypes[a.Int("data_type")]
		if !known {
			kind = otherLayer
		}
		if d, holder := domain(a.Int("domain")), a.Ref("data"); d >= 0 && d <= onCorners {
			isSingle := a.Int("storage_type") == 1 || holder.Int("is_single") != 0
			m.layers = append(m.layers, layer{name: a.Text("name"), kind: kind, domain: d, count: m.counts[d], holder: holder, isSingle: isSingle})
		}
	}
	return m
}

// named returns a layer of the right name, type and domain. Otherwise it returns one that has no values.
func (m *storedMesh) named(name string, kind int, d domain) layer {
	for _, l := range m.layers {
		if (l.name == name || name == "") && l.kind == kind && l.domain == d {
			return l
		}
	}
	return layer{}
}

func (l layer) data() sdna.Array { return l.holder.Array("data") }

func (l layer) column(kind sdna.Kind, width int) sdna.Column {
	if l.isSingle {
		return l.data().Plain(kind, width, min(l.count, 1))
	}
	return l.data().Plain(kind, width, l.count)
}

// The callers have checked the count against an array, or against the size of the file.
func expanded[T any](values []T, l layer) []T {
	if l.isSingle && values != nil {
		return slices.Repeat(values, l.count)
	}
	return values
}

func (l layer) floats(kind sdna.Kind, width int) []float32 {
	return expanded(l.column(kind, width).Floats(), l)
}

func (l layer) ints(kind sdna.Kind, width int) []int32 {
	return expanded(l.column(kind, width).Ints(), l)
}

func (l layer) flags() []bool { return expanded(l.column(sdna.Byte, 1).Flags(0xff), l) }

// old returns a field of one of the arrays of structs that meshes had up to 3.6.
func (m *storedMesh) old(array, field string, width int, d domain) sdna.Column {
	return m.Array(array).Field(field, width, m.counts[d])
}

// either returns the first values, or if there are none those that `other` reads.
func either[T any](values []T, other func() []T) []T {
	if values == nil {
		return other()
	}
	return values
}

// picked returns the items at some places, each of `width` values. Without places it returns them all.
func picked[T any](values []T, width int, places []int32) []T {
	if places == nil || values == nil {
		return values
	}
	out := make([]T, 0, width*len(places))
	for _, place := range places {
		out = append(out, values[int(place)*width:][:width]...)
	}
	return out
}
