package repair

import (
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A texture on a later UV set than this could make supplyUVSets multiply the size of a model.
const maxUVSets = 16

// OpenGL's constants, as glTF uses them.
var (
	wrapModes  = []int{0, 10497, scene.WrapClamp, scene.WrapMirror}
	magFilters = []int{0, 9728, 9729}
	minFilters = []int{0, 9728, 9729, 9984, 9985, 9986, 9987}
)

// repairTextures returns the number of UV sets that the material needs.
func repairTextures(m *scene.Material, uvSets int, log *diag.Log) int {
	needed := 0
	for _, t := range m.AllTextures() {
		if t.UVSet != 0 && (t.UVSet < 0 || t.UVSet >= min(uvSets, maxUVSets)) {
			t.UVSet = 0
			log.WarnAbout("uv-set-missing", 1, m.Name, "Textures of material {} use a UV set that its meshes lack, and now use the first.")
		}
		needed = max(needed, t.UVSet+1)
		reset := allow(&t.Sampler.WrapU, wrapModes) + allow(&t.Sampler.WrapV, wrapModes) +
			allow(&t.Sampler.MagFilter, magFilters) + allow(&t.Sampler.MinFilter, minFilters)
		log.WarnAbout("sampler-reset", reset, m.Name, "Textures of material {} have a wrap mode or filter that glTF lacks, and now use the default.")
		var limits limiter
		if t.NormalScale != nil {
			limits.clamp(t.NormalScale, -largest, largest, 1)
		}
		if t.Transform != nil {
			limits.clampAll(t.Transform.Offset[:], -largest, largest, 0)
			limits.clamp(&t.Transform.Rotation, -largest, largest, 0)
			limits.clampAll(t.Transform.Scale[:], -largest, largest, 1)
		}
		warnOfNonFinite(limits.count, m.Name, log)
	}
	return needed
}

func allow(value *int, allowed []int) int {
	if slices.Contains(allowed, *value) {
		return 0
	}
	*value = 0
	return 1
}

func dropBlankTextures(m *scene.Material, log *diag.Log) {
	dropped := 0
	blank := func(t *scene.Texture) bool {
		if t != nil && (t.Image == nil || len(t.Image.Data) == 0 || t.Image.MIME == "") {
			dropped++
			return true
		}
		return t == nil
	}
	for slot, t := range m.Textures {
		if blank(t) {
			m.Textures[slot] = nil
		}
	}
	for _, members := range m.Extensions {
		maps.DeleteFunc(members, func(_ string, value any) bool {
			t, isTexture := value.(*scene.Texture)
			return isTexture && blank(t)
		})
	}
	log.WarnAbout("texture-dropped", dropped, m.Name, "Textures of material {} have no image, and were left out.")
}

// supplyUVSets adds the sets that a material needs: copies of the first, or else zeros, as a renderer would assume.
func supplyUVSets(g *scene.Geometry, needed int, name string, log *diag.Log) {
	sets := g.Sets(scene.TexCoord)
	if sets >= needed {
		return
	}
	if sets == 0 {
		log.WarnAbout("uv-missing", 1, name, "Mesh {} has textures but no UVs, so each texture shows as one colour. Unwrap it in the source.")
	} else {
		log.WarnAbout("uv-set-missing", needed-sets, name, "Mesh {} lacks a UV set that its material uses, and was given a copy of its first.")
	}
	for range needed - sets {
		values := make([]float32, 2*g.VertexCount())
		copy(values, g.Values(scene.TexCoord, 0))
		g.Streams = append(g.Streams, scene.Stream{Semantic: scene.TexCoord, Width: 2, Values: values})
	}
}
