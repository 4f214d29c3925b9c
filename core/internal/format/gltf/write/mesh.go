package write

import (
	"strconv"

	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func (w *writer) mesh(mesh *scene.Mesh) {
	j := &w.meshes
	j.Add()
	j.name(mesh.Name)
	j.Array("primitives")
	for _, primitive := range mesh.Primitives {
		j.Object("")
		if span, written := w.geometryText[primitive.Geometry]; written {
			j.Text = append(j.Text, j.Text[span[0]:span[1]]...)
		} else {
			start := len(j.Text)
			w.geometry(primitive.Geometry)
			w.geometryText[primitive.Geometry] = [2]int{start, len(j.Text)}
		}
		if primitive.Material != nil {
			j.Int("material", Once(&w.materialIndex, primitive.Material, w.material))
		}
		w.mappings(primitive.Mappings)
		w.extras(&j.JSON, mesh.Name, primitive.Extras)
		j.EndObject()
	}
	j.EndArray()
	j.floats("weights", mesh.Weights)
	w.meshExtras(mesh)
	j.EndObject()
}

// mappings lists together the variants that follow one another with one material.
func (w *writer) mappings(mappings []scene.Mapping) {
	if len(mappings) == 0 {
		return
	}
	j := &w.meshes.JSON
	w.openExtension(j, document.ExtensionVariants)
	j.Array("mappings")
	for len(mappings) > 0 {
		material := mappings[0].Material
		j.Object("")
		j.Int("material", Once(&w.materialIndex, material, w.material))
		j.Array("variants")
		for ; len(mappings) > 0 && mappings[0].Material == material; mappings = mappings[1:] {
			j.Int("", Once(&w.variantIndex, mappings[0].Variant, w.variant))
		}
		j.EndArray()
		j.EndObject()
	}
	j.EndArray()
	closeExtension(j)
}

func (w *writer) variant(variant *scene.Variant) int {
	j, index := &w.variants.JSON, w.variants.Add()
	w.use(document.ExtensionVariants)
	j.String("name", variant.Name)
	w.extras(j, variant.Name, variant.Extras)
	j.EndObject()
	return index
}

func (w *writer) meshExtras(mesh *scene.Mesh) {
	j := &w.meshes.JSON
	if len(mesh.TargetNames) == 0 {
		w.extras(j, mesh.Name, mesh.Extras)
		return
	}
	j.Object("extras")
	if text := w.encode(mesh.Name, mesh.Extras); text != nil && text[0] == '{' {
		j.Raw("", text[1:len(text)-1])
	} else if text != nil {
		w.warnOfExtras(mesh.Name)
	}
	j.strings("targetNames", mesh.TargetNames)
	j.EndObject()
}

func (w *writer) geometry(g *scene.Geometry) {
	j := &w.meshes
	j.Object("attributes")
	var sets [scene.Custom]int
	for i := range g.Streams {
		stream := &g.Streams[i]
		switch stream.Semantic {
		case scene.Position, scene.Normal, scene.Tangent:
			j.key(document.SemanticNames[stream.Semantic])
		case scene.Custom:
			j.ForeignKey(stream.Name)
		default:
			j.key(document.SemanticNames[stream.Semantic] + strconv.Itoa(sets[stream.Semantic]))
			sets[stream.Semantic]++
		}
		j.Int("", w.stream(stream))
	}
	j.EndObject()
	if g.Indices != nil {
		j.Int("indices", w.indexAccessor(g))
	}
	switch g.Mode {
	case scene.Lines:
		j.Int("mode", document.ModeLines)
	case scene.Points:
		j.Int("mode", document.ModePoints)
	}
	if len(g.Targets) > 0 {
		w.targets(g)
	}
}
