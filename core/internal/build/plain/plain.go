// Package plain helps readers with bare geometry: lists of vertices, their colours, and far origins.
package plain

import (
	"bytes"
	"strings"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// GuessMetres records that a format states no unit.
func GuessMetres(log *diag.Log, format string) {
	log.Guess("unit", "scale", "1",
		"%s files state no unit, so lengths were taken as metres. For millimetres, use %v.",
		format, diag.Flag("scale", "0.001"))
}

// GuessAsStored records that a format states neither a unit nor an up axis.
func GuessAsStored(log *diag.Log, format string) {
	GuessMetres(log, format)
	log.Guess("up-axis", "up", "y",
		"%s files state no up axis, so Y was taken as up. If the model lies on its back, use %v.",
		format, diag.Flag("up", "z"))
}

// Node returns a node that shows a mesh of the same name.
func Node(name string, primitives ...*scene.Primitive) *scene.Node {
	node := scene.NewNode(name)
	node.Mesh = &scene.Mesh{Name: name, Primitives: primitives}
	return node
}

// Build is mesh.Build for all the polygons of a file. It reports the vertices that none of them uses.
func Build(polygons *mesh.Polygons, log *diag.Log) ([]mesh.Part, error) {
	parts, used := mesh.Build(polygons, log), make([]byte, len(polygons.Positions)/3)
	if len(parts) == 0 {
		return nil, diag.Malformed("none of its %d faces joins any of its %d vertices", len(polygons.Ends), len(used))
	}
	for _, part := range parts {
		for _, point := range part.Points {
			used[point] = 1
		}
	}
	// Exporters often leave a few behind. Many are a point cloud with some faces, or a file that was cut.
	if unused := bytes.Count(used, []byte{0}); unused > len(used)/2 {
		log.Warn("unused-vertices", unused, "Most vertices belong to no face or line, and were left out. "+
			"If they are a point cloud, export it without faces; otherwise check that the file is whole.")
	} else if unused > 0 {
		log.Note("unused-vertices", "Vertices that belong to no face or line were left out: %d of %d.", unused, len(used))
	}
	return parts, nil
}

// Room returns the slice with capacity for n more items. It doubles, because memory is never returned in
// WebAssembly and append's smaller steps leave four times the final size behind.
func Room[T any](items []T, n int) []T {
	if cap(items)-len(items) >= n {
		return items
	}
	return append(make([]T, 0, 2*cap(items)+n), items...)
}

// Pad lengthens the slice to at least n items with a filler.
func Pad[T any](items []T, n int, filler T) []T {
	for len(items) < n {
		items = append(items, filler)
	}
	return items
}

// Image returns the image that the file `referrer` names.
func Image(referrer, name string) *scene.Image {
	return &scene.Image{Name: fileset.Stem(strings.ReplaceAll(name, `\`, "/")), Paths: []string{name}, Referrer: referrer}
}
