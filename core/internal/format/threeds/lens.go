package threeds

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/tree"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// The chunks of a light.
const (
	spotChunk       = 0x4610
	lightOffChunk   = 0x4620
	multiplierChunk = 0x465B
)

const (
	// 3D Studio takes a lens's horizontal field of view, in degrees, to be this over its focal length.
	degreeMillimetres = 2400
	screenAspect      = 4.0 / 3
)

func aim(node *scene.Node, target vmath.Vec3, rollDegrees float64) {
	_, rotation, _ := tree.LookAt(node.Translation, target, vmath.Vec3{0, 0, 1}).Decompose()
	node.Rotation = rotation.Mul(vmath.AxisAngle(vmath.Vec3{0, 0, 1}, rollDegrees*vmath.RadiansPerDegree))
}

func readCamera(name string, c *chunk) *scene.Node {
	node := scene.NewNode(name)
	node.Translation = c.vector()
	target := c.vector()
	aim(node, target, c.float())
	halfWidth := math.Tan(min(degreeMillimetres/c.float(), 175) * vmath.RadiansPerDegree / 2)
	node.Camera = &scene.Camera{
		Name: name, Aspect: screenAspect, YFov: 2 * math.Atan(halfWidth/screenAspect),
		Near: max(target.Sub(node.Translation).Length()/1000, 1e-3), // The file has no clipping planes.
	}
	return node
}

func readLight(name string, parent *chunk) *scene.Node {
	node := scene.NewNode(name)
	node.Translation = parent.vector()
	search := *parent
	light := &scene.Light{Name: name, Kind: scene.PointLight, Color: readColor(&search, vmath.One), Intensity: 1}
	node.Light = light
	for c := range parent.children {
		switch c.id {
		case lightOffChunk:
			light.Intensity = 0
		case multiplierChunk:
			light.Intensity *= c.float()
		case spotChunk:
			aim(node, c.vector(), 0)
			// The hotspot and the falloff are the whole angles of cones.
			inner, outer := c.float()*vmath.RadiansPerDegree/2, min(c.float(), 180)*vmath.RadiansPerDegree/2
			light.Kind, light.InnerCone, light.OuterCone = scene.SpotLight, min(inner, outer*0.999), outer
		}
	}
	return node
}
