package textscan

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Near the end of the text the scanners take another path, so every case is tried with and without a tail.
var tails = []string{"", " and some more text to fill three words"}

func TestFloat(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for _, c := range []struct {
		number, rest string
		want         float64
	}{
		{"0", "", 0}, {"-0.0", "", math.Copysign(0, -1)}, {"+1.5", "", 1.5}, {".25", "", 0.25}, {"7.", "", 7},
		{"-12345678.12345678", ",", -12345678.12345678}, {"1.5", ".5", 1.5}, {"0.1", "\xb0", 0.1},
		{"1e3", "", 1000}, {"-1.25E-002", "", -0.0125}, {"3", "e", 3}, {"3", "e+", 3}, {"1e-30", "", 1e-30},
		{"1e999", "", inf}, {"1.5e-99999999999999999999", "", 0}, {"0.000000000000000000000125", "", 1.25e-22},
		{"nan", "", nan}, {"-nan(ind)", "", nan}, {"1.#QNAN0", "", nan}, {"-1.#INF00", "", -inf}, {"Infinity", "", inf},
		{"2", "# comment", 2}, {"", "", 0}, {"", "-", 0}, {"", ".", 0}, {"", "+-1", 0}, {"", "name", 0}, {"", "e5", 0},
	} {
		for _, tail := range tails {
			text := "x " + c.number + c.rest + tail
			got, end := Float([]byte(text), 2)
			if end != 2+len(c.number) || fmt.Sprint(got) != fmt.Sprint(c.want) {
				t.Errorf("%q gives %v and ends at %d, want %v", text, got, end, c.want)
			}
		}
	}
}

func TestFloatWithComma(t *testing.T) {
	for text, want := range map[string]float64{"-1,5;": -1.5, "1,25e2;": 125, "1,5e-40;": 1.5e-40} {
		if got, end := FloatWithMark([]byte(text), 0, ','); got != want || text[end] != ';' {
			t.Errorf("%q gives %v and ends at %d", text, got, end)
		}
	}
}

func TestInt(t *testing.T) {
	for _, c := range []struct {
		number, rest string
		want         int64
	}{
		{"0", "", 0}, {"1234567", "/", 1234567}, {"12345678", ":", 12345678}, {"-42", ".5", -42}, {"+007", "", 7},
		{"9223372036854775807", "", math.MaxInt64}, {"-99999999999999999999", "", math.MinInt64},
		{"", "", 0}, {"", "-", 0}, {"", "x1", 0},
	} {
		for _, tail := range tails {
			if got, end := Int([]byte(c.number+c.rest+tail), 0); got != c.want || end != len(c.number) {
				t.Errorf("%q gives %d and ends at %d", c.number+c.rest+tail, got, end)
			}
		}
	}
}

func TestFloats(t *testing.T) {
	for _, c := range []struct {
		line, rest string
		want       []float64
	}{
		{" 1\t-2.5  3e1 ", "", []float64{1, -2.5, 30}},
		{"12345678 -1234567.12345678 .5", "", []float64{12345678, -1234567.12345678, 0.5}},
		{"1 2 3 ", "4", []float64{1, 2, 3}},
		{"1,5 -2,25 3", "", []float64{1.5, -2.25, 3}},
		{"1.5, 2, 3.0,", "", []float64{1.5, 2, 3}},
		{"1.5,2.5,3.5", "", []float64{1.5, 2.5, 3.5}},
		{"", "1,2,3", nil},
		{"1 2", "# 3", []float64{1, 2}},
		{"1 ", "2x 3", []float64{1}},
		{"1 ", "2.5.5", []float64{1}},
		{"1 ", ", 2", []float64{1}},
	} {
		for _, tail := range tails {
			values := make([]float64, 3)
			count, end := Floats([]byte(c.line+c.rest+"\n5"+tail+"\n"), 0, values)
			if !slices.Equal(values[:count], c.want) || end != len(c.line) {
				t.Errorf("%q gives %v and ends at %d", c.line+c.rest, values[:count], end)
			}
		}
	}
}

func TestIntTriples(t *testing.T) {
	for _, c := range []struct{ line, rest, want string }{
		{"1 2/3  4//5\t6/7/8 ", "", "[1 0 0 2 3 0 4 0 5 6 7 8]"},
		{"-1/+2/-3 12345678/1234567/123456789012", "# note", "[-1 2 -3 12345678 1234567 123456789012]"},
		{"1/ ", "2/3/4/5", "[1 0 0]"},
		{"1 ", "2.5", "[1 0 0]"},
		{"", "\\", "[]"},
	} {
		for _, tail := range tails {
			if values, end := IntTriples([]byte(c.line+c.rest+"\n"+tail), 0, nil); fmt.Sprint(values) != c.want || end != len(c.line) {
				t.Errorf("%q gives %v and ends at %d", c.line+c.rest, values, end)
			}
		}
	}
}

var (
	decimalNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)
	wholeNumber   = regexp.MustCompile(`^[-+]?\d+`)
)

func checkAgainstStrconv(t *testing.T, text string) {
	t.Helper()
	whole := wholeNumber.FindString(text)
	wantInt, _ := strconv.ParseInt(whole, 10, 64)
	if got, end := Int([]byte(text), 0); got != wantInt || end != len(whole) {
		t.Fatalf("Int(%q) = %d, %d", text, got, end)
	}

	got, end := Float([]byte(text), 0)
	number := decimalNumber.FindString(text)
	if number == "" || strings.HasPrefix(text[len(number):], "#") {
		if end > len(number) && got*0 == 0 {
			t.Fatalf("Float(%q) = %v, %d", text, got, end)
		}
		return
	}
	want, _ := strconv.ParseFloat(number, 64)
	lastBitOff := len(number) > 15 && math.Nextafter(got, want) == want
	if end != len(number) || got != want && !lastBitOff {
		t.Fatalf("Float(%q) = %v, %d, want %v", text, got, end, want)
	}
}

// checkShortcuts compares the scanning of words, which needs text after the line, with that of bytes.
func checkShortcuts(t *testing.T, text string) {
	t.Helper()
	var results []string
	for _, tail := range tails {
		line, floats := []byte(text+"\n"+tail), make([]float64, 4)
		count, floatsEnd := Floats(line, 0, floats)
		ints, intsEnd := IntTriples(line, 0, nil)
		if max(floatsEnd, intsEnd) > LineEnd(line, 0) {
			t.Fatalf("%q is read past its line", text)
		}
		results = append(results, fmt.Sprint(floats[:count], floatsEnd, ints, intsEnd))
	}
	if results[0] != results[1] {
		t.Fatalf("%q gives both %s and %s", text, results[0], results[1])
	}
}

func TestShortcutsChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 50000 {
		const alphabet = "01234567890123456789..//--+e,#  "
		text := make([]byte, random.IntN(17))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		checkShortcuts(t, string(text))
	}
}

func TestNumbersAgreeWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		value := random.NormFloat64() * math.Pow10(random.IntN(30)-15)
		number := strconv.FormatFloat(value, "feEg"[random.IntN(4)], random.IntN(20)-1, 64)
		checkAgainstStrconv(t, number+tails[random.IntN(len(tails))])
	}
}

func FuzzNumbers(f *testing.F) {
	for _, seed := range []string{"-1.399819 0.029466 0", "1.5e+003", "-1.#INF00", "1,5 2,5", "123456789012345678901"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkAgainstStrconv(t, text)
		checkShortcuts(t, text)
	})
}
