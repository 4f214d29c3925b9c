package gltf

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
)

// A picture is the data that an image will have.
type picture struct {
	data    []byte
	mime    string
	view    ref  // that holds the data
	changed bool // into a PNG or JPEG, from what a texture's extension may have asked for
}

var errImageMissing = errors.New("the image is missing")

func (p *repacker) loadPictures() error {
	plain := make([]bool, len(p.Images)) // must be PNG or JPEG
	for _, t := range p.Textures {
		if t.Source.set() {
			plain[t.Source.index()] = true
		}
	}
	for _, format := range imageFormats {
		p.declared[format.mime] = format.extension != "" && slices.Contains(p.ExtensionsUsed, format.extension)
	}
	converted, standIns := map[identity[byte]]picture{}, p.standIns()
	for i := range p.Images {
		found, err := p.loadPicture(i, plain[i], converted)
		if errors.Is(err, errImageMissing) {
			p.log.Miss(p.imageName(i))
			p.log.WarnAbout("missing-texture", 1, p.imageName(i), "Could not find {}, so one plain pixel stands in for each. Add the images and convert again.")
		} else if err != nil {
			p.log.WarnAbout("unreadable-texture", 1, p.imageName(i), "Could not use {} (%v), so one plain pixel stands in for each.", err)
		}
		if err != nil {
			found = picture{data: standIns[i], mime: "image/png", changed: true}
		}
		if err := p.spend(len(found.data)); err != nil {
			return err
		}
		p.pictures = append(p.pictures, found)
	}
	return p.retargetTextures()
}

func (p *repacker) loadPicture(index int, plain bool, converted map[identity[byte]]picture) (picture, error) {
	def := &p.Images[index]
	data, err := p.embeddedImage(def)
	embedded := data != nil
	if err == nil && !embedded {
		data, err = p.imageFile(def.URI)
	}
	if err != nil || len(data) == 0 {
		return picture{}, cmp.Or(err, errors.New("it is empty"))
	}
	mime := raster.MIME(data)
	switch {
	case !plain && p.declared[mime]:
		return picture{data: data, mime: mime, view: def.BufferView}, nil
	case !plain && embedded && mime == "" && isForeignMIME(def.MimeType): // for an extension that is not known here
		return picture{data: data, mime: def.MimeType, view: def.BufferView}, nil
	}
	result, known := converted[identityOf(data)]
	if !known {
		if result.data, result.mime, err = raster.Portable(data); err != nil {
			return picture{}, err
		}
		converted[identityOf(data)] = result
	}
	if result.changed = result.mime != mime; result.changed {
		p.log.WarnAbout("texture-converted", 1, p.imageName(index), "glTF does not allow the format of {} where it is used, so it became a PNG.")
	} else {
		result.view = def.BufferView
	}
	return result, nil
}

// isForeignMIME tells whether a media type is safe in a data URI, and none of those that are sniffed.
func isForeignMIME(mime string) bool {
	odd := func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789/.+-", r) }
	return strings.Contains(mime, "/") && !strings.ContainsFunc(mime, odd) && formatOf(mime).suffix == binarySuffix
}

func (p *repacker) imageFile(uri string) ([]byte, error) {
	file, found := p.files.Find(p.path, spellings(uri)...)
	if !found {
		return nil, errImageMissing
	}
	p.log.Use(file)
	return p.readSideFile(file)
}

func (p *repacker) writeImages(j *jsonText) {
	if len(p.rawImages) == 0 {
		return
	}
	linked := map[identity[byte]][2]int{} // where in the text the URI of each picture stands
	j.array("images")
	for i, image := range p.rawImages {
		picture := p.pictures[i]
		delete(image, "uri")
		delete(image, "bufferView")
		delete(image, "mimeType")
		j.object("")
		j.string("mimeType", picture.mime)
		if at, known := linked[identityOf(picture.data)]; known {
			j.text = append(j.text, j.text[at[0]:at[1]]...)
		} else if start := len(j.text); p.container == Binary {
			j.int("bufferView", picture.view.index())
		} else {
			p.linkImage(j, path.Base(p.imageName(i)), picture.mime, picture.data)
			linked[identityOf(picture.data)] = [2]int{start, len(j.text)}
		}
		image.writeMembers(j)
		j.endObject()
	}
	j.endArray()
}
