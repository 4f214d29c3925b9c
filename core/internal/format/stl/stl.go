// Package stl reads ASCII and binary STL files.
//
// Facet normals are not kept: glTF viewers shade a mesh without normals flat, which looks the same and lets
// facets share vertices.
package stl

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	headSize = 4096
	// parseShare is the part of the reading that comes before welding, for progress reports.
	parseShare = 0.6
)

// Sniff reports whether a file has exactly the size of a binary STL, or starts like an ASCII one.
func Sniff(head []byte, size int64) bool {
	text := bytes.TrimSpace(lowerText(head))
	return size > headerSize && fitsBinary(head, size) ||
		bytes.HasPrefix(text, []byte("solid")) && bytes.Contains(text, []byte("facet"))
}

func lowerText(head []byte) []byte {
	text, _ := io.ReadAll(textscan.Decode(bytes.NewReader(head)))
	return bytes.ToLower(text)
}

// isASCII does not trust a leading "solid", as many binary files have one too. Their count of facets always
// holds a byte that text does not.
func isASCII(head []byte, size int64) bool {
	text := lowerText(head)
	return !fitsBinary(head, size) && (bytes.IndexByte(text, 0) < 0 || bytes.Contains(text, []byte("outer loop")))
}

// Read reads an STL file.
func Read(files *fileset.Set, path string, log *diag.Log) (*scene.Scene, error) {
	file, size, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := bufio.NewReaderSize(file, headSize)
	head, err := r.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	read, space := readBinary, spaceOf(head)
	if isASCII(head, size) {
		read = readASCII
	}
	s := &scene.Scene{Name: fileset.Stem(path)}
	if s.Roots, err = read(r, size, s.Name, log); err != nil {
		return nil, err
	}
	if len(s.Roots) == 0 {
		return nil, diag.Errorf(diag.CodeEmpty, "it has no facets")
	}
	log.Note("stl-flat-shading", "Facet normals were left out so that facets can share vertices; viewers shade the model flat.")
	space.undo(s, log)
	return s, nil
}

// opposes reports whether a facet's stated normal points to the back of its first three corners.
func opposes(normal *[3]float32, corners []float32) bool {
	c := (*[9]float32)(corners)
	ux, uy, uz := float64(c[3]-c[0]), float64(c[4]-c[1]), float64(c[5]-c[2])
	vx, vy, vz := float64(c[6]-c[0]), float64(c[7]-c[1]), float64(c[8]-c[2])
	along := float64(normal[0])*(uy*vz-uz*vy) + float64(normal[1])*(uz*vx-ux*vz) + float64(normal[2])*(ux*vy-uy*vx)
	// Rounding can turn a sliver either way, so the facet must have some width.
	return along < -1e-3*(ux*ux+uy*uy+uz*uz+vx*vx+vy*vy+vz*vz)
}

func warnOpposed(log *diag.Log, count int) {
	log.Warn("stl-normal-opposed", count, "Some facets state a normal that points against the order of their corners, "+
		"which was kept. If faces are missing from view, use %v or %v.", diag.Flag("flipWinding"), diag.Flag("doubleSided"))
}
