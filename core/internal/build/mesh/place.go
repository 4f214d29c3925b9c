package mesh

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Placed returns a copy of a node's geometry as a viewer shows it at rest: morphed by the default weights,
// skinned, and in world space with its fronts outward. The copy has no targets, joints or weights.
func Placed(g *scene.Geometry, node *scene.Node, worlds map[*scene.Node]vmath.Mat4) *scene.Geometry {
	placed := &scene.Geometry{Mode: g.Mode, Indices: slices.Clone(g.Indices), Faces: slices.Clone(g.Faces)}
	for _, stream := range g.Streams {
		if !isSkinStream(stream) {
			stream.Values = slices.Clone(stream.Values)
			placed.Streams = append(placed.Streams, stream)
		}
	}
	positions, normals := placed.Values(scene.Position, 0), placed.Values(scene.Normal, 0)
	tangents := placed.Values(scene.Tangent, 0)
	for i, weight := range restWeights(g, node) {
		target := &g.Targets[i]
		addOffsets(positions, 3, target.Vertices, target.Positions, weight)
		addOffsets(normals, 3, target.Vertices, target.Normals, weight)
		addOffsets(tangents, 4, target.Vertices, target.Tangents, weight)
	}

	transformOf := vertexTransforms(g, node, worlds)
	var transform, forNormals vmath.Mat4
	for vertex := range placed.VertexCount() {
		if next := transformOf(vertex); next != transform {
			transform, forNormals = next, next.ForNormals()
		}
		transform.Point(vmath.At(positions, vertex)).Put(positions[vertex*3:])
		if normals != nil {
			forNormals.Direction(vmath.At(normals, vertex)).Normalize().Put(normals[vertex*3:])
		}
		if tangents != nil {
			tangent := tangents[vertex*4:]
			transform.Direction(vmath.At(tangent, 0)).Normalize().Put(tangent)
			if transform.Determinant() < 0 {
				tangent[3] = -tangent[3]
			}
		}
	}
	if worlds[node].Determinant() < 0 {
		FlipWinding(placed)
	}
	return placed
}

func restWeights(g *scene.Geometry, node *scene.Node) []float32 {
	weights := node.Weights
	if len(weights) == 0 {
		weights = node.Mesh.Weights
	}
	return weights[:min(len(weights), len(g.Targets))]
}

func addOffsets(values []float32, width int, vertices []uint32, offsets []float32, weight float32) {
	if values == nil || weight == 0 {
		return
	}
	for i, offset := range offsets {
		values[int(vertices[i/3])*width+i%3] += weight * offset
	}
}

// jointTransforms returns what each joint does to the vertices that it holds.
func jointTransforms(skin *scene.Skin, worlds map[*scene.Node]vmath.Mat4) []vmath.Mat4 {
	transforms := make([]vmath.Mat4, len(skin.Joints))
	for i, joint := range skin.Joints {
		transforms[i] = worlds[joint].Mul(skin.InverseBinds[i])
	}
	return transforms
}

func isSkinned(g *scene.Geometry, node *scene.Node) bool {
	return node.Skin != nil && g.Stream(scene.Weights, 0) != nil
}

func vertexTransforms(g *scene.Geometry, node *scene.Node, worlds map[*scene.Node]vmath.Mat4) func(vertex int) vmath.Mat4 {
	if world := worlds[node]; !isSkinned(g, node) {
		return func(int) vmath.Mat4 { return world }
	}
	joints, influencesOf := jointTransforms(node.Skin, worlds), influenceReader(g)
	return func(vertex int) (blend vmath.Mat4) {
		for _, influence := range influencesOf(vertex) {
			for i, value := range &joints[influence.Joint] {
				blend[i] += value * float64(influence.Weight)
			}
		}
		return blend
	}
}
