package object

import (
	"math"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/curve"
	"github.com/meshferry/meshferry/core/internal/format/fbx/record"
)

const (
	weightedLeaving  = 0x1000000
	weightedArriving = 0x2000000
	hasVelocity      = 0x10000000 | 0x20000000
	fullWeight       = 9999
	// From this version on, ASCII files write the bits of a key's data as whole numbers.
	firstWithKeyBits = 7200
)

// readRuns reads the styles of a 7.x curve's keys. Each has four floats, and the third is really two weights.
func (d *Document) readRuns(r record.Record) []curve.Run {
	flags := record.Numbers[int32](r.Child("KeyAttrFlags"))
	if len(flags) == 1 && flags[0]&KeyLinear != 0 {
		return nil
	}
	counts, data := record.Numbers[int32](r.Child("KeyAttrRefCount")), d.readKeyData(r.Child("KeyAttrDataFloat"))
	runs := make([]curve.Run, min(len(flags), len(counts), len(data)/4))
	for i := range runs {
		numbers := data[i*4:]
		style := keyStyle{flags: uint32(flags[i]), weights: unweighted}
		style.data = vmath.At(numbers, 0)
		packed := math.Float32bits(numbers[2])
		if style.flags&weightedLeaving != 0 {
			style.weights[0] = float64(packed&0xffff) / fullWeight
		}
		if style.flags&weightedArriving != 0 {
			style.weights[1] = float64(packed>>16) / fullWeight
		}
		if style.flags&hasVelocity != 0 {
			d.log.Warn("tangent-velocity", int(counts[i]), "Keys with a tangent velocity move as if they had none. Bake the animation before exporting.")
		}
		runs[i] = style.run(int(counts[i]))
	}
	return runs
}

func (d *Document) readKeyData(r record.Record) []float32 {
	if !r.IsASCII() || d.version < firstWithKeyBits {
		return record.Numbers[float32](r)
	}
	numbers := record.Numbers[float64](r)
	data := make([]float32, len(numbers))
	for i, number := range numbers {
		if data[i] = float32(number); number == math.Trunc(number) && math.Abs(number) <= math.MaxUint32 {
			data[i] = math.Float32frombits(uint32(int64(number)))
		}
	}
	return data
}

// readChannelTakes reads the takes of files before 7.0, which list channels under each object's name.
func (d *Document) readChannelTakes() {
	for r := range d.root.Child("Takes").All("Take") {
		layer := &Layer{Object: &Object{}}
		for animated := range r.Children() {
			if o := d.find(record.Value{Text: animated.Text()}); o != nil {
				layer.Tracks = d.channelTracks(o, animated, layer.Tracks)
			}
		}
		take := &Take{Name: strings.Clone(r.Text()), Layers: []*Layer{layer}}
		take.readSpan(r, 1)
		d.Takes = append(d.Takes, take)
	}
}

func (d *Document) channelTracks(o *Object, owner record.Record, tracks []*Track) []*Track {
	for channel := range owner.All("Channel") {
		if channel.Text() == "Transform" {
			tracks = d.channelTracks(o, channel, tracks)
			continue
		}
		var curves [3]*curve.Curve
		stated := vmath.One.Scale(math.NaN())
		curves[0], stated[0] = d.readKeys(channel), channel.Child("Default").Number(math.NaN())
		for part := range channel.All("Channel") {
			i := componentOf(part.Text())
			curves[i], stated[i] = d.readKeys(part), part.Child("Default").Number(math.NaN())
		}
		tracks = append(tracks, newTrack(Address{o, propertyOfChannel(channel.Text())}, curves, stated))
	}
	return tracks
}

// A keyList reads the keys of a channel. Each is a time, a value, and letters that say what numbers follow.
type keyList struct {
	values record.Values
	next   record.Value
}

func (k *keyList) take() record.Value {
	value := k.next
	k.next = k.values.Next()
	return value
}

// letter takes the next value if it is a letter, which older versions leave out in places.
func (k *keyList) letter() byte {
	if k.next.Kind != record.Text || k.next.Text == "" {
		return 0
	}
	return k.take().Text[0]
}

func (d *Document) readKeys(channel record.Record) *curve.Curve {
	list := keyList{values: channel.Child("Key").Values()}
	list.take()
	var times []int64
	var values []float32
	var runs []curve.Run
	var last keyStyle
	for list.next.Kind == record.Number {
		times, values = append(times, list.take().Int), append(values, float32(list.take().Float))
		if style := list.style(); len(runs) > 0 && last == style {
			runs[len(runs)-1].Count++
		} else {
			runs, last = append(runs, style.run(1)), style
		}
	}
	if list.next.Kind != record.None {
		d.log.Warn("unknown-key", 1, "An animation curve has a key of an unknown kind, and ends there. Export the file as FBX 2011 or later.")
	}
	return d.newCurve(channel, times, values, runs)
}

func (k *keyList) style() keyStyle {
	style := keyStyle{flags: KeyLinear, weights: unweighted}
	switch k.letter() {
	case 'C':
		if style.flags = KeyConstant; k.letter() == 'n' {
			style.flags |= keyConstantNext
		}
	case 'U':
		k.tangents(&style)
	}
	return style
}

func (k *keyList) tangents(style *keyStyle) {
	numbers := 2
	switch k.letter() {
	case 's', 'b':
		style.flags = KeyCubic | KeyUser
	case 't':
		style.flags, numbers = KeyCubic|keyTCB, 3
	case 'p':
		style.flags = KeyCubic | KeyAuto
	case 'q':
		style.flags = KeyCubic | KeyAuto | keyBroken
	default:
		style.flags, numbers = KeyCubic|KeyAuto|keyTimeIndependent|keyProgressive, 0
	}
	for i := range numbers {
		style.data[i] = k.take().Float
	}
	switch k.letter() {
	case 'a':
		style.weights = [2]float64{k.take().Float, k.take().Float}
	case 'r':
		style.weights[0] = k.take().Float
	case 'l':
		style.weights[1] = k.take().Float
	}
}
