package flatten

import (
	"math"
	"sync"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// Mapping returns a texture's transform for a V that counts from the bottom: it scales, turns anticlockwise
// by an angle in radians, and offsets.
func Mapping(t *scene.Texture) (scale [2]float64, angle float64, offset [2]float64) {
	m := t.Transform
	if m == nil {
		return [2]float64{1, 1}, 0, offset
	}
	sin, cos := math.Sincos(m.Rotation)
	return m.Scale, m.Rotation, [2]float64{m.Offset[0] + sin*m.Scale[1], 1 - m.Offset[1] - cos*m.Scale[1]}
}

// Factor returns a number of one of the KHR_materials extensions, by the last part of its name.
func Factor(m *scene.Material, extension, key string) (float64, bool) {
	value, stated := m.Extensions[extensionPrefix+extension][key].(float64)
	return value, stated
}

const extensionPrefix = "KHR_materials_"

// Opacity returns the material's alpha factor as its alpha mode makes it count.
func Opacity(m *scene.Material) float64 {
	switch {
	case m.Alpha == scene.AlphaOpaque, m.Alpha == scene.AlphaMask && m.BaseColor[3] >= m.AlphaCutoff:
		return 1
	case m.Alpha == scene.AlphaMask:
		return 0
	}
	return m.BaseColor[3]
}

// The curve is kept by the square root of the linear value, in which it is nearly straight.
const curveSteps = 1024

var srgbCurve = sync.OnceValue(func() *[curveSteps + 2]float32 {
	var curve [curveSteps + 2]float32
	for i := range curve {
		root := float64(i) / curveSteps
		curve[i] = float32(1.055*math.Pow(root, 2/2.4) - 0.055) // The rounding hides the bit in which processors differ.
	}
	return &curve
})

// SRGB encodes a linear colour channel from 0 to 1.
func SRGB(linear float32) float64 {
	if !(linear > 0.0031308) {
		return 12.92 * float64(max(linear, 0))
	}
	curve, place := srgbCurve(), math.Sqrt(float64(min(linear, 1)))*curveSteps
	step := int(place)
	return float64(curve[step]) + float64((place-float64(step))*float64(curve[step+1]-curve[step]))
}
