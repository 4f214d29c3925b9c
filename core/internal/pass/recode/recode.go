// Package recode encodes the baked images of a scene in another format, where that makes them smaller and
// loses nothing that a material needs.
package recode

import (
	"cmp"
	"image"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	codeRecoded     diag.Code = "images-recoded"
	codeKept        diag.Code = "image-format-kept"
	codeAlphaUnread diag.Code = "image-alpha-dropped"
)

// Why an image stays as it is.
const (
	wouldGrow  diag.Template = "it would get larger"
	hasAlpha   diag.Template = "a material reads its alpha, which JPEG does not have"
	bendsMuch  diag.Template = "its normals would turn by more than 5 degrees on average"
	tooLarge   diag.Template = "it has too many pixels for the encoder"
	unreadable diag.Template = "it cannot be decoded"
)

const defaultQuality = 80

// Options says what the images are to become.
type Options struct {
	// MIME is the format; "" leaves each image in its own.
	MIME string
	// Quality is from 1 to 100. With 0 it is the default, and images that have the format already are not touched.
	Quality int
}

// Images replaces the data of the scene's images.
func Images(s *scene.Scene, options Options, log *diag.Log) {
	var budget raster.Budget
	images, uses := s.Images(), usesOf(s)
	changed, before, after := 0, 0, 0
	for i, picture := range images {
		mime := cmp.Or(options.MIME, picture.MIME)
		if mime == picture.MIME && (options.Quality == 0 || mime != raster.JPEG && mime != raster.WebP) {
			continue
		}
		j := job{
			original: picture.Data, use: cmp.Or(uses[picture], asData|readsAlpha|showsClear), quality: cmp.Or(options.Quality, defaultQuality),
			onProgress: func(done float64) { log.Progress((float64(i) + done) / float64(len(images))) },
		}
		budget.Earn(len(picture.Data))
		data, reason := j.run(mime, &budget)
		switch {
		case reason == wouldGrow && mime == raster.PNG:
			log.WarnAbout(codeKept, 1, picture.Name, "The format of {} is kept, as a PNG would be larger. To have it all the same, add %v.", diag.Flag("textureQuality", 100))
		case reason != "":
			log.WarnAbout(codeKept, 1, picture.Name, "The format of {} is kept, as %v.", reason)
		default:
			changed, before, after = changed+1, before+len(picture.Data), after+len(data)
			picture.Data, picture.MIME = data, mime
			if j.droppedAlpha {
				log.WarnAbout(codeAlphaUnread, 1, picture.Name, "The alpha of {} is dropped, as no material reads it. To keep it, use %v.", diag.Flag("textureFormat", "keep"))
			}
		}
	}
	if changed > 0 {
		log.Note(codeRecoded, "Encoded %d of %d images again, from %d to %d bytes.", changed, len(images), before, after)
	}
}

// A job is one image.
type job struct {
	original   []byte
	use        use
	quality    int
	onProgress func(float64)

	pixels       *image.NRGBA
	droppedAlpha bool
}

// run returns the new file, or why there is none.
func (j *job) run(mime string, budget *raster.Budget) (data []byte, reason diag.Template) {
	decoded, err := budget.Decode(j.original, raster.AsData)
	if budget.Err() != nil {
		return nil, tooLarge
	} else if err != nil {
		return nil, unreadable
	}
	j.pixels = decoded.NRGBA
	if mime != raster.PNG && j.use&readsAlpha == 0 {
		j.droppedAlpha = makeOpaque(j.pixels)
	}
	switch mime {
	case raster.PNG:
		if data = raster.EncodePNG(j.pixels); j.quality == 100 {
			return data, ""
		}
	case raster.JPEG:
		data, reason = j.asJPEG()
	default:
		data, reason = j.asWebP()
	}
	if reason == "" && len(data) > len(j.original) {
		reason = wouldGrow
	}
	return data, reason
}
