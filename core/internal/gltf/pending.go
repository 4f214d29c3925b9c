package gltf

// This file lets core build until the real declarations exist. Delete each one here as it is written.

import (
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func Sniff([]byte, int64) bool { return false }

func Read(*fileset.Set, string, *diag.Log) (*scene.Scene, error) {
	return nil, diag.Unsupported("glTF is not read yet")
}

func Repack(*fileset.Set, string, string, Container, *diag.Log) ([]scene.File, scene.Summary, error) {
	return nil, scene.Summary{}, diag.Unsupported("glTF is not read yet")
}
