package obj

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
)

var (
	modelKeywords    = strings.Fields("v vt vn f fo l p o g s usemtl mtllib")
	freeFormKeywords = strings.Fields("vp cstype deg bmat step curv curv2 surf parm trim hole scrv sp end con mg ctech stech")
)

// splitKeyword returns the first word of a line in lower case, and the place after it.
func splitKeyword(line []byte) (keyword string, rest int) {
	start := textscan.SkipBlanks(line, 0)
	rest = textscan.WordEnd(line, start)
	return strings.ToLower(string(line[start:rest])), rest
}

func argument(line []byte, at int) string { return string(bytes.TrimSpace(line[at:])) }

// statement reads a whole statement of any kind and spelling.
func (p *parser) statement(line []byte) error {
	keyword, at := splitKeyword(line)
	sound, needs := true, diag.Template("corners such as 1, 1/2, 1//3 or 1/2/3, counted from 1")
	switch keyword {
	case "v":
		_, sound = p.position(line, at)
		needs = "three numbers, which a colour may follow"
	case "vt":
		_, sound = p.uv(line, at)
		needs = "one to three numbers"
	case "vn":
		_, sound = p.normal(line, at)
		needs = "three numbers"
	case "f", "fo":
		_, sound = p.face(line, at)
	case "l":
		_, sound = p.chain(line, at, 2)
	case "p":
		_, sound = p.chain(line, at, 1)
	default:
		p.setting(keyword, argument(line, at))
	}
	if !sound {
		return diag.Malformed("line %d (%q): %q needs %v. Correct the line, or export the model again if the file was cut short",
			p.line, textscan.Excerpt(line, 0), keyword, needs)
	}
	return nil
}

func (p *parser) setting(keyword, value string) {
	switch {
	case keyword == "o":
		p.startObject(value)
	case keyword == "g":
		p.startGroup(value)
	case keyword == "usemtl":
		p.useMaterial(materialName(value))
	case keyword == "mtllib":
		p.libraries = append(p.libraries, value)
	case keyword == "s":
		group, _ := textscan.Int([]byte(value), 0)
		if p.smoothing = int32(group); strings.EqualFold(value, "on") {
			p.smoothing = 1
		}
	case keyword == "#mrgb":
		p.polypaint(value)
	case keyword == "" || keyword[0] == '#':
	case slices.Contains(freeFormKeywords, keyword):
		p.log.Warn("obj-free-form", 1,
			"Free-form curves and surfaces were left out. Export the model as polygons to keep them.")
	default:
		p.log.WarnAbout("obj-unknown-statement", 1, shortened(keyword),
			"Lines that start with {} were skipped, as they are no polygon statements of OBJ. Check that the model is whole.")
	}
}

func shortened(word string) string {
	return strings.ToValidUTF8(textscan.Excerpt([]byte(word+"\n"), 0), "?")
}

// polypaint reads ZBrush's vertex colours: the mask, red, green and blue of each vertex in turn, in hexadecimal.
func (p *parser) polypaint(digits string) {
	values, _ := hex.DecodeString(digits) // What is not hexadecimal is an ordinary comment.
	for ; len(values) >= 4; values = values[4:] {
		p.painted = append(plain.Room(p.painted, 4), float32(values[1]), float32(values[2]), float32(values[3]), plain.Unset)
	}
}

// materialName drops the quotes that some exporters put in only one of the two files.
func materialName(text string) string { return strings.Trim(text, `"`) }
