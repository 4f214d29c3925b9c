package enginemesh

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A piece is the triangles of one node that have one material.
type piece struct {
	*flatten.Piece
	// label tells the piece from the others.
	label string
}

// Write returns a file for each node and material of the default scene, or several where one cannot hold
// the triangles, followed by the base colour images. The first is name + ".mesh". An empty layout is "basic".
func Write(s *scene.Scene, name, layoutName string, log *diag.Log) ([]scene.File, error) {
	l := layoutNamed(layoutName)
	if l == nil {
		return nil, diag.Errorf(diag.CodeBadOption, "%q is no .mesh layout", layoutName)
	}
	pieces := piecesOf(s)
	if len(pieces) == 0 {
		return nil, diag.Errorf(diag.CodeEmpty, "it has no triangles, and a .mesh file can hold nothing else. Use %v",
			diag.Flag("format", "glb"))
	}
	if err := l.checkSize(pieces); err != nil {
		return nil, err
	}

	var files []scene.File
	names, worlds := newNamer(name), s.Worlds()
	for i, p := range pieces {
		contents := l.encodePiece(p, cmp.Or(p.Name(), name), p.Joined(l.fields, worlds), log)
		for part, data := range contents {
			files = append(files, scene.File{Name: names.meshFile(p, part), Data: data})
		}
		log.Progress(float64(i+1) / float64(len(pieces)))
	}
	if len(files) > 1 {
		log.Note("mesh-files", "A .mesh file holds one object with one material, so the model is in %d files, "+
			"which share one origin.", len(files))
	}
	return append(files, names.images...), nil
}

func piecesOf(s *scene.Scene) []*piece {
	var pieces []*piece
	counts := map[*scene.Node]int{}
	for _, p := range flatten.Pieces(s, scene.Triangles) {
		pieces = append(pieces, &piece{p, cmp.Or(p.Name(), "mesh")})
		counts[p.Node]++
	}
	for _, p := range pieces {
		if counts[p.Node] > 1 && p.Material != nil && p.Material.Name != "" {
			p.label += "-" + p.Material.Name
		}
	}
	return pieces
}

// checkSize refuses instances that would multiply past the memory there is.
func (l *layout) checkSize(pieces []*piece) error {
	var size int64
	for _, p := range pieces {
		for _, g := range p.Geometries {
			vertices := g.VertexCount()
			if l.hasNormals() && g.Sets(scene.Normal) == 0 {
				vertices = max(vertices, g.IndexCount())
			}
			size += int64(l.fileSize(vertices, g.IndexCount()))
		}
	}
	if size > diag.MaxFileBytes {
		return diag.OverLimit("with every instance written out it would take about %d MiB as .mesh files, "+
			"past the limit of 1 GiB. Use %v", size>>20, diag.Flag("format", "glb"))
	}
	return nil
}

func (l *layout) encodePiece(p *piece, name string, whole *scene.Geometry, log *diag.Log) [][]byte {
	if l.nameSize > 0 && len(name) >= l.nameSize {
		log.WarnAbout("mesh-name-shortened", 1, name, "A .mesh file has room for 31 bytes of name, so {} was cut to that.")
		name = strings.ToValidUTF8(name[:l.nameSize-1], "")
	}
	var contents [][]byte
	for indices := range slices.Chunk(whole.Indices, maxIndices) {
		g := flatten.Gather(whole, indices)
		fillNormals(g)
		mesh.Weld(g)
		contents = append(contents, l.encode(name, g))
	}
	if len(contents) > 1 {
		log.WarnAbout("mesh-split", 1, p.label,
			"A .mesh file holds at most 65,535 indices, so {} was split into several files. Load them all to see it whole.")
	}
	return contents
}

func (l *layout) encode(name string, g *scene.Geometry) []byte {
	data := make([]byte, magicSize+l.nameSize, l.fileSize(g.VertexCount(), len(g.Indices)))
	copy(data, l.magic+name)
	data = binary.LittleEndian.AppendUint16(data, uint16(g.VertexCount()))
	data = binary.LittleEndian.AppendUint16(data, uint16(len(g.Indices)))
	for vertex := range g.VertexCount() {
		for i := range g.Streams {
			stream := &g.Streams[i]
			for _, value := range stream.Values[vertex*stream.Width:][:stream.Width] {
				data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
			}
		}
	}
	for _, index := range g.Indices {
		data = binary.LittleEndian.AppendUint16(data, uint16(index))
	}
	return data
}
