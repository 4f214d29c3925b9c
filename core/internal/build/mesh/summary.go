package mesh

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Thousands of instances of a dense mesh are too many vertices to place one by one. Past this many,
// an instance counts as its bounding box.
const maxMeasuredVertices = 20_000_000

// Summarize counts and measures a repaired scene.
func Summarize(s *scene.Scene) scene.Summary {
	counts := scene.Counts{
		Nodes: len(s.Nodes()), Materials: len(s.Materials()), Textures: len(s.Images()), Clips: len(s.Clips),
	}
	for _, m := range s.Meshes() {
		counts.Meshes++
		counts.Morphs += len(m.Primitives[0].Targets)
	}
	for _, g := range s.Geometries() {
		counts.Vertices += g.VertexCount()
		if g.Mode == scene.Triangles {
			counts.Triangles += g.IndexCount() / 3
		}
	}
	counts.Joints = len(s.Joints())
	return scene.Summary{Counts: counts, Size: measure(s)}
}

func measure(s *scene.Scene) vmath.Vec3 {
	var box scene.Box
	worlds, budget := s.Worlds(), maxMeasuredVertices
	ownBoxes := map[*scene.Geometry]scene.Box{}
	for _, node := range scene.Descendants(s.Roots) {
		if node.Mesh == nil {
			continue
		}
		for _, primitive := range node.Mesh.Primitives {
			g := primitive.Geometry
			if budget -= g.VertexCount(); budget >= 0 {
				positions, transform := atRest(g, node, worlds)
				addPoints(&box, positions, &transform)
				continue
			}
			own, known := ownBoxes[g]
			if !known {
				addPoints(&own, g.Values(scene.Position, 0), &vmath.Identity)
				ownBoxes[g] = own
			}
			box.AddTransformed(own.Min, own.Max, worlds[node])
		}
	}
	return box.Size()
}

// atRest returns positions and the one transform that takes them to the world.
func atRest(g *scene.Geometry, node *scene.Node, worlds map[*scene.Node]vmath.Mat4) ([]float32, vmath.Mat4) {
	transform := worlds[node]
	morphed := slices.ContainsFunc(restWeights(g, node), func(weight float32) bool { return weight != 0 })
	if isSkinned(g, node) {
		// In its bind pose, all joints of a skin do the same.
		joints := jointTransforms(node.Skin, worlds)
		transform = joints[0]
		rigid := !slices.ContainsFunc(joints, func(joint vmath.Mat4) bool { return !joint.Near(transform, 1e-4) })
		if !rigid && !morphed {
			return skinnedPositions(g, joints), vmath.Identity
		}
	}
	if !morphed {
		return g.Values(scene.Position, 0), transform
	}
	shape := *g
	shape.Indices = nil
	shape.Streams = slices.DeleteFunc(slices.Clone(g.Streams), func(s scene.Stream) bool {
		return s.Semantic != scene.Position && !isSkinStream(s)
	})
	return Placed(&shape, node, worlds).Values(scene.Position, 0), vmath.Identity
}

// skinnedPositions is Placed for positions alone, which need no matrix of their own.
func skinnedPositions(g *scene.Geometry, transforms []vmath.Mat4) []float32 {
	positions := g.Values(scene.Position, 0)
	placed := make([]float32, len(positions))
	for set := range min(g.Sets(scene.Joints), g.Sets(scene.Weights)) {
		joints, weights := g.Values(scene.Joints, set), g.Values(scene.Weights, set)
		inBlocks(len(positions)/3, func(from, to int) {
			for vertex := from; vertex < to; vertex++ {
				p, sum := (*[3]float32)(positions[vertex*3:]), (*[3]float32)(placed[vertex*3:])
				x, y, z := float64(p[0]), float64(p[1]), float64(p[2])
				for at := vertex * 4; at < vertex*4+4; at++ {
					if weights[at] == 0 {
						continue
					}
					m, weight := &transforms[int(joints[at])], float64(weights[at])
					sum[0] += float32(weight * (m[0]*x + m[4]*y + m[8]*z + m[12]))
					sum[1] += float32(weight * (m[1]*x + m[5]*y + m[9]*z + m[13]))
					sum[2] += float32(weight * (m[2]*x + m[6]*y + m[10]*z + m[14]))
				}
			}
		})
	}
	return placed
}

func addPoints(box *scene.Box, positions []float32, m *vmath.Mat4) {
	inBlocks(len(positions)/3, func(from, to int) {
		var low, high vmath.Vec3
		for axis := range 3 {
			x, y, z := m[axis], m[4+axis], m[8+axis]
			least, most := math.MaxFloat64, -math.MaxFloat64
			for p := positions[from*3 : to*3]; len(p) >= 3; p = p[3:] {
				value := x*float64(p[0]) + y*float64(p[1]) + z*float64(p[2])
				if value < least {
					least = value
				}
				if value > most {
					most = value
				}
			}
			low[axis], high[axis] = least+m[12+axis], most+m[12+axis]
		}
		box.Add(low)
		box.Add(high)
	})
}
