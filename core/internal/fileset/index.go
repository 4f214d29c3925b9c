package fileset

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/meshferry/meshferry/core/internal/base/codepage"
)

// Up to so many namesakes are simply all ranked.
const fewNamesakes = 8

// An index finds files by their folded stem, in a time that does not grow with the number of namesakes.
type index struct {
	byStem  map[string][]string
	fitting map[[2]string]*group // by stem and wanted extension
}

func newIndex(files ...string) *index {
	x := &index{map[string][]string{}, map[[2]string]*group{}}
	x.add(files...)
	return x
}

func (x *index) add(files ...string) {
	for _, file := range files {
		key := fold(Stem(file))
		x.byStem[key] = append(x.byStem[key], file)
	}
}

// fold makes names equal that differ in letter case, or in how macOS spells accents.
func fold(name string) string { return strings.ToLower(norm.NFC.String(codepage.Escape(name))) }

// shortlist returns a few files, among which is the one that rankMatch likes best for a name.
func (x *index) shortlist(name, referrer string) []string {
	key := [2]string{fold(Stem(name)), Extension(name)}
	if len(x.byStem[key[0]]) == 0 {
		return nil
	}
	g := x.fitting[key]
	if g == nil {
		g = &group{files: slices.DeleteFunc(slices.Clone(x.byStem[key[0]]), func(file string) bool { return !fits(file, name) })}
		x.fitting[key] = g
	}
	named := segments(path.Dir(name))
	for i, folder := range slices.Backward(named) {
		next := g.with(i-len(named), fold(folder))
		if next == nil {
			break
		}
		g = next
	}
	for place, folder := range segments(path.Dir(referrer)) {
		next := g.with(place, folder)
		if next == nil {
			break
		}
		g = next
	}
	return append(g.best(name), g.with(-1, mediaFolder(referrer)).best(name)...)
}

// A group is namesakes whose folders agree in some places. It is divided further when a search needs that.
type group struct {
	files  []string
	parts  map[int]map[string]*group // by a place in the path, then by the folder there
	bestBy map[string]string         // by the name wanted
}

// with returns those that have a folder in a place, or nil. A negative place counts from the file, and is folded.
func (g *group) with(place int, folder string) *group {
	if len(g.files) <= fewNamesakes {
		return nil
	}
	if g.parts == nil {
		g.parts = map[int]map[string]*group{}
	}
	if g.parts[place] == nil {
		parts := map[string]*group{}
		for _, file := range g.files {
			var key string
			switch folders := segments(path.Dir(file)); {
			case place >= len(folders) || -place > len(folders):
				continue
			case place < 0:
				key = fold(folders[len(folders)+place])
			default:
				key = folders[place]
			}
			if parts[key] == nil {
				parts[key] = &group{}
			}
			parts[key].files = append(parts[key].files, file)
		}
		g.parts[place] = parts
	}
	return g.parts[place][folder]
}

// best returns all of a small group, and of a large one the file that wins when folders do not count.
func (g *group) best(name string) []string {
	if g == nil {
		return nil
	}
	if len(g.files) <= fewNamesakes {
		return slices.Clip(g.files)
	}
	if g.bestBy == nil {
		g.bestBy = map[string]string{}
	}
	base := path.Base(name)
	if g.bestBy[base] == "" {
		var best match
		for _, file := range g.files {
			best.consider(file, base, "")
		}
		g.bestBy[base] = best.file
	}
	return []string{g.bestBy[base]}
}
