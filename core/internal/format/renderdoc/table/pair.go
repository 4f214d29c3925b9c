package table

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
)

// glanceBytes holds a title, a header and the first rows.
const glanceBytes = 16 << 10

// A glance is what the start of a file says about it.
type glance struct {
	path     string
	isOutput bool
	partner  *glance
	shape    string // see shapeOf
}

// Pair groups CSVs into draws: a VS Input with its VS Output, and every other file alone. The two lie in one
// folder and have the same rows, and either their names differ only in the stage or no other file has such rows.
func Pair(files *fileset.Set, paths []string) [][]string {
	glances := make([]*glance, len(paths))
	for i, p := range paths {
		glances[i] = &glance{path: p, isOutput: len(paths) > 1 && startsAsOutput(files, p)}
	}
	shape := func(g *glance) string {
		if g.shape == "" {
			g.shape = shapeOf(files, g.path)
		}
		return g.shape
	}
	for _, name := range []func(string) string{drawName, func(string) string { return "" }} {
		for _, group := range mixedGroups(glances, func(g *glance) string { return path.Dir(g.path) + "/" + name(g.path) }) {
			for _, same := range mixedGroups(group, shape) {
				if len(same) == 2 {
					same[0].partner, same[1].partner = same[1], same[0]
				}
			}
		}
	}
	var draws [][]string
	for _, g := range glances {
		if g.partner == nil {
			draws = append(draws, []string{g.path})
		} else if !g.isOutput {
			draws = append(draws, []string{g.path, g.partner.path})
		}
	}
	return draws
}

// mixedGroups groups the unpaired files by a key, and returns the groups that hold inputs and outputs.
func mixedGroups(glances []*glance, keyOf func(*glance) string) (groups [][]*glance) {
	places := map[string]int{}
	for _, g := range glances {
		if g.partner != nil {
			continue
		}
		key := keyOf(g)
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], g)
	}
	return slices.DeleteFunc(groups, func(group []*glance) bool {
		return !slices.ContainsFunc(group, func(g *glance) bool { return g.isOutput != group[0].isOutput })
	})
}

// drawName is a file's name without the words that tell the stage.
func drawName(file string) string {
	name := strings.NewReplacer("output", "", "input", "", "out", "", "in", "", "vs", "").Replace(strings.ToLower(fileset.Stem(file)))
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

func startsAsOutput(files *fileset.Set, path string) bool {
	file, _, err := files.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	s, err := startScan(firstChunk(io.LimitReader(file, glanceBytes)), glanceBytes)
	if s == nil || err != nil && s.vertices == 0 {
		return false
	}
	s.values = s.values[:s.vertices*len(s.columns)] // The last row may be cut in a bad place.
	draw, err := s.finish(path, &diag.Log{})
	return err == nil && draw.IsVSOutput()
}

// shapeOf sums up what the two tables of a draw have in common, the number of rows and their IDX, without
// parsing any values. A file that cannot be read gets a shape of its own.
func shapeOf(files *fileset.Set, path string) string {
	file, _, err := files.Open(path)
	if err != nil {
		return path
	}
	defer file.Close()
	chunks := textscan.NewChunks(file)
	h, text, _, err := findHeader(chunks.Next())
	if err != nil {
		return path
	}
	column := slices.IndexFunc(h.counters, isIndexCounter)
	var rows, hash uint64
	for ; text != nil; text = chunks.Next() {
		for len(text) > 0 {
			var line []byte
			line, text = cutLine(text)
			for range column {
				_, line, _ = bytes.Cut(line, []byte{h.separator})
			}
			if index, end := textscan.Int(bytes.TrimLeft(line, padding+`"`), 0); end > 0 {
				rows, hash = rows+1, hash*1000003+uint64(index)
			}
		}
	}
	return fmt.Sprint(rows, hash)
}
