package repair

import (
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func repairTarget(g *scene.Geometry, target *scene.Target, name string, log *diag.Log) {
	listed := rising(target.Vertices) && (len(target.Vertices) == 0 || int(target.Vertices[len(target.Vertices)-1]) < g.VertexCount())
	for semantic, offsets := range target.Offsets() {
		if len(*offsets) > 0 && (!listed || len(*offsets) != 3*len(target.Vertices) || g.Stream(scene.Semantic(semantic), 0) == nil) {
			*offsets = nil
			log.WarnAbout("morph-dropped", 1, name, "Morph offsets of mesh {} do not match its vertices or attributes, and were left out.")
		}
		warnOfNonFinite(replaceNonFinite(*offsets, 0), name, log)
	}
	if !listed {
		target.Vertices = nil
	}
}

func rising[T uint32 | float32](values []T) bool {
	for i := 1; i < len(values); i++ {
		if later := values[i] > values[i-1]; !later { // NaN is not later either
			return false
		}
	}
	return true
}

// evenTargets gives all primitives, names and weights of a mesh the same number of targets.
func evenTargets(mesh *scene.Mesh, log *diag.Log) {
	count, uneven := 0, 0
	for _, primitive := range mesh.Primitives {
		count = max(count, len(primitive.Targets))
	}
	for i, primitive := range mesh.Primitives {
		if len(primitive.Targets) < count {
			// Another mesh may show this geometry as it is.
			padded := primitive.Clone()
			padded.Targets = resized(padded.Targets, count, scene.Target{})
			mesh.Primitives[i] = new(*primitive)
			mesh.Primitives[i].Geometry = padded
			uneven++
		}
	}
	uneven += fitToTargets(&mesh.TargetNames, count) + fitToTargets(&mesh.Weights, count)
	warnOfTargetCount(uneven, mesh.Name, log)
	warnOfNonFinite(replaceNonFinite(mesh.Weights, 0), mesh.Name, log)
}

func fitNodeWeights(node *scene.Node, log *diag.Log) {
	warnOfTargetCount(fitToTargets(&node.Weights, node.TargetCount()), node.Name, log)
	warnOfNonFinite(replaceNonFinite(node.Weights, 0), node.Name, log)
}

// fitToTargets resizes a list that is neither empty nor as long as the targets, and counts that.
func fitToTargets[T any](list *[]T, count int) int {
	if len(*list) == 0 || len(*list) == count {
		return 0
	}
	var zero T
	*list = resized(*list, count, zero)
	return 1
}

func warnOfTargetCount(count int, owner string, log *diag.Log) {
	log.WarnAbout("morph-count", count, owner, "The morph targets, names and weights of {} differ in number, and were cut or padded to match.")
}
