package document

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
)

// A few bytes of JSON can ask for a billion zeros, or for the same megabyte a million times.
// So what is unpacked is limited to an allowance, plus a multiple of the bytes that were read.
const (
	baseAllowance = 16 << 20
	maxExpansion  = 64
)

// File is a glTF file with its buffers, checked so that every index and offset in it can be followed.
type File struct {
	Root
	Files *fileset.Set
	Path  string
	Log   *diag.Log

	Text    []byte   // the JSON, compact and without the data URIs in lifted
	lifted  [][]byte // see prescan
	Data    [][]byte // by buffer; nil for one that is unused, or only stands in for compressed data
	Parents []Ref    // by node

	// Decompressed says that Draco or meshopt data was turned into plain views.
	Decompressed bool

	budget        *Budget
	sideFiles     map[string][]byte
	loaded, spent int64
}

// Options say how to load a file.
type Options struct {
	// Decompress turns Draco and meshopt data into plain views.
	Decompress bool
	// Budget, if set, is shared with the other files of a conversion.
	Budget *Budget
}

// Load reads a .gltf or .glb and the buffers that its views use.
func Load(files *fileset.Set, path string, options Options, log *diag.Log) (*File, error) {
	text, err := files.ReadFile(path)
	if err != nil {
		return nil, err
	}
	a := &File{
		Files: files, Path: path, Log: log, budget: cmp.Or(options.Budget, &Budget{}),
		sideFiles: map[string][]byte{}, loaded: int64(len(text)),
	}
	var bin []byte
	if bytes.HasPrefix(text, []byte(GLBMagic)) {
		if text, bin, err = splitGLB(text, log); err != nil {
			return nil, err
		}
	}
	if err := a.parse(text); err != nil {
		return nil, err
	}
	log.Progress(0.3)
	a.Decompressed = options.Decompress && a.IsCompressed()
	if err := a.loadBuffers(bin); err != nil {
		return nil, err
	}
	if err := a.check(); err != nil {
		return nil, err
	}
	log.Progress(0.5)
	return a, nil
}

// Again readies the file for another reading, which reports to another log.
func (a *File) Again(log *diag.Log) { a.Log, a.spent = log, 0 }

// ReadSideFile reads each file only once.
func (a *File) ReadSideFile(path string) ([]byte, error) {
	if data, read := a.sideFiles[path]; read {
		return data, nil
	}
	data, err := a.Files.ReadFile(path)
	if err != nil {
		return nil, diag.InFile(path, err)
	}
	a.sideFiles[path] = data
	a.loaded += int64(len(data))
	return data, nil
}

// Spend counts bytes that are about to be unpacked or scanned.
func (a *File) Spend(size int) error {
	limit := min(baseAllowance+maxExpansion*a.loaded, diag.MaxUnpackedBytes)
	if a.spent += int64(size); a.spent > limit {
		return diag.OverLimit("its accessors and images unpack past the limit of %d MiB for %d bytes of glTF", limit>>20, a.loaded)
	}
	return nil
}

// ViewData returns the bytes of a view, or nil if they exist only in compressed form.
func (a *File) ViewData(view Ref) []byte {
	def := &a.BufferViews[view.Index()]
	if def.Decoded != nil {
		return def.Decoded
	}
	if buffer := a.Data[def.Buffer.Index()]; buffer != nil {
		return buffer[def.ByteOffset:][:def.ByteLength:def.ByteLength]
	}
	return nil
}

// EmbeddedImage returns the bytes of an image in a view or a data URI, or nil for one in a file.
func (a *File) EmbeddedImage(def *Image) ([]byte, error) {
	switch {
	case def.BufferView.Set():
		return a.ViewData(def.BufferView), nil
	case IsDataURI(def.URI):
		var err error
		if def.decoded == nil {
			if def.decoded, err = a.decodeDataURI(def.URI); err != nil {
				def.decoded = nil
			}
		}
		return def.decoded, err
	}
	return nil, nil
}

// ImageName is what messages and files call an image.
func (a *File) ImageName(index int) string {
	switch def := &a.Images[index]; {
	case def.URI != "" && !IsDataURI(def.URI):
		return Spellings(def.URI)[0]
	case def.Name != "":
		return def.Name
	}
	return fmt.Sprintf("image%d", index)
}
