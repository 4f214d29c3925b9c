package object

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/curve"
	"github.com/meshferry/meshferry/core/internal/format/fbx/record"
)

// Take is one animation. Start and Stop are in ticks, and equal when the file does not give them.
type Take struct {
	Name        string
	Start, Stop int64
	Layers      []*Layer // the lowest first
}

// Curves lists the curves of all layers.
func (t *Take) Curves() []*curve.Curve {
	var curves []*curve.Curve
	for _, layer := range t.Layers {
		for _, track := range layer.Tracks {
			curves = append(curves, track.Curves[:]...)
		}
	}
	return slices.DeleteFunc(curves, func(c *curve.Curve) bool { return c == nil })
}

// Layer is a set of tracks, with the properties that say how it blends with those below.
type Layer struct {
	*Object
	Tracks []*Track
}

// Address is one property of one object.
type Address struct {
	Object   *Object
	Property string
}

// Track animates a property. A component without a curve has its default.
type Track struct {
	Address
	Curves   [3]*curve.Curve
	Defaults vmath.Vec3
}

// At returns the track's value at a time.
func (t *Track) At(time int64) vmath.Vec3 {
	value := t.Defaults
	for i := range t.Curves {
		if c := t.Curves[i]; c != nil {
			value[i] = c.At(time)
		}
	}
	return value
}

// The frame rates of the time modes. Mode 14 is a custom rate.
var frameRates = [...]float64{
	1: 120, 100, 60, 50, 48, 30, 30, 30000.0 / 1001, 30000.0 / 1001, 25, 24, 1000, 24000.0 / 1001, 0, 96, 72, 60000.0 / 1001, 120000.0 / 1001,
}

// FrameRate returns the frames per second that the file states, or 0.
func (d *Document) FrameRate() float64 {
	if mode := d.Settings.Number("TimeMode", 0); mode >= 0 && mode < float64(len(frameRates)) && frameRates[int(mode)] > 0 {
		return frameRates[int(mode)]
	}
	rate := d.Settings.Number("CustomFrameRate", 0)
	for _, section := range []record.Record{d.root, d.root.Child("Version5")} {
		if stated := section.Child("Settings").Child("FrameRate"); rate <= 0 {
			rate, _ = textscan.Float([]byte(stated.Text()), 0)
		}
	}
	if !(rate >= 1 && rate <= 1000) {
		return 0
	}
	return rate
}

// ticksPerUnit converts the file's times. From 7.7 on, a file may count 141,120,000 to the second.
func (d *Document) ticksPerUnit() float64 {
	const classicDefinition, newerSecond = 127, 141120000
	definition := d.root.Child("FBXHeaderExtension").Child("OtherFlags").Child("TCDefinition")
	if definition.Number(classicDefinition) != classicDefinition {
		return float64(curve.Second) / newerSecond
	}
	return 1
}

func ticks(time float64) int64 {
	if !vmath.Finite(time) {
		return 0
	}
	return int64(math.Round(min(max(time, -float64(curve.MaxTime)), float64(curve.MaxTime))))
}

// A stackReader reads the takes of 7.x: stacks of layers of curve nodes of curves.
type stackReader struct {
	*Document
	unit   float64
	curves map[*Object]*curve.Curve
	used   map[*Object]bool

	lastList  record.Record
	lastTimes []int64
}

func (d *Document) readStacks() {
	r := stackReader{Document: d, unit: d.ticksPerUnit(), curves: map[*Object]*curve.Curve{}, used: map[*Object]bool{}}
	summaries := map[string]record.Record{}
	for summary := range d.root.Child("Takes").All("Take") {
		summaries[summary.Text()] = summary
	}
	for _, stack := range d.Objects {
		if stack.Class != "AnimationStack" {
			continue
		}
		take := &Take{Name: stack.Name}
		take.Start, take.Stop = ticks(stack.Number("LocalStart", 0)*r.unit), ticks(stack.Number("LocalStop", 0)*r.unit)
		if take.Stop <= take.Start {
			take.readSpan(summaries[stack.Name], r.unit)
		}
		for _, layer := range stack.PartsOf("AnimationLayer", "") {
			if r.claim(layer) {
				take.Layers = append(take.Layers, r.layer(layer))
			}
		}
		d.Takes = append(d.Takes, take)
	}
}

