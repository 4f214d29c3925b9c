package gltf

import (
	"strconv"

	"github.com/meshferry/meshferry/core/internal/scene"
)

func (w *writer) mesh(mesh *scene.Mesh) {
	j := &w.meshes
	j.add()
	j.name(mesh.Name)
	j.array("primitives")
	for _, primitive := range mesh.Primitives {
		j.object("")
		if span, written := w.geometryText[primitive.Geometry]; written {
			j.text = append(j.text, j.text[span[0]:span[1]]...)
		} else {
			start := len(j.text)
			w.geometry(primitive.Geometry)
			w.geometryText[primitive.Geometry] = [2]int{start, len(j.text)}
		}
		if primitive.Material != nil {
			j.int("material", once(&w.materialIndex, primitive.Material, w.material))
		}
		j.endObject()
	}
	j.endArray()
	j.floats("weights", mesh.Weights)
	w.meshExtras(mesh)
	j.endObject()
}

func (w *writer) meshExtras(mesh *scene.Mesh) {
	j := &w.meshes.jsonText
	if len(mesh.TargetNames) == 0 {
		w.extras(j, mesh.Name, mesh.Extras)
		return
	}
	j.object("extras")
	if text := w.encode(mesh.Name, mesh.Extras); text != nil && text[0] == '{' {
		j.raw("", text[1:len(text)-1])
	} else if text != nil {
		w.warnOfExtras(mesh.Name)
	}
	j.strings("targetNames", mesh.TargetNames)
	j.endObject()
}

func (w *writer) geometry(g *scene.Geometry) {
	j := &w.meshes
	j.object("attributes")
	var sets [scene.Custom]int
	for i := range g.Streams {
		stream := &g.Streams[i]
		switch stream.Semantic {
		case scene.Position, scene.Normal, scene.Tangent:
			j.key(semanticNames[stream.Semantic])
		case scene.Custom:
			j.foreignKey(stream.Name)
		default:
			j.key(semanticNames[stream.Semantic] + strconv.Itoa(sets[stream.Semantic]))
			sets[stream.Semantic]++
		}
		j.int("", w.stream(stream))
	}
	j.endObject()
	if g.Indices != nil {
		j.int("indices", w.indexAccessor(g.Indices, g.VertexCount()))
	}
	switch g.Mode {
	case scene.Lines:
		j.int("mode", modeLines)
	case scene.Points:
		j.int("mode", modePoints)
	}
	if len(g.Targets) > 0 {
		w.targets(g)
	}
}

func (w *writer) stream(stream *scene.Stream) int {
	switch stream.Semantic {
	case scene.Joints:
		return w.jointAccessor(stream.Values)
	case scene.Position:
		limits := bounds{[3]float32(stream.Values), [3]float32(stream.Values)}
		limits.measure(stream.Values)
		return w.floatAccessor(3, stream.Values, 3, &limits)
	}
	return w.floatAccessor(stream.Width, stream.Values, stream.Width, nil)
}
