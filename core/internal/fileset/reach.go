package fileset

// A model from a stranger can name any path, and the output is then published. This file decides what it may take.

import (
	"io/fs"
	"path"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// Systems give up on a chain of links at about this length.
const maxLinks = 40

var bufferExtensions = []string{".bin", ".glbin", ".glbuf"}

// reach refuses a file that the referrer may not take.
func (s *Set) reach(referrer, file string, isSideFile func(string) bool) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.named[file] {
		return nil
	}
	archive, home := s.archiveOf(referrer), s.archiveOf(file)
	if archive != "" && home == archive {
		return nil
	}
	target := file
	if home == "" {
		target = s.resolve(file)
	}
	isInside := home != "" || s.liesInside(target, referrer)
	switch {
	case archive != "" && (!isInside || !isSideFile(target) || slices.Contains(bufferExtensions, Extension(target))):
		return diag.Errorf(diag.CodeMissingFile, "%q lies outside the model's archive, and is read only if it is given as an input too", diag.File(target))
	case !isInside && !isSideFile(target):
		return diag.Errorf(diag.CodeMissingFile, "%q lies outside the model's folder and is not named like a side file "+
			"(an image, .mtl, .bin, .glbin or .glbuf), so it is read only if it is given as an input too", diag.File(target))
	}
	return nil
}

// archiveOf returns the outermost zip that a file is in, if any.
func (s *Set) archiveOf(file string) string { return s.zipped[file].archive }

// liesInside tells whether a path without links is, and not hidden, in the model's folders or those given.
func (s *Set) liesInside(file, referrer string) bool {
	if s.roots == nil {
		s.roots = map[string]bool{}
		for input := range s.named {
			if s.givenFolders[input] {
				s.roots[s.resolve(input)] = true
			}
		}
	}
	homes := s.homes
	if homes == nil {
		homes = map[string]bool{s.resolve(path.Dir(referrer)): true}
	}
	for !isClutter(path.Base(file)) && file != "/" {
		if file = path.Dir(file); s.roots[file] || homes[file] {
			return true
		}
	}
	return false
}

// resolve follows the links in a path, as far as the file system shows them.
func (s *Set) resolve(name string) string {
	resolved, pending := ".", segments(name)
	if path.IsAbs(name) {
		resolved = "/"
	}
	for links := 0; len(pending) > 0; {
		next := path.Join(resolved, pending[0])
		pending = pending[1:]
		target, known := s.links[next]
		if !known {
			target, _ = fs.ReadLink(s.files, next) // It fails for all but a link.
			s.links[next] = target
		}
		if target == "" || links == maxLinks {
			resolved = next
			continue
		}
		if links++; path.IsAbs(target) {
			resolved = "/"
		}
		pending = slices.Concat(segments(target), pending)
	}
	return resolved
}

// Outside returns where a file really is, if that is outside the model's folders and the inputs.
func (s *Set) Outside(file string) (target string, isOutside bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.named[file] || s.archiveOf(file) != "" {
		return "", false
	}
	target = s.resolve(file)
	return target, !s.liesInside(target, file)
}
