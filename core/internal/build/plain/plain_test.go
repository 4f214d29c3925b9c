package plain

import (
	"math"
	"testing"
)

func TestColorsFollowTheSRGBCurve(t *testing.T) {
	for i := range 10001 {
		encoded := float32(i) / 10000
		want := float64(encoded) / 12.92
		if encoded > 0.04045 {
			want = math.Pow((float64(encoded)+0.055)/1.055, 2.4)
		}
		got := Colors([]float32{encoded, Unset, float32(math.Inf(-1)), encoded/2 + 0.25}, 1).Values
		if math.Abs(float64(got[0])-want) > 1e-5 || got[1] != 1 || got[2] != 0 || got[3] != encoded/2+0.25 {
			t.Fatalf("%v gives %v, want %v", encoded, got, want)
		}
	}
}
