package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core"
)

// A guard keeps outputs from replacing inputs or each other. Its maps are keyed by identity.
type guard struct {
	taken         map[string]bool // files that were read or written
	inputs        map[string]bool // everything below one of these is an input too
	sourceFolders map[string]bool // these may hold a model's side files
	format        string
	mainIsChosen  bool // by -o FILE
}

func newGuard(r *request, models []core.Model) *guard {
	g := &guard{map[string]bool{}, map[string]bool{}, map[string]bool{}, r.options.Format, r.file != ""}
	g.protect(r.inputs)
	for _, input := range r.inputs {
		g.inputs[identity(input)] = true
	}
	if len(r.inputs) == 0 {
		g.inputs[identity(".")] = true
	}
	for _, model := range models {
		g.protect(model.Sources)
		for _, source := range model.Sources {
			g.sourceFolders[identity(filepath.Dir(source))] = true
		}
	}
	return g
}

func (g *guard) protect(paths []string) {
	for _, name := range paths {
		g.taken[identity(name)] = true
	}
}

// identity is the same for two paths of one file, even where letter case does not count.
func identity(name string) string {
	name, _ = filepath.Abs(name)
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	return strings.ToLower(name)
}

// clash returns the first of a model's paths that must not be written, or "". A file among the inputs
// may be replaced only when it is from an earlier run.
func (g *guard) clash(paths []string, outputs []core.Output) string {
	var earlier []string
	for i, name := range paths {
		isTaken := g.taken[identity(name)]
		if !isTaken && !g.liesWithInputs(name, i == 0) {
			continue
		}
		old, exists := contentOf(name)
		if !exists && !isTaken || i > 0 && old != nil && bytes.Equal(old, outputs[i].Data) {
			continue
		}
		if earlier == nil {
			earlier = g.filesOfEarlierRun(paths)
		}
		if isTaken || old == nil || !slices.Contains(earlier, filepath.Base(name)) {
			return name
		}
	}
	return ""
}

// contentOf gives nil for what cannot be read, or would be read for ever, such as a pipe.
func contentOf(name string) (content []byte, exists bool) {
	if _, err := os.Lstat(name); err != nil {
		// If the folder is at fault, writing will say so.
		return nil, false
	}
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
		if content, err := os.ReadFile(name); err == nil {
			return content, true
		}
	}
	return nil, true
}

func (g *guard) liesWithInputs(name string, isMain bool) bool {
	folder := identity(filepath.Dir(name))
	if g.sourceFolders[folder] && (!isMain || !g.mainIsChosen) {
		return true
	}
	for !g.inputs[folder] && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	return g.inputs[folder]
}

// filesOfEarlierRun names the files that meshferry wrote with the one that is now at a model's main path.
func (g *guard) filesOfEarlierRun(paths []string) []string {
	names := make([]string, len(paths))
	for i, name := range paths {
		names[i] = filepath.Base(name)
	}
	old, _ := contentOf(paths[0]) // What cannot be read names no generator.
	return core.Replaceable(g.format, old, names)
}
