// Package gltf reads, writes and repacks glTF 2.0. It is the front of its four layers: document parses and checks
// a file, read makes a scene of it, write makes a file of a scene, and repack changes only the container.
package gltf

import (
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/format/gltf/read"
	"github.com/meshferry/meshferry/core/internal/format/gltf/repack"
	"github.com/meshferry/meshferry/core/internal/format/gltf/write"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Container is how a glTF asset is divided into files.
type Container = write.Container

// Budget counts the items of all glTF files in one conversion.
type Budget = document.Budget

// LoadOptions says how to load a file.
type LoadOptions = document.Options

// WriteOptions says how to write one.
type WriteOptions = write.Options

// Sizes is what the writer measures.
type Sizes = write.Sizes

// The containers.
const (
	Binary   = write.Binary
	Embedded = write.Embedded
	Separate = write.Separate
)

// The entry points of the layers.
var (
	Sniff    = document.Sniff
	Load     = document.Load
	Scene    = read.Scene
	Write    = write.Write
	OwnFiles = write.OwnFiles
	IsOwn    = write.IsOwn
	Repack   = repack.Repack
)

// Read reads a .gltf or .glb into a scene, and warns of all that the scene cannot hold.
func Read(files *fileset.Set, path string, log *diag.Log) (*scene.Scene, error) {
	file, err := Load(files, path, LoadOptions{Decompress: true}, log)
	if err != nil {
		return nil, err
	}
	return Scene(file)
}
