package obj

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A word is a run of text between blanks, or between quotes, which it then includes.
type word struct {
	text       string
	start, end int
}

func splitWords(text string) []word {
	var words []word
	for at := 0; at < len(text); at++ {
		if text[at] == ' ' || text[at] == '\t' {
			continue
		}
		length := wordLength(text[at:])
		words = append(words, word{text[at : at+length], at, at + length})
		at += length - 1
	}
	return words
}

func wordLength(text string) int {
	if text[0] == '"' {
		if closing := strings.IndexByte(text[1:], '"'); closing >= 0 {
			return closing + 2
		}
	}
	if blank := strings.IndexAny(text, " \t"); blank >= 0 {
		return blank
	}
	return len(text)
}

// A mapStatement is what follows a keyword such as map_Kd.
type mapStatement struct {
	file          string
	scale, offset [2]float64
	bumpScale     float64
	clamp         bool
	channel       scene.ImageChannel
	ignored       []string // options that would have changed the look
}

var (
	numberOptions = map[string]int{"-s": 3, "-o": 3, "-t": 3, "-mm": 2, "-bm": 1, "-boost": 1, "-texres": 1}
	wordOptions   = strings.Fields("-clamp -blendu -blendv -cc -imfchan -type -colorspace")
)

// parseMap takes options from before and after the file name, which may hold spaces.
func parseMap(text string) mapStatement {
	s := mapStatement{scale: [2]float64{1, 1}, bumpScale: 1}
	start, end := -1, -1
	for words := splitWords(text); len(words) > 0; {
		first, option := words[0], strings.ToLower(words[0].text)
		words = words[1:]
		if numbers := leadingNumbers(words, numberOptions[option]); len(numbers) > 0 {
			s.setNumbers(option, numbers)
			words = words[len(numbers):]
			continue
		}
		if len(words) > 0 && slices.Contains(wordOptions, option) {
			s.setWord(option, strings.ToLower(words[0].text))
			words = words[1:]
			continue
		}
		if first.text == "#" {
			break
		}
		if start < 0 {
			start = first.start
		}
		end = first.end
	}
	if start >= 0 {
		s.file = strings.Trim(text[start:end], `"`)
	}
	return s
}

func leadingNumbers(words []word, most int) []float64 {
	var numbers []float64
	for _, word := range words[:min(most, len(words))] {
		var value [1]float64
		count, end := textscan.Floats([]byte(word.text+"\n"), 0, value[:])
		if count == 0 || end < len(word.text) || !vmath.Finite(value[0]) {
			break
		}
		numbers = append(numbers, value[0])
	}
	return numbers
}

func (s *mapStatement) setNumbers(option string, numbers []float64) {
	switch option {
	case "-s":
		copy(s.scale[:], numbers)
	case "-o":
		copy(s.offset[:], numbers)
	case "-bm":
		s.bumpScale = numbers[0]
	case "-mm":
		if !slices.Equal(numbers, []float64{0, 1}[:len(numbers)]) {
			s.ignored = append(s.ignored, option)
		}
	case "-t":
		if slices.ContainsFunc(numbers, func(number float64) bool { return number != 0 }) {
			s.ignored = append(s.ignored, option)
		}
	}
}

func (s *mapStatement) setWord(option, value string) {
	switch {
	case option == "-clamp":
		s.clamp = value == "on"
	case option == "-imfchan" && len(value) == 1 && strings.ContainsAny(value, "rgb"):
		s.channel = scene.RedChannel + scene.ImageChannel(strings.Index("rgb", value))
	case option == "-imfchan" && value != "l" && value != "m": // Luminance and alpha are what the image pass reads.
		s.ignored = append(s.ignored, option)
	}
}

// ignoreChannel is for a slot that takes all of an image's colours.
func (s *mapStatement) ignoreChannel(texture *scene.Texture) {
	if texture.Channel != scene.AnyChannel {
		texture.Channel, s.ignored = scene.AnyChannel, append(s.ignored, "-imfchan")
	}
}

func (s *mapStatement) texture(image *scene.Image) *scene.Texture {
	texture := &scene.Texture{Image: image, Channel: s.channel}
	if s.clamp {
		texture.Sampler = scene.Sampler{WrapU: scene.WrapClamp, WrapV: scene.WrapClamp}
	}
	if s.scale != [2]float64{1, 1} || s.offset != [2]float64{} {
		// MTL scales and offsets a V that counts from the bottom.
		texture.Transform = &scene.UVTransform{Scale: s.scale, Offset: [2]float64{s.offset[0], 1 - s.scale[1] - s.offset[1]}}
	}
	return texture
}
