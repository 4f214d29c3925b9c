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
	byPath   map[string]*sdna.File
	byRecord map[sdna.Struct]*sdna.File // nil where it cannot be had
	named    map[datablockName]sdna.Struct
	indexed  map[datablockName]bool // by the code of the type alone
	unpacked int64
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
			pathOf: map[*sdna.File]string{}, byPath: map[string]*sdna.File{path: file}, byRecord: map[sdna.Struct]*sdna.File{},
			named: map[datablockName]sdna.Struct{}, indexed: map[datablockName]bool{},
		}
	}
	l.files, l.pathOf[file], file.Link = append(l.files, file), path, r.link
	r.allowance += allowancePerByte * int(file.Size())
	if l.unpacked += file.Size(); l.unpacked > diag.MaxUnpackedBytes {
		r.fail(diag.OverLimit("with its libraries it unpacks to more than the limit of %d GiB", diag.MaxUnpackedBytes>>30))
	}
}

func (r *reader) link(standIn sdna.Struct) sdna.Struct {
	record := standIn.Array("lib").At(0)
	library := r.libraryOf(record)
	if library == nil {
		return sdna.Struct{}
	}
	found := r.libraries.find(library, standIn.FullName())
	if !found.Exists() {
		r.log.WarnAbout(libraryMissing, 1, standIn.Name(),
			"The library %v has no {}, which was left out. In Blender, link it again.", diag.File(r.libraries.pathOf[library]))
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

func (r *reader) libraryOf(record sdna.Struct) *sdna.File {
	library, known := r.libraries.byRecord[record]
	if !known && record.Exists() && r.failure == nil {
		library = r.openLibrary(record)
		r.libraries.byRecord[record] = library
	}
	return library
}

func (r *reader) openLibrary(record sdna.Struct) *sdna.File {
	name, referrer := relativePath(record.Text("name")), r.libraries.pathOf[record.File()]
	data, path := packedBytes(record.Ref("packedfile")), referrer
	var err error
	if data == nil {
		var found bool
		if path, found = r.files.Find(referrer, name); !found {
			r.log.Miss(name)
			r.log.Warn(libraryMissing, 1, "The linked library %v was not found, so what comes from it was left out. "+
				"Add the file, or in Blender use Object > Relations > Make Local > All.", diag.File(name))
			return nil
		}
		if library := r.libraries.byPath[path]; library != nil {
			return library
		}
		r.log.Use(path)
		data, err = r.files.ReadFile(path)
	}
	var library *sdna.File
	if err == nil {
		library, err = sdna.Open(data)
	}
	if err != nil {
		r.log.Warn(libraryMissing, 1, "The linked library %v cannot be read, so what comes from it was left out: %v.", diag.File(name), err)
		return nil
	}
	if path != referrer {
		r.libraries.byPath[path] = library
	}
	r.adopt(library, path)
	return library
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
