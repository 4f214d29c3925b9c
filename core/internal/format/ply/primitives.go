package ply

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func (m *model) parts() ([]mesh.Part, error) {
	attributes := m.attributes()
	if len(m.ends) == 0 {
		return []mesh.Part{{Geometry: m.pointCloud(attributes)}}, nil
	}
	return plain.Build(&mesh.Polygons{
		Positions: m.positions, Corners: m.corners, Ends: m.ends, Groups: m.textureNumbers, Attributes: attributes,
	}, m.log)
}

func (m *model) primitives(parts []mesh.Part, path string, textureFiles []string) []*scene.Primitive {
	if len(textureFiles) > 0 && m.uvs == nil && m.cornerUVs == nil {
		m.log.Warn("ply-texture-without-uvs", 1, "The texture %q was left out, as the file has no UVs.", diag.File(textureFiles[0]))
		textureFiles = nil
	}

	materials := make([]*scene.Material, len(textureFiles))
	for i, file := range textureFiles {
		image := plain.Image(path, file)
		materials[i] = scene.NewMaterial(image.Name)
		materials[i].Textures[scene.BaseColorSlot] = &scene.Texture{Image: image}
	}
	primitives := make([]*scene.Primitive, len(parts))
	for i, part := range parts {
		primitives[i] = &scene.Primitive{Geometry: part.Geometry}
		if part.Group >= 0 && int(part.Group) < len(materials) {
			primitives[i].Material = materials[part.Group]
		}
	}
	return primitives
}

func (m *model) pointCloud(attributes []mesh.Attribute) *scene.Geometry {
	g := &scene.Geometry{Mode: scene.Points, Streams: []scene.Stream{{Semantic: scene.Position, Width: 3, Values: m.positions}}}
	for _, attribute := range attributes {
		g.Streams = append(g.Streams, attribute.Stream)
	}
	return g
}

func (m *model) attributes() []mesh.Attribute {
	var attributes []mesh.Attribute
	add := func(semantic scene.Semantic, width int, values []float32, domain mesh.Domain) {
		if values != nil {
			stream := scene.Stream{Semantic: semantic, Width: width, Values: values}
			attributes = append(attributes, mesh.Attribute{Stream: stream, Domain: domain})
		}
	}
	// Some writers always have the properties for normals, and fill them with zeros.
	if slices.ContainsFunc(m.normals, func(value float32) bool { return value != 0 }) {
		add(scene.Normal, 3, m.normals, mesh.PerPoint)
	}
	add(scene.TexCoord, 2, m.cornerUVs, mesh.PerCorner)
	add(scene.TexCoord, 2, m.uvs, mesh.PerPoint)

	// MeshLab writes both kinds of colour when only one was painted, so the one that varies comes first.
	ofVertices, ofFaces := m.vertexColors.stream(len(m.positions)/3), m.faceColors.stream(len(m.ends))
	facesVary := ofFaces != nil && !plain.Uniform(ofFaces)
	if ofVertices != nil && (!facesVary || !plain.Uniform(ofVertices)) {
		add(scene.Color, ofVertices.Width, ofVertices.Values, mesh.PerPoint)
		if !facesVary {
			return attributes
		}
	}
	if ofFaces != nil {
		add(scene.Color, ofFaces.Width, ofFaces.Values, mesh.PerPolygon)
	}
	return attributes
}
