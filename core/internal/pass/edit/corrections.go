package edit

import (
	"math"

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

// FlipV replaces v by 1 - v in every UV set, and mirrors the textures' transforms to match, so that it is the
// transformed UVs that are flipped. In a quantized glTF, only those are the true ones.
func FlipV(s *scene.Scene) {
	for _, material := range s.Materials() {
		for _, texture := range material.AllTextures() {
			if t := texture.Transform; t != nil {
				sin, cos := math.Sincos(t.Rotation)
				offset := [2]float64{t.Offset[0] + sin*t.Scale[1], 1 - t.Offset[1] - cos*t.Scale[1]}
				texture.Transform = &scene.UVTransform{Offset: offset, Rotation: -t.Rotation, Scale: t.Scale}
			}
		}
	}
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
