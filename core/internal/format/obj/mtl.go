package obj

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
)

// A definition is one material as its library states it. Keywords are in lower case.
type definition struct {
	name, library string
	fromBlender   bool
	isOwn         bool
	values        map[string]vmath.Vec3 // a single number fills all three places
	maps          map[string]string     // options and file name
}

var (
	valueKeywords = strings.Fields("ka kd ks ke kt tf ns ni d tr illum sharpness pr pm ps pc pcr aniso anisor")
	mapKeywords   = strings.Fields("bump norm disp decal refl")
)

func readLibrary(files *fileset.Set, path string, log *diag.Log) ([]*definition, error) {
	file, _, err := files.OpenText(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	l := library{path: path, log: log}
	chunks := textscan.NewChunks(file)
	for text := chunks.Next(); text != nil; text = chunks.Next() {
		for at := 0; at < len(text); {
			end := textscan.LineEnd(text, at)
			l.statement(text[at : end+1])
			at = textscan.NextLine(text, end)
		}
	}
	return l.definitions, chunks.Err()
}

type library struct {
	path        string
	log         *diag.Log
	fromBlender bool
	isOwn       bool
	definitions []*definition
}

func (l *library) statement(line []byte) {
	keyword, at := splitKeyword(line)
	switch {
	case keyword == "newmtl":
		l.definitions = append(l.definitions, &definition{
			name: materialName(argument(line, at)), library: l.path, fromBlender: l.fromBlender, isOwn: l.isOwn,
			values: map[string]vmath.Vec3{}, maps: map[string]string{},
		})
	case len(l.definitions) == 0:
		l.fromBlender = l.fromBlender || keyword == "#" && strings.HasPrefix(argument(line, at), "Blender")
		l.isOwn = l.isOwn || IsOwn(line)
	case keyword == "" || keyword[0] == '#':
	case !l.definitions[len(l.definitions)-1].set(keyword, line, at):
		l.log.WarnAbout("mtl-unknown-statement", 1, shortened(keyword),
			"Material lines that start with {} were skipped, as they are not standard MTL or hold no plain numbers.")
	}
}

func (d *definition) set(keyword string, line []byte, at int) bool {
	if strings.HasPrefix(keyword, "map_") || slices.Contains(mapKeywords, keyword) {
		d.maps[keyword] = argument(line, at)
		return true
	}
	if option, after := splitKeyword(line[at:]); option == "-halo" {
		at += after
	}
	var value vmath.Vec3
	count, _ := textscan.Floats(line, at, value[:])
	if count == 0 || !vmath.Finite(value.Length()) || !slices.Contains(valueKeywords, keyword) {
		return false
	}
	if count < 3 {
		value = vmath.Vec3{value[0], value[0], value[0]}
	}
	d.values[keyword] = value
	return true
}

func (d *definition) number(keyword string) (float64, bool) {
	value, stated := d.values[keyword]
	return value[0], stated
}
