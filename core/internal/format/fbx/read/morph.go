package read

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/blendshape"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/format/fbx/record"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const weightProperty = "DeformPercent"

// A shapeSet is the blend shapes of one form. Every shape is a morph target, in-between ones too.
type shapeSet struct {
	channels []shapeChannel
	names    []string      // of the targets
	holders  []*scene.Node // that show them
}

// A shapeChannel is one slider. As it moves, it blends between the two stops on either side.
type shapeChannel struct {
	*object.Object
	percent float64 // at rest
	stops   []stop  // in order, with one at 0 for the mesh as it is
}

type stop struct {
	percent float64
	target  int // -1 for none
}

// weigh sets the weight of every target from the percentage of each channel.
func (s *shapeSet) weigh(weights []float64, percentOf func(channel int) float64) {
	clear(weights)
	for i := range s.channels {
		stops, percent := s.channels[i].stops, percentOf(i)
		for len(stops) > 2 && percent > stops[1].percent {
			stops = stops[1:]
		}
		share := 1.0
		if span := stops[1].percent - stops[0].percent; span > 0 {
			share = (percent - stops[0].percent) / span
		}
		if stops[0].target >= 0 {
			weights[stops[0].target] = 1 - share
		}
		if stops[1].target >= 0 {
			weights[stops[1].target] = share
		}
	}
}

func (s *shapeSet) restWeights() []float64 {
	weights := make([]float64, len(s.names))
	s.weigh(weights, func(i int) float64 { return s.channels[i].percent })
	return weights
}

type partVertex struct{ part, vertex int32 }

type shapeReader struct {
	*reader
	*form
	set      shapeSet
	vertices multimap[partVertex] // of each control point
	moved    [][]movedVertex      // of each part, by the shape at hand
}

// A movedVertex is a vertex and the entry of a shape that moves it, in one number that sorts by vertex.
type movedVertex uint64

// readShapes gives a form its morph targets. It returns nil if there are none.
func (r *reader) readShapes(geometry *object.Object, f *form) *shapeSet {
	deformers := distinct(geometry.PartsOf("Deformer", "BlendShape"))
	if len(deformers) == 0 {
		return nil
	}
	s := &shapeReader{reader: r, form: f, moved: make([][]movedVertex, len(f.parts))}
	s.vertices = newMultimap(f.points, func(add func(int32, partVertex)) {
		for part := range f.parts {
			for vertex, point := range f.parts[part].Points {
				add(point, partVertex{int32(part), int32(vertex)})
			}
		}
	})
	for _, deformer := range deformers {
		for _, channel := range distinct(deformer.PartsOf("Deformer", "BlendShapeChannel")) {
			name := channel.Name
			if len(deformers) == 1 {
				name = strings.TrimPrefix(name, deformer.Name+".") // Maya puts that before the name that users know.
			}
			s.readChannel(channel, name)
		}
	}
	if len(s.set.names) == 0 {
		return nil
	}
	if r.allowance >= 0 {
		blendshape.TurnNormals(f.parts, func(faces int) bool { return r.afford(faces / 8) })
	}
	set := s.set
	for _, channel := range set.channels {
		r.channels[channel.Object] = append(r.channels[channel.Object], &set)
	}
	return &set
}

func (s *shapeReader) readChannel(o *object.Object, name string) {
	shapes := o.PartsOf("Geometry", "")
	if !s.afford(len(o.Parts)*(1+3*len(s.parts))) || len(shapes) == 0 {
		return
	}
	channel := shapeChannel{Object: o, stops: []stop{{0, -1}}}
	if channel.percent = o.Record.Child(weightProperty).Number(0); o.Properties().Find(weightProperty) != nil {
		channel.percent = o.Number(weightProperty, 0)
	}
	percents := record.Numbers[float64](o.Record.Child("FullWeights"))
	var mask []float64
	if s.isFromBlender() {
		mask, percents = percents, nil // It writes here how much of the shape each point gets.
	}
	for i, shape := range shapes {
		at := stop{100 * float64(i+1) / float64(len(shapes)), len(s.set.names)}
		if len(percents) == len(shapes) && percents[i] != 0 && vmath.Finite(percents[i]) {
			at.percent = percents[i]
		}
		channel.stops = append(channel.stops, at)
		if i == len(shapes)-1 {
			s.set.names = append(s.set.names, cmp.Or(name, shape.Name))
		} else {
			s.set.names = append(s.set.names, name+"@"+strconv.FormatFloat(at.percent, 'g', 4, 64))
		}
		s.addTarget(shape.Record, mask)
	}
	order.Stable(channel.stops, func(a, b stop) int { return cmp.Compare(a.percent, b.percent) })
	s.set.channels = append(s.set.channels, channel)
}

func (s *shapeReader) addTarget(shape record.Record, mask []float64) {
	if s.allowance < 0 {
		return
	}
	points := record.Numbers[int32](shape.Child("Indexes"))
	offsets, normals := record.Numbers[float32](shape.Child("Vertices")), record.Numbers[float32](shape.Child("Normals"))
	if points = points[:min(len(points), len(offsets)/3)]; !s.afford((len(offsets) + len(normals)) / 24) {
		points = nil
	}
	if len(normals) < 3*len(points) || !slices.ContainsFunc(normals, func(value float32) bool { return value != 0 }) {
		normals = nil
	}
	for i := 0; len(mask) == len(points) && i < len(mask); i++ {
		vmath.At(offsets, i).Scale(mask[i] / 100).Put(offsets[i*3:])
	}
	if s.baked != vmath.Identity {
		turnAll(offsets, s.baked)
		turn := s.baked.ForNormals()
		turnAll(normals, scaleMatrix(1/turn.Column(0).Length()).Mul(turn))
	}
	for entry, point := range points {
		vertices := s.vertices.at(point)
		if isZero(offsets, entry) && isZero(normals, entry) || !s.afford(len(vertices)/8) {
			continue
		}
		for _, v := range vertices {
			s.moved[v.part] = append(s.moved[v.part], movedVertex(v.vertex)<<32|movedVertex(entry))
		}
	}
	for i, part := range s.parts {
		slices.Sort(s.moved[i])
		moved := slices.CompactFunc(s.moved[i], func(a, b movedVertex) bool { return a>>32 == b>>32 })
		target := scene.Target{Vertices: make([]uint32, len(moved)), Positions: gather(offsets, moved)}
		for j, m := range moved {
			target.Vertices[j] = uint32(m >> 32)
		}
		if normals != nil && part.Geometry.Sets(scene.Normal) > 0 {
			target.Normals = gather(normals, moved)
		}
		part.Geometry.Targets, s.moved[i] = append(part.Geometry.Targets, target), moved[:0]
	}
}

func isZero(vectors []float32, i int) bool {
	return vectors == nil || vectors[i*3] == 0 && vectors[i*3+1] == 0 && vectors[i*3+2] == 0
}

func turnAll(vectors []float32, m vmath.Mat4) {
	for i := range len(vectors) / 3 {
		m.Direction(vmath.At(vectors, i)).Put(vectors[i*3:])
	}
}

func gather(vectors []float32, moved []movedVertex) []float32 {
	gathered := make([]float32, 3*len(moved))
	for i, m := range moved {
		*(*[3]float32)(gathered[i*3:]) = [3]float32(vectors[int(uint32(m))*3:])
	}
	return gathered
}
