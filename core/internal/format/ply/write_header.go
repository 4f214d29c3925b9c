package ply

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/pass/flatten"
)

const (
	ownStart    = "ply\nformat binary_little_endian 1.0\ncomment "
	textureMark = "comment TextureFile "
)

// IsOwn tells from the start of a file whether meshferry wrote it.
func IsOwn(head []byte) bool { return bytes.HasPrefix(head, []byte(ownStart+flatten.Signature)) }

// OwnFiles names a PLY file, which has the first of the names, and its images, if meshferry wrote it.
func OwnFiles(main []byte, names []string) []string {
	if !IsOwn(main) {
		return nil
	}
	return append(flatten.Companions(main, 3, textureMark), names[0])
}

// A rowLayout says which properties the rows of a file have.
type rowLayout struct {
	doubles, normals, uvs, colors, alpha bool
	// faceTextures gives each face its UVs and the number of its image, as MeshLab does for several images.
	faceTextures bool
}

func (w *writer) header(copyright string) []byte {
	text := []byte(ownStart + flatten.Stamp + "\n")
	line := func(wanted bool, start string, words ...string) {
		for _, word := range words {
			if wanted {
				text = append(append(append(text, start...), word...), '\n')
			}
		}
	}
	for _, image := range w.images.Files {
		line(true, textureMark, image.Name)
	}
	// Some readers look for the header's last word anywhere in it.
	line(copyright != "", "comment Copyright: ", strings.ReplaceAll(flatten.Cut(flatten.OneLine(copyright), 900), "end_header", "end header"))
	line(true, "element vertex ", strconv.Itoa(w.vertexCount))
	line(w.doubles, "property double ", "x", "y", "z")
	line(!w.doubles, "property float ", "x", "y", "z")
	line(w.normals, "property float ", "nx", "ny", "nz")
	line(w.uvs, "property float ", "s", "t")
	line(w.colors, "property uchar ", "red", "green", "blue")
	line(w.alpha, "property uchar ", "alpha")
	line(w.faceCount > 0, "element face ", strconv.Itoa(w.faceCount))
	line(w.faceCount > 0, "property list uchar int ", "vertex_indices")
	line(w.faceTextures, "property ", "list uchar float texcoord", "int texnumber")
	line(w.edgeCount > 0, "element edge ", strconv.Itoa(w.edgeCount))
	line(w.edgeCount > 0, "property int ", "vertex1", "vertex2")
	line(true, "", "end_header")
	return text
}

func (l *rowLayout) vertexSize() int {
	size := 12
	for _, part := range []struct {
		has   bool
		bytes int
	}{{l.doubles, 12}, {l.normals, 12}, {l.uvs, 8}, {l.colors, 3}, {l.alpha, 1}} {
		if part.has {
			size += part.bytes
		}
	}
	return size
}

func (l *rowLayout) facesSize(faces, corners int) int {
	if l.faceTextures {
		return 6*faces + 12*corners
	}
	return faces + 4*corners
}
