package ply

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Capacity says what a PLY file can hold.
var Capacity = flatten.Capacity{
	Noun: "A PLY file", Holds: flatten.Paint | flatten.Lines | flatten.Points | flatten.Normals | flatten.Copyright,
}

// A list counts its items in one byte, and a face's UVs are two for each corner.
const mostCorners = 127

// A sheet is one geometry of the file.
type sheet struct {
	*flatten.Piece
	posed *scene.Geometry
	faces flatten.Faces
	image int // -1 for none
}

type writer struct {
	rowLayout
	poser  *flatten.Poser
	sheets []sheet
	images flatten.Images

	vertexCount, faceCount, cornerCount, edgeCount int
	// The room that is left for each element, and how many vertices have been written.
	vertexRoom, faceRoom, edgeRoom []byte
	written                        uint32
}

// Write returns the default scene as one binary mesh, posed and in world space, followed by its base colour images.
func Write(s *scene.Scene, name string, log *diag.Log) ([]scene.File, error) {
	pieces := flatten.Pieces(s, scene.Triangles, scene.Lines, scene.Points)
	w := &writer{poser: flatten.NewPoser(s), images: flatten.Images{Prefix: flatten.SideStem(name) + "_"}}
	w.chooseProperties(pieces, log)
	if _, err := flatten.Measure(pieces, Capacity.Noun, func(g *scene.Geometry) int {
		return w.verticesOf(g)*w.vertexSize() + w.facesSize(g.IndexCount()/3, g.IndexCount())
	}); err != nil {
		return nil, err
	}
	w.plan(pieces)

	header := w.header(s.Copyright)
	vertexBytes, faceBytes := w.vertexCount*w.vertexSize(), w.facesSize(w.faceCount, w.cornerCount)
	data := make([]byte, len(header)+vertexBytes+faceBytes+8*w.edgeCount)
	w.vertexRoom = data[copy(data, header):]
	w.faceRoom, w.edgeRoom = w.vertexRoom[vertexBytes:], w.vertexRoom[vertexBytes+faceBytes:]
	for i := range w.sheets {
		w.sheet(&w.sheets[i])
		log.Progress(float64(i+1) / float64(len(w.sheets)))
	}
	log.Note("ply-space", "PLY files state no unit or up axis. This one has the model's own numbers, which are metres if its source had a unit, with Y up.")
	return append([]scene.File{{Name: name + ".ply", Data: data}}, w.images.Files...), nil
}

var white = [4]float64{1, 1, 1, 1}

// colorOf returns the colour of a piece's material, with the opacity that shows.
func colorOf(p *flatten.Piece) [4]float64 {
	if p.Material == nil {
		return white
	}
	color := p.Material.BaseColor
	color[3] = flatten.Opacity(p.Material)
	return color
}

// chooseProperties gives the vertices their material's colour, where they have no colours or texture of their own.
func (w *writer) chooseProperties(pieces []*flatten.Piece, log *diag.Log) {
	w.normals, w.uvs, w.colors = flatten.AnyHas(pieces, scene.Normal), flatten.AnyHas(pieces, scene.TexCoord), flatten.AnyHas(pieces, scene.Color)
	images := map[*scene.Image]bool{}
	for _, p := range pieces {
		w.doubles = w.doubles || w.poser.Origin(p.Node) != vmath.Vec3{}
		var image *scene.Image
		if texture := p.Texture(); texture != nil {
			image = texture.Image
		}
		if p.Mode == scene.Triangles {
			images[image] = true
		}
		for _, g := range p.Geometries {
			switch own, color := g.Stream(scene.Color, 0), colorOf(p); {
			case color == white:
			case own == nil && image == nil:
				w.colors, w.alpha = true, w.alpha || color[3] < 1
			default:
				log.WarnAbout("ply-drops-tint", 1, p.Material.Name, "A PLY file cannot hold the colour with which the material {} "+
					"tints its texture or vertex colours. Use %v to keep everything.", diag.Flag("format", "glb"))
			}
			w.alpha = w.alpha || g.Sets(scene.Color) > 0 && g.Stream(scene.Color, 0).Width == 4
		}
	}
	if len(images) > 1 {
		w.faceTextures, w.uvs = true, false
	}
}

// isFaceted tells whether each corner needs a vertex, for the normal of its face.
func (w *writer) isFaceted(g *scene.Geometry) bool {
	return w.normals && g.Mode == scene.Triangles && g.Sets(scene.Normal) == 0
}

func (w *writer) verticesOf(g *scene.Geometry) int {
	if w.isFaceted(g) || g.Mode == scene.Points {
		return g.IndexCount()
	}
	return g.VertexCount()
}

func (w *writer) plan(pieces []*flatten.Piece) {
	numbers := map[string]int{}
	for _, p := range pieces {
		image := -1
		if texture := p.Texture(); texture != nil {
			name := w.images.Name(texture.Image)
			if _, known := numbers[name]; !known {
				numbers[name] = len(numbers)
			}
			image = numbers[name]
		}
		for _, source := range p.Geometries {
			g := w.poser.Pose(p.Node, source)
			faces := flatten.FacesOf(g, mostCorners)
			if w.isFaceted(g) || g.Mode == scene.Points && source.Indices != nil {
				g = spread(g, &faces, w.isFaceted(g))
			}
			w.sheets = append(w.sheets, sheet{p, g, faces, image})
			if w.vertexCount += g.VertexCount(); g.Mode == scene.Triangles {
				w.faceCount, w.cornerCount = w.faceCount+faces.Count(), w.cornerCount+len(faces.Corners)
			} else if g.Mode == scene.Lines {
				w.edgeCount += faces.Count()
			}
		}
	}
}

// spread returns a geometry with a vertex for each corner, and renumbers the faces to match.
func spread(g *scene.Geometry, faces *flatten.Faces, addNormals bool) *scene.Geometry {
	corners := flatten.Gather(g, faces.Corners)
	faces.Corners = corners.EnsureIndices()
	if addNormals {
		positions := corners.Values(scene.Position, 0)
		normals := make([]float32, len(positions))
		for face := range faces.Count() {
			normal := flatten.FaceNormal(positions, faces.At(face))
			for _, vertex := range faces.At(face) {
				normal.Put(normals[3*vertex:])
			}
		}
		corners.Streams = append(corners.Streams, scene.Stream{Semantic: scene.Normal, Width: 3, Values: normals})
	}
	return corners
}

func (w *writer) sheet(s *sheet) {
	g := s.posed
	v := vertexColumns{
		positions: g.Values(scene.Position, 0), normals: g.Values(scene.Normal, 0), uvs: flatten.SampledUVs(g, s.Texture()),
		colors: g.Stream(scene.Color, 0), origin: w.poser.Origin(s.Node), paint: [4]byte{255, 255, 255, 255},
	}
	if color := colorOf(s.Piece); v.colors == nil && s.image < 0 {
		v.paint = encodeColor([]float32{float32(color[0]), float32(color[1]), float32(color[2]), float32(color[3])})
	}
	flatten.InBlocks(g.VertexCount(), func(from, to int) { w.putVertices(&v, from, to) })
	switch g.Mode {
	case scene.Triangles:
		flatten.InBlocks(s.faces.Count(), func(from, to int) { w.putFaces(s, v.uvs, from, to) })
	case scene.Lines:
		for _, vertex := range s.faces.Corners {
			w.edgeRoom = putWord(w.edgeRoom, w.written+vertex)
		}
	}
	w.written += uint32(g.VertexCount())
}
