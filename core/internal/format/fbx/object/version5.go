package object

import (
	"strings"

	"github.com/meshferry/meshferry/core/internal/format/fbx/record"
)

// The records that stood for properties before 6.0, by the class or kind that has them.
var oldProperties = map[string]map[string]string{
	"Material": {
		"Diffuse": "DiffuseColor", "Specular": "SpecularColor", "Emissive": "EmissiveColor",
		"Shininess": "ShininessExponent", "Alpha": "Opacity",
	},
	"Light": {"LightType": "LightType", "Color": "Color", "Intensity": "Intensity", "ConeAngle": "OuterAngle"},
	"Camera": {
		"AspectW": "AspectWidth", "AspectH": "AspectHeight", "NearPlane": "NearPlane", "FarPlane": "FarPlane",
		"ApertureMode": "ApertureMode", "Aperture": "FieldOfView", "FocalLength": "FocalLength",
		"FieldOfViewXProperty": "FieldOfViewX", "FieldOfViewYProperty": "FieldOfViewY",
	},
}

// Before 6.0 a shape's channel has this after its name.
const shapeSuffix = " (Shape)"

// readModelsOnly reads a file from before 6.0, in which each model holds its materials and skin, and
// lists its children.
func (d *Document) readModelsOnly() {
	for r := range d.root.Child("Media").Child("Video").All("Video") {
		d.add(r)
	}
	var models []*Object
	for r := range d.root.All("Model") {
		models = append(models, d.add(r))
	}
	for _, model := range models {
		children := model.Record.Child("Children").Values()
		for name := children.Next(); name.Kind != record.None; name = children.Next() {
			if child := d.find(name); child != nil {
				connect(child, model, "")
			}
		}
		d.readOldModel(model)
	}
	d.readChannelTakes()
	if len(d.Takes) > 0 {
		// Such a file has no pose apart from its takes, and some give the models no values at all.
		adoptValues(d.Takes[0].Layers[0].Tracks, d.Takes[0].Start)
	}
	d.splitShapes()
}

func (d *Document) readOldModel(model *Object) {
	model.Kind = model.Record.Child("TypeFlags").Text()
	model.readOldProperties(model.Kind)
	adoptValues(d.channelTracks(model, model.Record, nil), 0)
	model.define("InheritType", 1)

	part := d.splitModel(model)
	for r := range model.Record.All("Material") {
		d.invent("Material", "", d.nameOf(r), r, model).readOldProperties("Material")
	}
	if part == nil || !model.Record.Child("Link").Exists() {
		return
	}
	skin := d.invent("Deformer", "Skin", model.Name, record.Record{}, part)
	for r := range model.Record.All("Link") {
		cluster := d.invent("Deformer", "Cluster", d.nameOf(r), r, skin)
		if bone := d.find(record.Value{Text: r.Text()}); bone != nil {
			connect(bone, cluster, "")
		}
	}
}

// adoptValues makes properties of the values that tracks have at a time.
func adoptValues(tracks []*Track, time int64) {
	changed := map[*Object]bool{}
	for _, track := range tracks {
		p, value := Property{Name: track.Property, Count: 3}, track.At(time)
		copy(p.Numbers[:], value[:])
		track.Object.properties, changed[track.Object] = append(track.Object.Properties(), p), true
	}
	for o := range changed {
		o.properties.sort()
	}
}

func (d *Document) nameOf(r record.Record) string {
	return strings.Clone(splitName(r.Text(), r.IsASCII()).name)
}

func (o *Object) readOldProperties(kind string) {
	o.hasRead = true
	for old, name := range oldProperties[kind] {
		if r := o.Record.Child(old); r.Exists() {
			p, values := Property{Name: name}, r.Values()
			p.read(&values)
			o.properties = append(o.properties, p)
		}
	}
	o.properties.sort()
}

func propertyOfChannel(name string) string {
	switch name {
	case "T":
		return "Lcl Translation"
	case "R":
		return "Lcl Rotation"
	case "S":
		return "Lcl Scaling"
	}
	return strings.TrimSuffix(name, shapeSuffix)
}
