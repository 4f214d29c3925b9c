package gltf

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
)

// A few bytes of JSON can ask for a billion zeros, or for the same megabyte a million times.
// So what is unpacked is limited to an allowance, plus a multiple of the bytes that were read.
const (
	baseAllowance = 16 << 20
	maxExpansion  = 64
)

// An asset is a glTF file with its buffers, checked so that every index and offset in it can be followed.
type asset struct {
	document
	files *fileset.Set
	path  string
	log   *diag.Log

	text    []byte   // the JSON, without the data URIs in lifted
	lifted  [][]byte // see prescan
	buffers [][]byte // nil for one that only stands in for compressed data
	parents []ref    // by node

	sideFiles     map[string][]byte
	loaded, spent int64
}

func load(files *fileset.Set, path string, log *diag.Log) (*asset, error) {
	text, err := files.ReadFile(path)
	if err != nil {
		return nil, err
	}
	a := &asset{files: files, path: path, log: log, sideFiles: map[string][]byte{}, loaded: int64(len(text))}
	var bin []byte
	if bytes.HasPrefix(text, []byte(glbMagic)) {
		if text, bin, err = splitGLB(text, log); err != nil {
			return nil, err
		}
	}
	if err := a.parse(text); err != nil {
		return nil, err
	}
	log.Progress(0.3)
	needsMeshopt := slices.Contains(a.ExtensionsRequired, extensionMeshoptEXT) || slices.Contains(a.ExtensionsRequired, extensionMeshoptKHR)
	for i := range a.Buffers {
		data, err := a.loadBuffer(i, bin, needsMeshopt)
		if err != nil {
			return nil, err
		}
		a.buffers = append(a.buffers, data)
	}
	if err := a.check(); err != nil {
		return nil, err
	}
	log.Progress(0.5)
	return a, nil
}

// loadBuffer returns nil for a buffer that no viewer of a meshopt file needs.
func (a *asset) loadBuffer(index int, bin []byte, needsMeshopt bool) ([]byte, error) {
	def, name := &a.Buffers[index], fmt.Sprintf("buffer %d", index)
	fallback := def.Extensions.EXT.Fallback || def.Extensions.KHR.Fallback
	var data []byte
	var err error
	switch {
	case isDataURI(def.URI):
		if data, err = a.decodeDataURI(def.URI); err != nil {
			return nil, diag.Malformed("the data URI of %s is damaged: %v", name, err)
		}
	case def.URI != "":
		names := spellings(def.URI)
		path, found := a.files.Find(a.path, names...)
		if !found && fallback && needsMeshopt {
			return nil, nil
		}
		if name = fmt.Sprintf(`the buffer "%s"`, names[0]); !found {
			a.log.Miss(names[0])
			return nil, diag.Errorf(diag.CodeMissingFile, "%s is missing; add that file, or the folder that holds both", name)
		}
		if data, err = a.readSideFile(path); err != nil {
			return nil, err
		}
		a.log.Use(path)
	case index == 0 && bin != nil:
		data = bin
	case fallback || needsMeshopt:
		return nil, nil
	default:
		return nil, diag.Malformed("%s has no URI, and no GLB chunk holds it", name)
	}
	if len(data) < int(def.ByteLength) {
		return nil, diag.Malformed("%s is cut short: it should have %d bytes, but has %d", name, def.ByteLength, len(data))
	}
	return data[:def.ByteLength:def.ByteLength], nil
}

func (a *asset) readSideFile(path string) ([]byte, error) {
	if data, read := a.sideFiles[path]; read {
		return data, nil
	}
	data, err := a.files.ReadFile(path)
	if err != nil {
		return nil, diag.InFile(path, err)
	}
	a.sideFiles[path] = data
	a.loaded += int64(len(data))
	return data, nil
}

// spend counts bytes that are about to be unpacked or scanned.
func (a *asset) spend(size int) error {
	limit := min(baseAllowance+maxExpansion*a.loaded, diag.MaxUnpackedBytes)
	if a.spent += int64(size); a.spent > limit {
		return diag.OverLimit("its accessors and images unpack past the limit of %d MiB for %d bytes of glTF", limit>>20, a.loaded)
	}
	return nil
}

// viewData returns the bytes of a view, or nil if they exist only in compressed form.
func (a *asset) viewData(view ref) []byte {
	def := &a.BufferViews[view.index()]
	if buffer := a.buffers[def.Buffer.index()]; buffer != nil {
		return buffer[def.ByteOffset:][:def.ByteLength:def.ByteLength]
	}
	return nil
}

// embeddedImage returns the bytes of an image in a view or a data URI, or nil for one in a file.
func (a *asset) embeddedImage(def *imageDef) ([]byte, error) {
	switch {
	case def.BufferView.set():
		return a.viewData(def.BufferView), nil
	case isDataURI(def.URI):
		return a.decodeDataURI(def.URI)
	}
	return nil, nil
}

// imageName is what messages and files call an image.
func (a *asset) imageName(index int) string {
	switch def := &a.Images[index]; {
	case def.URI != "" && !isDataURI(def.URI):
		return spellings(def.URI)[0]
	case def.Name != "":
		return def.Name
	}
	return fmt.Sprintf("image%d", index)
}
