package ply

import (
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// Compressed splats come in chunks of this many, and store shares of their chunk's ranges.
const splatsPerChunk = 256

// A splatChunk has the lowest and then the highest value of three components.
type splatChunk struct{ positions, colors [6]float64 }

func warnOfSplats(log *diag.Log) {
	log.Warn("ply-splats", 1, "The file holds Gaussian splats, which became coloured points. "+
		"Use a splat viewer to see their size and opacity.")
}

func (m *model) chunkAdder(e *element) func(*row) {
	positions, colors := e.scalars("min_x min_y min_z max_x max_y max_z"), e.scalars("min_r min_g min_b max_r max_g max_b")
	if positions == nil {
		return nil
	}
	e.scalars("min_scale_x min_scale_y min_scale_z max_scale_x max_scale_y max_scale_z") // The warning for splats covers these.
	return func(r *row) {
		chunk := splatChunk{colors: [6]float64{0, 0, 0, 1, 1, 1}}
		for i, place := range positions {
			chunk.positions[i] = r.scalars[place]
		}
		for i, place := range colors {
			chunk.colors[i] = r.scalars[place]
		}
		m.chunks = append(m.chunks, chunk)
	}
}

func (m *model) packedSplatAdder(e *element) func(*row) {
	packed := e.scalars("packed_position packed_color")
	if packed == nil || m.positions != nil || int64(len(m.chunks))*splatsPerChunk < e.count {
		return nil
	}
	e.scalars("packed_rotation packed_scale")
	warnOfSplats(m.log)
	m.positions, m.vertexColors = make([]float32, 0, 3*e.count), colors{make([]float32, 0, 4*e.count), 1}
	return func(r *row) {
		chunk := &m.chunks[len(m.positions)/3/splatsPerChunk]
		p := unpack(r.scalars[packed[0]], [3]int{11, 10, 11}, &chunk.positions)
		c := unpack(r.scalars[packed[1]], [3]int{8, 8, 8}, &chunk.colors)
		m.addPosition(p[0], p[1], p[2])
		m.vertexColors.rgba = append(m.vertexColors.rgba, float32(c[0]), float32(c[1]), float32(c[2]), plain.Unset)
	}
}

// unpack takes three fields of so many bits from the top of a 32-bit number.
func unpack(number float64, widths [3]int, ranges *[6]float64) (values [3]float64) {
	var bits uint32
	if number >= 0 && number < 1<<32 {
		bits = uint32(number)
	}
	for i, width := range widths {
		share := float64(bits>>(32-width)) / float64(int(1)<<width-1)
		values[i], bits = ranges[i]+float64((ranges[i+3]-ranges[i])*share), bits<<width
	}
	return values
}
