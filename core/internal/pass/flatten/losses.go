package flatten

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

type losses struct {
	Capacity
	format string
	log    *diag.Log
}

// WarnOfLosses names everything in a scene that the format of that name cannot hold.
func WarnOfLosses(s *scene.Scene, format string, capacity Capacity, log *diag.Log) {
	if capacity.Holds == Everything {
		return
	}
	l := losses{capacity, format, log}
	for i, clip := range s.Clips {
		l.of(true, Animation, clip.Name)
		l.of(i > 0 && !l.lacks(Animation), FurtherClips, clip.Name)
	}
	for _, alternate := range s.Alternates {
		l.of(true, Scenes, alternate.Name)
	}
	hasExtras := s.Extras != nil || s.FileExtras != nil || s.AssetExtras != nil
	l.of(hasExtras, Metadata, s.Name)
	l.of(!hasExtras && s.Copyright != "", Copyright, s.Name)
	nodes := scene.Descendants(s.Roots)
	for _, node := range nodes {
		l.of(node.Hidden, HiddenNodes, node.Name)
	}
	if l.lacks(HiddenNodes) {
		nodes = Shown(s)
	}
	for _, node := range nodes {
		l.ofNode(node)
	}
	seen := map[*scene.Material]bool{nil: true}
	for _, node := range nodes {
		for _, primitive := range primitivesOf(node) {
			if l.lacks(featureOfMode[primitive.Mode]) {
				continue
			}
			l.ofGeometry(primitive.Geometry, node.Name)
			if !seen[primitive.Material] {
				seen[primitive.Material] = true
				l.ofMaterial(primitive.Material)
			}
		}
	}
}

var featureOfMode = [...]Features{scene.Lines: Lines, scene.Points: Points}

func primitivesOf(node *scene.Node) []*scene.Primitive {
	if node.Mesh == nil {
		return nil
	}
	return node.Mesh.Primitives
}

// of warns if the owner has a feature that the format lacks.
func (l losses) of(has bool, feature Features, owner string) {
	if !has || !l.lacks(feature) {
		return
	}
	loss := cmp.Or(l.Instead[feature], usualLosses[feature])
	code := diag.Code(strings.Replace(string(loss.Code), "FORMAT", l.format, 1))
	l.log.WarnAbout(code, 1, owner, loss.Sentence,
		cmp.Or(loss.Noun, l.Noun), cmp.Or(loss.Remedy, diag.Flag("format", "glb")))
}

func (l losses) ofNode(node *scene.Node) {
	l.of(len(node.Children) > 0, Hierarchy, node.Name)
	l.of(node.Skin != nil, Skins, node.Name)
	l.of(len(node.InstanceData) > 0, Attributes, node.Name)
	l.of(node.Camera != nil, Cameras, node.Name)
	l.of(node.Light != nil, Lights, node.Name)
	l.of(node.Extras != nil || node.Mesh != nil && node.Mesh.Extras != nil, Metadata, node.Name)
	for _, primitive := range primitivesOf(node) {
		l.of(true, featureOfMode[primitive.Mode], node.Name)
		l.of(primitive.Extras != nil, Metadata, node.Name)
		for _, mapping := range primitive.Mappings {
			l.of(true, Variants, mapping.Variant.Name)
		}
	}
}

func (l losses) ofGeometry(g *scene.Geometry, owner string) {
	l.of(g.Sets(scene.Normal) > 0, Normals, owner)
	l.of(len(g.Targets) > 0, Morphs, owner)
	l.of(g.Sets(scene.Tangent) > 0, Tangents, owner)
	l.of(g.Sets(scene.TexCoord) > 0, UVs, owner)
	l.of(g.Sets(scene.TexCoord) > 1 && !l.lacks(UVs), UVSets, owner)
	l.of(g.Sets(scene.Color) > 0, Colors, owner)
	l.of(g.Sets(scene.Color) > 1 && !l.lacks(Colors), ColorSets, owner)
	l.of(g.Sets(scene.Custom) > 0, Attributes, owner)
}

func (l losses) ofMaterial(m *scene.Material) {
	switch {
	case l.lacks(Materials):
		// Readers give a plain white material to a model that has none.
		l.of(m.BaseColor != [4]float64{1, 1, 1, 1} || len(m.AllTextures()) > 0 || hasSettings(m), Materials, m.Name)
		return
	case l.lacks(MaterialSettings):
		l.ofPlainMaterial(m)
	default:
		l.ofFullMaterial(m)
	}
	l.of(m.Extras != nil, Metadata, m.Name)
}

func (l losses) ofFullMaterial(m *scene.Material) {
	for _, texture := range m.Textures {
		if texture != nil {
			u, v := texture.Sampler.WrapU, texture.Sampler.WrapV
			l.of(u == scene.WrapMirror || v == scene.WrapMirror, MirroredWrap, m.Name)
			l.of((u == scene.WrapClamp) != (v == scene.WrapClamp), ClampedAxis, m.Name)
		}
	}
	l.of(m.DoubleSided, Sidedness, m.Name)
	l.of(m.Textures[scene.NormalSlot] != nil && m.NormalScale != 1, NormalScale, m.Name)
	for _, name := range slices.Sorted(maps.Keys(m.Extensions)) {
		l.of(!l.holdsEffect(m, name), Effects, m.Name+"."+strings.TrimPrefix(name, extensionPrefix))
	}
}

func (l losses) ofPlainMaterial(m *scene.Material) {
	base := m.Textures[scene.BaseColorSlot]
	for _, texture := range m.AllTextures() {
		l.of(texture != base, Textures, m.Name)
	}
	l.of(base != nil && (base.Sampler.WrapU == scene.WrapClamp || base.Sampler.WrapU == scene.WrapMirror ||
		base.Sampler.WrapV == scene.WrapClamp || base.Sampler.WrapV == scene.WrapMirror), WrapModes, m.Name)
	l.of(hasSettings(m), MaterialSettings, m.Name)
}

func hasSettings(m *scene.Material) bool {
	usual := scene.NewMaterial("")
	return m.Metallic != usual.Metallic || m.Roughness != usual.Roughness || m.Emissive != usual.Emissive || m.DoubleSided ||
		m.Alpha == scene.AlphaMask || m.Alpha == scene.AlphaBlend || len(m.Extensions) > 0
}
