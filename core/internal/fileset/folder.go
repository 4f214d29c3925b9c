package fileset

import (
	"io/fs"
	"path"
	"strings"
)

// A listing has the paths of what lies directly in a folder, in name order.
type listing struct {
	files, folders []string
	err            error
}

// List returns the paths of the files directly in a folder, which may be in a zip.
func (s *Set) List(folder string) []string {
	if files, ok := s.zipLists[folder]; ok {
		return files
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.list(folder).files
}

// Subfolder returns the path of the folder of that name, in any letter case, directly in another.
func (s *Set) Subfolder(folder, name string) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, subfolder := range s.list(folder).folders {
		if strings.EqualFold(path.Base(subfolder), name) {
			return subfolder
		}
	}
	return path.Join(folder, name)
}

func (s *Set) list(folder string) listing {
	found, cached := s.listings[folder]
	if cached {
		return found
	}
	var entries []fs.DirEntry
	entries, found.err = fs.ReadDir(s.files, folder)
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch {
		case isClutter(entry.Name()):
		case entry.IsDir():
			found.folders = append(found.folders, name)
		case entry.Type().IsRegular():
			found.files = append(found.files, name)
		default:
			// Links to files count. Links to folders do not, since they may form a loop.
			if _, err := s.size(name); err == nil {
				found.files = append(found.files, name)
			}
		}
	}
	s.listings[folder] = found
	return found
}

// walk visits a folder and those below it, nearest first, until visit returns false.
func (s *Set) walk(root string, visit func(folder string, found listing) bool) {
	for pending := []string{root}; len(pending) > 0; pending = pending[1:] {
		found := s.list(pending[0])
		if !visit(pending[0], found) {
			return
		}
		pending = append(pending, found.folders...)
	}
}

// isClutter tells the hidden files of version control and of macOS, whose "._model.fbx" is no model.
func isClutter(name string) bool {
	return strings.HasPrefix(name, ".") || name == "__MACOSX"
}
