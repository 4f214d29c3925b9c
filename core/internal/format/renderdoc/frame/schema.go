package frame

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"path"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/diag"
)

const (
	formatName = "meshferry-frame"
	version    = 1
	indexName  = "frame.json"
)

// A document is frame.json, which docs/frames.md describes. Words for states and formats are RenderDoc's own.
type document struct {
	API      string
	Buffers  []buffer
	Layouts  [][]element
	Textures []image
	Draws    []call
}

type buffer struct {
	File           string
	Offset, Length int64
}

// An element is where and how one attribute is stored.
type element struct {
	Name           string
	Stream, Offset int
	Type, Packing  string
	Count, Bytes   int
	BGRA           bool
}

type image struct {
	Name, Format, Type  string
	File, Error         string
	Width, Height       int
	Rendered, Presented bool
}

// A call is the facts of one draw.
type call struct {
	Event                             int
	Name, Error, Shader               string
	Topology, Cull, DepthFunction     string
	Viewport                          [4]float64
	FrontCCW                          bool
	DepthTest, DepthWrite, ColorWrite bool
	Blend                             [2]string
	ColorTargets                      []int
	DepthTarget                       *int
	Bindings                          []binding
	Input                             *stage
	Outputs                           []stage
}

type binding struct {
	Name    string
	Texture int
}

// A stage is the vertices before the shaders, or those of one instance after them.
type stage struct {
	Count, Layout int
	Indices       *indices
	Streams       []stream
}

type indices struct {
	Buffer, Bytes int
	First         uint32
	Restart       *uint32
}

type stream struct{ Buffer, Stride int }

// Sniff reports whether a file is the frame.json of an export.
func Sniff(head []byte, _ int64) bool {
	text, _ := io.ReadAll(textscan.Decode(bytes.NewReader(head))) // The head may end within a character.
	return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) && bytes.Contains(text, []byte(`"`+formatName+`"`))
}

// IsIndex reports whether a file has the name of the one that stands for an export.
func IsIndex(file string) bool { return path.Base(file) == indexName }

// IndexOf returns the frame.json that a file would be a part of, by its place; or "".
func IndexOf(file string) string {
	if folder := path.Dir(file); path.Base(folder) == "buffers" || path.Base(folder) == "textures" {
		return path.Join(path.Dir(folder), indexName)
	}
	return ""
}

func parse(data []byte) (*document, error) {
	var whole struct {
		document
		Format  string
		Version int
	}
	// A field of another type does not stop the decoding, so a later version is known as that.
	err := json.NewDecoder(textscan.Decode(bytes.NewReader(data))).Decode(&whole)
	wrongType, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, diag.Malformed("the file is cut off; export the frame again")
	case err != nil && !isWrongType:
		return nil, diag.Malformed("it is not valid JSON; export the frame again")
	case whole.Format != formatName:
		return nil, diag.Unsupported("it is not a frame that meshferry_frame.py saved")
	case whole.Version > version:
		return nil, diag.Unsupported("the frame has version %d, and this meshferry reads up to version %d; use a newer one, or export with the script that came with this one", whole.Version, version)
	case isWrongType:
		return nil, diag.Malformed("the field %q has a value of the wrong kind; export the frame again", wrongType.Field)
	case whole.Version < 1:
		return nil, diag.Malformed("it states no version; export the frame again")
	}
	return &whole.document, nil
}

// aspect is the width of the draw's viewport over its height.
func (c *call) aspect() float64 {
	if aspect := math.Abs(c.Viewport[2] / c.Viewport[3]); aspect > 1e-3 && aspect < 1e3 {
		return aspect
	}
	return 1
}

// item returns what a number in the file refers to, or nil.
func item[T any](items []T, number int) *T {
	if number < 0 || number >= len(items) {
		return nil
	}
	return &items[number]
}
