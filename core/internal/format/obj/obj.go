// Package obj reads Wavefront OBJ files and their MTL material libraries.
package obj

import (
	"bytes"
	"io"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// parseShare is the part of the reading that goes into parsing, for progress reports.
const parseShare = 0.7

// Sniff reports whether a file starts with nothing but OBJ's statements, among them a vertex or a library.
func Sniff(head []byte, _ int64) bool {
	text, _ := io.ReadAll(textscan.Decode(bytes.NewReader(head)))
	text = append(text, '\n')
	for at := 0; at < len(text); at = textscan.NextLine(text, textscan.LineEnd(text, at)) {
		line := text[at:]
		switch keyword, rest := splitKeyword(line); {
		case keyword == "v":
			count, _ := textscan.Floats(line, rest, make([]float64, 3))
			return count == 3
		case keyword == "mtllib":
			return true
		case keyword == "" && textscan.IsLineEnd(line[rest]), keyword != "" && keyword[0] == '#':
		case !slices.Contains(modelKeywords, keyword):
			return false
		}
	}
	return false
}

// Read reads an OBJ file and the material libraries it names.
func Read(files *fileset.Set, path string, log *diag.Log) (*scene.Scene, error) {
	file, size, err := files.OpenText(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p, err := parse(file, size, log)
	if err != nil {
		return nil, err
	}
	if len(p.positions) == 0 {
		return nil, diag.Errorf(diag.CodeEmpty, `it has no vertices: no line starts with "v"`)
	}

	s, origin := &scene.Scene{Name: fileset.Stem(path)}, p.digits.Localize(p.positions, log)
	if len(p.ends) == 0 {
		s.Roots = []*scene.Node{plain.Node(s.Name, p.pointCloud())}
	} else if s.Roots, err = p.meshes(files, path); err != nil {
		return nil, err
	}
	for _, root := range s.Roots {
		root.Translation = origin
	}
	plain.GuessAsStored(log, "OBJ")
	return s, nil
}

func (p *parser) pointCloud() *scene.Primitive {
	p.log.Warn("obj-no-faces", 1, "The file has vertices but no faces, so it was read as a point cloud. "+
		"If it should be a mesh, it was cut short; export it again.")
	g := &scene.Geometry{Mode: scene.Points, Streams: []scene.Stream{{Semantic: scene.Position, Width: 3, Values: p.positions}}}
	if len(p.normals) == len(p.positions) {
		g.Streams = append(g.Streams, scene.Stream{Semantic: scene.Normal, Width: 3, Values: p.normals})
	}
	if colors, found := p.vertexColors(); found {
		g.Streams = append(g.Streams, colors)
	}
	return &scene.Primitive{Geometry: g}
}

func (p *parser) meshes(files *fileset.Set, path string) ([]*scene.Node, error) {
	built, err := plain.Build(p.polygons(), p.log)
	if err != nil {
		return nil, err
	}
	materials := newMaterials(files, path, p.libraries, p.parts, p.log)
	roots, nodes := p.nodes(fileset.Stem(path))
	for _, piece := range built {
		part := &p.parts[piece.Group]
		if !part.hasUVs {
			plain.Drop(piece.Geometry, scene.TexCoord)
		}
		if !part.needsNormals() || piece.Geometry.Mode != scene.Triangles {
			plain.Drop(piece.Geometry, scene.Normal)
		}
		node := nodes[part.group]
		if node.Mesh == nil {
			node.Mesh = &scene.Mesh{Name: node.Name}
		}
		primitive := &scene.Primitive{Geometry: piece.Geometry, Material: materials.named(part.material)}
		plain.DropWhite(piece.Geometry)
		node.Mesh.Primitives = append(node.Mesh.Primitives, primitive)
	}
	return roots, nil
}
