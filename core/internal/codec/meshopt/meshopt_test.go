package meshopt

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// A sample is from meshoptimizer; testdata/meshopt/make.mjs writes them.
type sample struct {
	Name string
	Layout
	Encoded, Decoded []byte
}

func samples(t testing.TB) (all []sample) {
	if err := json.Unmarshal([]byte(testkit.Fixture(t, "meshopt/streams.json")), &all); err != nil {
		t.Fatal(err)
	}
	return all
}

func mustDecode(t testing.TB, data []byte, l Layout) []byte {
	t.Helper()
	elements, err := Decode(data, l)
	if err != nil {
		t.Fatalf("%+v: %v", l, err)
	}
	return elements
}

func TestDecodesAsTheReferenceDoes(t *testing.T) {
	for _, s := range samples(t) {
		got, size, slack := mustDecode(t, s.Encoded, s.Layout), 2, 0
		if s.Filter != "NONE" && s.Filter != Exponential {
			size, slack = s.Stride/4, 1
		}
		for at := 0; at < len(got); at += size {
			difference := int(int8(got[at] - s.Decoded[at]))
			if size == 2 {
				difference = int(int16(binary.LittleEndian.Uint16(got[at:]) - binary.LittleEndian.Uint16(s.Decoded[at:])))
			}
			if difference < -slack || difference > slack {
				t.Fatalf("%s: byte %d is off by %d", s.Name, at, difference)
			}
		}
	}
}

// sameElements lets a triangle start at any corner.
func sameElements(a, b []byte, l Layout) bool {
	if l.Mode != Triangles {
		return bytes.Equal(a, b)
	}
	for at := 0; at < len(a); at += 3 * l.Stride {
		twice, found := slices.Repeat(a[at:][:3*l.Stride], 2), false
		for corner := range 3 {
			found = found || bytes.HasPrefix(twice[corner*l.Stride:], b[at:][:3*l.Stride])
		}
		if !found {
			return false
		}
	}
	return true
}

func roundTrip(t testing.TB, elements []byte, l Layout) (size int) {
	t.Helper()
	l.Filter = ""
	encoded := Encode(elements, l)
	if !sameElements(elements, mustDecode(t, encoded, l), l) {
		t.Fatalf("%+v does not come back: %v", l, elements)
	}
	return len(encoded)
}

func TestEncodesAboutAsSmallAsTheReference(t *testing.T) {
	for _, s := range samples(t) {
		if size := roundTrip(t, s.Decoded, s.Layout); s.Filter == "NONE" && s.Encoded[0] != attributeHeader+1 && size > len(s.Encoded)*21/20 {
			t.Errorf("%s takes %d bytes, and %d from meshoptimizer", s.Name, size, len(s.Encoded))
		}
	}
}

func TestRandomElementsComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 600 {
		l := Layout{Mode: []string{Attributes, Triangles, Indices}[i%3], Count: 3 * random.IntN(120), Stride: 2 << random.IntN(2)}
		if l.Mode == Attributes {
			l.Stride = 4 + 4*random.IntN(64)
		}
		elements, spread := make([]byte, l.Count*l.Stride), 1+random.IntN(1<<random.IntN(9))
		for at := range elements {
			if l.Mode == Attributes || at%l.Stride == 0 {
				elements[at] = byte(random.IntN(spread))
			}
		}
		roundTrip(t, elements, l)
	}
}

func TestDamageIsRefused(t *testing.T) {
	refuses := func(name string, data []byte, l Layout) {
		t.Helper()
		_, err := Decode(data, l)
		if refusal, ok := errors.AsType[*diag.Error](err); !ok || refusal.Code != diag.CodeMalformed {
			t.Errorf("%s, in %d bytes as %+v, gives the error %v", name, len(data), l, err)
		}
	}
	for _, s := range samples(t) {
		refuses(s.Name, nil, s.Layout)
		refuses(s.Name, s.Encoded[:len(s.Encoded)/2], s.Layout)
		refuses(s.Name, append([]byte{0xa2}, s.Encoded[1:]...), s.Layout)
		refuses(s.Name, s.Encoded, Layout{s.Mode, s.Filter, 3 << 40, s.Stride})
		refuses(s.Name, s.Encoded, Layout{s.Mode, s.Filter, s.Count, 3})
		refuses(s.Name, s.Encoded, Layout{s.Mode, "BLUR", s.Count, s.Stride})
	}
}

