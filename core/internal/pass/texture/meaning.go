package texture

import (
	"slices"
	"strings"
	"unicode"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// A reading is what one slot takes from an image.
type reading struct {
	slot    scene.Slot
	channel scene.ImageChannel
	invert  bool
}

// A meaning is what a name says that an image holds.
type meaning struct {
	// slot is the main one, or one of the constants beside slotByName, and word is what says so.
	slot scene.Slot
	word string
	// readings are for an image that holds several maps, or the opposite of one.
	readings []reading
	// directX is for a normal map whose green points down.
	directX bool
}

func meaningOf(stem string) meaning {
	var m meaning
	words := joinAPIs(splitWords(stem))
	if m.slot, m.word = slotByName(stem); m.slot == renderTarget {
		return m
	}
	if readings, word := packedReadings(words); readings != nil {
		m.slot, m.word, m.readings = readings[0].slot, word, readings
		if m.reads(scene.RoughnessSlot) && m.reads(scene.MetallicSlot) {
			m.slot = scene.MetallicRoughnessSlot
		}
	} else if m.slot == glossSlot {
		m.slot, m.readings = scene.RoughnessSlot, []reading{{slot: scene.RoughnessSlot, invert: true}}
	}
	m.directX = saysDirectX(words)
	return m
}

func (m *meaning) reading(slot scene.Slot) (reading, bool) {
	at := slices.IndexFunc(m.readings, func(r reading) bool { return r.slot == slot })
	if at < 0 {
		return reading{}, false
	}
	return m.readings[at], true
}

func (m *meaning) reads(slot scene.Slot) bool {
	_, found := m.reading(slot)
	return found
}

func (m *meaning) needsInverting() bool {
	return m.slot == scene.NormalSlot && m.directX || slices.ContainsFunc(m.readings, func(r reading) bool { return r.invert })
}

// slots lists those that the image is for, as the option names them.
func (m *meaning) slots() []scene.Slot {
	slots := []scene.Slot{m.slot}
	for _, r := range m.readings {
		if r.slot != m.slot && (r.slot == scene.OcclusionSlot || m.slot != scene.MetallicRoughnessSlot) {
			slots = append(slots, r.slot)
		}
	}
	return slots
}

// The parts of the name of a packed image, the longer spellings first.
var partNames = []struct {
	spellings string
	letter    byte
}{
	{"ambientocclusion occlusion occ ao", 'o'}, {"roughness rough", 'r'}, {"metallic metalness metal", 'm'},
	{"smoothness glossiness gloss", 'g'}, {"specular spec", 's'},
}

var (
	initials        = strings.Fields("orm arm aorm omr rma rmo rmao mra mro mrao")
	initialsToParts = strings.NewReplacer("ao", "o", "a", "o")
	partSlots       = map[rune]scene.Slot{'o': scene.OcclusionSlot, 'r': scene.RoughnessSlot, 'g': scene.RoughnessSlot, 'm': scene.MetallicSlot}
	glossInAlpha    = reading{scene.RoughnessSlot, scene.AlphaChannel, true}
)

// packedReadings knows the endings that list an image's channels, in full or in initials.
func packedReadings(words []string) (readings []reading, word string) {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word != "map" && isFiller(word) })
	const mostWords = 5
	for from := max(0, len(words)-mostWords); from < len(words); from++ {
		word = strings.Join(words[from:], "")
		switch ending := strings.TrimSuffix(word, "map"); {
		case word == "maskmap": // of Unity's HDRP
			return []reading{{scene.MetallicSlot, scene.RedChannel, false}, {scene.OcclusionSlot, scene.GreenChannel, false}, glossInAlpha}, word
		case ending == "albedotransparency":
			return []reading{{slot: scene.BaseColorSlot}, {scene.OpacitySlot, scene.AlphaChannel, false}}, ending
		case slices.Contains(initials, ending) && ending == words[from]:
			return inOrder(initialsToParts.Replace(ending)), ending
		default:
			if readings = readingsOfParts(ending); readings != nil {
				return readings, ending
			}
		}
	}
	return nil, ""
}

func readingsOfParts(word string) []reading {
	parts := partsOf(word)
	// "Metal" may as well name the thing, as in "rusty_metal_gloss".
	mayBeThing := strings.HasPrefix(word, "metal") && !strings.HasPrefix(word, "metall") && !strings.HasPrefix(word, "metaln")
	switch {
	case len(parts) == 3 && strings.Contains(parts, "o") && strings.Contains(parts, "m") && strings.ContainsAny(parts, "rg"):
		if strings.HasSuffix(parts, "g") && parts[0] == 'm' {
			return append(inOrder(parts[:2]), glossInAlpha)
		}
		return inOrder(parts)
	case parts == "mg" && !mayBeThing:
		return []reading{{scene.MetallicSlot, scene.RedChannel, false}, glossInAlpha}
	case parts == "sg":
		return []reading{glossInAlpha}
	case parts == "rm", parts == "mr" && !mayBeThing: // glTF's own layout
		return []reading{{scene.RoughnessSlot, scene.GreenChannel, false}, {scene.MetallicSlot, scene.BlueChannel, false}}
	}
	return nil
}

// partsOf returns a letter for each part of a word, or "" if it has anything else.
func partsOf(word string) string {
	var parts []byte
	for word != "" {
		before := len(parts)
		for _, part := range partNames {
			for spelling := range strings.FieldsSeq(part.spellings) {
				if rest, found := strings.CutPrefix(word, spelling); found && len(parts) == before {
					word, parts = rest, append(parts, part.letter)
				}
			}
		}
		if len(parts) == before {
			return ""
		}
	}
	return string(parts)
}

// inOrder gives the parts red, green and blue.
func inOrder(parts string) (readings []reading) {
	for i, part := range parts {
		readings = append(readings, reading{partSlots[part], scene.RedChannel + scene.ImageChannel(i), part == 'g'})
	}
	return readings
}

var apiSpellings = strings.NewReplacer(
	" direct  x ", " dx ", " directx ", " dx ", " open  gl ", " gl ", " opengl ", " gl ", " ogl ", " gl ",
	" normaldx ", " normal dx ", " normalgl ", " normal gl ", " normaldirectx ", " normal dx ")

// joinAPIs spells DirectX and OpenGL as "dx" and "gl".
func joinAPIs(words []string) []string {
	return strings.Fields(apiSpellings.Replace(" " + strings.Join(words, "  ") + " "))
}

// saysDirectX looks at the end of a name, back to the word before "normal". Earlier, "dx7" may name the thing.
func saysDirectX(words []string) bool {
	for i, word := range slices.Backward(words) {
		switch slot, _ := slotByWords([]string{"any", word}); {
		case word == "dx" || word == "gl":
			return word == "dx"
		case slot == scene.NormalSlot:
			return i > 0 && words[i-1] == "dx"
		case !isFiller(word) && !slices.Contains(words[:i], "normal"):
			return false
		}
	}
	return false
}

func isFiller(word string) bool {
	return unicode.IsDigit(rune(word[0])) || slices.Contains(fillerWords, word)
}
