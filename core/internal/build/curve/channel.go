package curve

import (
	"cmp"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// The errors that do not show.
const (
	MetresTolerance = 5e-6
	AngleTolerance  = 1e-4 // radians
	ScaleTolerance  = 2e-5
	WeightTolerance = 2e-4
)

const (
	usualFrameRate = 30
	// Sampling may read so many values of curves, and some more for each byte of the file.
	baseSampling    = 24 << 20
	samplingPerByte = 16
)

// NewBaker returns the baker for all the clips of a file. It samples at `fps` alone, which is the option;
// at 0, it samples at the file's own rate if that is known, and finer where needed.
func NewBaker(fps, fileRate float64, fileSize int) *Baker {
	return &Baker{Rate: cmp.Or(fps, fileRate, usualFrameRate), FixedRate: fps > 0, Budget: baseSampling + samplingPerByte*fileSize}
}

// EndClip reports what the budget did to the clip that was just baked.
func (b *Baker) EndClip(name string, log *diag.Log) error {
	if b.Budget < 0 {
		return diag.OverLimit("its animation needs more samples than the limit for a file of its size; export fewer or shorter takes, or set a lower %v",
			diag.Flag("fps"))
	}
	log.WarnAbout("clip-coarsened", b.Coarsened, name,
		"The take {} asks for too many samples, so some of its motion is less exact. Shorten it, or set a lower %v.", diag.Flag("fps"))
	b.Coarsened = 0
	return nil
}

// VectorSignal is the signal of a translation or a scale that depends on some curves.
func VectorSignal(curves []*Curve, tolerance float64, at func(time int64) vmath.Vec3) *Signal {
	return &Signal{Curves: curves, Tolerance: tolerance, At: func(time int64, value []float64) { *(*vmath.Vec3)(value) = at(time) }}
}

// RotationSignal is the signal of a rotation that depends on some curves, such as Euler angles. Curves of
// angles should be in degrees, which tells the baker what a slow turn is.
func RotationSignal(curves []*Curve, at func(time int64) vmath.Quat) *Signal {
	return &Signal{
		Curves: curves, IsRotation: true, Tolerance: AngleTolerance,
		At: func(time int64, value []float64) { *(*vmath.Quat)(value) = at(time) },
	}
}

// AddChannel bakes a signal into a channel for each of the nodes, unless it never leaves its value at rest.
func (b *Baker) AddChannel(clip *scene.Clip, path scene.Path, signal *Signal, rest []float64, nodes ...*scene.Node) {
	if len(signal.Curves) == 0 || len(nodes) == 0 || b.Budget < 0 {
		return
	}
	signal.Width = len(rest)
	keys := b.Bake(signal)
	if signal.staysAt(rest, keys.Values) {
		return
	}
	for i, node := range nodes {
		channel := &scene.Channel{Node: node, Path: path, Times: keys.Times, Values: keys.Values}
		if keys.Stepped {
			channel.Interpolation = scene.Step
		}
		if i > 0 {
			if b.Budget -= len(keys.Values); b.Budget < 0 {
				return
			}
			channel.Values = slices.Clone(keys.Values)
		}
		clip.Channels = append(clip.Channels, channel)
	}
}

func (s *Signal) staysAt(rest []float64, values []float32) bool {
	sign, tolerance := 1.0, s.Tolerance
	if s.IsRotation && len(values) > 0 {
		sign, tolerance = math.Copysign(1, vmath.QuatAt(values, 0).Dot(vmath.Quat(rest))), tolerance/2
	}
	for key := range slices.Chunk(values, len(rest)) {
		for i, value := range key {
			if math.Abs(sign*float64(value)-rest[i]) > tolerance+Precision*math.Abs(rest[i]) {
				return false
			}
		}
	}
	return true
}
