package core

import (
	"cmp"
	"path"
	"slices"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/pass/texture"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Where the stages end on the progress bar.
const (
	readingEnds = 0.6
	texturesEnd = 0.9
)

// A conversion is the making of one model.
type conversion struct {
	*Batch
	files   *fileset.Set // the batch's, as this model may use them
	model   Model
	options Options
	log     diag.Log
	writer  *writer

	sources    []Source
	readerOf   map[string]*reader           // by source
	attributes map[string][]infer.Attribute // by source
	fromOpenGL []*scene.Material
	summary    scene.Summary
	animation  animation
	preview    []byte
	gltf       gltfState
	failure    *diag.Error
	materials  []int    // see Details
	illegible  []string // names of the source being read that are not UTF-8
}

// Convert converts one of the batch's models.
func (b *Batch) Convert(model Model, options Options) Result {
	return b.conversionOf(model, options).result()
}

// ConvertWithDetails is Convert for a program that shows the result to people.
func (b *Batch) ConvertWithDetails(model Model, options Options) (Result, Details) {
	c := b.conversionOf(model, options)
	result := c.result()
	return result, Details{Templates: c.templates(), Animation: c.animation.asJSON(), Materials: c.materials, Preview: c.preview}
}

func (b *Batch) conversionOf(model Model, options Options) *conversion {
	c := &conversion{
		Batch: b.readAs(&options), model: model, options: options,
		readerOf: map[string]*reader{}, attributes: map[string][]infer.Attribute{},
	}
	c.files = c.Batch.files.For(model.Sources, legacyEncoding(options.Encoding), &c.log)
	c.startLog()
	return c
}

func (c *conversion) startLog() {
	c.log = diag.Log{OnProgress: c.options.OnProgress, Respell: c.respell}
}

func (c *conversion) result() Result {
	files, err := c.run()
	if err == nil {
		c.warnOfFiles()
	}
	result := Result{Name: c.model.Name, Outputs: []Output{}, Report: c.report()}
	if err != nil {
		c.failure = diag.InFile(c.log.File, err)
		result.Error = &Error{Code: c.failure.Code, Message: c.failure.Error()}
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
			files, err = nil, diag.Errorf(diag.CodeInternal, "%v; this is a bug in meshferry; please report it with the file", cause)
		}
	}()
	if err := c.options.Validate(); err != nil {
		return nil, err
	}
	c.writer = writerNamed(c.options.Format)
	if len(c.model.Sources) == 0 {
		return nil, c.noModel()
	}
	if err := c.identifySources(); err != nil {
		return nil, err
	}
	if c.mayRepack() {
		if files, err = c.repack(); files != nil || err != nil {
			return files, err
		}
		c.startLog()
	}
	s, err := c.read()
	if err != nil {
		return nil, err
	}
	return c.finish(s)
}

func (c *conversion) identifySources() error {
	for _, source := range c.model.Sources {
		c.log.File = source
		found, err := c.identify(source)
		if err != nil {
			return err
		}
		c.readerOf[source] = found
		c.sources = append(c.sources, Source{Path: source, Format: found.name})
	}
	return nil
}

func (c *conversion) outputName() string { return fileset.SafeName(path.Base(c.model.Name)) }

// read makes one scene of all sources.
func (c *conversion) read() (*scene.Scene, error) {
	groups := c.pair(c.model.Sources)
	parts := make([]edit.Part, len(groups))
	for i, paths := range groups {
		c.log.File = paths[0]
		c.log.Stage(readingEnds*float64(i)/float64(len(groups)), readingEnds*float64(i+1)/float64(len(groups)))
		s, err := c.readerOf[paths[0]].read(c, paths)
		if err != nil {
			return nil, err
		}
		c.respellNames(s, paths[0])
		s.Name = cmp.Or(s.Name, fileset.Stem(paths[0]))
		texture.Locate(s, c.files)
		parts[i] = edit.Part{File: paths[0], Scene: s}
		for _, p := range passes {
			if p.runOnPart != nil && p.wanted(c) {
				p.runOnPart(c, parts[i])
			}
		}
	}
	c.addLooseImages(parts)
	models, err := c.mergeClips(parts)
	if err != nil {
		return nil, err
	}
	if c.log.File = ""; len(parts) == 1 {
		c.log.File = parts[0].File
	}
	s := edit.Combine(models)
	c.noteClips(s)
	return s, nil
}

// finish applies the passes to a scene and writes it.
func (c *conversion) finish(s *scene.Scene) ([]scene.File, error) {
	for _, p := range passes {
		if p.run != nil && (p.always || p.wanted(c)) {
			if err := p.run(c, s); err != nil {
				return nil, err
			}
		}
	}
	c.summary = mesh.Summarize(s)
	for _, material := range s.Materials() {
		if material.Number > 0 {
			c.materials = append(c.materials, material.Number-1)
		}
	}
	slices.Sort(c.materials)
	flatten.WarnOfLosses(s, c.writer.name, c.writer.capacity(&c.options), &c.log)
	files, err := c.writer.write(c, s)
	if err == nil && c.options.Preview {
		c.preview = c.previewOf(s)
	}
	return files, err
}
