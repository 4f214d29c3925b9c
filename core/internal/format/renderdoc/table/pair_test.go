package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func waving(u, v float64) vmath.Vec3 {
	return plane(u, v).Add(vmath.Vec3{0, 0, 0.2 * math.Sin(9*u)})
}

func TestPairNeedsValuesThatGoTogether(t *testing.T) {
	input := func(s shape, more ...column) string {
		return grid(s, 30, 20).csv(true, append(named("POSITION", positions), more...)...)
	}
	output := func(s shape, more ...column) string {
		return grid(s, 30, 20).csv(true, append(named("SV_POSITION", clipped), more...)...)
	}
	uv, skin := column{"TEXCOORD", uvs}, column{"BLENDWEIGHT", weightsOf}
	for name, c := range map[string]struct {
		names, input, output string
		whyNot               string
	}{
		"rigid":               {"a b", input(ring), output(ring), ""},
		"flat":                {"a b", input(plane), output(plane), ""},
		"skinned":             {"a b", input(pipe, uv, skin), output(ring, uv), ""},
		"bent, named alike":   {"a_in a_out", input(plane), output(waving), ""},
		"unrelated":           {"a b", input(hills, uv), output(globe, uv), "no transform"},
		"unrelated and flat":  {"a b", input(plane), output(ring), "no transform"},
		"unrelated but named": {"a_in a_out", input(hills), output(globe), "no transform"},
		"cut":                 {"a_in a_out", input(ring), output(ring)[:9000], "cut off"},
		"other indices":       {"a_in a_out", input(ring), grid(ring, 20, 30).csv(true, column{"SV_POSITION", clipped}), "indices differ"},
		"two inputs":          {"a_in a_out", input(ring), input(ring), "neither"},
		"two outputs":         {"a_in a_out", output(ring), output(ring), "both"},
	} {
		paths := strings.Fields(strings.ReplaceAll(c.names+" ", " ", ".csv "))
		files := fileset.New(fstest.MapFS{paths[0]: {Data: []byte(c.input)}, paths[1]: {Data: []byte(c.output)}}, ".")
		var log diag.Log
		WarnUnpaired(files, paths[0], Partners(paths)[paths[0]], &log)
		draws, warnings := Pair(files, paths), log.Warnings()
		if c.whyNot == "" && (len(draws) != 1 || len(warnings) > 0) {
			t.Errorf("%s: got %v with %v, want a pair", name, draws, warnings)
		}
		if c.whyNot != "" && (len(draws) != 2 || len(warnings) != 1 || warnings[0].Code != "not-paired" || !strings.Contains(warnings[0].Text.String(), c.whyNot)) {
			t.Errorf("%s: got %v with %v, want no pair because of %q", name, draws, warnings, c.whyNot)
		}
	}
}

func TestBentOutputIsReported(t *testing.T) {
	read(t, Options{}, grid(plane, 9, 9).csv(true, column{"POSITION", positions}), grid(waving, 9, 9).csv(true, column{"SV_POSITION", clipped})).wantWarnings(t, "output-differs")
}

func TestPairByName(t *testing.T) {
	paths := strings.Fields("a_VSOut.csv a_VSIn.csv skin.csv skin_out.csv b_in.csv x/b_out.csv c.csv c_in.csv")
	testkit.Equal(t, PairByName(paths), "[[a_VSIn.csv a_VSOut.csv] [skin.csv skin_out.csv]]")
}

func BenchmarkPair(b *testing.B) {
	m := grid(hills, 4, 4)
	for _, count := range []int{100, 1000} {
		files, paths := fstest.MapFS{}, []string{}
		for i := range count {
			for stage, c := range map[string]column{"in": {"POSITION", positions}, "out": {"SV_POSITION", clipped}} {
				path := fmt.Sprintf("draw%d_%s.csv", i, stage)
				files[path], paths = &fstest.MapFile{Data: []byte(m.csv(true, c))}, append(paths, path)
			}
		}
		slices.Sort(paths)
		set := fileset.New(files, ".")
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				Pair(set, paths)
			}
		})
	}
}
