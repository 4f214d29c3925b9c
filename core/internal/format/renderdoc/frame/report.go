package frame

import (
	"maps"
	"slices"
	"strconv"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/renderdoc/infer"
)

var kindsLeftOut = []struct {
	kind  string
	words diag.Template
}{
	{depthDraw, "%d of a depth pre-pass"},
	{shadowDraw, "%d of shadow passes"},
	{repeatDraw, "%d of repeated passes"},
	{screenDraw, "%d full-screen or of the interface"},
	{skyDraw, "%d of the sky"},
	{viewDraw, "%d seen by other cameras"},
	{emptyDraw, "%d with nothing to show"},
	{sceneDraw, "%d not chosen"},
}

// report counts the draws and warns of those that failed. If none is taken, it returns the likeliest cause.
func (r *reader) report(draws []*draw, chosen bool) error {
	left, taken := map[string]int{}, 0
	var failed []*draw
	for _, d := range draws {
		switch {
		case d.taken:
			taken++
		case d.kind == failedDraw:
			failed = append(failed, d)
		default:
			left[d.kind]++
		}
	}
	var counts []diag.Text
	for _, k := range kindsLeftOut {
		if left[k.kind] > 0 {
			counts = append(counts, diag.Say(k.words, left[k.kind]))
		}
	}
	switch leftOut := diag.Join("%v, %v", counts...); {
	case len(draws) == 0:
		return diag.Errorf(diag.CodeEmpty, "the frame has no draws")
	case taken == 0 && chosen && len(failed) < len(draws):
		return diag.Errorf(diag.CodeEmpty, "%v chooses no draw that can be shown; the frame's draws are among the events %d to %d",
			diag.Flag("draws", r.options.Draws), draws[0].Event, draws[len(draws)-1].Event)
	case taken == 0 && len(failed) > 0:
		return diag.Errorf(diag.InFile("", failed[0].fault).Code, "no draw of the scene can be read; at event %d, %v", failed[0].Event, failed[0].fault)
	case taken == 0:
		return diag.Errorf(diag.CodeEmpty, "the frame has no draw of a 3D scene (%v); to take some all the same, choose them with %v", leftOut, diag.Flag("draws"))
	case len(counts) > 0:
		r.log.Guess("draws-left-out", "draws", "", "Took %d of %d draws, and left out %v.", taken, len(draws), leftOut)
	}
	for _, d := range failed {
		r.log.WarnAbout("draw-failed", 1, strconv.Itoa(d.Event), "The draws at the events {} were left out (%v). Export the frame again, or those draws as CSV.", d.fault)
	}
	if len(r.deformed) > 0 {
		r.log.Note("draws-posed", "%d of the draws are skinned, bent or sheared, or have no stored positions. They are kept as they were posed, in the scene's space.", len(r.deformed))
	}
	r.reportSlots()
	r.warnOfChoices()
	r.dropRepeatedGuesses()
	return nil
}

func (r *reader) warnOfChoices() {
	for _, role := range slices.Sorted(maps.Keys(r.options.Column)) {
		if !slices.ContainsFunc(r.learned, func(roles *infer.Roles) bool { return slices.Contains(roles.Choices, role) }) {
			r.log.Warn("column-unused", 1, "No draw has the attribute of %v. The report lists the names.", diag.Flag("column", role+"="+r.options.Column[role]))
		}
	}
}

// dropRepeatedGuesses keeps one of the guesses that many shaders gave rise to.
func (r *reader) dropRepeatedGuesses() {
	seen := map[[3]string]bool{}
	r.log.Guesses = slices.DeleteFunc(r.log.Guesses, func(g diag.Guess) bool {
		key := [3]string{g.File, g.Code, g.Value}
		repeated := seen[key] && g.Value != ""
		seen[key] = true
		return repeated
	})
}

// attributes lists each name with each of its roles once.
func (r *reader) attributes() (all []infer.Attribute) {
	seen := map[[2]string]bool{}
	for _, roles := range r.learned {
		for _, a := range roles.Attributes() {
			if key := [2]string{a.Name, a.Role}; !seen[key] {
				all, seen[key] = append(all, a), true
			}
		}
	}
	return all
}
