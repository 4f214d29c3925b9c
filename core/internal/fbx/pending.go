package fbx

// This file lets core build until the real declarations exist. Delete each one here as it is written.

import (
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func Sniff([]byte, int64) bool { return false }

type Options struct{ FPS float64 }

func Read(*fileset.Set, string, Options, *diag.Log) (*scene.Scene, error) {
	return nil, diag.Unsupported("FBX is not read yet")
}
