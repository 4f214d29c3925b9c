package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/meshferry/meshferry/core"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/frame"
)

const (
	codeUnwritable = "unwritable"
	maxRenames     = 20
)

// A destination decides where outputs go.
type destination struct {
	*request
	*guard
}

func newDestination(r *request, models []core.Model) *destination {
	return &destination{r, newGuard(r, models)}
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
	if zip := frame.Namesake(model.Sources[0]); fileset.Extension(zip) == ".zip" {
		return beside(zip)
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
			result.Error = &core.Error{Code: codeUnwritable, Message: clash + ": the output would overwrite this file, which may be an input; choose another name with -o"}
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
