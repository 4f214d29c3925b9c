package document

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/meshferry/meshferry/core/internal/codec/draco"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// packIntegers stores elements of `width` numbers, each of `size` bytes, `stride` bytes apart.
func packIntegers[T int32 | uint32 | float32](values []T, width, size, stride int) []byte {
	data := make([]byte, len(values)/width*stride)
	for at := 0; len(values) >= width; at, values = at+stride, values[width:] {
		for i, value := range values[:width] {
			switch size {
			case 1:
				data[at+i] = byte(int32(value))
			case 2:
				binary.LittleEndian.PutUint16(data[at+2*i:], uint16(int32(value)))
			default:
				binary.LittleEndian.PutUint32(data[at+4*i:], uint32(value))
			}
		}
	}
	return data
}

var dracoMaxima = map[draco.Type]float32{
	draco.Int8: math.MaxInt8, draco.Uint8: math.MaxUint8, draco.Int16: math.MaxInt16, draco.Uint16: math.MaxUint16,
}

func floatsOf(from *draco.Attribute) []float32 {
	values, divisor := make([]float32, len(from.Ints)), float32(1)
	if from.Normalized {
		divisor = cmp.Or(dracoMaxima[from.Type], 1)
	}
	for i, value := range from.Ints {
		values[i] = float32(value) / divisor
	}
	return values
}

// mendDirections gives normals and tangents back the unit length that quantizing each component took from them.
func mendDirections(name string, a *draco.Attribute) {
	isTangent := name == SemanticNames[scene.Tangent] && a.Components == 4
	if !isTangent && (name != SemanticNames[scene.Normal] || a.Components != 3) {
		return
	}
	for v := a.Floats; len(v) >= a.Components; v = v[a.Components:] {
		x, y, z := float64(v[0]), float64(v[1]), float64(v[2])
		if squared := x*x + y*y + z*z; squared > 0 && math.Abs(squared-1) > 1e-6 {
			length := math.Sqrt(squared)
			v[0], v[1], v[2] = float32(x/length), float32(y/length), float32(z/length)
		}
		if isTangent {
			v[3] = float32(math.Copysign(1, float64(v[3])))
		}
	}
}

// balanceWeights makes each vertex's weights, in all sets together, add up to 1 again.
func balanceWeights(sets [][]float32) {
	for at := 0; len(sets) > 0 && at < len(sets[0]); at += 4 {
		sum := 0.0
		for _, weights := range sets {
			sum += float64(weights[at]) + float64(weights[at+1]) + float64(weights[at+2]) + float64(weights[at+3])
		}
		for _, weights := range sets {
			for i := at; i < at+4 && sum > 0; i++ {
				weights[i] = float32(float64(weights[i]) / sum)
			}
		}
	}
}
