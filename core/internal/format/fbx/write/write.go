// Package write encodes a scene as binary FBX 7.4, in centimetres with Y up.
package write

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Capacity says what an FBX file can hold.
var Capacity = flatten.Capacity{
	Noun: "An FBX file",
	Holds: flatten.Everything &^ (flatten.Scenes | flatten.Attributes | flatten.MirroredWrap | flatten.Sidedness |
		flatten.Effects | flatten.Variants),
}

const (
	version = 7400
	magic   = "Kaydara FBX Binary  \x00\x1a\x00"
	// Centimetres are the one unit that no program converts or ignores.
	perMetre = 100

	// Autodesk's SDK checks these three against each other, and silently reads nothing if they disagree.
	creationTime = "1970-01-01 10:00:00:000"
	fileID       = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1"
	footerID     = "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e"
	footerMagic  = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b"
)

// IsOwn tells from the start of a file whether meshferry wrote it. Other programs keep the original application
// when they save a file again, but not the creator.
func IsOwn(head []byte) bool {
	const lengthSize = 4
	_, creator, _ := bytes.Cut(head[:min(len(head), 1024)], []byte("CreatorS"))
	return bytes.HasPrefix(head, []byte(magic)) && bytes.HasPrefix(creator[min(len(creator), lengthSize):], []byte(flatten.Signature))
}

// The SDK skips the objects of a class that the definitions do not list.
var classes = []string{
	"GlobalSettings", "Model", "NodeAttribute", "Geometry", "Material", "Texture", "Video", "Deformer", "Pose",
	"AnimationStack", "AnimationLayer", "AnimationCurveNode", "AnimationCurve",
}

// A connection makes an object a part of another, or of one of its properties.
type connection struct {
	part, owner int64
	property    string
}

type writer struct {
	encoder
	scene  *scene.Scene
	log    *diag.Log
	worlds map[*scene.Node]vmath.Mat4
	rate   float64 // frames per second

	lastID      int64
	counts      map[string]int
	connections []connection

	models     []*model // parents first
	modelOf    map[*scene.Node]*model
	geometries map[geometryKey]int64
	bindPose   flatten.BindPose
	channels   map[*scene.Node][]int64 // of the blend shapes
	materials  map[*scene.Material]int64
	videos     map[*scene.Image]int64
	images     flatten.Images
	names      map[string]*flatten.Names // by kind of object
}

// Write returns the default scene as one file with its images embedded. The textures must be laid out separately.
func Write(s *scene.Scene, name string, log *diag.Log) ([]scene.File, error) {
	w := &writer{
		scene: s, log: log, worlds: s.Worlds(), rate: flatten.FrameRate(s.Clips), lastID: 1_000_000,
		counts: map[string]int{"GlobalSettings": 1}, modelOf: map[*scene.Node]*model{}, geometries: map[geometryKey]int64{},
		bindPose: flatten.BindPose{}, channels: map[*scene.Node][]int64{}, materials: map[*scene.Material]int64{},
		videos: map[*scene.Image]int64{}, names: map[string]*flatten.Names{},
		// Engines unpack the images of all models into one folder.
		images: flatten.Images{Prefix: flatten.SideStem(name) + "_"},
	}
	w.planModels()
	takes := w.planTakes()
	w.header()
	w.settings(takes)
	countPlaces := w.definitions()

	objects := w.open("Objects")
	for i, m := range w.models {
		if w.model(m); int64(len(w.data)) > diag.MaxFileBytes {
			return nil, tooLarge()
		}
		log.Progress(float64(i) / float64(len(w.models)))
	}
	w.pose()
	for _, t := range takes {
		if w.take(t); int64(len(w.data)) > diag.MaxFileBytes {
			return nil, tooLarge()
		}
	}
	w.close(objects)

	w.fillCounts(countPlaces)
	w.writeConnections()
	w.listTakes(takes)
	w.footer()
	return []scene.File{{Name: name + ".fbx", Data: w.data}}, nil
}

func tooLarge() error {
	return diag.OverLimit("as FBX it would pass the limit of 1 GiB. Use %v", diag.Flag("format", "glb"))
}

// legalName replaces control characters, two of which part a name from its class.
func legalName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return '_'
		}
		return r
	}, name)
}

// claim returns a name that no other object of a kind has. Programs rename or merge those that do.
func (w *writer) claim(kind, name string) string {
	if w.names[kind] == nil {
		w.names[kind] = &flatten.Names{Legal: legalName, Log: w.log}
	}
	return w.names[kind].Claim(name, kind)
}

func (w *writer) newID() int64 {
	w.lastID++
	return w.lastID
}

// object opens the record of an object. Its title is its class, as the name spells it.
func (w *writer) object(class string, id int64, name, title, kind string) int {
	w.counts[class]++
	return w.open(class, id, name+"\x00\x01"+title, kind)
}

