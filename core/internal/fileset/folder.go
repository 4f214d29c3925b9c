package fileset

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// A listing has the paths of what lies directly in a folder, in name order.
type listing struct {
	files, folders []string
	brokenLinks    []string
	folderByName   map[string]string // in lower case
	err            error
}

func (l *listing) addFolder(folder string) {
	if l.folderByName == nil {
		l.folderByName = map[string]string{}
	}
	l.folders, l.folderByName[strings.ToLower(path.Base(folder))] = append(l.folders, folder), folder
}

// List returns the paths of the files directly in a folder, which may be in a zip.
func (s *Set) List(folder string) []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.list(folder).files
}

// subfolder returns the path of the folder of that name, in any letter case, directly in another.
func (s *Set) subfolder(folder, name string) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return cmp.Or(s.list(folder).folderByName[strings.ToLower(name)], path.Join(folder, name))
}

func (s *Set) list(folder string) listing {
	found, cached := s.listings[folder]
	if cached {
		return found
	}
	var entries []fs.DirEntry
	if found.err = checkDepth(folder); found.err == nil {
		entries, found.err = fs.ReadDir(s.files, folder)
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch {
		case isClutter(entry.Name()):
		case entry.IsDir():
			found.addFolder(name)
		case entry.Type().IsRegular():
			found.files = append(found.files, name)
		default:
			// Links to files count. Links to folders do not, since they may form a loop.
			if _, err := s.size(name); err == nil {
				found.files = append(found.files, name)
			} else if errors.Is(err, fs.ErrNotExist) {
				found.brokenLinks = append(found.brokenLinks, name)
			}
		}
	}
	s.listings[folder] = found
	return found
}

func checkDepth(name string) error {
	if strings.Count(name, "/") > diag.MaxPathDepth {
		return diag.OverLimit("a path lies more than the limit of %d folders deep", diag.MaxPathDepth)
	}
	return nil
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
