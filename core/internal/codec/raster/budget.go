package raster

import (
	"runtime"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// A file of a megabyte can hold a gigabyte of pixels, so the pixels of one conversion are bounded by a sum
// that any may have and by the bytes of its images. Photographs have fewer pixels per byte, even as JPEG.
const (
	basePixels    = 1 << 27
	pixelsPerByte = 16
	// Before so many are allocated, those of earlier images are freed.
	hugePixels = 1 << 26
)

// Budget counts the pixels that one conversion decodes and makes. The zero value is ready for use.
type Budget struct {
	earned, spent int64
	err           error
}

// Earn adds what a file of so many bytes may have. Each file counts once.
func (b *Budget) Earn(bytes int) { b.earned += pixelsPerByte * int64(bytes) }

// Allows tells whether Spend would succeed.
func (b *Budget) Allows(width, height int) bool {
	return b.err == nil && b.spent+int64(width)*int64(height) <= basePixels+b.earned
}

// Spend accounts for an image that is about to be allocated. Once it has failed, it always does.
func (b *Budget) Spend(width, height int) error {
	if b.err == nil && !b.Allows(width, height) {
		b.err = diag.OverLimit("at %d x %d it takes the conversion past its limit of %d million decoded pixels, and %d more for each byte of its images",
			width, height, basePixels/1_000_000, pixelsPerByte)
	}
	if b.spent += int64(width) * int64(height); b.err == nil && width*height >= hugePixels {
		runtime.GC()
	}
	return b.err
}

// Err returns why the budget has failed, or nil.
func (b *Budget) Err() error { return b.err }

// admit refuses a size before anything is allocated for it.
func (b *Budget) admit(width, height int, mostPixels int64) error {
	if err := checkSize(width, height, mostPixels); err != nil {
		return err
	}
	return b.Spend(width, height)
}
