package core

import (
	"cmp"
	"path"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/enginemesh"
	"github.com/meshferry/meshferry/core/internal/format/gltf"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/pass/repair"
	"github.com/meshferry/meshferry/core/internal/pass/texture"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Where the stages end on the progress bar.
const (
	readingEnds = 0.6
	texturesEnd = 0.9
)

const (
	meshOutput   = "mesh"
	internalHint = "this is a bug in meshferry; please report it with the file"
)

var containers = map[string]gltf.Container{"": gltf.Binary, "glb": gltf.Binary, "gltf": gltf.Embedded, "gltf-separate": gltf.Separate}

// A conversion is the making of one model.
type conversion struct {
	*Batch
	model   Model
	options Options
	log     diag.Log

	sources    []Source
	attributes map[string][]renderdoc.Attribute // by source
	fromOpenGL []*scene.Material
	summary    scene.Summary
}

// Convert converts one of the batch's models.
func (b *Batch) Convert(model Model, options Options) Result {
	c := &conversion{Batch: b, model: model, options: options, log: diag.Log{OnProgress: options.OnProgress}}
	c.attributes = map[string][]renderdoc.Attribute{}
	files, err := c.run()
	result := Result{Name: model.Name, Outputs: []Output{}, Report: c.report()}
	if err != nil {
		cause := diag.InFile(c.log.File, err)
		result.Error = &Error{Code: cause.Code, Message: cause.Error()}
		return result
	}
	for _, file := range files {
		result.Outputs = append(result.Outputs, Output(file))
	}
	c.log.Stage(1, 1)
	return result
}

func (c *conversion) run() (files []scene.File, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			files, err = nil, diag.Errorf(diag.CodeInternal, "%v; %s", cause, internalHint)
		}
	}()
	if err := c.options.Validate(); err != nil {
		return nil, diag.Errorf(diag.CodeBadOption, "%v", err)
	}
	if len(c.model.Sources) == 0 {
		return nil, c.noModel()
	}
	formatOf, err := c.identifySources()
	if err != nil {
		return nil, err
	}
	if c.mayRepack() {
		if files, err = c.repack(); files != nil || err != nil {
			return files, err
		}
		c.log = diag.Log{OnProgress: c.options.OnProgress}
	}
	s, err := c.read(formatOf)
	if err != nil {
		return nil, err
	}
	return c.finish(s)
}

func (c *conversion) identifySources() (map[string]*format, error) {
	formatOf := map[string]*format{}
	for _, source := range c.model.Sources {
		c.log.File = source
		found, err := c.identify(source)
		if err != nil {
			return nil, err
		}
		formatOf[source] = found
		c.sources = append(c.sources, Source{Path: source, Format: found.name})
	}
	return formatOf, nil
}

func (c *conversion) outputName() string { return fileset.SafeName(path.Base(c.model.Name)) }

// read makes one scene of all sources.
func (c *conversion) read(formatOf map[string]*format) (*scene.Scene, error) {
	groups := c.pair(c.model.Sources)
	parts := make([]edit.Part, len(groups))
	for i, paths := range groups {
		c.log.File = paths[0]
		c.log.Stage(readingEnds*float64(i)/float64(len(groups)), readingEnds*float64(i+1)/float64(len(groups)))
		from := formatOf[paths[0]]
		s, err := from.read(c, paths)
		if err != nil {
			return nil, err
		}
		s.Name = cmp.Or(s.Name, fileset.Stem(paths[0]))
		// A capture's reader has the option already, since its default depends on the graphics API.
		if from.name != csvFormat && c.options.FlipV == map[bool]string{true: "no", false: "yes"}[from.flipsV] {
			edit.FlipV(s)
		}
		texture.Locate(s, c.files)
		parts[i] = edit.Part{File: paths[0], Scene: s}
	}
	c.addLooseImages(parts, formatOf)
	s, err := edit.Combine(parts, &c.log)
	if c.log.File = ""; len(parts) == 1 {
		c.log.File = parts[0].File
	}
	return s, err
}

// finish applies the options to a scene and writes it.
func (c *conversion) finish(s *scene.Scene) ([]scene.File, error) {
	c.correct(s)
	if err := c.applyTextureOption(s); err != nil {
		return nil, err
	}
	c.log.Stage(readingEnds, texturesEnd)
	texture.Bake(s, c.files, c.options.MaxTextureSize, &c.log)
	c.log.Stage(texturesEnd, 1)
	repair.Scene(s, &c.log)
	c.summary = mesh.Summarize(s)
	if c.options.Format == meshOutput {
		return enginemesh.Write(s, c.outputName(), cmp.Or(c.options.MeshLayout, "basic"), &c.log)
	}
	return gltf.Write(s, c.outputName(), containers[c.options.Format], &c.log)
}
