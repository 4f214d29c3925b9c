package plain

import (
	"math"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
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

func TestLocalOriginOnlyWhereFloat32WouldLose(t *testing.T) {
	for first, want := range map[vmath.Vec3]vmath.Vec3{
		{1.23456789, 2, 3}:         {},
		{250000.25, -300000, 0}:    {},
		{1e30, 0, 0}:               {},
		{500000, -4649776.77, 9.5}: {500000, -4649777, 0},
	} {
		if got := LocalOrigin(first, &diag.Log{}); got != want {
			t.Errorf("%v gives %v, want %v", first, got, want)
		}
	}
}
