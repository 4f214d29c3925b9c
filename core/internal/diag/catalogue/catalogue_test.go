package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestMessages(t *testing.T) {
	root := testkit.Root(t)
	c, err := collect(root)
	if err != nil {
		t.Fatal(err)
	}
	t.Run("are found", func(t *testing.T) {
		if !slices.ContainsFunc(c.Templates, func(found template) bool { return found.Key == "there is no such file or folder" }) {
			t.Error("the template of a missing file is not in the catalogue")
		}
	})
	t.Run("can be translated", func(t *testing.T) {
		for _, fault := range c.faults {
			t.Error(fault)
		}
	})
	t.Run("have their codes named in a test", func(t *testing.T) {
		untested, err := c.untestedCodes(root)
		if err != nil {
			t.Fatal(err)
		}
		for _, fault := range untested {
			t.Error(fault)
		}
	})
	t.Run("are listed in the docs", func(t *testing.T) {
		if page, err := os.ReadFile(filepath.Join(root, codesPage)); err != nil || string(page) != c.page() {
			t.Errorf("%s is stale (%v); run `make codes`", codesPage, err)
		}
	})
}
