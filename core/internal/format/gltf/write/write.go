// Package write encodes a scene as glTF, and lays out the files of each container.
package write

import (
	"bytes"
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/version"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// GeneratorName starts the generator of every file that is written.
const GeneratorName = "meshferry"

// A writer builds the arrays of a document side by side. Its maps hold the index of all that is written.
type writer struct {
	Output
	Options
	log *diag.Log

	nodes, meshes, accessors, materials, textures, samplers, images List
	skins, cameras, lights, animations, variants                    List
	views                                                           []*plannedView
	sharedViews                                                     []*plannedView
	placeholderSize                                                 int // of the buffer that compressed views unpack to

	nodeIndex     map[*scene.Node]int
	meshIndex     map[*scene.Mesh]int
	materialIndex map[*scene.Material]int
	textureIndex  map[textureKey]int
	samplerIndex  map[scene.Sampler]int
	imageIndex    map[*scene.Image]int
	skinIndex     map[*scene.Skin]int
	cameraIndex   map[*scene.Camera]int
	lightIndex    map[*scene.Light]int
	variantIndex  map[*scene.Variant]int
	accessorIndex map[content]int
	timesIndex    map[Identity[float32]]int
	geometryText  map[*scene.Geometry][2]int // where in meshes its members stand

	extensions map[string]bool               // those used; true if required
	instances  map[*scene.Node][]*scene.Node // by parent
	twins      map[string][]*scene.Image     // by the bytes of the plain image
}

// Options say how hard to try for a small file.
type Options struct {
	// Share writes arrays with the same content once.
	Share bool
	// Compress uses EXT_meshopt_compression, which changes no value that has its storage's precision.
	Compress bool
	// Sizes, if set, is filled in.
	Sizes *Sizes
}

// Write encodes a scene that has been repaired. The main file comes first.
func Write(s *scene.Scene, name string, container Container, log *diag.Log) ([]scene.File, error) {
	return Options{}.Write(s, name, container, log)
}

// Write is the function of that name, with options.
func (o Options) Write(s *scene.Scene, name string, container Container, log *diag.Log) ([]scene.File, error) {
	nodes := s.Nodes()
	w := &writer{
		Output: Output{Container: container, Name: name}, Options: o, log: log,
		nodeIndex:    make(map[*scene.Node]int, len(nodes)),
		meshIndex:    make(map[*scene.Mesh]int, len(nodes)),
		geometryText: make(map[*scene.Geometry][2]int, len(nodes)),
		extensions:   map[string]bool{}, accessorIndex: map[content]int{}, twins: map[string][]*scene.Image{},
	}
	for _, twin := range s.Twins {
		w.twins[textOf(twin.Plain)] = append(w.twins[textOf(twin.Plain)], twin.Image)
	}
	for _, variant := range s.Variants {
		Once(&w.variantIndex, variant, w.variant)
	}
	nodes = w.foldInstances(nodes)
	meshes := w.number(nodes)
	w.materialsInOrder(meshes)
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
	w.warnOfTwins(s.Twins)
	return w.Assemble(w.document(s)...)
}

// number gives the nodes and their meshes an index, and makes room for about as much text as they take.
func (w *writer) number(nodes []*scene.Node) []*scene.Mesh {
	var meshes []*scene.Mesh
	accessors := 0
	for i, node := range nodes {
		w.nodeIndex[node] = i
		mesh := node.Mesh
		for _, instance := range w.instances[node] {
			w.nodeIndex[instance], mesh = i, instance.Mesh
		}
		if mesh != nil {
			Once(&w.meshIndex, mesh, func(mesh *scene.Mesh) int {
				for _, primitive := range mesh.Primitives {
					accessors += len(primitive.Streams) + 1
				}
				meshes = append(meshes, mesh)
				return len(meshes) - 1
			})
		}
	}
	w.nodes.Text, w.meshes.Text, w.accessors.Text = make([]byte, 0, 160*len(nodes)), make([]byte, 0, 36*accessors), make([]byte, 0, 112*accessors)
	return meshes
}

// document returns the JSON in parts, so that the long arrays are copied only once.
func (w *writer) document(s *scene.Scene) (parts [][]byte) {
	arrays := []struct {
		key   string
		items *List
	}{
		{"nodes", &w.nodes}, {"meshes", &w.meshes}, {"skins", &w.skins}, {"cameras", &w.cameras},
		{"animations", &w.animations}, {"materials", &w.materials}, {"textures", &w.textures},
		{"samplers", &w.samplers}, {"images", &w.images}, {"accessors", &w.accessors}, {"bufferViews", w.placeViews()},
	}
	j := &JSON{}
	j.Object("")
	j.Object("asset")
	j.String("version", "2.0")
	j.String("generator", version.Generator)
	if s.Copyright != "" {
		j.String("copyright", s.Copyright)
	}
	w.extras(j, s.Name, s.AssetExtras)
	j.EndObject()
	w.documentExtensions(j, s.Required)
	w.extras(j, s.Name, s.FileExtras)
	w.scenes(j, s)
	for _, array := range arrays {
		if array.items.count > 0 {
			j.Array(array.key)
			parts, j.Text = append(parts, j.Text, array.items.Text), nil
			j.EndArray()
		}
	}
	w.buffers(j)
	j.EndObject()
	return append(parts, j.Text)
}

func (w *writer) documentExtensions(j *JSON, required []string) {
	used := slices.Sorted(maps.Keys(w.extensions))
	j.strings("extensionsUsed", used)
	j.strings("extensionsRequired", slices.DeleteFunc(used, func(name string) bool { return !w.extensions[name] && !slices.Contains(required, name) }))
	if w.lights.count+w.variants.count == 0 {
		return
	}
	j.Object("extensions")
	if w.lights.count > 0 {
		j.Object(document.ExtensionLights)
		j.List("lights", &w.lights)
		j.EndObject()
	}
	if w.variants.count > 0 {
		j.Object(document.ExtensionVariants)
		j.List("variants", &w.variants)
		j.EndObject()
	}
	j.EndObject()
}

func (w *writer) scenes(j *JSON, s *scene.Scene) {
	j.Int("scene", 0)
	j.Array("scenes")
	j.Object("")
	j.name(s.Name)
	w.nodeList(j, "nodes", s.Roots)
	w.extras(j, s.Name, s.Extras)
	j.EndObject()
	for _, alternate := range s.Alternates {
		j.Object("")
		j.name(alternate.Name)
		w.nodeList(j, "nodes", alternate.Roots)
		j.EndObject()
	}
	j.EndArray()
}

// openExtension starts an "extensions" member that holds one extension.
func (w *writer) openExtension(j *JSON, name string) {
	j.Object("extensions")
	j.Object(w.use(name))
}

// use lists an extension, and returns its name.
func (w *writer) use(name string) string {
	if !w.extensions[name] {
		w.extensions[name] = false
	}
	return name
}

func closeExtension(j *JSON) {
	j.EndObject()
	j.EndObject()
}

func (w *writer) extras(j *JSON, owner string, extras any) {
	if text := w.encode(owner, extras); text != nil {
		j.Raw("extras", text)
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
