// Package object turns the records of an FBX file into connected objects. Files before 7.0 are given the
// shape of later ones, so that nothing above this package asks for a version.
package object

import (
	"cmp"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/fbx/record"
)

const (
	firstWithObjects       = 6000 // before it, models lie at the top of the file and hold all they use
	firstWithCornerNormals = 5800
	newestKnown            = 7700
)

// Document is the content of one file.
type Document struct {
	Creator  string
	Size     int // of the file, in bytes
	Settings *Object
	Objects  []*Object // in the order of the file
	Takes    []*Take

	version int
	root    record.Record
	log     *diag.Log
	// Objects are known by their id or, before 7.0, by their class and name.
	byID    map[int64]*Object
	byName  map[qualifiedName]*Object
	implied map[[2]Link]bool
	bound   map[*Object]record.Record
}

type qualifiedName struct{ class, name string }

// Object is a model, geometry, material or anything else that can be connected.
type Object struct {
	Class  string // such as "Model"
	Kind   string // such as "LimbNode"
	Name   string
	Place  int // in Document.Objects
	Record record.Record
	// IsNamesake says that objects are connected by name, and that an earlier one has this one's.
	IsNamesake bool
	// Parts are the objects connected to this one, and Owners those it is connected to.
	Parts, Owners []Link

	properties Properties
	hasRead    bool
	template   *Object
}

// Link is a connection to an object, or to one property of the owner.
type Link struct {
	*Object
	Property string
}

// Load reads the objects of a file and connects them.
func Load(tree *record.Tree, log *diag.Log) (*Document, error) {
	root := tree.Root()
	header := root.Child("FBXHeaderExtension")
	d := &Document{
		Creator: strings.Clone(cmp.Or(header.Child("Creator").Text(), root.Child("Creator").Text())),
		version: cmp.Or(versionOf(header), tree.Version),
		Size:    tree.Size(), root: root, log: log, byID: map[int64]*Object{}, byName: map[qualifiedName]*Object{}, implied: map[[2]Link]bool{},
		Settings: &Object{Record: root.Child("GlobalSettings")},
	}
	if d.version > newestKnown {
		log.Warn("newer-version", 1, "FBX version %d is newer than %d, the last that is known, and was read like it. Check the result.", d.version, newestKnown)
	}
	switch objects := root.Child("Objects"); {
	case objects.Exists() && !root.Child("Connections").Exists():
		return nil, diag.Malformed("it has objects but no Connections section; the file is cut short")
	case objects.Exists():
		d.readObjects(objects)
	case d.version < firstWithObjects && root.Child("Model").Exists():
		d.readModelsOnly()
	default:
		return nil, diag.Malformed("it has no Objects section; the file is cut short, or is not FBX")
	}
	return d, tree.Err()
}

func versionOf(header record.Record) int {
	values := header.Child("FBXVersion").Values()
	return int(values.Next().Int)
}

func (d *Document) readObjects(section record.Record) {
	templates := map[string]*Object{}
	for definition := range d.root.Child("Definitions").All("ObjectType") {
		templates[definition.Text()] = &Object{Record: definition.Child("PropertyTemplate")}
	}
	for r := range section.Children() {
		o := d.add(r)
		if o.template = templates[o.Class]; o.Class == "GlobalSettings" {
			d.Settings = o
		}
	}
	for r := range d.root.Child("Connections").Children() {
		d.readConnection(r)
	}
	if len(d.byID) == 0 {
		d.splitModels()
		d.readChannelTakes()
	} else {
		d.readStacks()
	}
	d.splitShapes()
}

// The classes that mean something to the scene, the most frequent first.
var classes = []string{
	"Model", "Geometry", "AnimationCurve", "AnimationCurveNode", "NodeAttribute", "Deformer", "Material", "Texture", "Video",
	"LayeredTexture", "AnimationLayer", "AnimationStack", "Pose", "GlobalSettings", "CollectionExclusive", "Constraint", "Audio",
}

