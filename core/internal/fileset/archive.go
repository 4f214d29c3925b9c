package fileset

import (
	"bytes"
	"io/fs"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// OpenArchive opens a model that is a zip, such as a 3MF, for its reader alone. The set returned has the
// entries as its given files, at paths below the model's own, and reaches nothing else.
func (s *Set) OpenArchive(name string) (*Set, error) {
	data, err := s.ReadFile(name)
	if err != nil {
		return nil, err
	}
	private, budget := newSet(noFiles{}, s.zipEncoding), uint64(diag.MaxUnpackedBytes)
	private.isPrivate, private.encoding, private.givenFolders[name] = true, s.encoding, true
	entries, err := private.index(name, bytes.NewReader(data), int64(len(data)), &budget)
	for _, entry := range entries {
		private.given = append(private.given, File{Path: entry, Input: name})
	}
	return private, err
}

type noFiles struct{}

func (noFiles) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }
