package repair

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func repairLight(node *scene.Node, log *diag.Log) {
	l := node.Light
	if l == nil {
		return
	}
	var limits limiter
	if l.Kind != scene.DirectionalLight && l.Kind != scene.PointLight && l.Kind != scene.SpotLight {
		l.Kind = scene.PointLight
		limits.count++
	}
	limits.clampAll(l.Color[:], 0, largest, 1)
	if peak := max(l.Color[0], l.Color[1], l.Color[2]); peak > 1 { // the same light, with its colour in range
		l.Color, l.Intensity = [3]float64{l.Color[0] / peak, l.Color[1] / peak, l.Color[2] / peak}, l.Intensity*peak
	}
	limits.clamp(&l.Intensity, 0, largest, 1)
	limits.clamp(&l.Range, 0, largest, 0)
	if l.Kind == scene.SpotLight {
		limits.require(&l.OuterCone, l.OuterCone > 1e-9, math.Pi/4)
		limits.clamp(&l.OuterCone, 0, math.Pi/2, math.Pi/4)
		// glTF has no spot with a hard edge, only one that is nearly so.
		limits.clamp(&l.InnerCone, 0, l.OuterCone*(1-1e-6), 0)
	}
	log.WarnAbout("light-clamped", limits.count, node.Name,
		"The kind, colour, intensity, range or cone of light {} is not possible in glTF, and was brought into range.")
	repairExtras(&l.Extras, node.Name, log)
}
