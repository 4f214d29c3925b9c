package usdz

import (
	"cmp"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// writeMaterials gives a plain one to the primitives without any, which some viewers would show striped.
func (w *writer) writeMaterials(root *prim, pieces []*flatten.Piece) {
	scope := w.open(root, "Scope", "Materials")
	for i, p := range pieces {
		if _, written := w.materials[p.Material]; !written {
			w.materials[p.Material] = w.material(scope, cmp.Or(p.Material, scene.NewMaterial("")))
		}
		if flatten.AnyHas(pieces[i:i+1], scene.Color) {
			w.log.WarnAbout("usdz-vertex-colors", 1, p.Name(), "The vertex colours of {} are in the file as displayColor, but viewers "+
				"that use its material, such as AR Quick Look, do not show them. Bake them into a texture, or use %v.", diag.Flag("format", "glb"))
		}
	}
	w.put("}\n")
}

// A sampling is how an input reads a texture: its value times the scale, plus the bias.
type sampling struct {
	slot        scene.Slot
	scale, bias [4]float64
}

type materialWriter struct {
	*writer
	source *scene.Material
	path   string
	used   [scene.SlotCount]bool
}

func (w *writer) material(scope *prim, m *scene.Material) string {
	p := w.open(scope, "Material", m.Name)
	mw := materialWriter{writer: w, source: m, path: p.path()}
	w.put("token outputs:surface.connect = <", mw.path, "/Surface.outputs:surface>\n")
	mw.surface()
	strength := m.OcclusionStrength
	for _, s := range []sampling{
		{slot: scene.BaseColorSlot, scale: m.BaseColor},
		{slot: scene.MetallicRoughnessSlot, scale: [4]float64{1, m.Roughness, m.Metallic, 1}},
		{slot: scene.NormalSlot, scale: [4]float64{2, 2, 2, 1}, bias: [4]float64{-1, -1, -1, 0}},
		{slot: scene.OcclusionSlot, scale: [4]float64{strength, 1, 1, 1}, bias: [4]float64{1 - strength}},
		{slot: scene.EmissiveSlot, scale: [4]float64{m.Emissive[0], m.Emissive[1], m.Emissive[2], 1}},
	} {
		if mw.used[s.slot] {
			mw.texture(s)
		}
	}
	w.put("}\n")
	return mw.path
}

func (w *materialWriter) openShader(name, kind string) {
	w.put("def Shader \"", name, "\"\n{\nuniform token info:id = \"", kind, "\"\n")
}

// input connects an input to some channels of a slot's texture or, without one, gives it any value that there is.
func (w *materialWriter) input(declaration string, slot scene.Slot, channels string, value ...float64) {
	switch {
	case w.source.Textures[slot] != nil:
		w.used[slot] = true
		w.put(declaration, ".connect = <", w.path, "/", scene.SlotNames[slot], ".outputs:", channels, ">\n")
	case len(value) == 1:
		w.put(declaration, " = ").number(value[0]).put("\n")
	case len(value) > 1:
		w.put(declaration, " = ").tuple(value...).put("\n")
	}
}

func (w *materialWriter) surface() {
	m := w.source
	w.openShader("Surface", "UsdPreviewSurface")
	w.input("color3f inputs:diffuseColor", scene.BaseColorSlot, "rgb", m.BaseColor[:3]...)
	w.input("color3f inputs:emissiveColor", scene.EmissiveSlot, "rgb", m.Emissive[:]...)
	w.input("float inputs:roughness", scene.MetallicRoughnessSlot, "g", m.Roughness)
	w.input("float inputs:metallic", scene.MetallicRoughnessSlot, "b", m.Metallic)
	w.input("normal3f inputs:normal", scene.NormalSlot, "rgb")
	w.input("float inputs:occlusion", scene.OcclusionSlot, "r")
	if m.Alpha == scene.AlphaBlend || m.Alpha == scene.AlphaMask && m.AlphaCutoff > 0 {
		w.input("float inputs:opacity", scene.BaseColorSlot, "a", m.BaseColor[3])
	}
	if m.Alpha == scene.AlphaMask {
		w.put("float inputs:opacityThreshold = ").number(m.AlphaCutoff).put("\n")
	}
	for _, effect := range [][3]string{{"ior", "ior", "ior"}, {"clearcoat", "clearcoat", "clearcoatFactor"}, {"clearcoatRoughness", "clearcoat", "clearcoatRoughnessFactor"}} {
		if value, stated := flatten.Factor(m, effect[1], effect[2]); stated {
			w.put("float inputs:", effect[0], " = ").number(value).put("\n")
		}
	}
	w.put("token outputs:surface\n}\n")
}

func wrapName(mode int) string {
	return cmp.Or(map[int]string{scene.WrapClamp: "clamp", scene.WrapMirror: "mirror"}[mode], "repeat")
}

func (w *materialWriter) texture(s sampling) {
	t, name := w.source.Textures[s.slot], scene.SlotNames[s.slot]
	uvs := name + "UV"
	w.openShader(uvs, "UsdPrimvarReader_float2")
	w.put("string inputs:varname = \"", uvName(t.UVSet), "\"\nfloat2 outputs:result\n}\n")
	if scale, angle, offset := flatten.Mapping(t); t.Transform != nil {
		w.openShader(name+"Transform", "UsdTransform2d")
		w.put("float2 inputs:in.connect = <", w.path, "/", uvs, ".outputs:result>\nfloat2 inputs:scale = ").tuple(scale[:]...)
		w.put("\nfloat inputs:rotation = ").number(angle / vmath.RadiansPerDegree)
		w.put("\nfloat2 inputs:translation = ").tuple(offset[:]...).put("\nfloat2 outputs:result\n}\n")
		uvs = name + "Transform"
	}
	colorSpace := "raw"
	if s.slot == scene.BaseColorSlot || s.slot == scene.EmissiveSlot {
		colorSpace = "sRGB"
	}
	w.openShader(name, "UsdUVTexture")
	w.put("asset inputs:file = @", w.images.Name(t.Image), "@\nfloat2 inputs:st.connect = <", w.path, "/", uvs, ".outputs:result>\n")
	w.put("token inputs:wrapS = \"", wrapName(t.Sampler.WrapU), "\"\ntoken inputs:wrapT = \"", wrapName(t.Sampler.WrapV), "\"\n")
	w.put("token inputs:sourceColorSpace = \"", colorSpace, "\"\nfloat4 inputs:scale = ").tuple(s.scale[:]...)
	w.put("\nfloat4 inputs:bias = ").tuple(s.bias[:]...)
	w.put("\nfloat3 outputs:rgb\nfloat outputs:r\nfloat outputs:g\nfloat outputs:b\nfloat outputs:a\n}\n")
}
