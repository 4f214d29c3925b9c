package repair

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// repairMeshes repairs every geometry once, removes what draws nothing, and returns the meshes that remain.
func repairMeshes(nodes []*scene.Node, log *diag.Log) []*scene.Mesh {
	var meshes []*scene.Mesh
	seen, repaired := make(set[*scene.Mesh], len(nodes)), make(set[*scene.Geometry], len(nodes))
	for _, node := range nodes {
		mesh := node.Mesh
		if mesh == nil {
			continue
		}
		if seen.add(mesh) {
			repairMesh(mesh, meshName(node), repaired, log)
			if len(mesh.Primitives) > 0 {
				meshes = append(meshes, mesh)
			}
		}
		if len(mesh.Primitives) == 0 {
			node.Mesh, node.Skin, node.Weights = nil, nil, nil
		}
	}
	return meshes
}

func meshName(node *scene.Node) string {
	if node.Mesh.Name == "" {
		return node.Name
	}
	return node.Mesh.Name
}

func repairMesh(mesh *scene.Mesh, name string, repaired set[*scene.Geometry], log *diag.Log) {
	parts := max(len(mesh.Primitives), 1)
	mesh.Primitives = slices.DeleteFunc(mesh.Primitives, func(p *scene.Primitive) bool {
		if p.Geometry != nil && repaired.add(p.Geometry) {
			repairGeometry(p.Geometry, name, log)
		}
		return p.Geometry == nil || p.IndexCount() == 0
	})
	log.WarnAbout("empty-mesh", parts-len(mesh.Primitives), name,
		"All or part of mesh {} has no faces, lines or points, and was left out. Its node is kept.")
	repairExtras(&mesh.Extras, name, log)
}

func repairGeometry(g *scene.Geometry, name string, log *diag.Log) {
	repairStreams(g, name, log)
	repairIndices(g, name, log)
	repairPositions(g, name, log)
	if g.IndexCount() == 0 {
		return
	}
	repairNormals(g, name, log)
	repairTangents(g, name, log)
	for i := range g.Streams {
		switch stream := &g.Streams[i]; stream.Semantic {
		case scene.TexCoord, scene.Custom:
			warnOfNonFinite(replaceNonFinite(stream.Values, 0), name, log)
		case scene.Color:
			log.WarnAbout("color-clamped", inBlocks(stream.Values, clampColors), name,
				"Vertex colours of mesh {} lie outside 0 to 1, which glTF forbids, and were clamped.")
		}
	}
	for i := range g.Targets {
		repairTarget(g, &g.Targets[i], name, log)
	}
}

func clampColors(values []float32) int {
	count := 0
	for i, value := range values {
		if value >= 0 && value <= 1 {
			continue
		}
		if !(value > -1e-4 && value < 1+1e-4) {
			count++
		}
		values[i] = 1
		if value < 0 {
			values[i] = 0
		}
	}
	return count
}
