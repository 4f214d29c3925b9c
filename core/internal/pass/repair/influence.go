package repair

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// The validator allows the sum of a vertex's weights twice this error for each weight.
const weightTolerance = 1e-7

// An influenceScan goes through the joint and weight sets of one geometry after another.
type influenceScan struct {
	joints, weights [][]float32
	jointCount      float32
	holders         []holder // by joint
	serial          int      // of the vertex, from 1 and across geometries, so that holders need no clearing

	invalid, repeated, unbalanced, unbound int
}

// A holder is the weight through which a vertex last used a joint.
type holder struct{ serial, set, at int }

func (s *influenceScan) repair(g *scene.Geometry, jointCount int, name string, log *diag.Log) {
	size := 4 * g.VertexCount()
	if g.Stream(scene.Joints, 0) == nil {
		g.Streams = append(g.Streams,
			scene.Stream{Semantic: scene.Joints, Width: 4, Values: make([]float32, size)},
			scene.Stream{Semantic: scene.Weights, Width: 4, Values: make([]float32, size)})
	}
	*s = influenceScan{jointCount: float32(jointCount), holders: s.holders, serial: s.serial}
	if len(s.holders) < jointCount {
		s.holders = make([]holder, jointCount)
	}
	for _, stream := range g.Streams {
		switch stream.Semantic {
		case scene.Joints:
			s.joints = append(s.joints, stream.Values)
		case scene.Weights:
			s.weights = append(s.weights, stream.Values)
		}
	}
	for at := 0; at < size; at += 4 {
		s.vertex(at)
	}
	log.WarnAbout("weight-dropped", s.invalid, name,
		"Joint weights of mesh {} are negative, not numbers or for a joint that its skin lacks, and were left out.")
	log.WarnAbout("weight-merged", s.repeated, name, "Vertices of mesh {} name a joint twice, so the two weights were added.")
	log.WarnAbout("weight-sum", s.unbalanced, name, "The joint weights of vertices of mesh {} did not add up to 1, and were normalised.")
	log.WarnAbout("vertex-unweighted", s.unbound, name,
		"Vertices of skinned mesh {} have no weights, and were bound to its first joint. Paint their weights in the source.")
}

func (s *influenceScan) vertex(start int) {
	var sum, tolerance float32
	end, merged := start+4, false
	s.serial++
	for set, joints := range s.joints {
		weights := s.weights[set]
		for at := start; at < end; at++ {
			joint, weight := joints[at], weights[at]
			if weight == 0 {
				joints[at], weights[at] = 0, 0
				continue
			}
			if !(weight > 0 && weight <= 1e30 && joint >= 0 && joint < s.jointCount) {
				joints[at], weights[at] = 0, 0
				s.invalid++
				continue
			}
			if h := &s.holders[int(joint)]; h.serial == s.serial {
				s.weights[h.set][h.at] += weight
				joints[at], weights[at], merged = 0, 0, true
				s.repeated++
			} else {
				h.serial, h.set, h.at, joints[at] = s.serial, set, at, float32(int(joint))
				sum, tolerance = sum+weight, tolerance+weightTolerance
			}
		}
	}
	if merged || sum-1 > tolerance || 1-sum > tolerance {
		s.balance(start)
	}
}

func (s *influenceScan) balance(start int) {
	sum := 0.0
	for _, weights := range s.weights {
		for _, weight := range weights[start : start+4] {
			sum += float64(weight)
		}
	}
	if sum == 0 {
		s.weights[0][start] = 1
		s.unbound++
		return
	}
	if math.Abs(sum-1) > roundingError {
		s.unbalanced++
	}
	for _, weights := range s.weights {
		for at := start; at < start+4; at++ {
			weights[at] = float32(float64(weights[at]) / sum)
		}
	}
}
