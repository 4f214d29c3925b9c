// Package ply reads Stanford PLY files: meshes and point clouds, as text or in either byte order.
package ply

import (
	"bufio"
	"bytes"
	"io"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	// parseShare is the part of the reading that goes into parsing, for progress reports.
	parseShare   = 0.7
	rowsPerBlock = 4096
)

// Sniff reports whether a file starts with the line "ply".
func Sniff(head []byte, _ int64) bool {
	text, _ := io.ReadAll(textscan.Decode(bytes.NewReader(head)))
	text = append(bytes.TrimSpace(text), '\n')
	return strings.EqualFold(string(bytes.TrimSpace(text[:textscan.LineEnd(text, 0)])), "ply")
}

// Read reads a PLY file.
func Read(files *fileset.Set, path string, log *diag.Log) (*scene.Scene, error) {
	file, size, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := bufio.NewReader(textscan.Decode(file)) // Bytes without a byte order mark pass unchanged.
	h, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	if err := h.checkCounts(size); err != nil {
		return nil, err
	}
	m, err := readModel(h, newBody(h, r, log), size, log)
	if err != nil {
		return nil, err
	}
	origin := m.digits.Localize(m.positions, log)
	parts, err := m.parts()
	if err != nil {
		return nil, err
	}
	node := plain.Node(fileset.Stem(path), m.primitives(parts, path, h.textureFiles)...)
	for _, primitive := range node.Mesh.Primitives {
		plain.DropWhite(primitive.Geometry)
	}
	node.Translation = origin
	plain.GuessAsStored(log, "PLY")
	return &scene.Scene{Name: node.Name, Roots: []*scene.Node{node}}, nil
}

func newBody(h *header, r io.Reader, log *diag.Log) body {
	if h.encoding == ascii {
		return &asciiBody{log: log, chunks: textscan.NewChunks(r), line: h.lines}
	}
	return newBinaryBody(r, h.encoding == bigEndian)
}

func readModel(h *header, b body, size int64, log *diag.Log) (*model, error) {
	m := &model{log: log}
	for _, e := range h.elements {
		if e.count == 0 {
			continue
		}
		add := m.adder(e)
		r := &row{scalars: make([]float64, len(e.properties)), lists: make([][]float64, len(e.properties))}
		for first := int64(0); first < e.count; first += rowsPerBlock {
			if err := readRows(b, e, first, r, add); err != nil {
				return nil, err
			}
			log.Progress(parseShare * float64(b.consumed()) / float64(size))
		}
	}
	if len(m.positions) == 0 {
		return nil, diag.Errorf(diag.CodeEmpty, `it has no vertices: no "vertex" element with x, y and z`)
	}
	if b.hasMore() {
		log.Warn("trailing-data", 1, "Data after the last element that the header counts was ignored. Check that the model is whole.")
	}
	return m, nil
}

func readRows(b body, e *element, first int64, r *row, add func(*row)) error {
	for i := first; i < min(first+rowsPerBlock, e.count); i++ {
		if err := b.read(e.properties, r); err != nil {
			return diag.Malformed("%s %d of %d cannot be read: %v. Export the model again", e.name, i+1, e.count, err)
		}
		add(r)
	}
	return nil
}
