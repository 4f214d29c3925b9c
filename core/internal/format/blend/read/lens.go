package read

import (
	"cmp"
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func (r *reader) cameraOf(data sdna.Struct) *scene.Camera {
	const orthographic, panoramic, fitWidth, fitHeight, oldSensor = 1, 2, 1, 2, 32
	render, aspect := r.stage.Sub("r"), 16.0/9
	if width, height := render.Float("xsch")*render.Float("xasp"), render.Float("ysch")*render.Float("yasp"); width > 0 && height > 0 {
		aspect = width / height
	}
	c := &scene.Camera{Name: data.Name(), Near: data.Float("clipsta"), Far: data.Float("clipend"), Extras: r.extrasOf(data)}
	// The sensor and the orthographic scale span the picture's longer side, unless the camera says which.
	sensor, toHeight := cmp.Or(data.Float("sensor_x"), oldSensor), 1/max(aspect, 1)
	switch data.Int("sensor_fit") {
	case fitWidth:
		toHeight = 1 / aspect
	case fitHeight:
		sensor, toHeight = data.Float("sensor_y"), 1
	}
	if data.Int("type") == panoramic || data.Float("shiftx") != 0 || data.Float("shifty") != 0 {
		r.log.WarnAbout(cameraApproximated, 1, data.Name(), "glTF has no panoramic or shifted cameras, so {} became a plain one.")
	}
	if data.Int("type") == orthographic {
		c.Orthographic, c.YMag = true, data.Float("ortho_scale")*toHeight/2
		c.XMag = c.YMag * aspect
		return c
	}
	c.Aspect, c.YFov = aspect, 2*math.Atan2(sensor*toHeight/2, data.Float("lens"))
	return c
}

func (r *reader) lightOf(data sdna.Struct) *scene.Light {
	const point, sun, spot, lumensPerWatt, hasCutoff = 0, 1, 2, 683, 1 << 20
	watts := data.Float("energy")
	if data.File().Version < 280 && data.Int("type") != sun {
		watts *= 100 // as Blender takes the energy of an old lamp
	}
	light := &scene.Light{
		Name: data.Name(), Kind: scene.PointLight, Color: vmath.Vec3{data.Float("r"), data.Float("g"), data.Float("b")},
		Intensity: watts * lumensPerWatt / (4 * math.Pi), Extras: r.extrasOf(data),
	}
	if data.Flag("mode", hasCutoff) && data.File().Version >= 280 {
		light.Range = data.Float("att_dist")
	}
	switch data.Int("type") {
	case point:
	case sun:
		light.Kind, light.Intensity, light.Range = scene.DirectionalLight, watts*lumensPerWatt, 0
	case spot:
		light.Kind, light.OuterCone = scene.SpotLight, angleOf(data, "spotsize")/2
		light.InnerCone = light.OuterCone * min(1-data.Float("spotblend"), 0.999)
	default:
		r.log.WarnAbout(lightApproximated, 1, data.Name(), "glTF has no area or volume lights, so {} became a point light.")
	}
	return light
}
