package object

import (
	"bytes"
	"strings"

	"github.com/meshferry/meshferry/core/internal/fbx/record"
)

// splitModels gives each 6.x model the geometry or attribute that its own record holds.
func (d *Document) splitModels() {
	geometries := map[string]*Object{}
	for _, model := range d.Objects {
		if model.Class != "Model" {
			continue
		}
		name := model.Record.Child("NodeAttributeName").Text()
		if shared := geometries[name]; name != "" && shared != nil && sameMesh(shared.Record, model.Record) {
			connect(shared, model, "")
		} else if part := d.splitModel(model); part != nil && part.Class == "Geometry" {
			geometries[name] = part
		} else if other := d.byName[splitName(name, d.root.IsASCII())]; part == nil && other != nil && other.Class == "Geometry" {
			connect(other, model, "")
		}
		if geometry := model.Part("Geometry"); geometry != nil {
			for _, deformer := range model.PartsOf("Deformer", "") {
				connect(deformer, geometry, "")
			}
			d.moveTextures(model, geometry)
		}
	}
}

// sameMesh tells an instance, which repeats the whole geometry, from another mesh of the same name.
func sameMesh(a, b record.Record) bool {
	return bytes.Equal(a.Child("Vertices").Raw(), b.Child("Vertices").Raw()) &&
		bytes.Equal(a.Child("PolygonVertexIndex").Raw(), b.Child("PolygonVertexIndex").Raw())
}

func (d *Document) splitModel(model *Object) *Object {
	class, kind := "Geometry", model.Kind
	switch {
	case model.Record.Child("Vertices").Exists():
		kind = "Mesh"
	case kind == "Camera" || kind == "Light" || kind == "LodGroup":
		class = "NodeAttribute"
	case kind != "Line" && kind != "Patch" && !strings.Contains(kind, "Nurb"):
		return nil
	}
	part := d.invent(class, kind, model.Name, model.Record, model)
	part.properties, part.hasRead = model.Properties(), true
	return part
}

// The layer elements that put textures on polygons, and the material property that each stands for.
var textureLayers = map[string]string{
	"LayerElementTexture":                    "DiffuseColor",
	"LayerElementEmissive_Textures":          "EmissiveColor",
	"LayerElementEmissiveTextures":           "EmissiveColor",
	"LayerElementTransparentTextures":        "TransparentColor",
	"LayerElementTransparencyFactorTextures": "TransparencyFactor",
	"LayerElementBumpTextures":               "Bump",
	"LayerElementNormalMapTextures":          "NormalMap",
	"LayerElementShininessTextures":          "ShininessExponent",
	"LayerElementSpecularTextures":           "SpecularColor",
	"LayerElementAmbientTextures":            "AmbientColor",
	"LayerElementReflectionTextures":         "ReflectionColor",
}

// moveTextures connects the textures that a model puts on polygons to the materials of those polygons.
func (d *Document) moveTextures(model, geometry *Object) {
	textures := model.PartsOf("Texture", "")
	if len(textures) == 0 {
		return
	}
	materials := model.PartsOf("Material", "")
	if len(materials) == 0 {
		materials = append(materials, d.invent("Material", "", textures[0].Name, record.Record{}, model))
	}
	materialOf := record.Numbers[int32](geometry.Record.Child("LayerElementMaterial").Child("Materials"))
	linked := map[[2]Link]bool{}
	for element := range geometry.Record.Children() {
		property := textureLayers[element.Name()]
		if property == "" {
			continue
		}
		textureOf := record.Numbers[int32](element.Child("TextureId"))
		if len(textureOf) == 0 {
			continue
		}
		var previous [2]int
		for polygon := range max(len(textureOf), len(materialOf)) {
			pair := [2]int{entryAt(materialOf, polygon), entryAt(textureOf, polygon)}
			if polygon > 0 && pair == previous || uint(pair[0]) >= uint(len(materials)) || uint(pair[1]) >= uint(len(textures)) {
				continue
			}
			previous = pair
			if key := [2]Link{{materials[pair[0]], property}, {Object: textures[pair[1]]}}; !linked[key] {
				linked[key] = true
				connect(textures[pair[1]], materials[pair[0]], property)
			}
		}
	}
}

// entryAt reads a list that has an entry for each polygon, or one for all, or none.
func entryAt(list []int32, polygon int) int {
	if len(list) == 0 {
		return 0
	}
	return int(list[min(polygon, len(list)-1)])
}

// splitShapes makes deformers of the shapes that geometry holds itself, as it does before 7.2. Their
// weights are properties of the geometry or its model, by the shape's name.
func (d *Document) splitShapes() {
	moved := map[Address]Address{}
	for _, geometry := range d.Objects {
		if geometry.Class != "Geometry" || !geometry.Record.Child("Shape").Exists() {
			continue
		}
		deformer := d.invent("Deformer", "BlendShape", "", record.Record{}, geometry)
		model := geometry.Owner("Model")
		for shape := range geometry.Record.All("Shape") {
			name := shape.Text()
			channel := d.invent("Deformer", "BlendShapeChannel", clean(name), record.Record{}, deformer)
			d.invent("Geometry", "Shape", channel.Name, shape, channel)
			weight := geometry.Number(name, 0)
			if model != nil {
				weight = model.Number(name, weight)
			}
			channel.define("DeformPercent", weight)
			moved[Address{geometry, name}] = Address{channel, "DeformPercent"}
			moved[Address{model, name}] = Address{channel, "DeformPercent"}
		}
	}
	for _, take := range d.Takes {
		for _, layer := range take.Layers {
			for _, track := range layer.Tracks {
				if to, found := moved[track.Address]; found {
					track.Address = to
				}
			}
		}
	}
}
