package main

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core"
	"github.com/meshferry/meshferry/core/internal/fileset"
)

const (
	codeUnwritable = "unwritable"
	maxRenames     = 20
)

// A destination decides where outputs go, and keeps them from replacing inputs or each other.
type destination struct {
	*request
	taken map[string]bool // by identity
}

func newDestination(r *request, models []core.Model) *destination {
	d := &destination{r, map[string]bool{}}
	d.protect(r.inputs)
	for _, model := range models {
		d.protect(model.Sources)
	}
	return d
}

func (d *destination) protect(paths []string) {
	for _, name := range paths {
		d.taken[identity(name)] = true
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

// rename gives the model the name of -o FILE, if there is one.
func (d *destination) rename(model core.Model) core.Model {
	if d.file != "" {
		model.Name = fileset.Stem(filepath.ToSlash(d.file))
	}
	return model
}

func (d *destination) folderFor(model core.Model) string {
	switch {
	case d.file != "":
		return filepath.Dir(d.file)
	case d.folder != "":
		return filepath.Join(d.folder, filepath.FromSlash(path.Dir(model.Name)))
	}
	return beside(model.Sources[0])
}

// beside returns a source's folder. For one in a zip, that is in a folder with the zip's name.
func beside(source string) string {
	parts := strings.Split(path.Dir(source), "/")
	inZip := false
	for i, part := range parts {
		if fileset.Extension(part) == ".zip" {
			if info, err := os.Stat(strings.Join(parts[:i+1], "/")); inZip || err == nil && !info.IsDir() {
				part, inZip = fileset.Stem(part), true
			}
		}
		if inZip {
			parts[i] = fileset.SafeName(part)
		}
	}
	return filepath.FromSlash(strings.Join(parts, "/"))
}

// save writes a result. When its names are taken, it has the model converted again under another.
func (d *destination) save(model core.Model, result core.Result, convert func(core.Model) core.Result) outcome {
	name := model.Name
	for attempt := 1; result.Error == nil; attempt++ {
		d.protect(result.Report.UsedFiles)
		paths := d.paths(model, result.Outputs)
		clash := d.clash(paths, result.Outputs)
		switch {
		case clash == "":
			if err := writeAll(paths, result.Outputs); err != nil {
				result.Error = &core.Error{Code: codeUnwritable, Message: fmt.Sprintf("%s: cannot write its output: %v", model.Sources[0], err)}
				break
			}
			d.protect(paths)
			return outcome{result.Name, paths, result.Report, nil}
		case d.file != "" || attempt > maxRenames:
			result.Error = &core.Error{Code: codeUnwritable, Message: clash + ": the output would overwrite this input; choose another name with -o"}
		default:
			model.Name = name + "_converted"
			if attempt > 1 {
				model.Name += fmt.Sprint("_", attempt)
			}
			result = convert(model)
		}
	}
	return outcome{result.Name, []string{}, result.Report, result.Error}
}

func (d *destination) paths(model core.Model, outputs []core.Output) []string {
	paths := make([]string, len(outputs))
	for i, output := range outputs {
		paths[i] = filepath.Join(d.folderFor(model), output.Name)
	}
	if d.file != "" {
		paths[0] = d.file
	}
	return paths
}

// clash returns the first of the paths that must not be written, or "".
func (d *destination) clash(paths []string, outputs []core.Output) string {
	_, err := os.Stat(paths[0])
	isRepeat := err == nil
	for i, name := range paths {
		isTaken := d.taken[identity(name)]
		if !isTaken && !d.liesWithInputs(name) {
			continue
		}
		old, err := os.ReadFile(name)
		switch {
		case err != nil && !isTaken, i > 0 && bytes.Equal(old, outputs[i].Data):
		case isTaken, !isRepeat, i == 0 && d.extension() != ".mesh" && !isOwnResult(old):
			return name
		}
	}
	return ""
}

// liesWithInputs tells whether a file that nobody named could be somebody's original: it is in an input
// folder, and the user did not choose where outputs go.
func (d *destination) liesWithInputs(name string) bool {
	if d.file != "" {
		return false
	}
	return d.folder == "" || slices.ContainsFunc(append([]string{"."}, d.inputs...), func(input string) bool {
		return identity(input) == identity(d.folder) && strings.HasPrefix(identity(name), identity(input))
	})
}

// isOwnResult knows the glTF of an earlier run by its generator.
func isOwnResult(data []byte) bool {
	_, after, found := bytes.Cut(data, []byte(`"generator"`))
	return found && bytes.HasPrefix(bytes.TrimLeft(after, `: "`), []byte("meshferry"))
}
