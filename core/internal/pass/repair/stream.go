package repair

import (
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// repairStreams removes the streams that glTF has no place for.
func repairStreams(g *scene.Geometry, name string, log *diag.Log) {
	vertexCount, before := g.VertexCount(), len(g.Streams)
	var sets [scene.Custom + 1]int
	g.Streams = slices.DeleteFunc(g.Streams, func(s scene.Stream) bool {
		single := s.Semantic <= scene.Tangent
		if !s.Semantic.Allows(s.Width) || len(s.Values) != vertexCount*s.Width || single && sets[s.Semantic] > 0 {
			return true
		}
		sets[s.Semantic]++
		return false
	})
	if pairs := min(sets[scene.Joints], sets[scene.Weights]); sets[scene.Joints] != sets[scene.Weights] {
		keepInfluenceSets(g, pairs)
	}
	log.WarnAbout("attribute-dropped", before-len(g.Streams), name,
		"Vertex attributes of mesh {} are repeated, incomplete or of the wrong size, and were left out.")
	if sets[scene.Custom] > 0 {
		nameCustomStreams(g, name, log)
	}
}

func keepInfluenceSets(g *scene.Geometry, count int) {
	var sets [scene.Custom + 1]int
	g.Streams = slices.DeleteFunc(g.Streams, func(s scene.Stream) bool {
		sets[s.Semantic]++
		return (s.Semantic == scene.Joints || s.Semantic == scene.Weights) && sets[s.Semantic] > count
	})
}

func nameCustomStreams(g *scene.Geometry, name string, log *diag.Log) {
	taken := set[string]{}
	for i := range g.Streams {
		stream := &g.Streams[i]
		if stream.Semantic != scene.Custom {
			continue
		}
		legal := "_" + strings.TrimPrefix(strings.ToValidUTF8(stream.Name, "_"), "_")
		for !taken.add(legal) {
			legal += "_" + strconv.Itoa(i)
		}
		if legal != stream.Name {
			stream.Name = legal
			log.WarnAbout("attribute-renamed", 1, name,
				"Custom attributes of mesh {} were renamed: glTF wants distinct names that start with an underscore.")
		}
	}
}
