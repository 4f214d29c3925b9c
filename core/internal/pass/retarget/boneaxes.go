package retarget

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// The mean cosine between the offsets of two skeletons that differ only in their proportions is above the first,
// and of two that do not differ, above the second.
const sameDirections, equalDirections = 0.9, 0.99

// findTurn works out how the bones' own axes differ. Usually that is how each file was turned on reading;
// a file that has been converted before no longer says, so every quarter turn is tried on the bones.
func (m *copier) findTurn(bones []*scene.Node) {
	back, _ := m.to.scene.Axes().Inverse()
	if m.turn = m.from.scene.Axes().Mul(back); m.turn.Determinant() < 0 {
		m.turn = vmath.Identity
	}
	if m.sameAxes = len(bones) == 0; m.sameAxes {
		return
	}
	// The margin keeps the files' own word where the bones cannot tell.
	offsets, rotations := m.agreement(bones, m.turn)
	best := offsets + rotations/4 + 0.02
	m.sameAxes = offsets > sameDirections
	for _, turn := range quarterTurns() {
		if offsets, rotations = m.agreement(bones, turn); offsets > sameDirections && offsets+rotations/4 > best {
			m.turn, m.sameAxes, best = turn, true, offsets+rotations/4
		}
	}
}

// hasEachBonesAxes is stricter than sameAxes: bones of the same lengths must point the very same way.
func (m *copier) hasEachBonesAxes() bool {
	if !m.sameAxes || !m.sameProportions || len(m.measured) == 0 {
		return m.sameAxes
	}
	offsets, _ := m.agreement(m.measured, m.turn)
	return offsets > equalDirections
}

// agreement is 1 when the turned bones are alike. Rotations depend on the pose that a file was saved in,
// and serve only to settle the roll about a straight chain.
func (m *copier) agreement(bones []*scene.Node, turn vmath.Mat4) (offsets, rotations float64) {
	_, turning, _ := turn.Decompose()
	for _, bone := range bones {
		partner := m.partners[bone]
		offsets += turn.Direction(partner.Translation).Normalize().Dot(bone.Translation.Normalize())
		rotations += math.Abs(turning.Mul(partner.Rotation).Mul(turning.Inverse()).Dot(bone.Rotation))
	}
	return offsets / float64(len(bones)), rotations / float64(len(bones))
}

// quarterTurns returns the 24 rotations that take axes to axes.
func quarterTurns() (turns []vmath.Mat4) {
	axes := []vmath.Vec3{{0: 1}, {1: 1}, {2: 1}, {0: -1}, {1: -1}, {2: -1}}
	for _, x := range axes {
		for _, y := range axes {
			if x.Dot(y) == 0 {
				turns = append(turns, vmath.FromColumns(x, y, x.Cross(y), vmath.Vec3{}))
			}
		}
	}
	return turns
}
