package read

import (
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/build/modifier"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// shapeKeys are the morph targets of a mesh.
type shapeKeys struct {
	key      sdna.Struct
	shapes   []shapeKey
	bindings []binding
}

type shapeKey struct {
	name             string
	value, low, high float64
}

func (s *shapeKey) clamp(value float64) float64 {
	if s.low >= s.high {
		return value
	}
	return max(s.low, min(value, s.high))
}

// readShapes takes each key as an offset from the one that it is relative to, so that the offsets add up as in glTF.
func (r *reader) readShapes(c *cage, key sdna.Struct, name string) {
	const relative, muted = 1, 1
	blocks := key.List("block")
	if len(blocks) == 0 || !r.afford(float64(len(blocks))*float64(2*len(c.Positions)), name) {
		return
	}
	isRelative, positions := key.Int("type") == relative, make([][]float32, len(blocks))
	for i, block := range blocks {
		if positions[i] = c.Positions; block.Int("totelem") == c.PointCount() {
			positions[i] = either(block.Array("data").Plain(sdna.Float, 3, c.PointCount()).Floats(), func() []float32 { return c.Positions })
		}
	}
	if c.Positions = positions[0]; len(blocks) == 1 {
		return
	}
	if !isRelative {
		r.log.WarnAbout(shapesApproximated, 1, name,
			"The absolute shape keys of {} became morph targets that all start from the first, without their timing. In Blender, make them Relative.")
	}
	c.shapes = &shapeKeys{key: key, bindings: r.bindingsOf(key)}
	playing := r.playingAtStart(key)
	for i, block := range blocks[1:] {
		from, shape := positions[0], shapeKey{name: block.Text("name"), low: block.Float("slidermin"), high: block.Float("slidermax")}
		if at := block.Int("relative"); isRelative && at >= 0 && at < len(blocks) {
			from, shape.value = positions[at], block.Float("curval")
		}
		for _, p := range playing {
			if curve := r.takeOf(p.binding).shapes[shape.name]; curve != nil {
				shape.value = shape.clamp(curve.At(p.time))
			}
		}
		if block.Flag("flag", muted) {
			continue
		}
		offsets, mask := make([]float32, len(from)), modifier.Group{Name: block.Text("vgroup")}.Weights(c.Mesh)
		for j, value := range positions[i+1] {
			if offsets[j] = value - from[j]; mask != nil {
				offsets[j] *= mask[j/3]
			}
		}
		c.Shapes, c.shapes.shapes = append(c.Shapes, offsets), append(c.shapes.shapes, shape)
	}
}

func addTargets(out *scene.Mesh, c *cage, parts []mesh.Part) {
	for i, offsets := range c.Shapes {
		out.TargetNames, out.Weights = append(out.TargetNames, c.shapes.shapes[i].name), append(out.Weights, float32(c.shapes.shapes[i].value))
		for _, part := range parts {
			var target scene.Target
			for vertex, point := range part.Points {
				if offset := offsets[3*point:][:3]; offset[0] != 0 || offset[1] != 0 || offset[2] != 0 {
					target.Vertices, target.Positions = append(target.Vertices, uint32(vertex)), append(target.Positions, offset...)
				}
			}
			part.Geometry.Targets = append(part.Geometry.Targets, target)
		}
	}
}
