package flatten

import (
	"cmp"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A Piece is all that one node draws with one material in one mode.
type Piece struct {
	Node       *scene.Node
	Material   *scene.Material
	Mode       scene.Mode
	Geometries []*scene.Geometry
}

// Pieces lists what the default scene draws in some modes, node by node, with every instance apart.
func Pieces(s *scene.Scene, modes ...scene.Mode) []*Piece {
	type key struct {
		node     *scene.Node
		material *scene.Material
		mode     scene.Mode
	}
	var pieces []*Piece
	known := map[key]*Piece{}
	for _, node := range Shown(s) {
		for _, primitive := range primitivesOf(node) {
			if !slices.Contains(modes, primitive.Mode) || primitive.IndexCount() < primitive.Mode.Corners() {
				continue
			}
			k := key{node, primitive.Material, primitive.Mode}
			if known[k] == nil {
				known[k] = &Piece{Node: node, Material: k.material, Mode: k.mode}
				pieces = append(pieces, known[k])
			}
			known[k].Geometries = append(known[k].Geometries, primitive.Geometry)
		}
	}
	return pieces
}

// Shown lists the nodes of the default scene that are not hidden, parents first.
func Shown(s *scene.Scene) []*scene.Node {
	hidden := map[*scene.Node]bool{}
	return slices.DeleteFunc(scene.Descendants(s.Roots), func(node *scene.Node) bool {
		if !node.Hidden && !hidden[node] {
			return false
		}
		for _, child := range node.Children {
			hidden[child] = true
		}
		return true
	})
}

// AnyHas tells whether some geometry of the pieces has a stream of a semantic.
func AnyHas(pieces []*Piece, semantic scene.Semantic) bool {
	return slices.ContainsFunc(pieces, func(p *Piece) bool {
		return slices.ContainsFunc(p.Geometries, func(g *scene.Geometry) bool { return g.Sets(semantic) > 0 })
	})
}

// Gather returns a geometry with one vertex for each of the indices.
func Gather(g *scene.Geometry, indices []uint32) *scene.Geometry {
	corners := &scene.Geometry{Mode: g.Mode, Streams: slices.Clone(g.Streams)}
	for i, stream := range g.Streams {
		values := make([]float32, 0, stream.Width*len(indices))
		for _, index := range indices {
			values = append(values, stream.Values[int(index)*stream.Width:][:stream.Width]...)
		}
		corners.Streams[i].Values = values
	}
	return corners
}

// Name is the node's, or else its mesh's.
func (p *Piece) Name() string { return cmp.Or(p.Node.Name, p.Node.Mesh.Name) }

// Texture returns the base colour texture, or nil.
func (p *Piece) Texture() *scene.Texture {
	if p.Material == nil {
		return nil
	}
	return p.Material.Textures[scene.BaseColorSlot]
}

// Joined returns the piece as one geometry, posed and in world space, for a format without materials: its colours
// are multiplied by the material's, and its UVs are where the texture is sampled, with V from the bottom. It has
// exactly the streams of `fields`, in which colours have four channels. What is missing is white or zero.
func (p *Piece) Joined(fields []scene.Stream, worlds map[*scene.Node]vmath.Mat4) *scene.Geometry {
	whole := &scene.Geometry{Mode: p.Mode, Streams: slices.Clone(fields)}
	for _, source := range p.Geometries {
		g, first := mesh.Placed(source, p.Node, worlds), uint32(whole.VertexCount())
		for _, index := range g.EnsureIndices()[:g.IndexCount()-g.IndexCount()%p.Mode.Corners()] {
			whole.Indices = append(whole.Indices, first+index)
		}
		for i := range whole.Streams {
			stream := &whole.Streams[i]
			values := g.Values(stream.Semantic, 0)
			switch stream.Semantic {
			case scene.Color:
				values = TintedColors(g, p.Material)
			case scene.TexCoord:
				values = SampledUVs(g, p.Texture())
				for v := 1; v < len(values); v += 2 {
					values[v] = 1 - values[v]
				}
			}
			if values == nil {
				values = make([]float32, stream.Width*g.VertexCount())
			}
			stream.Values = append(stream.Values, values...)
		}
	}
	return whole
}

// TintedColors returns four channels for each vertex: its colour times the material's, which may be nil.
func TintedColors(g *scene.Geometry, material *scene.Material) []float32 {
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

// SampledUVs returns the UVs at which a texture, which may be nil, is sampled. They may be the geometry's own slice.
func SampledUVs(g *scene.Geometry, texture *scene.Texture) []float32 {
	if texture == nil {
		return g.Values(scene.TexCoord, 0)
	}
	uvs := g.Values(scene.TexCoord, texture.UVSet)
	if t := texture.Transform; t != nil {
		uvs = slices.Clone(uvs)
		sin, cos := math.Sincos(t.Rotation)
		for i := 0; i < len(uvs); i += 2 {
			u, v := float64(uvs[i])*t.Scale[0], float64(uvs[i+1])*t.Scale[1]
			uvs[i], uvs[i+1] = float32(t.Offset[0]+cos*u+sin*v), float32(t.Offset[1]-sin*u+cos*v)
		}
	}
	return uvs
}
