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
	c, _ := New(times, values, []Run{{style, len(times)}})
	return c
}

func cubic(leaving, arriving float64, rule Rule) Style {
	return Style{Cubic, Tangent{leaving, DefaultWeight}, Tangent{arriving, DefaultWeight}, rule}
}

func slopeAt(c *Curve, seconds float64) float64 {
	return (c.At(at(seconds+1e-5)) - c.At(at(seconds))) / 1e-5
}

func TestInterpolation(t *testing.T) {
	for name, c := range map[string]struct {
		style      Style
		time, want float64
	}{
		"linear":        {Style{}, 0.5, 2},
		"constant":      {Style{Interpolation: Hold}, 1.99, 0},
		"constant next": {Style{Interpolation: HoldNext}, 0.01, 8},
		"flat tangents": {cubic(0, 0, nil), 0.5, 1.25},
		"given slopes":  {cubic(4, -4, nil), 1, 6},
		// Halfway along this Bézier curve, x is (3*0.9 + 3*0.9 + 1)/8 of the span.
		"weights": {Style{Cubic, Tangent{0, 0.9}, Tangent{0, 0.1}, nil}, 1.6, 4},
		"before":  {Style{}, -1, 0},
		"after":   {Style{}, 3, 8},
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
		"Catmull-Rom": {cubic(0, 0, TCB{}), 5.5},
		"tension":     {cubic(0, 0, TCB{Tension: 0.5}), 2.75},
		"bias":        {cubic(0, 0, TCB{Bias: 1}), 1},
	} {
		if got := slopeAt(keyed(c.style, 0, 0, 1, 1, 4, 31), 1); math.Abs(got-c.want) > 1e-3 {
			t.Errorf("%s: the slope is %v, want %v", name, got, c.want)
		}
	}
}

func TestHandlesShapeASegment(t *testing.T) {
	c, _ := FromKeys([]Key{
		{Point: Point{1, 0}, Interpolation: Cubic, Out: Point{1, 4}},
		{Point: Point{3, 8}, In: Point{2, 10}},
	})
	// Halfway along a Bézier curve, its four points weigh 1, 3, 3 and 1.
	if got, want := c.At(at((1+3+6+3)/8.0)), (12+30+8)/8.0; math.Abs(got-want) > 1e-4 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExtrapolation(t *testing.T) {
	for _, c := range []struct {
		Extrapolation
		before, after float64 // 2.25 cycles away
	}{
		{Extrapolation{KeepValue, -1}, 10, 14},
		{Extrapolation{Repeat, -1}, 13, 11},
		{Extrapolation{Repeat, 2}, 10, 14},
		{Extrapolation{Mirror, -1}, 11, 13},
		{Extrapolation{Mirror, 1}, 14, 10},
		{Extrapolation{Accumulate, -1}, 1, 23},
		{Extrapolation{Accumulate, 1}, 6, 18},
		{Extrapolation{KeepSlope, -1}, 1, 23},
	} {
		ramp := keyed(Style{}, 0, 10, 1, 14)
		ramp.Before, ramp.After = c.Extrapolation, c.Extrapolation
		if before, after := ramp.At(at(-2.25)), ramp.At(at(3.25)); before != c.before || after != c.after {
			t.Errorf("mode %d for %d cycles: got %v and %v", c.Mode, c.Cycles, before, after)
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
	styles := []Style{{}, {Interpolation: Hold}, {Interpolation: HoldNext}, cubic(0, 0, TCB{}), cubic(0.3, 0.8, nil), cubic(0, 0, TCB{0.4, 0.6, 0})}
	modes := []Mode{KeepValue, Repeat, Mirror, Accumulate, KeepSlope}
	for round := range 200 {
		var keys []float64
		for time := random.Float64(); time < 2; time += 0.1 + random.Float64()/2 {
			keys = append(keys, time, random.Float64())
		}
		c := keyed(styles[round%len(styles)], keys...)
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
	baked := bake(&Baker{Stop: at(2), Rate: 30, Budget: 1 << 20}, keyed(Style{}, keys...))
	if !slices.Equal(baked.Times, []float32{0, 1, 2}) || !slices.Equal(baked.Values, []float32{30, 0, 30}) {
		t.Errorf("got %v", baked)
	}
}

func TestEndlessRepeatsStayWithinTheBudget(t *testing.T) {
	c := keyed(cubic(0, 0, nil), 0, 0, 0.001, 1)
	c.After = Extrapolation{Mirror, -1}
	b := &Baker{Stop: MaxTime, Rate: 1000, Budget: 1 << 18}
	if baked := bake(b, c); b.Budget < 0 || b.Coarsened != 1 || len(baked.Times) < 2 {
		t.Errorf("%d keys, %d coarsened, %d of the budget left", len(baked.Times), b.Coarsened, b.Budget)
	}
}
