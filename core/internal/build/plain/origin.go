package plain

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
)

const (
	// Far is the distance in metres from which the steps of a float32 are two millimetres or more.
	Far        = 1 << 14
	noticeable = 1e-4 // metres
	// Moving the origin moves the model's pivot, so it must make the rounding errors this much smaller.
	leastGain = 16
)

// Digits keeps what rounding to float32 takes from the positions of far vertices, such as those in map
// coordinates. It costs nothing while all are near. The zero value is ready for use.
type Digits struct {
	// Metres is the length of the positions' unit. 0 is taken as 1.
	Metres float64
	lost   []float32 // three for each vertex, up to the last far one
}

// Keep takes note of a vertex's position. Vertices come in order.
func (d *Digits) Keep(vertex int, x, y, z float64) {
	if x*x+y*y+z*z >= Far*Far {
		d.keep(vertex, x, y, z)
	}
}

func (d *Digits) keep(vertex int, x, y, z float64) {
	d.lost = Pad(d.lost[:min(len(d.lost), 3*vertex)], 3*vertex, 0)
	d.lost = append(Room(d.lost, 3), lostOf(x), lostOf(y), lostOf(z))
}

func lostOf(value float64) float32 {
	if lost := float32(value - float64(float32(value))); vmath.Finite(lost) {
		return lost
	}
	return 0
}

// Localize measures the rounded positions from a point among them, if that gives them their digits back, and
// returns the point. It belongs in the node that shows them.
func (d *Digits) Localize(positions []float32, log *diag.Log) (origin vmath.Vec3) {
	lost := d.lost[:min(len(d.lost), len(positions))]
	d.lost = nil
	metres := d.Metres
	if metres == 0 {
		metres = 1
	}
	for axis := range origin {
		origin[axis] = originOn(axis, positions, lost, noticeable/metres)
	}
	if origin == (vmath.Vec3{}) {
		return origin
	}
	for i, value := range positions {
		exact := float64(value) - origin[i%3]
		if i < len(lost) {
			exact += float64(lost[i])
		}
		positions[i] = float32(exact)
	}
	log.Note("local-origin", "The model lies far from the origin. To keep its precision, its vertices are "+
		"measured from (%.0f, %.0f, %.0f), where its node was placed.", origin[0], origin[1], origin[2])
	return origin
}

// originOn goes by the median of the vertices that lose digits, which no stray vertex can move.
func originOn(axis int, positions, lost []float32, noticeable float64) float64 {
	const samples = 1024
	var losers []float32
	before, seen, every := 0.0, 0, 1
	for i := axis; i < len(lost); i += 3 {
		loss := math.Abs(float64(lost[i]))
		if before += loss; loss <= noticeable {
			continue
		}
		if seen++; seen%every == 0 {
			if losers = append(losers, positions[i]); len(losers)%samples == 0 {
				every *= 2
			}
		}
	}
	if len(losers) == 0 {
		return 0
	}
	slices.Sort(losers)
	origin, after := math.Round(float64(losers[len(losers)/2])), 0.0
	for i := axis; i < len(positions); i += 3 {
		exact := float64(positions[i]) - origin
		if i < len(lost) {
			exact += float64(lost[i])
		}
		after += math.Abs(float64(lostOf(exact)))
	}
	if after*leastGain > before {
		return 0
	}
	return origin
}

// Localize rounds positions in metres to float32, measured from the point that it returns. That is zero
// unless they lie so far away that they would lose digits.
func Localize(exact []float64, log *diag.Log) ([]float32, vmath.Vec3) {
	return LocalizeIn(1, exact, log)
}

// LocalizeIn is Localize for positions whose unit has so many metres.
func LocalizeIn(metres float64, exact []float64, log *diag.Log) ([]float32, vmath.Vec3) {
	digits, positions := Digits{Metres: metres}, make([]float32, len(exact))
	for i, value := range exact {
		if positions[i] = float32(value); i%3 == 2 && vmath.Vec3(exact[i-2:]).Length()*metres >= Far {
			digits.keep(i/3, exact[i-2], exact[i-1], value)
		}
	}
	return positions, digits.Localize(positions, log)
}
