package read

import (
	"math"
	"strings"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// readOwn reads a material that meshferry wrote, and tells whether it is one. Its Phong properties are used as
// Blender uses them, except that a colour multiplies its map.
func (s *shader) readOwn() bool {
	if !strings.HasPrefix(s.Creator, "Written by meshferry ") {
		return false
	}
	color := s.color("DiffuseColor", 1)
	copy(s.BaseColor[:], color[:])
	s.fill(scene.BaseColorSlot, "DiffuseColor")
	s.Emissive = s.color("EmissiveColor", 0).Scale(s.number("EmissiveFactor", 1))
	s.fill(scene.EmissiveSlot, "EmissiveColor")
	s.OcclusionStrength = s.share("AmbientFactor", 1)
	s.fill(scene.OcclusionSlot, "AmbientColor")
	s.setOpacity(s.number("Opacity", 1), "TransparentColor")
	s.setRoughness(1-math.Sqrt(max(0, s.number("Shininess", 25)))/10, false, "ShininessExponent")
	s.setMetallic(s.number("ReflectionFactor", 0), "ReflectionFactor")
	if s.setNormals(s.number("BumpFactor", 1), "NormalMap"); s.Textures[scene.NormalSlot] != nil {
		s.Textures[scene.NormalSlot].Exact = true
	}
	return true
}
