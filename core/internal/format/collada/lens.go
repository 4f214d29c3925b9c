package collada

import (
	"cmp"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// readCamera takes any two of the width, the height and their ratio.
func readCamera(e element) *scene.Camera {
	optics := e.Child("optics", "technique_common").First()
	if !optics.Exists() {
		return nil
	}
	number := func(name string) float64 { return optics.Child(name).Float(0) }
	c := &scene.Camera{Name: nameOf(e), Near: number("znear"), Far: number("zfar"), Orthographic: optics.Name() == "orthographic"}
	width, height := math.Tan(number("xfov")*vmath.RadiansPerDegree/2), math.Tan(number("yfov")*vmath.RadiansPerDegree/2)
	if c.Orthographic {
		width, height = number("xmag"), number("ymag")
	}
	aspect := number("aspect_ratio")
	if width > 0 && height > 0 {
		aspect = width / height
	}
	if height = cmp.Or(height, width/cmp.Or(aspect, 1)); c.Orthographic {
		c.XMag, c.YMag = height*cmp.Or(aspect, 1), height
	} else {
		c.YFov, c.Aspect = 2*math.Atan(height), aspect
	}
	return c
}

func (r *reader) readLight(e element) *scene.Light {
	kind := e.Child("technique_common").First()
	light := &scene.Light{Name: nameOf(e), Color: vmath.One}
	if color := r.numbers(kind.Child("color")); len(color) >= 3 {
		light.Color = vmath.Vec3(color)
	}
	// Blender multiplies the colour by the power.
	brightest := max(slices.Max(light.Color[:]), 1)
	light.Color = r.linear(vmath.Vec3(light.Color).Scale(1 / brightest))
	light.Intensity = brightest * cmp.Or(e.Child("technique", "intensity"), extra(e, "intensity")).Float(1)
	switch kind.Name() {
	case "directional":
		light.Kind = scene.DirectionalLight
	case "point":
		light.Kind = scene.PointLight
	case "spot":
		light.Kind, light.OuterCone = scene.SpotLight, min(kind.Child("falloff_angle").Float(180), 180)*vmath.RadiansPerDegree/2
	default:
		if kind.Exists() && light.Color != [3]float64{} {
			r.log.WarnAbout(codeSkipped, 1, light.Name, "glTF has no ambient lights, so {} was left out.")
		}
		return nil
	}
	return light
}
