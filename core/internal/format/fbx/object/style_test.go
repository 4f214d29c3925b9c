package object

import (
	"math"
	"testing"

	"github.com/meshferry/meshferry/core/internal/build/curve"
)

func TestTheFlagsOfAKeyGiveItsSlope(t *testing.T) {
	const auto = KeyCubic | KeyAuto
	// Unless the first value is 1, the secants at the middle key are 1 over one second, and 10 over three.
	for name, c := range map[string]struct {
		style       keyStyle
		first, want float64
	}{
		"linear":           {keyStyle{flags: KeyLinear}, 0, 10},
		"constant":         {keyStyle{flags: KeyConstant}, 0, 0},
		"given":            {keyStyle{flags: KeyCubic | KeyUser, data: [3]float64{7, 7}}, 0, 7},
		"auto":             {keyStyle{flags: auto}, 0, 5.5},
		"biased":           {keyStyle{flags: auto, data: [3]float64{100, -100}}, 0, 10},
		"time independent": {keyStyle{flags: auto | keyTimeIndependent}, 0, 31.0 / 4},
		"progressive":      {keyStyle{flags: auto | keyTimeIndependent | keyProgressive}, 0, 3},
		"clamped":          {keyStyle{flags: auto | keyClamp}, 1, 0},
		"tension":          {keyStyle{flags: KeyCubic | keyTCB, data: [3]float64{0.5, 0, 0}}, 0, 2.75},
	} {
		c.style.weights = unweighted
		line, _ := curve.New([]int64{0, curve.Second, 4 * curve.Second}, []float32{float32(c.first), 1, 31}, []curve.Run{c.style.run(3)})
		if got := (line.At(curve.Ticks(1+1e-5)) - line.At(curve.Second)) / 1e-5; math.Abs(got-c.want) > 1e-3 {
			t.Errorf("%s: the slope is %v, want %v", name, got, c.want)
		}
	}
}
