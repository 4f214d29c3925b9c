package edit

import (
	"math"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func takes() *scene.Scene {
	node := scene.NewNode("a")
	times := []float32{0.25, 1, 2}
	values := []float32{0, 0, 0, 1, 2, 3, 0, 5, 1}
	return &scene.Scene{Roots: []*scene.Node{node}, Clips: []*scene.Clip{{Name: "Take", Channels: []*scene.Channel{
		{Node: node, Times: times, Values: values},
		{Node: node, Path: scene.ScalePath, Interpolation: scene.Step, Times: times, Values: values},
		{Node: node, Interpolation: scene.CubicSpline, Times: times, Values: []float32{9, 9, 9, 0, 0, 0, 1, 0, 4, 2, 1, 0, 1, 2, 3, 0, 3, 1, 1, 1, 5, 0, 5, 1, 9, 9, 9}},
		testkit.Turning(node, testkit.Turn(1, 2, 3, 2)),
	}}, {Name: "hero@1:2"}, {Name: "idle"}}}
}

func cut(s *scene.Scene, log *diag.Log, texts ...string) error {
	cuts, err := ParseCuts(texts)
	if err != nil {
		return err
	}
	return CutClips(s, cuts, log)
}

func TestCutsPlayAsTheirSourceDid(t *testing.T) {
	s, log, source := takes(), &diag.Log{}, takes().Clips[0]
	if err := cut(s, log, "b=Take@0.5:1.5", "a=take@:1", "c=Take@1:60", "all=Take", "odd=hero@1:2"); err != nil {
		t.Fatal(err)
	}
	for i, want := range []struct {
		name          string
		start, length float64
	}{{"b", 0.5, 1}, {"a", 0, 1}, {"c", 1, 1}, {"all", 0, 2}, {"odd", 0, 0}} {
		clip := s.Clips[i]
		if _, end := clip.Span(); clip.Name != want.name || float64(end) != want.length {
			t.Errorf("clip %d is %s of %g s, want %s of %g", i, clip.Name, end, want.name, want.length)
		}
		for j, c := range clip.Channels {
			for time := 0.01; time < want.length; time += 0.13 {
				expected := testkit.Sample(source.Channels[j], want.start+time)
				for k, got := range testkit.Sample(c, time) {
					if math.Abs(float64(got-expected[k])) > 1e-4 {
						t.Fatalf("%s, channel %d at %g s: %g, want %g", clip.Name, j, time, got, expected[k])
					}
				}
			}
		}
	}
	testkit.Warns(t, log, "clip-ends-early")
	if len(s.Clips) != 5 || len(log.Notes) != 1 || log.Notes[0].Code != "clips-left-out" {
		t.Errorf("%d clips, and the notes %v", len(s.Clips), log.Notes)
	}
}

func TestCutsThatCannotBeMade(t *testing.T) {
	for texts, cause := range map[string]string{
		"walk": "NAME=SOURCE", "a=Take@2:1": "later end", "a=Take@NaN:": "later end", "a=Take a=idle": "two clips",
		"a=run": `clips are "Take", "hero@1:2", "idle"`, "a=Take@30:60": "ends at 2 s",
	} {
		if err := cut(takes(), &diag.Log{}, strings.Fields(texts)...); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %v, want %s", texts, err, cause)
		}
	}
}

func TestTrimmedInfluencesAreCounted(t *testing.T) {
	s, log := testkit.Arm(""), &diag.Log{}
	g := s.Geometries()[0]
	copy(g.Values(scene.Joints, 0), []float32{0, 1})
	copy(g.Values(scene.Weights, 0), []float32{0.25, 0.75})
	LimitInfluences(s, 1, log)
	testkit.Equal(t, [][]float32{g.Values(scene.Joints, 0)[:2], g.Values(scene.Weights, 0)[:2]}, "[[1 0] [1 0]]")
	testkit.Warns(t, log, "influences-trimmed")
}
