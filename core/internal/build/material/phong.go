package material

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// SetPhong takes a Phong highlight: its colour, its exponent, and perhaps a map of glossiness. Without a
// highlight, as under Lambert's shading, the surface is matte.
func (s Surface) SetPhong(specular vmath.Vec3, exponent float64, glosses *scene.Texture) {
	gloss := 0.0
	if Mean(specular) > 0 {
		// A Phong lobe is as wide as a microfacet one with alpha = sqrt(2/(n+2)), and alpha is roughness squared.
		gloss = 1 - math.Sqrt(math.Sqrt(2/(max(exponent, 0)+2)))
	}
	s.SetGlossiness(gloss, glosses)
}

// BlenderRoughness undoes the way in which Blender's exporters store a roughness as a Phong exponent,
// which is `smoothest` for a mirror.
func BlenderRoughness(exponent, smoothest float64) float64 {
	return 1 - math.Sqrt(Unit(exponent/smoothest))
}

// UVTransform restates for glTF's V, which counts from the top, a transform that scales, turns
// anticlockwise (in radians) and offsets with V from the bottom. It is nil if it changes nothing.
func UVTransform(offset vmath.Vec3, angle float64, scale vmath.Vec3) *scene.UVTransform {
	sin, cos := math.Sincos(angle)
	t := scene.UVTransform{
		Offset: [2]float64{offset[0] - sin*scale[1], 1 - offset[1] - cos*scale[1]}, Rotation: angle, Scale: [2]float64(scale[:2]),
	}
	if t == (scene.UVTransform{Scale: [2]float64{1, 1}}) {
		return nil
	}
	return &t
}
