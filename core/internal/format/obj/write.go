package obj

import (
	"bytes"
	"math"

	"github.com/meshferry/meshferry/core/internal/base/decimal"
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Capacity says what an OBJ file and its library can hold.
var Capacity = flatten.Capacity{
	Noun: "An OBJ file", Effects: []string{"clearcoat", "ior"},
	Holds: flatten.Paint | flatten.Lines | flatten.Points | flatten.Normals | flatten.Textures | flatten.WrapModes |
		flatten.MaterialSettings | flatten.NormalScale | flatten.Copyright,
}

const (
	signatureLine = "# " + flatten.Stamp + "\n"
	// The head of a file lists its further files, so that a later run may replace them.
	companionMark = "# with "

	normalPlaces, uvPlaces, colorPlaces = 5, 6, 4
)

// IsOwn tells from the start of a file whether meshferry wrote it.
func IsOwn(head []byte) bool { return bytes.HasPrefix(head, []byte("# "+flatten.Signature)) }

// OwnFiles names an OBJ file, which has the first of the names, its library and its images, if meshferry wrote it.
func OwnFiles(main []byte, names []string) []string {
	if !IsOwn(main) {
		return nil
	}
	return append(flatten.Companions(main, 1, companionMark), names[0])
}

type writer struct {
	text    []byte
	poser   *flatten.Poser
	library *libraryWriter
	names   flatten.Names
	log     *diag.Log
	// How many of each the file has so far.
	points, uvs, normals uint64
	// Readers want a colour on all vertices or on none.
	hasColors bool
}

// Write returns the default scene as one object for each node, posed and in world space, followed by its
// material library and images. The textures must be laid out separately.
func Write(s *scene.Scene, name string, log *diag.Log) ([]scene.File, error) {
	pieces := flatten.Pieces(s, scene.Triangles, scene.Lines, scene.Points)
	size, err := flatten.Measure(pieces, Capacity.Noun, textSize)
	if err != nil {
		return nil, err
	}
	w := &writer{
		text: make([]byte, 0, size+1024), poser: flatten.NewPoser(s), library: newLibraryWriter(pieces, flatten.SideStem(name), log),
		names: flatten.Names{Legal: flatten.Word, Log: log}, log: log, hasColors: flatten.AnyHas(pieces, scene.Color),
	}
	companions := w.library.files()
	w.head(companions, s.Copyright)
	for first, end := 0, 0; first < len(pieces); first = end {
		for end < len(pieces) && pieces[end].Node == pieces[first].Node {
			end++
		}
		w.object(pieces[first:end])
		log.Progress(float64(end) / float64(len(pieces)))
	}
	log.Note("obj-space", "OBJ files state no unit or up axis. This one has the model's own numbers, which are metres if its source had a unit, with Y up.")
	return append([]scene.File{{Name: name + ".obj", Data: w.text}}, companions...), nil
}

// textSize is generous, so that the text is not copied as it grows.
func textSize(g *scene.Geometry) int {
	perVertex, numbers := 36, 1
	for _, semantic := range []scene.Semantic{scene.TexCoord, scene.Normal} {
		if g.Sets(semantic) > 0 {
			perVertex, numbers = perVertex+28, numbers+1
		}
	}
	if g.Sets(scene.Color) > 0 {
		perVertex += 21
	}
	corners := g.IndexCount()
	if g.Faces != nil {
		corners = 0
		for _, run := range g.Faces {
			corners += int(run.Count) * int(run.Triangles+2)
		}
	}
	return 80 + g.VertexCount()*perVertex + corners*(1+7*numbers)
}

func (w *writer) line(words ...string) {
	for _, word := range words {
		w.text = append(w.text, word...)
	}
	w.text = append(w.text, '\n')
}

func (w *writer) head(companions []scene.File, copyright string) {
	w.text = append(w.text, signatureLine...)
	for _, file := range companions {
		w.line(companionMark, file.Name)
	}
	if copyright != "" {
		w.line("# Copyright: ", flatten.OneLine(copyright))
	}
	if len(companions) > 0 {
		w.line("mtllib ", companions[0].Name)
	}
}

// A sheet is one posed geometry of an object.
type sheet struct {
	*scene.Geometry
	material *writtenMaterial
	owner    string
}

func (w *writer) object(pieces []*flatten.Piece) {
	var sheets []sheet
	var patches []flatten.Patch
	for _, p := range pieces {
		for _, source := range p.Geometries {
			g := w.poser.Pose(p.Node, source)
			sheets = append(sheets, sheet{g, w.library.written[p.Material], p.Name()})
			patches = append(patches, flatten.Patch{Faces: flatten.FacesOf(g, math.MaxInt), Positions: g.Values(scene.Position, 0), Traits: w.colorTraits(g, p)})
		}
	}
	w.line("o ", w.names.Claim(pieces[0].Name(), "mesh"))
	points := flatten.Stitch(patches)
	w.positions(points, sheets, w.poser.Origin(pieces[0].Node))
	for i, s := range sheets {
		w.sheet(s, &patches[i])
	}
	w.points += uint64(len(points))
}

// colorTraits keeps vertices of different colours apart, as a colour belongs to the position.
func (w *writer) colorTraits(g *scene.Geometry, p *flatten.Piece) []uint64 {
	colors := g.Stream(scene.Color, 0)
	if colors == nil {
		return nil
	}
	traits, translucent := make([]uint64, g.VertexCount()), 0
	flatten.InBlocks(len(traits), func(from, to int) {
		for vertex := from; vertex < to; vertex++ {
			color := colors.Values[vertex*colors.Width:][:colors.Width]
			traits[vertex] = flatten.Mix(flatten.Mix(flatten.Mix(0, color[0]), color[1]), color[2])
			if len(color) == 4 && color[3] < 1 {
				translucent = 1
			}
		}
	})
	w.log.WarnAbout("obj-drops-vertex-alpha", translucent, p.Name(),
		"An OBJ file cannot hold the alpha of the vertex colours of {}. Use %v to keep everything.", diag.Flag("format", "glb"))
	return traits
}

func (w *writer) positions(points []flatten.Vertex, sheets []sheet, origin vmath.Vec3) {
	positions, colors := make([][]float32, len(sheets)), make([]*scene.Stream, len(sheets))
	for i, s := range sheets {
		positions[i], colors[i] = s.Values(scene.Position, 0), s.Stream(scene.Color, 0)
	}
	places := decimal.Places(positions...)
	if origin != (vmath.Vec3{}) {
		places = min(places, 6)
	}
	flatten.InBlocks(len(points), func(from, to int) {
		text := w.text
		for _, v := range points[from:to] {
			text = append(text, 'v')
			for axis, value := range positions[v.Patch][3*v.Index:][:3] {
				text = decimal.Append(append(text, ' '), float64(value)+origin[axis], places)
			}
			if own := colors[v.Patch]; own != nil {
				for _, value := range own.Values[int(v.Index)*own.Width:][:3] {
					text = decimal.Append(append(text, ' '), flatten.SRGB(value), colorPlaces)
				}
			} else if w.hasColors {
				text = append(text, " 1 1 1"...)
			}
			text = append(text, '\n')
		}
		w.text = text
	})
}

func (w *writer) sheet(s sheet, patch *flatten.Patch) {
	uvs, normals := flatten.SampledUVs(s.Geometry, &s.material.mapping), s.Values(scene.Normal, 0)
	if s.Mode != scene.Triangles && (uvs != nil || normals != nil) {
		w.log.WarnAbout("obj-plain-lines", 1, s.owner, "The lines and points of {} keep only their positions and colours in an "+
			"OBJ file. For a point cloud with normals, use %v.", diag.Flag("format", "ply"))
		uvs, normals = nil, nil
	}
	flatten.InBlocks(len(uvs)/2, func(from, to int) { w.text = appendUVs(w.text, uvs[2*from:2*to]) })
	flatten.InBlocks(len(normals)/3, func(from, to int) { w.text = appendNormals(w.text, normals[3*from:3*to]) })
	if s.material.name != "" {
		w.line("usemtl ", s.material.name)
	}
	// Without a smoothing group, some readers shade flat whatever the normals say.
	if normals != nil {
		w.line("s 1")
	} else {
		w.line("s off")
	}
	flatten.InBlocks(patch.Count(), func(from, to int) { w.faces(patch, from, to, "flp"[s.Mode], uvs != nil, normals != nil) })
	w.uvs, w.normals = w.uvs+uint64(len(uvs)/2), w.normals+uint64(len(normals)/3)
}

func appendUVs(text []byte, uvs []float32) []byte {
	for ; len(uvs) >= 2; uvs = uvs[2:] {
		text = decimal.Append(append(text, 'v', 't', ' '), float64(uvs[0]), uvPlaces)
		text = append(decimal.Append(append(text, ' '), 1-float64(uvs[1]), uvPlaces), '\n')
	}
	return text
}

func appendNormals(text []byte, normals []float32) []byte {
	for ; len(normals) >= 3; normals = normals[3:] {
		text = decimal.Append(append(text, 'v', 'n', ' '), float64(normals[0]), normalPlaces)
		text = decimal.Append(append(text, ' '), float64(normals[1]), normalPlaces)
		text = append(decimal.Append(append(text, ' '), float64(normals[2]), normalPlaces), '\n')
	}
	return text
}

func (w *writer) faces(patch *flatten.Patch, from, to int, keyword byte, hasUVs, hasNormals bool) {
	text := w.text
	for face := from; face < to; face++ {
		text = append(text, keyword)
		for _, vertex := range patch.At(face) {
			text = decimal.AppendUint(append(text, ' '), w.points+1+uint64(patch.Points[vertex]))
			if hasUVs {
				text = decimal.AppendUint(append(text, '/'), w.uvs+1+uint64(vertex))
			} else if hasNormals {
				text = append(text, '/')
			}
			if hasNormals {
				text = decimal.AppendUint(append(text, '/'), w.normals+1+uint64(vertex))
			}
		}
		text = append(text, '\n')
	}
	w.text = text
}
