package threeds

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/curve"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	framesPerSecond = 30
	trackHeaderSize = 14
	repeatFlag      = 0x2 // with 0x1, the track also joins its ends
)

type track struct {
	keys    []key
	repeats bool
}

// A key has a vector, or an axis and the angle by which it turns on from the key before.
type key struct {
	seconds float64
	shape   curve.TCB
	vector  vmath.Vec3
	angle   float64
}

func readTrackHeader(c *chunk) (flags int, keys uint32) {
	flags = c.uint16()
	c.take(8) // unused
	return flags, c.uint32()
}

func readTrack(c *chunk) track {
	flags, count := readTrackHeader(c)
	t := track{repeats: flags&repeatFlag != 0}
	for ; count > 0 && *c.fault == nil; count-- {
		k := key{seconds: float64(int32(c.uint32())) / framesPerSecond}
		var easeTo, easeFrom float64
		present := c.uint16()
		for bit, field := range []*float64{&k.shape.Tension, &k.shape.Continuity, &k.shape.Bias, &easeTo, &easeFrom} {
			if present&(1<<bit) != 0 {
				*field = c.float()
			}
		}
		if c.id == rotationTrackChunk {
			k.angle = c.float()
		}
		k.vector = c.vector()
		t.keys = append(t.keys, k)
	}
	return t
}

func (t *track) first(fallback vmath.Vec3) vmath.Vec3 {
	if len(t.keys) == 0 {
		return fallback
	}
	return t.keys[0].vector
}

// turn returns a share of a key's rotation. Its angle counts clockwise.
func (k *key) turn(share float64) vmath.Quat {
	if axis := k.vector.Normalize(); axis != (vmath.Vec3{}) {
		return vmath.AxisAngle(axis, -k.angle*share)
	}
	return vmath.NoRotation
}

// curveOf makes a curve of one value of each key, or returns nil if the track does not move.
func (t *track) curveOf(interpolation curve.Interpolation, value func(key int) float64) *curve.Curve {
	if len(t.keys) < 2 {
		return nil
	}
	keys := make([]curve.Key, len(t.keys))
	for i, k := range t.keys {
		keys[i] = curve.Key{Point: curve.Point{Time: k.seconds, Value: value(i)}, Interpolation: interpolation, Rule: k.shape}
	}
	c, _ := curve.FromKeys(keys)
	if c != nil && t.repeats {
		c.After = curve.Extrapolation{Mode: curve.Repeat, Cycles: -1}
	}
	return c
}

func isNil(c *curve.Curve) bool { return c == nil }

func (t *track) vectorSignal(tolerance float64) *curve.Signal {
	triple := &curve.Triple{}
	for axis := range triple.Curves {
		triple.Curves[axis] = t.curveOf(curve.Cubic, func(key int) float64 { return t.keys[key].vector[axis] })
	}
	return curve.VectorSignal(slices.DeleteFunc(slices.Clone(triple.Curves[:]), isNil), tolerance, triple.At)
}

// rotationSignal turns evenly from key to key, by however many turns they say. Its curve counts the keys.
func (t *track) rotationSignal() *curve.Signal {
	passed := t.curveOf(curve.Linear, func(key int) float64 { return float64(key) })
	if passed == nil {
		return &curve.Signal{}
	}
	reached := []vmath.Quat{t.keys[0].turn(1)}
	for i := range t.keys[1:] {
		reached = append(reached, t.keys[i+1].turn(1).Mul(reached[i]))
	}
	return curve.RotationSignal([]*curve.Curve{passed}, func(time int64) vmath.Quat {
		place := passed.At(time)
		last := min(int(place), len(t.keys)-2)
		return t.keys[last+1].turn(place - float64(last)).Mul(reached[last])
	})
}

// addClip bakes the tracks of the objects into one clip.
func (r *reader) addClip(s *scene.Scene, fps float64, fileSize int) error {
	signals := map[*node][3]*curve.Signal{}
	var curves []*curve.Curve
	for _, n := range r.nodes {
		moves := max(len(n.position.keys), len(n.rotation.keys), len(n.scale.keys)) > 1
		if n.hasOtherMotion || moves && !n.isObject {
			r.log.WarnAbout(codeTrackDropped, 1, n.name(), "Only the transforms of objects are animated, so the camera, light, morph or visibility keys of {} were left out.")
		}
		if moves && n.isObject {
			own := [3]*curve.Signal{n.position.vectorSignal(curve.MetresTolerance), n.rotation.rotationSignal(), n.scale.vectorSignal(curve.ScaleTolerance)}
			signals[n], curves = own, append(curves, slices.Concat(own[0].Curves, own[1].Curves, own[2].Curves)...)
		}
	}
	clip, baker := &scene.Clip{Name: s.Name}, curve.NewBaker(fps, framesPerSecond, fileSize)
	baker.Start, baker.Stop = curve.Span(curves)
	for _, n := range r.nodes {
		if own, moves := signals[n]; moves {
			baker.AddChannel(clip, scene.TranslationPath, own[0], n.out.Translation[:], n.out)
			baker.AddChannel(clip, scene.RotationPath, own[1], n.out.Rotation[:], n.out)
			baker.AddChannel(clip, scene.ScalePath, own[2], n.out.Scale[:], n.out)
		}
	}
	if len(clip.Channels) > 0 {
		s.Clips = append(s.Clips, clip)
	}
	return baker.EndClip(clip.Name, r.log)
}
