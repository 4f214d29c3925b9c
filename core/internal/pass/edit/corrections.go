package edit

import (
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// FlipWinding swaps the front and back of every triangle.
func FlipWinding(s *scene.Scene) {
	for _, g := range s.Geometries() {
		mesh.FlipWinding(g)
	}
}

// FlipV replaces v by 1 - v in every UV set.
func FlipV(s *scene.Scene) {
	for _, g := range s.Geometries() {
		for set := range g.Sets(scene.TexCoord) {
			uvs := g.Values(scene.TexCoord, set)
			for i := 1; i < len(uvs); i += 2 {
				uvs[i] = 1 - uvs[i]
			}
		}
	}
}

// EnsureMaterials gives one plain material to the primitives that have none.
func EnsureMaterials(s *scene.Scene) {
	plain := scene.NewMaterial("M_" + s.Name)
	for _, primitive := range s.Primitives() {
		if primitive.Material == nil {
			primitive.Material = plain
		}
	}
}

// ShowBacks makes every face double-sided.
func ShowBacks(s *scene.Scene) {
	EnsureMaterials(s)
	for _, material := range s.Materials() {
		material.DoubleSided = true
	}
}

// LimitInfluences keeps the strongest joints of each vertex.
func LimitInfluences(s *scene.Scene, limit int, log *diag.Log) {
	for _, g := range s.Geometries() {
		log.Warn("influences-trimmed", mesh.LimitInfluences(g, limit),
			"Vertices lost their weakest joints to %v, and may move a little differently.",
			diag.Flag("maxInfluences", limit))
	}
}
