package texture

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Decoding is slow, and among many images without telling names none would stand out anyway.
const maxInspected = 6

const unusedImages = "Found no free material slot for {}. Use %v to give an image one."

// Loose is images that lie with a model but that it does not name.
type Loose struct {
	Files []string // nearest first
	// Chosen is true when the user gave them for this model, so that one is used even if it is a stretch.
	Chosen bool
	// Owner is the model's name, which says nothing about a slot when an image's name starts with it.
	Owner string
}

type match struct {
	file string
	meaning
	reason diag.Text
}

// matchSlots picks at most one image for each slot, and says why the others are left.
func matchSlots(loose Loose, files *fileset.Set, log *diag.Log) []match {
	var matches []match
	var nameless, leftOver []string
	add := func(file string, says meaning, reason diag.Text) {
		switch at := slices.IndexFunc(matches, func(m match) bool { return m.slot == says.slot }); {
		case at < 0:
			matches = append(matches, match{file, says, reason})
		// Of a set that has both kinds of normal map, or both roughness and gloss, one needs no change.
		case matches[at].needsInverting() && !says.needsInverting():
			leftOver, matches[at] = append(leftOver, matches[at].file), match{file, says, reason}
		default:
			leftOver = append(leftOver, file)
		}
	}
	candidates := bestOfEachName(withoutLaterTiles(loose.Files))
	for _, file := range candidates {
		says := meaningOf(withoutPrefix(fileset.Stem(file), loose.Owner))
		switch slot := says.slot; {
		case slot == unnamed, slot > glossSlot && loose.Chosen && len(candidates) == 1:
			nameless = append(nameless, file)
		case slot == renderTarget:
			log.WarnAbout("render-target-skipped", 1, file, "Skipped {}: by the name, a render target. Use %v if it is a material's.",
				diag.Flag("texture"))
		case slot == otherMap:
			leftOver = append(leftOver, file)
		default:
			add(file, says, diag.Say("its name has %q", says.word))
		}
	}

	looks := map[string]look{}
	// A lone image is the base colour whatever it shows.
	if len(candidates) > 1 && len(nameless) <= maxInspected {
		looks = inspect(nameless, files)
	}
	var colors []string
	for _, file := range nameless {
		if looks[file] >= wholeNormals {
			add(file, meaning{slot: scene.NormalSlot, directX: meaningOf(fileset.Stem(file)).directX}, diag.Say("its pixels are unit vectors"))
		} else {
			colors = append(colors, file)
		}
	}
	if file, reason := pickBaseColor(colors, looks, loose); file != "" {
		add(file, meaning{slot: scene.BaseColorSlot}, reason)
		colors = slices.DeleteFunc(colors, func(other string) bool { return other == file })
	}
	for _, file := range append(leftOver, colors...) {
		log.WarnAbout("image-unused", 1, file, unusedImages, diag.Flag("texture"))
	}
	return matches
}

// bestOfEachName keeps one file of each picture, such as the PNG and not the EXR, with the better kinds first.
func bestOfEachName(files []string) []string {
	files = slices.Clone(files)
	isFloat := func(file string) int { return fileset.ImageRank(file) / fileset.ImageRank(".exr") }
	order.Stable(files, func(a, b string) int { return cmp.Compare(isFloat(a), isFloat(b)) })
	var kept []string
	places := map[string]int{}
	for _, file := range files {
		stem := strings.ToLower(fileset.Stem(file))
		if place, known := places[stem]; !known {
			places[stem], kept = len(kept), append(kept, file)
		} else if path.Dir(file) == path.Dir(kept[place]) && fileset.ImageRank(file) < fileset.ImageRank(kept[place]) {
			kept[place] = file
		}
	}
	return kept
}

// withoutPrefix puts a neutral word for the model's name, which leaves "_d" an ending.
func withoutPrefix(stem, prefix string) string {
	if prefix != "" && len(stem) >= len(prefix) && strings.EqualFold(stem[:len(prefix)], prefix) {
		if rest := stem[len(prefix):]; rest == "" || rest[0] < 'a' || rest[0] > 'z' {
			return "model_" + rest
		}
	}
	return stem
}

func inspect(images []string, files *fileset.Set) map[string]look {
	looks := map[string]look{}
	var budget raster.Budget // An image past it has no look.
	for _, file := range images {
		data, _ := files.ReadFile(file) // If it is picked all the same, baking reports why it is unreadable.
		budget.Earn(len(data))
		if picture, err := budget.Decode(data, raster.AsData); err == nil {
			looks[file] = lookOf(picture.NRGBA, strictLean)
		}
	}
	return looks
}

func pickBaseColor(images []string, looks map[string]look, loose Loose) (file string, reason diag.Text) {
	colored := slices.DeleteFunc(slices.Clone(images), func(file string) bool { return looks[file] == gray })
	namesake := slices.IndexFunc(images, func(file string) bool { return strings.EqualFold(fileset.Stem(file), loose.Owner) })
	switch {
	case len(images) == 1:
		return images[0], diag.Say("it is the only image without another use")
	case namesake >= 0:
		return images[namesake], diag.Say("it has the model's name")
	case len(colored) == 1:
		return colored[0], diag.Say("it is the only image in colour")
	case loose.Chosen && len(colored) > 0:
		return colored[0], diag.Say("it is the first image in colour")
	}
	return "", diag.Text{}
}

// Look is what an image's pixels suggest that it is.
type Look int

// The looks. An image that cannot be read is Colorful, and baking says what is wrong with it.
const (
	Colorful Look = iota
	Gray
	Normals
)

// LookOf decodes an image file to judge it.
func LookOf(files *fileset.Set, file string) Look {
	switch found := inspect([]string{file}, files)[file]; {
	case found >= wholeNormals:
		return Normals
	case found == gray:
		return Gray
	}
	return Colorful
}

// NamesUse tells whether a name says what its image holds, even if that is a kind of map that glTF lacks.
func NamesUse(name string) bool {
	says := meaningOf(name)
	return says.slot != unnamed && (says.slot != renderTarget || strings.Contains(says.word, "shadow") || says.word == "depth")
}
