package gltf

import (
	"bytes"
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const generatorName = "meshferry"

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
	meshes := w.number(nodes)
	for i, mesh := range meshes {
		w.mesh(mesh)
		log.Progress(float64(i) / float64(len(meshes)))
	}
	for _, node := range nodes {
		w.node(node)
	}
	for _, clip := range s.Clips {
		w.clip(clip)
	}
	return w.assemble(w.document(s)...)
}

// number gives the nodes and their meshes an index, and makes room for about as much text as they take.
func (w *writer) number(nodes []*scene.Node) []*scene.Mesh {
	var meshes []*scene.Mesh
	accessors := 0
	for i, node := range nodes {
		w.nodeIndex[node] = i
		if node.Mesh != nil {
			once(&w.meshIndex, node.Mesh, func(mesh *scene.Mesh) int {
				for _, primitive := range mesh.Primitives {
					accessors += len(primitive.Streams) + 1
				}
				meshes = append(meshes, mesh)
				return len(meshes) - 1
			})
		}
	}
	w.nodes.text, w.meshes.text, w.accessors.text = make([]byte, 0, 160*len(nodes)), make([]byte, 0, 36*accessors), make([]byte, 0, 112*accessors)
	return meshes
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

// document returns the JSON in parts, so that the long arrays are copied only once.
func (w *writer) document(s *scene.Scene) (parts [][]byte) {
	arrays := []struct {
		key   string
		items *jsonList
	}{
		{"nodes", &w.nodes}, {"meshes", &w.meshes}, {"skins", &w.skins}, {"cameras", &w.cameras},
		{"animations", &w.animations}, {"materials", &w.materials}, {"textures", &w.textures},
		{"samplers", &w.samplers}, {"images", &w.images}, {"accessors", &w.accessors}, {"bufferViews", w.placeViews()},
	}
	j := &jsonText{}
	j.object("")
	j.object("asset")
	j.string("version", "2.0")
	j.string("generator", generatorName)
	if s.Copyright != "" {
		j.string("copyright", s.Copyright)
	}
	j.endObject()
	w.documentExtensions(j)
	w.scenes(j, s)
	for _, array := range arrays {
		if array.items.count > 0 {
			j.array(array.key)
			parts, j.text = append(parts, j.text, array.items.text), nil
			j.endArray()
		}
	}
	if w.buffer.size > 0 {
		j.array("buffers")
		j.object("")
		w.describeBuffer(j)
		j.endObject()
		j.endArray()
	}
	j.endObject()
	return append(parts, j.text)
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
