package raster

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"math"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// The media types that every glTF viewer reads.
const (
	PNG  = "image/png"
	JPEG = "image/jpeg"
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
		return "image/webp"
	case at(0, "\xabKTX 20\xbb"):
		return "image/ktx2"
	case at(4, "ftypavif"):
		return "image/avif"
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
			err = checkChunks(data[len(pngSignature):])
		}
	} else {
		header, err = jpeg.DecodeConfig(bytes.NewReader(data))
	}
	if err != nil {
		return 0, 0, err
	}
	return header.Width, header.Height, checkSize(header.Width, header.Height, math.MaxInt64)
}

// checkChunks walks a PNG to its end. The pixels' own checksums are left to the viewer, for speed.
func checkChunks(chunks []byte) error {
	const frame = 12 // length, type and checksum
	hasPixels := false
	for len(chunks) >= frame {
		length := int64(binary.BigEndian.Uint32(chunks))
		if length > int64(len(chunks)-frame) {
			break
		}
		body, checksum := chunks[4:8+length], binary.BigEndian.Uint32(chunks[8+length:])
		switch {
		case hasPrefix(body, "IDAT"):
			hasPixels = true
		case hasPrefix(body, "IEND") && hasPixels:
			return nil
		case crc32.ChecksumIEEE(body) != checksum:
			return diag.Malformed("the image is damaged: a checksum is wrong")
		}
		chunks = chunks[frame+length:]
	}
	return errCutShort
}
