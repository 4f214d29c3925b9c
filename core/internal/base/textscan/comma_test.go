package textscan

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestCommaListsAgreeWithSingleNumbersOrStop(t *testing.T) {
	const padding = "                        "
	random := rand.New(rand.NewPCG(1, 2))
	taken := 0
	for range 20000 {
		text := make([]byte, 1+random.IntN(18))
		for i := range text {
			text[i] = "0123456789012345678901234567890123456789....--+e"[random.IntN(48)]
		}
		text = append(text, ","+padding...)
		var floats [2]float64
		var ints [2]int64
		if count, end := CommaFloats(floats[:], text, 0); count > 0 {
			if want, after := Float(text, 0); math.Float64bits(floats[0]) != math.Float64bits(want) || end != after+1 || count > 1 {
				t.Fatalf("%q gives %v up to %d, want %v up to %d", text, floats[:count], end, want, after+1)
			}
			taken++
		}
		if count, end := CommaInts(ints[:], text, 0); count > 0 {
			if want, after := Int(text, 0); ints[0] != want || end != after+1 || count > 1 {
				t.Fatalf("%q gives %v up to %d, want %v up to %d", text, ints[:count], end, want, after+1)
			}
		}
	}
	if taken < 5000 {
		t.Errorf("only %d numbers were taken", taken)
	}
}

func BenchmarkCommaList(b *testing.B) {
	var text []byte
	numbers := make([]float32, 4096)
	for i := range numbers {
		text = fmt.Appendf(text, "%f,", math.Sin(float64(i)))
	}
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"list", func() { CommaFloats(numbers, text, 0) }},
		{"single", func() {
			for i, at := 0, 0; i < len(numbers); i++ {
				value, end := Float(text, at)
				numbers[i], at = float32(value), end+1
			}
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				c.run()
			}
		})
	}
}
