//go:build !(mips || mips64 || ppc64 || s390x)

package document

import "unsafe"

// BlockSize is how many items hot loops take per call, because V8 optimises a WebAssembly function only between calls.
const BlockSize = 3 * 4096

// Aligned rounds a size up to four bytes.
func Aligned(size int) int { return (size + 3) &^ 3 }

// Number is a type of component.
type Number interface {
	int8 | uint8 | int16 | uint16 | uint32 | float32
}

// Recast views numbers as another type. It is why this file builds only where memory is little-endian, as glTF is.
func Recast[To, From Number](values []From) []To {
	size := uintptr(len(values)) * unsafe.Sizeof(From(0))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), size/unsafe.Sizeof(To(0)))
}
