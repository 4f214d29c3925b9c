package object

import (
	"strings"

	"github.com/meshferry/meshferry/core/internal/format/fbx/record"
)

// Mapping is what a layer element has one entry for.
type Mapping int

// The mappings.
const (
	Unmapped Mapping = iota
	ByPoint
	ByCorner
	ByPolygon
	ByEdge
	AllSame
)

// Element is one attribute of a geometry, such as a UV set.
type Element struct {
	Name    string
	Mapping Mapping
	// Index is missing when the values are in the order of the mapping.
	Values, Index, Record record.Record
}

// ElementKind names the records of a kind of element.
type ElementKind struct{ element, values, index, otherIndex string }

// The kinds of element.
var (
	Normals   = ElementKind{"LayerElementNormal", "Normals", "NormalsIndex", "NormalIndex"}
	Tangents  = ElementKind{"LayerElementTangent", "Tangents", "TangentsIndex", "TangentIndex"}
	Binormals = ElementKind{"LayerElementBinormal", "Binormals", "BinormalsIndex", "BinormalIndex"}
	UVs       = ElementKind{"LayerElementUV", "UV", "UVIndex", "UVsIndex"}
	Colors    = ElementKind{"LayerElementColor", "Colors", "ColorIndex", "ColorsIndex"}
	Materials = ElementKind{element: "LayerElementMaterial", values: "Materials"}
	Smoothing = ElementKind{element: "LayerElementSmoothing", values: "Smoothing"}
	Holes     = ElementKind{element: "LayerElementHole", values: "Hole"}
)

// Elements lists a geometry's elements of one kind.
func (d *Document) Elements(o *Object, kind ElementKind) []Element {
	var elements []Element
	for r := range o.Record.All(kind.element) {
		e := Element{
			Name: strings.Clone(r.Child("Name").Text()), Mapping: mappingOf(r.Child("MappingInformationType").Text()),
			Values: r.Child(kind.values), Record: r,
		}
		if kind.index != "" && !strings.EqualFold(r.Child("ReferenceInformationType").Text(), "Direct") {
			if e.Index = r.Child(kind.index); !e.Index.Exists() {
				e.Index = r.Child(kind.otherIndex)
			}
		}
		if e.Values.Exists() {
			elements = append(elements, e)
		}
	}
	if elements == nil {
		if e := d.oldElement(o, kind); e.Values.Exists() {
			return []Element{e}
		}
	}
	return elements
}

// oldElement finds an attribute where files before 6.0 keep it.
func (d *Document) oldElement(o *Object, kind ElementKind) Element {
	switch kind.values {
	case Normals.values:
		if d.version < firstWithCornerNormals {
			return Element{Mapping: ByPoint, Values: o.Record.Child("Normals")}
		}
		return Element{Mapping: ByCorner, Values: o.Record.Child("Normals")}
	case Materials.values:
		return Element{Mapping: mappingOf(o.Record.Child("MaterialAssignation").Text()), Values: o.Record.Child("Materials")}
	case UVs.values:
		info := o.Record.Child("GeometryUVInfo")
		return Element{Mapping: ByCorner, Values: info.Child("TextureUV"), Index: info.Child("TextureUVVerticeIndex")}
	}
	return Element{}
}

var mappingNames = []string{"ByPolygonVertex", "AllSame", "ByPolygon", "ByEdge", "ByVertice", "ByVertex", "ByVertices", "ByControlPoint"}

func mappingOf(name string) Mapping {
	switch spelledAs(mappingNames, name) {
	case "ByPolygonVertex":
		return ByCorner
	case "AllSame":
		return AllSame
	case "ByPolygon":
		return ByPolygon
	case "ByEdge":
		return ByEdge
	case "ByVertice", "ByVertex", "ByVertices", "ByControlPoint":
		return ByPoint
	}
	return Unmapped
}
