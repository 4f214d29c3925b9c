package document

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// BuffersInUse tells for each buffer whether a view takes its bytes from it.
func (a *File) BuffersInUse() []bool {
	used := make([]bool, len(a.Buffers))
	mark := func(buffer Ref) {
		if buffer.Set() && buffer.Index() < len(used) {
			used[buffer.Index()] = true
		}
	}
	for i := range a.BufferViews {
		compressed, _ := a.BufferViews[i].Compressed()
		if compressed != nil {
			mark(compressed.Buffer)
		}
		if compressed == nil || !a.Decompressed {
			mark(a.BufferViews[i].Buffer)
		}
	}
	return used
}

// InSideFile tells whether the buffer's bytes come from another file than the model.
func (b *Buffer) InSideFile() bool { return b.URI != "" && !IsDataURI(b.URI) }

// IsFallback tells whether the buffer is only for viewers that cannot decode meshopt.
func (b *Buffer) IsFallback() bool { return b.Extensions.EXT.Fallback || b.Extensions.KHR.Fallback }

// loadBuffers leaves alone those that no view uses, since a model may name any file as a buffer.
func (a *File) loadBuffers(bin []byte) (err error) {
	needsMeshopt := slices.Contains(a.ExtensionsRequired, ExtensionMeshoptEXT) || slices.Contains(a.ExtensionsRequired, ExtensionMeshoptKHR)
	a.Data = make([][]byte, len(a.Buffers))
	for i, used := range a.BuffersInUse() {
		switch def := &a.Buffers[i]; {
		case used || i == 0 && bin != nil && def.URI == "":
			if a.Data[i], err = a.loadBuffer(i, bin, needsMeshopt); err != nil {
				return err
			}
		case def.IsFallback():
		case def.InSideFile():
			a.Log.WarnAbout("unused-dropped", 1, Excerpt(Spellings(def.URI)[0]), "Nothing in the model uses the buffer {}, so it was not read.")
		case def.URI != "":
			a.Log.Warn("unused-dropped", 1, "Buffers that nothing in the model uses were left out.")
		}
	}
	return nil
}

// loadBuffer returns nil for a buffer that no viewer of a meshopt file needs.
func (a *File) loadBuffer(index int, bin []byte, needsMeshopt bool) ([]byte, error) {
	def, name := &a.Buffers[index], diag.Say("buffer %d", index)
	fallback := def.IsFallback()
	var data []byte
	var err error
	switch {
	case IsDataURI(def.URI):
		if data, err = a.decodeDataURI(def.URI); err != nil {
			return nil, diag.Malformed("the data URI of %s is damaged: %v", name, err)
		}
	case def.URI != "":
		names := Spellings(def.URI)
		var path string
		if path, err = a.Files.FindBuffer(a.Path, names...); err != nil {
			return nil, err
		}
		found := path != ""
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
