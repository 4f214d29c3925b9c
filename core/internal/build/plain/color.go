package plain

import (
	"math"
	"slices"
	"sync"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// A multiple of 255, so that 8-bit values need no interpolation.
const curveSteps = 4 * 255

var srgbCurve = sync.OnceValue(func() *[curveSteps + 1]float32 {
	var curve [curveSteps + 1]float32
	for i := range curve {
		encoded := float64(i) / curveSteps
		curve[i] = float32(encoded / 12.92)
		if encoded > 0.04045 {
			curve[i] = float32(math.Pow((encoded+0.055)/1.055, 2.4))
		}
	}
	return &curve
})

// Unset stands for a colour channel that a file leaves out. It becomes 1.
var Unset = float32(math.NaN())

// Colors turns sRGB colours with alpha, whose channels run up to `full`, into a linear stream, in place.
// A `full` of 0 is for formats that do not say: it is 1, or 255 if the values show that. An alpha that is
// everywhere opaque, or everywhere zero as some scanners leave it, is left out.
func Colors(rgba []float32, full float32) scene.Stream {
	if full == 0 {
		full = 1
		if slices.ContainsFunc(rgba, func(value float32) bool { return value >= 2 }) {
			full = 255
		}
	}
	width := 3
	if usesAlpha(rgba, full) {
		width = 4
	}
	curve, count := srgbCurve(), len(rgba)/4
	for i := range count {
		linearize(rgba[i*width:][:width], rgba[i*4:][:width], full, curve)
	}
	return scene.Stream{Semantic: scene.Color, Width: width, Values: rgba[:count*width]}
}

func usesAlpha(rgba []float32, full float32) bool {
	opaque, invisible := true, true
	for i := 3; i < len(rgba); i += 4 {
		opaque = opaque && !(rgba[i] < full)
		invisible = invisible && rgba[i] == 0
	}
	return !opaque && !invisible
}

func linearize(linear, encoded []float32, full float32, curve *[curveSteps + 1]float32) {
	for channel, value := range encoded {
		switch {
		case !(value < full):
			linear[channel] = 1
		case value <= 0:
			linear[channel] = 0
		case channel == 3:
			linear[channel] = value / full
		default:
			place := float64(value) * curveSteps / float64(full)
			step := int(place)
			// The conversion keeps the product from being fused, which only some processors would do.
			linear[channel] = curve[step] + float32(float32(place-float64(step))*(curve[step+1]-curve[step]))
		}
	}
}

// Uniform reports whether all items of a stream are equal.
func Uniform(stream *scene.Stream) bool {
	width := min(stream.Width, len(stream.Values))
	return slices.Equal(stream.Values[width:], stream.Values[:len(stream.Values)-width])
}

// Drop removes the streams of a semantic.
func Drop(g *scene.Geometry, semantic scene.Semantic) {
	g.Streams = slices.DeleteFunc(g.Streams, func(stream scene.Stream) bool { return stream.Semantic == semantic })
}

// DropWhite removes vertex colours that would change nothing.
func DropWhite(g *scene.Geometry) {
	if !slices.ContainsFunc(g.Values(scene.Color, 0), func(value float32) bool { return value != 1 }) {
		Drop(g, scene.Color)
	}
}
