package main

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/meshferry/meshferry/core"
	"github.com/meshferry/meshferry/core/internal/fileset"
)

// disk is the real file system. Unlike os.DirFS it takes absolute paths and "..", so that messages name
// files as the user typed them.
type disk struct {
	// skip is the output's extension. Folders do not list such files, or a second run would convert its own results.
	skip string
	// skipIn, if set, limits that to the paths that it holds for.
	skipIn  func(path string) bool
	skipped atomic.Int64
}

// open gathers the inputs, and counts the files that were skipped for being in the output format. Those count as models
// when an option changes them and the results go elsewhere, except for what is likely to be an earlier result.
func open(r *request) (batch *core.Batch, skipped int64) {
	strict, output := &disk{skip: r.extension()}, cmp.Or(r.file, r.folder)
	batch = core.Open(strict, r.inputs...)
	if skipped = strict.skipped.Load(); skipped == 0 || output == "" || !r.options.Changes() {
		return batch, skipped
	}
	hasOtherModels := len(batch.Models(r.options)[0].Sources) > 0
	if hasOtherModels && r.options.Combine {
		return batch, skipped
	}
	isNested := len(r.inputs) == 0 && liesIn(output, ".") || slices.ContainsFunc(r.inputs, func(input string) bool { return liesIn(output, input) })
	lenient := &disk{skip: r.extension(), skipIn: func(path string) bool {
		return isNested && liesIn(path, output) || hasOtherModels && isOwn(path, r.options.Format)
	}}
	batch = core.Open(lenient, r.inputs...)
	return batch, lenient.skipped.Load()
}

func isOwn(path, format string) bool {
	content, _ := contentOf(path)
	return len(core.Replaceable(format, content, []string{filepath.Base(path)})) > 0
}

// liesIn tells whether a path is another, or below it.
func liesIn(path, folder string) bool {
	resolve := func(path string) string {
		path, _ = filepath.Abs(path) // Without a working directory, no input can be opened either.
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
		return path
	}
	relative, err := filepath.Rel(resolve(folder), resolve(path))
	return err == nil && filepath.IsLocal(relative)
}

func (*disk) Open(name string) (fs.File, error) { return os.Open(filepath.FromSlash(name)) }

func (*disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(filepath.FromSlash(name)) }

func (*disk) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(filepath.FromSlash(name)) }

// ReadLink lets the core see where a model's side file really is.
func (*disk) ReadLink(name string) (string, error) {
	target, err := os.Readlink(filepath.FromSlash(name))
	return filepath.ToSlash(target), err
}

func (d *disk) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(filepath.FromSlash(name))
	// One with the name of another model beside it is that model's result, and must not take its output's name.
	hasSource := map[string]bool{}
	for _, entry := range entries {
		if extension := fileset.Extension(entry.Name()); d.skipIn != nil && extension != d.skip && slices.Contains(inputExtensions(), extension) {
			hasSource[strings.ToLower(fileset.Stem(entry.Name()))] = true
		}
	}
	listed := slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return !entry.IsDir() && strings.EqualFold(filepath.Ext(entry.Name()), d.skip) &&
			(d.skipIn == nil || hasSource[strings.ToLower(fileset.Stem(entry.Name()))] ||
				d.skipIn(filepath.Join(filepath.FromSlash(name), entry.Name())))
	})
	d.skipped.Add(int64(len(entries) - len(listed)))
	return listed, err
}
