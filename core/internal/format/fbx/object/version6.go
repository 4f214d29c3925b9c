package object

import (
	"bytes"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/format/fbx/record"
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
			d.moveTextures(model)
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
var textureLayers = []struct{ element, property string }{
	{"LayerElementTexture", "DiffuseColor"},
	{"LayerElementEmissive_Textures", "EmissiveColor"},
	{"LayerElementEmissiveTextures", "EmissiveColor"},
	{"LayerElementTransparentTextures", "TransparentColor"},
	{"LayerElementTransparencyFactorTextures", "TransparencyFactor"},
	{"LayerElementBumpTextures", "Bump"},
	{"LayerElementNormalMapTextures", "NormalMap"},
	{"LayerElementShininessTextures", "ShininessExponent"},
	{"LayerElementSpecularTextures", "SpecularColor"},
	{"LayerElementAmbientTextures", "AmbientColor"},
	{"LayerElementReflectionTextures", "ReflectionColor"},
}

// moveTextures connects the textures that a model puts on polygons to the materials of those polygons.
func (d *Document) moveTextures(model *Object) {
	textures := model.PartsOf("Texture", "")
	if len(textures) == 0 {
		return
	}
	materials := model.PartsOf("Material", "")
	if len(materials) == 0 {
		materials = append(materials, d.invent("Material", "", textures[0].Name, record.Record{}, model))
	}
	for _, pair := range texturePairs(model.Record) {
		if uint(pair.material) < uint(len(materials)) && uint(pair.texture) < uint(len(textures)) {
			d.connectOnce(textures[pair.texture], materials[pair.material], pair.property)
		}
	}
}

// connectOnce is for a connection that many models may imply.
func (d *Document) connectOnce(part, owner *Object, property string) {
	if key := [2]Link{{part, ""}, {owner, property}}; !d.implied[key] {
		d.implied[key] = true
		connect(part, owner, property)
	}
}

// A texturePair is a material and a texture that some polygon has, by their places in the model's lists.
type texturePair struct {
	material, texture int
	property          string
}

func texturePairs(mesh record.Record) []texturePair {
	var pairs []texturePair
	materialOf := record.Numbers[int32](mesh.Child("LayerElementMaterial").Child("Materials"))
	for _, layer := range textureLayers {
		for i, element := range slices.Collect(mesh.All(layer.element)) {
			textureOf := record.Numbers[int32](element.Child("TextureId"))
			polygons := max(len(textureOf), len(materialOf))
			if len(textureOf) == 0 || i > 0 {
				polygons = len(textureOf) // Upper layers only bring a warning, so one pair will do.
			}
			for polygon := range polygons {
				pair := texturePair{entryAt(materialOf, polygon), entryAt(textureOf, polygon), layer.property}
				if polygon == 0 || pair != pairs[len(pairs)-1] {
					pairs = append(pairs, pair)
				}
			}
		}
	}
	return pairs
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
			channel := d.invent("Deformer", "BlendShapeChannel", strings.Clone(name), record.Record{}, deformer)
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
