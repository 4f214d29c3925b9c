// Package optimize readies a repaired scene for the smallest glTF. Numbers stay in their own units, rounded to
// powers of two, so that no node, skin or material has to undo a scale; the writer finds the steps again.
package optimize

import (
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Options say how far to go.
type Options struct {
	// Compress rounds numbers and orders triangles for the meshopt codec, which the writer must then use.
	// Without it, nothing is done that needs a glTF extension.
	Compress bool
	// Size is the length of the model's diagonal, which errors are measured against.
	Size float64
}

// Scene optimizes in place, and returns the farthest that rounding moved a position, in metres.
func Scene(s *scene.Scene, o Options, log *diag.Log) (maxError float64) {
	dropEmptyNodes(s)
	shareMaterials(s)
	shareGeometries(s)
	shareMeshes(s)
	shareSkins(s)
	mergePrimitives(s)
	m, collapsed := measure(s, o.Size), 0
	for i, u := range m.uses {
		dropUnusedStreams(u, log)
		quantizeColorsAndWeights(u.Geometry)
		if o.Compress {
			maxError = max(maxError, m.quantizeShape(u))
		}
		collapsed += reindex(u, o.Compress)
		for set := 0; o.Compress && set < u.Sets(scene.Joints); set++ {
			keepSlots(u.Values(scene.Joints, set), u.Values(scene.Weights, set))
		}
		log.Progress(float64(i+1) / float64(len(m.uses)))
	}
	if collapsed > 0 {
		log.Note("triangles-collapsed", "Triangles that have no area, or none after rounding, were left out: %d.", collapsed)
	}
	reduceClips(s.Clips, m, o.Compress)
	return maxError
}

// Loops take this many items per call, because V8 optimises a WebAssembly function only between calls.
// It is a multiple of every stream's width.
const blockSize = 12 * 512
