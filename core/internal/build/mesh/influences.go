package mesh

import (
	"cmp"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// Influence is how much one joint moves a vertex.
type Influence struct {
	Joint  int32
	Weight float32
}

// SetInfluences replaces the Joints and Weights streams by as many sets as the vertices need. Each vertex
// gets its joints once, strongest first, with weights that sum to 1; one without any keeps zeros.
// `of` may read the old streams, and may return the same slice each time.
func SetInfluences(g *scene.Geometry, of func(vertex int) []Influence) {
	count := g.VertexCount()
	var sets []scene.Stream
	addSet := func() {
		for _, semantic := range []scene.Semantic{scene.Joints, scene.Weights} {
			sets = append(sets, scene.Stream{Semantic: semantic, Width: 4, Values: make([]float32, count*4)})
		}
	}
	addSet()
	var influences []Influence
	for vertex := range count {
		influences = rank(influences[:0], of(vertex))
		var total float64
		for _, influence := range influences {
			total += float64(influence.Weight)
		}
		for i, influence := range influences {
			set, at := i/4*2, vertex*4+i%4
			if set == len(sets) {
				addSet()
			}
			if weight := float32(float64(influence.Weight) / total); weight > 0 {
				sets[set].Values[at], sets[set+1].Values[at] = float32(influence.Joint), weight
			}
		}
	}
	g.Streams = append(slices.DeleteFunc(g.Streams, isSkinStream), sets...)
}

func isSkinStream(s scene.Stream) bool {
	return s.Semantic == scene.Joints || s.Semantic == scene.Weights
}

// rank appends the influences that have an effect, each joint once, strongest first.
func rank(ranked, influences []Influence) []Influence {
	for _, influence := range influences {
		if influence.Weight > 0 && influence.Weight <= math.MaxFloat32 {
			ranked = append(ranked, influence)
		}
	}
	if len(ranked) <= fewInfluences && rankFew(ranked) {
		return ranked
	}
	slices.SortFunc(ranked, func(a, b Influence) int { return cmp.Compare(a.Joint, b.Joint) })
	merged := ranked[:0]
	for _, influence := range ranked {
		if last := len(merged) - 1; last >= 0 && merged[last].Joint == influence.Joint {
			merged[last].Weight += influence.Weight
		} else {
			merged = append(merged, influence)
		}
	}
	slices.SortFunc(merged, func(a, b Influence) int { return cmp.Or(cmp.Compare(b.Weight, a.Weight), int(a.Joint-b.Joint)) })
	return merged
}

const fewInfluences = 8

// rankFew sorts by insertion, which needs no calls. It does nothing, and says so, if a joint comes twice.
func rankFew(influences []Influence) bool {
	for i, next := range influences {
		for _, earlier := range influences[:i] {
			if earlier.Joint == next.Joint {
				return false
			}
		}
	}
	for i, next := range influences {
		for ; i > 0 && (influences[i-1].Weight < next.Weight || influences[i-1].Weight == next.Weight && influences[i-1].Joint > next.Joint); i-- {
			influences[i] = influences[i-1]
		}
		influences[i] = next
	}
	return true
}

// influenceReader returns a function that lists a vertex's influences, valid until its next call.
func influenceReader(g *scene.Geometry) func(vertex int) []Influence {
	var joints, weights [][]float32
	for set := range min(g.Sets(scene.Joints), g.Sets(scene.Weights)) {
		joints, weights = append(joints, g.Values(scene.Joints, set)), append(weights, g.Values(scene.Weights, set))
	}
	var influences []Influence
	return func(vertex int) []Influence {
		influences = influences[:0]
		for set := range joints {
			for at := vertex * 4; at < vertex*4+4; at++ {
				if weights[set][at] > 0 {
					influences = append(influences, Influence{int32(joints[set][at]), weights[set][at]})
				}
			}
		}
		return influences
	}
}

// LimitInfluences keeps the strongest joints of each vertex, and counts the vertices that lost some.
func LimitInfluences(g *scene.Geometry, limit int) (trimmed int) {
	if g.Sets(scene.Weights)*4 <= limit {
		return 0
	}
	influencesOf := influenceReader(g)
	var ranked []Influence
	SetInfluences(g, func(vertex int) []Influence {
		ranked = rank(ranked[:0], influencesOf(vertex))
		if len(ranked) > limit {
			trimmed++
		}
		return ranked[:min(len(ranked), limit)]
	})
	return trimmed
}
