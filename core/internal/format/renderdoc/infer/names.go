package infer

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A meaning is what an attribute holds, or what its name says that it holds.
type meaning int

const (
	unknown meaning = iota
	position
	normal
	tangent
	texCoord
	color
	joints
	weights
	bitangent
	instance
	// offset is a vector that is no place on the surface, such as a view direction or a morph's delta.
	offset
)

// clues are tried in order. A part may stand anywhere in a name; a word must stand alone.
var clues = []struct {
	meaning      meaning
	parts, words string
}{
	{instance, "instanc :col :row", "inst"},
	{offset, "morph delta prev velocity viewdir lightdir eyedir viewvec lightvec eyevec", ""},
	{weights, "weight", "wgt wts"},
	{joints, "indices joint bone blendind skinind matrixind", ""},
	{bitangent, "bitan binorm", ""},
	{tangent, "tangent", "tan tang tng"},
	{normal, "normal", "norm nrm nor nml n"},
	{color, "color colour diffuse", "col clr rgb rgba tint"},
	{texCoord, "texcoord texturecoord lightmap", "uv uvs tex texture st tc"},
	{position, "position worldpos viewpos", "pos wpos vpos xyz xy"},
	{position, "", "vertex vert vertices coord coords"},
}

func meaningOf(name string) meaning {
	lower, words := strings.ToLower(name), wordsOf(name)
	for _, clue := range clues {
		hasPart := slices.ContainsFunc(strings.Fields(clue.parts), func(part string) bool { return strings.Contains(lower, part) })
		hasWord := slices.ContainsFunc(strings.Fields(clue.words), func(word string) bool { return slices.Contains(words, word) })
		if hasPart || hasWord {
			return clue.meaning
		}
	}
	return unknown
}

// IsTelling reports whether a name says what an attribute holds.
func IsTelling(name string) bool { return meaningOf(name) != unknown }

// wordsOf splits a name at all but letters, and returns the pieces in lower case. As the case of a header cannot
// be relied on, it adds each piece without a usual prefix ("aPos", "inUV") as well as the humps of camel case.
func wordsOf(name string) []string {
	var words []string
	for _, piece := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		lower := strings.ToLower(piece)
		words = append(words, lower)
		for _, prefix := range []string{"a", "i", "v", "in", "out", "vert", "vertex", "frag"} {
			if rest, found := strings.CutPrefix(lower, prefix); found && len(rest) > 1 {
				words = append(words, rest)
			}
		}
		start := 0
		for i := 1; i <= len(piece); i++ {
			if i == len(piece) || unicode.IsUpper(rune(piece[i])) && unicode.IsLower(rune(piece[i-1])) {
				words = append(words, strings.ToLower(piece[start:i]))
				start = i
			}
		}
	}
	return words
}

// stem returns a name in lower case without the number at its end.
func stem(name string) string { return strings.TrimRight(strings.ToLower(name), "0123456789") }

// numberOf returns the number at the end of a name, or 0.
func numberOf(name string) int {
	number, _ := strconv.Atoi(name[len(strings.TrimRight(name, "0123456789")):])
	return number
}

// namesClipPosition reports whether a name is one that only a shader's output position has.
func namesClipPosition(name string) bool {
	name = stem(name)
	return name == "sv_position" || strings.HasSuffix(name, "gl_position") || strings.HasPrefix(name, "gl_pervertex") ||
		name == "_output" || strings.HasSuffix(name, "._child") && strings.HasPrefix(name, "_sig")
}

const (
	direct3D = "Direct3D"
	openGL   = "OpenGL"
	vulkan   = "Vulkan"
)

// graphicsAPI tells the API from the names. A shader's own names are taken for OpenGL, though Vulkan can keep them too.
func graphicsAPI(attributes []*attribute) string {
	named := func(stems ...string) int {
		return slices.IndexFunc(attributes, func(a *attribute) bool { return slices.Contains(stems, stem(a.name)) })
	}
	compiled := func(a *attribute) bool {
		name := stem(a.name)
		return strings.Contains(strings.ReplaceAll(name, ".", "_"), "_var_") || strings.Contains(name, "entrypointoutput") ||
			name == "_input" || name == "_output" || name == "_"
	}
	// OpenGL names the members of an output block "Block.member", and puts none before its position.
	dotted := func(a *attribute) bool { return strings.Contains(a.name, ".") }
	onlyTexCoords := !slices.ContainsFunc(attributes, func(a *attribute) bool { return stem(a.name) != "texcoord" })
	bare := named("position", "positiont")
	switch {
	case slices.ContainsFunc(attributes, compiled):
		return vulkan
	case named("gl_position", "gl_pervertex.gl_position") >= 0:
		return openGL
	case slices.ContainsFunc(attributes, dotted):
		return vulkan
	case named("sv_position", "attribute", "attrib") >= 0 || onlyTexCoords:
		return direct3D
	case bare >= 0 && (named("uv") < 0 || strings.HasPrefix(attributes[bare].name, "POSITION")):
		return direct3D
	case named("pos") >= 0 && named("texcoord") >= 0:
		return direct3D
	}
	return openGL
}

// engineOf returns the preset of the engine that the names look like, or "".
func engineOf(attributes []*attribute) string {
	for _, a := range attributes {
		switch strings.ToLower(a.name) {
		case "attribute0", "in_attribute0", "in.var.attribute0", "in_var_attribute0":
			return "unreal"
		case "in_position0", "vs_texcoord0":
			return "unity"
		}
	}
	return ""
}
