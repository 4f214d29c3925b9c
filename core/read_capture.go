package core

import (
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/format/renderdoc/frame"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/table"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// maxCompared is how many captures are read to find the pairs among them. Of more, only the names are, so that
// the first model of a large batch does not wait for all.
const maxCompared = 256

func (o *Options) forCaptures() infer.Options {
	return infer.Options{Preset: o.Preset, Topology: o.Topology, FlipV: o.FlipV, Column: o.Column, UVScale: o.UVScale, FOV: o.FOV, Aspect: o.Aspect}
}

func readCapture(c *conversion, paths []string) (*scene.Scene, error) {
	if partner := c.partners()[paths[0]]; partner != "" && len(paths) == 1 && c.options.Pair != "no" {
		table.WarnUnpaired(c.files, paths[0], partner, &c.log)
	}
	draw, err := table.Read(c.files, paths, c.options.forCaptures(), &c.log)
	if draw == nil {
		return nil, err
	}
	maps.Copy(c.attributes, draw.Attributes)
	if err == nil && draw.OpenGL {
		c.fromOpenGL = append(c.fromOpenGL, draw.Scene.Materials()...)
	}
	return draw.Scene, err
}

// captures returns the sources that may be tables.
func (b *Batch) captures(sources []string) []string {
	return slices.DeleteFunc(slices.Clone(sources), func(source string) bool {
		known := readerByExtension(source)
		return known != nil && known.name != csvFormat || b.faults[source] != nil || frame.IsIndex(source)
	})
}

func (b *Batch) findPartners() map[string]string { return table.Partners(b.captures(b.sources())) }

// findDraws groups the batch's sources. A pair that only its names made is checked when it is converted.
func (b *Batch) findDraws() [][]string {
	captures := b.captures(b.sources())
	if len(captures) > maxCompared {
		return grouped(b.sources(), table.PairByName(captures))
	}
	return grouped(b.sources(), table.Pair(b.files, captures))
}

// groups returns the sources of each model.
func (b *Batch) groups(options *Options) [][]string {
	if options.Pair == "no" {
		return grouped(b.sources(), nil)
	}
	return b.draws()
}

// pair groups the sources of one model.
func (c *conversion) pair(sources []string) [][]string {
	if c.options.Pair == "no" {
		return grouped(sources, nil)
	}
	return grouped(sources, table.Pair(c.files, c.captures(sources)))
}

// grouped keeps the order of the sources, but a VS Output follows its VS Input. All else stands alone.
func grouped(sources []string, draws [][]string) (groups [][]string) {
	drawOf := map[string][]string{}
	for _, draw := range draws {
		for _, source := range draw {
			drawOf[source] = draw
		}
	}
	for _, source := range sources {
		if draw := drawOf[source]; draw == nil {
			groups = append(groups, []string{source})
		} else if draw[0] == source {
			groups = append(groups, draw)
		}
	}
	return groups
}
