package core

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/gltf"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// gltfState is what the glTF reader, passes and writer of one conversion share.
type gltfState struct {
	budget       gltf.Budget
	optimization *Optimization
}

func readGLTF(c *conversion, paths []string) (*scene.Scene, error) {
	file, err := gltf.Load(c.files, paths[0], gltf.LoadOptions{Decompress: true, Budget: &c.gltf.budget}, &c.log)
	if err != nil {
		return nil, err
	}
	if file.Decompressed && c.writer.container != nil && !c.options.Optimize && !c.options.Decompress {
		c.log.Warn("decompressed", 1, "The model's Draco or meshopt data was decoded in order to change it, so the result is larger. "+
			"Add %v to compress it again.", diag.Flag("optimize"))
	}
	return gltf.Scene(file)
}

// Changes tells whether the options would change a model that is already in the output format.
func (o Options) Changes() bool {
	c := &conversion{options: o, writer: writerNamed(o.Format), model: Model{Sources: []string{""}}}
	if c.writer == nil {
		return false
	}
	own := readerByExtension(c.writer.extension)
	if own == nil {
		return false
	}
	c.readerOf = map[string]*reader{"": own}
	return o.Decompress && own.name == gltfFormat || slices.ContainsFunc(passes, func(p pass) bool { return p.wanted(c) })
}
