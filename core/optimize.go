package core

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/gltf"
	"github.com/meshferry/meshferry/core/internal/pass/optimize"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// weighPass comes after repairing and before all that makes a model smaller, and optimizePass last of all.
var (
	weighPass    = pass{wanted: func(c *conversion) bool { return c.options.Optimize }, run: (*conversion).weigh}
	optimizePass = pass{wanted: func(c *conversion) bool { return c.options.Optimize }, run: sure((*conversion).optimize)}
)

func (c *conversion) weigh(s *scene.Scene) (err error) {
	if c.writer.container != nil {
		c.gltf.optimization = &Optimization{}
		_, c.gltf.optimization.Before, err = c.writeWeighed(s, gltf.WriteOptions{}, &diag.Log{})
	}
	return err
}

func (c *conversion) compresses() bool { return c.options.Compression != "none" }

func (c *conversion) optimize(s *scene.Scene) {
	if c.gltf.optimization == nil {
		c.log.Warn("optimize-needs-gltf", 1, "%v is for glTF output, and did nothing. Use %v with it, or %v for fewer triangles.",
			diag.Flag("optimize"), diag.Flag("format", "glb"), diag.Flag("simplify"))
		return
	}
	options := optimize.Options{Compress: c.compresses(), Size: mesh.Summarize(s).Size.Length()}
	// The report is the same on every processor if it keeps only the digits that count.
	c.gltf.optimization.MaxError = float64(float32(min(optimize.Scene(s, options, &c.log), math.MaxFloat32)))
}

func writeGLTF(c *conversion, s *scene.Scene) (files []scene.File, err error) {
	o := c.gltf.optimization
	if o == nil {
		return gltf.Write(s, c.outputName(), *c.writer.container, &c.log)
	}
	if files, o.After, err = c.writeWeighed(s, gltf.WriteOptions{Share: true, Compress: c.compresses()}, &c.log); err == nil {
		c.log.Note("optimized", "Optimized from %d to %d bytes: geometry from %d to %d, animation from %d to %d, images from %d to %d. "+
			"Rounding moved no position by more than %.2g m.", o.Before.Total, o.After.Total, o.Before.Geometry, o.After.Geometry,
			o.Before.Animation, o.After.Animation, o.Before.Images, o.After.Images, o.MaxError)
	}
	return files, err
}

func (c *conversion) writeWeighed(s *scene.Scene, options gltf.WriteOptions, log *diag.Log) ([]scene.File, Bytes, error) {
	var sizes gltf.Sizes
	options.Sizes = &sizes
	files, err := options.Write(s, c.outputName(), *c.writer.container, log)
	b := Bytes{Geometry: sizes.Geometry, Animation: sizes.Animation, Images: sizes.Images}
	if *c.writer.container == gltf.Embedded { // in base64
		b.Geometry, b.Animation, b.Images = b.Geometry*4/3, b.Animation*4/3, b.Images*4/3
	}
	for _, file := range files {
		b.Total += len(file.Data)
	}
	b.Structure = b.Total - b.Geometry - b.Animation - b.Images
	return files, b, err
}
