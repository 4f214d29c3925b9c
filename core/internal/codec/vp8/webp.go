// Package vp8 writes WebP files. The lossy kind is a key frame of VP8 (RFC 6386), whose modes and levels are chosen
// by rate and distortion. All arithmetic is in integers, so every CPU gives the same bytes.
package vp8

import (
	"bytes"
	"encoding/binary"
	"image"
	"math/bits"

	"github.com/HugoSmits86/nativewebp"
	"golang.org/x/image/vp8l"
)

// Options says how to encode a picture.
type Options struct {
	// Quality is from 1 to 100, on about libwebp's scale.
	Quality int
	// Data says that red, green and blue are three numbers that count alike, not a colour for the eye.
	Data bool
	// OnProgress, if set, receives the share that is done.
	OnProgress func(done float64)
}

const (
	maxSide = 1<<14 - 1
	// The lossless encoder takes some 60 bytes for a pixel, and the lossy one 7.
	maxLosslessPixels = 4096 * 4096
)

// Lossy keeps only alpha exactly. It returns nil for a picture that is too large.
func Lossy(pixels *image.NRGBA, options Options) []byte {
	width, height := pixels.Rect.Dx(), pixels.Rect.Dy()
	if max(width, height) > maxSide {
		return nil
	}
	var chunks []byte
	if !pixels.Opaque() {
		alpha := encodeAlpha(pixels)
		if alpha == nil {
			return nil
		}
		const hasAlpha = 0x10
		chunks = appendChunk(chunks, "VP8X", appendUint24(appendUint24([]byte{hasAlpha, 0, 0, 0}, width-1), height-1))
		chunks = appendChunk(chunks, "ALPH", alpha)
	}
	e := newEncoder(width, height, options)
	e.decide(pixels)
	frame := e.frame(e.filterLevel())
	if frame == nil {
		return nil
	}
	return file(appendChunk(chunks, "VP8 ", frame))
}

// Lossless returns nil for a picture that is too large.
func Lossless(pixels *image.NRGBA) []byte {
	if stream := losslessStream(pixels); stream != nil {
		return file(appendChunk(nil, "VP8L", stream))
	}
	return nil
}

func file(chunks []byte) []byte { return appendChunk(nil, "RIFF", append([]byte("WEBP"), chunks...)) }

func appendChunk(data []byte, name string, body []byte) []byte {
	data = binary.LittleEndian.AppendUint32(append(data, name...), uint32(len(body)))
	return append(append(data, body...), make([]byte, len(body)&1)...)
}

// losslessStream reads its result back, because nativewebp does not hold its Huffman codes to the format's length.
func losslessStream(pixels *image.NRGBA) []byte {
	const riffHeaders = 20
	var out bytes.Buffer
	if pixels.Rect.Dx()*pixels.Rect.Dy() > maxLosslessPixels || nativewebp.Encode(&out, pixels, nil) != nil {
		return nil
	}
	stream := out.Bytes()[riffHeaders:]
	decoded, _ := vp8l.Decode(bytes.NewReader(stream))
	if back, ok := decoded.(*image.NRGBA); !ok || !bytes.Equal(back.Pix, pixels.Pix) {
		return nil
	}
	return stream
}

// encodeAlpha returns the body of an ALPH chunk: a lossless stream without its header, whose green is alpha.
func encodeAlpha(pixels *image.NRGBA) []byte {
	const compressed, fromAbove, streamHeader = 1, 2 << 2, 5
	if pixels.Rect.Dx()*pixels.Rect.Dy() > maxLosslessPixels {
		return nil
	}
	// The stream predicts from the left. Taking the row above away first makes that a gradient, which suits soft alpha.
	grey, method := image.NewNRGBA(pixels.Rect), byte(compressed)
	if isSoft(pixels) {
		method |= fromAbove
	}
	for y := range pixels.Rect.Dy() {
		row, above, out := rowOf(pixels, y), rowOf(pixels, y-1), rowOf(grey, y)
		for x := 3; x < len(row); x += 4 {
			value := row[x]
			switch {
			case method == compressed:
			case y > 0:
				value -= above[x]
			case x > 3:
				value -= row[x-4]
			}
			out[x-3], out[x-2], out[x-1], out[x] = value, value, value, 255 // Red and blue are stored less green.
		}
	}
	if stream := losslessStream(grey); stream != nil {
		return append([]byte{method}, stream[streamHeader:]...)
	}
	return nil
}

// isSoft tells whether alpha is better predicted by a gradient than by the pixel to the left.
func isSoft(pixels *image.NRGBA) bool {
	width := func(miss uint8) int { return bits.Len8(min(miss, -miss)) }
	gain := 0
	for y := 1; y < pixels.Rect.Dy(); y += 3 {
		row, above := rowOf(pixels, y), rowOf(pixels, y-1)
		for x := 7; x < len(row); x += 4 {
			step := row[x] - row[x-4]
			gain += width(step) - width(step-above[x]+above[x-4])
		}
	}
	return gain > 0
}
