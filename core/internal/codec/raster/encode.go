package raster

import (
	"bytes"
	"image"
	"image/jpeg"
)

const jpegQuality = 92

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
