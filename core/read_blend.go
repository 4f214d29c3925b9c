package core

import (
	"strings"

	blend "github.com/meshferry/meshferry/core/internal/format/blend/read"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func readBlend(c *conversion, paths []string) (*scene.Scene, error) {
	return blend.Read(c.files, paths[0], blend.Options{FPS: c.options.FPS}, &c.log)
}

// isBlendBackup knows .blend1, .blend2 and so on, and the .blend@ of a file that is being saved.
func isBlendBackup(extension string) bool {
	return strings.TrimRight(extension, "0123456789@") == ".blend" && extension != ".blend"
}
