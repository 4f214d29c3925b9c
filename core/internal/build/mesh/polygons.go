// Package mesh has the passes over geometry that all formats share: polygons to triangles, welding,
// normals, skin weights, and placing in the world.
package mesh

import "github.com/meshferry/meshferry/core/internal/scene"

// Domain is what an attribute has one value for.
type Domain int

// The domains.
const (
	PerPoint Domain = iota
	PerCorner
	PerPolygon
	Uniform
)

// Attribute is a stream as polygon formats store it. A value that is out of range reads as zeros.
type Attribute struct {
	scene.Stream
	Domain Domain
	// Index is nil, or says for each item of the domain which value it has.
	Index []int32
}

// Polygons is a mesh whose corners share control points but may differ in their other attributes.
type Polygons struct {
	Positions []float32 // three per control point
	Corners   []int32   // the control point of each corner
	// Ends says where each polygon ends in Corners; nil means that all are triangles.
	// Polygons of one and two corners are points and lines.
	Ends       []int32
	Groups     []int32 // of each polygon, such as its material; nil means all 0
	Attributes []Attribute
}

func (p *Polygons) count() int {
	if p.Ends == nil {
		return len(p.Corners) / 3
	}
	return len(p.Ends)
}

// span returns where a polygon starts and ends in Corners.
func (p *Polygons) span(polygon int) (start, end int) {
	switch {
	case p.Ends == nil:
		return polygon * 3, polygon*3 + 3
	case polygon == 0:
		return 0, int(p.Ends[0])
	}
	return int(p.Ends[polygon-1]), int(p.Ends[polygon])
}

// sound tells whether a polygon has corners, and all of them are control points that exist.
func (p *Polygons) sound(start, end int) bool {
	if start < 0 || start >= end || end > len(p.Corners) {
		return false
	}
	points := uint32(len(p.Positions) / 3)
	for _, point := range p.Corners[start:end] {
		if uint32(point) >= points {
			return false
		}
	}
	return true
}

// V8 optimises a WebAssembly function only between calls, so long loops run a block per call.
const blockSize = 2048

// Inlining inBlocks would inline the blocks too, and so make them one long loop again.
//
//go:noinline
func inBlocks(count int, run func(from, to int)) {
	for from := 0; from < count; from += blockSize {
		run(from, min(from+blockSize, count))
	}
}
