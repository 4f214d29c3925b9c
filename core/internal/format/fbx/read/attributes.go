package read

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// No exporter writes more sets of UVs or colours, and each costs memory for every vertex.
const maxSets = 32

func (g *geometryReader) readAttributes() {
	normals, hasNormals := g.firstAttribute(object.Normals, scene.Normal)
	if !hasNormals {
		normals, hasNormals = g.smoothNormals()
	}
	if hasNormals {
		g.Attributes = append(g.Attributes, normals)
	}
	uvs := g.readUVs()
	if tangents, found := g.firstAttribute(object.Tangents, scene.Tangent); found && hasNormals && len(uvs) > 0 {
		g.Attributes = append(g.Attributes, g.signTangents(&tangents, &normals, &uvs[0]))
		g.log.WarnAbout("tangent-sets-dropped", len(g.distinctSets(object.Tangents))-1, g.name,
			"glTF has one set of tangents, so {} kept only the first. A normal map on another UV set may look wrong.")
	}
	g.Attributes = append(g.Attributes, uvs...)
	for _, e := range g.distinctSets(object.Colors) {
		if colors, ok := g.attribute(e, scene.Color, 4); ok {
			colors.Stream = plain.Colors(colors.Values, 1)
			g.Attributes = append(g.Attributes, colors)
		}
	}
}

// distinctSets leaves out the elements that repeat an earlier one's name, as exporters do for each layer.
func (g *geometryReader) distinctSets(kind object.ElementKind) []object.Element {
	var sets []object.Element
	for _, e := range g.Elements(g.geometry, kind) {
		repeats := func(other object.Element) bool {
			return other.Name == e.Name && (e.Name != "" || slices.Equal(other.Values.Raw(), e.Values.Raw()))
		}
		if len(sets) == maxSets {
			g.log.WarnAbout("too-many-sets", 1, g.name, "Only the first 32 UV sets and colour sets of {} were kept.")
		} else if !slices.ContainsFunc(sets, repeats) {
			sets = append(sets, e)
		}
	}
	return sets
}

func (g *geometryReader) readUVs() []mesh.Attribute {
	var sets []mesh.Attribute
	for _, e := range g.distinctSets(object.UVs) {
		if uvs, ok := g.attribute(e, scene.TexCoord, 2); ok {
			for block := range slices.Chunk(uvs.Values, blockSize) {
				flipV(block)
			}
			sets, g.uvNames = append(sets, uvs), append(g.uvNames, e.Name)
		}
	}
	return sets
}

func flipV(uvs []float32) {
	for i := 1; i < len(uvs); i += 2 {
		uvs[i] = 1 - uvs[i]
	}
}

func (g *geometryReader) firstAttribute(kind object.ElementKind, semantic scene.Semantic) (mesh.Attribute, bool) {
	if elements := g.Elements(g.geometry, kind); len(elements) > 0 {
		return g.attribute(elements[0], semantic, 3)
	}
	return mesh.Attribute{}, false
}

func (g *geometryReader) attribute(e object.Element, semantic scene.Semantic, width int) (mesh.Attribute, bool) {
	a := mesh.Attribute{Stream: scene.Stream{Semantic: semantic, Width: width, Values: g.floats.Numbers(e.Values)}}
	entries := len(a.Values) / width
	if entries == 0 {
		return a, false
	}
	if a.Index = g.wholes.Numbers(e.Index); len(a.Index) > 0 {
		entries = len(a.Index)
	} else {
		a.Index = nil
	}
	needed, points := 1, len(g.Positions)/3
	switch {
	// Old files and some exporters say that there is a value for each corner, and have one for each point.
	case e.Mapping == object.ByPoint, e.Mapping == object.ByCorner && entries == points && entries < len(g.Corners):
		a.Domain, needed = mesh.PerPoint, points
	case e.Mapping == object.ByCorner:
		a.Domain, needed = mesh.PerCorner, len(g.Corners)
	case e.Mapping == object.ByPolygon:
		a.Domain, needed = mesh.PerPolygon, len(g.Ends)
	case e.Mapping == object.AllSame:
		a.Domain = mesh.Uniform
	default:
		g.log.WarnAbout("attribute-dropped", 1, g.name+"."+e.Values.Name(), "The attribute {} is not mapped to points, corners or polygons, and was left out.")
		return a, false
	}
	g.log.WarnAbout("attribute-short", needed-entries, g.name+"."+e.Values.Name(),
		"The attribute {} has too few values, and is zero for the rest. Export the model again.")
	return a, true
}

