package usdz

import (
	"strconv"

	"github.com/meshferry/meshferry/core/internal/base/decimal"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	normalPlaces, uvPlaces, colorPlaces, weightPlaces = 5, 6, 5, 6
	// primSize is about the text of a mesh and its node without their arrays.
	primSize = 900
)

// textSize is generous, so that the text is not copied as it grows.
func textSize(g *scene.Geometry) int {
	size := 8 * g.IndexCount()
	for _, stream := range g.Streams {
		size += 10 * len(stream.Values)
	}
	for _, target := range g.Targets {
		size += 70 * len(target.Vertices)
	}
	return size
}

// uvName is the name that readers expect for the first set, and a number after it for the others.
func uvName(set int) string {
	if set == 0 {
		return "st"
	}
	return "st" + strconv.Itoa(set)
}

// openMesh starts the mesh of one primitive. Apple's readers have not always honoured several materials in one.
func (w *writer) openMesh(parent *prim, name string, m *scene.Material, schemas string, metadata ...string) *prim {
	p := w.open(parent, "Mesh", name, append(metadata, `prepend apiSchemas = ["MaterialBindingAPI"`+schemas+"]")...)
	if w.put("rel material:binding = <", w.materials[m], ">\n"); m != nil && m.DoubleSided {
		w.put("uniform bool doubleSided = 1\n")
	} else {
		w.put("uniform bool doubleSided = 0\n")
	}
	return p
}

// rigidMesh refers to the first mesh that had the geometry, if there is one.
func (w *writer) rigidMesh(parent *prim, name string, primitive *scene.Primitive) {
	if first := w.meshes[primitive.Geometry]; first != nil {
		w.openMesh(parent, name, primitive.Material, "", "prepend references = <"+first.path()+">")
	} else {
		w.meshes[primitive.Geometry] = w.openMesh(parent, name, primitive.Material, "")
		w.geometry(primitive.Geometry)
	}
	w.put("}\n")
}

// geometry writes triangles, since viewers cut a concave polygon in ways of their own.
func (w *writer) geometry(g *scene.Geometry) {
	const perVertex = " (interpolation = \"vertex\")\n"
	positions, indices := g.Values(scene.Position, 0), new(*g).EnsureIndices()
	places := decimal.Places(positions)
	w.put("uniform token subdivisionScheme = \"none\"\nfloat3[] extent = ").tuples(extentOf(positions), 3, 3, places, false)
	w.put("\nint[] faceVertexCounts = ").blocks(len(indices)/3, func(text []byte, from, to int) []byte {
		for range to - from {
			text = append(text, '3', ',')
		}
		return text
	})
	w.put("\nint[] faceVertexIndices = ").indices(indices)
	w.put("\npoint3f[] points = ").tuples(positions, 3, 3, places, false).put("\n")
	if normals := g.Values(scene.Normal, 0); normals != nil {
		w.put("normal3f[] normals = ").tuples(normals, 3, 3, normalPlaces, false).put(perVertex)
	}
	for set := range g.Sets(scene.TexCoord) {
		w.put("texCoord2f[] primvars:", uvName(set), " = ").tuples(g.Values(scene.TexCoord, set), 2, 2, uvPlaces, true).put(perVertex)
	}
	for set := range g.Sets(scene.Color) {
		colors, color, opacity := g.Stream(scene.Color, set), "displayColor", "displayOpacity"
		if set > 0 {
			color, opacity = "color"+strconv.Itoa(set), "opacity"+strconv.Itoa(set)
		}
		w.put("color3f[] primvars:", color, " = ").tuples(colors.Values, colors.Width, 3, colorPlaces, false).put(perVertex)
		if colors.Width == 4 {
			w.put("float[] primvars:", opacity, " = ").scalars(colors.Values[3:], 4, colorPlaces).put(perVertex)
		}
	}
}

func extentOf(positions []float32) []float32 {
	low, high := [3]float32(positions), [3]float32(positions)
	flatten.InBlocks(len(positions)/3, func(from, to int) {
		for point := positions[3*from : 3*to]; len(point) >= 3; point = point[3:] {
			for axis, value := range point[:3] {
				if value < low[axis] {
					low[axis] = value
				} else if value > high[axis] {
					high[axis] = value
				}
			}
		}
	})
	return append(low[:], high[:]...)
}
