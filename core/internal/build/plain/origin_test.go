package plain

import (
	"math"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
)

func TestTheOriginMovesOnlyWhereThatSavesDigits(t *testing.T) {
	for name, c := range map[string]struct {
		metres    float64
		positions []float64
		want      vmath.Vec3
	}{
		"near":                 {1, []float64{1.23456789, 2, -250.806}, vmath.Vec3{}},
		"far but whole":        {1, []float64{250000.25, -300000, 0}, vmath.Vec3{}},
		"no place at all":      {1, []float64{1e30, math.Inf(1), math.NaN()}, vmath.Vec3{}},
		"large and centred":    {1, []float64{-60000.123, 0, 0, 61000.321, 0, 0, 20000.777, 0, 0}, vmath.Vec3{}},
		"near, in centimetres": {0.01, []float64{50000.123, 0, 0}, vmath.Vec3{}},
		"a town":               {1, []float64{50000.123, 9.5, 0}, vmath.Vec3{50000, 0, 0}},
		"a map":                {1, []float64{500000, -4649776.77, 9.5}, vmath.Vec3{0, -4649777, 0}},
		"a whole first vertex": {1, []float64{500000, 0, 0, 500000.123, 0, 0}, vmath.Vec3{500000, 0, 0}},
		"a stray first vertex": {1, []float64{0, 0, 0, 6280752.106, 0, 0, 6280752.206, 0, 0, 0, 0, 0}, vmath.Vec3{6280752, 0, 0}},
	} {
		log := &diag.Log{}
		values, origin := LocalizeIn(c.metres, c.positions, log)
		if origin != c.want {
			t.Errorf("%s: the origin is %v, want %v", name, origin, c.want)
		}
		if c.want == (vmath.Vec3{}) {
			continue
		}
		for i, value := range values {
			if got := float64(value) + origin[i%3]; math.Abs(got-c.positions[i]) > 1e-5 {
				t.Errorf("%s: %v became %v", name, c.positions[i], got)
			}
		}
		if len(log.Notes) != 1 || log.Notes[0].Code != "local-origin" {
			t.Errorf("%s: the notes are %v", name, log.Notes)
		}
	}
}

func TestAFormatWithoutUnitsOrAxesSaysSo(t *testing.T) {
	log := &diag.Log{}
	if GuessAsStored(log, "STL"); len(log.Guesses) != 2 || log.Guesses[0].Code != "unit" || log.Guesses[1].Code != "up-axis" {
		t.Errorf("the guesses are %v", log.Guesses)
	}
}
