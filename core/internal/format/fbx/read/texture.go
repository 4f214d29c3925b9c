package read

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Layers and shader graphs are searched for an image through at most so many textures.
const maxTexturesSearched = 64

func isTexture(o *object.Object) bool { return o.Class == "Texture" || o.Class == "LayeredTexture" }

// connected lists the textures on a property of the material.
func (s *shader) connected(property string) []*object.Object {
	var textures []*object.Object
	for _, link := range s.source.Parts {
		if property != "" && isTexture(link.Object) && strings.EqualFold(link.Property, s.prefix+property) {
			textures = append(textures, link.Object)
		}
	}
	return textures
}

// ignore drops without a warning the textures that the authoring program does not show either.
func (s *shader) ignore(properties ...string) {
	for _, property := range properties {
		s.take(s.connected(property))
	}
}

func (s *shader) take(textures []*object.Object) {
	if s.taken == nil {
		s.taken = map[*object.Object]bool{}
	}
	for _, texture := range textures {
		s.taken[texture] = true
	}
}

// texture returns the texture on a property, or nil. Of layers and shader graphs it takes the first image.
func (s *shader) texture(property string) *scene.Texture {
	pending := s.connected(property)
	if s.take(pending); len(pending) == 0 || s.number(property+"_on", 1) == 0 {
		return nil
	}
	slices.Reverse(pending)
	top := pending[len(pending)-1]
	for searched := 0; len(pending) > 0 && searched < maxTexturesSearched; searched++ {
		o := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if image := s.imageOf(o); image != nil {
			if len(pending) > 0 || searched > 1 {
				s.log.WarnAbout("texture-layers", 1, s.Name+"."+property,
					"The texture of {} is made of layers or maps, of which only the base image was kept. Bake it to one image before you export.")
			}
			t := s.sample(o, image)
			flipAxes(t, top)
			return t
		}
		for _, link := range slices.Backward(o.Parts[:min(len(o.Parts), maxTexturesSearched)]) {
			if isTexture(link.Object) {
				pending = append(pending, link.Object)
			}
		}
	}
	s.log.WarnAbout("texture-procedural", 1, s.Name+"."+property, "The texture of {} names no image, and was left out. Bake it to an image before you export.")
	return nil
}

// sample returns a texture that reads an image as the object says.
func (s *shader) sample(o *object.Object, image *scene.Image) *scene.Texture {
	uvName := o.Text("UVSet")
	s.uvNames = append(s.uvNames, uvName)
	t := &scene.Texture{Image: image, UVSet: uvSetOf(uvName, s.meshUVs)}
	if o.Is("WrapModeU") {
		t.Sampler.WrapU = scene.WrapClamp
	}
	if o.Is("WrapModeV") {
		t.Sampler.WrapV = scene.WrapClamp
	}
	angle, scale := o.Vector("Rotation", vmath.Vec3{})[2]*vmath.RadiansPerDegree, o.Vector("Scaling", vmath.One)
	if s.writesPrincipled() && scale[0] != 0 && scale[1] != 0 {
		// Blender writes the inverse of its scale, and the opposite of its angle in radians.
		angle, scale = -angle/vmath.RadiansPerDegree, vmath.Vec3{1 / scale[0], 1 / scale[1]}
	}
	offset := o.Vector("Translation", vmath.Vec3{}).Add(pivotOffset(o, angle, scale))
	if o.Is("UVSwap") {
		angle, scale = angle+math.Pi/2, vmath.Vec3{scale[1], -scale[0]}
	}
	t.Transform = material.UVTransform(offset, angle, scale)
	return t
}

// pivotOffset returns where scaling and turning about the texture's pivots take the origin.
func pivotOffset(o *object.Object, angle float64, scale vmath.Vec3) vmath.Vec3 {
	growsFrom, turnsAbout := o.Vector("TextureScalingPivot", vmath.Vec3{}), o.Vector("TextureRotationPivot", vmath.Vec3{})
	arm := growsFrom.Sub(growsFrom.Mul(scale)).Sub(turnsAbout)
	sin, cos := math.Sincos(angle)
	return turnsAbout.Add(vmath.Vec3{cos*arm[0] - sin*arm[1], sin*arm[0] + cos*arm[1]})
}

