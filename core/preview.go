package core

import (
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/gltf"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/pass/repair"
	"github.com/meshferry/meshferry/core/internal/pass/texture"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// previewOf returns a GLB of what the output holds of a scene, which it uses up. It is nil for glTF, which viewers
// show as it is, and for a model too large to preview.
func (c *conversion) previewOf(s *scene.Scene) []byte {
	if c.writer.container != nil {
		return nil
	}
	var unheard diag.Log // The report is about the output.
	flatten.Strip(s, c.writer.capacity(&c.options))
	texture.SettleColors(s, &unheard)
	repair.Scene(s, &unheard)
	files, err := gltf.Write(s, c.outputName(), gltf.Binary, &unheard)
	if err != nil {
		return nil
	}
	return files[0].Data
}