// spelledAs returns the known word that differs from a word only in letter case, or else the word.
func spelledAs(known []string, word string) string {
	for _, spelling := range known {
		if len(spelling) == len(word) && (spelling == word || strings.EqualFold(spelling, word)) {
			return spelling
		}
	}
	return word
}

// add reads the head of an object's record: an id if the version has them, a name and a kind.
func (d *Document) add(r record.Record) *Object {
	o := &Object{Class: spelledAs(classes, r.Name()), Place: len(d.Objects), Record: r}
	values := r.Values()
	first := values.Next()
	name := first
	if first.Kind == record.Number {
		name = values.Next()
	}
	qualified := splitName(name.Text, r.IsASCII())
	o.Name, o.Kind = strings.Clone(qualified.name), values.Next().Text
	if first.Kind == record.Number {
		d.byID[first.Int] = o
	} else if o.IsNamesake = d.byName[qualified] != nil; !o.IsNamesake {
		d.byName[qualified] = o
	}
	d.Objects = append(d.Objects, o)
	return o
}

func splitName(text string, ascii bool) qualifiedName {
	if name, class, found := strings.Cut(text, "\x00\x01"); found {
		return qualifiedName{class, name}
	}
	if class, name, found := strings.Cut(text, "::"); found && ascii {
		return qualifiedName{class, name}
	}
	return qualifiedName{name: text}
}

func (d *Document) find(key record.Value) *Object {
	if key.Kind == record.Number {
		return d.byID[key.Int]
	}
	return d.byName[splitName(key.Text, d.root.IsASCII())]
}

// readConnection reads one such as "OP", part, owner, property. The letters say which sides name a property.
func (d *Document) readConnection(r record.Record) {
	values := r.Values()
	sides := values.Next().Text
	part := d.find(values.Next())
	if strings.HasPrefix(sides, "P") {
		return // Properties that drive others belong to constraints and shaders.
	}
	if owner := d.find(values.Next()); part != nil && owner != nil {
		connect(part, owner, values.Next().Text)
	}
}

func connect(part, owner *Object, property string) {
	owner.Parts = append(owner.Parts, Link{part, property})
	part.Owners = append(part.Owners, Link{owner, property})
}

// invent adds an object that later versions would have stored.
func (d *Document) invent(class, kind, name string, r record.Record, owner *Object) *Object {
	o := &Object{Class: class, Kind: kind, Name: name, Place: len(d.Objects), Record: r}
	d.Objects = append(d.Objects, o)
	connect(o, owner, "")
	return o
}

// BindMatrix returns the record of a model's world transform in a bind pose, which may be missing.
func (d *Document) BindMatrix(model *Object) record.Record {
	if d.bound == nil {
		d.bound = map[*Object]record.Record{}
		for _, pose := range d.Objects {
			if pose.Class != "Pose" || pose.Kind != "BindPose" {
				continue
			}
			for entry := range pose.Record.All("PoseNode") {
				node := entry.Child("Node").Values()
				d.bound[d.find(node.Next())] = entry.Child("Matrix")
			}
		}
	}
	return d.bound[model]
}

// PartsOf lists the parts of a class that are connected to the object as a whole. An empty kind is any.
func (o *Object) PartsOf(class, kind string) []*Object {
	var parts []*Object
	for _, link := range o.Parts {
		if link.Class == class && link.Property == "" && (kind == "" || link.Kind == kind) {
			parts = append(parts, link.Object)
		}
	}
	return parts
}

// Part returns the first part of a class that is connected to the object as a whole, or nil.
func (o *Object) Part(class string) *Object { return first(o.Parts, class) }

// Owner returns the first object of a class that this one is connected to as a whole, or nil.
func (o *Object) Owner(class string) *Object { return first(o.Owners, class) }

func first(links []Link, class string) *Object {
	for _, link := range links {
		if link.Class == class && link.Property == "" {
			return link.Object
		}
	}
	return nil
}
