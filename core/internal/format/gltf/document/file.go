package document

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

// File is a glTF file with its buffers, checked so that every index and offset in it can be followed.
type File struct {
	Root
	Files *fileset.Set
	Path  string
	Log   *diag.Log

	Text    []byte   // the JSON, without the data URIs in lifted
	lifted  [][]byte // see prescan
	Data    [][]byte // nil for one that only stands in for compressed data
	Parents []Ref    // by node

	sideFiles     map[string][]byte
	loaded, spent int64
}

func Load(files *fileset.Set, path string, log *diag.Log) (*File, error) {
	text, err := files.ReadFile(path)
	if err != nil {
		return nil, err
	}
	a := &File{Files: files, Path: path, Log: log, sideFiles: map[string][]byte{}, loaded: int64(len(text))}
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
	needsMeshopt := slices.Contains(a.ExtensionsRequired, ExtensionMeshoptEXT) || slices.Contains(a.ExtensionsRequired, ExtensionMeshoptKHR)
	for i := range a.Buffers {
		data, err := a.loadBuffer(i, bin, needsMeshopt)
		if err != nil {
			return nil, err
		}
		a.Data = append(a.Data, data)
	}
	if err := a.check(); err != nil {
		return nil, err
	}
	log.Progress(0.5)
	return a, nil
}

// loadBuffer returns nil for a buffer that no viewer of a meshopt file needs.
func (a *File) loadBuffer(index int, bin []byte, needsMeshopt bool) ([]byte, error) {
	def, name := &a.Buffers[index], diag.Say("buffer %d", index)
	fallback := def.Extensions.EXT.Fallback || def.Extensions.KHR.Fallback
	var data []byte
	var err error
	switch {
	case IsDataURI(def.URI):
		if data, err = a.decodeDataURI(def.URI); err != nil {
			return nil, diag.Malformed("the data URI of %s is damaged: %v", name, err)
		}
	case def.URI != "":
		names := Spellings(def.URI)
		path, found := a.Files.Find(a.Path, names...)
		if !found && fallback && needsMeshopt {
			return nil, nil
		}
		if name = diag.Say(`the buffer "%s"`, diag.File(names[0])); !found {
			a.Log.Miss(names[0])
			return nil, diag.Errorf(diag.CodeMissingFile, "%s is missing; add that file, or the folder that holds both", name)
		}
		if data, err = a.ReadSideFile(path); err != nil {
			return nil, err
		}
		a.Log.Use(path)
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
		return a.decodeDataURI(def.URI)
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
