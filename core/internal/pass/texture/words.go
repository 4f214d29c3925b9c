package texture

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// What a file's name says, besides the slots themselves.
const (
	unnamed scene.Slot = scene.SlotCount + iota
	glossSlot
	otherMap // a kind that glTF has no slot for
	renderTarget
)

// A word in `anywhere` counts wherever it stands. One in `atEnd` could also name the thing, as in
// "metal_door", and counts only as the last.
var slotWords = []struct {
	slot            scene.Slot
	anywhere, atEnd string
}{
	{scene.BaseColorSlot, "diff diffuse albedo basecolor basecolour basemap", "col color colour base main alb dif d bc c"},
	{scene.MetallicRoughnessSlot, "metallicroughness metalroughness occlusionroughnessmetallic", "orm arm mr"},
	{scene.NormalSlot, "normal nrm nml normalmap bumpmap", "norm nor nm n bump ddn"},
	{scene.OcclusionSlot, "occlusion ao ambientocclusion", "occ"},
	{scene.EmissiveSlot, "emissive emission", "emit emis glow illum e"},
	{scene.OpacitySlot, "opacity", "alpha cutout"},
	{scene.RoughnessSlot, "roughness", "rough rgh r"},
	{scene.MetallicSlot, "metallic metalness", "metal met m"},
	{glossSlot, "glossiness smoothness", "gloss"},
	{otherMap, "specular displacement lightmap cubemap", "spec s height disp h mask lut noise ramp detail preview thumbnail screenshot"},
}

var (
	renderTargetWords = strings.Fields("tex2d camera attachment shadow shadowmap depth normals backbuffer gbuffer")
	fillerWords       = strings.Fields("map tex texture k gl dx srgb")
)

// slotByName returns the slot that a file's stem names, or one of the constants above, and the word for it.
func slotByName(stem string) (scene.Slot, string) {
	words := joinAPIs(splitWords(stem))
	slot, word := slotByWords(words)
	hint, isSureSign := renderTargetHint(stem)
	if hint != "" && (isSureSign || len(word) < 2) {
		return renderTarget, hint
	}
	return slot, word
}

func slotByWords(words []string) (scene.Slot, string) {
	hasPrefix := len(words) > 1
	words = slices.DeleteFunc(words, isFiller)
	for i := range slices.Backward(words) {
		// Longer joins first, so that "MetallicRoughness" is not read as "Roughness".
		for from := max(0, i-2); from <= i; from++ {
			word := strings.Join(words[from:i+1], "")
			for _, known := range slotWords {
				isEnding := i == len(words)-1 && from == i && (hasPrefix || len(word) > 1)
				if hasWord(known.anywhere, word) || isEnding && hasWord(known.atEnd, word) {
					return known.slot, word
				}
			}
		}
	}
	return unnamed, ""
}

func hasWord(list, word string) bool { return strings.Contains(" "+list+" ", " "+word+" ") }

// renderTargetHint finds what marks a render target. A size like 1024x1024 or a word like "camera" is
// no sure sign, as material textures have those too; their names then also give a slot.
func renderTargetHint(stem string) (hint string, isSureSign bool) {
	for _, field := range strings.FieldsFunc(strings.ToLower(stem), isSeparator) {
		left, right, _ := strings.Cut(field, "x")
		width, _ := strconv.Atoi(left)
		height, _ := strconv.Atoi(right)
		switch {
		case min(width, height) >= 64 && (width&(width-1) != 0 || height&(height-1) != 0), isPixelFormat(field):
			return field, true
		case min(width, height) >= 64:
			hint = field
		}
		for _, word := range renderTargetWords {
			if !strings.Contains(field, word) {
				continue
			}
			// Unity's "_CameraColorTexture" and OpenGL's "Color Attachment" name a slot too.
			if word != "tex2d" && (word != "camera" || field != word) {
				return word, true
			}
			hint = word
		}
	}
	return hint, false
}

// isPixelFormat knows names like "r8g8b8a8" and "d24s8".
func isPixelFormat(field string) bool {
	parts := splitWords(field)
	if len(parts) < 4 || len(parts)%2 != 0 {
		return false
	}
	for i := 0; i < len(parts); i += 2 {
		if len(parts[i]) != 1 || !strings.ContainsAny(parts[i], "rgbads") {
			return false
		}
	}
	return true
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// splitWords splits at punctuation, between letters and digits, and before a capital after a small letter.
func splitWords(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if unicode.IsDigit(r) != unicode.IsDigit(previous) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), isSeparator)
}
