package core

import (
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/fileset"
)

// withoutEarlierResults lists the files given, but for those in folders that meshferry made of a model beside them.
// A run with another format would otherwise convert both, and name the results apart.
func (b *Batch) withoutEarlierResults() []fileset.File {
	type name struct{ folder, stem string }
	given, models := b.files.Given(), map[name][]string{}
	for _, file := range given {
		if readerByExtension(file.Path) != nil {
			folder, stem := path.Dir(file.Path), fileset.SafeName(fileset.Stem(file.Path))
			// Two sources of one name give results that end in their extensions.
			for _, ending := range []string{"", "_" + fileset.Extension(file.Path)[1:]} {
				models[name{folder, stem + ending}] = append(models[name{folder, stem + ending}], file.Path)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(given), func(file fileset.File) bool {
		folder, stem := path.Dir(file.Path), fileset.Stem(file.Path)
		wanted, _, _ := strings.Cut(stem, "_converted")
		others := slices.DeleteFunc(slices.Concat(models[name{folder, stem}], models[name{folder, wanted}]),
			func(other string) bool { return other == file.Path })
		return !file.Named() && len(others) > 0 && b.isResult(file.Path) &&
			slices.ContainsFunc(others, func(other string) bool { return !b.isResult(other) })
	})
}

func (b *Batch) isResult(file string) bool {
	at := slices.IndexFunc(writers, func(w writer) bool { return w.isOwn != nil && w.extension == fileset.Extension(file) })
	if at < 0 {
		return false
	}
	head, _, err := b.files.Head(file, headSize)
	return err == nil && writers[at].isOwn(head)
}
