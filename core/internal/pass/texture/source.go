package texture

import (
	"cmp"
	"errors"
	"hash/maphash"
	"image"
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A source is one image file or embedded image, however many times a model refers to it.
type source struct {
	*scene.Image
	broken, counted bool
}

type sourceKey struct {
	file     string
	content  uint64
	flipRows bool
}

// An input is a source as one texture reads it. The zero value is no image.
type input struct {
	*source
	channel       scene.ImageChannel
	gain          float64
	invert, exact bool
	// These are for normal maps. isColor says that the image is the material's base colour too.
	mayBeHeight, isColor, flipRed, flipGreen bool
}

// isPlain tells whether the input's value is, or may be taken to be, just what a channel holds.
func (in input) isPlain(c scene.ImageChannel) bool {
	return !in.invert && (in.gain == 0 || in.gain == 1) && (in.channel == c || in.channel == scene.AnyChannel)
}

func (in input) usable() bool { return in.source != nil && !in.broken }

func (in input) inChannel(c scene.ImageChannel) input {
	in.channel = c
	return in
}

func (b *baker) input(t *scene.Texture) input {
	if t == nil || t.Image == nil {
		return input{}
	}
	if b.sources[t.Image] == nil {
		b.sources[t.Image] = b.source(t.Image)
	}
	return input{
		source: b.sources[t.Image], channel: t.Channel, gain: t.Gain, invert: t.Invert, exact: t.Exact,
		mayBeHeight: t.MayBeHeight, flipRed: t.FlipRed, flipGreen: t.FlipGreen,
	}
}

func (b *baker) source(img *scene.Image) *source {
	key := sourceKey{file: img.File, flipRows: img.FlipRows}
	if len(img.Data) > 0 {
		key.file, key.content = "", maphash.Bytes(b.seed, img.Data)
	} else if img.File == "" {
		missing := &source{Image: img, broken: true}
		b.log.Miss(missing.label())
		b.log.WarnAbout("missing-texture", 1, missing.label(), "Could not find {}, so the materials go without. Add the images and convert again.")
		return missing
	}
	if b.distinct[key] == nil {
		b.distinct[key] = &source{Image: img}
	}
	return b.distinct[key]
}

func (s *source) label() string { return labelOf(s.Image) }

// labelOf returns what messages call an image.
func labelOf(s *scene.Image) string {
	named := ""
	if at := slices.IndexFunc(s.Paths, func(name string) bool { return name != "" }); at >= 0 {
		named = s.Paths[at]
	}
	return cmp.Or(s.File, named, s.Name, "an embedded image")
}

// name is what the output calls the image. It holds no folder, which would differ from one machine to the next.
func (s *source) name() string {
	name := path.Base(strings.ReplaceAll(cmp.Or(s.Name, s.label()), `\`, "/"))
	if fileset.IsImage(name) {
		return fileset.Stem(name)
	}
	return name
}

// read returns the encoded image, or nil.
func (b *baker) read(in input) []byte {
	if !in.usable() {
		return nil
	}
	data := in.Data
	if len(data) == 0 {
		var err error
		if data, err = b.files.ReadFile(in.File); err != nil {
			b.giveUp(in, err)
		}
	}
	if !in.counted {
		in.counted = true
		b.budget.Earn(len(data))
		b.spare.Earn(len(data))
	}
	return raster.Mend(data)
}

// size returns the bytes of the encoded image.
func (b *baker) size(in input) int64 {
	if len(in.Data) > 0 {
		return int64(len(in.Data))
	}
	_, size, _ := b.files.Head(in.File, 0) // Reading reports a file that cannot be opened.
	return size
}

// mayLook tells whether there is time to look at a PNG or JPEG that could pass through unseen.
func (b *baker) mayLook(data []byte) bool {
	width, height, _ := raster.Inspect(data)
	return b.spare.Allows(width, height) && b.spare.Spend(width, height) == nil
}

type decoded struct {
	*source
	pixels *image.NRGBA
}

// data returns pixels that must not be changed, or nil. It remembers the last two images, as one often gives
// several channels or is packed with several others.
func (b *baker) data(in input) *image.NRGBA {
	const mostKeptBytes = 4 * 4096 * 4096
	if !in.usable() {
		return nil
	}
	if b.recent[0].source != in.source {
		b.recent[0], b.recent[1] = b.recent[1], b.recent[0]
	}
	if b.recent[0].source == in.source {
		return b.recent[0].pixels
	}
	b.recent[0] = decoded{}
	pixels := b.decode(in, b.read(in), raster.AsData)
	if pixels != nil && len(pixels.Pix) <= mostKeptBytes {
		b.recent[0] = decoded{in.source, pixels}
	}
	return pixels
}

// decode returns the pixels, or nil.
func (b *baker) decode(in input, data []byte, use raster.Use) *image.NRGBA {
	if !in.usable() {
		return nil
	}
	picture, err := b.budget.Decode(data, use)
	if err != nil {
		b.giveUp(in, err)
		return nil
	}
	for _, loss := range picture.Losses {
		b.log.WarnAbout("texture-reduced", 1, in.label(), "In {}, %s, because glTF has only flat 8-bit images.", loss)
	}
	if in.FlipRows {
		flipRows(picture.NRGBA)
	}
	b.noteUse(in)
	return picture.NRGBA
}

func (b *baker) noteUse(in input) {
	if len(in.Data) == 0 {
		b.log.Use(in.File)
	}
}

func (b *baker) giveUp(in input, err error) {
	in.broken = true
	name := diag.File(in.label())
	switch known, _ := errors.AsType[*diag.Error](err); {
	case b.err != nil:
	case b.budget.Err() != nil:
		b.err = diag.OverLimit("the image %q cannot be used: %v. Scale the images down, or leave some out with %v",
			name, err, diag.Flag("texture", "SLOT=none"))
	case known != nil && known.Code == diag.CodeLimit:
		b.log.Warn("unreadable-texture", 1, `Left out "%s": %v. Scale it down in an image editor and convert again.`, name, err)
	default:
		b.log.Warn("unreadable-texture", 1, `Left out "%s": %v. Save it as PNG and convert again.`, name, err)
	}
}
