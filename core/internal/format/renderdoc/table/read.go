// Package table reads the CSV tables that RenderDoc's Mesh Viewer exports, and finds the two that make one draw.
package table

import (
	"cmp"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
)

// Read converts one CSV, or a VS Input and its VS Output. Once the tables are read, a Model comes back even beside
// an error.
func Read(files *fileset.Set, paths []string, options infer.Options, log *diag.Log) (*infer.Model, error) {
	draw, err := readDraw(files, paths, log)
	if err != nil {
		return nil, err
	}
	return draw.Convert(nameOf(paths[0]), options, log)
}

func readDraw(files *fileset.Set, paths []string, log *diag.Log) (*infer.Draw, error) {
	read := func(i int, warnings *diag.Log) (*infer.Draw, error) {
		return readTable(files, paths[i], warnings, func(done float64) { log.Progress(0.8 * (float64(i) + done) / float64(len(paths))) })
	}
	draw, err := read(0, log)
	if err != nil {
		return nil, err
	}
	if len(paths) == 1 {
		draw.SettleStage()
		return draw, nil
	}
	// The output has the same odd rows as the input, which need no second warning. A cut is its own.
	var ofOutput diag.Log
	output, err := read(1, &ofOutput)
	if err != nil {
		return nil, diag.InFile(paths[1], err)
	}
	for _, warning := range ofOutput.Warnings() {
		if warning.Code == "cut-off" {
			log.Warn("cut-off", 1, "%v", warning.Text)
		}
	}
	log.Note("paired", "%s was joined to it row by row, as the VS Output of the same draw.", diag.File(paths[1]))
	return draw, draw.Join(output)
}

func nameOf(path string) string {
	name := fileset.Stem(path)
	return cmp.Or(strings.TrimPrefix(name, "fbx_"), name)
}
