package repair

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Joint numbers are written in 16 bits at most.
const maxJoints = math.MaxUint16 + 1

// repairSkins makes skins and the joint streams of their meshes agree.
func repairSkins(nodes []*scene.Node, log *diag.Log) {
	weighted := map[*scene.Mesh]bool{}
	meshLimits := map[*scene.Mesh]int{} // the joints of the smallest skin that each is shown with
	var shown []*scene.Node             // the first node of each weighted mesh
	seen := set[*scene.Skin]{}
	for _, node := range nodes {
		if node.Mesh != nil && !weighted[node.Mesh] && slices.ContainsFunc(node.Mesh.Primitives, hasJoints) {
			weighted[node.Mesh] = true
			shown = append(shown, node)
		}
		if node.Skin == nil {
			continue
		}
		if !weighted[node.Mesh] || len(node.Skin.Joints) == 0 {
			node.Skin = nil
			log.WarnAbout("skin-dropped", 1, node.Name, "The skin of {} has no joints or no weighted vertices, and was left out.")
			continue
		}
		if seen.add(node.Skin) {
			repairInverseBinds(node.Skin, node.Name, log)
		}
		lower(meshLimits, node.Mesh, min(len(node.Skin.Joints), maxJoints))
	}
	repairWeightedMeshes(shown, meshLimits, log)
}

func repairWeightedMeshes(nodes []*scene.Node, meshLimits map[*scene.Mesh]int, log *diag.Log) {
	limits := map[*scene.Geometry]int{}
	for mesh, limit := range meshLimits {
		for _, primitive := range mesh.Primitives {
			lower(limits, primitive.Geometry, limit)
		}
	}
	var influences influenceScan
	seen := set[*scene.Geometry]{}
	for _, node := range nodes {
		for _, primitive := range node.Mesh.Primitives {
			if !seen.add(primitive.Geometry) {
				continue
			}
			if limit := limits[primitive.Geometry]; limit > 0 {
				influences.repair(primitive.Geometry, limit, meshName(node), log)
			} else if hasJoints(primitive) {
				keepInfluenceSets(primitive.Geometry, 0)
				log.WarnAbout("weights-dropped", 1, meshName(node), "Mesh {} has joint weights but no skin, so the weights were left out.")
			}
		}
	}
}

func hasJoints(primitive *scene.Primitive) bool { return primitive.Stream(scene.Joints, 0) != nil }

func lower[Key comparable](limits map[Key]int, key Key, limit int) {
	if known, has := limits[key]; !has || limit < known {
		limits[key] = limit
	}
}

func repairInverseBinds(skin *scene.Skin, owner string, log *diag.Log) {
	reset := max(len(skin.Joints)-len(skin.InverseBinds), 0)
	skin.InverseBinds = resized(skin.InverseBinds, len(skin.Joints), vmath.Identity)
	for i := range skin.InverseBinds {
		m := &skin.InverseBinds[i]
		if slices.ContainsFunc(m[:], func(value float64) bool { return !usable(value) }) {
			*m = vmath.Identity
			reset++
		} else if math.Abs(m[3])+math.Abs(m[7])+math.Abs(m[11])+math.Abs(m[15]-1) > roundingError {
			reset++
		}
		m[3], m[7], m[11], m[15] = 0, 0, 0, 1
	}
	log.WarnAbout("bind-matrix-reset", reset, owner,
		"Bind matrices in the skin of {} are missing, not numbers or not affine, and were reset. The mesh may deform wrongly.")
}
