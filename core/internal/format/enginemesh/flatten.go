package enginemesh

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// flatten joins the geometries of a piece in world space, with exactly the layout's streams.
// What is missing is white or zero.
func (l *layout) flatten(p *piece, worlds map[*scene.Node]vmath.Mat4) *scene.Geometry {
	whole := &scene.Geometry{Streams: slices.Clone(l.fields)}
	for _, source := range p.geometries {
		g, first := mesh.Placed(source, p.node, worlds), uint32(whole.VertexCount())
		for _, index := range g.EnsureIndices()[:g.IndexCount()/3*3] {
			whole.Indices = append(whole.Indices, first+index)
		}
		for i := range whole.Streams {
			stream := &whole.Streams[i]
			values := g.Values(stream.Semantic, 0)
			switch stream.Semantic {
			case scene.Color:
				values = colorsOf(g, p.material)
			case scene.TexCoord:
				values = uvsOf(g, p.texture())
			}
			if values == nil {
				values = make([]float32, stream.Width*g.VertexCount())
			}
			stream.Values = append(stream.Values, values...)
		}
	}
	return whole
}

// colorsOf multiplies the vertex colours by the material's, which has no other place in the file.
func colorsOf(g *scene.Geometry, material *scene.Material) []float32 {
	factor := []float32{1, 1, 1, 1}
	if material != nil {
		for i, value := range material.BaseColor {
			factor[i] = float32(value)
		}
	}
	colors := slices.Repeat(factor, g.VertexCount())
	if own := g.Stream(scene.Color, 0); own != nil {
		for i, value := range own.Values {
			colors[i/own.Width*4+i%own.Width] *= value
		}
	}
	return colors
}

// uvsOf returns the UVs at which the texture is sampled, with the engine's V.
func uvsOf(g *scene.Geometry, texture *scene.Texture) []float32 {
	if texture == nil {
		texture = &scene.Texture{}
	}
	uvs := g.Values(scene.TexCoord, texture.UVSet)
	if t := texture.Transform; t != nil {
		sin, cos := math.Sincos(t.Rotation)
		for i := 0; i < len(uvs); i += 2 {
			u, v := float64(uvs[i])*t.Scale[0], float64(uvs[i+1])*t.Scale[1]
			uvs[i], uvs[i+1] = float32(t.Offset[0]+cos*u+sin*v), float32(t.Offset[1]-sin*u+cos*v)
		}
	}
	flipV(uvs)
	return uvs
}

// cornersOf returns a geometry with one vertex for each of the indices.
func cornersOf(g *scene.Geometry, indices []uint32) *scene.Geometry {
	corners := &scene.Geometry{Streams: slices.Clone(g.Streams)}
	for i, stream := range g.Streams {
		values := make([]float32, 0, stream.Width*len(indices))
		for _, index := range indices {
			values = append(values, stream.Values[int(index)*stream.Width:][:stream.Width]...)
		}
		corners.Streams[i].Values = values
	}
	return corners
}

// fillNormals gives corners without a normal that of their triangle, as a glTF viewer would.
func fillNormals(corners *scene.Geometry) {
	positions, normals := corners.Values(scene.Position, 0), corners.Values(scene.Normal, 0)
	for corner := range len(normals) / 3 {
		if vmath.At(normals, corner) == (vmath.Vec3{}) {
			first := corner - corner%3
			a, b, c := vmath.At(positions, first), vmath.At(positions, first+1), vmath.At(positions, first+2)
			normal := b.Sub(a).Cross(c.Sub(a)).Normalize()
			if normal == (vmath.Vec3{}) {
				normal[1] = 1 // A shader that normalises zero gets NaN.
			}
			normal.Put(normals[3*corner:])
		}
	}
}
