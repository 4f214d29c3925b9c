package gltf

import (
	"bytes"
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A writer builds the arrays of a document side by side. Its maps hold the index of all that is written.
type writer struct {
	output
	log *diag.Log

	nodes, meshes, accessors, materials, textures, samplers, images jsonList
	skins, cameras, lights, animations                              jsonList
	views                                                           []*plannedView
	sharedViews                                                     [viewKinds]*plannedView

	nodeIndex     map[*scene.Node]int
	meshIndex     map[*scene.Mesh]int
	materialIndex map[*scene.Material]int
	textureIndex  map[textureKey]int
	samplerIndex  map[scene.Sampler]int
	imageIndex    map[*scene.Image]int
	skinIndex     map[*scene.Skin]int
	cameraIndex   map[*scene.Camera]int
	lightIndex    map[*scene.Light]int
	timesIndex    map[identity[float32]]int
	geometryText  map[*scene.Geometry][2]int // where in meshes its members stand

	extensions map[string]bool // those used; true if required
}

// Write encodes a scene that has been repaired. The main file comes first.
func Write(s *scene.Scene, name string, container Container, log *diag.Log) ([]scene.File, error) {
	nodes := s.Nodes()
	w := &writer{
		output: output{container: container, name: name}, log: log,
		nodeIndex:    make(map[*scene.Node]int, len(nodes)),
		meshIndex:    make(map[*scene.Mesh]int, len(nodes)),
		geometryText: make(map[*scene.Geometry][2]int, len(nodes)),
		extensions:   map[string]bool{},
	}
	for i, node := range nodes {
		w.nodeIndex[node] = i
	}
	for i, node := range nodes {
		w.node(node)
		log.Progress(float64(i) / float64(len(nodes)))
	}
	for _, clip := range s.Clips {
		w.clip(clip)
	}
	return w.assemble(w.document(s))
}

// An identity tells one slice that is not empty from all others, without looking at its items.
type identity[Item any] struct {
	first *Item
	count int
}

func identityOf[Item any](items []Item) identity[Item] { return identity[Item]{&items[0], len(items)} }

// once returns the index of an item, and writes it if it is new.
func once[Key comparable](index *map[Key]int, item Key, write func(Key) int) int {
	i, written := (*index)[item]
	if !written {
		if *index == nil {
			*index = map[Key]int{}
		}
		i = write(item)
		(*index)[item] = i
	}
	return i
}

func (w *writer) document(s *scene.Scene) []byte {
	arrays := []struct {
		key   string
		items *jsonList
	}{
		{"nodes", &w.nodes}, {"meshes", &w.meshes}, {"skins", &w.skins}, {"cameras", &w.cameras},
		{"animations", &w.animations}, {"materials", &w.materials}, {"textures", &w.textures},
		{"samplers", &w.samplers}, {"images", &w.images}, {"accessors", &w.accessors}, {"bufferViews", w.placeViews()},
	}
	size := 4096 + 8*len(s.Roots) + len(w.lights.text)
	for _, array := range arrays {
		size += len(array.items.text)
	}
	j := &jsonText{make([]byte, 0, size)}
	j.object("")
	j.object("asset")
	j.string("version", "2.0")
	j.string("generator", "meshferry")
	if s.Copyright != "" {
		j.string("copyright", s.Copyright)
	}
	j.endObject()
	w.documentExtensions(j)
	w.scenes(j, s)
	for _, array := range arrays {
		j.list(array.key, array.items)
	}
	if w.buffer.size > 0 {
		j.array("buffers")
		j.object("")
		w.describeBuffer(j)
		j.endObject()
		j.endArray()
	}
	j.endObject()
	return j.text
}

func (w *writer) documentExtensions(j *jsonText) {
	used := slices.Sorted(maps.Keys(w.extensions))
	j.strings("extensionsUsed", used)
	j.strings("extensionsRequired", slices.DeleteFunc(used, func(name string) bool { return !w.extensions[name] }))
	if w.lights.count > 0 {
		j.object("extensions")
		j.object(extensionLights)
		j.list("lights", &w.lights)
		j.endObject()
		j.endObject()
	}
}

func (w *writer) scenes(j *jsonText, s *scene.Scene) {
	j.int("scene", 0)
	j.array("scenes")
	j.object("")
	j.name(s.Name)
	w.nodeList(j, "nodes", s.Roots)
	w.extras(j, s.Name, s.Extras)
	j.endObject()
	for _, alternate := range s.Alternates {
		j.object("")
		j.name(alternate.Name)
		w.nodeList(j, "nodes", alternate.Roots)
		j.endObject()
	}
	j.endArray()
}

// openExtension starts an "extensions" member that holds one optional extension.
func (w *writer) openExtension(j *jsonText, name string) {
	w.extensions[name] = false
	j.object("extensions")
	j.object(name)
}

func closeExtension(j *jsonText) {
	j.endObject()
	j.endObject()
}

func (w *writer) extras(j *jsonText, owner string, extras any) {
	if text := w.encode(owner, extras); text != nil {
		j.raw("extras", text)
	}
}

// encode returns a value as JSON, or nil if there is nothing to write.
func (w *writer) encode(owner string, value any) []byte {
	if value == nil {
		return nil
	}
	text, err := marshal(value)
	if err != nil {
		w.warnOfExtras(owner)
		return nil
	}
	if string(text) == "null" {
		return nil
	}
	return bytes.ToValidUTF8(text, []byte("\uFFFD"))
}

func (w *writer) warnOfExtras(owner string) {
	w.log.WarnAbout("extras-dropped", 1, owner, "The custom properties of {} have no form in glTF and were left out.")
}
