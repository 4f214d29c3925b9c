// Package fileset is the files of one batch: it expands folders, mounts zips as folders, applies the size
// limits, and finds the side files that a model names.
package fileset

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// File is one file among the inputs.
type File struct {
	Path string
	// Input is the input that it came from: the file itself, a folder or a zip.
	Input string
	// Err says why a file, folder or zip cannot be read.
	Err error
	// IsBrokenLink is set for a link in a folder that leads to no file.
	IsBrokenLink bool
}

// Named tells whether the file was an input itself.
func (f File) Named() bool { return f.Path == f.Input }

// Set is safe for concurrent use.
type Set struct {
	*contents
	view
}

type contents struct {
	files        fs.FS
	given        []File
	isGiven      map[string]bool
	named        map[string]bool // the inputs
	givenFolders map[string]bool // all whose files are given
	base         []string        // the folders that all inputs lie in

	zipEncoding string
	zipped      map[string]zipEntry
	zips        map[string]bool
	mounted     map[string][]File   // by outermost zip
	isPrivate   bool                // a format's own archive, whose hidden files count
	illegible   map[string][]string // by outermost zip

	mutex               sync.Mutex
	listings            map[string]listing
	links               map[string]string // empty for what is no link
	roots               map[string]bool   // the folders among the inputs, without links
	indexBelow, indexIn map[string]*index // by folder
	givenBy             *index
	shares              map[string]Shares // of a folder's images among its models of one kind
}

// New expands the inputs, which are paths of files, folders and zips. No input means the root.
func New(files fs.FS, inputs ...string) *Set { return NewWithZipEncoding(files, "", inputs...) }

// NewWithZipEncoding is New for zips whose names are in a legacy encoding.
func NewWithZipEncoding(files fs.FS, encoding string, inputs ...string) *Set {
	s := newSet(files, encoding)
	if len(inputs) == 0 {
		inputs = []string{"."}
	}
	for i, input := range inputs {
		input, before := path.Clean(input), len(s.given)
		s.named[input] = true
		folder := segments(s.addInput(input))
		for at := before; at < len(s.given); at++ {
			s.given[at].Input = input
		}
		if i == 0 {
			s.base = folder
		}
		s.base = s.base[:sharedStart(s.base, folder)]
	}
	return s
}

func newSet(files fs.FS, zipEncoding string) *Set {
	return &Set{contents: &contents{
		files: files, isGiven: map[string]bool{}, named: map[string]bool{}, givenFolders: map[string]bool{},
		zipEncoding: zipEncoding, zipped: map[string]zipEntry{}, zips: map[string]bool{},
		mounted: map[string][]File{}, illegible: map[string][]string{},
		listings: map[string]listing{}, links: map[string]string{}, shares: map[string]Shares{},
		indexBelow: map[string]*index{}, indexIn: map[string]*index{},
	}}
}

// addInput returns the folder that the input is, or else lies in.
func (s *Set) addInput(input string) string {
	info, err := fs.Stat(s.files, input)
	if err != nil && s.mountAround(input) {
		s.add(File{Path: input})
		return path.Dir(input)
	}
	if err != nil || !info.IsDir() {
		s.add(File{Path: input, Err: describe(err)})
		if s.zips[input] {
			return input
		}
		return path.Dir(input)
	}
	s.walk(input, func(folder string, found listing) bool {
		s.givenFolders[folder] = true
		if found.err != nil {
			s.add(File{Path: folder, Err: describe(found.err)})
		}
		for _, link := range found.brokenLinks {
			s.add(File{Path: link, Err: diag.Errorf(diag.CodeMissingFile, "it is a link to a file that does not exist"), IsBrokenLink: true})
		}
		for _, file := range found.files {
			s.add(File{Path: file})
		}
		return true
	})
	return input
}

func (s *Set) add(file File) {
	if s.isGiven[file.Path] {
		return
	}
	s.isGiven[file.Path] = true
	if file.Err == nil && Extension(file.Path) == ".zip" && s.archiveOf(file.Path) == "" {
		var entries []File
		if entries, file.Err = s.mount(file.Path); file.Err == nil {
			s.givenFolders[file.Path] = true
			for _, entry := range entries {
				s.add(entry)
			}
			return
		}
	}
	s.given = append(s.given, file)
}

// Given lists the inputs' files, with folders and zips expanded.
func (s *Set) Given() []File { return s.given }

// OutputFolder returns where a file lies below the folder that all inputs share, as a safe relative path.
// A zip counts as a folder without its extension.
func (s *Set) OutputFolder(file string) string {
	parts := segments(path.Dir(file))
	var safe []string
	for i := sharedStart(s.base, parts); i < len(parts); i++ {
		name := parts[i]
		if s.zips[path.Join(parts[:i+1]...)] {
			name = Stem(name)
		}
		if name != ".." && name != "/" {
			safe = append(safe, SafeName(name))
		}
	}
	return path.Join(safe...)
}

// Open returns a file's content and size.
func (s *Set) Open(name string) (io.ReadCloser, int64, error) {
	size, err := s.size(name)
	if err != nil {
		return nil, 0, describe(err)
	}
	if size > diag.MaxFileBytes {
		return nil, 0, tooLarge(size)
	}
	if entry, ok := s.zipped[name]; ok {
		content, err := entry.open()
		return content, size, err
	}
	content, err := s.files.Open(name)
	return content, size, describe(err)
}

func tooLarge(size int64) error {
	return diag.OverLimit("the file has %d bytes, and the limit for one file is 1 GiB (%d bytes)", size, diag.MaxFileBytes)
}

// ReadFile returns all of a file.
func (s *Set) ReadFile(name string) ([]byte, error) {
	content, size, err := s.Open(name)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	data := make([]byte, size)
	if _, err := io.ReadFull(content, data); err != nil {
		return nil, describe(err)
	}
	// A zip entry's checksum is tested only on reading past its end.
	if _, err := content.Read(make([]byte, 1)); err != nil && !errors.Is(err, io.EOF) {
		return nil, describe(err)
	}
	return data, nil
}

// Head returns up to `limit` bytes from the start of a file, and the file's size.
func (s *Set) Head(name string, limit int64) ([]byte, int64, error) {
	content, size, err := s.Open(name)
	if err != nil {
		return nil, 0, err
	}
	defer content.Close()
	head := make([]byte, min(size, limit))
	_, err = io.ReadFull(content, head)
	return head, size, describe(err)
}

func (s *Set) size(name string) (int64, error) {
	if entry, ok := s.zipped[name]; ok {
		return entry.size(), nil
	}
	info, err := fs.Stat(s.files, name)
	if err != nil {
		return 0, err
	}
	// A device or a pipe could be read for ever.
	if !info.Mode().IsRegular() {
		return 0, diag.Errorf(diag.CodeUnreadable, "cannot be read: it is not a regular file")
	}
	return info.Size(), nil
}

// describe gives a file system's error a code, and drops the path from it, which the caller adds.
func describe(err error) error {
	if _, isDescribed := errors.AsType[*diag.Error](err); err == nil || isDescribed {
		return err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return diag.Errorf(diag.CodeMissingFile, "there is no such file or folder")
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return diag.Errorf(diag.CodeUnreadable, "cannot be read: %v", err)
}

// segments splits a clean path. An absolute one starts with "/", and "." has none.
func segments(name string) []string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '/' })
	if name == "." {
		return nil
	}
	if path.IsAbs(name) {
		return append([]string{"/"}, parts...)
	}
	return parts
}

func sharedStart(a, b []string) int {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return shared
}
