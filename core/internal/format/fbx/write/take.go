package write

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	second         int64 = 46186158000 // ticks
	weightProperty       = "DeformPercent"
	// The frames of all usual rates lie on this grid.
	gridPerSecond = 1200
	// Later keys would overflow.
	lastSecond = 1e8

	constantKey, linearKey = 0x2, 0x4
	// The third of a key's four numbers holds the default weights of its two tangents.
	defaultWeights = 0x0D050D05
)

type take struct {
	clip  *scene.Clip
	name  string
	stop  int64
	layer int64
}

// ticksOf takes a time that is a frame's, as nearly as a float32 can be, for exactly that.
func ticksOf(time float32) int64 {
	seconds := min(float64(time), lastSecond)
	if step := math.Round(seconds * gridPerSecond); math.Abs(step/gridPerSecond-seconds) <= 1e-6+2e-7*seconds {
		return int64(step) * (second / gridPerSecond)
	}
	return int64(math.Round(seconds * float64(second)))
}

func (w *writer) planTakes() []*take {
	takes := make([]*take, len(w.scene.Clips))
	for i, clip := range w.scene.Clips {
		_, end := clip.Span()
		takes[i] = &take{clip: clip, name: w.claim("Take", clip.Name), stop: ticksOf(end)}
	}
	return takes
}

func (w *writer) take(t *take) {
	id := w.newID()
	record := w.object("AnimationStack", id, t.name, "AnimStack", "")
	properties := w.open("Properties70")
	for _, span := range []string{"Local", "Reference"} {
		w.time(span+"Start", 0)
		w.time(span+"Stop", t.stop)
	}
	w.userProperties(t.clip.Extras)
	w.close(properties)
	w.close(record)
	t.layer = w.newID()
	w.close(w.object("AnimationLayer", t.layer, "BaseLayer", "AnimLayer", ""))
	w.connect(t.layer, id, "")

	for _, channel := range t.clip.Channels {
		if m := w.modelOf[channel.Node]; m != nil {
			w.channel(t, channel, m)
		}
	}
}

// keys are the values of a channel as the file has them, several for each time.
type keys struct {
	times  []float32
	values []float32
	width  int
}

func sample(c *scene.Channel, times []float32, width int, factor float32) keys {
	k := keys{times, make([]float32, width*len(times)), width}
	for i, time := range times {
		c.Sample(time, k.values[i*width:][:width])
	}
	for i := range k.values {
		k.values[i] *= factor
	}
	return k
}

var axes = []string{"d|X", "d|Y", "d|Z"}

// channel writes linear keys, which are all that Blender reads. Stepped ones are marked so as well.
func (w *writer) channel(t *take, c *scene.Channel, m *model) {
	times := flatten.LinearTimes(c, w.rate)
	track := func(k keys, components []string, name string, owner int64, property string) {
		id := w.newID()
		record := w.object("AnimationCurveNode", id, name, "AnimCurveNode", "")
		properties := w.open("Properties70")
		for i, component := range components {
			w.factor(component, float64(k.values[i]))
		}
		w.close(properties)
		w.close(record)
		w.connect(id, t.layer, "")
		w.connect(id, owner, property)
		ticks := k.ticks()
		encoded := slices.Clone(w.pack('l', appendEach(w.items(8*len(ticks)), len(ticks), func(items []byte, i int) []byte {
			return le.AppendUint64(items, uint64(ticks[i]))
		})))
		for i, component := range components {
			w.connect(w.curve(k, i, encoded, c.Interpolation == scene.Step), id, component)
		}
	}
	switch c.Path {
	case scene.TranslationPath:
		track(sample(c, times, 3, perMetre), axes, "T", m.id, "Lcl Translation")
	case scene.RotationPath:
		track(eulerKeys(c, times, m, w.rate), axes, "R", m.id, "Lcl Rotation")
	case scene.ScalePath:
		track(sample(c, times, 3, 1), axes, "S", m.id, "Lcl Scaling")
	case scene.WeightsPath:
		all := sample(c, times, c.Node.TargetCount(), 100)
		for target, channel := range w.channels[c.Node] {
			track(all.changesOf(target), []string{"d|" + weightProperty}, weightProperty, channel, weightProperty)
		}
	}
}

// changesOf returns one component without the keys inside its level stretches. Most shapes of a face are at rest.
func (k keys) changesOf(component int) keys {
	own := keys{width: 1}
	at := func(key int) float32 { return k.values[key*k.width+component] }
	for key, time := range k.times {
		if key == 0 || key == len(k.times)-1 || at(key) != at(key-1) || at(key) != at(key+1) {
			own.times, own.values = append(own.times, time), append(own.values, at(key))
		}
	}
	return own
}

// ticks keeps keys apart that would land on one frame.
func (k keys) ticks() []int64 {
	ticks := make([]int64, len(k.times))
	for i, time := range k.times {
		if ticks[i] = ticksOf(time); i > 0 {
			ticks[i] = max(ticks[i], ticks[i-1]+1)
		}
	}
	return ticks
}

func (w *writer) curve(k keys, component int, ticks array, stepped bool) int64 {
	id, flags := w.newID(), uint32(linearKey)
	if stepped {
		flags = constantKey
	}
	record := w.object("AnimationCurve", id, "", "AnimCurve", "")
	w.leaf("Default", float64(k.values[component]))
	w.leaf("KeyVer", 4008)
	w.leaf("KeyTime", ticks)
	w.leaf("KeyValueFloat", w.pack('f', appendEach(w.items(4*len(k.times)), len(k.times), func(items []byte, key int) []byte {
		return le.AppendUint32(items, math.Float32bits(k.values[key*k.width+component]))
	})))
	w.ints("KeyAttrFlags", flags)
	w.leaf("KeyAttrDataFloat", w.pack('f', le.AppendUint64(le.AppendUint64(w.items(16), 0), defaultWeights)))
	w.ints("KeyAttrRefCount", uint32(len(k.times)))
	w.close(record)
	return id
}

// listTakes writes the summary from which importers offer a choice of takes.
func (w *writer) listTakes(takes []*take) {
	list := w.open("Takes")
	if len(takes) == 0 {
		w.leaf("Current", "")
	} else {
		w.leaf("Current", takes[0].name)
	}
	for _, t := range takes {
		entry := w.open("Take", t.name)
		w.leaf("FileName", "")
		w.leaf("LocalTime", int64(0), t.stop)
		w.leaf("ReferenceTime", int64(0), t.stop)
		w.close(entry)
	}
	w.close(list)
}
