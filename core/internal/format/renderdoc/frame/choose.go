package frame

import (
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// An eventRange includes both ends.
type eventRange struct{ first, last int }

func parseRanges(text string) (ranges []eventRange, err error) {
	// Also the punctuation that a Chinese keyboard or a word processor gives.
	plain := strings.NewReplacer("，", ",", "、", ",", ";", ",", "–", "-", "－", "-").Replace(text)
	for entry := range strings.SplitSeq(plain, ",") {
		if strings.TrimSpace(entry) == "" {
			continue
		}
		from, to, isRange := strings.Cut(entry, "-")
		if !isRange {
			to = from
		}
		first, badFirst := strconv.Atoi(strings.TrimSpace(from))
		last, badLast := strconv.Atoi(strings.TrimSpace(to))
		if badFirst != nil || badLast != nil || last < first {
			return nil, diag.Errorf(diag.CodeBadOption, "%v: %q is no event number or rising range of them; write them like 10-80,95",
				diag.Flag("draws"), strings.TrimSpace(entry))
		}
		ranges = append(ranges, eventRange{first, last})
	}
	return ranges, nil
}

// choose marks the draws to take, which are in the order of their events. A range takes its draws of the scene,
// or all if it has none of those; so an event that is named by itself is taken whatever it is.
func choose(draws []*draw, ranges []eventRange, log *diag.Log) {
	if len(ranges) == 0 {
		for _, d := range draws {
			d.taken = d.kind == sceneDraw
		}
	}
	place := func(event int) int {
		at, _ := slices.BinarySearchFunc(draws, event, func(d *draw, event int) int {
			if d.Event <= event {
				return -1
			}
			return 1
		})
		return at
	}
	for _, r := range ranges {
		within := draws[place(r.first-1):place(r.last)]
		if len(within) == 0 {
			name := strconv.Itoa(r.first)
			if r.last > r.first {
				name += "-" + strconv.Itoa(r.last)
			}
			log.WarnAbout("no-such-draw", 1, name, "The frame has no draw at the events {} of %v.", diag.Flag("draws"))
		}
		hasScene := slices.ContainsFunc(within, func(d *draw) bool { return d.kind == sceneDraw })
		for _, d := range within {
			d.taken = d.taken || d.kind == sceneDraw || !hasScene && d.view != nil
		}
	}
}
