// Package testkit is what tests share: fixtures, checks of a reader, posing a scene, a builder of FBX
// files and the Khronos validator.
package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// Root returns the top folder of the repository.
func Root(t testing.TB) string {
	t.Helper()
	folder, err := os.Getwd()
	for ; err == nil && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
	}
	t.Fatalf("the test does not run inside the repository (%v)", err)
	return ""
}

// Fixture returns a file of the repository's testdata folder.
func Fixture(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(Root(t), "testdata", path))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