func TestFiltersKeepWhatWasSnapped(t *testing.T) {
	tangents, packed := []float32{0.6, 0, -0.8, -1, -0.48, 0.64, 0.6, 1}, make([]byte, 8)
	SnapOctahedral(tangents, 4)
	PutOctahedral(packed, tangents, 4)
	ApplyFilter(packed, Layout{Filter: Octahedral, Stride: 4})
	for i, want := range tangents {
		if got := float32(int8(packed[i])) / 127; math.Abs(float64(got-want)) > 0.004 {
			t.Errorf("component %d is %v, want %v", i, got, want)
		}
	}

	rotation := []float32{0.1, -0.7, 0.5, -0.5}
	PutQuaternions(packed, rotation, 12)
	ApplyFilter(packed, Layout{Filter: Quaternion, Stride: 8})
	for i, want := range rotation {
		if got := -float32(int16(binary.LittleEndian.Uint16(packed[2*i:]))) / 32767; math.Abs(float64(got-want)) > 4e-4 {
			t.Errorf("component %d of the rotation is %v, want %v", i, got, want)
		}
	}

	exponent, exact := SharedExponent([]float32{-1000.25, 3})
	if exponent != -2 || !exact {
		t.Fatalf("quarters have the exponent %d, exact: %v", exponent, exact)
	}
	PutExponential(packed, []float32{-1000.25, 3}, exponent)
	ApplyFilter(packed, Layout{Filter: Exponential, Stride: 4})
	testkit.Equal(t, math.Float32frombits(binary.LittleEndian.Uint32(packed)), "-1000.25")
	if _, exact := SharedExponent([]float32{1000, 0.1}); exact {
		t.Error("1000 and 0.1 are said to fit in 23 bits")
	}
}

func FuzzDecode(f *testing.F) {
	modes, filters := []string{Attributes, Triangles, Indices}, []string{"NONE", Octahedral, Quaternion, Exponential, Color}
	for _, s := range samples(f) {
		f.Add(s.Encoded, uint8(slices.Index(modes, s.Mode)), uint8(slices.Index(filters, s.Filter)), uint32(s.Count), uint8(s.Stride-1))
	}
	f.Fuzz(func(t *testing.T, data []byte, mode, filter uint8, count uint32, stride uint8) {
		l := Layout{modes[mode%3], filters[filter%5], int(count), int(stride) + 1}
		elements, err := Decode(data, l)
		if err == nil && (len(elements) != l.Count*l.Stride || len(elements) > 1024*len(data)) {
			t.Fatalf("%d bytes as %+v decode to %d", len(data), l, len(elements))
		}
		if err == nil && (l.Mode == Attributes || l.Stride == 2) {
			roundTrip(t, elements, l)
		}
	})
}

func BenchmarkAttributes(b *testing.B) {
	l, random := Layout{Mode: Attributes, Count: 1 << 18, Stride: 12}, rand.New(rand.NewPCG(1, 2))
	elements := make([]byte, l.Count*l.Stride)
	for i := range 3 * l.Count {
		binary.LittleEndian.PutUint32(elements[4*i:], uint32(i/3+random.IntN(8)))
	}
	encoded := Encode(elements, l)
	for name, run := range map[string]func(){"encode": func() { Encode(elements, l) }, "decode": func() { mustDecode(b, encoded, l) }} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(elements)))
			for b.Loop() {
				run()
			}
		})
	}
}
