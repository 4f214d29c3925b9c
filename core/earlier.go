package core

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/obj"
	"github.com/meshferry/meshferry/core/internal/format/ply"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/frame"
)

// So much of a material library or a PLY file is searched for the names of its images.
const longestImageList = 256 << 10

// withoutEarlierResults lists the files given, but for those in folders that meshferry made of a model beside them.
// A run with another format would otherwise convert both, and name the results apart.
func (b *Batch) withoutEarlierResults() []fileset.File {
	type name struct{ folder, stem string }
	given, models := b.files.Given(), map[name][]string{}
	for _, file := range given {
		if model := frame.Namesake(file.Path); readerByExtension(model) != nil || model != file.Path {
			folder, stem := path.Dir(model), fileset.SafeName(fileset.Stem(model))
			// Two sources of one name give results that end in their extensions.
			for _, ending := range []string{"", "_" + fileset.Extension(model)[1:]} {
				models[name{folder, stem + ending}] = append(models[name{folder, stem + ending}], file.Path)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(given), func(file fileset.File) bool {
		folder, stem := path.Dir(file.Path), fileset.Stem(file.Path)
		wanted, _, _ := strings.Cut(stem, "_converted")
		others := slices.DeleteFunc(slices.Concat(models[name{folder, stem}], models[name{folder, wanted}]),
			func(other string) bool { return other == file.Path })
		if file.Named() || len(others) == 0 || !b.isResult(file.Path) {
			return false
		}
		sources := slices.DeleteFunc(slices.Clone(others), b.isResult)
		if !isGLTF(file.Path) {
			return len(sources) > 0 || slices.ContainsFunc(others, isGLTF)
		}
		// Beside an export, a glTF is a model of its own, and programs rely on the names that the two get.
		return len(sources) > 0 && !slices.ContainsFunc(sources, isExport)
	})
}

func isGLTF(file string) bool { return readerByExtension(file) == readerByExtension(".glb") }

func isExport(file string) bool {
	known := readerByExtension(file)
	return known != nil && known.rank == exported
}

func (b *Batch) isResult(file string) bool {
	at := slices.IndexFunc(writers, func(w writer) bool { return w.isOwn != nil && w.extension == fileset.Extension(file) })
	if at < 0 {
		return false
	}
	head, _, err := b.files.Head(file, headSize)
	return err == nil && writers[at].isOwn(head)
}

// withoutResultImages removes the images that meshferry wrote beside an OBJ or PLY file. A later run would take
// them for further textures of a model that names none.
func (b *Batch) withoutResultImages(images []string) []string {
	return slices.DeleteFunc(slices.Clone(images), func(image string) bool {
		name := path.Base(image)
		// Its name starts with the model's, in which spaces have become underscores.
		for end, char := range name {
			if char != '_' {
				continue
			}
			for _, owner := range []string{name[:end] + ".mtl", name[:end] + ".ply", strings.ReplaceAll(name[:end], "_", " ") + ".ply"} {
				head, _, err := b.files.Head(path.Join(path.Dir(image), owner), longestImageList)
				if err == nil && (obj.IsOwn(head) || ply.IsOwn(head)) && bytes.Contains(head, []byte(" "+name+"\n")) {
					return true
				}
			}
		}
		return false
	})
}
