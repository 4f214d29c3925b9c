package core

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/enginemesh"
	fbx "github.com/meshferry/meshferry/core/internal/format/fbx/write"
	"github.com/meshferry/meshferry/core/internal/format/gltf"
	"github.com/meshferry/meshferry/core/internal/format/obj"
	"github.com/meshferry/meshferry/core/internal/format/ply"
	"github.com/meshferry/meshferry/core/internal/format/stl"
	"github.com/meshferry/meshferry/core/internal/format/usdz"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A writer is an output format.
type writer struct {
	name, label, extension string
	// capacity gives the warnings of what is dropped.
	capacity func(o *Options) flatten.Capacity
	textures flatten.TextureLayout
	// ownFiles is for the overwrite guard; see Replaceable.
	ownFiles func(oldMain []byte, names []string) []string
	// isOwn tells from its start whether meshferry wrote a file. Such a file is not converted beside its source.
	isOwn  func(head []byte) bool
	encode func(c *conversion, s *scene.Scene) ([]scene.File, error)
	// container is set for the kinds of glTF, which a glTF source can be repacked into.
	container *gltf.Container
}

var (
	pngAndJPEG = []string{raster.PNG, raster.JPEG}
	packed     = flatten.TextureLayout{Types: pngAndJPEG}
	separate   = flatten.TextureLayout{Types: pngAndJPEG, Separate: true}
)

// The first is the default.
var writers = []writer{
	gltfWriter("glb", "GLB", ".glb", gltf.Binary),
	gltfWriter("gltf", "glTF, one file", ".gltf", gltf.Embedded),
	gltfWriter("gltf-separate", "glTF, separate files", ".gltf", gltf.Separate),
	{
		name: "mesh", label: ".mesh", extension: ".mesh", ownFiles: enginemesh.OwnFiles,
		textures: packed,
		capacity: func(o *Options) flatten.Capacity { return enginemesh.Capacity(o.MeshLayout) },
		encode: func(c *conversion, s *scene.Scene) ([]scene.File, error) {
			return enginemesh.Write(s, c.outputName(), c.options.MeshLayout, &c.log)
		},
	},
	{
		name: "fbx", label: "FBX", extension: ".fbx", capacity: always(fbx.Capacity), textures: separate,
		isOwn: fbx.IsOwn, ownFiles: oneFile(fbx.IsOwn), encode: byName(fbx.Write),
	},
	{
		name: "obj", label: "OBJ", extension: ".obj", capacity: always(obj.Capacity), textures: separate,
		isOwn: obj.IsOwn, ownFiles: obj.OwnFiles, encode: byName(obj.Write),
	},
	{
		name: "stl", label: "STL", extension: ".stl", capacity: always(stl.Capacity),
		isOwn: stl.IsOwn, ownFiles: oneFile(stl.IsOwn), encode: writeSTL,
	},
	{
		name: "ply", label: "PLY", extension: ".ply", capacity: always(ply.Capacity), textures: packed,
		isOwn: ply.IsOwn, ownFiles: ply.OwnFiles, encode: byName(ply.Write),
	},
	{
		name: "usdz", label: "USDZ", extension: ".usdz", capacity: always(usdz.Capacity), textures: packed,
		isOwn: usdz.IsOwn, ownFiles: oneFile(usdz.IsOwn), encode: byName(usdz.Write),
	},
}

func always(capacity flatten.Capacity) func(*Options) flatten.Capacity {
	return func(*Options) flatten.Capacity { return capacity }
}

func oneFile(isOwn func(head []byte) bool) func(oldMain []byte, names []string) []string {
	return func(oldMain []byte, names []string) []string {
		if isOwn(oldMain) {
			return names[:1]
		}
		return nil
	}
}

func byName(write func(*scene.Scene, string, *diag.Log) ([]scene.File, error)) func(*conversion, *scene.Scene) ([]scene.File, error) {
	return func(c *conversion, s *scene.Scene) ([]scene.File, error) { return write(s, c.outputName(), &c.log) }
}

// writeSTL converts to a slicer's unit and up axis where the model's own are known. Otherwise the numbers stay, so
// that a part that was in millimetres already does not grow a thousand times.
func writeSTL(c *conversion, s *scene.Scene) ([]scene.File, error) {
	space := stl.Space{ZUp: c.options.Up != ""}
	for _, source := range c.sources {
		states := func(code string) bool {
			return (source.Format != csvFormat || c.options.Preset != "") &&
				!slices.ContainsFunc(c.log.Guesses, func(guess diag.Guess) bool { return guess.File == source.Path && guess.Code == code })
		}
		space.Millimetres = space.Millimetres || states("unit") && source.Format != frameFormat
		space.ZUp = space.ZUp || space.Millimetres || states("up-axis")
	}
	return stl.Write(s, c.outputName(), space, &c.log)
}

func gltfWriter(name, label, extension string, container gltf.Container) writer {
	return writer{
		name: name, label: label, extension: extension, container: &container, isOwn: gltf.IsOwn, ownFiles: gltf.OwnFiles,
		textures: flatten.TextureLayout{Types: []string{raster.PNG, raster.JPEG, "image/webp", "image/ktx2", "image/avif", "image/vnd-ms.dds"}},
		capacity: always(flatten.Capacity{Holds: flatten.Everything}),
		encode:   writeGLTF,
	}
}

// write lays out the scene's textures for the format, and encodes it. The scene is then as it was.
func (w *writer) write(c *conversion, s *scene.Scene) ([]scene.File, error) {
	undo, err := flatten.LayOutTextures(s, w.textures)
	defer undo()
	if err != nil {
		return nil, err
	}
	return w.encode(c, s)
}

func writerNamed(name string) *writer {
	if at := slices.IndexFunc(writers, func(w writer) bool { return w.name == cmp.Or(name, writers[0].name) }); at >= 0 {
		return &writers[at]
	}
	return nil
}

func writerNames() []string {
	names := make([]string, len(writers))
	for i, w := range writers {
		names[i] = w.name
	}
	return names
}
