// Package core converts 3D models from any of the [InputFormats] to any of the [OutputFormats], with a report of all
// that was guessed, repaired or dropped.
//
// It reads only from the fs.FS that it is given, and writes nothing. [Convert] does a whole batch;
// [Open] gives the steps apart, for converting models in parallel or again with other options.
package core

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/frame"
)

// Batch is a set of input files. It is safe for concurrent use.
type Batch struct {
	files  *fileset.Set
	inputs []string
	faults map[string]error // of inputs that cannot be opened
	// sources are the files that are meant as models, and draws the same with each capture's pair joined.
	sources func() []string
	draws   func() [][]string
	// partners has, for a capture, the one that its name or place suggests as its other table.
	partners func() map[string]string
	// offered are the images that were inputs themselves, or came in a folder or zip without any model.
	offered func() []fileset.File
	// passedOver are the files in folders that hold models of a kind that is not read.
	passedOver func() []string
	outranked  func() map[string][]string

	system fs.FS
	// reopened has the batch by the encoding of its zips' names, which only the options tell.
	reopened sync.Map
}

// Convert converts every model among the inputs, one after another. See [Open] for the inputs.
func Convert(files fs.FS, options Options, inputs ...string) []Result {
	batch := Open(files, inputs...)
	var results []Result
	for _, model := range batch.Models(options) {
		results = append(results, batch.Convert(model, options))
	}
	return results
}

// Open gathers the inputs: paths in `files` of models, side files, folders, zips and files in zips. None means the root.
// Side files are also looked for beside and below each model.
func Open(files fs.FS, inputs ...string) *Batch { return open(files, "", inputs) }

func open(files fs.FS, zipEncoding string, inputs []string) *Batch {
	b := &Batch{
		files: fileset.NewWithZipEncoding(files, zipEncoding, inputs...), system: files,
		inputs: slices.Clone(inputs), faults: map[string]error{},
	}
	for _, file := range b.files.Given() {
		if file.Err != nil {
			b.faults[file.Path] = file.Err
		}
	}
	b.sources, b.draws = sync.OnceValue(b.findSources), sync.OnceValue(b.findDraws)
	b.partners, b.outranked = sync.OnceValue(b.findPartners), sync.OnceValue(b.findOutranked)
	b.offered, b.passedOver = sync.OnceValue(b.findOffered), sync.OnceValue(b.findPassedOver)
	return b
}

// readAs returns the batch with the names in its zips as the options state them.
func (b *Batch) readAs(options *Options) *Batch {
	encoding := legacyEncoding(options.ZipEncoding)
	if encoding == "" {
		return b
	}
	reopen, _ := b.reopened.LoadOrStore(encoding, sync.OnceValue(func() *Batch { return open(b.system, encoding, b.inputs) }))
	return reopen.(func() *Batch)()
}

// Files lists the paths of all files among the inputs, with folders and zips expanded.
func (b *Batch) Files(options Options) []string {
	paths := []string{}
	for _, file := range b.readAs(&options).files.Given() {
		paths = append(paths, file.Path)
	}
	return paths
}

// Models groups the files into models: one for each model file, a capture's VS Output going with its
// VS Input, or with Options.Combine one for all. An input that cannot be read is a model too, whose
// conversion fails with the reason; so there is always at least one.
func (b *Batch) Models(options Options) []Model {
	b = b.readAs(&options)
	groups := b.groups(&options)
	switch {
	case len(groups) == 0:
		return []Model{{Name: "model", Sources: []string{}}}
	case options.Combine:
		groups = [][]string{slices.Concat(groups...)}
	}

	nameOf := func(source string) string {
		source = frame.Namesake(source)
		return path.Join(b.files.OutputFolder(source), fileset.SafeName(fileset.Stem(source)))
	}
	uses := map[string]int{}
	for _, group := range groups {
		uses[strings.ToLower(nameOf(group[0]))]++
	}
	var names fileset.Names
	models := make([]Model, len(groups))
	for i, group := range groups {
		name := nameOf(group[0])
		if extension := fileset.Extension(frame.Namesake(group[0])); uses[strings.ToLower(name)] > 1 && len(extension) > 1 {
			name += "_" + fileset.SafeName(extension[1:])
		}
		models[i] = Model{Name: names.Claim(name, ""), Sources: slices.Clone(group)}
	}
	return models
}

// hasSeveralModels counts first, because a draw is at most two files and pairing reads every capture.
func (b *Batch) hasSeveralModels() bool { return len(b.sources()) > 2 || len(b.draws()) > 1 }
