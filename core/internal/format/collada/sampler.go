package collada

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/curve"
	"github.com/meshferry/meshferry/core/internal/diag"
)

const codeKeysDropped diag.Code = "collada-keys-dropped"

// A sampler is keys that each have some values.
type sampler struct {
	times          []float64
	values         []float32
	width          int
	interpolations []string
	in, out        []float32 // for each value, a tangent as one number or as a time and a value
	before, after  curve.Extrapolation
}

// Collada 1.5 says how a curve goes on in the sampler, and Maya's exporters in the source of its times.
var extrapolations = map[string]curve.Extrapolation{
	"CYCLE": {Mode: curve.Repeat, Cycles: -1}, "CYCLE_RELATIVE": {Mode: curve.Accumulate, Cycles: -1},
	"OSCILLATE": {Mode: curve.Mirror, Cycles: -1}, "GRADIENT": {Mode: curve.KeepSlope}, "LINEAR": {Mode: curve.KeepSlope},
}

// readSampler returns nil for a channel without keys.
func (r *reader) readSampler(channel element) *sampler {
	animation := channel.Parent()
	e := r.near(animation, channel.Attr("source"), "sampler")
	if !e.Exists() {
		r.warnOfLink(channel.Attr("source"))
	}
	sourceOf := func(semantic string) source { return r.sourceOf(inputOf(e, semantic), animation) }
	floats := func(s source) []float32 { return valuesOf(r, s, make([]float32, 0, s.room())) }
	times, values := sourceOf("INPUT"), sourceOf("OUTPUT")
	s := &sampler{times: itemsOf(r, times, make([]float64, 0, times.room()), 1, 0)}
	if len(s.times) == 0 || values.array.Name() != "float_array" {
		return nil
	}
	s.values = floats(values)
	// Exporters do not all state the stride of a matrix.
	s.width = values.stride(1)
	if len(s.values) == 16*len(s.times) {
		s.width = 16
	}
	if s.times = s.times[:min(times.limit(len(s.times)), len(s.values)/s.width)]; len(s.times) == 0 {
		return nil
	}
	s.interpolations, s.in, s.out = r.words(sourceOf("INTERPOLATION")), floats(sourceOf("IN_TANGENT")), floats(sourceOf("OUT_TANGENT"))
	s.before = extrapolations[cmp.Or(e.Attr("pre_behavior"), times.Child("technique", "pre_infinity").Text())]
	s.after = extrapolations[cmp.Or(e.Attr("post_behavior"), times.Child("technique", "post_infinity").Text())]
	return s
}

func (s *sampler) varies() bool {
	end := len(s.times) * s.width
	return !slices.Equal(s.values[s.width:end], s.values[:end-s.width])
}

func (s *sampler) interpolation(key int) string {
	if len(s.interpolations) == 0 {
		return "LINEAR"
	}
	return s.interpolations[min(key, len(s.interpolations)-1)]
}

// curveOf makes the curve of one of the values.
func (r *reader) curveOf(s *sampler, place int, owner string) *curve.Curve {
	keys, count := make([]curve.Key, len(s.times)), len(s.times)*s.width
	for i := range keys {
		key := &keys[i]
		key.Point = curve.Point{Time: s.times[i], Value: float64(s.values[i*s.width+place])}
		switch kind := s.interpolation(i); {
		case kind == "STEP":
			key.Interpolation = curve.Hold
		case kind == "CARDINAL" || kind == "BSPLINE":
			key.Interpolation, key.Rule = curve.Cubic, curve.TCB{}
		case (kind == "BEZIER" || kind == "HERMITE") && min(len(s.in), len(s.out)) >= count:
			key.Interpolation = curve.Cubic
		}
		if min(len(s.in), len(s.out)) >= count {
			key.In, key.Out = s.handle(s.in, i, place, -1), s.handle(s.out, i, place, 1)
		}
	}
	return r.fromKeys(s, keys, owner)
}

// handle returns the Bézier handle on one side of a key. Older files give it no time, and mean a third of the way.
func (s *sampler) handle(tangents []float32, key, place, side int) curve.Point {
	at, neighbour := key*s.width+place, min(max(key+side, 0), len(s.times)-1)
	handle := curve.Point{Time: s.times[key] + (s.times[neighbour]-s.times[key])/3, Value: float64(tangents[at])}
	hasTime := len(tangents) >= 2*len(s.times)*s.width
	if hasTime {
		handle.Value = float64(tangents[2*at+1])
	}
	if s.interpolation(min(key, neighbour)) == "HERMITE" {
		if handle.Value = float64(s.values[at]) + float64(side)*handle.Value/3; hasTime {
			handle.Time = s.times[key] + float64(side)*float64(tangents[2*at])/3
		}
	} else if hasTime {
		handle.Time = float64(tangents[2*at])
	}
	return handle
}

func (r *reader) fromKeys(s *sampler, keys []curve.Key, owner string) *curve.Curve {
	c, dropped := curve.FromKeys(keys)
	r.log.WarnAbout(codeKeysDropped, dropped, owner, "Keys of {} are out of order or not numbers, and were left out. Export the animation again.")
	if c != nil {
		c.Before, c.After = s.before, s.after
	}
	return c
}

// A pose is a matrix key taken apart. Blending the numbers of two matrices would shrink what turns between them.
type pose struct {
	translation, scale vmath.Vec3
	rotation           vmath.Quat
	whole              vmath.Mat4
}

// A poseTrack is keys of whole matrices. Its curve counts the keys that have passed.
type poseTrack struct {
	passed *curve.Curve
	poses  []pose
}

func (r *reader) poseTrackOf(s *sampler, owner string) *poseTrack {
	t := &poseTrack{poses: make([]pose, len(s.times))}
	keys := make([]curve.Key, len(s.times))
	for i := range keys {
		p := &t.poses[i]
		p.whole = matrixOf(s.values[16*i:])
		p.translation, p.rotation, p.scale = p.whole.Decompose()
		if keys[i].Point = (curve.Point{Time: s.times[i], Value: float64(i)}); s.interpolation(i) == "STEP" {
			keys[i].Interpolation = curve.Hold
		}
	}
	if t.passed = r.fromKeys(s, keys, owner); t.passed == nil {
		return nil
	}
	return t
}

func (t *poseTrack) at(time int64) vmath.Mat4 {
	place := min(max(t.passed.At(time), 0), float64(len(t.poses)-1))
	from, share := &t.poses[int(place)], place-float64(int(place))
	if share == 0 {
		return from.whole
	}
	to := &t.poses[int(place)+1]
	between := func(a, b vmath.Vec3) vmath.Vec3 { return a.Add(b.Sub(a).Scale(share)) }
	return vmath.Compose(between(from.translation, to.translation), from.rotation.Slerp(to.rotation, share), between(from.scale, to.scale))
}
