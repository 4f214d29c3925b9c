package stl

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Capacity says what an STL file can hold.
var Capacity = flatten.Capacity{Noun: "An STL file"}

// Space says how the scene's numbers become the file's. Slicers take millimetres with Z up.
type Space struct{ Millimetres, ZUp bool }

// The title says these after the signature, so that the model reads back as it was.
const (
	inMillimetres = ", in millimetres"
	withZUp       = ", Z up"
)

// IsOwn tells from the start of a file whether meshferry wrote it.
func IsOwn(head []byte) bool { return bytes.HasPrefix(head, []byte(flatten.Signature)) }

func (s Space) title() string {
	title := flatten.Stamp
	if s.Millimetres {
		title += inMillimetres
	}
	if s.ZUp {
		title += withZUp
	}
	return title
}

// spaceOf returns what the title says, if meshferry wrote it.
func spaceOf(head []byte) Space {
	says := func(words string) bool {
		return IsOwn(head) && bytes.Contains(head[:min(len(head), titleSize)], []byte(words))
	}
	return Space{Millimetres: says(inMillimetres), ZUp: says(withZUp)}
}

// undo brings the scene of a file in this space back to metres with Y up, as far as the space is known.
func (s Space) undo(model *scene.Scene, log *diag.Log) {
	toYUp := vmath.Mat4{0: 1, 6: -1, 9: 1, 15: 1}
	switch {
	case !s.ZUp:
		plain.GuessAsStored(log, "STL")
	case s.Millimetres:
		edit.Rebase(model, toYUp, 0.001)
		log.Note("stl-own-space", "The file says that meshferry wrote it in millimetres with Z up, so it was read that way.")
	default:
		edit.Rebase(model, toYUp, 1)
		plain.GuessMetres(log, "STL")
		log.Note("stl-own-space", "The file says that meshferry wrote it with Z up, so it was read that way.")
	}
}

func (s Space) note(log *diag.Log) {
	unit, up := diag.Template("the source's own numbers, as it has no unit"), diag.Say("the source's own axes (to turn it, give its up axis with %v)", diag.Flag("up"))
	if s.Millimetres {
		unit = "millimetres"
	}
	if s.ZUp {
		up = diag.Say("Z up")
	}
	log.Note("stl-space", "STL files state no unit or up axis. This one has %v, and %v.", unit, up)
}

// Write returns the triangles of the default scene as a binary file, posed and in world space.
func Write(s *scene.Scene, name string, space Space, log *diag.Log) ([]scene.File, error) {
	pieces := flatten.Pieces(s, scene.Triangles)
	size, err := flatten.Measure(pieces, Capacity.Noun, func(g *scene.Geometry) int { return g.IndexCount() / 3 * facetSize })
	if err != nil {
		return nil, err
	}
	data := make([]byte, headerSize+size)
	copy(data, space.title())
	binary.LittleEndian.PutUint32(data[titleSize:], uint32(size/facetSize))

	poser, rest := flatten.NewPoser(s), data[headerSize:]
	poser.SkipNormals = true
	var points []float32
	for i, p := range pieces {
		origin := poser.Origin(p.Node)
		if origin != (vmath.Vec3{}) {
			log.WarnAbout("stl-imprecise", 1, p.Name(), "{} lies so far from the origin that the numbers of an STL file lose its "+
				"fine detail. Use %v, or move it to the origin.", diag.Flag("format", "ply"))
		}
		for _, source := range p.Geometries {
			g := poser.Pose(p.Node, source)
			positions := g.Values(scene.Position, 0)
			if cap(points) < len(positions) {
				points = make([]float32, len(positions))
			}
			flatten.InBlocks(len(positions)/3, func(from, to int) { space.convert(points[3*from:3*to], positions[3*from:3*to], origin) })
			flatten.InBlocks(len(g.Indices)/3, func(from, to int) { rest = putFacets(rest, points[:len(positions)], g.Indices[3*from:3*to]) })
		}
		log.Progress(float64(i+1) / float64(len(pieces)))
	}
	space.note(log)
	return []scene.File{{Name: name + ".stl", Data: data}}, nil
}

func (s Space) convert(dst, src []float32, origin vmath.Vec3) {
	scale := 1.0
	if s.Millimetres {
		scale = 1000
	}
	for ; len(src) >= 3 && len(dst) >= 3; src, dst = src[3:], dst[3:] {
		x, y, z := float64(src[0])+origin[0], float64(src[1])+origin[1], float64(src[2])+origin[2]
		if s.ZUp {
			y, z = 0-z, y // Programs that join corners by their bytes must not meet a negative zero.
		}
		dst[0], dst[1], dst[2] = float32(x*scale), float32(y*scale), float32(z*scale)
	}
}

// putFacets returns the room that is left.
func putFacets(room []byte, points []float32, indices []uint32) []byte {
	for ; len(indices) >= 3; indices, room = indices[3:], room[facetSize:] {
		a, b, c := (*[3]float32)(points[3*indices[0]:]), (*[3]float32)(points[3*indices[1]:]), (*[3]float32)(points[3*indices[2]:])
		ux, uy, uz := float64(b[0]-a[0]), float64(b[1]-a[1]), float64(b[2]-a[2])
		vx, vy, vz := float64(c[0]-a[0]), float64(c[1]-a[1]), float64(c[2]-a[2])
		x, y, z := uy*vz-uz*vy, uz*vx-ux*vz, ux*vy-uy*vx
		facet := (*[facetSize]byte)(room)
		if scale := 1 / math.Sqrt(x*x+y*y+z*z); scale > 0 && scale <= math.MaxFloat64 {
			putTriple((*[12]byte)(facet[:]), float32(x*scale), float32(y*scale), float32(z*scale))
		}
		putTriple((*[12]byte)(facet[12:]), a[0], a[1], a[2])
		putTriple((*[12]byte)(facet[24:]), b[0], b[1], b[2])
		putTriple((*[12]byte)(facet[36:]), c[0], c[1], c[2])
	}
	return room
}

func putTriple(dst *[12]byte, x, y, z float32) {
	binary.LittleEndian.PutUint32(dst[:], math.Float32bits(x))
	binary.LittleEndian.PutUint32(dst[4:], math.Float32bits(y))
	binary.LittleEndian.PutUint32(dst[8:], math.Float32bits(z))
}
