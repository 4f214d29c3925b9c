package read

import (
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
)

// libraries are the files that the scene's datablocks come from, the main one first.
type libraries struct {
	files    []*sdna.File
	pathOf   map[*sdna.File]string
	byPath   map[string]library
	byRecord map[sdna.Struct]library
	linked   map[sdna.Struct]sdna.Struct // by stand-in
	named    map[datablockName]sdna.Struct
	indexed  map[datablockName]bool // by the code of the type alone
	unpacked int64
}

// A library has neither a file nor an error if it was not found.
type library struct {
	*sdna.File
	err error
}

type datablockName struct {
	file *sdna.File
	name string
}

func (l *libraries) err() error {
	for _, file := range l.files[1:] {
		if err := file.Err(); err != nil {
			return diag.InFile(l.pathOf[file], err)
		}
	}
	return nil
}

// adopt makes a file's pointers into other files lead there.
func (r *reader) adopt(file *sdna.File, path string) {
	l := &r.libraries
	if l.files == nil {
		*l = libraries{
			pathOf: map[*sdna.File]string{}, byPath: map[string]library{path: {File: file}}, byRecord: map[sdna.Struct]library{},
			linked: map[sdna.Struct]sdna.Struct{}, named: map[datablockName]sdna.Struct{}, indexed: map[datablockName]bool{},
		}
	}
	l.files, l.pathOf[file], file.Link = append(l.files, file), path, r.link
	r.allowance += allowancePerByte * int(file.Size())
	if l.unpacked += file.Size(); l.unpacked > diag.MaxUnpackedBytes {
		r.fail(diag.OverLimit("with its libraries it unpacks to more than the limit of %d GiB", diag.MaxUnpackedBytes>>30))
	}
}

func (r *reader) link(standIn sdna.Struct) sdna.Struct {
	found, known := r.libraries.linked[standIn]
	if known || r.failure != nil {
		return found
	}
	record := standIn.Array("lib").At(0)
	library, name := r.libraryOf(record), diag.File(relativePath(record.Text("name")))
	if library.File != nil {
		found = r.libraries.find(library.File, standIn.FullName())
	}
	switch r.libraries.linked[standIn] = found; {
	case library.err != nil:
		r.log.WarnAbout(libraryMissing, 1, standIn.Name(), "The linked library %v cannot be read, so {} was left out: %v.", name, library.err)
	case library.File == nil:
		r.log.WarnAbout(libraryMissing, 1, standIn.Name(),
			"The linked library %v was not found, so {} was left out. Add the file, or in Blender use Object > Relations > Make Local > All.", name)
	case !found.Exists():
		r.log.WarnAbout(libraryMissing, 1, standIn.Name(), "The library %v has no {}, which was left out. In Blender, link it again.", name)
	}
	return found
}

func (l *libraries) find(file *sdna.File, name string) sdna.Struct {
	if code := (datablockName{file, name[:min(len(name), 2)]}); !l.indexed[code] {
		l.indexed[code] = true
		for _, datablock := range file.All(code.name) {
			if !datablock.IsStandIn() {
				l.named[datablockName{file, datablock.FullName()}] = datablock
			}
		}
	}
	return l.named[datablockName{file, name}]
}

func (r *reader) libraryOf(record sdna.Struct) library {
	if _, known := r.libraries.byRecord[record]; !known && record.Exists() {
		r.libraries.byRecord[record] = r.findLibrary(record)
	}
	return r.libraries.byRecord[record]
}

func (r *reader) findLibrary(record sdna.Struct) library {
	name, referrer := relativePath(record.Text("name")), r.libraries.pathOf[record.File()]
	if packed := packedBytes(record.Ref("packedfile")); packed != nil {
		return r.openLibrary(packed, referrer)
	}
	path, found := r.files.Find(referrer, name)
	if !found {
		r.log.Miss(name)
		return library{}
	}
	if _, known := r.libraries.byPath[path]; !known {
		r.log.Use(path)
		data, err := r.files.ReadFile(path)
		if r.libraries.byPath[path] = (library{err: err}); err == nil {
			r.libraries.byPath[path] = r.openLibrary(data, path)
		}
	}
	return r.libraries.byPath[path]
}

func (r *reader) openLibrary(data []byte, path string) library {
	file, err := sdna.Open(data)
	if err != nil {
		return library{err: err}
	}
	r.adopt(file, path)
	return library{File: file}
}

// relativePath drops the "//" that stands for the folder of the .blend.
func relativePath(path string) string { return strings.TrimPrefix(path, "//") }

func packedBytes(packed sdna.Struct) []byte {
	data := packed.Array("data").Bytes()
	if size := packed.Int("size"); size > 0 && size <= len(data) {
		return data[:size]
	}
	return nil
}
