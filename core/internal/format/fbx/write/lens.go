package write

import (
	"cmp"
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// aimOf returns the turn that takes a camera's +X, or a light's -Y, to glTF's -Z.
func aimOf(r role) vmath.Quat {
	switch r {
	case cameraRole:
		return vmath.AxisAngle(vmath.Vec3{0, 1, 0}, math.Pi/2)
	case lightRole:
		return vmath.AxisAngle(vmath.Vec3{1, 0, 0}, math.Pi/2)
	}
	return vmath.NoRotation
}

const (
	millimetresPerInch = 25.4
	filmHeight         = 24 / millimetresPerInch
	usualAspect        = 16.0 / 9
	pictureHeight      = 1080.0
	// FBX has no infinite far plane. This is in metres.
	farthest          = 10000
	orthoUnitsPerZoom = 30
)

// camera states the view both as an angle and as a film and a focal length, since programs read one or the other.
func (w *writer) camera(c *scene.Camera) {
	const fixedResolution, vertical, orthographic = 2, 2, 1
	aspect, angle := cmp.Or(c.Aspect, usualAspect), c.YFov
	if c.Orthographic {
		aspect, angle = math.Abs(c.XMag/c.YMag), 1
		w.enum("CameraProjectionType", orthographic)
		w.number("OrthoZoom", 2*math.Abs(c.YMag)*perMetre/orthoUnitsPerZoom)
	}
	spread := math.Tan(angle / 2)
	w.enum("AspectRatioMode", fixedResolution)
	w.number("AspectWidth", pictureHeight*aspect)
	w.number("AspectHeight", pictureHeight)
	w.number("FilmWidth", filmHeight*aspect)
	w.number("FilmHeight", filmHeight)
	w.number("FilmAspectRatio", aspect)
	w.enum("ApertureMode", vertical)
	w.leaf("P", "FieldOfView", "FieldOfView", "", "A", angle/vmath.RadiansPerDegree)
	w.leaf("P", "FieldOfViewX", "FieldOfViewX", "", "A", 2*math.Atan(spread*aspect)/vmath.RadiansPerDegree)
	w.leaf("P", "FieldOfViewY", "FieldOfViewY", "", "A", angle/vmath.RadiansPerDegree)
	w.factor("FocalLength", filmHeight*millimetresPerInch/2/spread)
	w.number("NearPlane", c.Near*perMetre)
	w.number("FarPlane", cmp.Or(c.Far, farthest+c.Near)*perMetre)
	w.userProperties(c.Extras)
}

func (w *writer) light(l *scene.Light) {
	const bySquare = 2
	w.enum("LightType", map[string]int{scene.PointLight: 0, scene.DirectionalLight: 1, scene.SpotLight: 2}[l.Kind])
	w.triple("Color", "Color", l.Color)
	w.factor("Intensity", 100*l.Intensity)
	if l.Kind != scene.DirectionalLight {
		w.enum("DecayType", bySquare)
	}
	if l.Kind == scene.SpotLight {
		w.factor("InnerAngle", 2*l.InnerCone/vmath.RadiansPerDegree)
		w.factor("OuterAngle", 2*l.OuterCone/vmath.RadiansPerDegree)
	}
	if l.Range > 0 {
		w.enable("EnableFarAttenuation")
		w.factor("FarAttenuationStart", l.Range*perMetre)
		w.factor("FarAttenuationEnd", l.Range*perMetre)
	}
	w.userProperties(l.Extras)
}
