package fileset

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A model in a home folder must not start a search of the whole disk.
const maxSearched = 50000

// Models often name a Photoshop file, which cannot be decoded, so its export is preferred.
const photoshop = ".psd"

// An index lists files by their folded stem.
type index map[string][]string

func (x index) add(files ...string) {
	for _, file := range files {
		key := fold(Stem(file))
		x[key] = append(x[key], file)
	}
}

// fold makes names equal that differ in letter case, or in how macOS spells accents.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// Find returns the file that `referrer` means by any of the names, which are paths as it spells them.
// A relative path that exists wins. Otherwise the file of that name, among those given and those beside
// and below the referrer, with the longest matching path wins; an image may have another extension.
// An absolute path or a URL is only ever matched in this way, never opened.
func (s *Set) Find(referrer string, names ...string) (string, bool) {
	folder := path.Dir(referrer)
	var wanted []string
	for _, name := range names {
		if name = asPath(name); name == "" {
			continue
		}
		if exact := path.Join(folder, name); isRelative(name) && Extension(name) != photoshop {
			if _, err := s.size(exact); err == nil {
				return exact, true
			}
		}
		wanted = append(wanted, name)
	}

	var best string
	var bestRank []int
	for _, name := range wanted {
		for _, candidate := range s.namesakes(folder, name) {
			if !fits(candidate, name) {
				continue
			}
			rank := rankMatch(candidate, name, referrer)
			if order := slices.Compare(rank, bestRank); order > 0 || order == 0 && candidate < best {
				best, bestRank = candidate, rank
			}
		}
	}
	return best, best != ""
}

func isRelative(name string) bool { return !path.IsAbs(name) && !strings.Contains(name, ":") }

// namesakes lists the files within reach of a folder that have the name's stem.
func (s *Set) namesakes(folder, name string) []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.givenBy == nil {
		s.givenBy = index{}
		for _, file := range s.given {
			s.givenBy.add(file.Path)
		}
	}
	key := fold(Stem(name))
	found := slices.Concat(s.givenBy[key], s.below(folder)[key])
	if named := path.Join(folder, path.Dir(name)); isRelative(name) && strings.HasPrefix(name, "../") {
		beside := index{}
		beside.add(s.list(named).files...)
		found = append(found, beside[key]...)
	}
	return found
}

func (s *Set) below(folder string) index {
	if s.indexes[folder] == nil {
		all, searched := index{}, 0
		s.walk(folder, func(_ string, found listing) bool {
			all.add(found.files...)
			searched += len(found.files) + len(found.folders)
			return searched < maxSearched
		})
		s.indexes[folder] = all
	}
	return s.indexes[folder]
}

// fits allows another extension for images only: a model often names the .psd or .tga that shipped as .png.
func fits(candidate, name string) bool {
	extension := Extension(name)
	return Extension(candidate) == extension || IsImage(candidate) && extension != ".bin" && extension != ".mtl"
}

// rankMatch returns what speaks for a candidate, weightiest first.
func rankMatch(candidate, name, referrer string) []int {
	has, wants := segments(path.Dir(candidate)), segments(path.Dir(name))
	matching := 0
	for matching < min(len(has), len(wants)) && fold(has[len(has)-1-matching]) == fold(wants[len(wants)-1-matching]) {
		matching++
	}
	return []int{
		matching,
		sharedStart(has, segments(path.Dir(referrer))),
		count(Extension(candidate) != photoshop),
		count(Extension(candidate) == Extension(name)),
		count(fold(path.Base(path.Dir(candidate))) == fold(Stem(referrer)+".fbm")),
		-len(has),
		count(path.Base(candidate) == path.Base(name)),
		-ImageRank(candidate),
	}
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
