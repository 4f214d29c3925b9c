package write

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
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

// Output gathers the files of one asset.
type Output struct {
	Container Container
	Name      string
	Buffer    Region
	sideFiles []scene.File
	sideNames fileset.Names
}

// link writes the URI of data, which becomes either part of it or a side file.
func (o *Output) link(j *JSON, stem, suffix, mime string, data []byte) {
	if o.Container == Separate {
		name := o.sideNames.Claim(fileset.SafeName(stem), suffix)
		o.sideFiles = append(o.sideFiles, scene.File{Name: name, Data: data})
		j.String("uri", strings.ReplaceAll(url.QueryEscape(name), "+", "%20"))
		return
	}
	j.Raw("uri", []byte(`"data:`+mime+";base64,"))
	j.Text = slices.Grow(j.Text, base64.StdEncoding.EncodedLen(len(data))+1024)
	for block := range slices.Chunk(data, document.BlockSize) {
		j.Text = base64.StdEncoding.AppendEncode(j.Text, block)
	}
	j.Text = append(j.Text, '"')
}

// LinkImage writes the URI of an image. Its file is named after the asset, so that assets can share a folder.
func (o *Output) LinkImage(j *JSON, name, mime string, data []byte) {
	stem := fileset.Stem(name)
	switch {
	case name == "":
		stem = o.Name
	case !strings.HasPrefix(stem, o.Name+"_"):
		stem = o.Name + "_" + stem
	}
	o.link(j, stem, document.FormatOf(mime).Suffix, mime, data)
}

// DescribeBuffer writes the members of the buffer, once all of it is planned.
func (o *Output) DescribeBuffer(j *JSON) {
	j.Int("byteLength", o.Buffer.Size)
	if o.Container != Binary {
		data := make([]byte, o.Buffer.Size)
		o.Buffer.fill(data)
		o.link(j, o.Name, document.BinarySuffix, "application/octet-stream", data)
	}
}

// Assemble takes the JSON in any number of parts, and returns the files of the asset, main file first.
func (o *Output) Assemble(parts ...[]byte) ([]scene.File, error) {
	if o.Container != Binary {
		return append([]scene.File{{Name: o.Name + ".gltf", Data: slices.Concat(parts...)}}, o.sideFiles...), nil
	}
	jsonSize := 0
	for _, part := range parts {
		jsonSize += len(part)
	}
	jsonEnd := document.GLBHeaderSize + document.ChunkHeaderSize + document.Aligned(jsonSize)
	size := jsonEnd
	if o.Buffer.Size > 0 {
		size += document.ChunkHeaderSize + document.Aligned(o.Buffer.Size)
	}
	if int64(size) > math.MaxUint32 {
		return nil, diag.OverLimit("the model is larger than the 4 GiB that a GLB can hold; use %v",
			diag.Flag("format", "gltf-separate"))
	}
	glb := append(make([]byte, 0, size), document.GLBMagic...)
	glb = binary.LittleEndian.AppendUint32(glb, 2)
	glb = binary.LittleEndian.AppendUint32(glb, uint32(size))
	glb = appendChunkHeader(glb, document.ChunkJSON, jsonSize)
	for _, part := range parts {
		glb = append(glb, part...)
	}
	glb = append(glb, "   "[:jsonEnd-len(glb)]...)
	if o.Buffer.Size > 0 {
		glb = appendChunkHeader(glb, document.ChunkBinary, o.Buffer.Size)
		o.Buffer.fill(glb[len(glb):size])
	}
	return []scene.File{{Name: o.Name + ".glb", Data: glb[:size]}}, nil
}

func appendChunkHeader(glb []byte, kind string, size int) []byte {
	return append(binary.LittleEndian.AppendUint32(glb, uint32(document.Aligned(size))), kind...)
}