// flipAxes applies the switches with which 3ds Max's PBR material, its Normal Bump map and Arnold's normal map
// invert an axis. Only the normal slot heeds them.
func flipAxes(t *scene.Texture, o *object.Object) {
	for _, p := range o.Properties() {
		if p.Numbers[0] == 0 {
			continue
		}
		switch strings.ToLower(p.Name[strings.LastIndex(p.Name, "|")+1:]) {
		case "normal_flip_red", "flipred", "invertx":
			t.FlipRed = !t.FlipRed
		case "normal_flip_green", "flipgreen", "inverty":
			t.FlipGreen = !t.FlipGreen
		}
	}
}

// An imagePath is the two ways in which a texture or its video names a file.
type imagePath struct{ relative, absolute string }

func pathOf(o *object.Object) imagePath {
	return imagePath{o.Field("RelativeFilename"), cmp.Or(o.Field("Filename"), o.Text("Path"))}
}

type imageTable struct {
	byTexture map[*object.Object]*scene.Image
	embedded  map[*object.Object]*scene.Image // by video
	// Of several videos that name one file, only one holds it.
	byPath map[imagePath]*scene.Image
}

func (r *reader) readEmbedded() {
	r.images = imageTable{map[*object.Object]*scene.Image{}, map[*object.Object]*scene.Image{}, map[imagePath]*scene.Image{}}
	for _, video := range r.Objects {
		if video.Class != "Video" {
			continue
		}
		data, err := video.Record.Child("Content").Blob()
		if err != nil {
			r.log.WarnAbout("embedded-damaged", 1, video.Name, "The embedded image {} is damaged, so its file was looked for instead.")
		}
		if len(data) > 0 {
			at := pathOf(video)
			image := r.newImage(video.Name, at)
			image.Data, r.images.embedded[video] = data, image
			r.images.byPath[at] = cmp.Or(r.images.byPath[at], image)
		}
	}
}

func (r *reader) newImage(name string, paths ...imagePath) *scene.Image {
	image := &scene.Image{Name: name, Referrer: r.path}
	for _, at := range paths {
		for _, spelling := range []string{at.relative, at.absolute} {
			if spelling != "" && !slices.Contains(image.Paths, spelling) {
				image.Paths = append(image.Paths, spelling)
			}
		}
	}
	if len(image.Paths) > 0 {
		image.Name = fileset.Stem(path.Base(strings.ReplaceAll(image.Paths[0], `\`, "/")))
	}
	return image
}

// imageOf returns the image that a texture itself names or holds, or nil.
func (r *reader) imageOf(texture *object.Object) *scene.Image {
	if r.images.byTexture == nil {
		r.readEmbedded()
	}
	image, known := r.images.byTexture[texture]
	if !known {
		image = r.findImage(texture)
		r.images.byTexture[texture] = image
	}
	return image
}

func (r *reader) findImage(texture *object.Object) *scene.Image {
	paths := []imagePath{pathOf(texture)}
	if video := texture.Part("Video"); video != nil {
		if image := r.images.embedded[video]; image != nil {
			return image
		}
		paths = append(paths, pathOf(video))
	}
	// The OSL maps of 3ds Max have the file among their parameters.
	for _, p := range texture.Properties() {
		if strings.HasSuffix(p.Name, "|Filename") {
			paths = append(paths, imagePath{absolute: p.Text()})
		}
	}
	paths = slices.DeleteFunc(paths[:min(len(paths), 8)], func(at imagePath) bool { return at == imagePath{} })
	if len(paths) == 0 {
		return nil
	}
	for _, at := range paths {
		if image := r.images.byPath[at]; image != nil {
			return image
		}
	}
	image := r.newImage(texture.Name, paths...)
	r.images.byPath[paths[0]] = image
	return image
}
