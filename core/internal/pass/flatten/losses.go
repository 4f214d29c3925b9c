package flatten

import (
	"cmp"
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
	for _, clip := range s.Clips {
		l.of(true, Animation, clip.Name)
	}
	for _, alternate := range s.Alternates {
		l.of(true, Scenes, alternate.Name)
	}
	l.of(s.Extras != nil || s.Copyright != "", Metadata, s.Name)
	nodes := scene.Descendants(s.Roots)
	for _, node := range nodes {
		l.ofNode(node)
	}
	seen := map[*scene.Material]bool{nil: true}
	for _, node := range nodes {
		for _, primitive := range primitivesOf(node) {
			if needs := featureOfMode[primitive.Mode]; l.Holds&needs != needs {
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
	if !has || l.Holds&feature == feature {
		return
	}
	loss := cmp.Or(l.Instead[feature], usualLosses[feature])
	code := diag.Code(strings.Replace(string(loss.Code), "FORMAT", l.format, 1))
	l.log.WarnAbout(code, 1, cmp.Or(owner, "unnamed"), loss.Sentence,
		cmp.Or(loss.Noun, l.Noun), cmp.Or(loss.Remedy, diag.Flag("format", "glb")))
}

func (l losses) ofNode(node *scene.Node) {
	l.of(len(node.Children) > 0, Hierarchy, node.Name)
	l.of(node.Skin != nil, Skins, node.Name)
	l.of(node.Camera != nil, Cameras, node.Name)
	l.of(node.Light != nil, Lights, node.Name)
	l.of(node.Extras != nil || node.Mesh != nil && node.Mesh.Extras != nil, Metadata, node.Name)
	for _, primitive := range primitivesOf(node) {
		l.of(true, featureOfMode[primitive.Mode], node.Name)
	}
}

func (l losses) ofGeometry(g *scene.Geometry, owner string) {
	l.of(g.Sets(scene.Normal) > 0, Normals, owner)
	l.of(len(g.Targets) > 0, Morphs, owner)
	l.of(g.Sets(scene.Tangent) > 0, Tangents, owner)
	l.of(g.Sets(scene.TexCoord) > 1, UVSets, owner)
	l.of(g.Sets(scene.Color) > 1, ColorSets, owner)
	l.of(g.Sets(scene.Custom) > 0, Attributes, owner)
}

func (l losses) ofMaterial(m *scene.Material) {
	base := m.Textures[scene.BaseColorSlot]
	for _, texture := range m.AllTextures() {
		l.of(texture != base, Textures, m.Name)
	}
	l.of(base != nil && (base.Sampler.WrapU == scene.WrapClamp || base.Sampler.WrapU == scene.WrapMirror ||
		base.Sampler.WrapV == scene.WrapClamp || base.Sampler.WrapV == scene.WrapMirror), WrapModes, m.Name)
	usual := scene.NewMaterial("")
	l.of(m.Metallic != usual.Metallic || m.Roughness != usual.Roughness || m.Emissive != usual.Emissive || m.DoubleSided ||
		m.Alpha == scene.AlphaMask || m.Alpha == scene.AlphaBlend || len(m.Extensions) > 0, MaterialSettings, m.Name)
	l.of(m.Extras != nil, Metadata, m.Name)
}
