package recode

import (
	"bytes"
	"image"
	"image/jpeg"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/codec/vp8"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// lossy encodes at the job's quality. Light shows every error of a normal map, so one of those gets a quality
// halfway to the best, and is checked.
func (j *job) lossy(encode func(quality int) []byte) ([]byte, diag.Template) {
	quality := j.quality
	if j.use&asNormals != 0 {
		quality = (quality + 100) / 2
	}
	data := encode(quality)
	if len(data) > len(j.original) && quality > j.quality {
		data = encode(j.quality)
	}
	switch {
	case data == nil:
		return nil, tooLarge
	case len(data) > len(j.original):
		return nil, wouldGrow
	case j.use&asNormals != 0 && !keepsNormals(j.pixels, data):
		return nil, bendsMuch
	}
	return data, ""
}

func (j *job) asJPEG() ([]byte, diag.Template) {
	if !raster.IsOpaque(j.pixels) {
		return nil, hasAlpha
	}
	var source image.Image = (*image.RGBA)(j.pixels)
	if grey := asGrey(j.pixels); grey != nil {
		source = grey
	}
	return j.lossy(func(quality int) []byte {
		var file bytes.Buffer
		_ = jpeg.Encode(&file, source, &jpeg.Options{Quality: quality}) // A buffer takes every write.
		return file.Bytes()
	})
}

func (j *job) asWebP() ([]byte, diag.Template) {
	if j.use&showsClear == 0 {
		smoothClear(j.pixels)
	}
	lossy, reason := j.lossy(func(quality int) []byte {
		return vp8.Lossy(j.pixels, vp8.Options{Quality: quality, Data: j.use&asColor == 0, OnProgress: j.onProgress})
	})
	// Palettes, pixel art and lettering suffer most from loss, and are about as small without.
	// Only an original that is not much larger than the lossy file can be such a picture.
	if raster.MIME(j.original) == raster.JPEG || reason == "" && len(j.original) > 4*len(lossy)+4096 {
		return lossy, reason
	}
	exact := vp8.Lossless(j.pixels)
	if exact != nil && len(exact) <= len(j.original) && (reason != "" || len(exact) <= len(lossy)*5/4+256) {
		return exact, ""
	}
	return lossy, reason
}
