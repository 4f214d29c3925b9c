package stl

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	titleSize      = 80
	headerSize     = titleSize + 4 // the count of facets follows the title
	facetSize      = 50            // a normal, three corners and a 16-bit attribute
	facetsPerBlock = 4096
)

func statedFacets(header []byte) int64 { return int64(binary.LittleEndian.Uint32(header[titleSize:])) }

func fitsBinary(head []byte, size int64) bool {
	return len(head) >= headerSize && size == headerSize+statedFacets(head)*facetSize
}

func readBinary(r io.Reader, size int64, name string, log *diag.Log) ([]*scene.Node, error) {
	header := make([]byte, headerSize)
	if _, err := io.ReadFull(r, header); err != nil {
		return nil, diag.Malformed("it is cut short: a binary STL has at least %d bytes, and this has %d", headerSize, size)
	}
	count, err := countFacets(statedFacets(header), size-headerSize, log)
	if count == 0 {
		return nil, err
	}
	positions, attributes := make([]float32, 9*count), make([]uint16, count)
	block, opposed := make([]byte, min(count, facetsPerBlock)*facetSize), 0
	for first := 0; first < count; first += facetsPerBlock {
		block = block[:min(count-first, facetsPerBlock)*facetSize]
		if _, err := io.ReadFull(r, block); err != nil {
			return nil, err
		}
		opposed += decodeFacets(block, positions[9*first:], attributes[first:])
		log.Progress(parseShare * float64(first) / float64(count))
	}
	warnOpposed(log, opposed)

	g := &scene.Geometry{Streams: []scene.Stream{{Semantic: scene.Position, Width: 3, Values: positions}}}
	primitive := &scene.Primitive{Geometry: g}
	paint(primitive, name, header[:titleSize], attributes)
	mesh.Weld(g)
	return []*scene.Node{plain.Node(name, primitive)}, nil
}

// countFacets settles a count that does not fit the bytes present. Writers that stream leave it at 0.
func countFacets(stated, bytes int64, log *diag.Log) (int, error) {
	present := bytes / facetSize
	switch {
	case stated*facetSize == bytes:
	case stated > present:
		return 0, diag.Malformed("it is cut short or is no STL file: its header counts %d facets, and its size has room for %d",
			stated, present)
	case stated == 0 && bytes%facetSize == 0:
		log.Warn("stl-wrong-count", 1, "The header counts no facets, so the %d that the file's size has room for were read.", present)
		return int(present), nil
	default:
		log.Warn("trailing-data", 1, "The %d bytes after the last of the header's %d facets were ignored. "+
			"Check that the model is whole.", bytes-stated*facetSize, stated)
	}
	return int(stated), nil
}

func decodeFacets(block []byte, positions []float32, attributes []uint16) (opposed int) {
	for i := range len(block) / facetSize {
		facet, corners := (*[facetSize]byte)(block[i*facetSize:]), positions[9*i:][:9]
		var normal [3]float32
		for axis := range normal {
			normal[axis] = math.Float32frombits(binary.LittleEndian.Uint32(facet[4*axis:]))
		}
		for j := range corners {
			corners[j] = math.Float32frombits(binary.LittleEndian.Uint32(facet[12+4*j:]))
		}
		attributes[i] = binary.LittleEndian.Uint16(facet[48:])
		if opposes(&normal, corners) {
			opposed++
		}
	}
	return opposed
}

// paint applies the two conventions for colour, which both put five bits per channel in the attribute.
// Materialise Magics states a default colour in the title, has red lowest, and clears the top bit of a facet
// with a colour of its own. VisCAM and SolidView have blue lowest, and set that bit. MeshLab writes
// the title and the order of the first, and the bit of the second.
func paint(p *scene.Primitive, name string, title []byte, attributes []uint16) {
	_, stated, isMagics := bytes.Cut(title, []byte("COLOR="))
	fallback, ownBit, shifts := [3]float32{255, 255, 255}, uint16(topBit), [3]int{10, 5, 0}
	if isMagics = isMagics && len(stated) >= 4; isMagics {
		fallback, ownBit, shifts = [3]float32{float32(stated[0]), float32(stated[1]), float32(stated[2])}, 0, [3]int{0, 5, 10}
	}
	if isMagics && isFromMeshLab(stated, attributes) {
		ownBit = topBit
	}
	// Zero throughout is an unused field rather than black.
	hasOwn := slices.ContainsFunc(attributes, func(a uint16) bool { return a&topBit == ownBit && a&^topBit != 0 })
	if !hasOwn && !isMagics {
		return
	}
	uniform := !hasOwn || slices.Equal(attributes[1:], attributes[:len(attributes)-1])
	if uniform {
		attributes = attributes[:1]
	}
	rgba := make([]float32, 0, 12*len(attributes))
	for _, attribute := range attributes {
		color := fallback
		if hasOwn && attribute&topBit == ownBit {
			for channel, shift := range shifts {
				color[channel] = float32(attribute>>shift&31) * 255 / 31
			}
		}
		for range 3 {
			rgba = append(rgba, color[0], color[1], color[2], plain.Unset)
		}
	}
	colors := plain.Colors(rgba, 255)
	if !uniform {
		p.Streams = append(p.Streams, colors)
		return
	}
	p.Material = scene.NewMaterial(name)
	for channel, value := range colors.Values[:3] {
		p.Material.BaseColor[channel] = float64(value)
	}
}

const topBit = 0x8000

// isFromMeshLab goes by how it spells the title or else, since Magics leaves a facet without a colour all
// zeros or all ones, by colours that are only found with the top bit.
func isFromMeshLab(afterColor []byte, attributes []uint16) bool {
	if slices.ContainsFunc(attributes, func(a uint16) bool { return a != 0 && a < topBit }) {
		return false
	}
	return bytes.HasPrefix(afterColor[3:], []byte(" MATERIAL=")) ||
		slices.ContainsFunc(attributes, func(a uint16) bool { return a > topBit && a != math.MaxUint16 })
}
