// Package renderdoc reads the CSV tables that RenderDoc's Mesh Viewer exports.
package renderdoc

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Options are those of core.Options that concern captures.
type Options struct {
	Preset, Topology, FlipV string
	Column                  map[string]string
	UVScale, FOV, Aspect    float64
}

// Attribute says what became of a group of columns.
type Attribute struct {
	Name         string
	Samples      []string
	Role, Reason string
}

// Draw is one draw call as a scene.
type Draw struct {
	Scene *scene.Scene
	// Attributes are by the path of their file.
	Attributes map[string][]Attribute
	// OpenGL is set when the names are OpenGL's, whose textures are stored bottom up.
	OpenGL bool
}

// Pair groups CSVs into draws.
func Pair(_ *fileset.Set, paths []string) [][]string { return slices.Collect(slices.Chunk(paths, 1)) }

// Read converts a triangle list whose columns have telling names.
func Read(files *fileset.Set, paths []string, options Options, log *diag.Log) (*Draw, error) {
	t, err := readTable(files, paths[0], log, log.Progress)
	if err != nil {
		return nil, err
	}
	draw := &Draw{Attributes: map[string][]Attribute{}, OpenGL: graphicsAPI(t.attributes) == "OpenGL"}
	g := &scene.Geometry{Indices: slices.DeleteFunc(t.rows, func(v uint32) bool { return v == restart })}
	g.Indices = g.Indices[:len(g.Indices)/3*3]
	for _, a := range t.attributes {
		report := Attribute{Name: a.name, Reason: "By its name."}
		width := []int{0, 3, 3, 4, 2, 4, 0, 0, 0, 0, 0}[a.says]
		if width > 0 && width <= len(a.columns) && (a.says >= texCoord || g.Sets(scene.Semantic(a.says-1)) == 0) {
			stream := scene.Stream{Semantic: scene.Semantic(a.says - 1), Width: width}
			report.Role = []string{"", "position", "normal", "tangent", "uv", "color"}[a.says]
			if a.says >= texCoord {
				report.Role += string(rune('0' + g.Sets(stream.Semantic)))
			}
			for v := range t.vertices {
				for i, column := range a.columns[:width] {
					value := a.values[v*a.stride+column]
					if a.says == texCoord && i == 1 && (options.FlipV == "yes" || draw.OpenGL && options.FlipV != "no") {
						value = 1 - value
					}
					stream.Values = append(stream.Values, value)
				}
			}
			g.Streams = append(g.Streams, stream)
		}
		draw.Attributes[a.path] = append(draw.Attributes[a.path], report)
	}
	if g.VertexCount() == 0 {
		return draw, diag.Malformed("no attribute holds positions; name one with --column position=NAME")
	}
	mesh.Weld(g)
	name := strings.TrimPrefix(fileset.Stem(paths[0]), "fbx_")
	node := scene.NewNode(name)
	node.Mesh = &scene.Mesh{Name: name, Primitives: []*scene.Primitive{{Geometry: g, Material: scene.NewMaterial("M_" + name)}}}
	draw.Scene = &scene.Scene{Name: name, Roots: []*scene.Node{node}}
	return draw, nil
}
