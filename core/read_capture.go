package core

import (
	"maps"

	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/table"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func readCapture(c *conversion, paths []string) (*scene.Scene, error) {
	o := &c.options
	draw, err := table.Read(c.files, paths, infer.Options{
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