// smoothNormals computes normals from the smoothing element, if there is one.
func (g *geometryReader) smoothNormals() (mesh.Attribute, bool) {
	elements := g.Elements(g.geometry, object.Smoothing)
	if len(elements) == 0 {
		return mesh.Attribute{}, false
	}
	smoothing := mesh.Smoothing{Bitmask: true}
	if elements[0].Mapping == object.ByEdge {
		// An edge is listed by one of the corners that it starts at, and is hard if either side says so.
		smoothing.HardEdges = make([]bool, len(g.Corners))
		smooth := g.wholes.Numbers(elements[0].Values)
		for edge, corner := range g.wholes.Numbers(g.geometry.Record.Child("Edges")) {
			if edge < len(smooth) && smooth[edge] == 0 && uint(corner) < uint(len(g.Corners)) {
				smoothing.HardEdges[corner] = true
			}
		}
	} else if smoothing.Groups = g.perPolygon(object.Smoothing); smoothing.Groups == nil {
		return mesh.Attribute{}, false
	}
	return mesh.SmoothNormals(&g.Polygons, smoothing), true
}

// entryOf returns which of an attribute's values a corner has, or -1.
func (g *geometryReader) entryOf(a *mesh.Attribute, polygon, corner int) int {
	entry := [...]int{mesh.PerPoint: int(g.Corners[corner]), mesh.PerCorner: corner, mesh.PerPolygon: polygon, mesh.Uniform: 0}[a.Domain]
	if a.Index != nil {
		if entry >= len(a.Index) {
			return -1
		}
		entry = int(a.Index[entry])
	}
	if entry < 0 || (entry+1)*a.Width > len(a.Values) {
		return -1
	}
	return entry
}

func (g *geometryReader) vectorOf(a *mesh.Attribute, polygon, corner int) (v vmath.Vec3) {
	if entry := g.entryOf(a, polygon, corner); entry >= 0 {
		for i, value := range a.Values[entry*a.Width:][:a.Width] {
			v[i] = float64(value)
		}
	}
	return v
}

// signTangents adds the side that the binormal is on, or without binormals, whether the UVs are mirrored.
func (g *geometryReader) signTangents(tangents, normals, uvs *mesh.Attribute) mesh.Attribute {
	binormals, hasBinormals := g.firstAttribute(object.Binormals, scene.Custom)
	signed := make([]float32, 4*len(g.Corners))
	g.eachPolygon(func(polygon, start, end int) {
		side := 0.0
		for corner := start; corner < end && !hasBinormals; corner++ {
			next := start + (corner+1-start)%(end-start)
			side -= g.vectorOf(uvs, polygon, corner).Cross(g.vectorOf(uvs, polygon, next))[2] // V is already flipped.
		}
		for corner := start; corner < end; corner++ {
			tangent := g.vectorOf(tangents, polygon, corner)
			if hasBinormals {
				side = g.vectorOf(normals, polygon, corner).Cross(tangent).Dot(g.vectorOf(&binormals, polygon, corner))
			}
			tangent.Normalize().Put(signed[corner*4:])
			if signed[corner*4+3] = 1; side < 0 {
				signed[corner*4+3] = -1
			}
		}
	})
	return mesh.Attribute{Stream: scene.Stream{Semantic: scene.Tangent, Width: 4, Values: signed}, Domain: mesh.PerCorner}
}
