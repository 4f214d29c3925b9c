package retarget

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
)

// Lengths in legs.
const (
	// An ankle on the floor is about this high, and never out of the range after it.
	usualAnkle, lowestAnkle, highestAnkle = 0.1, -0.15, 0.35
	// Feet count as on the floor up to the first height, and as free from the second.
	grounded, airborne = 0.1, 0.5
)

// A ground is where a clip's floor lies, and where the character's hips belong over it.
type ground struct {
	// pelvis is where the source's is when it stands on that floor, and ankles how high they then are.
	pelvis vmath.Vec3
	ankles [2]float64
}

// groundOf trusts the source's stance unless that is off the floor which the loaded clip walks on, as a motion
// capture's is whose hips rest at the origin.
func (t *transfer) groundOf(times []float32) *ground {
	own := t.own
	if own.body == nil {
		return nil
	}
	g := &ground{pelvis: own.pelvis()}
	for side, leg := range own.legs {
		g.ankles[side] = own.at(leg.end).Dot(own.up)
	}
	standing := min(g.ankles[left], g.ankles[right]) / own.leg()
	if !own.isMade && standing > lowestAnkle {
		return g
	}
	if own.isMade {
		// Where the file was saved is somewhere along the way, not where the body stands.
		g.pelvis = own.up.Scale(g.pelvis.Dot(own.up))
	}
	lowest := math.Inf(1)
	for _, time := range times {
		t.player.seek(time)
		for _, leg := range own.legs {
			lowest = min(lowest, t.player.at(leg.end).Dot(own.up)/own.leg())
		}
	}
	switch {
	case lowest > highestAnkle:
		lowest = usualAnkle
	case lowest < lowestAnkle && !own.isMade:
		return g
	}
	raise := (lowest - standing) * own.leg()
	g.pelvis, g.ankles[left], g.ankles[right] = g.pelvis.Add(own.up.Scale(raise)), g.ankles[left]+raise, g.ankles[right]+raise
	return g
}

// shift returns how far the hips must move so that they have travelled as the source's have, and so that the lower
// foot is as high as the source's. Thighs and shins differ in proportion, so the one does not give the other.
func (g *ground) shift(m *moment) vmath.Vec3 {
	own, their := m.own, m.their
	var pelvis, theirPelvis vmath.Vec3
	lift, theirLift := math.Inf(1), math.Inf(1)
	for side, leg := range their.legs {
		pelvis = pelvis.Add(m.player.at(own.legs[side].upper).Scale(0.5))
		theirPelvis = theirPelvis.Add(m.worlds[m.place[leg.upper]].Column(3).Scale(0.5))
		lift = min(lift, m.player.at(own.legs[side].end).Dot(own.up)-g.ankles[side])
		theirLift = min(theirLift, m.worlds[m.place[leg.end]].Column(3).Sub(their.at(leg.end)).Dot(their.up))
	}
	shift := their.pelvis().Add(m.facing.Rotate(pelvis.Sub(g.pelvis)).Scale(m.size)).Sub(theirPelvis)
	planted := min(max((airborne-lift/own.leg())/(airborne-grounded), 0), 1)
	return shift.Add(their.up.Scale((lift*m.size - theirLift - shift.Dot(their.up)) * planted))
}
