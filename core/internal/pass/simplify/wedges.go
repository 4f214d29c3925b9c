package simplify

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// Every error is turned into a length. A normal or a colour that is off by 1 counts as this share of an edge of
// the result; UVs count by how far the texture slides over the surface.
const (
	normalWeight = 0.6
	colorWeight  = 0.6
	slideWeight  = 0.8
)

// The normal has the first channels of a wedge.
const normalChannels = 3

func (sh *sheet) channelCount() int {
	count := normalChannels
	for _, stream := range sh.Streams {
		if stream.Semantic == scene.TexCoord || stream.Semantic == scene.Color {
			count += stream.Width
		}
	}
	if sh.moves() {
		count += 3 * trialPoses
	}
	return count
}

// area is in square metres.
func (sh *sheet) area() (sum float64) {
	positions, space := sh.Values(scene.Position, 0), &sh.part.space
	for triangle := range slices.Chunk(sh.Indices, 3) {
		a, b, c := corners(positions, triangle)
		sum += space.apply(b.sub(a)).cross(space.apply(c.sub(a))).length()
	}
	return sum / 2
}

// edgeLength is about the length of an edge of the simplified part, in metres.
func (p *part) edgeLength(ratio float64) float64 {
	area, triangles := 0.0, 0
	for _, sh := range p.sheets {
		sh.extent = sh.area()
		area, triangles = area+sh.extent, triangles+len(sh.Indices)/3
	}
	return math.Sqrt(2 * area / max(float64(triangles)*ratio, 1))
}

// textureSide is how many metres of the surface one unit of a UV set covers. A set that picks colours from
// a palette covers next to no area, and counts as if it were spread over the whole texture.
func (sh *sheet) textureSide(uvs []float32) float64 {
	var covered float64
	for triangle := range slices.Chunk(sh.Indices, 3) {
		var at [3]vec
		for k, vertex := range triangle {
			at[k] = vec{x: float64(uvs[2*vertex]), y: float64(uvs[2*vertex+1])}
		}
		covered += math.Abs(facing(at[0], at[1], at[2]).z)
	}
	return math.Sqrt(sh.extent / max(covered/2, 0.01))
}

// A describer tells the vertices of a sheet apart, and gives them their channels.
type describer struct {
	*sheet
	scales  []float64 // by stream; 0 for one without channels
	travels [][trialPoses]vec
	unit    float64
	// morphedShading sums up how morphs turn each normal.
	morphedShading []float64
}

func (s *surface) describe(sh *sheet) *describer {
	d := &describer{sheet: sh, scales: make([]float64, len(sh.Streams)), unit: s.unit}
	sh.uvScales = make([]float64, normalChannels)
	for i, stream := range sh.Streams {
		switch stream.Semantic {
		case scene.TexCoord:
			d.scales[i] = slideWeight * sh.textureSide(stream.Values) / s.unit
			sh.uvScales = append(sh.uvScales, d.scales[i], d.scales[i])
		case scene.Color:
			d.scales[i] = colorWeight * sh.part.spacing
			sh.uvScales = append(sh.uvScales, make([]float64, stream.Width)...)
		case scene.Normal:
			d.scales[i] = normalWeight * sh.part.spacing
		}
	}
	if sh.moves() {
		d.travels, d.morphedShading = sh.travels(), make([]float64, sh.VertexCount())
	}
	for t, target := range sh.Targets {
		for i, offset := range target.Normals {
			d.morphedShading[target.Vertices[i/3]] += mul(float64(offset), scatter(3*t+i%3))
		}
	}
	return d
}

// appendKind appends what must not be mixed across a seam.
func (d *describer) appendKind(key []int32, vertex int) []int32 {
	for i := range d.Streams {
		stream := &d.Streams[i]
		values := stream.Values[vertex*stream.Width:][:stream.Width]
		switch stream.Semantic {
		case scene.TexCoord, scene.Color:
			for _, value := range values {
				key = append(key, rounded(float64(value), 1<<15))
			}
		case scene.Tangent:
			key = append(key, int32(values[3]))
		case scene.Custom:
			for _, value := range values {
				key = append(key, int32(math.Float32bits(value)))
			}
		}
	}
	for pose := 0; pose < trialPoses && d.travels != nil; pose++ {
		key = appendRounded(key, d.travels[vertex][pose], 1e4/d.unit/max(d.part.size, 1e-9))
	}
	return key
}

func (d *describer) appendShading(key []int32, vertex int) []int32 {
	for i := 0; i < len(d.Streams) && !d.faceted; i++ {
		if stream := &d.Streams[i]; stream.Semantic == scene.Normal || stream.Semantic == scene.Tangent {
			key = appendRounded(key, vecAt(stream.Values[vertex*stream.Width:], 0), 256)
		}
	}
	if d.morphedShading != nil {
		key = append(key, rounded(d.morphedShading[vertex], 256))
	}
	return key
}

func (d *describer) fill(channels []channel, vertex int) {
	next := normalChannels
	for i, scale := range d.scales {
		stream := &d.Streams[i]
		first := next
		if stream.Semantic == scene.TexCoord || stream.Semantic == scene.Color {
			next += stream.Width
		} else if first = 0; stream.Semantic != scene.Normal || d.faceted {
			continue
		}
		for k, value := range stream.Values[vertex*stream.Width:][:stream.Width] {
			channels[first+k].value = float32(scale * float64(value))
		}
	}
	for pose := 0; pose < trialPoses && d.travels != nil; pose++ {
		travel, c := d.travels[vertex][pose].times(1/d.unit), channels[next+3*pose:]
		c[0].value, c[1].value, c[2].value = float32(travel.x), float32(travel.y), float32(travel.z)
	}
}

// addWedges returns the wedge of every vertex of a sheet.
func (s *surface) addWedges(index int32, pointOf []int32) []int32 {
	d := s.describe(s.sheets[index])
	kinds, wedges := newNumbering(len(pointOf)), newNumbering(len(pointOf))
	first, wedgeOf, kindOf := int32(len(s.wedges)), make([]int32, len(pointOf)), make([]int32, len(pointOf))
	var key []int32
	for vertex, p := range pointOf {
		key = d.appendKind(append(key[:0], p), vertex)
		kindOf[vertex], _ = kinds.number(key)
		key = d.appendShading(append(key[:0], kindOf[vertex]), vertex)
		number, _ := wedges.number(key)
		wedgeOf[vertex] = first + number
	}
	s.wedges = slices.Grow(s.wedges, int(wedges.count))
	s.channels = append(s.channels, make([]channel, int(wedges.count)*s.width)...)
	for vertex, w := range wedgeOf {
		if int(w) == len(s.wedges) {
			s.wedges = append(s.wedges, wedge{sheet: index, kind: first + kindOf[vertex], shading: int32(vertex), body: int32(vertex)})
			d.fill(s.channelsOf(w), vertex)
		}
	}
	return wedgeOf
}
