//go:build js

package main

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// A store holds numbered files and reads them on demand.
type store interface {
	size(file int) int64
	// read fills at least one byte, or fails.
	read(file int, into []byte, offset int64) (int, error)
}

// A tree is an fs.FS that gives paths to the files of a store.
type tree map[string]*entry

// An entry is a file or a folder. It is its own fs.FileInfo and fs.DirEntry.
type entry struct {
	name     string
	store    store // nil for a folder
	number   int
	children []fs.DirEntry
}

// newTree wants distinct, valid paths, none of which is the folder of another.
func newTree(paths []string, files store) tree {
	t := tree{".": {name: "."}}
	for number, name := range paths {
		t.add(name, &entry{name: path.Base(name), store: files, number: number})
	}
	for _, e := range t {
		slices.SortFunc(e.children, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	return t
}

func (t tree) add(name string, child *entry) {
	for {
		t[name] = child
		name = path.Dir(name)
		if parent := t[name]; parent != nil {
			parent.children = append(parent.children, child)
			return
		}
		child = &entry{name: path.Base(name), children: []fs.DirEntry{child}}
	}
}

func (t tree) Open(name string) (fs.File, error) {
	e := t[name]
	switch {
	case e == nil:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	case e.IsDir():
		return &folder{opened{e}, e.children}, nil
	}
	return &file{opened{e}, io.NewSectionReader(e, 0, e.Size())}, nil
}

// Stat does not ask the store for a size, as opening would.
func (t tree) Stat(name string) (fs.FileInfo, error) {
	if e := t[name]; e != nil {
		return e, nil
	}
	return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
}

func (e *entry) Name() string               { return e.name }
func (e *entry) IsDir() bool                { return e.store == nil }
func (e *entry) Type() fs.FileMode          { return e.Mode().Type() }
func (e *entry) Info() (fs.FileInfo, error) { return e, nil }
func (e *entry) ModTime() time.Time         { return time.Time{} }
func (e *entry) Sys() any                   { return nil }

func (e *entry) Mode() fs.FileMode {
	if e.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

func (e *entry) Size() int64 {
	if e.IsDir() {
		return 0
	}
	return e.store.size(e.number)
}

func (e *entry) ReadAt(into []byte, offset int64) (filled int, err error) {
	for filled < len(into) && err == nil {
		var n int
		n, err = e.store.read(e.number, into[filled:], offset+int64(filled))
		filled += n
	}
	return filled, err
}

type opened struct{ entry *entry }

func (o opened) Stat() (fs.FileInfo, error) { return o.entry.Info() }
func (o opened) Close() error               { return nil }

type file struct {
	opened
	*io.SectionReader
}

type folder struct {
	opened
	unread []fs.DirEntry
}

func (f *folder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.entry.name, Err: fs.ErrInvalid}
}

func (f *folder) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(f.unread) {
		count = len(f.unread)
	}
	entries := slices.Clone(f.unread[:count])
	f.unread = f.unread[count:]
	return entries, nil
}
