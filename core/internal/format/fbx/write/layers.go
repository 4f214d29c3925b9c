package write

import (
	"slices"
	"strconv"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A layerWriter writes the attributes of a surface. Each has a value for every vertex, to which the corners refer.
type layerWriter struct {
	*writer
	*surface
	vertexOfCorner array
	// listed has the elements of each layer. The SDK ignores those that no layer lists.
	listed [][]string
}

func uvName(set int) string { return "UVChannel_" + strconv.Itoa(set+1) }

func (w *writer) layers(s *surface) {
	l := layerWriter{writer: w, surface: s}
	l.vertexOfCorner = slices.Clone(l.cornerIndex(func(*scene.Geometry) bool { return false }))
	l.normals()
	l.tangents()
	for set := range l.mostSets(scene.Color) {
		l.element("Color", set, "ColorSet_"+strconv.Itoa(set+1), "Colors", "ColorIndex", 4, func(g *scene.Geometry) valueWriter { return colorWriter(g.Stream(scene.Color, set)) })
	}
	for set := range l.mostSets(scene.TexCoord) {
		l.element("UV", set, uvName(set), "UV", "UVIndex", 2, func(g *scene.Geometry) valueWriter { return uvWriter(g.Values(scene.TexCoord, set)) })
	}
	l.materialSlots()
	for number, elements := range l.listed {
		layer := w.open("Layer", number)
		w.leaf("Version", 100)
		for _, kind := range elements {
			element := w.open("LayerElement")
			w.leaf("Type", kind)
			w.leaf("TypedIndex", number)
			w.close(element)
		}
		w.close(layer)
	}
}

func (l *layerWriter) mostSets(semantic scene.Semantic) (sets int) {
	for _, g := range l.surface.geometries {
		sets = max(sets, g.Sets(semantic))
	}
	return sets
}

// cornerIndex numbers the values of all geometries in turn: one for each vertex or, if byFace says so, each face.
func (l *layerWriter) cornerIndex(byFace func(*scene.Geometry) bool) array {
	items, first := l.items(4*l.cornerCount), uint32(0)
	for i, g := range l.surface.geometries {
		patch := &l.patches[i]
		if !byFace(g) {
			items = appendEach(items, len(patch.Corners), func(items []byte, corner int) []byte { return le.AppendUint32(items, first+patch.Corners[corner]) })
			first += uint32(g.VertexCount())
			continue
		}
		items = appendEach(items, patch.Count(), func(items []byte, face int) []byte {
			for range patch.At(face) {
				items = le.AppendUint32(items, first+uint32(face))
			}
			return items
		})
		first += uint32(patch.Count())
	}
	return l.pack('i', items)
}

func (l *layerWriter) openElement(kind string, set int, name, mapping string) int {
	if set == len(l.listed) {
		l.listed = append(l.listed, nil)
	}
	l.listed[set] = append(l.listed[set], "LayerElement"+kind)
	element := l.open("LayerElement"+kind, set)
	l.leaf("Version", 101)
	l.leaf("Name", name)
	l.leaf("MappingInformationType", mapping)
	l.leaf("ReferenceInformationType", "IndexToDirect")
	return element
}

// A valueWriter appends the value of one vertex.
type valueWriter = func(items []byte, vertex int) []byte

func (l *layerWriter) element(kind string, set int, name, values, index string, width int, writerOf func(*scene.Geometry) valueWriter) {
	element, items := l.openElement(kind, set, name, "ByPolygonVertex"), l.items(8*width*l.vertexCount)
	for _, g := range l.surface.geometries {
		items = appendEach(items, g.VertexCount(), writerOf(g))
	}
	l.leaf(values, l.pack('d', items))
	l.leaf(index, l.vertexOfCorner)
	l.close(element)
}

func lacksNormals(g *scene.Geometry) bool { return g.Sets(scene.Normal) == 0 }

// normals gives a geometry without any those of its faces. glTF viewers shade it flat, and importers would not.
func (l *layerWriter) normals() {
	element, items := l.openElement("Normal", 0, "", "ByPolygonVertex"), l.items(24*l.vertexCount)
	for i, g := range l.surface.geometries {
		if patch, normals := &l.patches[i], g.Values(scene.Normal, 0); normals != nil {
			items = appendEach(items, g.VertexCount(), func(items []byte, vertex int) []byte { return appendVector(items, vmath.At(normals, vertex)) })
		} else {
			items = appendEach(items, patch.Count(), func(items []byte, face int) []byte {
				return appendVector(items, flatten.FaceNormal(patch.Positions, patch.At(face)))
			})
		}
	}
	l.leaf("Normals", l.pack('d', items))
	if slices.ContainsFunc(l.surface.geometries, lacksNormals) {
		l.leaf("NormalsIndex", l.cornerIndex(lacksNormals))
	} else {
		l.leaf("NormalsIndex", l.vertexOfCorner)
	}
	l.close(element)
}

func (l *layerWriter) tangents() {
	if slices.ContainsFunc(l.surface.geometries, func(g *scene.Geometry) bool { return lacksNormals(g) || g.Sets(scene.Tangent) == 0 }) {
		l.log.WarnAbout("fbx-drops-tangents", l.mostSets(scene.Tangent), l.name, "Only parts of {} have tangents, and an FBX mesh has them "+
			"everywhere or nowhere, so they were left out. Have the importer compute them, or use %v.", diag.Flag("format", "glb"))
		return
	}
	l.element("Binormal", 0, uvName(0), "Binormals", "BinormalsIndex", 3, func(g *scene.Geometry) valueWriter {
		normals, tangents := g.Values(scene.Normal, 0), g.Values(scene.Tangent, 0)
		return func(items []byte, vertex int) []byte {
			tangent := tangents[4*vertex:]
			return appendVector(items, vmath.At(normals, vertex).Cross(vmath.At(tangent, 0)).Normalize().Scale(float64(tangent[3])))
		}
	})
	l.element("Tangent", 0, uvName(0), "Tangents", "TangentsIndex", 3, func(g *scene.Geometry) valueWriter {
		tangents := g.Values(scene.Tangent, 0)
		return func(items []byte, vertex int) []byte { return appendVector(items, vmath.At(tangents[4*vertex:], 0)) }
	})
}

func uvWriter(uvs []float32) valueWriter {
	return func(items []byte, vertex int) []byte {
		if uvs == nil {
			return appendDouble(appendDouble(items, 0), 0)
		}
		return appendDouble(appendDouble(items, float64(uvs[2*vertex])), 1-float64(uvs[2*vertex+1]))
	}
}

func colorWriter(colors *scene.Stream) valueWriter {
	return func(items []byte, vertex int) []byte {
		color := [4]float32{1, 1, 1, 1}
		if colors != nil {
			copy(color[:], colors.Values[vertex*colors.Width:][:colors.Width])
		}
		for _, value := range color[:3] {
			items = appendDouble(items, float64(float32(flatten.SRGB(value)))) // The shorter number deflates better.
		}
		return appendDouble(items, float64(color[3]))
	}
}

func (l *layerWriter) materialSlots() {
	if l.slots == nil {
		return
	}
	if slices.Max(l.slots) == 0 {
		element := l.openElement("Material", 0, "", "AllSame")
		l.ints("Materials", 0)
		l.close(element)
		return
	}
	element, items := l.openElement("Material", 0, "", "ByPolygon"), l.items(4*l.faceCount)
	for i, slot := range l.slots {
		items = appendEach(items, l.patches[i].Count(), func(items []byte, _ int) []byte { return le.AppendUint32(items, slot) })
	}
	l.leaf("Materials", l.pack('i', items))
	l.close(element)
}
