package decimal

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		value  float64
		places int
		want   string
	}{
		{0, 6, "0"}, {-1e-9, 6, "0"}, {-0.5, 6, "-0.5"}, {0.9999999, 6, "1"}, {99.99999, 4, "100"}, {12.00305, 8, "12.00305"},
		{float64(float32(5.3)), 6, "5.3"}, {4500000.125, 4, "4500000.125"}, {123456789012.5, 4, "123456789012.5"}, {2.5, 0, "3"},
		{1.25e-12, 9, "1.25e-12"}, {-3e30, 4, "-3e+30"}, {math.Copysign(0, -1), 9, "0"},
	} {
		if got := string(Append([]byte("v "), c.value, c.places)); got != "v "+c.want {
			t.Errorf("%v to %d places is %q, want %s", c.value, c.places, got, c.want)
		}
	}
}

func TestNumbersReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100000 {
		n := random.Uint64N(uint64(math.Pow10(1 + random.IntN(10))))
		if got := string(AppendUint(nil, n)); got != strconv.FormatUint(n, 10) {
			t.Fatalf("%d is written as %s", n, got)
		}
		value, places := random.NormFloat64()*math.Pow10(random.IntN(8)-3), random.IntN(9)
		text := string(Append(nil, value, places))
		if got, err := strconv.ParseFloat(text, 64); err != nil || math.Abs(got-value) > 0.501*math.Pow10(-places) {
			t.Fatalf("%v to %d places is written as %s", value, places, text)
		}
	}
}

func TestPlacesFollowTheLargestValue(t *testing.T) {
	for largest, want := range map[float32]int{-5000: 4, 100: 4, 99: 5, 1: 6, -0.5: 7, 0.05: 8, 0.001: 9} {
		if got := Places([]float32{0}, []float32{0.0001, largest}); got != want {
			t.Errorf("%v gets %d places, want %d", largest, got, want)
		}
	}
}

func BenchmarkAppend(b *testing.B) {
	for name, write := range map[string]func([]byte, float64) []byte{
		"decimal": func(dst []byte, value float64) []byte { return Append(dst, value, 6) },
		"strconv": func(dst []byte, value float64) []byte { return strconv.AppendFloat(dst, value, 'f', 6, 64) },
	} {
		b.Run(name, func(b *testing.B) {
			text := make([]byte, 0, 1<<16)
			for b.Loop() {
				text = text[:0]
				for i := range 1000 {
					text = write(text, float64(i-500)/137)
				}
			}
		})
	}
}
