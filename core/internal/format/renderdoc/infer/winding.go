package infer

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// orient makes the fronts of the faces counter-clockwise, as glTF has them.
func (m *mapping) orient(g *scene.Geometry) {
	if g.Mode != scene.Triangles {
		return
	}
	reverse, why := m.winding()
	if reverse {
		mesh.FlipWinding(g)
	}
	if why != "" {
		m.log.Guess("winding", "flipWinding", "", why)
	}
}

// winding tells whether the triangles are to be reversed, and why if that is a guess.
func (m *mapping) winding() (reverse bool, why diag.Template) {
	facing, outward := m.facing(), bonus(m.place.isOutput, outwardness(m.faces))
	switch {
	case m.clockwise:
		return true, "The triangles were reversed, because their corners go clockwise around the normals."
	case m.normal.attribute != nil:
		return false, ""
	case facing < -0.7:
		return true, "The triangles were reversed, because nearly all go clockwise on the screen; there are no normals to tell."
	case facing > 0.7 || outward > 0.25:
	case outward < -0.25:
		return true, "The triangles were reversed, so that they look outward; there are no normals to tell."
	case m.place.unprojected && m.api == direct3D:
		return true, "The triangles were reversed, as Direct3D's fronts usually go clockwise; there are no normals to tell."
	case m.options.Preset == "unreal" && !m.place.unprojected:
		return true, "The triangles were reversed, as Unreal's usually need to be; there are no normals to tell."
	}
	return false, "The triangles were taken to be counter-clockwise; there are no normals to tell."
}

// facing goes from 1, when all faces look at the camera, to -1. It is 0 where the camera is not known.
func (m *mapping) facing() (sum float64) {
	if !m.place.unprojected {
		return 0
	}
	for _, f := range m.faces {
		toCamera := f.points[0].Scale(-1)
		if isOrthographic(m.place.attribute) {
			toCamera = vmath.Vec3{0, 0, 1}
		}
		sum += math.Copysign(1, f.normal.Dot(toCamera))
	}
	return ratio(sum, len(m.faces))
}

// outwardness goes from 1, when all faces look away from their centre, to -1. It is 0 for an open sheet.
func outwardness(faces []face) float64 {
	if flatness(faces) > 0.5 {
		return 0
	}
	var size float64
	middle := middleOf(faces)
	for _, f := range faces {
		size += math.Abs(f.normal.Dot(f.points[0].Sub(middle)))
	}
	return bulge(faces) / max(size, math.SmallestNonzeroFloat32)
}
