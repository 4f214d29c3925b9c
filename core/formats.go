package core

import (
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/enginemesh"
	fbx "github.com/meshferry/meshferry/core/internal/format/fbx/read"
	"github.com/meshferry/meshferry/core/internal/format/gltf"
	"github.com/meshferry/meshferry/core/internal/format/obj"
	"github.com/meshferry/meshferry/core/internal/format/ply"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc"
	"github.com/meshferry/meshferry/core/internal/format/stl"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	csvFormat  = "csv"
	gltfFormat = "gltf"
	headSize   = 4 << 10

	readableFormats = "meshferry reads RenderDoc CSV, FBX, glTF, GLB, OBJ, STL, PLY and .mesh"
)

type format struct {
	name       string
	extensions []string
	sniff      func(head []byte, size int64) bool
	// read gets one path, except for a capture and its VS Output.
	read func(c *conversion, paths []string) (*scene.Scene, error)
	// flipsV says that the format counts V from the bottom, so that its reader gives 1 - v.
	flipsV bool
}

// The surer signatures come first.
var formats = []format{
	{"fbx", []string{".fbx"}, fbx.Sniff, readFBX, true},
	{gltfFormat, []string{".gltf", ".glb"}, gltf.Sniff, plain(gltf.Read), false},
	{"ply", []string{".ply"}, ply.Sniff, plain(ply.Read), true},
	{"mesh", []string{".mesh"}, enginemesh.Sniff, plain(enginemesh.Read), true},
	{"stl", []string{".stl"}, stl.Sniff, plain(stl.Read), false},
	{csvFormat, []string{".csv"}, renderdoc.Sniff, readCapture, false},
	{"obj", []string{".obj"}, obj.Sniff, plain(obj.Read), true},
}

func plain(read func(*fileset.Set, string, *diag.Log) (*scene.Scene, error)) func(*conversion, []string) (*scene.Scene, error) {
	return func(c *conversion, paths []string) (*scene.Scene, error) { return read(c.files, paths[0], &c.log) }
}

func readFBX(c *conversion, paths []string) (*scene.Scene, error) {
	return fbx.Read(c.files, paths[0], fbx.Options{FPS: c.options.FPS}, &c.log)
}

func readCapture(c *conversion, paths []string) (*scene.Scene, error) {
	o := &c.options
	draw, err := renderdoc.Read(c.files, paths, renderdoc.Options{
		Preset: o.Preset, Topology: o.Topology, FlipV: o.FlipV, Column: o.Column, UVScale: o.UVScale, FOV: o.FOV, Aspect: o.Aspect,
	}, &c.log)
	if draw == nil {
		return nil, err
	}
	maps.Copy(c.attributes, draw.Attributes)
	if err == nil && draw.OpenGL {
		c.fromOpenGL = append(c.fromOpenGL, draw.Scene.Materials()...)
	}
	return draw.Scene, err
}

func formatByExtension(file string) *format {
	extension := fileset.Extension(file)
	return findFormat(func(f format) bool { return slices.Contains(f.extensions, extension) })
}

func findFormat(matches func(format) bool) *format {
	if at := slices.IndexFunc(formats, matches); at >= 0 {
		return &formats[at]
	}
	return nil
}

// identify goes by a file's content. Where that fits no format, the extension picks the reader that will
// say what is wrong.
func (b *Batch) identify(file string) (*format, error) {
	if err := b.faults[file]; err != nil {
		return nil, err
	}
	head, size, err := b.files.Head(file, headSize)
	if err != nil {
		return nil, err
	}
	if size == 0 {
		return nil, diag.Errorf(diag.CodeEmpty, "the file is empty")
	}
	claimed := formatByExtension(file)
	if claimed != nil && claimed.sniff(head, size) {
		return claimed, nil
	}
	if found := findFormat(func(f format) bool { return f.sniff(head, size) }); found != nil {
		return found, nil
	}
	if advice := adviceFor(file, head); advice != "" {
		return nil, diag.Unsupported("%s", advice)
	}
	if claimed == nil {
		return nil, diag.Unsupported("the format is not known; %s", readableFormats)
	}
	return claimed, nil
}
