package flatten

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/meshferry/meshferry/core/internal/base/version"
	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	// Stamp is how a written file says who made it.
	Stamp = "Written by " + version.Generator
	// Signature starts the stamp of every release. The overwrite guard and the readers go by it.
	Signature = "Written by meshferry "
)

// Companions lists the names on the lines that follow a file's first few and start with a mark.
func Companions(main []byte, skipped int, mark string) (names []string) {
	for line := range bytes.Lines(main) {
		name, found := bytes.CutPrefix(line, []byte(mark))
		if skipped--; found {
			names = append(names, string(bytes.TrimSpace(name)))
		} else if skipped < 0 {
			break
		}
	}
	return names
}

// Names hands out names that are legal in a format and differ from one another.
type Names struct {
	// Legal returns a name that the format allows, or "" if nothing is left of it.
	Legal func(name string) string
	// Log, if set, is told of names that had to change.
	Log    *diag.Log
	claims map[string]int
}

// Claim returns a name, or for none the fallback, with "_2", "_3" and so on after it when that is taken.
func (n *Names) Claim(name, fallback string) string {
	if n.claims == nil {
		n.claims = map[string]int{}
	}
	wanted := cmp.Or(n.Legal(name), fallback)
	given := wanted
	for n.claims[given] > 0 {
		n.claims[wanted]++
		given = wanted + "_" + strconv.Itoa(n.claims[wanted])
	}
	n.claims[given] = 1
	if n.Log != nil && name != "" && given != name {
		n.Log.WarnAbout("name-changed", 1, name, "The names {} are repeated, or have characters that the format does not "+
			"allow, so they got a number or underscores. Rename them in the source if something finds them by name.")
	}
	return given
}

// OneLine makes text safe in a comment or a string: control characters and line separators become spaces.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.IsSpace(r) || r == '\\' {
			return ' '
		}
		return r
	}, text)
}

// Word makes of a name one word of a text format, in which nothing starts a comment, a quote or a continued line.
func Word(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.IsSpace(r) || strings.ContainsRune(`#"\`, r) {
			return '_'
		}
		return r
	}, name)
}

// Cut shortens text to a number of bytes, between characters.
func Cut(text string, bytes int) string { return strings.ToValidUTF8(text[:min(len(text), bytes)], "") }

// SideStem returns the stem of a model's further files: one word, which no reader takes for an option.
func SideStem(name string) string {
	if stem := Word(name); !strings.HasPrefix(stem, "-") {
		return stem
	}
	return "_" + Word(name)[1:]
}

// Images names the image files of a model.
type Images struct {
	// Prefix starts each name.
	Prefix string
	// Legal, if set, further limits the characters of a name.
	Legal func(name string) string
	Files []scene.File

	names  fileset.Names
	nameOf map[*scene.Image]string
}

// Name returns an image's file name, and lists it in Files if it is new.
func (i *Images) Name(image *scene.Image) string {
	if name, known := i.nameOf[image]; known {
		return name
	}
	// With the longest name of a model, this stays within the 255 bytes that file systems allow.
	const longest = 40
	stem, extension := Word(fileset.SafeName(Cut(cmp.Or(image.Name, "image"), longest))), ".png"
	if i.Legal != nil {
		stem = cmp.Or(i.Legal(stem), "image")
	}
	if image.MIME == raster.JPEG {
		extension = ".jpg"
	}
	if i.nameOf == nil {
		i.nameOf = map[*scene.Image]string{}
	}
	i.nameOf[image] = i.names.Claim(i.Prefix+stem, extension)
	i.Files = append(i.Files, scene.File{Name: i.nameOf[image], Data: image.Data})
	return i.nameOf[image]
}
