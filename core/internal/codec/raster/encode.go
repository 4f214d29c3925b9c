package raster

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"

	"github.com/klauspost/compress/zlib"
)

// BenchmarkEncodePNG compares the levels, and image/png, whose search for a filter costs most of its time.
const pngLevel = 3

const (
	jpegQuality = 92
	pngRGB      = 2
	pngRGBA     = 6
	pngGray     = 0
)

// The filters of a PNG's rows.
const (
	pngFilterNone = iota
	pngFilterSub
	pngFilterUp
	pngFilterAverage
	pngFilterPaeth
)

// EncodeJPEG is for a JPEG that had to be changed, and would be many times larger as a PNG.
func EncodeJPEG(pixels *image.NRGBA) []byte { return encodeJPEG(pixels, jpegQuality) }

// EncodeJPEGWithin lowers the quality, down to a fair one, while the file has more bytes than its original had.
func EncodeJPEGWithin(pixels *image.NRGBA, size int) []byte {
	const step, fair = 11, 70
	file := EncodeJPEG(pixels)
	for quality := jpegQuality - step; quality >= fair && len(file) > size; quality -= step {
		file = encodeJPEG(pixels, quality)
	}
	return file
}

func encodeJPEG(pixels *image.NRGBA, quality int) []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, (*image.RGBA)(pixels), &jpeg.Options{Quality: quality}) // A buffer takes every write.
	return file.Bytes()
}

// EncodePNG writes RGB, or RGBA when some pixel is not opaque.
func EncodePNG(pixels *image.NRGBA) []byte { return encodePNG(pixels, pngLevel) }

func encodePNG(pixels *image.NRGBA, level int) []byte {
	width, height := pixels.Rect.Dx(), pixels.Rect.Dy()
	channels, colorType := 4, byte(pngRGBA)
	if IsOpaque(pixels) {
		channels, colorType = 3, pngRGB
	}
	file := bytes.NewBufferString(pngSignature)
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	writeChunk(file, "IHDR", func() { file.Write(append(header, 8, colorType, 0, 0, 0)) })
	writeChunk(file, "IDAT", func() {
		// The level is valid and a buffer takes every write, so nothing here can fail.
		packer, _ := zlib.NewWriterLevel(file, level)
		filtered, above := make([]byte, 1+width*4), make([]byte, width*4)
		filtered[0] = pngFilterUp
		for y := range height {
			subtractRows(filtered[1:], Row(pixels, y), above, channels)
			_, _ = packer.Write(filtered[:1+width*channels])
			above = Row(pixels, y)
		}
		_ = packer.Close()
	})
	writeChunk(file, "IEND", func() {})
	return file.Bytes()
}

func writeChunk(file *bytes.Buffer, kind string, writeBody func()) {
	start := file.Len()
	file.WriteString("\x00\x00\x00\x00" + kind)
	writeBody()
	chunk := file.Bytes()[start:]
	binary.BigEndian.PutUint32(chunk, uint32(len(chunk)-8))
	file.Write(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(chunk[4:])))
}

// subtractRows subtracts the four bytes of a pixel at once, with the top bits kept from borrowing.
func subtractRows(dst, row, above []byte, channels int) {
	const top = 0x80808080
	for ; len(row) >= 4; dst, row, above = dst[channels:], row[4:], above[4:] {
		a, b := binary.LittleEndian.Uint32(row), binary.LittleEndian.Uint32(above)
		binary.LittleEndian.PutUint32(dst, ((a|top)-(b&^top))^((a^^b)&top))
	}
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
	for i := 3; i < len(row); i += 4 {
		if row[i] != 255 {
			return false
		}
	}
	return true
}

// Portable returns a PNG or JPEG as it is, and any other image as a PNG.
func Portable(data []byte) ([]byte, string, error) {
	if mime := MIME(data); mime == PNG || mime == JPEG {
		data = Mend(data)
		_, _, err := Inspect(data)
		return data, mime, err
	}
	picture, err := Decode(data, AsColor)
	if err != nil {
		return nil, "", err
	}
	return EncodePNG(picture.NRGBA), PNG, nil
}
