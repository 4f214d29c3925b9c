package infer

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// findTopology returns the topology that was asked for, or else the one that the rows suggest.
func (m *mapping) findTopology() *topology {
	if i := slices.IndexFunc(topologies, func(t *topology) bool { return t.name == m.options.Topology }); i >= 0 {
		return topologies[i]
	}
	place := m.place.attribute
	if m.place.unprojected {
		place = place.part(spatialPart(place))
	}
	m.layout.textured = m.likelyUV() != nil
	v := m.layout.judge(newTrace(m.sample, place, m.attributes))
	m.log.Guess("topology", "topology", v.name, "The rows were read as %v, because %v.", v.noun, v.because)
	if v.strength == 0 && len(m.rows) > fewRows {
		m.log.Warn("unsure-topology", 1, "The rows give little sign of how they join, and were read as %v. If the model looks wrong, set %v to what RenderDoc's Pipeline State shows.",
			v.noun, diag.Flag("topology"))
	}
	return v.topology
}

// assemble returns the positions and the primitives that join them.
func (m *mapping) assemble() (*scene.Geometry, error) {
	kind, positions := m.findTopology(), m.positions()
	g, err := m.join(kind, positions)
	if err == nil && kind.mode == scene.Triangles {
		m.faces = sampleFaces(g.Indices, positions)
	}
	return g, err
}

func (m *mapping) join(kind *topology, positions []float32) (*scene.Geometry, error) {
	g := &scene.Geometry{Mode: kind.mode, Streams: []scene.Stream{{Semantic: scene.Position, Width: 3, Values: positions}}}
	unused := 0
	for i, run := range m.layout.runs {
		joined := kind.join(run)
		unused += max(len(run)-len(joined), 0)
		if i == 0 {
			g.Indices = slices.Clip(joined)
		} else {
			g.Indices = append(g.Indices, joined...)
		}
	}
	if kind == triangleStrip {
		dropPrimitives(g, func(corners []uint32) bool {
			a, b, c := vmath.At(positions, int(corners[0])), vmath.At(positions, int(corners[1])), vmath.At(positions, int(corners[2]))
			return a == b || b == c || c == a
		})
	} else {
		m.log.Warn("leftover-rows", unused, "Rows that are too few to finish a triangle or line of %v were left out. Either %s is cut off, or it needs another %v.",
			kind.noun, diag.File(m.path), diag.Flag("topology"))
	}
	if !allFinite(positions) {
		dropped := dropPrimitives(g, func(corners []uint32) bool {
			return slices.ContainsFunc(corners, func(v uint32) bool { return !finiteBlock(positions[3*int(v):][:3]) })
		})
		m.log.Warn("non-finite-position", dropped, "Where %s is missing, NaN or infinite, the triangles, lines or points that use it were left out. Shaders often hide geometry that way.", m.place.name)
	}
	if len(g.Indices) == 0 {
		return nil, diag.Errorf(diag.CodeEmpty, "read as %v, its %d rows leave nothing to show; unless the file is cut off, try another %v or %v",
			kind.noun, len(m.rows), diag.Flag("topology"), diag.Flag("column", "position=NAME"))
	}
	return g, nil
}

func dropPrimitives(g *scene.Geometry, drop func(corners []uint32) bool) (dropped int) {
	kept := g.Indices[:0]
	for corners := range slices.Chunk(g.Indices, g.Mode.Corners()) {
		if drop(corners) {
			dropped++
		} else {
			kept = append(kept, corners...)
		}
	}
	g.Indices = kept
	return dropped
}

func allFinite(values []float32) bool {
	for block := range slices.Chunk(values, 4*blockSize) {
		if !finiteBlock(block) {
			return false
		}
	}
	return true
}

//go:noinline
func finiteBlock(values []float32) bool {
	var zero float32
	for _, x := range values {
		zero += x * 0
	}
	return zero == 0
}

// addStreams gives the geometry all attributes but the position and the skin.
func (m *mapping) addStreams(g *scene.Geometry, flipV bool) {
	add := func(a *attribute, semantic scene.Semantic, width int, values []float32) {
		stream := scene.Stream{Semantic: semantic, Width: width, Values: values}
		m.clearNonFinite(a, &stream, g.Indices)
		g.Streams = append(g.Streams, stream)
	}
	if m.normal.attribute != nil {
		add(m.normal.attribute, scene.Normal, 3, m.normal.vectors(3))
	}
	if m.tangent.attribute != nil {
		add(m.tangent.attribute, scene.Tangent, 4, m.tangents())
	}
	for _, a := range m.uvs {
		add(a, scene.TexCoord, 2, m.uvValues(a, flipV))
	}
	for _, a := range m.colors {
		values, width := colorValues(a)
		add(a, scene.Color, width, values)
	}
}

// clearNonFinite replaces such values where they are used: in a colour by 1, which tints nothing, and elsewhere by 0.
func (m *mapping) clearNonFinite(a *attribute, stream *scene.Stream, indices []uint32) {
	if allFinite(stream.Values) {
		return
	}
	neutral, cleared := float32(bonus(stream.Semantic == scene.Color, 1)), 0
	for _, vertex := range indices {
		values := stream.Values[int(vertex)*stream.Width:][:stream.Width]
		for i, x := range values {
			if !vmath.Finite(x) {
				values[i] = neutral
				cleared++
			}
		}
	}
	m.log.WarnAbout("non-finite-values", cleared, a.name, "Values of {} that are missing, NaN or infinite were replaced. If an attribute is of no use, leave it out with %v.",
		diag.Flag("column", "ROLE=none"))
}
