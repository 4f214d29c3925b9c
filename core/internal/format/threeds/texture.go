package threeds

import (
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// The chunks of a map.
const (
	mapFileChunk  = 0xA300
	mapFlagsChunk = 0xA351
	uScaleChunk   = 0xA354
	vScaleChunk   = 0xA356
	uOffsetChunk  = 0xA358
	vOffsetChunk  = 0xA35A
	mapAngleChunk = 0xA35C
)

// The flags of a map.
const (
	mirrorFlag   = 0x02
	negativeFlag = 0x08
	noTilingFlag = 0x10
)

type textureMap struct {
	file          string
	flags         int
	scale, offset vmath.Vec3
	degrees       float64
}

func readMap(parent *chunk) textureMap {
	m := textureMap{scale: vmath.One}
	for c := range parent.children {
		switch c.id {
		case mapFileChunk:
			m.file = strings.TrimSpace(c.text())
		case mapFlagsChunk:
			m.flags = c.uint16()
		case uScaleChunk, vScaleChunk:
			if scale := c.float(); scale != 0 {
				m.scale[(c.id-uScaleChunk)/2] = scale
			}
		case uOffsetChunk, vOffsetChunk:
			m.offset[(c.id-uOffsetChunk)/2] = c.float()
		case mapAngleChunk:
			m.degrees = c.float()
		}
	}
	return m
}

// texture returns nil for a map without a file.
func (r *reader) texture(m textureMap) *scene.Texture {
	if m.file == "" {
		return nil
	}
	t := &scene.Texture{Image: r.image(m.file)}
	if m.flags&mirrorFlag != 0 {
		t.Sampler = scene.Sampler{WrapU: scene.WrapMirror, WrapV: scene.WrapMirror}
	} else if m.flags&noTilingFlag != 0 {
		t.Sampler = scene.Sampler{WrapU: scene.WrapClamp, WrapV: scene.WrapClamp}
	}
	// The offset moves the picture, which tiles and turns about its middle.
	middle, angle := vmath.Vec3{0.5, 0.5}, m.degrees*vmath.RadiansPerDegree
	moved := vmath.AxisAngle(vmath.Vec3{0, 0, 1}, angle).Rotate(middle.Add(m.offset).Mul(m.scale))
	t.Transform = material.UVTransform(middle.Sub(moved), angle, m.scale)
	return t
}

func (r *reader) image(name string) *scene.Image {
	if r.images[name] != nil {
		return r.images[name]
	}
	image := plain.Image(r.path, name)
	r.images[name] = image
	if _, found := r.files.Find(r.path, name); found {
		return image
	}
	if matches := r.longNames(name); len(matches) == 1 {
		image.File, image.Name = matches[0], fileset.Stem(matches[0])
		r.log.Guess(codeShortName, "texture", "", "3DS cuts the names of files short, so %q was taken to be %v. Use %v to choose another image.",
			name, diag.File(matches[0]), diag.Flag("texture"))
	} else if len(matches) > 1 {
		r.log.Warn(codeShortName, 1, "3DS cuts the names of files short, and %q could be any of %v. Give the right one that name, or use %v.",
			name, diag.Names(matches), diag.Flag("texture"))
	}
	return image
}

// DOS allows 8 letters before the extension. Windows keeps 6 of a longer name, and adds ~1 and so on.
const (
	shortStem = 8
	keptStem  = 6
)

// longNames lists the images near the model that a name may be the short form of.
func (r *reader) longNames(name string) []string {
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	stem, _, isNumbered := strings.Cut(fileset.Stem(name), "~")
	if len(stem) < shortStem && !isNumbered {
		return nil
	}
	if stem = squeeze(stem); r.nearby == nil {
		r.listNearby()
	}
	matches := slices.DeleteFunc(slices.Clone(r.nearby[stem[:min(len(stem), keptStem)]]), func(file string) bool {
		return !strings.HasPrefix(squeeze(fileset.Stem(file)), stem)
	})
	sameKind := slices.DeleteFunc(slices.Clone(matches), func(file string) bool {
		return !strings.HasPrefix(fileset.Extension(file), fileset.Extension(name))
	})
	if len(sameKind) > 0 {
		return sameKind
	}
	return matches
}

// squeeze makes names equal that differ in what short names do not keep.
func squeeze(stem string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(stem, " ", ""), ".", ""))
}

func (r *reader) listNearby() {
	files := slices.Concat(r.files.List(path.Dir(r.path)), r.files.ImagesWith(r.path))
	for _, folder := range []string{"maps", "Maps", "texture", "Texture", "images"} {
		files = append(files, r.files.List(path.Join(path.Dir(r.path), folder))...)
	}
	r.nearby = map[string][]string{}
	listed := map[string]bool{} // Where letter case does not count, a folder is listed twice.
	for _, file := range files {
		if folded := strings.ToLower(file); fileset.IsImage(file) && !listed[folded] {
			stem := squeeze(fileset.Stem(file))
			key := stem[:min(len(stem), keptStem)]
			r.nearby[key], listed[folded] = append(r.nearby[key], file), true
		}
	}
}
