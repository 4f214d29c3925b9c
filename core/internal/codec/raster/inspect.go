package raster

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"iter"
	"math"

	"golang.org/x/image/webp"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// The media types that every glTF viewer reads.
const (
	PNG  = "image/png"
	JPEG = "image/jpeg"
)

// The media types of glTF's extensions.
const (
	WebP = "image/webp"
	KTX2 = "image/ktx2"
	AVIF = "image/avif"
)

// MIME returns the media type of an image that glTF or one of its extensions allows, and otherwise "".
func MIME(data []byte) string {
	at := func(offset int, text string) bool { return len(data) > offset && hasPrefix(data[offset:], text) }
	switch {
	case at(0, pngSignature):
		return PNG
	case at(0, jpegSignature):
		return JPEG
	case at(0, "RIFF") && at(8, "WEBP"):
		return WebP
	case at(0, "\xabKTX 20\xbb"):
		return KTX2
	case at(4, "ftypavif"):
		return AVIF
	case at(0, ddsSignature):
		return "image/vnd-ms.dds"
	}
	return ""
}

// Inspect checks a PNG or JPEG as far as can be done without decoding it, and returns its size.
func Inspect(data []byte) (width, height int, err error) {
	var header image.Config
	if hasPrefix(data, pngSignature) {
		if header, err = png.DecodeConfig(bytes.NewReader(data)); err == nil {
			err = checkChunks(data)
		}
	} else {
		header, err = jpeg.DecodeConfig(bytes.NewReader(data))
	}
	if err != nil {
		return 0, 0, err
	}
	return header.Width, header.Height, checkSize(header.Width, header.Height, math.MaxInt64)
}

// A pngChunk is a length, a type, a body and a checksum.
type pngChunk []byte

const pngChunkFrame = 12

func (c pngChunk) kind() string { return string(c[4:8]) }

func (c pngChunk) body() []byte { return c[8 : len(c)-4] }

// isDamaged leaves the checksums of the pixels to the viewer, for speed.
func (c pngChunk) isDamaged() bool {
	return c.kind() != "IDAT" && crc32.ChecksumIEEE(c[4:len(c)-4]) != binary.BigEndian.Uint32(c[len(c)-4:])
}

func (c pngChunk) isOptional() bool { return c[4] >= 'a' }

// pngChunks yields the whole chunks of a PNG, up to its end mark.
func pngChunks(data []byte) iter.Seq[pngChunk] {
	return func(yield func(pngChunk) bool) {
		for rest := data[len(pngSignature):]; len(rest) >= pngChunkFrame; {
			size := int64(binary.BigEndian.Uint32(rest)) + pngChunkFrame
			if size > int64(len(rest)) || !yield(pngChunk(rest[:size])) || pngChunk(rest).kind() == "IEND" {
				return
			}
			rest = rest[size:]
		}
	}
}

func checkChunks(data []byte) error {
	hasPixels := false
	for chunk := range pngChunks(data) {
		switch hasPixels = hasPixels || chunk.kind() == "IDAT"; {
		case chunk.kind() == "IEND" && hasPixels:
			return nil
		case chunk.isDamaged():
			return diag.Malformed("the image is damaged: a checksum is wrong")
		}
	}
	return errCutShort
}

// Mend returns a PNG without the optional chunks whose checksum is wrong, which viewers skip and some
// decoders refuse. Any other data is returned as it is.
func Mend(data []byte) []byte {
	if !hasPrefix(data, pngSignature) {
		return data
	}
	var mended []byte
	at, copied := len(pngSignature), 0
	for chunk := range pngChunks(data) {
		if chunk.isOptional() && chunk.isDamaged() {
			mended, copied = append(mended, data[copied:at]...), at+len(chunk)
		}
		at += len(chunk)
	}
	if copied == 0 {
		return data
	}
	return append(mended, data[copied:]...)
}

// Size returns the size that an image of one of glTF's extensions states, or zeros.
func Size(data []byte) (width, height int) {
	const ktx2SizeAt = 20
	switch MIME(data) {
	case KTX2:
		if len(data) >= ktx2SizeAt+8 {
			return int(binary.LittleEndian.Uint32(data[ktx2SizeAt:])), int(binary.LittleEndian.Uint32(data[ktx2SizeAt+4:]))
		}
	case WebP:
		header, _ := webp.DecodeConfig(bytes.NewReader(data))
		return header.Width, header.Height
	}
	return 0, 0
}
