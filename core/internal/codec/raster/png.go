package raster

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"slices"

	"github.com/klauspost/compress/zlib"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// The colour types of a PNG.
const (
	pngGray = 0
	pngRGB  = 2
	pngRGBA = 6
)

// Below so many bytes of pixels the time does not matter, and the library's deflate has a shorter header.
const (
	smallPNG = 1 << 18
	pngLevel = 3
)

// EncodePNG writes RGBA when some pixel is not opaque, and otherwise RGB or grey.
func EncodePNG(pixels *image.NRGBA) []byte {
	rows := newRowFilter(pixels, channelsOf(pixels))
	if rows.rowBytes()*pixels.Rect.Dy() < smallPNG || pixels.Rect.Dx() > diag.MaxImageSide {
		return rows.file(func(out []byte) []byte { return rows.appendByLibrary(out, pngLevel) })
	}
	return rows.file(rows.appendDeflated)
}

func (f *rowFilter) appendDeflated(out []byte) []byte {
	d, height := newDeflater(out, f.channels), f.pixels.Rect.Dy()
	filter := f.best(height / 2)
	for y := range height {
		if d.isFull() {
			filter = f.best(y)
		}
		// Room for the rest at the rate so far spares copying, and memory that wasm never returns.
		if room := cap(d.out) - len(d.out); d.isFull() && y > height/16 && room < blockBytes {
			d.out = slices.Grow(d.out, 2*blockBytes+len(d.out)/y*(height-y)*9/8)
		}
		d.write(f.at(y, filter))
	}
	return d.finish()
}

func (f *rowFilter) appendByLibrary(out []byte, level int) []byte {
	// The level is valid and a buffer takes every write, so nothing here can fail.
	buffer := bytes.NewBuffer(out)
	packer, _ := zlib.NewWriterLevel(buffer, level)
	for y := range f.pixels.Rect.Dy() {
		_, _ = packer.Write(f.at(y, pngFilterUp))
	}
	_ = packer.Close()
	return buffer.Bytes()
}

// file returns the PNG around the compressed rows.
func (f *rowFilter) file(appendRows func(out []byte) []byte) []byte {
	width, height := f.pixels.Rect.Dx(), f.pixels.Rect.Dy()
	colorType := [...]byte{1: pngGray, 3: pngRGB, 4: pngRGBA}[f.channels]
	file := appendChunk([]byte(pngSignature), "IHDR", func(out []byte) []byte {
		return append(binary.BigEndian.AppendUint64(out, uint64(width)<<32|uint64(height)), 8, colorType, 0, 0, 0)
	})
	file = appendChunk(file, "IDAT", appendRows)
	return appendChunk(file, "IEND", func(out []byte) []byte { return out })
}

func appendChunk(file []byte, kind string, appendBody func([]byte) []byte) []byte {
	start := len(file)
	file = appendBody(append(file, "\x00\x00\x00\x00"+kind...))
	binary.BigEndian.PutUint32(file[start:], uint32(len(file)-start-8))
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start+4:]))
}

func channelsOf(pixels *image.NRGBA) int {
	if !IsOpaque(pixels) {
		return 4
	}
	for y := range pixels.Rect.Dy() {
		if !isGrayRow(Row(pixels, y)) {
			return 3
		}
	}
	return 1
}

func isGrayRow(row []byte) bool {
	for at := 0; at+4 <= len(row); at += 4 {
		if pixel := binary.LittleEndian.Uint32(row[at : at+4]); (pixel^pixel>>8)&0xffff != 0 {
			return false
		}
	}
	return true
}

// IsOpaque tells whether every pixel's alpha is full.
func IsOpaque(pixels *image.NRGBA) bool {
	for y := range pixels.Rect.Dy() {
		if !isOpaqueRow(Row(pixels, y)) {
			return false
		}
	}
	return true
}

func isOpaqueRow(row []byte) bool {
	const alphas = 0xff000000ff000000
	all, at := uint64(alphas), 0
	for ; at+32 <= len(row); at += 32 {
		eight := (*[32]byte)(row[at:])
		all &= binary.LittleEndian.Uint64(eight[:]) & binary.LittleEndian.Uint64(eight[8:]) &
			binary.LittleEndian.Uint64(eight[16:]) & binary.LittleEndian.Uint64(eight[24:])
	}
	for at += 3; at < len(row); at += 4 {
		all &= uint64(row[at]) * 0x0100000001000000
	}
	return all == alphas
}
