package retarget

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// reorderWeights makes a channel drive the partner's morph targets of the same names, if it has any.
func reorderWeights(c *scene.Channel, partner *scene.Node, log *diag.Log) bool {
	const lost = "The character has no blend shape for {}, so that animation is left out."
	if c.Node.Mesh == nil || partner.Mesh == nil || len(partner.Mesh.TargetNames) == 0 || len(c.Node.Mesh.TargetNames) == 0 {
		log.WarnAbout("morph-unmatched", 1, c.Node.Name, lost)
		return false
	}
	from, to := c.Node.Mesh.TargetNames, partner.Mesh.TargetNames
	keys := len(c.Values) / len(from)
	values := make([]float32, keys*len(to))
	for key := range keys {
		if c.Interpolation != scene.CubicSpline || key%3 == 1 {
			copy(values[key*len(to):][:len(to)], partner.Mesh.Weights)
		}
	}
	for source, name := range from {
		target := slices.Index(to, name)
		if target < 0 {
			log.WarnAbout("morph-unmatched", 1, name, lost)
			continue
		}
		for key := range keys {
			values[key*len(to)+target] = c.Values[key*len(from)+source]
		}
	}
	c.Node, c.Values = partner, values
	return true
}
