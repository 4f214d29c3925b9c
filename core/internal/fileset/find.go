package fileset

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/meshferry/meshferry/core/internal/base/codepage"
)

// A model in a home folder must not start a search of the whole disk.
const maxSearched = 50000

// Models often name a Photoshop file, which cannot be decoded, so its export is preferred.
const photoshop = ".psd"

// Find returns the image, material library or further model that `referrer` means by any of the names, which are
// paths as it spells them. A relative path that exists wins. Otherwise the file of that name, among those given and
// those beside and below the referrer, with the longest matching path wins; an image may have another extension.
// An absolute path or a URL is only ever matched in this way, never opened. A file that is out of the model's reach
// is not found, and gets a warning.
func (s *Set) Find(referrer string, names ...string) (string, bool) {
	file, err := s.find(referrer, names, func(file string) bool {
		return IsImage(file) || Extension(file) == ".mtl" || Extension(file) == Extension(referrer)
	})
	if err != nil && s.log != nil {
		s.log.Warn("outside-refused", 1, "A side file was not read: %v.", err)
	}
	return file, file != ""
}

// FindBuffer is Find for a file whose bytes go into the output as they are. One that is missing gives "" and no error.
func (s *Set) FindBuffer(referrer string, names ...string) (string, error) {
	return s.find(referrer, names, func(file string) bool { return slices.Contains(bufferExtensions, Extension(file)) })
}

// find takes a file from outside the model's folders only if its name shows that it is a side file.
func (s *Set) find(referrer string, names []string, isSideFile func(string) bool) (string, error) {
	var wanted []string
	var refusal error
	for _, name := range names {
		if !utf8.ValidString(name) {
			name = codepage.Spell(s.encoding, name)
		}
		if name = asPath(name); name == "" {
			continue
		}
		if exact := path.Join(path.Dir(referrer), name); isRelative(name) && Extension(name) != photoshop && s.exists(exact) {
			if refusal = s.reach(referrer, exact, isSideFile); refusal == nil {
				return exact, nil
			}
		}
		wanted = append(wanted, name)
	}
	var best match
	for _, name := range wanted {
		for _, candidate := range s.namesakes(referrer, name) {
			best.consider(candidate, name, referrer)
		}
	}
	if best.file != "" {
		if refusal = s.reach(referrer, best.file, isSideFile); refusal == nil {
			return best.file, nil
		}
	}
	return "", refusal
}

func (s *Set) exists(file string) bool {
	_, err := s.size(file)
	return err == nil
}

func isRelative(name string) bool { return !path.IsAbs(name) && !strings.Contains(name, ":") }

// namesakes lists the best files within reach of the referrer that have the name's stem.
func (s *Set) namesakes(referrer, name string) []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.givenBy == nil {
		s.givenBy = newIndex()
		for _, file := range s.given {
			if file.Err == nil {
				s.givenBy.add(file.Path)
			}
		}
	}
	found, folder := s.givenBy.shortlist(name, referrer), path.Dir(referrer)
	if archive := s.archiveOf(referrer); archive != "" && s.givenFolders[archive] {
		return found
	}
	if !s.givenFolders[folder] {
		found = append(found, s.below(folder).shortlist(name, referrer)...)
	}
	if named := path.Join(folder, path.Dir(name)); isRelative(name) && strings.HasPrefix(name, "../") {
		if s.indexIn[named] == nil {
			s.indexIn[named] = newIndex(s.list(named).files...)
		}
		found = append(found, s.indexIn[named].shortlist(name, referrer)...)
	}
	return found
}

func (s *Set) below(folder string) *index {
	if s.indexBelow[folder] == nil {
		all, searched := newIndex(), 0
		s.walk(folder, func(_ string, found listing) bool {
			all.add(found.files...)
			searched += len(found.files) + len(found.folders)
			return searched < maxSearched
		})
		s.indexBelow[folder] = all
	}
	return s.indexBelow[folder]
}

// fits allows another extension for images only: a model often names the .psd or .tga that shipped as .png.
func fits(candidate, name string) bool {
	extension := Extension(name)
	return Extension(candidate) == extension || IsImage(candidate) && !slices.Contains(bufferExtensions, extension) && extension != ".mtl"
}

// A match is the best file so far for a name.
type match struct {
	file string
	rank []int
}

func (m *match) consider(candidate, name, referrer string) {
	rank := rankMatch(candidate, name, referrer)
	if order := slices.Compare(rank, m.rank); order > 0 || order == 0 && candidate < m.file {
		*m = match{candidate, rank}
	}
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
		count(fold(path.Base(path.Dir(candidate))) == mediaFolder(referrer)),
		-len(has),
		count(path.Base(candidate) == path.Base(name)),
		-ImageRank(candidate),
	}
}

// mediaFolder is where Autodesk's programs unpack the images of an FBX file.
func mediaFolder(model string) string { return fold(Stem(model) + ".fbm") }

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
