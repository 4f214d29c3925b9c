package table

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
)

// Pair groups CSVs into draws: a VS Input with its VS Output, and every other file alone. The two lie in one
// folder, have the same rows and values that go together, and either their names differ only in the stage or no
// other file has such rows.
func Pair(files *fileset.Set, paths []string) [][]string {
	glances := make([]*glance, len(paths))
	for i, p := range paths {
		glances[i] = &glance{files: files, path: p}
	}
	for _, key := range []func(string) string{drawKey, path.Dir} {
		for _, group := range mixedGroups(glances, func(g *glance) string { return key(g.path) }) {
			for _, same := range mixedGroups(group, func(g *glance) string { return g.survey().shape() }) {
				if len(same) == 2 && areOneDraw(same[0], same[1]) {
					same[0].partner, same[1].partner = same[1], same[0]
				}
			}
		}
	}
	var draws [][]string
	for _, g := range glances {
		if g.partner == nil {
			draws = append(draws, []string{g.path})
		} else if !g.isOutput() {
			draws = append(draws, []string{g.path, g.partner.path})
		}
	}
	return draws
}

// PairByName returns the pairs that the names alone suggest, each with its VS Input first. It reads nothing.
func PairByName(paths []string) [][]string {
	return slices.DeleteFunc(groupBy(paths, drawKey), func(group []string) bool {
		if len(group) == 2 && outs(group[0]) > outs(group[1]) {
			slices.Reverse(group)
		}
		return len(group) != 2 || outs(group[0]) == outs(group[1])
	})
}

// Partners says for a file which other one a user would expect it to be joined with: by their names, or because
// the two are alone in their folder.
func Partners(paths []string) map[string]string {
	partners := map[string]string{}
	for _, group := range slices.Concat(groupBy(paths, path.Dir), PairByName(paths)) {
		if len(group) == 2 {
			partners[group[0]], partners[group[1]] = group[1], group[0]
		}
	}
	return partners
}

// WarnUnpaired says why a file that is converted alone was not joined with its partner, if they look like a pair.
func WarnUnpaired(files *fileset.Set, file, partner string, log *diag.Log) {
	a, b := &glance{files: files, path: file}, &glance{files: files, path: partner}
	var cause diag.Text
	switch named := drawKey(file) == drawKey(partner) && outs(file) != outs(partner); {
	case !named && (a.isOutput() == b.isOutput() || a.survey().shape() != b.survey().shape()):
		return
	case a.isOutput() && b.isOutput():
		cause = diag.Say("both start with a clip position, as a VS Output does")
	case a.isOutput() == b.isOutput():
		cause = diag.Say("neither starts with a clip position, as a VS Output does")
	case a.survey().rows != b.survey().rows:
		cause = diag.Say("it has %d rows and the other %d, so one is cut off or of another draw", a.survey().rows, b.survey().rows)
	case a.survey().shape() != b.survey().shape():
		cause = diag.Say("their indices differ")
	case areOneDraw(a, b):
		return
	case named:
		cause = diag.Say("the output is no transform of the input")
	default:
		cause = diag.Say("the output is no transform of the input, and their names differ in more than \"in\" and \"out\"")
	}
	log.Warn("not-paired", 1, "It was not joined with %s as the VS Input and VS Output of one draw, because %v. If they are one draw, export both again.",
		diag.File(partner), cause)
}

func areOneDraw(input, output *glance) bool {
	if input.isOutput() {
		input, output = output, input
	}
	draw, ofOutput := parseSample(input.survey().sample), parseSample(output.survey().sample)
	// A table that cannot be read is refused with its cause when the pair is converted.
	return draw == nil || ofOutput == nil || draw.Join(ofOutput) != nil || draw.IsOneDraw(drawKey(input.path) == drawKey(output.path))
}

// groupBy keeps the order of the items.
func groupBy[T any](items []T, keyOf func(T) string) (groups [][]T) {
	places := map[string]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
	}
	return groups
}

// mixedGroups groups the unpaired files by a key, and returns the groups that hold inputs and outputs.
func mixedGroups(glances []*glance, keyOf func(*glance) string) [][]*glance {
	unpaired := slices.DeleteFunc(slices.Clone(glances), func(g *glance) bool { return g.partner != nil })
	return slices.DeleteFunc(groupBy(unpaired, keyOf), func(group []*glance) bool {
		return !slices.ContainsFunc(group[1:], func(g *glance) bool { return g.isOutput() != group[0].isOutput() })
	})
}

var stageWords = strings.NewReplacer("output", "", "input", "", "out", "", "in", "", "vs", "")

// drawKey is a file's path without the words that tell the stage.
func drawKey(file string) string {
	name := stageWords.Replace(strings.ToLower(fileset.Stem(file)))
	return path.Dir(file) + "/" + strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

// outs is greater for a draw's VS Output than for its VS Input, if their names tell them apart.
func outs(file string) int { return strings.Count(strings.ToLower(fileset.Stem(file)), "out") }
