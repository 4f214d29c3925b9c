package write

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	// How far angles may stray from the true turn between two keys, in radians. Within a frame they may stray
	// further, since keys between frames hinder editing.
	fineError, withinFrameError = 5e-4, 5e-3
	// Blender interpolates quaternions component by component, which is exact enough for this turn.
	longestTurn = 0.5
	// The way between two keys is halved at most so often.
	mostHalvings = 7
)

// nearestAngles returns, of all XYZ angles that give a rotation, those nearest to some others.
func nearestAngles(q vmath.Quat, near vmath.Vec3) vmath.Vec3 {
	angles := vmath.XYZ.Angles(q.Normalize())
	// In gimbal lock only the sum or the difference of the outer angles counts, so the last can stay.
	if math.Abs(angles[1]) > 90-1e-4 {
		lock := math.Copysign(90, angles[1])
		turn := q.Normalize()
		angles = vmath.Vec3{2*math.Atan2(turn[0], turn[3])/vmath.RadiansPerDegree + near[2]*lock/90, lock, near[2]}
	}
	other := vmath.Vec3{angles[0] + 180, 180 - angles[1], angles[2] + 180}
	for axis := range 3 {
		angles[axis] += 360 * math.Round((near[axis]-angles[axis])/360)
		other[axis] += 360 * math.Round((near[axis]-other[axis])/360)
	}
	if other.Sub(near).Length() < angles.Sub(near).Length()-1e-6 {
		return other
	}
	return angles
}

// An eulerBaker follows a channel of quaternions with linear keys of angles.
type eulerBaker struct {
	keys
	channel *scene.Channel
	aim     vmath.Quat
	rate    float64
	// Those of the last key.
	angles   vmath.Vec3
	rotation vmath.Quat
}

func eulerKeys(c *scene.Channel, times []float32, m *model, rate float64) keys {
	b := eulerBaker{keys: keys{width: 3}, channel: c, aim: m.aim, rate: rate, angles: m.angles()}
	for i, time := range times {
		if i == 0 || c.Interpolation == scene.Step {
			b.add(time, b.at(time))
		} else {
			b.reach(time, b.at(time), mostHalvings)
		}
	}
	return b.keys
}

func (b *eulerBaker) at(time float32) vmath.Quat {
	var value [4]float32
	b.channel.Sample(time, value[:])
	return vmath.QuatAt(value[:], 0).Normalize().Mul(b.aim)
}

func (b *eulerBaker) add(time float32, rotation vmath.Quat) {
	b.angles, b.rotation = nearestAngles(rotation, b.angles), rotation
	b.times, b.values = append(b.times, time), append(b.values, float32(b.angles[0]), float32(b.angles[1]), float32(b.angles[2]))
}

// reach adds keys up to a time, on frames where there are any.
func (b *eulerBaker) reach(time float32, rotation vmath.Quat, halvings int) {
	from := b.times[len(b.times)-1]
	middle, tolerance := from/2+time/2, withinFrameError
	if float64(time-from)*b.rate > 1.5 {
		middle, tolerance = float32(math.Round(float64(middle)*b.rate)/b.rate), fineError
	}
	if halvings > 0 && from < middle && middle < time {
		actual, share := b.at(middle), float64(middle-from)/float64(time-from)
		between := b.angles.Add(nearestAngles(rotation, b.angles).Sub(b.angles).Scale(share))
		if apart(actual, vmath.XYZ.Rotation(between)) > tolerance || tolerance == fineError && apart(b.rotation, rotation) > longestTurn {
			b.reach(middle, actual, halvings-1)
			b.reach(time, rotation, halvings-1)
			return
		}
	}
	b.add(time, rotation)
}

// apart returns about the angle between two rotations. It is exact for small ones.
func apart(a, b vmath.Quat) float64 { return math.Sqrt(8 * math.Abs(1-math.Abs(a.Dot(b)))) }
