package read

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/material"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// readSettings reads a material without nodes: its viewport display or, up to 2.79, the settings of the old renderer.
func (s *shader) readSettings() {
	const transparent, shadeless = 1<<16 | 1<<6, 1 << 2
	m := s.source
	color := vmath.Vec3{m.Float("r"), m.Float("g"), m.Float("b")}
	s.setBaseColor(value{factor: color})
	if m.File().Version >= 280 {
		s.out.SetRoughness(m.Float("roughness"), nil)
		if s.out.SetMetallic(m.Float("metallic"), nil); m.Has("a") {
			s.out.SetOpacity(m.Float("a"), nil)
		}
		return
	}
	s.out.SetPhong(vmath.One.Scale(m.Float("spec")), m.Float("har"), nil)
	s.out.SetEmission(color, m.Float("emit"), nil)
	if m.Flag("mode", transparent) {
		s.out.SetOpacity(m.Float("alpha"), nil)
	}
	if m.Flag("mode", shadeless) {
		s.out.Extend("unlit", map[string]any{})
	}
	for i, slot := range m.Refs("mtex") {
		if slot.Exists() && !m.Flag("septex", 1<<i) {
			s.readTextureSlot(slot, color)
		}
	}
	const vertexPaint = 1 << 7
	s.tint.readsColors = m.Flag("mode", vertexPaint)
}

func (s *shader) readTextureSlot(slot sdna.Struct, color vmath.Vec3) {
	const image, byUV, toColor, toNormal, toAlpha, isNormalMap = 8, 16, 1, 2, 1 << 7, 1 << 11
	texture := slot.Ref("tex")
	if texture.Int("type") == 0 {
		return
	}
	if texture.Int("type") != image || slot.Int("texco") != byUV {
		s.log.WarnAbout(shaderApproximated, 1, s.source.Name()+" > "+texture.Name(),
			"The texture {} is not an image on a UV map, and was left out. In Blender, bake it to an image.")
		return
	}
	v := value{factor: vmath.One, stored: color, texture: &scene.Texture{Image: s.imageOf(texture.Ref("ima")), UVSet: s.uvSet(slot.Text("uvname"))}}
	if v.texture.Image == nil {
		return
	}
	// The slot scales about the middle of the image, and the texture repeats what it gets.
	size, repeats := vectorOf(slot, "size"), vmath.Vec3{max(texture.Float("xrepeat"), 1), max(texture.Float("yrepeat"), 1)}
	v.texture.Transform = material.UVTransform(vectorOf(slot, "ofs").Add(vmath.One.Sub(size).Scale(0.5)).Mul(repeats), 0, size.Mul(repeats))
	if slot.Flag("mapto", toColor) {
		s.setBaseColor(v)
	}
	if slot.Flag("mapto", toAlpha) {
		s.out.SetOpacity(1, v.use())
	}
	if slot.Flag("mapto", toNormal) && texture.Flag("imaflag", isNormalMap) {
		s.out.SetNormalMap(slot.Float("norfac"), v.use())
	} else if slot.Flag("mapto", toNormal) {
		s.out.SetBump(slot.Float("norfac"), v.use())
	}
}
