package enginemesh

import (
	"cmp"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// losses warns of everything in a scene that .mesh files cannot hold.
type losses struct{ log *diag.Log }

// of warns, if `lost`, that `what` is left out; its "{}" stands for the names of those who had it.
func (l losses) of(lost bool, code, owner, what string) {
	if lost {
		l.log.WarnAbout("mesh-drops-"+code, 1, cmp.Or(owner, "unnamed"),
			"A .mesh file cannot hold "+what+". Use --format glb to keep everything.")
	}
}

func warnOfLosses(s *scene.Scene, pieces []*piece, layout *layout, log *diag.Log) {
	l := losses{log}
	for _, clip := range s.Clips {
		l.of(true, "animation", clip.Name, "the animation {}")
	}
	for _, alternate := range s.Alternates {
		l.of(true, "scene", alternate.Name, "the further scenes {}")
	}
	l.of(s.Extras != nil || s.Copyright != "", "metadata", s.Name, metadata)
	for _, node := range scene.Descendants(s.Roots) {
		l.ofNode(node)
	}
	seen := map[*scene.Material]bool{nil: true}
	for _, p := range pieces {
		for _, g := range p.geometries {
			l.ofGeometry(g, p.node.Name, layout)
		}
		if !seen[p.material] {
			seen[p.material] = true
			l.ofMaterial(p.material)
		}
	}
}

const metadata = "the custom properties or copyright notice of {}"

func (l losses) ofNode(node *scene.Node) {
	l.of(len(node.Children) > 0, "hierarchy", node.Name, "the hierarchy below {}, whose transforms were applied to the vertices")
	l.of(node.Skin != nil, "skin", node.Name, "the skin of {}, which was written in its rest pose")
	l.of(node.Camera != nil, "camera", node.Name, "the camera {}")
	l.of(node.Light != nil, "light", node.Name, "the light {}")
	l.of(node.Extras != nil || node.Mesh != nil && node.Mesh.Extras != nil, "metadata", node.Name, metadata)
	if node.Mesh != nil {
		for _, primitive := range node.Mesh.Primitives {
			l.of(primitive.Mode != scene.Triangles, "lines-and-points", node.Name, "the lines and points of {}")
		}
	}
}

func (l losses) ofGeometry(g *scene.Geometry, owner string, layout *layout) {
	if g.Sets(scene.Normal) > 0 && !layout.hasNormals() {
		l.log.WarnAbout("mesh-drops-normals", 1, cmp.Or(owner, "unnamed"),
			"This .mesh layout cannot hold the normals of {}. Use --mesh-layout normals if your engine reads that one.")
	}
	l.of(len(g.Targets) > 0, "morphs", owner, "the morph targets of {}, which were applied at their default weights")
	l.of(g.Sets(scene.Tangent) > 0, "tangents", owner, "the tangents of {}")
	l.of(g.Sets(scene.TexCoord) > 1, "uv-sets", owner, "more than one of the UV sets of {}")
	l.of(g.Sets(scene.Color) > 1, "color-sets", owner, "more than one of the colour sets of {}")
	l.of(g.Sets(scene.Custom) > 0, "attributes", owner, "the custom vertex attributes of {}")
}

func (l losses) ofMaterial(m *scene.Material) {
	base := m.Textures[scene.BaseColorSlot]
	for _, texture := range m.AllTextures() {
		l.of(texture != base, "textures", m.Name, "the textures of {} other than the base colour")
	}
	l.of(base != nil && (base.Sampler.WrapU == scene.WrapClamp || base.Sampler.WrapU == scene.WrapMirror ||
		base.Sampler.WrapV == scene.WrapClamp || base.Sampler.WrapV == scene.WrapMirror),
		"wrap-mode", m.Name, "the clamped or mirrored wrapping of the texture of {}")
	usual := scene.NewMaterial("")
	l.of(m.Metallic != usual.Metallic || m.Roughness != usual.Roughness || m.Emissive != usual.Emissive || m.DoubleSided ||
		m.Alpha == scene.AlphaMask || m.Alpha == scene.AlphaBlend || len(m.Extensions) > 0,
		"material", m.Name, "the settings of the material {} other than its colour, such as roughness, emission, blending and sidedness")
	l.of(m.Extras != nil, "metadata", m.Name, metadata)
}
