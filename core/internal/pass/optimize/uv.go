package optimize

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/codec/meshopt"
	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	// UVs have this many steps across a texture, or half as many if it is small. Those that span many textures
	// have them across all of those, down to the least for each.
	uvSteps      = 4096
	leastUVSteps = 256
	smallTexture = 1024
)

// uvStep is infinite in effect for a set that nothing reads, and that only holds the place of a later one.
func (m *measures) uvStep(u *use, set int) float64 {
	tiling, finest := 0.0, 2.0/uvSteps
	for material := range u.materials {
		for _, texture := range material.AllTextures() {
			if texture.UVSet != set {
				continue
			}
			if tiling = max(tiling, tilingOf(texture.Transform)); !m.isSmall(texture.Image) {
				finest = 1.0 / uvSteps
			}
		}
	}
	if tiling == 0 {
		return meshopt.PowerOfTwo(meshopt.MaxExponent)
	}
	uvs, span := u.Values(scene.TexCoord, set), 0.0
	for axis := range 2 {
		low, high := rangeOf(uvs[axis:], 2)
		span = max(span, (high-low)*tiling)
	}
	return powerOfTwoBelow(min(max(span*math.Sqrt2/uvSteps, finest), 1.0/leastUVSteps) / tiling)
}

// tilingOf is the most that a transform magnifies an error along one axis.
func tilingOf(t *scene.UVTransform) float64 {
	if t == nil {
		return 1
	}
	tiling := max(math.Abs(t.Scale[0]), math.Abs(t.Scale[1]), math.SmallestNonzeroFloat32)
	if t.Rotation != 0 {
		return tiling * math.Sqrt2
	}
	return tiling
}

func (m *measures) isSmall(image *scene.Image) bool {
	if _, known := m.small[image]; !known {
		width, height, err := raster.Inspect(image.Data)
		if err != nil {
			width, height = raster.Size(image.Data)
		}
		m.small[image] = width > 0 && max(width, height) <= smallTexture
	}
	return m.small[image]
}
