package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
)

// disk is the real file system. Unlike os.DirFS it takes absolute paths and "..", so that messages name
// files as the user typed them.
type disk struct {
	// skip is the output's extension. Folders do not list such files, or a second run would convert its own results.
	skip    string
	skipped atomic.Int64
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
	listed := slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return !entry.IsDir() && strings.EqualFold(filepath.Ext(entry.Name()), d.skip)
	})
	d.skipped.Add(int64(len(entries) - len(listed)))
	return listed, err
}
