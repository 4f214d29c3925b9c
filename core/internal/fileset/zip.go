package fileset

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"

	"github.com/meshferry/meshferry/core/internal/diag"
)

const (
	// Deflate cannot pack tighter, so an entry that claims more is lying about its size.
	maxDeflateRatio = 1032
	zipReadAhead    = 256 << 10
	encryptedFlag   = 1
)

type zipEntry struct {
	*zip.File
	archive     string // the outermost
	isIllegible bool
}

func (e zipEntry) size() int64 { return int64(e.UncompressedSize64) }

func (e zipEntry) open() (io.ReadCloser, error) {
	switch {
	case e.Flags&encryptedFlag != 0:
		return nil, diag.Unsupported("the zip is protected by a password; unpack it first")
	case e.Method != zip.Store && e.Method != zip.Deflate:
		return nil, diag.Unsupported("the zip uses compression method %d; unpack it first", e.Method)
	case e.UncompressedSize64/maxDeflateRatio > e.CompressedSize64:
		return nil, diag.Malformed("the zip is damaged: it gives this file more bytes than its data can hold")
	}
	content, err := e.Open()
	return content, describe(err)
}

// mount makes the files of a zip readable below the zip's own path, and returns them.
func (s *Set) mount(name string) ([]File, error) {
	if files, known := s.mounted[name]; known {
		return files, nil
	}
	size, err := s.size(name)
	if err != nil {
		return nil, describe(err)
	}
	if size > diag.MaxFileBytes {
		return nil, tooLarge(size)
	}
	budget := uint64(diag.MaxUnpackedBytes)
	entries, err := s.index(name, reopener{s.files, name}, size, &budget)
	if err != nil {
		return nil, err
	}
	var files []File
	for _, entry := range entries {
		if Extension(entry) != ".zip" {
			files = append(files, File{Path: entry})
		} else {
			files = append(files, s.mountInner(entry, &budget)...)
		}
	}
	s.mounted[name] = files
	return files, nil
}

// mountInner opens a zip in a zip, which is how asset stores ship a model's source. Deeper ones stay shut.
func (s *Set) mountInner(name string, budget *uint64) (files []File) {
	var entries []string
	data, err := s.ReadFile(name)
	if err == nil {
		entries, err = s.index(name, bytes.NewReader(data), int64(len(data)), budget)
	}
	if err != nil {
		return []File{{Path: name, Err: err}}
	}
	for _, entry := range entries {
		file := File{Path: entry}
		if Extension(entry) == ".zip" {
			file.Err = diag.Unsupported("zips are opened only two deep; unpack it first")
		}
		files = append(files, file)
	}
	return files
}

// mountAround mounts the zip that a path leads into, and tells whether the path is one of its files.
func (s *Set) mountAround(name string) bool {
	parts := segments(name)
	for end := 1; end < min(len(parts), diag.MaxPathDepth); end++ {
		if archive := path.Join(parts[:end]...); Extension(archive) == ".zip" && s.exists(archive) {
			_, err := s.mount(archive)
			return err == nil && s.archiveOf(name) != ""
		}
	}
	return false
}

// index records a zip's files and returns their paths. Their sizes come out of the budget.
func (s *Set) index(name string, content io.ReaderAt, size int64, budget *uint64) ([]string, error) {
	archive, err := zip.NewReader(content, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, diag.Malformed("it is not a zip, or it is cut short or damaged")
	}
	archive.RegisterDecompressor(zip.Deflate, inflate)
	for _, file := range archive.File {
		if file.CompressedSize64 > uint64(size) {
			return nil, diag.Malformed("the zip is damaged: %q is larger than the zip", diag.File(file.Name))
		}
		if file.UncompressedSize64 > *budget {
			return nil, diag.OverLimit("the zip unpacks to more than the limit of 2 GiB")
		}
		*budget -= file.UncompressedSize64
		if err := checkDepth(asPath(entryName(file, s.zipEncoding))); err != nil {
			return nil, err
		}
	}

	s.zips[name] = true
	outermost := cmp.Or(s.archiveOf(name), name)
	var entries []string
	for _, file := range archive.File {
		stated := entryName(file, s.zipEncoding)
		inside, ok := entryPath(file, stated)
		if !ok || !s.isPrivate && slices.ContainsFunc(segments(inside), isClutter) {
			continue
		}
		entry := path.Join(name, inside)
		if _, repeated := s.zipped[entry]; repeated {
			entry = fmt.Sprintf("%s~%d%s", strings.TrimSuffix(entry, path.Ext(entry)), len(entries), path.Ext(entry))
		}
		s.zipped[entry] = zipEntry{file, outermost, !utf8.ValidString(stated)}
		if s.zipped[entry].isIllegible {
			s.illegible[outermost] = append(s.illegible[outermost], inside)
		}
		entries = append(entries, entry)
	}
	slices.Sort(entries)
	for _, entry := range entries {
		s.addToListings(name, entry)
	}
	return entries, nil
}

// addToListings lists an entry in its folder, and each new folder in the one above, up to the zip itself.
func (s *Set) addToListings(archive, entry string) {
	folder := path.Dir(entry)
	found, known := s.listings[folder]
	found.files = append(found.files, entry)
	s.listings[folder] = found
	for ; !known && folder != archive; folder = path.Dir(folder) {
		found, known = s.listings[path.Dir(folder)]
		found.addFolder(folder)
		s.listings[path.Dir(folder)] = found
	}
}

func inflate(packed io.Reader) io.ReadCloser {
	readAhead := int64(zipReadAhead)
	if section, ok := packed.(*io.SectionReader); ok {
		readAhead = min(readAhead, section.Size())
	}
	return flate.NewReader(bufio.NewReaderSize(packed, int(readAhead)))
}

// A reopener opens its file for each read, so that a Set holds nothing that would need closing.
type reopener struct {
	files fs.FS
	name  string
}

func (r reopener) ReadAt(p []byte, offset int64) (int, error) {
	file, err := r.files.Open(r.name)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if random, ok := file.(io.ReaderAt); ok {
		return random.ReadAt(p, offset)
	}
	if _, err := io.CopyN(io.Discard, file, offset); err != nil {
		return 0, err
	}
	n, err := io.ReadFull(file, p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return n, err
}
