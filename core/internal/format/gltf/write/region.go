package write

import (
	"slices"
	"unsafe"

	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
)

// Region is a stretch of the output buffer, planned before the buffer exists.
type Region struct {
	Size   int
	pieces []piece
	tight  bool // its pieces follow one another without padding
}

// A piece is bytes to copy or, where they need converting, a function that writes them.
type piece struct {
	offset int
	data   []byte
	write  func(dst []byte)
}

// Add plans a copy of data and returns its offset in the region.
func (r *Region) Add(data []byte) int { return r.place(len(data), piece{data: data}) }

// reserve plans size bytes that write will fill, and returns their offset in the region.
func (r *Region) reserve(size int, write func(dst []byte)) int {
	return r.place(size, piece{write: write})
}

// AddAt is Add for data that must start so many bytes past a multiple of four.
func (r *Region) AddAt(phase int, data []byte) int {
	return r.place(len(data), piece{offset: phase, data: data})
}

func (r *Region) place(size int, p piece) int {
	if p.offset += r.Size; !r.tight {
		p.offset += document.Aligned(r.Size) - r.Size
	}
	r.Size = p.offset + size
	r.pieces = append(withRoom(r.pieces, 1), p)
	return p.offset
}

// fill writes the region to the start of dst, which must be zeroed and aligned to four bytes.
func (r *Region) fill(dst []byte) {
	for i := range r.pieces {
		if p := &r.pieces[i]; p.write != nil {
			p.write(dst[p.offset:])
		} else {
			copy(dst[p.offset:], p.data)
		}
	}
}

// withRoom doubles a slice that lacks room. Append grows large ones by a quarter, and so copies them more often.
func withRoom[Item any](items []Item, room int) []Item {
	if cap(items)-len(items) >= room {
		return items
	}
	return slices.Grow(items, len(items)+room)
}

// addAs plans whole numbers in a narrower type.
func addAs[To, From document.Number](r *Region, values []From) int {
	return r.reserve(len(values)*int(unsafe.Sizeof(To(0))), func(dst []byte) {
		narrowed := document.Recast[To](dst)
		for at := 0; at < len(values); at += document.BlockSize {
			narrow(narrowed[at:], values[at:min(at+document.BlockSize, len(values))])
		}
	})
}

//go:noinline
func narrow[To, From document.Number](dst []To, values []From) {
	dst = dst[:len(values)]
	for i, value := range values {
		dst[i] = To(int32(value))
	}
}
