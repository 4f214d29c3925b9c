package blendshape

import (
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// wings are two flat triangles of different groups, which share the edge along Y. A target moves some points.
func wings(normal vmath.Vec3, offsets map[int32]vmath.Vec3) []mesh.Part {
	normals := scene.Stream{Semantic: scene.Normal, Width: 3, Values: make([]float32, 3)}
	normal.Put(normals.Values)
	parts := mesh.Build(&mesh.Polygons{
		Positions: []float32{0, 0, 0, 0, 1, 0, 1, 0, 0, -1, 0, 0}, Corners: []int32{0, 2, 1, 0, 1, 3}, Groups: []int32{0, 1},
		Attributes: []mesh.Attribute{{Stream: normals, Domain: mesh.Uniform}},
	}, &diag.Log{})
	for _, part := range parts {
		var target scene.Target
		for vertex, point := range part.Points {
			if offset, moves := offsets[point]; moves {
				target.Vertices = append(target.Vertices, uint32(vertex))
				target.Positions = append(target.Positions, float32(offset[0]), float32(offset[1]), float32(offset[2]))
			}
		}
		part.Geometry.Targets = []scene.Target{target}
	}
	TurnNormals(parts, nil)
	return parts
}

func morphedNormal(part mesh.Part, point int32) vmath.Vec3 {
	vertex, target := slices.Index(part.Points, point), part.Geometry.Targets[0]
	normal := vmath.At(part.Geometry.Values(scene.Normal, 0), vertex)
	if entry := slices.Index(target.Vertices, uint32(vertex)); entry >= 0 {
		return normal.Add(vmath.At(target.Normals, entry))
	}
	return normal
}

func TestNormalsTurnWithTheFacesAroundThem(t *testing.T) {
	const half = 0.70710678
	// The right wing folds up by a quarter turn.
	parts := wings(vmath.Vec3{0, 0.6, 0.8}, map[int32]vmath.Vec3{2: {-1, 0, 1}})
	for name, c := range map[string]struct{ got, want vmath.Vec3 }{
		"its tip":               {morphedNormal(parts[0], 2), vmath.Vec3{-0.8, 0.6, 0}},
		"the fold":              {morphedNormal(parts[0], 0), vmath.Vec3{-0.8 * half, 0.6, 0.8 * half}},
		"the fold's other side": {morphedNormal(parts[1], 0), vmath.Vec3{-0.8 * half, 0.6, 0.8 * half}},
		"the other tip":         {morphedNormal(parts[1], 3), vmath.Vec3{0, 0.6, 0.8}},
	} {
		if c.got.Sub(c.want).Length() > 1e-5 {
			t.Errorf("%s has the normal %.3f, want %.3f", name, c.got, c.want)
		}
	}
}

func TestATargetThatOnlySlidesGetsNoNormals(t *testing.T) {
	up := vmath.Vec3{0, 0, 5}
	for _, part := range wings(vmath.Vec3{0, 0.6, 0.8}, map[int32]vmath.Vec3{0: up, 1: up, 2: up, 3: up}) {
		if normals := part.Geometry.Targets[0].Normals; normals != nil {
			t.Errorf("the normals change by %v", normals)
		}
	}
}
