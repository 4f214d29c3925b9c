package document

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// The parts of a GLB.
const (
	GLBMagic        = "glTF"
	GLBHeaderSize   = 12
	ChunkHeaderSize = 8
	ChunkJSON       = "JSON"
	ChunkBinary     = "BIN\x00"
)

// Sniff tells whether a file starts as a GLB, or as JSON with one of glTF's arrays or its asset.
func Sniff(head []byte, _ int64) bool {
	if bytes.HasPrefix(head, []byte(GLBMagic)) {
		return true
	}
	text, _ := io.ReadAll(textscan.Decode(bytes.NewReader(head))) // what was decoded before an error will do
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return false
	}
	for _, key := range []string{`"accessors"`, `"bufferViews"`, `"extensionsUsed"`} {
		if bytes.Contains(text, []byte(key)) {
			return true
		}
	}
	_, asset, _ := bytes.Cut(text, []byte(`"asset"`))
	return bytes.Contains(asset, []byte(`"version"`))
}

// splitGLB returns the JSON chunk, and the binary one if there is any.
func splitGLB(glb []byte, log *diag.Log) (text, bin []byte, err error) {
	if len(glb) < GLBHeaderSize+ChunkHeaderSize {
		return nil, nil, diag.Malformed("the GLB is cut short: it ends inside its header")
	}
	if version := int(binary.LittleEndian.Uint32(glb[4:])); version != 2 {
		return nil, nil, refuseVersion(version)
	}
	size := int(binary.LittleEndian.Uint32(glb[8:]))
	if size > len(glb) {
		return nil, nil, diag.Malformed("the GLB is cut short: its header says %d bytes, but it has %d", size, len(glb))
	}
	at := GLBHeaderSize
	for chunk := 0; at+ChunkHeaderSize <= size; chunk++ {
		length, kind := int(binary.LittleEndian.Uint32(glb[at:])), string(glb[at+4:at+8])
		if at += ChunkHeaderSize; length > len(glb)-at {
			return nil, nil, diag.Malformed("chunk %d of the GLB says it has %d bytes, but only %d remain", chunk, length, len(glb)-at)
		}
		switch data := glb[at : at+length : at+length]; {
		case kind == ChunkJSON && chunk == 0:
			text = data
		case kind == ChunkBinary && bin == nil:
			bin = data
		default:
			log.Warn("glb-data-dropped", 1, "The GLB has a chunk other than its JSON and its buffer, which was left out.")
		}
		at += length
	}
	if text == nil {
		return nil, nil, diag.Malformed("the GLB does not start with a JSON chunk")
	}
	if len(glb)-at > 3 {
		log.Warn("glb-data-dropped", 1, "The file has %d bytes after the end of the GLB, which were left out.", len(glb)-at)
	}
	return text, bin, nil
}

func refuseVersion(major int) error {
	if major == 1 {
		return diag.Unsupported("this is glTF 1.0, and only glTF 2.0 is read; export it again as 2.0, or upgrade it with gltf-pipeline")
	}
	return diag.Unsupported("this is glTF version %d, and only glTF 2.0 is read", major)
}
