package flatten

import (
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// Strip takes from a scene what a format does not hold and a viewer would show. The scene then needs repairing.
func Strip(s *scene.Scene, capacity Capacity) {
	lacks := capacity.lacks
	if s.Alternates = nil; lacks(Animation) {
		s.Clips = nil
	} else if lacks(FurtherClips) {
		s.Clips = s.Clips[:min(len(s.Clips), 1)]
	}
	for _, node := range s.Nodes() {
		if lacks(Cameras) {
			node.Camera = nil
		}
		if lacks(Lights) {
			node.Light = nil
		}
	}
	for _, m := range s.Meshes() {
		m.Primitives = slices.DeleteFunc(m.Primitives, func(p *scene.Primitive) bool { return lacks(featureOfMode[p.Mode]) })
	}
	for _, p := range s.Primitives() {
		p.Mappings = nil
	}
	s.Variants = nil
	needs := map[scene.Semantic]Features{scene.Normal: Normals, scene.Tangent: Tangents, scene.TexCoord: UVs, scene.Color: Colors, scene.Custom: Attributes}
	lastShown := map[scene.Semantic]int{}
	for _, m := range s.Materials() {
		capacity.strip(m)
		for _, texture := range m.AllTextures() {
			lastShown[scene.TexCoord] = max(lastShown[scene.TexCoord], texture.UVSet)
		}
	}
	needsMore := map[scene.Semantic]Features{scene.TexCoord: UVSets, scene.Color: ColorSets}
	for _, g := range s.Geometries() {
		sets := map[scene.Semantic]int{}
		g.Streams = slices.DeleteFunc(g.Streams, func(stream scene.Stream) bool {
			sets[stream.Semantic]++
			return lacks(needs[stream.Semantic]) || sets[stream.Semantic]-1 > lastShown[stream.Semantic] && lacks(needsMore[stream.Semantic])
		})
	}
}

func (c Capacity) strip(m *scene.Material) {
	bare := scene.NewMaterial(m.Name)
	switch {
	case c.lacks(Materials):
		*m = *bare
	case c.lacks(MaterialSettings):
		bare.BaseColor, bare.Textures[scene.BaseColorSlot] = m.BaseColor, m.Textures[scene.BaseColorSlot]
		*m = *bare
	default:
		m.DoubleSided = m.DoubleSided && !c.lacks(Sidedness)
		maps.DeleteFunc(m.Extensions, func(name string, _ map[string]any) bool { return !c.holdsEffect(m, name) })
	}
}
