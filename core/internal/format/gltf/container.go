package gltf

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Container is how a glTF asset is divided into files.
type Container int

// The containers.
const (
	Binary   Container = iota // one .glb
	Embedded                  // one .gltf with data URIs
	Separate                  // a .gltf, a .bin and images
)

const (
	glbMagic        = "glTF"
	glbHeaderSize   = 12
	chunkHeaderSize = 8
	chunkJSON       = "JSON"
	chunkBinary     = "BIN\x00"
)

// An output gathers the files of one asset.
type output struct {
	container Container
	name      string
	buffer    region
	sideFiles []scene.File
	sideNames fileset.Names
}

// link writes the URI of data, which becomes either part of it or a side file.
func (o *output) link(j *jsonText, stem, suffix, mime string, data []byte) {
	if o.container == Separate {
		name := o.sideNames.Claim(fileset.SafeName(stem), suffix)
		o.sideFiles = append(o.sideFiles, scene.File{Name: name, Data: data})
		j.string("uri", strings.ReplaceAll(url.QueryEscape(name), "+", "%20"))
		return
	}
	j.raw("uri", []byte(`"data:`+mime+";base64,"))
	j.text = slices.Grow(j.text, base64.StdEncoding.EncodedLen(len(data))+1024)
	for block := range slices.Chunk(data, blockSize) {
		j.text = base64.StdEncoding.AppendEncode(j.text, block)
	}
	j.text = append(j.text, '"')
}

// linkImage writes the URI of an image. Its file is named after the asset, so that assets can share a folder.
func (o *output) linkImage(j *jsonText, name, mime string, data []byte) {
	stem := fileset.Stem(name)
	switch {
	case name == "":
		stem = o.name
	case !strings.HasPrefix(stem, o.name+"_"):
		stem = o.name + "_" + stem
	}
	o.link(j, stem, formatOf(mime).suffix, mime, data)
}

// describeBuffer writes the members of the buffer, once all of it is planned.
func (o *output) describeBuffer(j *jsonText) {
	j.int("byteLength", o.buffer.size)
	if o.container != Binary {
		data := make([]byte, o.buffer.size)
		o.buffer.fill(data)
		o.link(j, o.name, binarySuffix, "application/octet-stream", data)
	}
}

// assemble takes the JSON in any number of parts, and returns the files of the asset, main file first.
func (o *output) assemble(document ...[]byte) ([]scene.File, error) {
	if o.container != Binary {
		return append([]scene.File{{Name: o.name + ".gltf", Data: slices.Concat(document...)}}, o.sideFiles...), nil
	}
	jsonSize := 0
	for _, part := range document {
		jsonSize += len(part)
	}
	jsonEnd := glbHeaderSize + chunkHeaderSize + aligned(jsonSize)
	size := jsonEnd
	if o.buffer.size > 0 {
		size += chunkHeaderSize + aligned(o.buffer.size)
	}
	if int64(size) > math.MaxUint32 {
		return nil, diag.OverLimit("the model is larger than the 4 GiB that a GLB can hold; use %v",
			diag.Flag("format", "gltf-separate"))
	}
	glb := append(make([]byte, 0, size), glbMagic...)
	glb = binary.LittleEndian.AppendUint32(glb, 2)
	glb = binary.LittleEndian.AppendUint32(glb, uint32(size))
	glb = appendChunkHeader(glb, chunkJSON, jsonSize)
	for _, part := range document {
		glb = append(glb, part...)
	}
	glb = append(glb, "   "[:jsonEnd-len(glb)]...)
	if o.buffer.size > 0 {
		glb = appendChunkHeader(glb, chunkBinary, o.buffer.size)
		o.buffer.fill(glb[len(glb):size])
	}
	return []scene.File{{Name: o.name + ".glb", Data: glb[:size]}}, nil
}

func appendChunkHeader(glb []byte, kind string, size int) []byte {
	return append(binary.LittleEndian.AppendUint32(glb, uint32(aligned(size))), kind...)
}
