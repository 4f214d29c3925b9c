package texture

import (
	"cmp"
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
	broken bool
}

type sourceKey struct {
	file     string
	content  uint64
	flipRows bool
}

// An input is a source as one texture reads it. The zero value is no image.
type input struct {
	*source
	invert, mayBeHeight bool
	channel             channel
}

func (in input) usable() bool { return in.source != nil && !in.broken }

func (in input) inChannel(c channel) input {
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
	return input{source: b.sources[t.Image], invert: t.Invert, mayBeHeight: t.MayBeHeight}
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

// label is what messages call the image.
func (s *source) label() string {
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
	if len(in.Data) > 0 {
		return in.Data
	}
	data, err := b.files.ReadFile(in.File)
	if err != nil {
		b.giveUp(in, err)
	}
	return data
}

// decode returns the pixels, or nil.
func (b *baker) decode(in input, data []byte, use raster.Use) *image.NRGBA {
	if !in.usable() {
		return nil
	}
	picture, err := raster.Decode(data, use)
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
	b.log.Warn("unreadable-texture", 1, `Left out "%s": %v. Save it as PNG and convert again.`, diag.File(in.label()), err)
}
