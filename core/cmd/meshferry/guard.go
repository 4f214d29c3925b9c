package main

import (
	"bytes"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core"
	"github.com/meshferry/meshferry/core/internal/fileset"
)

// A guard keeps outputs from replacing inputs or each other. Its maps are keyed by identity.
type guard struct {
	taken         map[string]bool // files that were read or written
	inputs        map[string]bool // everything below one of these is an input too
	sourceFolders map[string]bool // these may hold a model's side files
	mainIsChosen  bool            // by -o FILE
}

func newGuard(r *request, models []core.Model) *guard {
	g := &guard{map[string]bool{}, map[string]bool{}, map[string]bool{}, r.file != ""}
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
		old, err := os.ReadFile(name)
		if err != nil && !isTaken || i > 0 && bytes.Equal(old, outputs[i].Data) {
			continue
		}
		if earlier == nil {
			earlier = filesOfEarlierRun(paths[0])
		}
		// A .mesh does not say who wrote it, and a second run must be able to replace its own.
		if isTaken || fileset.Extension(name) != ".mesh" && !slices.Contains(earlier, filepath.Base(name)) {
			return name
		}
	}
	return ""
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

// filesOfEarlierRun names a glTF file and those it links to, if its generator is meshferry.
func filesOfEarlierRun(main string) []string {
	const glbHeaders = 20
	data, _ := os.ReadFile(main) // What cannot be read or parsed has no generator.
	if bytes.HasPrefix(data, []byte("glTF")) {
		data = data[min(glbHeaders, len(data)):]
	}
	var asset struct {
		Asset           struct{ Generator string }
		Buffers, Images []struct{ URI string }
	}
	_ = json.NewDecoder(bytes.NewReader(data)).Decode(&asset)
	if !strings.HasPrefix(asset.Asset.Generator, "meshferry") {
		return nil
	}
	names := []string{filepath.Base(main)}
	for _, link := range slices.Concat(asset.Buffers, asset.Images) {
		name, _ := url.PathUnescape(link.URI)
		names = append(names, name)
	}
	return names
}
