package main

import (
	"slices"
	"strings"
	"sync"

	"github.com/meshferry/meshferry/core"
)

func outputNamed(name string) core.Format {
	return findOutput(func(f core.Format) bool { return f.Name == name || name == "" })
}

func outputWith(extension string) core.Format {
	return findOutput(func(f core.Format) bool { return f.Extensions[0] == extension })
}

// findOutput returns the first format that matches, or the zero one.
func findOutput(matches func(core.Format) bool) core.Format {
	formats := core.OutputFormats()
	if at := slices.IndexFunc(formats, matches); at >= 0 {
		return formats[at]
	}
	return core.Format{}
}

func outputNames() []string {
	return listOf(core.OutputFormats(), func(f core.Format) string { return f.Name })
}

func outputExtensions() []string {
	return listOf(core.OutputFormats(), func(f core.Format) string { return f.Extensions[0] })
}

var inputExtensions = sync.OnceValue(func() (extensions []string) {
	for _, format := range core.InputFormats() {
		extensions = append(extensions, format.Extensions...)
	}
	return extensions
})

func inputLabels() []string {
	return listOf(core.InputFormats(), func(f core.Format) string { return f.Label })
}

func listOf(formats []core.Format, word func(core.Format) string) []string {
	words := make([]string, len(formats))
	for i, format := range formats {
		words[i] = word(format)
	}
	return slices.Compact(words)
}

func inWords(words []string, conjunction string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
