package read

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// FBX cameras look along +X and lights shine along -Y. These turn glTF's -Z to there.
var (
	cameraAim = vmath.AxisAngle(vmath.Vec3{0, 1, 0}, -math.Pi/2)
	lightAim  = vmath.AxisAngle(vmath.Vec3{1, 0, 0}, -math.Pi/2)
)

const (
	millimetresPerInch = 25.4
	orthoUnitsPerZoom  = 30
)

// addLens adds a node's camera or light.
func (r *reader) addLens(n *node) {
	switch attribute := n.model.Part("NodeAttribute"); {
	case attribute == nil || attribute.Kind != "Camera" && attribute.Kind != "Light" || !r.afford(len(attribute.Properties())):
	case attribute.Kind == "Camera":
		r.aimed(n, cameraAim, "_camera").Camera = r.cameraOf(attribute, n.model.Name)
	default:
		n.lamp = r.aimed(n, lightAim, "_light")
		n.lamp.Light = r.lightOf(attribute, n.model.Name)
		r.noteDecay(n.lamp, attribute)
	}
}

// aimed returns a node whose -Z points where the lens does: the model's own, if nothing else would turn too.
func (r *reader) aimed(n *node, aim vmath.Quat, suffix string) *scene.Node {
	target := r.linkedNode(n, "LookAtProperty")
	if target == nil && len(n.children) == 0 && n.holder == nil && n.model.Owner("Deformer") == nil && isEven(n.out.Scale) {
		n.aim = &aim
		n.out.Rotation = n.rotationAt(0)
		return n.out
	}
	lens := n.addChild(suffix)
	if lens.Rotation = aim; target == nil {
		return lens
	}
	toLocal, _ := n.world.Inverse()
	fileAxes, _ := r.space.axes.Inverse()
	back, up := toLocal.Point(target.world.Column(3)).Scale(-1).Normalize(), toLocal.Direction(fileAxes.Column(1))
	if above := r.linkedNode(n, "UpVectorProperty"); above != nil {
		up = toLocal.Point(above.world.Column(3))
	}
	if right := up.Cross(back).Normalize(); right != (vmath.Vec3{}) {
		_, lens.Rotation, _ = vmath.FromColumns(right, back.Cross(right), back, vmath.Vec3{}).Decompose()
	}
	r.tracking = append(r.tracking, n)
	return lens
}

func (r *reader) linkedNode(n *node, property string) *node {
	for _, link := range n.model.Parts {
		if link.Property == property {
			return r.nodeOf[link.Object]
		}
	}
	return nil
}

func (r *reader) cameraOf(o *object.Object, name string) *scene.Camera {
	film := [2]float64{o.Number("FilmWidth", 0.816) * o.Number("FilmSqueezeRatio", 1), o.Number("FilmHeight", 0.612)}
	c := &scene.Camera{
		Name: name, Aspect: film[0] / film[1], Extras: extrasOf(o),
		Near: o.Number("NearPlane", 10) / r.space.folded, Far: o.Number("FarPlane", 4000) / r.space.folded,
	}
	fit := o.Number("GateFit", 0)
	if aspect := pictureAspect(o); aspect > 0 && vmath.Finite(aspect) && (fit != 0 || o.Is("AspectRatioMode")) {
		c.Aspect = aspect
	}
	if slices.ContainsFunc(filmShifts, o.Is) {
		r.log.WarnAbout("camera-shift-dropped", 1, name,
			"A glTF camera cannot shift or roll its film, so {} looks along its axis and frames the picture differently. Turn the camera instead.")
	}
	if o.Is("CameraProjectionType") {
		size := o.Number("OrthoZoom", 1) * orthoUnitsPerZoom
		if r.isFromBlender() {
			size = o.Number("OrthoZoom", 1) / r.space.metres
		}
		c.Orthographic, c.YMag = true, fittedHeight(size, size, c.Aspect, fit)/2/r.space.folded
		c.XMag, c.Aspect = c.YMag*c.Aspect, 0
		return c
	}
	c.YFov = 2 * math.Atan(viewHeight(o, film, c.Aspect, fit)/2)
	return c
}

var filmShifts = []string{"FilmOffsetX", "FilmOffsetY", "FilmTranslateX", "FilmTranslateY", "OpticalCenterX", "OpticalCenterY", "FilmRollValue"}

// pictureAspect returns width over height. Where one side is fixed in pixels, the other is stored as a ratio to it.
func pictureAspect(o *object.Object) float64 {
	const fixedWidth, fixedHeight = 3, 4
	width, height := o.Number("AspectWidth", 320), o.Number("AspectHeight", 200)
	switch o.Number("AspectRatioMode", 0) {
	case fixedWidth:
		return 1 / height
	case fixedHeight:
		return width
	}
	return width / height
}

// viewHeight returns the height of what the picture shows at a distance of 1.
func viewHeight(o *object.Object, film [2]float64, aspect, gateFit float64) float64 {
	const bothAngles, horizontal, vertical = 0, 1, 2
	spanned := func(name string) float64 { return 2 * math.Tan(o.Number(name, 40)*vmath.RadiansPerDegree/2) }
	switch o.Number("ApertureMode", vertical) {
	case bothAngles:
		return fittedHeight(spanned("FieldOfViewX"), spanned("FieldOfViewY"), aspect, gateFit)
	case horizontal:
		return spanned("FieldOfView") / aspect
	case vertical:
		return spanned("FieldOfView")
	}
	focalLength := o.Number("FocalLength", 35) / millimetresPerInch
	return fittedHeight(film[0]/focalLength, film[1]/focalLength, aspect, gateFit)
}

// fittedHeight returns the height of a picture of some aspect that is fitted to the film.
func fittedHeight(width, height, aspect, gateFit float64) float64 {
	const horizontal, fill, overscan = 2, 3, 4
	switch gateFit {
	case horizontal:
		return width / aspect
	case fill:
		return min(height, width/aspect)
	case overscan:
		return max(height, width/aspect)
	}
	return height
}
