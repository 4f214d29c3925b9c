package read

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/curve"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
)

// A blend is how an animation layer joins those below it.
type blend struct {
	isBase      bool
	weight      float64 // in percent
	weightTrack *object.Track
	adds        bool // as opposed to overriding
	// Without these, rotations and scales blend number by number, like translations.
	turnsWhole, multipliesScale bool
}

type layeredTrack struct {
	*object.Track
	blend *blend
}

// A trackStack is the tracks of one property, the lowest layer first.
type trackStack []layeredTrack

// A takeTracks is what one take animates, in the order that the file first mentions it.
type takeTracks struct {
	addresses []object.Address
	stacks    map[object.Address]trackStack
}

func (r *reader) eachTrack(property string, visit func(*object.Track)) {
	for _, take := range r.Takes {
		for _, layer := range take.Layers {
			for _, track := range layer.Tracks {
				if track.Property == property {
					visit(track)
				}
			}
		}
	}
}

func tracksOf(take *object.Take) takeTracks {
	t := takeTracks{stacks: map[object.Address]trackStack{}}
	blends := map[*object.Object]*blend{}
	solo := false
	for _, layer := range take.Layers {
		solo = solo || layer.Is("Solo")
	}
	for i, layer := range take.Layers {
		if layer.Is("Mute") || solo && i > 0 && !layer.Is("Solo") {
			continue
		}
		b := &blend{isBase: true, weight: 100}
		if i > 0 {
			*b = blend{
				weight: layer.Number("Weight", 100), adds: !layer.Is("BlendMode"),
				turnsWhole: !layer.Is("RotationAccumulationMode"), multipliesScale: !layer.Is("ScaleAccumulationMode"),
			}
			blends[layer.Object] = b
		}
		for _, track := range layer.Tracks {
			if t.stacks[track.Address] == nil {
				t.addresses = append(t.addresses, track.Address)
			}
			t.stacks[track.Address] = append(t.stacks[track.Address], layeredTrack{track, b})
		}
	}
	for _, address := range t.addresses {
		if b := blends[address.Object]; b != nil && address.Property == "Weight" {
			b.weightTrack = t.stacks[address][0].Track
		}
	}
	return t
}

// isSimple tells whether one track alone gives the value.
func (s trackStack) isSimple() bool { return len(s) == 1 && s[0].blend.isBase }

// appendCurves appends the curves that the property depends on, a nil for each that is missing.
func (s trackStack) appendCurves(curves []*curve.Curve) []*curve.Curve {
	for _, track := range s {
		if curves = append(curves, track.Curves[:]...); track.blend.weightTrack != nil {
			curves = append(curves, track.blend.weightTrack.Curves[0])
		}
	}
	return curves
}

// at blends the layers over the value at rest. Any term but rotation and scaling blends number by number.
func (s trackStack) at(time int64, value vmath.Vec3, which term, order vmath.EulerOrder) vmath.Vec3 {
	for _, track := range s {
		b, layer := track.blend, track.At(time)
		weight := b.weight / 100
		if b.weightTrack != nil {
			weight = b.weightTrack.At(time)[0] / 100
		}
		switch weight = min(weight, 1); {
		case weight <= 0:
		case !b.adds && weight == 1:
			value = layer
		case which == rotation && b.turnsWhole:
			below, above := order.Rotation(value), order.Rotation(layer)
			if b.adds {
				above = below.Mul(above)
			}
			value = order.Angles(below.Slerp(above, weight))
		case which == scaling && b.multipliesScale:
			if !b.adds {
				value = power(value, 1-weight)
			}
			value = value.Mul(power(layer, weight))
		case b.adds:
			value = value.Add(layer.Scale(weight))
		default:
			value = value.Add(layer.Sub(value).Scale(weight))
		}
	}
	return value
}

func power(scale vmath.Vec3, exponent float64) vmath.Vec3 {
	for i, factor := range scale {
		// Rounding hides the last bit, in which processors differ.
		scale[i] = math.Copysign(float64(float32(math.Pow(math.Abs(factor), exponent))), factor)
	}
	return scale
}
