package unzstd

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func pack(t testing.TB, data []byte, options ...zstd.EOption) []byte {
	t.Helper()
	encoder, err := zstd.NewWriter(nil, append(options, zstd.WithEncoderConcurrency(1))...)
	if err != nil {
		t.Fatal(err)
	}
	return encoder.EncodeAll(data, nil)
}

// meshBytes is like the vertices and corners of a .blend: short matches between noisy bytes.
func meshBytes(vertices int) []byte {
	var data []byte
	for i := range vertices {
		for axis := range 3 {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(math.Sin(float64(i*(axis+1))/97))))
		}
		data = append(data, 1, 0, 0, 0)
	}
	for i := range 4 * vertices {
		data = binary.LittleEndian.AppendUint32(data, uint32(i/4+i%2+i%4/2*513))
		data = binary.LittleEndian.AppendUint32(data, uint32(i/2+i%3))
	}
	return data
}

func samples() map[string][]byte {
	random := rand.New(rand.NewPCG(1, 2))
	noise, skewed := make([]byte, 150_000), make([]byte, 150_000)
	for i := range noise {
		noise[i], skewed[i] = byte(random.Uint32()), byte(random.IntN(1+random.IntN(12)))
	}
	return map[string][]byte{
		"one byte": {7}, "short": []byte("the cube and the cone and the cube"), "zeros": make([]byte, 300_000),
		"text":  []byte(strings.Repeat("a vertex, an edge, a face; ", 40) + strings.Repeat("ab", 500) + "the end"),
		"noise": noise, "few values": skewed, "far match": slices.Concat(noise, skewed[:999], noise), "mesh": meshBytes(9000),
	}
}

func readAll(packed []byte, limit int64) ([]byte, error) {
	frames, err := Split(packed)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(NewReader(frames), limit))
}

func TestWhatAnEncoderWritesComesBack(t *testing.T) {
	var d Decoder
	for name, want := range samples() {
		for _, level := range []zstd.EncoderLevel{zstd.SpeedFastest, zstd.SpeedDefault, zstd.SpeedBetterCompression} {
			frames, err := Split(pack(t, want, zstd.WithEncoderLevel(level), zstd.WithSingleSegment(true), zstd.WithAllLitEntropyCompression(true)))
			if err != nil || len(frames) != 1 || frames[0].Size != int64(len(want)) {
				t.Fatalf("%s at %v: got %d frames and %v", name, level, len(frames), err)
			}
			got := make([]byte, len(want))
			if err := d.Decode(got, frames[0]); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%s at %v differs (%v)", name, level, err)
			}
		}
	}
}

func TestAReaderJoinsFramesOfUnknownSizeAndSkipsOthers(t *testing.T) {
	var packed bytes.Buffer
	part := meshBytes(20000)
	encoder, _ := zstd.NewWriter(&packed, zstd.WithWindowSize(1<<15), zstd.WithEncoderConcurrency(1))
	_, _ = encoder.Write(part)
	encoder.Close()
	whole := slices.Concat(packed.Bytes(), []byte("\x5e\x2a\x4d\x18\x02\x00\x00\x00no"), pack(t, []byte("end")))
	if got, err := readAll(whole, 1<<30); err != nil || !bytes.Equal(got, append(part, "end"...)) {
		t.Errorf("got %d bytes and %v, want %d", len(got), err, len(part)+3)
	}
}

func TestDamageIsRefused(t *testing.T) {
	packed := pack(t, meshBytes(300), zstd.WithEncoderCRC(false))
	for cut := 1; cut < len(packed); cut++ {
		if _, err := Split(packed[:cut]); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Fatalf("a cut at %d gives %v", cut, err)
		}
	}
	for name, frame := range map[string]string{
		"a dictionary":             Magic + "\x21\x07\x01\x09\x00\x00a",
		"more than blocks hold":    Magic + "\xa0\xff\xff\xff\x7f\x09\x00\x00a",
		"a reserved block":         Magic + "\x20\x01\x0f\x00\x00a",
		"a match before its start": Magic + "\x20\x09\x3d\x00\x00\x00\x01\x54\x00\x02\x06\x04",
	} {
		if _, err := readAll([]byte(frame), 1<<20); !errors.Is(err, ErrCorrupt) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

// FuzzDecode checks that whatever both decoders accept, they decode alike.
func FuzzDecode(f *testing.F) {
	const limit = 1 << 20
	for _, data := range samples() {
		f.Add(pack(f, data[:min(len(data), 3000)], zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true)))
	}
	reference, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(limit))
	f.Fuzz(func(t *testing.T, packed []byte) {
		got, err := readAll(packed, limit)
		if want, refused := reference.DecodeAll(packed, nil); err == nil && refused == nil && !bytes.Equal(got, want) {
			t.Errorf("got %d bytes that differ from the %d wanted", len(got), len(want))
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	data := meshBytes(1 << 20 / 48)
	packed := pack(b, data, zstd.WithEncoderCRC(false))
	frames, _ := Split(packed)
	own, general := &Decoder{}, (*zstd.Decoder)(nil)
	general, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	for name, decode := range map[string]func() error{
		"own":     func() error { return own.Decode(data, frames[0]) },
		"general": func() error { _, err := general.DecodeAll(packed, data[:0]); return err },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if err := decode(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
