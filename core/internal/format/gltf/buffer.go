//go:build !(mips || mips64 || ppc64 || s390x)

package gltf

import (
	"slices"
	"unsafe"
)

// Hot loops take this many items per call, because V8 optimises a WebAssembly function only between calls.
const blockSize = 3 * 4096

// A region is a stretch of the output buffer, planned before the buffer exists.
type region struct {
	size   int
	pieces []piece
}

// A piece is bytes to copy or, where they need converting, a function that writes them.
type piece struct {
	offset int
	data   []byte
	write  func(dst []byte)
}

// add plans a copy of data and returns its offset in the region.
func (r *region) add(data []byte) int { return r.place(len(data), piece{data: data}) }

// reserve plans size bytes that write will fill, and returns their offset in the region.
func (r *region) reserve(size int, write func(dst []byte)) int {
	return r.place(size, piece{write: write})
}

func (r *region) place(size int, p piece) int {
	p.offset = aligned(r.size)
	r.size = p.offset + size
	r.pieces = append(withRoom(r.pieces, 1), p)
	return p.offset
}

// fill writes the region to the start of dst, which must be zeroed and aligned to four bytes.
func (r *region) fill(dst []byte) {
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

func aligned(size int) int { return (size + 3) &^ 3 }

type number interface {
	int8 | uint8 | int16 | uint16 | uint32 | float32
}

// recast views numbers as another type. It is why this file builds only where memory is little-endian, as glTF is.
func recast[To, From number](values []From) []To {
	size := uintptr(len(values)) * unsafe.Sizeof(From(0))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), size/unsafe.Sizeof(To(0)))
}

// addAs plans whole numbers in a narrower type.
func addAs[To, From number](r *region, values []From) int {
	return r.reserve(len(values)*int(unsafe.Sizeof(To(0))), func(dst []byte) {
		narrowed := recast[To](dst)
		for at := 0; at < len(values); at += blockSize {
			narrow(narrowed[at:], values[at:min(at+blockSize, len(values))])
		}
	})
}

//go:noinline
func narrow[To, From number](dst []To, values []From) {
	dst = dst[:len(values)]
	for i, value := range values {
		dst[i] = To(int32(value))
	}
}
