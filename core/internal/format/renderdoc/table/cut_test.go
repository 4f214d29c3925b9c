package table

import (
	"fmt"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// said returns the refusal, or else the warnings.
func (o outcome) said() string {
	if o.err != nil {
		return o.err.Error()
	}
	return fmt.Sprint(o.log.Warnings())
}

func TestEveryCutInsideALineSaysCutOff(t *testing.T) {
	for _, indexed := range []bool{true, false} {
		text := grid(hills, 2, 2).csv(indexed, named("POSITION TEXCOORD", positions, uvs)...)
		for end := 1; end < len(text); end++ {
			if text[end] == '\n' || text[end-1] == '\n' {
				continue
			}
			if said := attempt(Options{}, text[:end]).said(); !strings.Contains(said, "cut off") {
				t.Fatalf("a cut after %q gives %s", text[max(end-30, 0):end], said)
			}
		}
	}
}

func TestCutInTheLastCell(t *testing.T) {
	const start = "VTX, IDX, p.x, p.y, p.z\n0, 0, 0.00, 0.00, 0.50\n1, 1, 1.00, 0.00, 0.12345\n2, 2, 0.00, 1.00, 0.25\n3, 2, 0.00, 1.00, 0.25\n4, 3, 1.00, 1.00, 0.00\n"
	for last, want := range map[string]struct {
		triangles int
		words     string
	}{
		"5, 1, 1.00, 0.00, 0.12345":  {2, ""},
		"5, 4, 2.00, 0.00, 0.54321":  {2, ""},
		"5, 0, 0.00, 0.00, 0.50":     {2, ""},
		"5, 4, 2.00, 0.00, 0.543":    {2, "fbx_draw.csv may be cut off"},
		"5, 1, 1.00, 0.00, 0.123":    {1, "fbx_draw.csv is cut off in line 7"},
		"5, 4, 2.00, 0.00, 0.5":      {1, "is cut off"},
		"5, 4, 2.00, 0.00, 1.234E-0": {1, "is cut off"},
		"5, 4, 2.00, 0.00, -":        {1, "is cut off"},
		"5, 4, 2.00, 0.00, Na":       {1, "is cut off"},
		"5, 4, 2.00, 0.00, ":         {1, "is cut off"},
	} {
		o := read(t, Options{Topology: "triangles"}, start+last)
		if got := len(o.geometry().Indices) / 3; got != want.triangles || !strings.Contains(o.said(), want.words) || want.words == "" && o.said() != "[]" {
			t.Errorf("%q gives %d triangles and %s, want %d and %q", last, got, o.said(), want.triangles, want.words)
		}
	}
}

func TestCutBeforeTheFirstTriangleIsRefused(t *testing.T) {
	attempt(Options{}, strings.TrimSuffix(oneTriangle, " 1, 0\n")).wantRefusal(t, diag.CodeMalformed, "cut off in line 4")
	attempt(Options{}, "VTX, IDX, POSITION.x, POS").wantRefusal(t, diag.CodeMalformed, "cut off in line 1")
}

func TestCutOutputOfAPairIsNamed(t *testing.T) {
	m := grid(hills, 4, 4)
	output := m.csv(true, column{"SV_POSITION", clipped})
	o := read(t, Options{}, m.csv(true, column{"POSITION", positions}), output[:len(output)-4])
	testkit.Equal(t, len(o.geometry().Indices), fmt.Sprint(len(m.rows)-3))
	if !strings.Contains(o.said(), "output.csv is cut off") {
		t.Errorf("the warnings are %s", o.said())
	}
}

func TestTableOfOtherDataIsNamed(t *testing.T) {
	read(t, Options{}, "time,accel_x,accel_y,accel_z\n0.0,0.1,9.8,0.2\n0.1,0.3,9.7,0.1\n0.2,0.2,9.9,0.4\n").wantWarnings(t, "not-a-capture", "unused-columns")
}
