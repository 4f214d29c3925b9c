// Package gltf reads, writes and repacks glTF 2.0. It is the front of its four layers: document parses and checks
// a file, read makes a scene of it, write makes a file of a scene, and repack changes only the container.
package gltf

import (
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/format/gltf/read"
	"github.com/meshferry/meshferry/core/internal/format/gltf/repack"
	"github.com/meshferry/meshferry/core/internal/format/gltf/write"
)

// Container is how a glTF asset is divided into files.
type Container = write.Container

// The containers.
const (
	Binary   = write.Binary
	Embedded = write.Embedded
	Separate = write.Separate
)

// The entry points of the layers.
var (
	Sniff    = document.Sniff
	Read     = read.Read
	Write    = write.Write
	OwnFiles = write.OwnFiles
	Repack   = repack.Repack
)
