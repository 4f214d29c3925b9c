package ply

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// A model gathers the elements that have a meaning here.
type model struct {
	log *diag.Log

	digits                  plain.Digits
	positions, normals, uvs []float32
	vertexColors            colors
	chunks                  []splatChunk

	corners   []int32
	cornerUVs []float32 // may end before the corners do
	ends      []int32
	// Each has one entry per polygon, and may end before they do.
	textureNumbers []int32
	faceColors     colors
}

// adder returns the function that takes the rows of an element, and warns of what that leaves out.
func (m *model) adder(e *element) func(*row) {
	var add func(*row)
	switch e.name {
	case "vertex":
		if add = m.vertexAdder(e); add == nil {
			add = m.packedSplatAdder(e)
		}
	case "chunk":
		add = m.chunkAdder(e)
	case "face":
		add = m.faceAdder(e)
	case "tristrips":
		add = m.stripAdder(e)
	case "edge":
		add = m.edgeAdder(e)
	}
	if add == nil {
		m.log.WarnAbout("ply-element-dropped", 1, e.name,
			"The elements {} were left out, as they hold no vertices, faces or edges in a known form.")
		return func(*row) {}
	}
	for _, p := range e.properties {
		if !p.used {
			m.log.WarnAbout("ply-property-dropped", 1, e.name+" "+p.name,
				"The properties {} were left out. To see such values, turn them into vertex colours before exporting.")
		}
	}
	return add
}

func (m *model) vertexAdder(e *element) func(*row) {
	position := e.scalars("x y z")
	if position == nil || m.positions != nil {
		return nil
	}
	m.positions = make([]float32, 0, 3*e.count)
	normal := e.scalars("nx ny nz", "normal_x normal_y normal_z")
	if normal != nil {
		m.normals = make([]float32, 0, 3*e.count)
	}
	uv := e.scalars("s t", "u v", "texture_u texture_v", "texture_s texture_t")
	if uv != nil {
		m.uvs = make([]float32, 0, 2*e.count)
	}
	addColor := m.vertexColors.adder(e, m.log)
	return func(r *row) {
		v := r.scalars
		m.addPosition(v[position[0]], v[position[1]], v[position[2]])
		if normal != nil {
			m.normals = append(m.normals, float32(v[normal[0]]), float32(v[normal[1]]), float32(v[normal[2]]))
		}
		if uv != nil {
			m.uvs = append(m.uvs, float32(v[uv[0]]), float32(1-v[uv[1]]))
		}
		if addColor != nil {
			addColor(r)
		}
	}
}

func (m *model) addPosition(x, y, z float64) {
	m.digits.Keep(len(m.positions)/3, x, y, z)
	m.positions = append(m.positions, float32(x), float32(y), float32(z))
}

func indexList(e *element) int { return e.list("vertex_indices", "vertex_index") }

// toIndex gives -1 for what is no index. A plain conversion would differ between processors.
func toIndex(value float64) int32 {
	if value >= 0 && value <= math.MaxInt32 {
		return int32(value)
	}
	return -1
}

func (m *model) endPolygon() { m.ends = append(plain.Room(m.ends, 1), int32(len(m.corners))) }

func (m *model) faceAdder(e *element) func(*row) {
	indices := indexList(e)
	if indices < 0 {
		return nil
	}
	m.corners, m.ends = slices.Grow(m.corners, 3*e.reserve()), slices.Grow(m.ends, e.reserve())
	uvs, number := e.list("texcoord"), e.scalars("texnumber")
	addColor := m.faceColors.adder(e, m.log)
	return func(r *row) {
		corners := r.lists[indices]
		if uvs >= 0 {
			m.addCornerUVs(r.lists[uvs], len(corners))
		}
		if number != nil {
			m.textureNumbers = append(plain.Pad(m.textureNumbers, len(m.ends), 0), toIndex(r.scalars[number[0]]))
		}
		if addColor != nil {
			m.faceColors.rgba = plain.Pad(m.faceColors.rgba, 4*len(m.ends), plain.Unset)
			addColor(r)
		}
		m.corners = plain.Room(m.corners, len(corners))
		for _, corner := range corners {
			m.corners = append(m.corners, toIndex(corner))
		}
		m.endPolygon()
	}
}

func (m *model) addCornerUVs(uvs []float64, corners int) {
	if len(uvs) != 2*corners {
		m.log.Warn("ply-bad-texcoord", min(len(uvs), 1),
			`Some faces have a "texcoord" list that is not two numbers per corner, and were read without it.`)
		return
	}
	m.cornerUVs = plain.Room(plain.Pad(m.cornerUVs, 2*len(m.corners), 0), len(uvs))
	for i := 0; i < len(uvs); i += 2 {
		m.cornerUVs = append(m.cornerUVs, float32(uvs[i]), float32(1-uvs[i+1]))
	}
}

// In a list of triangle strips, -1 starts a new one.
func (m *model) stripAdder(e *element) func(*row) {
	indices := indexList(e)
	if indices < 0 {
		return nil
	}
	var strip []uint32
	endStrip := func() {
		for triangle := range slices.Chunk(mesh.Unstrip(strip), 3) {
			m.corners = append(plain.Room(m.corners, 3), int32(triangle[0]), int32(triangle[1]), int32(triangle[2]))
			m.endPolygon()
		}
		strip = strip[:0]
	}
	return func(r *row) {
		for _, value := range r.lists[indices] {
			if index := toIndex(value); index >= 0 {
				strip = append(strip, uint32(index))
			} else {
				endStrip()
			}
		}
		endStrip()
	}
}

func (m *model) edgeAdder(e *element) func(*row) {
	ends := e.scalars("vertex1 vertex2")
	if ends == nil {
		return nil
	}
	return func(r *row) {
		m.corners = append(plain.Room(m.corners, 2), toIndex(r.scalars[ends[0]]), toIndex(r.scalars[ends[1]]))
		m.endPolygon()
	}
}
