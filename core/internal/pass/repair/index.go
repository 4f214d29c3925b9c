package repair

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func repairIndices(g *scene.Geometry, name string, log *diag.Log) {
	vertexCount := uint32(g.VertexCount())
	outside := inBlocks(g.Indices, func(indices []uint32) int {
		for _, index := range indices {
			if index >= vertexCount {
				return 1
			}
		}
		return 0
	})
	if outside > 0 || g.IndexCount()%g.Mode.Corners() != 0 {
		log.WarnAbout("face-dropped", dropFaces(g, func(vertex uint32) bool { return vertex >= vertexCount }), name,
			"Faces of mesh {} lack a corner or use a vertex that does not exist, and were left out.")
	}
}

// repairPositions drops the faces of vertices that are nowhere: anywhere else, they would draw as spikes.
func repairPositions(g *scene.Geometry, name string, log *diag.Log) {
	positions := g.Values(scene.Position, 0)
	if inBlocks(positions, countNonFinite) == 0 {
		return
	}
	lost := func(vertex uint32) bool { return countNonFinite(positions[3*int(vertex):][:3]) > 0 }
	dropFaces(g, lost)
	var shelter vmath.Vec3 // a place that leaves the bounds as they are
	if len(g.Indices) > 0 {
		shelter = vmath.At(positions, int(g.Indices[0]))
	}
	count := 0
	for vertex := range len(positions) / 3 {
		if lost(uint32(vertex)) {
			shelter.Put(positions[3*vertex:])
			count++
		}
	}
	log.WarnAbout("non-finite-position", count, name,
		"Vertices of mesh {} are NaN, infinite or too far away for glTF, so their faces were left out. Check the source, and %v if you set it.",
		diag.Flag("scale"))
}

// dropFaces removes and counts the triangles, lines or points that are incomplete or have a bad vertex.
func dropFaces(g *scene.Geometry, bad func(vertex uint32) bool) int {
	indices, dropped := g.EnsureIndices(), 0
	g.Indices = indices[:0]
	for face := range slices.Chunk(indices, g.Mode.Corners()) {
		if len(face) < g.Mode.Corners() || slices.ContainsFunc(face, bad) {
			dropped++
		} else {
			g.Indices = append(g.Indices, face...)
		}
	}
	if dropped > 0 {
		g.Faces = nil
	}
	return dropped
}