func (t *Take) readSpan(r record.Record, unit float64) {
	for _, name := range []string{"LocalTime", "ReferenceTime"} {
		if span := record.Numbers[float64](r.Child(name)); t.Stop <= t.Start && len(span) == 2 {
			t.Start, t.Stop = ticks(span[0]*unit), ticks(span[1]*unit)
		}
	}
}

// claim tells whether a layer or curve node is met for the first time. Each has one owner, and honouring
// more would let a small file ask for very many tracks.
func (r *stackReader) claim(o *Object) bool {
	unused := !r.used[o]
	r.used[o] = true
	return unused
}

func (r *stackReader) layer(o *Object) *Layer {
	layer := &Layer{Object: o}
	for _, node := range o.PartsOf("AnimationCurveNode", "") {
		if r.claim(node) {
			layer.Tracks = r.appendTracks(layer.Tracks, node)
		}
	}
	return layer
}

// componentOf returns which component a curve node's "d|X" or "d|DeformPercent" is.
func componentOf(property string) int {
	switch strings.TrimPrefix(property, "d|") {
	case "Y":
		return 1
	case "Z":
		return 2
	}
	return 0
}

func (r *stackReader) appendTracks(tracks []*Track, node *Object) []*Track {
	var curves [3]*curve.Curve
	for _, link := range node.Parts {
		if link.Class == "AnimationCurve" {
			curves[componentOf(link.Property)] = r.curve(link.Object)
		}
	}
	stated := vmath.One.Scale(math.NaN())
	for _, p := range node.Properties() {
		if p.Count > 0 && strings.HasPrefix(p.Name, "d|") {
			stated[componentOf(p.Name)] = p.Numbers[0]
		}
	}
	for _, owner := range node.Owners {
		if owner.Property != "" {
			tracks = append(tracks, newTrack(Address{owner.Object, owner.Property}, curves, stated))
		}
	}
	return tracks
}

// newTrack takes the defaults that are not stated from the property itself.
func newTrack(address Address, curves [3]*curve.Curve, stated vmath.Vec3) *Track {
	var neutral vmath.Vec3
	if address.Property == "Lcl Scaling" {
		neutral = vmath.One
	}
	track := &Track{address, curves, address.Object.Vector(address.Property, neutral)}
	for i, value := range stated {
		if vmath.Finite(value) {
			track.Defaults[i] = value
		}
	}
	return track
}

func (r *stackReader) curve(o *Object) *curve.Curve {
	c, known := r.curves[o]
	if !known {
		times, values := r.keyTimes(o.Record.Child("KeyTime")), record.Numbers[float32](o.Record.Child("KeyValueFloat"))
		c = r.newCurve(o.Record, times, values, r.readRuns(o.Record))
		r.curves[o] = c
	}
	return c
}

// keyTimes decodes only once the times that curve after curve of a baked take repeats.
func (r *stackReader) keyTimes(list record.Record) []int64 {
	if !bytes.Equal(list.Raw(), r.lastList.Raw()) {
		r.lastList, r.lastTimes = list, record.Numbers[int64](list)
		for i := 0; r.unit != 1 && i < len(r.lastTimes); i++ {
			r.lastTimes[i] = ticks(float64(r.lastTimes[i]) * r.unit)
		}
	}
	return r.lastTimes
}

func (d *Document) newCurve(r record.Record, times []int64, values []float32, runs []curve.Run) *curve.Curve {
	c, dropped := curve.New(times, values, runs)
	d.log.Warn("bad-key", dropped, "Dropped animation keys that are out of order or not numbers. Export the animation again.")
	if c != nil {
		c.Before, c.After = readExtrapolation(r.Child("Pre-Extrapolation")), readExtrapolation(r.Child("Post-Extrapolation"))
	}
	return c
}

var extrapolations = map[byte]curve.Mode{'R': curve.Repeat, 'M': curve.Mirror, 'A': curve.Accumulate, 'K': curve.KeepSlope}

func readExtrapolation(r record.Record) curve.Extrapolation {
	mode := r.Child("Type").Text()
	if mode == "" {
		return curve.Extrapolation{}
	}
	// For ever is the largest unsigned number, which binary files store as -1.
	cycles := r.Child("Repetition").Number(-1)
	if !(cycles >= 0 && cycles < math.MaxInt32) {
		cycles = -1
	}
	return curve.Extrapolation{Mode: extrapolations[mode[0]], Cycles: int64(cycles)}
}
