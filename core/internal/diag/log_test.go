package diag

import (
	"fmt"
	"slices"
	"testing"
)

func TestRepeatsAreCountedAndSubjectsListed(t *testing.T) {
	log := Log{File: "a.fbx"}
	log.Warn("none", 0, "Not shown.")
	log.Warn("same", 2, "Twice.")
	log.Warn("same", 3, "Twice.")
	for i := range 11 {
		log.WarnAbout("about", 1, fmt.Sprint(i%10, "{}"), "Skipped {}.")
	}
	want := `[{same a.fbx 5 Twice.} {about a.fbx 11 Skipped "0{}", "1{}", "2{}", "3{}", "4{}", "5{}", "6{}", "7{}" and 2 more.}]`
	if got := fmt.Sprint(log.Warnings()); got != want {
		t.Errorf("got %v", got)
	}
}

func TestAFloodOfMessagesIsBoundedButCounted(t *testing.T) {
	var log Log
	for i := range 5000 {
		log.Warn("flood", 1, "Number %d.", i)
	}
	warnings := log.Warnings()
	if len(warnings) != maxMessagesPerCode+1 || warnings[maxMessagesPerCode].Count != 5000-maxMessagesPerCode {
		t.Errorf("got %d warnings, the last %v", len(warnings), warnings[len(warnings)-1])
	}
}

func TestProgressNeverFallsAndEndsAtOne(t *testing.T) {
	var seen []float64
	log := Log{OnProgress: func(done float64) { seen = append(seen, done) }}
	log.Stage(0, 0.5)
	for _, done := range []float64{0.5, 0.501, 0.2, 7} {
		log.Progress(done)
	}
	log.Stage(1, 1)
	if !slices.Equal(seen, []float64{0.25, 0.5, 1}) {
		t.Errorf("got %v", seen)
	}
}

func TestRepeatsWithListsOrOtherValuesMergeOnlyWhenEqual(t *testing.T) {
	var log Log
	for range 2 {
		log.Warn("list", 1, "No %v.", Names{"a"})
		log.Warn("list", 1, "No %v.", Names{"b"})
		log.Warn("flag", 1, "Use %v.", Flag("up", "y"))
		log.Warn("flag", 1, "Use %v.", Flag("up", "z"))
	}
	want := `[{list  2 No "a".} {list  2 No "b".} {flag  2 Use --up y.} {flag  2 Use --up z.}]`
	if got := fmt.Sprint(log.Warnings()); got != want {
		t.Errorf("got %v", got)
	}
}

func BenchmarkRepeatedWarning(b *testing.B) {
	var log Log
	for b.Loop() {
		log.WarnAbout("lost", 1, "mesh", "%v holds no UVs, so those of {} were left out. Use %v to keep them.", Template("An STL file"), Flag("format", "glb"))
	}
}
