package core

import (
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
)

// Which of the files given are models.

func (b *Batch) findSources() []string {
	given, bestRank := b.withoutEarlierResults(), map[string]rank{}
	for _, file := range given {
		if known, name := readerByExtension(file.Path), nameKey(file.Path); known != nil {
			bestRank[name] = max(bestRank[name], known.rank)
		}
	}
	var sources []string
	for _, file := range b.withoutFrameParts(given) {
		if b.isSource(file, bestRank[nameKey(file.Path)]) {
			sources = append(sources, file.Path)
		}
	}
	return sources
}

// isSource takes the best rank among the files of the same name: a scene beside its own export is no news to anybody.
func (b *Batch) isSource(file fileset.File, best rank) bool {
	extension, known := fileset.Extension(file.Path), readerByExtension(file.Path)
	isSideFile := fileset.IsImage(file.Path) || extension == ".mtl" || extension == ".bin"
	switch {
	case file.IsBrokenLink:
		return known != nil || extension == ".zip"
	case file.Err != nil:
		return true
	case known != nil:
		return file.Named() || known.rank == best
	case exportAdvice[extension] != "":
		return file.Named() || best == unread
	case isBlendBackup(extension):
		return file.Named()
	case fileset.IsImage(file.Path):
		return false
	}
	found, err := b.identify(file.Path)
	if err != nil {
		return file.Named() && !isSideFile
	}
	return file.Named() || found.rank >= best
}

func (b *Batch) findOffered() []fileset.File {
	isSource, hasModel := map[string]bool{}, map[string]bool{}
	for _, source := range b.sources() {
		isSource[source] = true
	}
	for _, file := range b.files.Given() {
		hasModel[file.Input] = hasModel[file.Input] || isSource[file.Path]
	}
	return slices.DeleteFunc(b.withoutFrameParts(b.files.Given()), func(file fileset.File) bool {
		return hasModel[file.Input] || !fileset.IsImage(file.Path)
	})
}

func (b *Batch) findPassedOver() (files []string) {
	isConverted := map[string]bool{}
	for _, source := range b.sources() {
		isConverted[withoutExtension(source)] = true
	}
	for _, file := range b.files.Given() {
		if slices.Contains(otherModelExtensions, fileset.Extension(file.Path)) && !isConverted[withoutExtension(file.Path)] {
			files = append(files, file.Path)
		}
	}
	return files
}

// warnOfPassedOver has the batch's first model tell of the models that are not read. They do not fail the batch.
func (c *conversion) warnOfPassedOver() {
	sources := c.Batch.sources()
	if first := slices.IndexFunc(sources, func(source string) bool { return c.faults[source] == nil }); first >= 0 && sources[first] == c.model.Sources[0] {
		for _, file := range c.passedOver() {
			c.log.WarnAbout("model-passed-over", 1, file, "Among the inputs, {} cannot be read and was passed over. Export it as glTF, FBX or OBJ.")
		}
	}
}

// findOutranked lists, by nameKey, the readable models that another of their name is converted in place of.
func (b *Batch) findOutranked() map[string][]string {
	isSource, outranked := map[string]bool{}, map[string][]string{}
	for _, source := range b.sources() {
		isSource[source] = true
	}
	for _, file := range b.files.Given() {
		if known := readerByExtension(file.Path); known != nil && known.rank < exported && !isSource[file.Path] {
			outranked[nameKey(file.Path)] = append(outranked[nameKey(file.Path)], file.Path)
		}
	}
	return outranked
}

// noteOutranked speaks up because the export may be older than its source.
func (c *conversion) noteOutranked() {
	for _, source := range c.model.Sources {
		for _, file := range c.outranked()[nameKey(source)] {
			c.log.Note("source-passed-over", "%q was passed over for %q, which lies beside it. Name it to convert it.", diag.File(file), diag.File(source))
		}
	}
}

// nameKey is the same for files whose outputs would have one name, even where letter case does not count.
func nameKey(file string) string {
	return path.Join(path.Dir(file), strings.ToLower(fileset.Stem(file)))
}

func withoutExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

func (b *Batch) noModel() error {
	if files := b.passedOver(); len(files) > 0 {
		return diag.Errorf(diag.CodeEmpty, "found no model to convert, as %v cannot be read; %v", diag.Names(files), readableFormats())
	}
	var where any = diag.Say("the files given")
	if inputs := slices.DeleteFunc(slices.Clone(b.inputs), func(input string) bool { return input == "." }); len(inputs) > 0 {
		where = diag.Names(inputs)
	}
	return diag.Errorf(diag.CodeEmpty, "found no model to convert in %v; %v", where, readableFormats())
}
