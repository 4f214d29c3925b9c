package flatten

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// patchOf has a vertex for each corner of some triangles, whose places are given along a line.
func patchOf(places ...float32) Patch {
	p := Patch{Faces: Faces{size: 3}}
	for i, place := range places {
		p.Corners, p.Positions = append(p.Corners, uint32(i)), append(p.Positions, place, 0, 0)
	}
	return p
}

func TestStitchingJoinsSeamsButMakesNoUnsoundFace(t *testing.T) {
	apart := patchOf(1, 2, 3)
	apart.Traits = []uint64{0, 7, 0}
	for name, c := range map[string]struct {
		second Patch
		want   string
	}{
		"a shared edge": {patchOf(1, float32(math.Copysign(0, -1)), 3), "[1 0 3]"},
		"other weights": {apart, "[1 3 4]"},
		"a back face":   {patchOf(2, 1, 0), "[3 4 5]"},
		"a point twice": {patchOf(5, 5, 6), "[3 5 4]"},
	} {
		t.Run(name, func(t *testing.T) {
			patches := []Patch{patchOf(0, 1, 2), c.second}
			points := Stitch(patches)
			testkit.Equal(t, patches[1].Points, c.want)
			testkit.Equal(t, len(points)-1-int(slices.Max(patches[1].Points)), "0")
		})
	}
}

func TestPolygonsPastTheLimitComeAsTriangles(t *testing.T) {
	g := testkit.Grid(1, nil).Geometry
	testkit.Equal(t, FacesOf(g, 4).Corners, "[0 1 3 2]")
	testkit.Equal(t, FacesOf(g, 3).Corners, "[0 1 3 0 3 2]")
}

func TestMeasureRefusesNothingAndTooMuch(t *testing.T) {
	pieces := Pieces(testkit.SceneOf(testkit.Showing("a", testkit.Grid(1, nil), testkit.Grid(1, nil))), scene.Triangles)
	for code, given := range map[string][]*Piece{diag.CodeEmpty: nil, diag.CodeLimit: pieces} {
		_, err := Measure(given, "A file", func(*scene.Geometry) int { return 600 << 20 })
		if refusal, ok := errors.AsType[*diag.Error](err); !ok || refusal.Code != code {
			t.Errorf("the error is %v, want %s", err, code)
		}
	}
}

func TestSRGBIsExactToEightBits(t *testing.T) {
	for level := range 256 {
		encoded := float64(level) / 255
		linear := encoded / 12.92
		if encoded > 0.04045 {
			linear = math.Pow((encoded+0.055)/1.055, 2.4)
		}
		if got := SRGB(float32(linear)); math.Abs(got-encoded) > 2e-5 {
			t.Errorf("%v becomes %v, want %v", linear, got, encoded)
		}
	}
}

func TestFrameRateIsThatOfTheKeys(t *testing.T) {
	for want, times := range map[float64][]float32{24: {0, 1.0 / 24, 2.0 / 24}, 60: {0, 1.0 / 60}, 30: {0.0123, 0.777}} {
		if got := FrameRate([]*scene.Clip{{Channels: []*scene.Channel{{Times: times}}}}); got != want {
			t.Errorf("keys at %v give %v, want %v", times, got, want)
		}
	}
}
