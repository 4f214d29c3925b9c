package repair

import (
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func repairMaterials(meshes []*scene.Mesh, log *diag.Log) {
	var materials []*scene.Material
	mostUVSets := map[*scene.Material]int{} // among the primitives that use each
	withoutTangents := set[*scene.Material]{}
	for _, mesh := range meshes {
		for _, primitive := range mesh.Primitives {
			for _, m := range primitive.Materials() {
				sets, known := mostUVSets[m]
				if !known {
					materials = append(materials, m)
				}
				mostUVSets[m] = max(sets, primitive.Sets(scene.TexCoord))
				if len(m.Extensions) > 0 && (primitive.Sets(scene.Tangent) == 0 || primitive.Sets(scene.Normal) == 0) {
					withoutTangents.add(m)
				}
			}
		}
	}
	neededUVSets := make(map[*scene.Material]int, len(materials))
	for _, m := range materials {
		repairFactors(m, log)
		dropBlankTextures(m, log)
		repairExtensions(m, log)
		if withoutTangents.has(m) {
			dropTangentEffects(m, log)
		}
		neededUVSets[m] = repairTextures(m, mostUVSets[m], log)
		repairExtras(&m.Extras, m.Name, log)
	}
	for _, mesh := range meshes {
		for _, primitive := range mesh.Primitives {
			for _, m := range primitive.Materials() {
				supplyUVSets(primitive.Geometry, neededUVSets[m], mesh.Name, log)
			}
		}
	}
}

func repairFactors(m *scene.Material, log *diag.Log) {
	var limits limiter
	limits.clampAll(m.BaseColor[:], 0, 1, 1)
	limits.clamp(&m.Metallic, 0, 1, 0)
	limits.clamp(&m.Roughness, 0, 1, 0.5)
	limits.clampAll(m.Emissive[:], 0, largest, 0)
	limits.clamp(&m.NormalScale, -largest, largest, 1)
	limits.clamp(&m.OcclusionStrength, 0, 1, 1)
	limits.clamp(&m.AlphaCutoff, 0, largest, 0.5)
	warnOfFactors(limits.count, m, log)
}

func warnOfFactors(count int, m *scene.Material, log *diag.Log) {
	log.WarnAbout("factor-clamped", count, m.Name, "Colours or factors of material {} lie outside glTF's ranges, and were clamped.")
}
