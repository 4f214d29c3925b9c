package textscan

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
)

// numberLines prints lines of three numbers below `limit`.
func numberLines(format string, limit float64) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for i := range 30000 {
		text = fmt.Appendf(text, format+"%c", (random.Float64()*2-1)*limit, "  \n"[i%3])
	}
	return text
}

func benchmarkLines(b *testing.B, text []byte, scanLine func(at int) int) {
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		for at := 0; at < len(text); {
			at = scanLine(at) + 1
		}
	}
}

func BenchmarkFloats(b *testing.B) {
	for _, style := range []struct {
		name, format string
		limit        float64
	}{{"fixed", "%.6f", 2}, {"short", "%.2f", 200}, {"exponent", "%e", 100}, {"double", "%v", 100}} {
		b.Run(style.name, func(b *testing.B) {
			text := numberLines(style.format, style.limit)
			var values [3]float64
			benchmarkLines(b, text, func(at int) int {
				_, end := Floats(text, at, values[:])
				return end
			})
		})
	}
}

func BenchmarkInt(b *testing.B) {
	text := numberLines("%.0f", 300000)
	benchmarkLines(b, text, func(at int) int {
		for range 3 {
			_, at = Int(text, at)
			at++
		}
		return at - 1
	})
}

func BenchmarkChunks(b *testing.B) {
	text := bytes.Repeat(numberLines("%.6f", 2), 30)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		chunks := NewChunks(bytes.NewReader(text))
		for chunks.Next() != nil {
			continue
		}
	}
}

func BenchmarkIntTriples(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for i := range 30000 {
		text = fmt.Appendf(text, "%d%c", random.IntN(300000), "// // // //\n"[i%12])
	}
	var values []int64
	benchmarkLines(b, text, func(at int) (end int) {
		values, end = IntTriples(text, at, values[:0])
		return end
	})
}
