//go:build js

package main

import (
	"errors"
	"io"
	"io/fs"
	"testing"
	"testing/fstest"
)

// A trickle gives three bytes at a time, as the host gives one window at a time.
type trickle []string

func (s trickle) size(file int) int64 { return int64(len(s[file])) }

func (s trickle) read(file int, into []byte, offset int64) (int, error) {
	if offset >= s.size(file) {
		return 0, io.EOF
	}
	return copy(into[:min(len(into), 3)], s[file][offset:]), nil
}

func TestTreeIsAFileSystem(t *testing.T) {
	paths := []string{"z.csv", "props/textures/wood.png", "props/barrel.fbx", "empty", "模型/é.obj"}
	files := newTree(paths, trickle{"VTX, IDX", "image bytes", "Kaydara FBX Binary", "", "v 0 0 0"})
	if err := fstest.TestFS(files, paths...); err != nil {
		t.Fatal(err)
	}
	if data, err := fs.ReadFile(files, "props/barrel.fbx"); err != nil || string(data) != "Kaydara FBX Binary" {
		t.Errorf("read %q, %v", data, err)
	}
}

type unplugged struct{ trickle }

var errUnplugged = errors.New("unplugged")

func (unplugged) read(int, []byte, int64) (int, error) { return 0, errUnplugged }

func TestTreePassesOnAFailedRead(t *testing.T) {
	files := newTree([]string{"a.obj"}, unplugged{trickle{"v 0 0 0"}})
	if _, err := fs.ReadFile(files, "a.obj"); !errors.Is(err, errUnplugged) {
		t.Errorf("got %v", err)
	}
}