func (w *writer) connect(part, owner int64, property string) {
	w.connections = append(w.connections, connection{part, owner, property})
}

func (w *writer) header() {
	w.data = le.AppendUint32([]byte(magic), version)
	header := w.open("FBXHeaderExtension")
	w.leaf("FBXHeaderVersion", 1003)
	w.leaf("FBXVersion", version)
	w.leaf("EncryptionType", 0)
	stamp := w.open("CreationTimeStamp")
	for i, field := range []string{"Version", "Year", "Month", "Day", "Hour", "Minute", "Second", "Millisecond"} {
		w.leaf(field, [8]int{1000, 1970, 1, 1, 10}[i])
	}
	w.close(stamp)
	w.leaf("Creator", flatten.Stamp)
	w.sceneInfo()
	w.close(header)
	w.leaf("FileId", []byte(fileID))
	w.leaf("CreationTime", creationTime)
	w.leaf("Creator", flatten.Stamp)
}

func (w *writer) sceneInfo() {
	info := w.open("SceneInfo", "GlobalInfo\x00\x01SceneInfo", "UserData")
	w.leaf("Type", "UserData")
	w.leaf("Version", 100)
	about := w.open("MetaData")
	w.leaf("Version", 100)
	for _, field := range []string{"Title", "Subject", "Author", "Keywords", "Revision"} {
		w.leaf(field, "")
	}
	w.leaf("Comment", flatten.OneLine(w.scene.Copyright))
	w.close(about)
	properties := w.open("Properties70")
	for _, when := range []string{"Original", "LastSaved"} {
		w.leaf("P", when, "Compound", "", "")
		w.text(when+"|ApplicationName", "meshferry")
	}
	w.userProperties(w.scene.Extras, w.scene.AssetExtras, w.scene.FileExtras)
	w.close(properties)
	w.close(info)
}

var timeModes = map[float64]int{120: 1, 60: 3, 50: 4, 48: 5, 30: 6, 25: 10, 24: 11}

func (w *writer) settings(takes []*take) {
	first := &take{stop: second}
	if len(takes) > 0 {
		first = takes[0]
	}
	settings := w.open("GlobalSettings")
	w.leaf("Version", 1000)
	properties := w.open("Properties70")
	for i, axis := range []string{"UpAxis", "FrontAxis", "CoordAxis", "OriginalUpAxis"} {
		w.integer(axis, [...]int{1, 2, 0, 1}[i])
		w.integer(axis+"Sign", 1)
	}
	w.number("UnitScaleFactor", 1)
	w.number("OriginalUnitScaleFactor", 1)
	w.text("DefaultCamera", "Producer Perspective")
	w.enum("TimeMode", timeModes[w.rate])
	w.time("TimeSpanStart", 0)
	w.time("TimeSpanStop", first.stop)
	w.number("CustomFrameRate", w.rate)
	w.close(properties)
	w.close(settings)

	documents := w.open("Documents")
	w.leaf("Count", 1)
	document := w.open("Document", w.newID(), "Scene", "Scene")
	properties = w.open("Properties70")
	w.leaf("P", "SourceObject", "object", "", "")
	w.text("ActiveAnimStackName", first.name)
	w.close(properties)
	w.leaf("RootNode", int64(0))
	w.close(document)
	w.close(documents)
	w.close(w.open("References"))
}

// definitions returns where the count of each class ends, and last that of all.
func (w *writer) definitions() (countPlaces []int) {
	definitions := w.open("Definitions")
	w.leaf("Version", 100)
	w.leaf("Count", 0)
	total := len(w.data)
	for _, class := range classes {
		definition := w.open("ObjectType", class)
		w.leaf("Count", 0)
		countPlaces = append(countPlaces, len(w.data))
		w.close(definition)
	}
	w.close(definitions)
	return append(countPlaces, total)
}

func (w *writer) fillCounts(places []int) {
	total := 0
	for i, class := range classes {
		le.PutUint32(w.data[places[i]-4:], uint32(w.counts[class]))
		total += w.counts[class]
	}
	le.PutUint32(w.data[places[len(classes)]-4:], uint32(total))
}

func (w *writer) writeConnections() {
	connections := w.open("Connections")
	for _, c := range w.connections {
		if c.property == "" {
			w.leaf("C", "OO", c.part, c.owner)
		} else {
			w.leaf("C", "OP", c.part, c.owner, c.property)
		}
	}
	w.close(connections)
}

func (w *writer) footer() {
	zeros := func(count int) { w.data = append(w.data, make([]byte, count)...) }
	zeros(recordHead)
	w.data = append(w.data, footerID...)
	zeros(4)
	zeros(cmp.Or(-len(w.data)&15, 16))
	w.data = le.AppendUint32(w.data, version)
	zeros(120)
	w.data = append(w.data, footerMagic...)
}
