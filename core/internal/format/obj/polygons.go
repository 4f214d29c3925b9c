package obj

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// polygons returns the whole file as one set of polygons, grouped by part.
func (p *parser) polygons() *mesh.Polygons {
	polygons := &mesh.Polygons{Positions: p.positions, Corners: p.points, Ends: p.ends, Groups: p.partIndex}
	if p.uvIndex = p.checked(p.uvIndex, len(p.uvs)/2, "vt"); p.uvIndex == nil {
		for i := range p.parts {
			p.parts[i].hasUVs = false
		}
	}
	if p.normalIndex = p.checked(p.normalIndex, len(p.normals)/3, "vn"); p.normalIndex == nil {
		for i := range p.parts {
			p.parts[i].hasNormals = false
		}
	}
	if slices.ContainsFunc(p.parts, func(part part) bool { return part.needsNormals() }) {
		p.completeNormals(polygons)
		polygons.Attributes = append(polygons.Attributes, perCorner(scene.Normal, 3, p.normals, p.normalIndex))
	}
	if p.uvIndex != nil {
		polygons.Attributes = append(polygons.Attributes, perCorner(scene.TexCoord, 2, p.uvs, p.uvIndex))
	}
	if colors, found := p.vertexColors(); found {
		polygons.Attributes = append(polygons.Attributes, mesh.Attribute{Stream: colors, Domain: mesh.PerPoint})
	}
	return polygons
}

func perCorner(semantic scene.Semantic, width int, values []float32, index []int32) mesh.Attribute {
	stream := scene.Stream{Semantic: semantic, Width: width, Values: values}
	return mesh.Attribute{Stream: stream, Domain: mesh.PerCorner, Index: index}
}

// checked returns an index for every corner, each absent or below `count`; or nil if there is nothing to index.
func (p *parser) checked(indices []int32, count int, keyword string) []int32 {
	wrong := 0
	for block := range slices.Chunk(indices, blockSize) {
		wrong += clearFrom(block, int32(count))
	}
	p.log.Warn("obj-bad-index", wrong, "Some corners refer to a %q line that the file does not have (it has %d), "+
		"and were read without it. Export the model again.", keyword, count)
	if count == 0 || len(indices) == 0 {
		return nil
	}
	return plain.Pad(indices, len(p.points), absent)
}

// V8 optimises a function only when it is entered anew, so long loops run a block at a time.
const blockSize = 4096

func clearFrom(indices []int32, limit int32) (cleared int) {
	for i, index := range indices {
		if index >= limit {
			indices[i] = absent
			cleared++
		}
	}
	return cleared
}

// completeNormals works out, from the smoothing groups, the normals that the file leaves out.
func (p *parser) completeNormals(polygons *mesh.Polygons) {
	p.normalIndex = plain.Pad(p.normalIndex, len(p.points), absent)
	lacking := false
	for block := range slices.Chunk(p.normalIndex, blockSize) {
		lacking = lacking || slices.Contains(block, absent)
	}
	if !lacking {
		return
	}
	var computed mesh.Attribute
	if groups := p.smoothingGroups; groups[0] != 0 && slices.Equal(groups[1:], groups[:len(groups)-1]) {
		computed = mesh.SmoothNormals(polygons, mesh.Smoothing{}) // Far quicker, as it need not find the edges.
		computed.Index = p.points
	} else {
		computed = mesh.SmoothNormals(polygons, mesh.Smoothing{Groups: groups})
	}
	given := int32(len(p.normals) / 3)
	p.normals = append(p.normals, computed.Values...)
	var corner int32
	for polygon, end := range p.ends {
		needed := end-corner >= 3 && p.parts[p.partIndex[polygon]].needsNormals()
		for ; corner < end; corner++ {
			if needed && p.normalIndex[corner] == absent {
				p.normalIndex[corner] = given + computed.Index[corner]
			}
		}
	}
}

func (p *parser) vertexColors() (colors scene.Stream, found bool) {
	values, full := p.colors, float32(0)
	if len(values) == 0 {
		values, full = p.painted, 255
	}
	if len(values) == 0 {
		return colors, false
	}
	length := len(p.positions) / 3 * 4
	return plain.Colors(plain.Pad(values, length, plain.Unset)[:length], full), true
}
