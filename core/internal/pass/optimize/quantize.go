package optimize

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/codec/meshopt"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// The step of a morph's change to a normal or tangent.
const directionStep = 1.0 / 64

// snap rounds values to multiples of a power of two.
func snap(values []float32, step float64) {
	for block := range slices.Chunk(values, blockSize) {
		snapBlock(block, step)
	}
}

//go:noinline
func snapBlock(values []float32, step float64) {
	perStep := 1 / step
	for i, value := range values {
		if snapped := math.Floor(float64(value)*perStep+0.5) * step; math.Abs(snapped) <= math.MaxFloat32 {
			values[i] = float32(snapped)
		}
	}
}

// snapPositions returns the square of the farthest that one moved.
func snapPositions(positions []float32, step float64) (squared float64) {
	var before [blockSize]float32
	moved := before[:copy(before[:], positions)]
	snapBlock(positions, step)
	for at := 0; at+3 <= len(moved); at += 3 {
		x, y, z := float64(positions[at]-moved[at]), float64(positions[at+1]-moved[at+1]), float64(positions[at+2]-moved[at+2])
		if distance := x*x + y*y + z*z; distance > squared {
			squared = distance
		}
	}
	return squared
}

// quantizeShape rounds what only glTF's extensions can store in less, and returns the error in metres.
func (m *measures) quantizeShape(u *use) float64 {
	positionStep, squared, uvSet := m.positionStep(u), 0.0, 0
	for i := range u.Streams {
		switch stream := &u.Streams[i]; stream.Semantic {
		case scene.Position:
			for block := range slices.Chunk(stream.Values, blockSize) {
				squared = max(squared, snapPositions(block, positionStep))
			}
		case scene.Normal, scene.Tangent:
			stream.Storage = scene.Octahedral
			for block := range slices.Chunk(stream.Values, blockSize) {
				meshopt.SnapOctahedral(block, stream.Width)
			}
		case scene.TexCoord:
			snap(stream.Values, m.uvStep(u, uvSet))
			uvSet++
		}
	}
	for _, target := range u.Targets {
		snap(target.Positions, positionStep)
		snap(target.Normals, directionStep)
		snap(target.Tangents, directionStep)
	}
	return math.Sqrt(squared) * u.scale
}

// quantizeColorsAndWeights gives them 8 bits, which glTF allows without an extension.
func quantizeColorsAndWeights(g *scene.Geometry) {
	var joints, weights [][]float32
	for i := range g.Streams {
		switch stream := &g.Streams[i]; stream.Semantic {
		case scene.Color:
			stream.Storage = scene.Unorm8
			for block := range slices.Chunk(stream.Values, blockSize) {
				snapToBytes(block)
			}
		case scene.Joints:
			joints = append(joints, stream.Values)
		case scene.Weights:
			stream.Storage, weights = scene.Unorm8, append(weights, stream.Values)
		}
	}
	if len(weights) == 0 {
		return
	}
	most, influences := 0, make([]influence, 0, 4*len(weights))
	for at := 0; at < len(weights[0]); at += 4 {
		most = max(most, quantizeInfluences(joints, weights, at, influences))
	}
	keepSets(g, scene.Joints, (most+3)/4)
	keepSets(g, scene.Weights, (most+3)/4)
}

//go:noinline
func snapToBytes(values []float32) {
	for i, value := range values {
		values[i] = float32(math.Floor(float64(value)*math.MaxUint8+0.5)) / math.MaxUint8
	}
}
