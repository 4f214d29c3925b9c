package core

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/format/enginemesh"
	"github.com/meshferry/meshferry/core/internal/format/gltf"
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
	encode   func(c *conversion, s *scene.Scene) ([]scene.File, error)
	// container is set for the kinds of glTF, which a glTF source can be repacked into.
	container *gltf.Container
}

var pngAndJPEG = []string{raster.PNG, raster.JPEG}

// The first is the default.
var writers = []writer{
	gltfWriter("glb", "GLB", ".glb", gltf.Binary),
	gltfWriter("gltf", "glTF, one file", ".gltf", gltf.Embedded),
	gltfWriter("gltf-separate", "glTF, separate files", ".gltf", gltf.Separate),
	{
		name: "mesh", label: ".mesh", extension: ".mesh", ownFiles: enginemesh.OwnFiles,
		textures: flatten.TextureLayout{Types: pngAndJPEG},
		capacity: func(o *Options) flatten.Capacity { return enginemesh.Capacity(o.MeshLayout) },
		encode: func(c *conversion, s *scene.Scene) ([]scene.File, error) {
			return enginemesh.Write(s, c.outputName(), c.options.MeshLayout, &c.log)
		},
	},
}

func gltfWriter(name, label, extension string, container gltf.Container) writer {
	return writer{
		name: name, label: label, extension: extension, container: &container, ownFiles: gltf.OwnFiles,
		textures: flatten.TextureLayout{Types: []string{raster.PNG, raster.JPEG, "image/webp"}},
		capacity: func(*Options) flatten.Capacity { return flatten.Capacity{Holds: flatten.Everything} },
		encode: func(c *conversion, s *scene.Scene) ([]scene.File, error) {
			return gltf.Write(s, c.outputName(), container, &c.log)
		},
	}
}

// write lays out the scene's textures for the format, and encodes it.
func (w *writer) write(c *conversion, s *scene.Scene) ([]scene.File, error) {
	if err := flatten.LayOutTextures(s, w.textures); err != nil {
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
