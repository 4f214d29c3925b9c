package infer

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A preset takes an engine's space to glTF's.
type preset struct {
	engine string
	space  diag.Template
	axes   vmath.Mat4
	unit   float64
}

var presets = map[string]preset{
	"unity": {
		"Unity", "left-handed, so the model is mirrored",
		vmath.FromColumns(vmath.Vec3{-1, 0, 0}, vmath.Vec3{0, 1, 0}, vmath.Vec3{0, 0, 1}, vmath.Vec3{}), 1,
	},
	"unreal": {
		"Unreal", "left-handed with Z up and in centimetres, so the model is mirrored, on its back and 100 times too large",
		vmath.FromColumns(vmath.Vec3{1, 0, 0}, vmath.Vec3{0, 0, 1}, vmath.Vec3{0, 1, 0}, vmath.Vec3{}), 0.01,
	},
}

// applyPreset converts the scene's space if asked to. Values cannot show a mirror, so otherwise it only suggests.
func (m *mapping) applyPreset(s *scene.Scene) {
	p, asked := presets[m.options.Preset]
	switch engine := engineOf(m.attributes); {
	case asked && m.place.unprojected:
		edit.Rebase(s, vmath.Identity, p.unit)
		m.log.Note("preset-unit-only", "Only the unit of %v was applied: unprojected positions are in the camera's space, whatever the engine's axes.",
			diag.Flag("preset"))
	case asked:
		edit.Rebase(s, p.axes, p.unit)
	case engine != "" && !m.place.unprojected:
		p = presets[engine]
		m.log.Guess("preset", "preset", "", "Coordinates were kept as stored, but the names look like %s's. Its space is %v; %v corrects that.",
			p.engine, p.space, diag.Flag("preset", engine))
	}
}

// flipsV reports whether glTF's v is 1 - v.
func (m *mapping) flipsV() bool {
	if m.options.FlipV == "yes" || m.options.FlipV == "no" {
		return m.options.FlipV == "yes"
	}
	switch {
	case len(m.uvs) == 0:
	case m.api == openGL:
		m.log.Guess("flip-v", "flipV", "yes", "V was flipped, because the names look like those of OpenGL, where images are stored from the bottom up.")
	default:
		m.log.Guess("flip-v", "flipV", "no", "V was kept, because the names look like those of %s, where images are stored from the top down.", m.api)
	}
	return m.api == openGL
}
