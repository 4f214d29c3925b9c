package read

import (
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
)

// The codes of the messages.
const (
	sceneSkipped         diag.Code = "scene-skipped"
	objectSkipped        diag.Code = "object-skipped"
	objectHidden         diag.Code = "object-hidden"
	instancesSkipped     diag.Code = "instances-skipped"
	constraintSkipped    diag.Code = "constraint-skipped"
	driverSkipped        diag.Code = "driver-skipped"
	animationSkipped     diag.Code = "animation-skipped"
	actionUnused         diag.Code = "action-unused"
	poseSkipped          diag.Code = "pose-skipped"
	modifierSkipped      diag.Code = "modifier-skipped"
	modifierApproximated diag.Code = "modifier-approximated"
	skinApproximated     diag.Code = "skin-approximated"
	shapesApproximated   diag.Code = "shapes-approximated"
	libraryMissing       diag.Code = "library-missing"
	badPolygon           diag.Code = "bad-polygon"
	facesMissing         diag.Code = "faces-missing"
	attributeDropped     diag.Code = "attribute-dropped"
	colorsUnused         diag.Code = "colors-unused"
	shaderApproximated   diag.Code = "shader-approximated"
	imageUnsaved         diag.Code = "image-unsaved"
	lightApproximated    diag.Code = "light-approximated"
	cameraApproximated   diag.Code = "camera-approximated"
	unitScale            diag.Code = "unit-scale"
)

// warnOfUnevaluated names what moves or multiplies an object in Blender but not here.
func (r *reader) warnOfUnevaluated(o *object) {
	const onPoints, onFaces = 1 << 4, 1 << 9
	r.warnOfConstraints(o.Struct, o.Name())
	for _, channel := range o.Ref("pose").List("chanbase") {
		r.warnOfConstraints(channel, o.Name()+" > "+channel.Text("name"))
	}
	if o.followsGeometry() {
		r.log.WarnAbout(constraintSkipped, 1, o.Name(),
			"Following a vertex or a path is not evaluated, so {} may be out of place. In Blender, use Object > Animation > Bake Action with Clear Parents.")
	}
	if o.Flag("transflag", onPoints|onFaces) {
		r.log.WarnAbout(instancesSkipped, 1, o.Name(),
			"Instancing on vertices or faces is not evaluated, so the children of {} show once. In Blender, use Object > Apply > Make Instances Real.")
	}
	data := o.Ref("data")
	r.warnOfDrivers(o.Struct, o.Name())
	r.warnOfDrivers(data.Ref("key"), o.Name())
	r.warnOfAnimation(data, o.Name())
	if o.Ref("ipo").Exists() || o.Ref("action").Exists() || data.Ref("key").Ref("ipo").Exists() {
		r.log.WarnAbout(animationSkipped, 1, o.Name(),
			"The animation of {} is in the form of Blender 2.4, which is not read. Open the file in Blender 2.5 to 3.6 and save it again.")
	}
}

func (r *reader) warnOfConstraints(owner sdna.Struct, name string) {
	if hasConstraints(owner) {
		r.log.WarnAbout(constraintSkipped, 1, name, "Constraints, such as IK, are not evaluated, so {} moves only by its own keys. "+
			"In Blender, use Object > Animation > Bake Action with Visual Keying and Clear Constraints.")
	}
}

func hasConstraints(owner sdna.Struct) bool {
	const invalid, muted = 1 << 2, 1 << 9
	for _, constraint := range owner.List("constraints") {
		if !constraint.Flag("flag", invalid|muted) {
			return true
		}
	}
	return false
}

func (r *reader) warnOfDrivers(datablock sdna.Struct, name string) {
	r.log.WarnAbout(driverSkipped, len(datablock.Ref("adt").List("drivers")), name,
		"Drivers are not evaluated, so what they drive in {} keeps its saved value. In Blender, bake them to keyframes.")
}

// warnOfAnimation is for a datablock none of whose settings glTF can animate.
func (r *reader) warnOfAnimation(datablock sdna.Struct, name string) {
	if !datablock.Ref("adt").Exists() {
		return
	}
	r.warnOfDrivers(datablock, name)
	for _, b := range r.bindingsOf(datablock) {
		if len(curvesOf(b)) > 0 {
			r.warnOfSettings(name)
		}
	}
}

func (r *reader) warnOfSettings(name string) {
	r.log.WarnAbout(animationSkipped, 1, name,
		"glTF animates only transforms and shape keys, so the other animated settings of {} keep their saved values.")
}
