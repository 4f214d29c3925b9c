package curve

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"
)

func at(seconds float64) int64 { return int64(seconds * float64(Second)) }

// keyed makes a curve from pairs of seconds and values.
func keyed(style Style, keys ...float64) *Curve {
	var times []int64
	var values []float32
	for key := range slices.Chunk(keys, 2) {
		times, values = append(times, at(key[0])), append(values, float32(key[1]))
	}
	if style.Weights == [2]float64{} {
		style.Weights = [2]float64{DefaultWeight, DefaultWeight}
	}
	c, _ := New(times, values, []Run{{style, len(times)}})
	return c
}

func slopeAt(c *Curve, seconds float64) float64 {
	return (c.At(at(seconds+1e-5)) - c.At(at(seconds))) / 1e-5
}

func TestInterpolation(t *testing.T) {
	for name, c := range map[string]struct {
		style      Style
		time, want float64
	}{
		"linear":        {Style{Flags: Linear}, 0.5, 2},
		"constant":      {Style{Flags: Constant}, 1.99, 0},
		"constant next": {Style{Flags: Constant | ConstantNext}, 0.01, 8},
		"flat tangents": {Style{Flags: Cubic | User}, 0.5, 1.25},
		"given slopes":  {Style{Flags: Cubic | User, Data: [3]float64{4, -4}}, 1, 6},
		// Halfway along this Bézier curve, x is (3*0.9 + 3*0.9 + 1)/8 of the span.
		"weights": {Style{Flags: Cubic | User, Weights: [2]float64{0.9, 0.1}}, 1.6, 4},
		"before":  {Style{Flags: Linear}, -1, 0},
		"after":   {Style{Flags: Linear}, 3, 8},
	} {
		if got := keyed(c.style, 0, 0, 2, 8).At(at(c.time)); math.Abs(got-c.want) > 1e-6 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestComputedTangents(t *testing.T) {
	// The secants at the middle key are 1 over one second, and 10 over three.
	for name, c := range map[string]struct {
		style Style
		want  float64
	}{
		"auto":             {Style{Flags: Cubic | Auto}, 5.5},
		"biased":           {Style{Flags: Cubic | Auto, Data: [3]float64{100, -100}}, 10},
		"time independent": {Style{Flags: Cubic | Auto | TimeIndependent}, 31.0 / 4},
		"progressive":      {Style{Flags: Cubic | Auto | TimeIndependent | Progressive}, 3},
		"tension":          {Style{Flags: Cubic | TCB, Data: [3]float64{0.5, 0, 0}}, 2.75},
		"TCB bias":         {Style{Flags: Cubic | TCB, Data: [3]float64{0, 0, 1}}, 1},
	} {
		if got := slopeAt(keyed(c.style, 0, 0, 1, 1, 4, 31), 1); math.Abs(got-c.want) > 1e-3 {
			t.Errorf("%s: the slope is %v, want %v", name, got, c.want)
		}
	}
	if got := slopeAt(keyed(Style{Flags: Cubic | Auto | Clamp}, 0, 1, 1, 1, 2, 5), 1); math.Abs(got) > 1e-3 {
		t.Errorf("a clamped key beside an equal one has the slope %v", got)
	}
}

func TestExtrapolation(t *testing.T) {
	for _, c := range []struct {
		Extrapolation
		before, after float64 // 2.25 cycles away
	}{
		{Extrapolation{'C', -1}, 10, 14},
		{Extrapolation{Repeat, -1}, 13, 11},
		{Extrapolation{Repeat, 2}, 10, 14},
		{Extrapolation{Mirror, -1}, 11, 13},
		{Extrapolation{Mirror, 1}, 14, 10},
		{Extrapolation{Accumulate, -1}, 1, 23},
		{Extrapolation{Accumulate, 1}, 6, 18},
		{Extrapolation{KeepSlope, -1}, 1, 23},
	} {
		ramp := keyed(Style{Flags: Linear}, 0, 10, 1, 14)
		ramp.Before, ramp.After = c.Extrapolation, c.Extrapolation
		if before, after := ramp.At(at(-2.25)), ramp.At(at(3.25)); before != c.before || after != c.after {
			t.Errorf("%c for %d cycles: got %v and %v", c.Mode, c.Cycles, before, after)
		}
	}
}

func TestUnusableKeysAreCounted(t *testing.T) {
	c, dropped := New([]int64{0, 10, 5, 20, math.MaxInt64, 30}, []float32{0, 1, 9, float32(math.NaN()), 9}, nil)
	if dropped != 4 || !slices.Equal(c.Keys(), []int64{0, 10}) {
		t.Errorf("kept %v and dropped %d", c.Keys(), dropped)
	}
}

func bake(b *Baker, c *Curve) Keys {
	return b.Bake(&Signal{Curves: []*Curve{c}, Width: 1, Tolerance: 1e-5, Gain: 1, At: func(time int64, value []float64) { value[0] = c.At(time) }})
}

func (k Keys) at(seconds float64) float64 {
	next := sort.Search(len(k.Times), func(i int) bool { return float64(k.Times[i]) > seconds })
	if next == len(k.Times) || k.Stepped {
		return float64(k.Values[next-1])
	}
	share := (float32(seconds) - k.Times[next-1]) / (k.Times[next] - k.Times[next-1])
	return float64(k.Values[next-1] + (k.Values[next]-k.Values[next-1])*share)
}

func TestBakedKeysFollowAnyCurve(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	flags := []uint32{Linear, Constant, Constant | ConstantNext, Cubic | Auto, Cubic | User, Cubic | TCB}
	modes := []byte{0, Repeat, Mirror, Accumulate, KeepSlope}
	for round := range 200 {
		var keys []float64
		for time := random.Float64(); time < 2; time += 0.1 + random.Float64()/2 {
			keys = append(keys, time, random.Float64())
		}
		c := keyed(Style{Flags: flags[round%len(flags)], Data: [3]float64{random.Float64(), random.Float64()}}, keys...)
		c.Before, c.After = Extrapolation{modes[round%len(modes)], -1}, Extrapolation{modes[random.IntN(len(modes))], 2}
		baked := bake(&Baker{Start: at(-1), Stop: at(5), Rate: 24, Budget: 1 << 24}, c)
		if baked.Times[0] != 0 || baked.Times[len(baked.Times)-1] != 6 || !slices.IsSorted(baked.Times) || len(slices.Compact(slices.Clone(baked.Times))) != len(baked.Times) {
			t.Fatalf("round %d: the times are %v", round, baked.Times)
		}
		for time := 0.0031; time < 6; time += 0.05 {
			want := c.At(at(time - 1))
			atStep := math.Abs(c.At(at(time-1.0001))-c.At(at(time-0.9999))) > 0.005
			if got := baked.at(time); math.Abs(got-want) > 0.003 && !atStep {
				t.Fatalf("round %d: at %v s got %v, want %v", round, time, got, want)
			}
		}
	}
}

func TestKeysThatInterpolationReproducesAreDropped(t *testing.T) {
	var keys []float64
	for frame := range 61 {
		keys = append(keys, float64(frame)/30, math.Abs(float64(frame)-30))
	}
	baked := bake(&Baker{Stop: at(2), Rate: 30, Budget: 1 << 20}, keyed(Style{Flags: Linear}, keys...))
	if !slices.Equal(baked.Times, []float32{0, 1, 2}) || !slices.Equal(baked.Values, []float32{30, 0, 30}) {
		t.Errorf("got %v", baked)
	}
}

func TestEndlessRepeatsStayWithinTheBudget(t *testing.T) {
	c := keyed(Style{Flags: Cubic | User}, 0, 0, 0.001, 1)
	c.After = Extrapolation{Mirror, -1}
	b := &Baker{Stop: MaxTime, Rate: 1000, Budget: 1 << 18}
	if baked := bake(b, c); b.Budget < 0 || b.Coarsened != 1 || len(baked.Times) < 2 {
		t.Errorf("%d keys, %d coarsened, %d of the budget left", len(baked.Times), b.Coarsened, b.Budget)
	}
}
