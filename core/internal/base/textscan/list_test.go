package textscan

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestListsEndAtTheFirstWordThatIsNoNumber(t *testing.T) {
	for _, test := range []struct{ text, floats, ints string }{
		{"", "[] ", "[] "},
		{" \r\n\t1 22\n-333  +4 ", "[1 22 -333 4] ", "[1 22 -333 4] "},
		{"12345678 1234567 2147483647 2147483648 1", "[1.2345678e+07 1.234567e+06 2.147483647e+09 2.147483648e+09 1] ", "[12345678 1234567 2147483647] 2147483648 1"},
		{"7 1.5e2 -.25 1.#INF NaN", "[7 150 -0.25 +Inf NaN] ", "[7] 1.5e2 -.25 1.#INF NaN"},
		{"1,5 -0,25e1 3", "[1.5 -2.5 3] ", "[] 1,5 -0,25e1 3"},
		{"1.5, 2, 3,", "[1.5 2 3] ", "[] 1.5, 2, 3,"},
		{"0 1,2,3", "[0] 1,2,3", "[0] 1,2,3"},
		{"0 1 two 3", "[0 1] two 3", "[0 1] two 3"},
		{"4 5x       ", "[4] 5x       ", "[4] 5x       "},
		{"4 , 5", "[4] , 5", "[4] , 5"},
	} {
		floats, end := AppendFloats[float64](nil, []byte(test.text))
		if got := fmt.Sprint(floats, " ", test.text[end:]); got != test.floats {
			t.Errorf("the floats of %q are %s, want %s", test.text, got, test.floats)
		}
		ints, end := AppendInts(nil, []byte(test.text))
		if got := fmt.Sprint(ints, " ", test.text[end:]); got != test.ints {
			t.Errorf("the integers of %q are %s, want %s", test.text, got, test.ints)
		}
	}
}

func countingList(count int) []byte {
	var text []byte
	for i := range count {
		text = append(strconv.AppendInt(text, int64(i*37), 10), " \n"[i%16/15])
	}
	return text
}

func TestListsRunOverBlocksAndFillTheirRoomExactly(t *testing.T) {
	for _, count := range []int{listBlock - 1, listBlock, listBlock + 1, 5 * listBlock} {
		text := countingList(count)
		ints, _ := AppendInts(make([]int32, 0, count), text)
		floats, _ := AppendFloats[float32](nil, text)
		if len(ints) != count || cap(ints) != count || len(floats) != count {
			t.Fatalf("%d numbers gave %d integers in room for %d, and %d floats", count, len(ints), cap(ints), len(floats))
		}
		for i := range count {
			if int(ints[i]) != i*37 || int(floats[i]) != i*37 {
				t.Fatalf("number %d is %d and %v", i, ints[i], floats[i])
			}
		}
	}
}

func TestIndexEitherAgreesWithIndexAny(t *testing.T) {
	text := slices.Concat([]byte("a<b=\xbc;&=&<"), []byte(strings.Repeat(";=", 5*listBlock)), []byte("&......."))
	for at := range len(text) + 1 {
		want := len(text)
		if found := bytes.IndexAny(text[at:], "<&"); found >= 0 {
			want = at + found
		}
		if got := IndexEither(text, at, '<', '&'); got != want {
			t.Fatalf("from %d it finds %d, want %d", at, got, want)
		}
	}
}

func BenchmarkAppendInts(b *testing.B) {
	text, values := countingList(100_000), make([]int32, 0, 100_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		AppendInts(values, text)
	}
}

func decimalList(count int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for range count {
		text = append(strconv.AppendFloat(text, random.NormFloat64()*float64(int(1)<<random.IntN(28))/64, 'f', random.IntN(10), 64), ' ')
	}
	return text
}

func TestListsRoundAsStrconvDoes(t *testing.T) {
	text := decimalList(20_000)
	values, _ := AppendFloats[float64](nil, text)
	for i, word := range strings.Fields(string(text)) {
		if want, _ := strconv.ParseFloat(word, 64); len(word) <= 16 && math.Float64bits(values[i]) != math.Float64bits(want) {
			t.Fatalf("%s was read as %v", word, values[i])
		}
	}
}

func BenchmarkAppendFloats(b *testing.B) {
	text, values := decimalList(100_000), make([]float32, 0, 100_000)
	b.Run("as a list", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			AppendFloats(values, text)
		}
	})
	b.Run("one by one", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			for at := 0; at < len(text); at++ {
				_, at = Float(text, at)
			}
		}
	})
}
