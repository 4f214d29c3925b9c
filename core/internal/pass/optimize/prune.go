package optimize

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// dropEmptyNodes removes the nodes without a name that hold nothing and that nothing refers to.
func dropEmptyNodes(s *scene.Scene) {
	needed := s.Joints()
	for _, clip := range s.Clips {
		for _, c := range clip.Channels {
			needed[c.Node] = true
		}
	}
	isEmpty := func(n *scene.Node) bool {
		return n.Name == "" && len(n.Children) == 0 && n.Mesh == nil && n.Camera == nil && n.Light == nil && n.Extras == nil && !needed[n]
	}
	for _, node := range slices.Backward(s.Nodes()) {
		node.Children = slices.DeleteFunc(node.Children, isEmpty)
	}
}

// dropUnusedStreams removes the attributes that change nothing in how the geometry's materials draw it.
func dropUnusedStreams(u *use, log *diag.Log) {
	uvSets, needsTangents := 0, false
	for m := range u.materials {
		for _, texture := range m.AllTextures() {
			uvSets = max(uvSets, texture.UVSet+1)
		}
		needsTangents = needsTangents || m.Textures[scene.NormalSlot] != nil || m.Extensions["KHR_materials_anisotropy"] != nil ||
			m.Extensions["KHR_materials_clearcoat"]["clearcoatNormalTexture"] != nil
	}
	if keepSets(u.Geometry, scene.TexCoord, uvSets) {
		log.WarnAbout("unused-dropped", 1, u.name,
			"UVs of mesh {} that no texture reads were left out. Convert without %v to keep them for textures that you add later.", diag.Flag("optimize"))
	}
	if !needsTangents && keepSets(u.Geometry, scene.Tangent, 0) {
		log.WarnAbout("unused-dropped", 1, u.name,
			"The tangents of mesh {} were left out, as it has no normal map. Convert without %v to keep them.", diag.Flag("optimize"))
		for i := range u.Targets {
			u.Targets[i].Tangents = nil
		}
	}
	if u.Sets(scene.Color) == 1 && !slices.ContainsFunc(u.Values(scene.Color, 0), func(value float32) bool { return value < 0.999 }) {
		keepSets(u.Geometry, scene.Color, 0) // white multiplies nothing
	}
}

// keepSets keeps the first sets of a semantic, and tells whether there were more.
func keepSets(g *scene.Geometry, semantic scene.Semantic, count int) bool {
	g.Streams = slices.DeleteFunc(g.Streams, func(s scene.Stream) bool {
		if s.Semantic == semantic {
			count--
		}
		return s.Semantic == semantic && count < 0
	})
	return count < 0
}
