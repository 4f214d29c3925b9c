package collada

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// imageOf follows a <texture> through its sampler and, in 1.4, a surface. Some name the image itself.
func (s *shader) imageOf(texture element) (image, sampler element) {
	id := texture.Attr("texture")
	if sampler = s.effect.params[id].Child("sampler2D"); sampler.Exists() {
		id = cmp.Or(sampler.Child("instance_image").Attr("url"), sampler.Child("source").Text())
	}
	if surface := s.effect.params[id].Child("surface"); surface.Exists() {
		id = surface.Child("init_from").Text()
	}
	if image = s.byID(id, "image"); !image.Exists() {
		if named := s.all("image", "name", id); named != nil {
			image = named[0]
		}
	}
	return image, sampler
}

// FCollada writes NONE for a texture that repeats.
var wrapModes = map[string]int{"MIRROR": scene.WrapMirror, "MIRROR_ONCE": scene.WrapMirror, "CLAMP": scene.WrapClamp, "BORDER": scene.WrapClamp}

// texture returns the texture of a property, or nil.
func (s *shader) texture(property element) *scene.Texture {
	e := property.Child("texture")
	if !e.Exists() {
		return nil
	}
	image, sampler := s.imageOf(e)
	if s.used[image] = true; s.image(image) == nil {
		s.warnOfLink(e.Attr("texture"))
		return nil
	}
	t := &scene.Texture{Image: s.image(image)}
	if symbol := slices.Index(s.effect.symbols, e.Attr("texcoord")); symbol >= 0 {
		t.UVSet = int(s.sets[symbol])
	}
	wrap := func(stated, mayaAxis string) int {
		if repeats := extra(e, "wrap"+mayaAxis); isTrue(extra(e, "mirror"+mayaAxis)) {
			return scene.WrapMirror
		} else if repeats.Text() != "" && !isTrue(repeats) {
			return scene.WrapClamp
		}
		return wrapModes[sampler.Child(stated).Text()]
	}
	t.Sampler.WrapU, t.Sampler.WrapV = wrap("wrap_s", "U"), wrap("wrap_t", "V")
	if sampler.Child("magfilter").Text() == "NEAREST" {
		const nearest = 9728
		t.Sampler.MagFilter = nearest
	}
	t.Transform = placementOf(e)
	return t
}

// placementOf reads Maya's placement, which 3ds Max's exporters write too: repeat, offset, then turn about the middle.
func placementOf(texture element) *scene.UVTransform {
	number := func(name string, fallback float64) float64 { return cmp.Or(extra(texture, name).Float(0), fallback) }
	middle, angle := vmath.Vec3{0.5, 0.5}, number("rotateUV", 0)*vmath.RadiansPerDegree
	offset := vmath.Vec3{number("offsetU", 0), number("offsetV", 0)}
	if angle != 0 {
		offset = vmath.AxisAngle(vmath.Vec3{0, 0, 1}, angle).Rotate(offset.Sub(middle)).Add(middle)
	}
	return material.UVTransform(offset, angle, vmath.Vec3{number("repeatU", 1), number("repeatV", 1)})
}

// image returns nil for an <image> that holds nothing and names nothing.
func (r *reader) image(e element) *scene.Image {
	if known, isRead := r.images[e]; isRead {
		return known
	}
	from := e.Child("init_from")
	var image *scene.Image
	if digits := cmp.Or(e.Child("data"), from.Child("hex")); digits.Text() != "" {
		data, err := hex.DecodeString(strings.Join(strings.Fields(digits.Text()), ""))
		if err != nil {
			r.fail(digits.Malformed("the embedded image %q is not hexadecimal", nameOf(e)))
		}
		image = &scene.Image{Name: nameOf(e), Data: data}
	} else if uri := cmp.Or(from.Child("ref").Text(), from.Text()); uri != "" {
		image = r.imageAt(pathsOf(uri))
	}
	r.images[e] = image
	return image
}

// imageAt loads an image that is in the archive. Any other is looked for beside the file later.
func (r *reader) imageAt(paths []string) *scene.Image {
	image := plain.Image(r.path, paths[0])
	if image.Paths = paths; r.archive == nil {
		return image
	}
	if entry, found := r.archive.Find(r.entry, paths...); found {
		if r.unpacked[entry] == nil {
			var err error
			r.unpacked[entry], err = r.archive.ReadFile(entry)
			r.fail(err)
		}
		image.Data = r.unpacked[entry]
	}
	return image
}
