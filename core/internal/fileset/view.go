package fileset

import (
	"bytes"
	"io"
	"path"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/codepage"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// A view is what a Set knows of the conversion that uses it.
type view struct {
	homes    map[string]bool // the folders of its sources, without links
	encoding string
	log      *diag.Log
}

// For returns the same files for one conversion. The encoding is a legacy one, or empty.
func (s *Set) For(sources []string, encoding string, log *diag.Log) *Set {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	v := view{map[string]bool{}, encoding, log}
	for _, source := range sources {
		if s.archiveOf(source) == "" {
			v.homes[s.resolve(path.Dir(source))] = true
		}
	}
	return &Set{s.contents, v}
}

var byteOrderMarks = []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}

// OpenText is Open for a file that is all text. It decodes the stated encoding, which a byte order mark overrides.
func (s *Set) OpenText(name string) (io.ReadCloser, int64, error) {
	if s.encoding == "" {
		return s.Open(name)
	}
	text, err := s.ReadFile(name)
	if err == nil && !slices.ContainsFunc(byteOrderMarks, func(mark string) bool { return bytes.HasPrefix(text, []byte(mark)) }) {
		text, err = codepage.Decode(s.encoding, text)
	}
	return io.NopCloser(bytes.NewReader(text)), int64(len(text)), err
}
