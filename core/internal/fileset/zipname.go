package fileset

import (
	"archive/zip"
	"encoding/binary"
	"hash/crc32"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/meshferry/meshferry/core/internal/base/codepage"
)

const (
	utf8Flag         = 0x800
	unicodePathField = 0x7075
)

// entryName returns an entry's name as the zip states it, or as the stated encoding gives it.
func entryName(file *zip.File, encoding string) string {
	if name := unicodePath(file); name != "" {
		return name
	}
	if encoding == "" || file.Flags&utf8Flag != 0 {
		return file.Name
	}
	return codepage.Spell(encoding, file.Name)
}

// unicodePath reads Info-ZIP's extra field: version 1, the checksum of the name that it stands for, and UTF-8.
func unicodePath(file *zip.File) string {
	for extra := file.Extra; len(extra) >= 4; {
		end := min(4+int(binary.LittleEndian.Uint16(extra[2:])), len(extra))
		field := extra[4:end]
		if binary.LittleEndian.Uint16(extra) == unicodePathField && len(field) > 5 && field[0] == 1 && utf8.Valid(field[5:]) &&
			binary.LittleEndian.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(file.Name)) {
			return string(field[5:])
		}
		extra = extra[end:]
	}
	return ""
}

// entryPath returns a path that cannot lead out of the zip, or false for folders and links.
func entryPath(file *zip.File, name string) (string, bool) {
	name = asPath(name)
	inside := path.Clean("/" + name)[1:]
	return inside, inside != "" && !strings.HasSuffix(name, "/") && file.Mode().IsRegular()
}

// IllegibleBeside returns the entries whose names are not UTF-8 in the zip that holds a file.
func (s *Set) IllegibleBeside(file string) []string { return s.illegible[s.archiveOf(file)] }

// IsIllegible tells whether a file is such an entry.
func (s *Set) IsIllegible(file string) bool { return s.zipped[file].isIllegible }
