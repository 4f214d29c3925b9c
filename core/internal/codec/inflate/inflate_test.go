package inflate

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"io"
	"math"
	"math/rand/v2"
	"testing"

	library "github.com/klauspost/compress/flate"
)

func deflate(data []byte, level int) []byte {
	var stream bytes.Buffer
	w, _ := flate.NewWriter(&stream, level)
	_, _ = w.Write(data)
	w.Close()
	return stream.Bytes()
}

func takeAll(d *Decoder, stream []byte, size, piece int) ([]byte, error) {
	d.Reset(stream)
	var out []byte
	for len(out) < size {
		data, err := d.Take(min(piece, size-len(out)))
		if err != nil {
			return out, err
		}
		out = append(out, data...)
	}
	return out, nil
}

// mixed has noise, bytes so uneven that some get long codes, and matches at every distance.
func mixed(random *rand.Rand, size int) []byte {
	data := []byte{0}
	for len(data) < size {
		kind, distance := random.IntN(4), 1+random.IntN(min(len(data), 1<<random.IntN(16)))
		for range random.IntN(600) {
			data = append(data, [...]byte{byte(random.Uint32()), byte(random.ExpFloat64() * 3), data[len(data)-distance], data[len(data)-distance]}[kind])
		}
	}
	return data
}

func TestEveryKindOfBlockComesBack(t *testing.T) {
	random, d := rand.New(rand.NewPCG(1, 2)), new(Decoder)
	for round := range 60 {
		data := mixed(random, 1<<(round%20))
		level := []int{flate.NoCompression, flate.HuffmanOnly, flate.BestSpeed, 6, 6, 9, 2}[round%7]
		stream := deflate(data, level)
		got, err := takeAll(d, stream, len(data), 1+random.IntN(MaxTake))
		if err != nil || !bytes.Equal(got, data) {
			t.Fatalf("%d bytes at level %d: %v, equal up to length: %v", len(data), level, err, bytes.HasPrefix(data, got))
		}
		if _, err := d.Take(1); err == nil {
			t.Fatalf("%d bytes at level %d: got a byte past the end", len(data), level)
		}
	}
}

func TestCutStreamIsRefused(t *testing.T) {
	data, d := mixed(rand.New(rand.NewPCG(3, 4)), 3000), new(Decoder)
	for _, level := range []int{flate.NoCompression, 6} {
		stream := deflate(data, level)
		for cut := range stream {
			if got, err := takeAll(d, stream[:cut], len(data), 100); err == nil && !bytes.Equal(got, data) {
				t.Fatalf("level %d, cut at %d: wrong bytes and no error", level, cut)
			}
		}
	}
}

func FuzzAgreesWithTheStandardLibrary(f *testing.F) {
	for level := range 3 {
		f.Add(deflate(mixed(rand.New(rand.NewPCG(5, 6)), 400), level))
	}
	f.Add([]byte("\x4b\x4c\x44\x02\x00")) // a block with the fixed codes
	d := new(Decoder)
	f.Fuzz(func(t *testing.T, stream []byte) {
		want, fault := io.ReadAll(flate.NewReader(bytes.NewReader(stream)))
		got, err := takeAll(d, stream, len(want), MaxTake)
		if fault == nil && err != nil || !bytes.HasPrefix(want, got) {
			t.Fatalf("got %d bytes and %v, want %d bytes", len(got), err, len(want))
		}
		for err == nil {
			_, err = d.Take(MaxTake)
		}
	})
}

// BenchmarkInflate decodes coordinates that were float32 and are stored as float64, as in most files.
func BenchmarkInflate(b *testing.B) {
	for name, count := range map[string]int{"small": 200, "large": 1 << 19} {
		var data []byte
		for i := range count {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(float64(float32(math.Sin(float64(i/12*3+i%3))))))
		}
		stream := deflate(data, 2)
		b.Run(name+"/own", func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for d := new(Decoder); b.Loop(); {
				d.Reset(stream)
				for left := len(data); left > 0; left -= MaxTake {
					if _, err := d.Take(min(left, MaxTake)); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
		b.Run(name+"/klauspost", func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for r := library.NewReader(nil); b.Loop(); {
				if err := r.(library.Resetter).Reset(bytes.NewReader(stream), nil); err != nil {
					b.Fatal(err)
				}
				if _, err := io.ReadFull(r, data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
