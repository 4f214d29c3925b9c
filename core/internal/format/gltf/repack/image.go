package repack

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/format/gltf/write"
)

// A picture is the data that an image will have.
type picture struct {
	data    []byte
	mime    string
	view    document.Ref // that holds the data
	changed bool         // into a PNG or JPEG, from what a texture's extension may have asked for
}

var errImageMissing = diag.Errorf(diag.CodeMissingFile, "the image is missing")

func (p *repacker) loadPictures() error {
	plain := make([]bool, len(p.Images)) // must be PNG or JPEG
	for _, t := range p.Textures {
		if t.Source.Set() {
			plain[t.Source.Index()] = true
		}
	}
	for _, format := range document.ImageFormats {
		p.declared[format.MIME] = format.Extension != "" && slices.Contains(p.ExtensionsUsed, format.Extension)
	}
	converted, standIns := map[write.Identity[byte]]picture{}, p.standIns()
	for i := range p.Images {
		found, err := p.loadPicture(i, plain[i], converted)
		if errors.Is(err, errImageMissing) {
			p.Log.Miss(p.ImageName(i))
			p.Log.WarnAbout("missing-texture", 1, p.ImageName(i), "Could not find {}, so one plain pixel stands in for each. Add the images and convert again.")
		} else if err != nil {
			p.Log.WarnAbout("unreadable-texture", 1, p.ImageName(i), "Could not use {} (%v), so one plain pixel stands in for each.", err)
		}
		if err != nil {
			found = picture{data: standIns[i], mime: "image/png", changed: true}
		}
		if err := p.Spend(len(found.data)); err != nil {
			return err
		}
		p.pictures = append(p.pictures, found)
	}
	return p.retargetTextures()
}

func (p *repacker) loadPicture(index int, plain bool, converted map[write.Identity[byte]]picture) (picture, error) {
	def := &p.Images[index]
	data, err := p.EmbeddedImage(def)
	embedded := data != nil
	if err == nil && !embedded {
		data, err = p.imageFile(def.URI)
	}
	if err != nil || len(data) == 0 {
		return picture{}, cmp.Or(err, diag.Errorf(diag.CodeEmpty, "it is empty"))
	}
	mime := raster.MIME(data)
	switch {
	case !plain && p.declared[mime]:
		return picture{data: data, mime: mime, view: def.BufferView}, nil
	case !plain && embedded && mime == "" && isForeignMIME(def.MimeType): // for an extension that is not known here
		return picture{data: data, mime: def.MimeType, view: def.BufferView}, nil
	}
	result, known := converted[write.IdentityOf(data)]
	if !known {
		if result.data, result.mime, err = raster.Portable(data); err != nil {
			return picture{}, err
		}
		converted[write.IdentityOf(data)] = result
	}
	if result.changed = result.mime != mime; result.changed {
		p.Log.WarnAbout("texture-converted", 1, p.ImageName(index), "glTF does not allow the format of {} where it is used, so it became a PNG.")
	} else {
		result.view = def.BufferView
	}
	return result, nil
}

// isForeignMIME tells whether a media type is safe in a data URI, and none of those that are sniffed.
func isForeignMIME(mime string) bool {
	odd := func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789/.+-", r) }
	return strings.Contains(mime, "/") && !strings.ContainsFunc(mime, odd) && document.FormatOf(mime).Suffix == document.BinarySuffix
}

func (p *repacker) imageFile(uri string) ([]byte, error) {
	file, found := p.Files.Find(p.Path, document.Spellings(uri)...)
	if !found {
		return nil, errImageMissing
	}
	p.Log.Use(file)
	return p.ReadSideFile(file)
}

func (p *repacker) writeImages(j *write.JSON) {
	if len(p.rawImages) == 0 {
		return
	}
	linked := map[write.Identity[byte]][2]int{} // where in the text the URI of each picture stands
	j.Array("images")
	for i, image := range p.rawImages {
		picture := p.pictures[i]
		image.remove("uri")
		image.remove("bufferView")
		image.remove("mimeType")
		j.Object("")
		j.String("mimeType", picture.mime)
		if at, known := linked[write.IdentityOf(picture.data)]; known {
			j.Text = append(j.Text, j.Text[at[0]:at[1]]...)
		} else if start := len(j.Text); p.Container == write.Binary {
			j.Int("bufferView", picture.view.Index())
		} else {
			p.LinkImage(j, path.Base(p.ImageName(i)), picture.mime, picture.data)
			linked[write.IdentityOf(picture.data)] = [2]int{start, len(j.Text)}
		}
		image.writeMembers(j)
		j.EndObject()
	}
	j.EndArray()
}
