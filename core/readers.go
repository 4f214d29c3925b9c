package core

import (
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	blend "github.com/meshferry/meshferry/core/internal/format/blend/read"
	"github.com/meshferry/meshferry/core/internal/format/collada"
	"github.com/meshferry/meshferry/core/internal/format/enginemesh"
	fbx "github.com/meshferry/meshferry/core/internal/format/fbx/read"
	"github.com/meshferry/meshferry/core/internal/format/gltf"
	"github.com/meshferry/meshferry/core/internal/format/obj"
	"github.com/meshferry/meshferry/core/internal/format/ply"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/frame"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/table"
	"github.com/meshferry/meshferry/core/internal/format/stl"
	"github.com/meshferry/meshferry/core/internal/format/threeds"
	"github.com/meshferry/meshferry/core/internal/format/threemf"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	csvFormat  = "csv"
	gltfFormat = "gltf"
)

// A reader is an input format.
type reader struct {
	name, label string
	extensions  []string
	sniff       func(head []byte, size int64) bool
	// certainty decides among formats that all fit a file's content: 4 for a true signature, less for a likeness.
	certainty int
	// read gets one path, except for a capture and its VS Output.
	read func(c *conversion, paths []string) (*scene.Scene, error)
	// flipsV says that the format counts V from the bottom, so that its reader gives 1 - v.
	flipsV bool
	// rawNames says that the format states no encoding, and that its reader gives names as the file has them.
	rawNames bool
	rank     rank
}

// Of the files of one name in a folder, only those of the highest rank are converted.
type rank int

const (
	unread    rank = iota
	authored       // what a modelling program saves
	exchanged      // what it exports for other programs, less well than the rest
	exported
)

// readers is in the order in which people are told of them.
var readers = []reader{
	{name: csvFormat, label: "RenderDoc CSV", extensions: []string{".csv"}, sniff: table.Sniff, certainty: 1, read: readCapture, rank: exported},
	{name: frameFormat, label: "RenderDoc frame", extensions: []string{}, sniff: frame.Sniff, certainty: 4, read: readFrame, rank: exported},
	{name: "fbx", label: "FBX", extensions: []string{".fbx"}, sniff: fbx.Sniff, certainty: 4, read: readFBX, rawNames: true, flipsV: true, rank: exported},
	{name: gltfFormat, label: "glTF, GLB", extensions: []string{".gltf", ".glb"}, sniff: gltf.Sniff, certainty: 4, read: readGLTF, rank: exported},
	{name: "blend", label: "Blender", extensions: []string{".blend"}, sniff: blend.Sniff, certainty: 4, read: readBlend, flipsV: true, rank: authored},
	{name: "obj", label: "OBJ", extensions: []string{".obj"}, sniff: obj.Sniff, certainty: 0, read: plain(obj.Read), flipsV: true, rank: exported},
	{name: "stl", label: "STL", extensions: []string{".stl"}, sniff: stl.Sniff, certainty: 2, read: plain(stl.Read), rawNames: true, rank: exported},
	{name: "ply", label: "PLY", extensions: []string{".ply"}, sniff: ply.Sniff, certainty: 4, read: plain(ply.Read), rawNames: true, flipsV: true, rank: exported},
	{name: "collada", label: "Collada", extensions: []string{".dae", ".zae"}, sniff: collada.Sniff, certainty: 4, read: readCollada, flipsV: true, rank: exchanged},
	{name: "3mf", label: "3MF", extensions: []string{".3mf"}, sniff: threemf.Sniff, certainty: 4, read: plain(threemf.Read), flipsV: true, rank: exchanged},
	{name: "3ds", label: "3DS", extensions: []string{".3ds"}, sniff: threeds.Sniff, certainty: 4, read: read3DS, rawNames: true, flipsV: true, rank: exchanged},
	{name: "mesh", label: ".mesh", extensions: []string{".mesh"}, sniff: enginemesh.Sniff, certainty: 3, read: plain(enginemesh.Read), rawNames: true, flipsV: true, rank: exported},
}

func plain(read func(*fileset.Set, string, *diag.Log) (*scene.Scene, error)) func(*conversion, []string) (*scene.Scene, error) {
	return func(c *conversion, paths []string) (*scene.Scene, error) { return read(c.files, paths[0], &c.log) }
}

func readFBX(c *conversion, paths []string) (*scene.Scene, error) {
	return fbx.Read(c.files, paths[0], fbx.Options{FPS: c.options.FPS}, &c.log)
}

func readCollada(c *conversion, paths []string) (*scene.Scene, error) {
	return collada.Read(c.files, paths[0], collada.Options{FPS: c.options.FPS}, &c.log)
}

func read3DS(c *conversion, paths []string) (*scene.Scene, error) {
	return threeds.Read(c.files, paths[0], threeds.Options{FPS: c.options.FPS}, &c.log)
}
