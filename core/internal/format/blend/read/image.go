package read

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// glTF's constants for taking the nearest pixel.
const nearest, nearestMipmap = 9728, 9984

// Some of the sources of an image.
const generated, viewer, tiled = 4, 5, 6

// imageOf returns nil for an image whose pixels are neither in the file nor in another.
func (r *reader) imageOf(s sdna.Struct) *scene.Image {
	if image, known := r.images[s]; known || !s.Exists() {
		return image
	}
	image := &scene.Image{Name: s.Name(), Referrer: r.libraries.pathOf[s.File()], Data: packedBytes(s.Ref("packedfile"))}
	if files := s.List("packedfiles"); len(files) > 0 {
		image.Data = packedBytes(files[0].Ref("packedfile"))
		r.log.WarnAbout(imageUnsaved, len(files)-1, s.Name(), "Of the packed tiles or views of the image {}, only the first was kept. In Blender, use Image > Unpack.")
	}
	if fileset.IsImage(image.Name) {
		image.Name = strings.TrimSuffix(image.Name, path.Ext(image.Name))
	}
	if name := relativePath(s.Text("name")); name != "" {
		// Up to 3.0, the path of a tiled image is that of its first tile.
		if at := strings.LastIndex(name, "1001"); at >= 0 && s.Int("source") == tiled && !strings.Contains(name, "<") {
			name = name[:at] + "<UDIM>" + name[at+4:]
		}
		image.Paths = []string{name}
	}
	if source := s.Int("source"); image.Data == nil && (image.Paths == nil || source == generated || source == viewer) {
		r.log.WarnAbout(imageUnsaved, 1, s.Name(), "The image {} was made in Blender and never saved, so it was left out. In Blender, use Image > Pack.")
		image = nil
	}
	r.images[s] = image
	return image
}

func (s *shader) imageValue(n output) value {
	const closest, flat = 1, 0
	const extend, clip, mirror = 1, 2, 3
	source := n.Ref("id")
	image := s.imageOf(source)
	if image == nil {
		if source.Exists() && n.name() != "Alpha" {
			return value{factor: vectorOf(source, "gen_color")}
		}
		return uniform(1)
	}
	storage, t := n.Ref("storage"), &scene.Texture{Image: image, Channel: scene.GrayChannel, Exact: source.Int("source") != tiled}
	if n.name() == "Alpha" {
		t.Channel = scene.AlphaChannel
	}
	switch storage.Int("extension") {
	case extend, clip:
		t.Sampler.WrapU, t.Sampler.WrapV = scene.WrapClamp, scene.WrapClamp
	case mirror:
		t.Sampler.WrapU, t.Sampler.WrapV = scene.WrapMirror, scene.WrapMirror
	}
	if storage.Int("interpolation") == closest {
		t.Sampler.MagFilter, t.Sampler.MinFilter = nearest, nearestMipmap
	}
	if storage.Int("projection") != flat {
		s.approximate(n.shaderUse)
	}
	s.mapTexture(t, n.in("Vector"))
	return value{factor: vmath.One, texture: t}
}

// mapTexture follows an image's coordinates to a UV map.
func (s *shader) mapTexture(t *scene.Texture, in input) {
	mapping, layer := vmath.Identity, ""
	var last shaderUse
	for in.Exists() && s.descend() {
		s.depth--
		from, _ := s.follow(in)
		in = input{}
		switch {
		case from.shaderNode == nil, from.kind == "TexCoord" && from.name() == "UV":
		case from.kind == "UVMap", from.kind == "Attribute":
			layer = from.Ref("storage").Text("uv_map") + from.Ref("storage").Text("name")
		case from.kind == "Mapping":
			mapping, in, last = mapping.Mul(s.mappingOf(from.shaderUse)), from.in("Vector"), from.shaderUse
		case from.kind == "CombineXYZ" && mapping == vmath.Identity:
			in = s.wrapping(t, from.shaderUse)
		default:
			s.approximate(from.shaderUse)
		}
	}
	t.UVSet = s.uvSet(layer)
	u, v := vmath.Vec3{mapping[0], mapping[1]}, vmath.Vec3{mapping[4], mapping[5]}
	if math.Abs(u.Normalize().Dot(v.Normalize())) > 1e-3 {
		s.approximate(last)
	}
	t.Transform = material.UVTransform(mapping.Column(3), math.Atan2(u[1], u[0]), vmath.Vec3{u.Length(), u.Normalize().Cross(v)[2]})
}

func (s *shader) mappingOf(n shaderUse) vmath.Mat4 {
	const point, texture = 0, 1
	kind, offset, angles, scale := n.Int("custom1"), s.constantOf(n.in("Location"), 0).factor, s.constantOf(n.in("Rotation"), 0).factor, s.constantOf(n.in("Scale"), 1).factor
	// Up to 2.80 these are settings of the node, not inputs.
	if old := n.Ref("storage"); !n.in("Scale").Exists() && old.Exists() {
		kind, offset, angles, scale = old.Int("type"), vectorOf(old, "loc"), vectorOf(old, "rot"), vectorOf(old, "size")
	}
	if kind != point && kind != texture {
		offset = vmath.Vec3{}
	}
	m := vmath.Compose(offset, vmath.XYZ.Rotation(angles.Scale(1/vmath.RadiansPerDegree)), scale)
	if kind == texture {
		return inverse(m)
	}
	return m
}

// wrapping knows the nodes with which Blender's glTF import wraps U and V in different ways, and returns their input.
func (s *shader) wrapping(t *scene.Texture, combine shaderUse) (source input) {
	const wrap, pingPong = 30, 37
	for axis, mode := range []*int{&t.Sampler.WrapU, &t.Sampler.WrapV} {
		from, _ := s.follow(combine.nth(axis))
		if from.shaderNode != nil && from.kind == "Math" && (from.Int("custom1") == wrap || from.Int("custom1") == pingPong) {
			if *mode = 0; from.Int("custom1") == pingPong {
				*mode = scene.WrapMirror
			}
			from, _ = s.follow(from.nth(0))
		}
		if from.shaderNode == nil || from.kind != "SeparateXYZ" || from.name() != "XY"[axis:axis+1] {
			s.approximate(combine)
			return input{}
		}
		source = from.nth(0)
	}
	return source
}

// Blender names a texture's UV map where glTF numbers it, so meshes that order their maps differently each need a variant
// of the material.
type materialVariants struct {
	uvNames []string // that the textures ask for; "" is the one that is active for rendering
	bySets  map[string]surface
}

func (v *materialVariants) key(c *cage) string {
	sets := make([]int, len(v.uvNames))
	for i, name := range v.uvNames {
		sets[i] = c.uvSet(name)
	}
	return fmt.Sprint(sets)
}

func (c *cage) uvSet(name string) int {
	return max(0, slices.Index(c.namesOf(scene.TexCoord), cmp.Or(name, c.renderedUVs)))
}

func (s *shader) uvSet(name string) int {
	if !slices.Contains(s.uvNames, name) {
		s.uvNames = append(s.uvNames, name)
	}
	return s.cage.uvSet(name)
}
