package read

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func (r *reader) lightOf(o *object.Object, name string) *scene.Light {
	const point, directional, spot = 0, 1, 2
	light := &scene.Light{
		Name: name, Kind: scene.PointLight, Color: o.Vector("Color", vmath.One),
		Intensity: o.Number("Intensity", 100) / 100 * o.Number("CastLightOnObject", 1), Extras: extrasOf(o),
	}
	switch o.Number("LightType", point) {
	case point:
	case directional:
		light.Kind = scene.DirectionalLight
	case spot:
		// FBX gives the whole angle of a cone, and 6.x under other names.
		outer, inner := o.Number("OuterAngle", o.Number("Cone angle", 45)), o.Number("InnerAngle", o.Number("HotSpot", 0))
		light.Kind, light.OuterCone = scene.SpotLight, min(outer, 180)*vmath.RadiansPerDegree/2
		light.InnerCone = min(inner*vmath.RadiansPerDegree/2, light.OuterCone*0.999)
	default:
		r.log.WarnAbout("light-approximated", 1, name, "glTF has no area or volume lights, so {} became a point light.")
	}
	if o.Is("EnableFarAttenuation") && light.Kind != scene.DirectionalLight {
		light.Range = o.Number("FarAttenuationEnd", 0) / r.space.folded
	}
	return light
}

// The values of DecayType are the powers of distance by which a light fades. glTF's lamps all have this one.
const squareDecay = 2

type decay struct {
	lamp  *scene.Node
	power float64
}

func (r *reader) noteDecay(lamp *scene.Node, o *object.Object) {
	if power := o.Number("DecayType", 0); lamp.Light.Kind != scene.DirectionalLight && (power == 0 || power == 1 || power == 3) {
		r.decays = append(r.decays, decay{lamp, power})
	}
}

// matchDecays makes the lamps that fade otherwise than glTF's as bright, where the model is, as they are in the
// file. The scene must be in metres.
func (r *reader) matchDecays() {
	if len(r.decays) == 0 {
		return
	}
	worlds := r.scene.Worlds()
	box := boundsOf(r.scene, worlds)
	middle, size := box.Min.Add(box.Max).Scale(0.5), box.Size().Length()
	for _, d := range r.decays {
		// A lamp in the middle of a room lights its walls.
		distance := max(worlds[d.lamp].Column(3).Sub(middle).Length(), size/4)
		if light := d.lamp.Light; light != nil && size > 0 && vmath.Finite(distance) {
			light.Intensity *= [...]float64{distance * distance, distance, squareDecay: 1, 1 / distance}[int(d.power)]
		}
		r.log.WarnAbout("light-decay", 1, d.lamp.Name, "glTF's lamps fade with the square of distance and {} does not, so it is "+
			"as bright as in the file only at the middle of the model. Give it a quadratic decay before you export.")
	}
}

func boundsOf(s *scene.Scene, worlds map[*scene.Node]vmath.Mat4) (box scene.Box) {
	boxes := map[*scene.Mesh]*scene.Box{}
	for _, node := range scene.Descendants(s.Roots) {
		if node.Mesh == nil {
			continue
		}
		own := boxes[node.Mesh]
		if own == nil {
			own = new(scene.Box)
			boxes[node.Mesh] = own
			for _, primitive := range node.Mesh.Primitives {
				// Some vertices are enough for a brightness.
				positions := primitive.Values(scene.Position, 0)
				for i := 0; i < len(positions)/3; i += 1 + len(positions)/3/64 {
					own.Add(vmath.At(positions, i))
				}
			}
		}
		box.AddTransformed(own.Min, own.Max, worlds[node])
	}
	return box
}
