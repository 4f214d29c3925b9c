package collada

import (
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/blendshape"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const codeMorphMismatch diag.Code = "collada-morph-mismatch"

// A morph is the targets of one shape.
type morph struct {
	source  element // of the weights, which channels address
	names   []string
	weights []float64
	holders []*scene.Node
}

func (r *reader) readMorph(e element, s *shape, base []float32) *morph {
	ids := r.words(r.sourceOf(inputOf(e.Child("targets"), "MORPH_TARGET"), e))
	weights := r.sourceOf(inputOf(e.Child("targets"), "MORPH_WEIGHT"), e)
	if len(ids) == 0 {
		return nil
	}
	m := &morph{source: weights.element, weights: plain.Pad(itemsOf[float64](r, weights, nil, 1, 0), len(ids), 0)[:len(ids)]}
	isRelative := strings.EqualFold(e.Attr("method"), "RELATIVE")
	kept := r.floats
	for _, id := range ids {
		geometry := r.byID(id, "geometry")
		r.read[geometry], r.floats = true, kept
		name := strings.Clone(id)
		if geometry.Exists() {
			name = nameOf(geometry)
		}
		m.names = append(m.names, name)
		offsets, origin := r.positionsOf(geometry.Child("mesh"))
		if len(offsets) != len(base) {
			offsets = nil
			r.log.WarnAbout(codeMorphMismatch, 1, name, "The morph target {} is missing, or has other vertices than its mesh, and has no effect. Export the model again.")
		}
		for i, value := range offsets {
			if isRelative {
				offsets[i] = value + float32(origin[i%3])
			} else {
				offsets[i] = value - base[i] + float32(origin[i%3]-s.origin[i%3])
			}
		}
		for _, p := range s.parts {
			if !r.afford(32 + len(p.Points)) {
				return nil
			}
			p.Geometry.Targets = append(p.Geometry.Targets, targetOf(offsets, p.Points))
		}
	}
	parts := make([]mesh.Part, len(s.parts))
	for i, p := range s.parts {
		parts[i] = p.Part
	}
	blendshape.TurnNormals(parts, r.afford)
	r.morphs = append(r.morphs, m)
	return m
}

// targetOf lists the vertices whose control points move.
func targetOf(offsets []float32, points []int32) (target scene.Target) {
	for vertex, point := range points {
		if int(point) < len(offsets)/3 && vmath.At(offsets, int(point)) != (vmath.Vec3{}) {
			target.Vertices = append(target.Vertices, uint32(vertex))
			target.Positions = append(target.Positions, offsets[3*point:][:3]...)
		}
	}
	return target
}
